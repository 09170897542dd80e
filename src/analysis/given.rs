//! The whole cluster that `--cluster` or `cluster:` gives.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::reading;
use crate::config::Settings;
use crate::extract::{Declared, DeclaredNode};
use crate::kube::Node;
use crate::source::{Failure, File, Found, Source, Sources, Walk};
use crate::syntax::yaml::{self, Tree};

/// What the files under `paths` declare. They must be read whole, or the findings would be about another cluster.
/// `read` collects the paths that the result rests on.
pub(super) fn from_files(
    paths: &[PathBuf],
    settings: &Arc<Settings>,
    sources: &Sources,
    read: &mut Vec<PathBuf>,
) -> Result<Vec<Declared>, Failure> {
    let (mut files, mut failures) = (Vec::<File>::new(), Vec::new());
    Walk { no_ignore: true, ..Walk::default() }.run(paths, |found| match found {
        Found::File(file) => files.push(file),
        Found::Unreadable(_, failure) => failures.push(failure),
        Found::Code(_) | Found::Dangling(_) | Found::Note(_) => {}
    });
    files.sort_by(|one, other| one.shown.cmp(&other.shown));
    read.extend(paths.iter().chain(files.iter().map(|file| &file.path)).cloned());

    let mut declared = Vec::new();
    for result in files.par_iter().map(|file| reading::read(file, settings, sources)).collect::<Vec<_>>() {
        match result {
            Ok(Some(manifest)) => {
                failures.extend(reading::empty_pipe(&manifest).into_iter().chain(reading::broken(&manifest)));
                declared.extend(manifest.declared().cloned());
            }
            Ok(None) => {}
            Err(failure) => failures.push(failure),
        }
    }
    match (failures.first(), paths.first()) {
        (Some(failure), _) => Err(Failure(format!("cannot read the cluster: {failure}"))),
        (None, Some(path)) if declared.is_empty() => Err(Failure::at(
            path,
            "no nodes here; give the output of `kubectl get nodes -o yaml`, NodePools or eksctl node groups",
        )),
        _ => Ok(declared),
    }
}

/// The `pools` that stand in the configuration `file`, each at its name.
pub(super) fn from_configuration(pools: &[Node], file: &Source) -> Vec<Declared> {
    let tree = yaml::parse_first(&yaml::split(file.text()));
    let root = tree.as_ref().and_then(Tree::root);
    let listed = root.into_iter().flat_map(|root| root.items_at("clusters")).filter_map(|entry| entry.get("nodes"));
    let sources = root.and_then(|root| root.get("cluster")).into_iter().chain(listed);
    let written: Vec<_> = sources.flat_map(|source| source.items().chain([source])).collect();
    let declare = |pool: &Node| {
        let names = written.iter().filter(|item| item.text_at("name") == Some(&pool.name));
        let likest = names.min_by_key(|item| item.items_at("taints").count().abs_diff(pool.taints.len()));
        let place = file.at(likest.and_then(|item| item.get("name")).map(yaml::Node::span).unwrap_or_default());
        Declared::Node(Arc::new(DeclaredNode::new(pool.clone(), file, place)))
    };
    pools.iter().map(declare).collect()
}
