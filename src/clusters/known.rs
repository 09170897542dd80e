//! The clusters that some pools make up.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::group::{self, GroupMember};
use super::listed::{is_in_scope, listed_by_path};
use super::naming::Words;
use super::pool_group::{PoolGroup, best, variant_of};
use super::region::Roots;
use super::siblings::Siblings;
use super::{Cluster, Extent, parts};
use crate::build::{Build, Environment, Output, is_kustomization};
use crate::extract::{Declared, Home};
use crate::kube::{ANY_LABEL, Platform, Str};
use crate::source::{Arrival, Source, absolute, from_here, slashed};

#[derive(Debug, Default)]
pub(crate) struct Clusters {
    pub roots: Roots,
    /// The entry folders of Flux.
    entries: HashSet<PathBuf>,
    /// All that Argo CD's destinations and Helmfile's contexts call their clusters.
    pub(super) destination_names: BTreeSet<Str>,
    /// The platform that a file shows by the charts that it installs.
    pub(super) platform_by_charts: HashMap<PathBuf, Platform>,
    /// The folders and files that the builds are declared in.
    pub(super) siblings: Siblings,
    /// By the [region](Roots::regions_of) that they lie in.
    regions: BTreeMap<PathBuf, Vec<LocatedCluster>>,
}

/// A cluster, and where it is declared.
#[derive(Debug)]
pub(super) struct LocatedCluster {
    pub cluster: Cluster,
    pub group: PoolGroup,
}

impl Clusters {
    /// Those that the pools of all `builds` make up.
    pub(crate) fn discovered(roots: Roots, builds: &[Arc<Build>]) -> Self {
        let entries = builds
            .iter()
            .filter_map(|build| build.environment.entry.as_ref())
            .collect::<HashSet<_>>()
            .into_iter()
            .cloned()
            .collect();
        let destination_names = builds.iter().filter_map(|build| build.environment.cluster.clone()).collect();
        let mut clusters = Self { roots, entries, destination_names, ..Self::default() };
        for (build, release) in builds.iter().filter_map(|build| Some((build, build.release.as_ref()?))) {
            let prefixes = [("aws-", Platform::Eks), ("azure-", Platform::Aks), ("gke-", Platform::Gke)];
            let shown = prefixes.into_iter().find(|(prefix, _)| release.chart.name.starts_with(prefix));
            clusters
                .platform_by_charts
                .extend(shown.map(|(_, platform)| (build.environment.home.path().to_owned(), platform)));
        }
        let mut by_region: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for member in clusters.members(builds) {
            by_region
                .entry(clusters.roots.regions_of(member.home.stream.path()).swap_remove(0))
                .or_default()
                .push(member);
        }
        let installs_karpenter = |build: &&Arc<Build>| {
            build.release.as_ref().is_some_and(|release| release.chart.name == "karpenter")
                && build.environment.home.file().is_written()
        };
        let homes = builds.iter().filter(installs_karpenter).map(|build| build.environment.home.path());
        let with_karpenter: HashSet<_> = homes.map(|file| clusters.roots.regions_of(file).swap_remove(0)).collect();
        for (region, members) in by_region {
            let mut groups = group::discovered(&members, &clusters.roots);
            if with_karpenter.contains(&region) {
                groups.iter_mut().for_each(|group| group.doubt = Some("a release installs Karpenter"));
            }
            clusters.add(region, groups, |clusters, group| (Some(clusters.name_of(group)), extent_of(group)));
        }
        clusters.tell_namesakes_apart();
        let is_named = |name: &str| {
            let words = Words::of(name);
            clusters.regions.values().flatten().any(|located| located.group.name_in(&words).is_some())
        };
        let paths = builds.iter().filter(|_| !clusters.is_empty()).flat_map(|build| {
            build.environment.paths.iter().map(|path| (path.as_path(), build.environment.is_folder(path)))
        });
        clusters.siblings = Siblings::new(paths, &clusters.roots, is_named);
        clusters
    }

    /// In the order of their paths. The pools that Helm renders are only for the workloads that it renders with them.
    fn members(&self, builds: &[Arc<Build>]) -> Vec<GroupMember> {
        let mut all: Vec<(Declared, &Build, &Output)> = Vec::new();
        for (build, output) in builds.iter().flat_map(|build| build.applied().map(move |output| (&**build, output))) {
            let (facts, environment) = (&output.facts, &build.environment);
            if facts.declared().next().is_none()
                || !is_in_scope(facts, environment)
                || facts.source.file().arrival == Arrival::Rendered
            {
                continue;
            }
            // Each overlay has its own copy of the pools of a base.
            let is_from_base = |_: &&Source| {
                build.is_overlay()
                    && environment.folder.as_ref().is_some_and(|folder| !facts.source.path().starts_with(folder))
            };
            let stream = environment.kustomization.as_ref().filter(is_from_base).unwrap_or(&facts.source);
            all.extend(
                facts.declared().filter(|one| one.home().is_some()).map(|one| (one.declared_by(stream), build, output)),
            );
        }
        all.sort_by(|(one, ..), (other, ..)| {
            one.home().map(Home::file_and_instance).cmp(&other.home().map(Home::file_and_instance))
        });
        let assembled = parts::assemble_in_place(all.iter().map(|(declared, ..)| declared.clone()).collect());
        let member = |(declared, (_, build, output)): (Option<Declared>, (_, &Build, &Output))| {
            let environment = build.environment_of(output);
            let listed =
                listed_by_path(&output.facts.settings, &environment).into_iter().filter(|entry| entry.nodes.is_none());
            let listed_in = listed.map(|entry| entry.name.clone()).collect();
            Some(GroupMember {
                listed_in,
                is_left_out: environment.is_left_out,
                entry: self.entry_of(&environment).map(Path::to_owned),
                ..GroupMember::of(declared?)?
            })
        };
        assembled.into_iter().zip(all).filter_map(member).collect()
    }

    /// The Flux entry folder that leads to a build, or that it is written in.
    pub(super) fn entry_of<'e>(&self, environment: &'e Environment) -> Option<&'e Path> {
        let is_in_one = !self.entries.is_empty() && environment.home.file().is_written();
        let around =
            || is_in_one.then(|| environment.home.path().ancestors().find(|above| self.entries.contains(*above)))?;
        environment.entry.as_deref().or_else(around)
    }

    /// The nodes that the user points at. With `is_whole`, they are all that their clusters have.
    pub(crate) fn given(declared: Vec<Declared>, is_whole: bool) -> Self {
        let mut clusters = Self::default();
        let members: Vec<_> = parts::assemble(declared).into_iter().filter_map(GroupMember::of).collect();
        let groups = group::given(&members, &clusters.roots);
        let is_only = groups.len() == 1;
        clusters.add(PathBuf::new(), groups, |clusters, group| {
            let name = if is_only { group.known_name().cloned() } else { Some(clusters.name_of(group)) };
            // A repository of Terraform is given for what it has, and may itself say that this is not all.
            let mut evaluated =
                group.declarations().filter(|cluster| cluster.home.stream.file().arrival == Arrival::Evaluated);
            let is_open = evaluated.any(|cluster| cluster.doubt.is_some());
            (name, if is_whole && !is_open { Extent::Whole } else { extent_of(group) })
        });
        clusters
    }

    fn add(
        &mut self,
        region: PathBuf,
        groups: Vec<PoolGroup>,
        describe: impl Fn(&Self, &PoolGroup) -> (Option<Str>, Extent),
    ) {
        for group in groups.into_iter().filter(|group| group.pools().next().is_some()) {
            let (name, extent) = describe(self, &group);
            let cluster = Cluster::new(name, extent, &Vec::from_iter(&group.members));
            self.regions.entry(region.clone()).or_default().push(LocatedCluster { cluster, group });
        }
    }

    /// Adds to the names that several clusters of a region have the first of their [marks](Self::marks_of) that tells those apart.
    fn tell_namesakes_apart(&mut self) {
        let mut regions = std::mem::take(&mut self.regions);
        let mut by_name = HashMap::<_, Vec<_>>::default();
        for (region, all) in &mut regions {
            for located in all.iter_mut().filter(|located| !located.group.is_left_out) {
                by_name.entry((region, located.cluster.name.clone())).or_default().push(located);
            }
        }
        for namesakes in by_name.into_values().filter(|namesakes| namesakes.len() > 1) {
            let marks: Vec<_> = namesakes.iter().map(|located| self.marks_of(&located.group)).collect();
            let is_telling = |at: &usize| {
                marks.iter().map(|own| &own[*at]).filter(|mark| !mark.is_empty()).collect::<HashSet<_>>().len()
                    == marks.len()
            };
            let telling = (0..marks[0].len()).find(is_telling);
            for ((located, marks), number) in namesakes.into_iter().zip(marks).zip(1..) {
                let mark = telling.map_or_else(|| number.to_string(), |at| marks[at].clone());
                located.cluster.name = located.cluster.name.as_ref().map(|name| format!("{name} ({mark})").into());
            }
        }
        self.regions = regions;
    }

    /// Its environment, what is known of its name, its repository, and its file without and with that.
    fn marks_of(&self, group: &PoolGroup) -> [String; 5] {
        let stream = group.streams.iter().min_by_key(|stream| (stream.path(), &stream.file().shown));
        let path = stream.map(|stream| absolute(&stream.file().shown)).unwrap_or_default();
        let (root, file) = self.roots.split(&path);
        let repository = root.file_name().unwrap_or_default().to_string_lossy();
        let environment = stream.and_then(|stream| stream.file().environment.as_deref().or_else(|| variant_of(stream)));
        let pieces = group
            .name
            .iter()
            .flat_map(|name| name.split("${"))
            .map(|piece| piece.split_once('}').map_or(piece, |(_, known)| known));
        let pattern = pieces.collect::<Vec<_>>().join("*");
        [
            environment.unwrap_or_default().into(),
            pattern,
            repository.to_string(),
            slashed(file),
            format!("{repository}/{}", slashed(file)),
        ]
    }

    /// The name that it is given; or else its Terraform module and label, its only file, or its folder.
    fn name_of(&self, group: &PoolGroup) -> Str {
        if let (None, Some(stream)) =
            (group.known_name(), group.evaluated().min_by_key(|stream| (stream.path(), &stream.file().shown)))
        {
            let declared = group.declarations().next();
            let place = declared.map_or(stream, |cluster| &cluster.home.stream).file().shown.clone();
            let mut place = self.name_of_place(&absolute(&place));
            if let Some(workspace) = stream.file().environment.as_ref().filter(|_| !stream.file().is_terragrunt()) {
                place = format!("{place}@{workspace}").into();
            }
            let label = declared.and_then(|cluster| cluster.alias.as_ref());
            return label.map_or(place.clone(), |label| format!("{place}:{label}").into());
        }
        let only_file = group
            .streams
            .iter()
            .next()
            .filter(|only| group.streams.len() == 1 && !is_kustomization(only.file()))
            .map(Source::path);
        let mut above = group.folders.iter().take(1).flat_map(|folder| folder.ancestors());
        let folder = above.find(|above| group.folders.iter().all(|folder| folder.starts_with(above)));
        group.name.clone().unwrap_or_else(|| self.name_of_place(only_file.or(folder).unwrap_or(Path::new(""))))
    }

    fn name_of_place(&self, path: &Path) -> Str {
        match self.roots.split(path).1 {
            rest if rest.is_absolute() => slashed(&from_here(rest)).into(),
            rest if rest.as_os_str().is_empty() => ".".into(),
            rest => slashed(rest).into(),
        }
    }

    pub(crate) fn clusters(&self) -> impl Iterator<Item = &Cluster> {
        self.regions.values().flatten().filter(|located| !located.group.is_left_out).map(|located| &located.cluster)
    }

    /// The platform that all its clusters run on, if there is one.
    pub(super) fn only_platform(&self) -> Option<Platform> {
        let first = self.clusters().next()?.registry.platform;
        first.filter(|_| self.clusters().all(|cluster| cluster.registry.platform == first))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.regions.is_empty()
    }

    /// The clusters that the user may mean by `name`: those that are called so, or else whose name holds it. With
    /// a `file`, only those of its scope count.
    pub(super) fn called(&self, name: &str, file: Option<&Path>) -> Vec<Cluster> {
        let plain = Words::of(name).plain();
        let likeness = |located: &LocatedCluster| match located.cluster.name.as_deref() {
            Some(own) if own == name => Some(2),
            _ if located.group.is_called(&plain) || located.group.known_name().is_some_and(|own| own == name) => {
                Some(1)
            }
            own => (located.group.known_name().is_none() && Words::of(own?).spell(&plain)).then_some(0),
        };
        let scope = file.map(|file| self.roots.scope_of(file));
        let regions =
            self.regions.iter().filter(|(region, _)| scope.is_none_or(|scope| self.roots.scope_of(region) == scope));
        best(regions.flat_map(|(_, all)| all).filter(|located| !located.group.is_left_out), likeness)
            .into_iter()
            .map(|located| located.cluster.clone())
            .collect()
    }

    /// Those that a build sees: the ones of the innermost sample or scope around it that has any.
    pub(super) fn seen_from(&self, file: &Path) -> Vec<&LocatedCluster> {
        self.roots.regions_of(file).iter().find_map(|region| self.regions.get(region)).into_iter().flatten().collect()
    }
}

/// A cluster is whole if it is declared as such, with nothing unknown and no autoprovisioner.
fn extent_of(group: &PoolGroup) -> Extent {
    let declarations: Vec<_> = group.declarations().collect();
    let doubt = if group.pools().any(|pool| pool.is_autoprovisioned) {
        "Karpenter or the like adds nodes on demand"
    } else if declarations.is_empty() {
        return Extent::default();
    } else if let Some(doubt) = declarations.iter().find_map(|cluster| cluster.doubt.as_deref()).or(group.doubt) {
        doubt
    } else if group
        .pools()
        .any(|pool| pool.has_unknown_taints || pool.may_be_absent || pool.node.open_labels.contains_key(ANY_LABEL))
    {
        "one of its pools is not fully known"
    } else {
        return Extent::Whole;
    };
    Extent::Part(doubt.into())
}
