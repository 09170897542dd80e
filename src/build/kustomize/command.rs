//! The real `kustomize build`.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::build::{Renderer, process};
use crate::source::Scratch;

/// `kustomize build`, or `kubectl kustomize` if there is only that. `folder` is absolute.
/// `inputs` are the files that it loads.
pub(crate) fn build(folder: &Path, inputs: &[PathBuf], renderer: Renderer) -> Result<String, process::Error> {
    // Kustomize reads the disk. Where that is not what is to be rendered, it is pointed at a copy.
    let stage = renderer.files.has_overrides().then(Scratch::new).transpose()?;
    if let Some(stage) = &stage {
        inputs.iter().try_for_each(|path| stage.copy(path, renderer.files).map(drop))?;
    }
    let folder = &stage.as_ref().map_or(folder.to_owned(), |stage| stage.path_of_copy(folder));
    // Should a remote base get past the guard, git refuses every protocol.
    let is_lifted = renderer.loads_from_repository();
    let run = |program, verb| {
        process::output(
            Command::new(program)
                .arg(verb)
                .arg(folder)
                .args(is_lifted.then_some("--load-restrictor=LoadRestrictionsNone"))
                .env("GIT_ALLOW_PROTOCOL", "none"),
            renderer.options.limit,
        )
    };
    match run("kustomize", "build") {
        Err(missing @ process::Error::Missing(_)) => match run("kubectl", "kustomize") {
            Err(process::Error::Missing(_)) => Err(missing),
            other => other,
        },
        other => other,
    }
}
