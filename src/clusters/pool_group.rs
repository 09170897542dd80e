//! The declarations that make up one cluster, and how near a file is to them.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::naming::Words;
use super::region::Roots;
use super::siblings::holds_one_for_each_cluster;
use crate::build::is_kustomization;
use crate::extract::{Declared, DeclaredCluster, DeclaredNode};
use crate::kube::Str;
use crate::source::{Arrival, Source};
use crate::syntax::yaml::template::has_placeholder;

/// What people call a cluster in Terraform when they have only one, and so is no name.
const COMMON_LABELS: [&str; 17] = [
    "infra",
    "infrastructure",
    "tofu",
    "this",
    "main",
    "default",
    "primary",
    "cluster",
    "eks",
    "gke",
    "aks",
    "k8s",
    "kubernetes",
    "ekscluster",
    "gkecluster",
    "example",
    "terraform",
];

const STAGES: [&str; 7] = ["prod", "production", "staging", "stg", "dev", "qa", "uat"];

/// Whether a [plain](Words::plain) name tells one cluster from another.
pub(super) fn is_telling(name: &str) -> bool {
    !COMMON_LABELS.contains(&name)
}

/// The name of the file of values that an evaluated stream is for: `prod` for `prod.tfvars` or `prod/terraform.tfvars`.
pub(super) fn variant_of(stream: &Source) -> Option<&str> {
    let file = stream.file();
    let is_a_name =
        |stem: &&OsStr| *stem != "terraform" && !file.path.parent().is_some_and(|module| module.ends_with(stem));
    let stem = file.shown.file_prefix().filter(is_a_name).or_else(|| file.shown.parent()?.file_name());
    if file.holds_variables() { stem?.to_str() } else { None }
}

#[derive(Clone, Debug, Default)]
pub(super) struct PoolGroup {
    /// Pools, nodes and clusters.
    pub members: Vec<Declared>,
    /// The name that its pools, the configuration or its Flux entry folder give it.
    pub name: Option<Str>,
    /// The Flux entry folder that leads to its pools.
    pub entry: Option<PathBuf>,
    /// Why other pools of the scope may be its own too.
    pub doubt: Option<&'static str>,
    /// The user has chosen another environment.
    pub is_left_out: bool,
    pub streams: HashSet<Source>,
    /// Those of its streams, and its entry folder.
    pub folders: BTreeSet<PathBuf>,
    /// The roots of the repositories that those lie in.
    pub repositories: BTreeSet<PathBuf>,
    /// What a path may call it.
    plain_names: Vec<String>,
}

impl PoolGroup {
    pub(super) fn new(members: Vec<Declared>, name: Option<Str>, entry: Option<PathBuf>, roots: &Roots) -> Self {
        let streams: HashSet<_> = members.iter().filter_map(|member| Some(member.home()?.stream.clone())).collect();
        let own_folders = streams.iter().filter_map(|stream| stream.path().parent().map(Path::to_owned));
        let folders: BTreeSet<_> = entry.clone().map_or_else(|| own_folders.collect(), |entry| [entry].into());
        let environments =
            streams.iter().filter_map(|stream| stream.file().environment.as_deref()).flat_map(|names| names.split('/'));
        let aliases = members.iter().filter_map(|member| member.cluster()?.alias.as_deref());
        // The folder of a root module or an overlay is often that of the environment: where the name is left open, and
        // in `environments/`.
        let is_unnamed = name.as_ref().is_none_or(|name| has_placeholder(name));
        let is_of_folder =
            |stream: &&Source| stream.file().arrival == Arrival::Evaluated || is_kustomization(stream.file());
        let is_of_environment =
            |stream: &&Source| stream.path().ancestors().nth(2).is_some_and(holds_one_for_each_cluster);
        let modules = streams.iter().filter(|stream| is_unnamed || is_of_environment(stream)).filter(is_of_folder);
        let modules = modules.filter_map(|stream| stream.path().parent()?.file_name()?.to_str());
        let aliases = aliases
            .chain(modules)
            .chain(streams.iter().filter_map(variant_of))
            .chain(environments)
            .map(|alias| Words::of(alias).plain());
        let own = name.iter().filter(|name| !has_placeholder(name)).map(|name| Words::of(name).plain());
        // The files for `acme-prod` are often in a folder that is just called `prod`.
        let stages_in = |name: &str| {
            let words = Words::of(name);
            STAGES.into_iter().filter(move |stage| words.spell(stage)).map(String::from)
        };
        // A folder of plain pools names their cluster if it is one like `acme-prod`, and not like `gpu`.
        let plain_folders = streams.iter().filter(|stream| name.is_none() && !is_of_folder(stream));
        let staged: Vec<_> = plain_folders
            .filter_map(|stream| stream.path().parent()?.file_name()?.to_str())
            .filter(|folder| stages_in(folder).next().is_some())
            .collect();
        let stages = name.as_deref().into_iter().chain(staged.iter().copied()).flat_map(stages_in);
        let plain_names = own
            .chain(staged.iter().map(|folder| Words::of(folder).plain()))
            .chain(stages)
            .chain(aliases.filter(|alias| is_telling(alias)))
            .filter(|name| !name.is_empty())
            .collect();
        let repositories = folders.iter().map(|folder| roots.split(folder).0.to_owned()).collect();
        Self { members, name, entry, doubt: None, is_left_out: false, streams, folders, repositories, plain_names }
    }

    pub(super) fn pools(&self) -> impl Iterator<Item = &DeclaredNode> {
        self.members.iter().filter_map(Declared::node).map(|pool| &**pool)
    }

    /// Whether two of its files have a pool of one name, which one cluster cannot have.
    pub(super) fn has_namesakes(&self) -> bool {
        let mut first_files = HashMap::default();
        self.pools().any(|pool| {
            *first_files.entry(&pool.node.name).or_insert(pool.home.file_and_instance())
                != pool.home.file_and_instance()
        })
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.members.extend(other.members);
        self.streams.extend(other.streams);
        self.folders.extend(other.folders);
        self.repositories.extend(other.repositories);
        self.plain_names.extend(other.plain_names);
        self.name = self.name.take().or(other.name);
        self.entry = self.entry.take().or(other.entry);
        self.doubt = self.doubt.or(other.doubt);
    }

    /// The longest of its names that `path` holds.
    pub(super) fn name_in(&self, path: &Words) -> Option<&str> {
        self.plain_names.iter().filter(|name| path.spell(name)).max_by_key(|name| name.len()).map(String::as_str)
    }

    /// Its name, unless that is not known or not filled in.
    pub(super) fn known_name(&self) -> Option<&Str> {
        self.name.as_ref().filter(|name| !has_placeholder(name))
    }

    /// Those of its members that declare the cluster itself.
    pub(super) fn declarations(&self) -> impl Iterator<Item = &DeclaredCluster> {
        self.members.iter().filter_map(Declared::cluster)
    }

    /// Its streams that are evaluated from Terraform.
    pub(super) fn evaluated(&self) -> impl Iterator<Item = &Source> {
        self.streams.iter().filter(|stream| stream.file().arrival == Arrival::Evaluated)
    }

    pub(super) fn is_called(&self, plain_name: &str) -> bool {
        self.plain_names.iter().any(|own| own == plain_name)
    }

    /// The depth of the closest folder that encloses both it and `path`, which lies in the repository at `root`. All
    /// other repositories are equally far, wherever they were cloned to.
    pub(super) fn nearness(&self, path: &Path, root: &Path) -> Option<usize> {
        if !self.repositories.iter().any(|own| own.as_os_str() == root.as_os_str()) {
            return Some(0);
        }
        self.folders.iter().map(|folder| crate::source::common_depth(folder, path)).max()
    }
}

/// Those of `candidates` with the highest score, among those that have one.
pub(super) fn best<T: Copy>(candidates: impl Iterator<Item = T>, score: impl Fn(T) -> Option<usize>) -> Vec<T> {
    let scored: Vec<_> = candidates.filter_map(|candidate| Some((score(candidate)?, candidate))).collect();
    let highest = scored.iter().map(|(score, _)| *score).max();
    scored.into_iter().filter(|(score, _)| Some(*score) == highest).map(|(_, candidate)| candidate).collect()
}
