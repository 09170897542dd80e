//! From the arguments that commands share to what the analysis takes.

use std::path::PathBuf;

use super::args::{Files, Global, RuleChoice, Surroundings};
use crate::analysis::{Request, Workspace};
use crate::config::Flags;
use crate::kube::Features;
use crate::source::{Failure, Sources, Walk};

pub(super) fn flags(surroundings: Surroundings, RuleChoice { select, ignore, baseline }: RuleChoice) -> Flags {
    let Surroundings {
        config,
        cluster,
        cluster_name,
        var_file: var_files,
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
        var_files,
        isolated,
        baseline,
        ..Flags::default()
    }
}

pub(super) fn workspace(flags: Flags, global: &Global) -> Workspace {
    Workspace::new(flags, if global.output.is_some() { Sources::with_trail() } else { Sources::default() })
}

pub(super) fn request(
    paths: Vec<PathBuf>,
    Files { exclude, no_ignore }: Files,
    global: &Global,
) -> Result<Request, Failure> {
    let absolute = exclude.iter().filter(|pattern| pattern.starts_with('/')).cloned().collect();
    let compile = |patterns: Vec<String>| patterns.try_into().map_err(|error| Failure(format!("--exclude: {error}")));
    let walk = Walk { exclude: compile(exclude)?, exclude_absolute: compile(absolute)?, no_ignore, stdin_name: None };
    Ok(Request { paths, walk, verbose: global.verbose, ..Request::default() })
}
