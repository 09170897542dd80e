//! The whole cluster that `--cluster` or `cluster:` gives.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::reading;
use crate::build::{BuildScope, Caches, Note, ScopeFiles, terraform};
use crate::config::Settings;
use crate::extract::{Declared, DeclaredNode, Facts};
use crate::kube::Node;
use crate::source::{self, Bounds, Failure, File, Files, Found, Repositories, Repository, Source, Walk};
use crate::syntax::yaml::{self, Tree};

/// What the files under `paths` declare. They must be read whole, or the findings would be about another cluster.
pub(crate) fn from_files(paths: &[PathBuf], settings: &Arc<Settings>, files: &Files) -> Result<Vec<Declared>, Failure> {
    let (mut all, mut failures) = (Vec::<File>::new(), Vec::new());
    Walk { no_ignore: true, ..Walk::default() }.run(paths, &[], files).into_iter().for_each(|found| match found {
        Found::File(file) if !file.is_code() || file.is_asked_for() => all.push(file),
        Found::Unreadable(_, failure) => failures.push(failure),
        Found::File(_) | Found::Dangling(_) => {}
    });
    all.sort_by(|one, other| one.shown.cmp(&other.shown));
    let mut all_facts = Vec::new();
    for result in all.par_iter().map(|file| reading::read_if(file, settings, files, |_| ())).collect::<Vec<_>>() {
        match result {
            Ok(facts) => all_facts.extend(facts.map(Arc::new)),
            Err(failure) => failures.push(failure),
        }
    }
    // A whole repository may hold broken files that have nothing to do with nodes.
    let may_declare = |facts: &&Arc<Facts>| {
        let text = facts.source.text();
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
        facts.source.file().is_asked_for() || text.is_empty() || words.iter().any(|word| text.contains(word))
    };
    for facts in all_facts.iter().filter(may_declare) {
        failures.extend(reading::empty_pipe(facts).into_iter().chain(reading::failures(facts, true)));
    }
    let declared = with_terraform(&all_facts, paths, settings, files)?;
    match (failures.first(), paths.first()) {
        (Some(failure), _) => Err(Failure(format!("cannot read the cluster: {failure}"))),
        (None, Some(path)) if declared.is_empty() => Err(Failure::at(
            path,
            "no nodes here; give the output of `kubectl get nodes -o yaml`, NodePools, eksctl node groups or Terraform",
        )),
        _ => Ok(declared),
    }
}

/// What some files declare, and the root modules among them. Those may call any module of their work tree.
fn with_terraform(
    all_facts: &[Arc<Facts>],
    paths: &[PathBuf],
    settings: &Arc<Settings>,
    files: &Files,
) -> Result<Vec<Declared>, Failure> {
    let own: HashSet<_> = all_facts.iter().map(|facts| facts.source.path()).collect();
    let folders: BTreeSet<_> =
        all_facts.iter().filter(|facts| facts.hcl.is_some()).filter_map(|facts| facts.source.path().parent()).collect();
    let trees: BTreeSet<_> =
        folders.into_iter().map(|folder| files.work_tree(folder).unwrap_or(folder).to_owned()).collect();
    let read_module = |found| match found {
        Found::File(file) if file.is_terraform() && !own.contains(file.path.as_path()) => {
            reading::read_if(&file, settings, files, |_| ()).ok()?.map(Arc::new)
        }
        _ => None,
    };
    let around: Vec<_> =
        Walk::default().run(&[], &Vec::from_iter(trees.clone()), files).into_iter().filter_map(read_module).collect();
    let repositories = Repositories(trees.iter().map(|top| Repository::at(top, files)).collect());
    let bounds: Vec<_> = paths.iter().map(|path| source::absolute(path)).chain(trees).collect();
    let scope = ScopeFiles {
        definitions: Vec::new(),
        repositories,
        facts: all_facts.iter().chain(&around).collect(),
        kustomizations: Vec::new(),
        walked: &HashMap::default(),
        settings_of: &|_| settings.clone(),
        bounds: Bounds::new(&bounds, false, files),
        caches: &Caches::default(),
        render: None,
    };
    let scope = BuildScope::new(&scope, files);
    let mut builds = terraform::builds(&scope);
    for note in scope.take_notes() {
        if let Note::Failed(failure) = note {
            return Err(failure);
        }
    }
    let modules: HashSet<_> = own.iter().filter_map(|path| path.parent()).collect();
    builds.retain(|build| !build.environment.is_left_out);
    builds
        .retain(|build| build.environment.paths.iter().any(|path| own.contains(&**path) || modules.contains(&**path)));
    let filled_in: HashSet<_> =
        builds.iter().flat_map(|build| &build.fills_in).map(|place| place.source.path()).collect();
    let written = all_facts.iter().filter(|facts| !filled_in.contains(facts.source.path()));
    let evaluated = builds.iter().flat_map(|build| build.applied()).map(|output| &output.facts);
    Ok(written.chain(evaluated).flat_map(|facts| facts.declared()).cloned().collect())
}

/// The `pools` that stand in the configuration `file`, each at its name.
pub(crate) fn from_configuration(pools: &[Node], file: &Source) -> Vec<Declared> {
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
