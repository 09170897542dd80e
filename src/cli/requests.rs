//! From the arguments that commands share to what a workspace takes.

use std::path::PathBuf;
use std::time::Duration;

use super::args::{FileChoice, Global, Helm, Rendering, RuleChoice, Surroundings};
use crate::build::RenderOptions;
use crate::config::{Flags, RenderMode};
use crate::kube::Features;
use crate::source::{Failure, Files, Walk};
use crate::workspace::{Request, Workspace};

pub(super) fn flags(surroundings: Surroundings, RuleChoice { select, ignore, baseline }: RuleChoice) -> Flags {
    let Surroundings {
        config,
        cluster,
        cluster_name,
        with,
        var_file: var_files,
        var: vars,
        isolated,
        feature_gate: gates,
        admission_plugin: plugins,
        kube_version: version,
    } = surroundings;
    Flags {
        config,
        select,
        ignore,
        features: Features { gates, plugins, version },
        cluster,
        cluster_name,
        with,
        var_files,
        vars,
        isolated,
        baseline,
        ..Flags::default()
    }
}

/// With `changes_files`, it is loaded again after they have changed.
pub(super) fn workspace(flags: Flags, changes_files: bool, global: &Global) -> Workspace {
    Workspace::new(flags, if changes_files || global.output.is_some() { Files::watched() } else { Files::default() })
}

pub(super) fn request(
    paths: Vec<PathBuf>,
    FileChoice { exclude, no_ignore }: FileChoice,
    rendering: &Rendering,
    workspace: &Workspace,
    global: &Global,
) -> Result<Request, Failure> {
    let absolute = exclude.iter().filter(|pattern| pattern.starts_with('/')).cloned().collect();
    let compile = |patterns: Vec<String>| patterns.try_into().map_err(|error| Failure(format!("--exclude: {error}")));
    // Without a name, standard input would keep to itself.
    let stdin_name = (!workspace.flags().with.is_empty()).then(|| "stdin".into());
    let walk = Walk {
        exclude: compile(exclude)?,
        exclude_absolute: compile(absolute)?,
        no_ignore,
        stdin_name,
        ..Walk::default()
    };
    Ok(Request { paths, walk, render: rendering.helm.options(), verbose: global.verbose, ..Request::default() })
}

impl Helm {
    pub(super) fn options(&self) -> RenderOptions {
        RenderOptions {
            values: self.values.clone(),
            set: self.set.clone(),
            limit: Duration::from_secs(self.render_timeout.into()),
            ..RenderOptions::default()
        }
    }
}

impl Rendering {
    /// Adds what it says to `flags`.
    pub(super) fn over(&self, flags: Flags) -> Flags {
        let is_on = self.render || !self.chart_dir.is_empty() || self.helm.options().has_values();
        Flags {
            render_mode: flags.render_mode.max(if is_on { RenderMode::Plain } else { RenderMode::Off }),
            api_versions: self.helm.api_versions.clone(),
            chart_dirs: self.chart_dir.clone(),
            load_restrictor: self.load_restrictor,
            ..flags
        }
    }
}
