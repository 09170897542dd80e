//! The real `kustomize build`.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::deploy::process;

/// `kustomize build`, or `kubectl kustomize` if there is only that. `folder` is absolute.
pub(super) fn build(folder: &Path, limit: Duration) -> Result<String, process::Error> {
    // Should a remote base get past the checks above, git refuses every protocol.
    let run = |program, verb| {
        process::output(Command::new(program).arg(verb).arg(folder).env("GIT_ALLOW_PROTOCOL", "none"), limit)
    };
    match run("kustomize", "build") {
        Err(missing @ process::Error::Missing(_)) => match run("kubectl", "kustomize") {
            Err(process::Error::Missing(_)) => Err(missing),
            other => other,
        },
        other => other,
    }
}
