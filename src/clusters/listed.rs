//! What the configuration says of the clusters of a build.

use std::path::PathBuf;

use crate::build::Environment;
use crate::config::{ListedCluster, Settings};
use crate::extract::Facts;

/// The entries of `clusters:` that have the most telling path of `environment` among theirs.
pub(super) fn listed_by_path<'s>(settings: &'s Settings, environment: &Environment) -> Vec<&'s ListedCluster> {
    let entries_of = |path: &PathBuf| {
        settings
            .clusters
            .iter()
            .filter(|entry| settings.lists(entry, path, environment.is_folder(path)))
            .collect::<Vec<_>>()
    };
    environment.paths.iter().map(entries_of).find(|entries| !entries.is_empty()).unwrap_or_default()
}

/// Whether an output has to do with the files around it.
pub(super) fn is_in_scope(facts: &Facts, environment: &Environment) -> bool {
    facts.settings.discovers && !environment.home.file().is_nameless()
}
