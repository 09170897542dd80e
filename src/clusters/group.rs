//! Sorts the pools of one region into clusters.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::naming::Words;
use super::pool_group::{PoolGroup, best};
use super::region::Roots;
use crate::extract::{Declared, Home};
use crate::kube::Str;
use crate::source::{Arrival, absolute, slashed};

/// A pool or a cluster, with what ties it to others.
pub(super) struct GroupMember {
    pub declared: Declared,
    pub home: Home,
    /// The entries of `clusters:` whose paths it is among.
    pub listed_in: Vec<Str>,
    /// The Flux entry folder that leads to it.
    pub entry: Option<PathBuf>,
    /// The user has chosen another environment.
    pub is_left_out: bool,
}

impl GroupMember {
    /// `None` for what is no pool or cluster.
    pub(super) fn of(declared: Declared) -> Option<Self> {
        Some(Self { home: declared.home()?.clone(), declared, listed_in: Vec::new(), entry: None, is_left_out: false })
    }
}

/// A folder, or a file with the name that tells the instances of a Terraform module apart.
type Place<'a> = (&'a Path, Option<(&'a Path, Option<&'a str>)>);

/// What the pools of one cluster have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Tie<'a> {
    Listed(&'a Str),
    /// Where they stand, and the cluster that they name.
    Named(Place<'a>, &'a Str),
    Entry(&'a Path),
    Place(Place<'a>),
}

/// `members` are in the order of their paths.
pub(super) fn discovered(members: &[GroupMember], roots: &Roots) -> Vec<PoolGroup> {
    let left_out: HashSet<_> =
        members.iter().filter(|member| member.is_left_out).map(|member| &member.home.stream).collect();
    let mut groups = by_ties(members, roots);
    for group in &mut groups {
        group.is_left_out = group.streams.iter().all(|stream| left_out.contains(stream));
    }
    let (others, chosen) = groups.into_iter().partition(|group| group.is_left_out);
    let mut groups = [merge_by_name(chosen), others].concat();
    attach_unassigned_pools(&mut groups, roots);
    groups
}

/// What the user gives is one cluster, unless its pools name several or have namesakes.
pub(super) fn given(members: &[GroupMember], roots: &Roots) -> Vec<PoolGroup> {
    let names: BTreeSet<_> = members.iter().filter_map(|member| member.home.name.as_ref()).collect();
    let declared = members.iter().map(|member| member.declared.clone()).collect();
    let as_one = PoolGroup::new(declared, names.first().map(|name| Str::clone(name)), None, roots);
    // Two listings of real nodes are two readings of the same ones.
    let are_real = as_one.pools().all(|pool| pool.node.launch.is_none());
    if names.len() <= 1 && as_one.evaluated().count() <= 1 && (are_real || !as_one.has_namesakes()) {
        vec![as_one]
    } else {
        discovered(members, roots)
    }
}

/// A pool that names no cluster joins the only one that is named in its file, or else in its folder.
fn by_ties(members: &[GroupMember], roots: &Roots) -> Vec<PoolGroup> {
    fn places(home: &Home) -> [Place<'_>; 2] {
        let (path, instance) = home.file_and_instance();
        [(path, Some(instance)), (path.parent().unwrap_or(path), None)]
    }
    let mut names_in: HashMap<Place, BTreeSet<&Str>> = HashMap::default();
    for GroupMember { home, .. } in members {
        for place in places(home) {
            names_in.entry(place).or_default().extend(&home.name);
        }
    }
    let only_name =
        |place| names_in.get(&place).filter(|names| names.len() == 1).and_then(|names| names.first().copied());
    let mut tied: BTreeMap<Tie, Vec<Declared>> = BTreeMap::new();
    for GroupMember { declared, home, listed_in, entry, .. } in members {
        let [file, folder] = places(home);
        let mut ties: Vec<_> = listed_in.iter().map(Tie::Listed).collect();
        if ties.is_empty() && home.name.is_none() {
            ties.extend(entry.as_deref().map(Tie::Entry));
        }
        if ties.is_empty() {
            let name = home.name.as_ref().or_else(|| only_name(file)).or_else(|| only_name(folder));
            // The instances of a Terraform module are never one cluster.
            let is_evaluated = home.stream.file().arrival == Arrival::Evaluated;
            let (own, shared) =
                if is_evaluated { (file, file) } else { (folder, (shared_folder(folder.0, declared), None)) };
            ties.push(name.map_or(Tie::Place(shared), |name| Tie::Named(own, name)));
        }
        for tie in ties {
            tied.entry(tie).or_default().push(declared.clone());
        }
    }
    tied.into_iter().flat_map(|(tie, members)| groups_of(&tie, members, roots)).collect()
}

/// A folder that is called after its pool is for that pool, not for a cluster.
fn shared_folder<'p>(folder: &'p Path, declared: &Declared) -> &'p Path {
    let is_its_own = declared.node().is_some_and(|pool| folder.ends_with(pool.node.name.as_str()));
    if is_its_own { folder.parent().unwrap_or(folder) } else { folder }
}

/// Where two files of a folder have a pool of the same name, each file is a cluster.
fn groups_of(tie: &Tie, members: Vec<Declared>, roots: &Roots) -> Vec<PoolGroup> {
    let name = match *tie {
        Tie::Listed(name) => return vec![PoolGroup::new(members, Some(name.clone()), None, roots)],
        Tie::Entry(folder) => {
            let name = folder.file_name().map(|name| name.to_string_lossy().into());
            return vec![PoolGroup::new(members, name, Some(folder.to_owned()), roots)];
        }
        Tie::Named(_, name) => Some(name.clone()),
        Tie::Place(_) => None,
    };
    let group = PoolGroup::new(members, name, None, roots);
    if !group.has_namesakes() {
        return vec![group];
    }
    let stream = |member: &Declared| member.home().map(|home| home.stream.clone());
    let files = group.members.chunk_by(|one, other| stream(one) == stream(other));
    files.map(|members| PoolGroup::new(members.to_vec(), group.name.clone(), None, roots)).collect()
}

/// Folders that name the same cluster are one, unless they have namesakes, or Terraform creates it in several.
fn merge_by_name(groups: Vec<PoolGroup>) -> Vec<PoolGroup> {
    let (mut merged, mut by_name) = (Vec::new(), BTreeMap::<_, Vec<PoolGroup>>::new());
    for group in groups {
        match group.name.clone().filter(|_| group.entry.is_none()) {
            Some(name) => {
                // A placeholder means something else in another folder.
                let folder = if group.known_name().is_some() { None } else { group.folders.first().cloned() };
                by_name.entry((name, folder)).or_default().push(group);
            }
            None => merged.push(group),
        }
    }
    for parts in by_name.into_values().flat_map(by_declaring_repository) {
        let mut whole = PoolGroup::default();
        for part in &parts {
            whole.absorb(part.clone());
        }
        let modules: BTreeSet<_> = whole.evaluated().map(|stream| stream.path().parent()).collect();
        let created = parts
            .iter()
            .filter(|part| part.evaluated().next().is_some() && part.declarations().next().is_some())
            .count();
        if created == parts.len() {
            merged.extend(parts);
        } else if parts.len() == 1
            || !whole.has_namesakes() && created <= 1 && modules.len() == whole.evaluated().count()
        {
            merged.push(whole);
        } else {
            for mut part in parts {
                part.doubt = Some("it is declared more than once");
                merged.push(part);
            }
        }
    }
    merged
}

/// Where several repositories declare a cluster of one name, each has its own.
fn by_declaring_repository(mut parts: Vec<PoolGroup>) -> Vec<Vec<PoolGroup>> {
    let declaring = parts.iter().filter(|part| part.declarations().next().is_some());
    let repositories: BTreeSet<_> = declaring.map(|part| part.repositories.clone()).collect();
    if repositories.len() <= 1 {
        return vec![parts];
    }
    let mut all: Vec<Vec<_>> =
        repositories.iter().map(|own| parts.extract_if(.., |part| part.repositories == *own).collect()).collect();
    if !parts.is_empty() {
        all.iter_mut().flatten().for_each(|part| part.doubt = Some("pools in another repository may be its own"));
        all.push(parts);
    }
    all
}

/// An autoprovisioner runs in a cluster that has other nodes, and so do pools of Terraform whose cluster is not known.
/// They join the cluster that their path names, or the nearest, unless those that would join it have namesakes. Any
/// cluster that they could belong to is no longer whole.
fn attach_unassigned_pools(groups: &mut Vec<PoolGroup>, roots: &Roots) {
    let is_unassigned = |group: &mut PoolGroup| {
        let is_unnamed = group.known_name().is_none() || group.entry.is_some();
        let is_added = group.evaluated().count() == group.streams.len()
            || group.pools().all(|pool| pool.is_autoprovisioned || pool.joins_cluster);
        is_unnamed && is_added && group.declarations().next().is_none()
    };
    let unassigned: Vec<_> = groups.extract_if(.., is_unassigned).collect();
    let candidate_clusters = |pools: &PoolGroup| {
        let Some(folder) = pools.folders.first() else { return Vec::new() };
        let file = pools.streams.iter().next().filter(|_| pools.streams.len() == 1 && pools.entry.is_none());
        let mut path =
            slashed(roots.split(file.filter(|file| file.file().is_written()).map_or(folder, |file| file.path())).1);
        if let Some(instance) = file.filter(|file| file.file().holds_variables()) {
            path = format!("{path}/{}", slashed(roots.split(&absolute(&instance.file().shown)).1));
        }
        path.extend(file.and_then(|file| file.file().environment.as_deref()).into_iter().flat_map(|name| ["/", name]));
        let words = Words::of(&path);
        let named = best(0..groups.len(), |at| groups[at].name_in(&words).map(str::len));
        let root = roots.split(folder).0;
        if named.is_empty() {
            best((0..groups.len()).filter(|at| groups[*at].is_left_out == pools.is_left_out), |at| {
                groups[at].nearness(folder, root)
            })
        } else {
            best(named.into_iter(), |at| Some(groups[at].repositories.contains(root).into()))
        }
    };
    let candidates: Vec<_> = unassigned.iter().map(candidate_clusters).collect();
    let mut claimants = vec![PoolGroup::default(); groups.len()];
    let mut entries = vec![0; groups.len()];
    for (pools, hosts) in unassigned.iter().zip(&candidates) {
        for &at in hosts {
            claimants[at].absorb(pools.clone());
            entries[at] += usize::from(pools.entry.is_some());
        }
    }
    let is_unambiguous: Vec<_> =
        claimants.iter().zip(entries).map(|(all, entries)| entries <= 1 && !all.has_namesakes()).collect();
    for (pools, hosts) in unassigned.into_iter().zip(candidates) {
        if let [at] = hosts[..]
            && is_unambiguous[at]
        {
            groups[at].absorb(pools);
            continue;
        }
        for at in hosts {
            groups[at].doubt = Some("pools that name no cluster may be its own");
        }
        groups.push(pools);
    }
}
