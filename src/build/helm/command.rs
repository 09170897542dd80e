//! The real `helm`.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::stage;
use crate::build::{Renderer, process};
use crate::config::Installation;
use crate::source::{Scratch, Source};

/// The name of a temporary file of values.
const VALUES: &str = "taintlint-values.yaml";

/// `helm template` for one release.
pub(super) struct Template {
    /// Its paths are absolute, so none is taken for a flag or a URL.
    release: Installation,
    flags: Vec<String>,
    limit: Duration,
    /// Holds what `release` points to in place of what is on the disk.
    _stage: Scratch,
}

impl Template {
    pub(super) fn new(
        release: &Installation,
        given: Option<&Source>,
        dependencies: stage::Unvendored,
        skips_schema: bool,
        renderer: Renderer,
    ) -> Result<Self, process::Error> {
        let mut release = release.clone();
        let stage = stage::prepare(&mut release, dependencies, renderer.files)?;
        release.values.extend(given.map(|given| stage.write(VALUES.as_ref(), given.text().as_bytes())).transpose()?);
        let settings = renderer.settings;
        let mut flags = Vec::from_iter(skips_schema.then(|| "--skip-schema-validation".to_owned()));
        flags.extend(release.set.iter().map(|set| format!("--set={set}")));
        flags.extend(release.namespace.iter().map(|namespace| format!("--namespace={namespace}")));
        flags.extend(settings.features.version.iter().map(|version| format!("--kube-version={}", version.text)));
        flags.extend(settings.api_versions.iter().map(|api| format!("--api-versions={api}")));
        Ok(Self { release, flags, limit: renderer.options.limit, _stage: stage })
    }

    /// Renders the release, with `extra` over its values files.
    pub(super) fn run(&self, extra: Option<&serde_json::Value>) -> Result<String, process::Error> {
        let release = &self.release;
        let mut command = Command::new("helm");
        command.arg("template").args(release.values.iter().map(|path| values_flag(path)));
        let scratch = Scratch::new()?;
        let file = extra.map(|extra| scratch.write(VALUES.as_ref(), extra.to_string().as_bytes())).transpose()?;
        command.args(file.as_deref().map(values_flag));
        command.args(&self.flags);
        run(
            command.arg("--").arg(release.name.as_deref().unwrap_or("release-name")).arg(&release.path),
            &scratch,
            self.limit,
        )
    }
}

/// Helm reads this flag as a line of CSV.
fn values_flag(path: &Path) -> String {
    format!("--values=\"{}\"", path.display().to_string().replace('"', "\"\""))
}

/// The `values` or the `chart` of an archive.
pub(super) fn show(archive: &Path, what: &str, renderer: Renderer) -> Result<String, process::Error> {
    let scratch = Scratch::new()?;
    let copy = scratch.copy(archive, renderer.files)?;
    run(Command::new("helm").args(["show", what]).arg(copy), &scratch, renderer.options.limit)
}

/// Runs Helm with its cache in `scratch`, so that it leaves nothing behind.
fn run(helm: &mut Command, scratch: &Scratch, limit: Duration) -> Result<String, process::Error> {
    process::output(helm.env("HELM_CACHE_HOME", scratch.path()), limit)
}
