//! Which clusters the output of a build goes to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::destination::{Choice, Destination, Reason};
use super::given::{Given, Givens, registered};
use super::listed::{is_in_scope, listed_by_path};
use super::region::Roots;
use super::signs::PlatformSigns;
use super::witnesses::Witnesses;
use super::{Cluster, Clusters, Extent, evidence, parts};
use crate::build::{Build, Environment, Output};
use crate::extract::{Declared, Facts};
use crate::kube::admission::Registry;
use crate::source::Arrival;

/// What a run knows of clusters beyond single files and what the user gives. By default nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Assigner {
    /// The clusters of its scope.
    pub discovered: Option<Arc<Clusters>>,
    /// Clusters that hold for every file of the run, whatever else is given or found.
    pub imposed: Option<Arc<Clusters>>,
    pub signs: Arc<PlatformSigns>,
    /// By the root of their scope, or by the path of a file that keeps to itself.
    pub witnesses: HashMap<PathBuf, Arc<Witnesses>>,
    pub roots: Roots,
    /// The RuntimeClasses and Namespaces of all its files, if each is to see those of the others.
    registry: Option<Arc<Registry>>,
}

impl Assigner {
    pub(crate) fn share_registry<'d>(&mut self, given: &Given, declared: impl Iterator<Item = &'d Declared>) {
        self.registry = Some(registered(&given.registry, declared));
    }

    /// Makes the clusters of `given` and what is `declared` besides hold for every file, if that has any nodes.
    pub(crate) fn impose(&mut self, given: &Given, declared: &[Declared]) {
        if declared.iter().any(|one| one.node().is_some()) {
            let all = Declared::overlaid(&given.declared, declared);
            self.imposed = Some(Arc::new(Clusters::given(all, !given.clusters.is_empty())));
        }
    }

    pub(crate) fn destination_of(&self, build: &Build, output: &Output, givens: &Givens) -> Destination {
        let (facts, environment) = (&*output.facts, build.environment_of(output));
        let mut destination = self.listed(facts, &environment, givens);
        if destination.is_empty() {
            destination = self.unlisted(facts, &environment, givens);
        }
        if let Some(name) = &facts.settings.cluster_name {
            let picked: HashSet<_> = self.called(name, givens).iter().map(Cluster::identity).collect();
            for choice in &mut destination {
                choice
                    .clusters
                    .retain(|cluster| picked.contains(&cluster.identity()) || cluster.name.as_ref() == Some(name));
            }
            destination.retain(|choice| !choice.clusters.is_empty());
        }
        let home = environment.home.path();
        let witnesses =
            self.witnesses.get(if is_in_scope(facts, &environment) { self.roots.scope_of(home) } else { home });
        let region = Arc::new(self.roots.region_of(facts.source.path()));
        let control_plane = facts.control_plane.or_else(|| {
            is_in_scope(facts, &environment).then(|| self.signs.nearest(environment.paths.first()?, &self.roots))?
        });
        let registry_of = |given: &Arc<Given>| {
            self.registry.clone().unwrap_or_else(|| registered(&given.registry, build.admission_objects().iter()))
        };
        let (general_registry, witnesses) = (registry_of(&givens.general), witnesses.cloned().unwrap_or_default());
        for cluster in destination.iter_mut().flat_map(|choice| &mut choice.clusters) {
            let listed = cluster.name.as_ref().and_then(|name| givens.listed.get(name)).map(registry_of);
            *cluster = cluster.with_registry(listed.as_ref().unwrap_or(&general_registry));
            (cluster.witnesses, cluster.region) = (witnesses.clone(), region.clone());
            cluster.control_plane = control_plane.unwrap_or_default();
        }
        destination
    }

    /// The clusters that hold for a file where `clusters:` says nothing, if there are any.
    pub(crate) fn clusters<'a>(&'a self, givens: &'a Givens) -> Option<&'a Clusters> {
        let given = Some(&givens.general.clusters).filter(|clusters| !clusters.is_empty());
        self.imposed.as_deref().or(given).or(self.discovered.as_deref())
    }

    /// All the clusters whose nodes the user has given.
    pub(crate) fn given(&self, givens: &Givens) -> Vec<Cluster> {
        let general = self.imposed.as_deref().unwrap_or(&givens.general.clusters).clusters().cloned();
        general.chain(givens.listed.keys().flat_map(|name| self.called(name, givens))).collect()
    }

    /// The clusters that the user may mean by `name`.
    pub(crate) fn called(&self, name: &str, givens: &Givens) -> Vec<Cluster> {
        self.called_from(None, name, givens)
    }

    /// The same among those that `file` may see.
    fn called_from(&self, file: Option<&Path>, name: &str, givens: &Givens) -> Vec<Cluster> {
        match givens.listed.get(name) {
            Some(own) => own.clusters.clusters().map(|cluster| cluster.renamed(name)).collect(),
            None => self.clusters(givens).map(|clusters| clusters.called(name, file)).unwrap_or_default(),
        }
    }

    fn listed(&self, facts: &Facts, environment: &Environment, givens: &Givens) -> Destination {
        let (mut destination, settings) = (Vec::new(), &facts.settings);
        let mut entries = listed_by_path(settings, environment);
        if entries.is_empty() {
            entries.extend(settings.clusters.iter().filter(|entry| environment.cluster.as_ref() == Some(&entry.name)));
        }
        for entry in entries {
            let mut clusters = self.called_from(Some(environment.home.path()), &entry.name, givens);
            // A given cluster without a name may be any of those that are listed.
            if clusters.is_empty() && givens.general.clusters.is_empty() {
                clusters.push(Cluster::default().renamed(&entry.name));
            }
            destination.extend((!clusters.is_empty()).then_some(Choice { clusters, reason: Reason::Listed }));
        }
        destination
    }

    fn unlisted(&self, facts: &Facts, environment: &Environment, givens: &Givens) -> Destination {
        let is_given = self.imposed.is_some() || !givens.general.clusters.is_empty();
        let has_pools = facts.has_pools();
        let is_own_stream = has_pools && facts.source.file().arrival == Arrival::Rendered;
        let clusters =
            if is_given || is_in_scope(facts, environment) && !is_own_stream { self.clusters(givens) } else { None };
        match clusters.and_then(|clusters| Some((clusters, evidence::destination(clusters, facts, environment)?))) {
            Some((clusters, _)) if is_given && clusters.clusters().count() == 1 => {
                vec![Choice { clusters: clusters.clusters().cloned().collect(), reason: Reason::Given }]
            }
            Some((_, destination)) => destination,
            None if !has_pools && let Some(own) = &environment.pools => {
                self.unlisted(own, &Environment::of(&own.source), givens)
            }
            None if has_pools && facts.source.file().arrival == Arrival::Evaluated => {
                let own = Clusters::given(facts.declared().cloned().collect(), false);
                evidence::destination(&own, facts, environment).unwrap_or_default()
            }
            None if has_pools => {
                let declared = parts::assemble(facts.declared().cloned().collect());
                let extent = Extent::Part("its file is judged by itself".into());
                vec![Choice::of(Cluster::new(None, extent, &Vec::from_iter(&declared)), Reason::SameStream)]
            }
            None => {
                // An environment whose pools are elsewhere runs on the platform of all its sisters.
                let sisters = clusters.filter(|_| environment.entry.is_some() || environment.cluster.is_some());
                vec![Choice::of(Cluster::unseen(sisters.and_then(Clusters::only_platform)), Reason::NoPools)]
            }
        }
    }
}
