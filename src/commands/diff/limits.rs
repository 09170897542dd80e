//! What a comparison cannot see, as notes for the user.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::side::Side;
use crate::build::terraform::module_versions;
use crate::clusters::Cluster;
use crate::extract::Declared;
use crate::source::slashed;

/// The remote modules whose version changes, each with the folder of its call. One copy of a module is at hand at most.
pub(super) fn upgraded_modules(old: &Side, new: &Side) -> Vec<(PathBuf, String)> {
    let versions = |side: &Side| {
        let mut versions = BTreeMap::new();
        for file in side.snapshot.all_facts().filter_map(|facts| facts.hcl.as_deref()) {
            let folder = side.path_of(&file.source).parent().unwrap_or(Path::new(""));
            versions.extend(module_versions(file).map(|(call, version)| ((folder.to_owned(), call), version)));
        }
        versions
    };
    let before = versions(old);
    let upgrade = |(key, version): ((PathBuf, String), String)| {
        let was = before.get(&key).filter(|was| **was != version)?;
        let (folder, call) = key;
        let shown = if folder.as_os_str().is_empty() { call } else { format!("{call} in {}", slashed(&folder)) };
        Some((folder, format!("{shown} goes from {was} to {version}; the two versions are not compared")))
    };
    versions(new).into_iter().filter_map(upgrade).collect()
}

/// Where pools change: how many workloads may be on them, for all that is known.
pub(super) fn unassigned_workloads(old: &Side, new: &Side) -> Option<String> {
    let pools = |side: &Side| -> HashSet<_> {
        let declared = side.declared();
        let nodes = declared.iter().filter_map(Declared::node).map(|pool| &pool.node);
        nodes.map(|node| (node.name.clone(), node.taints.clone(), node.labels.clone())).collect()
    };
    if pools(old) == pools(new) {
        return None;
    }
    let is_unassigned = |output: &_| {
        !new.snapshot.destination_of(*output).iter().flat_map(|choice| &choice.clusters).any(Cluster::has_nodes)
    };
    let count = new.snapshot.applied().filter(is_unassigned).flat_map(|output| output.workloads()).count();
    (count > 0).then(|| {
        format!("pools change, but the cluster of {count} of the workloads is not known (see `taintlint inventory`)")
    })
}
