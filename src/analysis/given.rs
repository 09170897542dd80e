//! The whole cluster that `--cluster` or `cluster:` gives.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::evaluated::Evaluating;
use super::reading;
use crate::config::Settings;
use crate::extract::{Declared, DeclaredNode, Manifest};
use crate::kube::Node;
use crate::model::Roots;
use crate::source::{self, Failure, File, FileKind, Files, Found, Source, Walk};
use crate::syntax::yaml::{self, Tree};

/// What the files under `paths` declare. They must be read whole, or the findings would be about another cluster.
/// `read` collects the paths that the result rests on.
pub(super) fn from_files(
    paths: &[PathBuf],
    settings: &Arc<Settings>,
    files: &Files,
    read: &mut Vec<PathBuf>,
) -> Result<Vec<Declared>, Failure> {
    let (mut all, mut failures) = (Vec::<File>::new(), Vec::new());
    Walk { no_ignore: true, ..Walk::default() }.run(paths, files, |found| match found {
        Found::File(file) if !file.is_code() => all.push(file),
        Found::Unreadable(_, failure) => failures.push(failure),
        Found::File(_) | Found::Dangling(_) => {}
    });
    all.sort_by(|one, other| one.shown.cmp(&other.shown));
    let below = paths.iter().flat_map(|path| files.descendants(&source::absolute(path), usize::MAX, |_| true));
    read.extend(below.filter(|(_, kind)| *kind == FileKind::Folder).map(|(path, _)| path));
    read.extend(paths.iter().chain(all.iter().map(|file| &file.path)).cloned());
    let mut manifests = Vec::new();
    for result in all.par_iter().map(|file| reading::read_if(file, settings, files, |_| true)).collect::<Vec<_>>() {
        match result {
            Ok(manifest) => manifests.extend(manifest),
            Err(failure) => failures.push(failure),
        }
    }
    // A whole repository may hold broken files that have nothing to do with nodes.
    let may_declare = |manifest: &&Manifest| {
        let text = manifest.source.text();
        let words = [
            "kind: Node",
            "\"Node",
            "nodeGroups",
            "NodeGroups",
            "taint",
            "Taint",
            "kind: RuntimeClass",
            "kind: Namespace",
        ];
        manifest.source.file().is_asked_for() || text.is_empty() || words.iter().any(|word| text.contains(word))
    };
    for manifest in manifests.iter().filter(may_declare) {
        failures.extend(reading::empty_pipe(manifest).into_iter().chain(reading::failures(manifest, true)));
    }
    let declared = with_terraform(&manifests, paths, settings, files)?;
    match (failures.first(), paths.first()) {
        (Some(failure), _) => Err(Failure(format!("cannot read the cluster: {failure}"))),
        (None, Some(path)) if declared.is_empty() => Err(Failure::at(
            path,
            "no nodes here; give the output of `kubectl get nodes -o yaml`, NodePools, eksctl node groups or Terraform",
        )),
        _ => Ok(declared),
    }
}

/// What `manifests` declare, and the root modules among them. Those may call any module of their work tree.
fn with_terraform(
    manifests: &[Manifest],
    paths: &[PathBuf],
    settings: &Arc<Settings>,
    files: &Files,
) -> Result<Vec<Declared>, Failure> {
    let own: HashSet<_> = manifests.iter().map(|manifest| manifest.source.path()).collect();
    let folders: BTreeSet<_> = manifests
        .iter()
        .filter(|manifest| manifest.hcl.is_some())
        .filter_map(|manifest| manifest.source.path().parent())
        .collect();
    let trees: BTreeSet<_> =
        folders.into_iter().map(|folder| files.work_tree(folder).unwrap_or(folder).to_owned()).collect();
    let mut around = Vec::new();
    Walk::default().run(&trees.iter().map(|tree| source::from_here(tree)).collect::<Vec<_>>(), files, |found| {
        if let Found::File(file) = found
            && file.is_terraform()
            && !own.contains(file.path.as_path())
        {
            around.extend(reading::read_if(&file, settings, files, |_| true).ok().flatten());
        }
    });
    let bounds = paths.iter().map(|path| source::absolute(path)).chain(trees).collect();
    let evaluating = Evaluating { roots: Roots::default(), bounds, files: files.clone(), ..Evaluating::default() };
    let mut evaluated = evaluating.run(&Vec::from_iter(manifests.iter().chain(&around)))?;
    let modules: HashSet<_> = own.iter().filter_map(|path| path.parent()).collect();
    evaluated.streams.retain(|stream| {
        let variant = source::absolute(&stream.manifest.source.file().shown);
        stream.is_applied
            && (own.contains(variant.as_path())
                || stream.module.path().parent().is_some_and(|folder| modules.contains(folder)))
    });
    let consumed = evaluated.consumed();
    let written = manifests.iter().filter(|manifest| !consumed.contains(manifest.source.path()));
    Ok(written
        .chain(evaluated.streams.iter().map(|stream| &stream.manifest))
        .flat_map(Manifest::declared)
        .cloned()
        .collect())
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
