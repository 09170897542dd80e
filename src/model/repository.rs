//! Which clusters the workloads of a file go to.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::destination::{Choice, Destination, Reason};
use super::given::{Given, Givens, registered};
use super::signs::PlatformSigns;
use super::{Atlas, Cluster, Extent, parts};
use crate::deploy::releases::Route;
use crate::extract::{Declared, Manifest};
use crate::kube::admission::Registry;
use crate::source::Arrival;

/// What a run knows of clusters beyond single files and what the user gives. By default nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Repository {
    /// The clusters of its scope.
    pub discovered: Option<Arc<Atlas>>,
    /// Clusters that hold for every file of the run, whatever else is given or found.
    pub imposed: Option<Arc<Atlas>>,
    pub signs: Arc<PlatformSigns>,
    /// The RuntimeClasses and Namespaces of all its files, if each is to see those of the others.
    registry: Option<Arc<Registry>>,
}

impl Repository {
    pub(crate) fn share_registry<'d>(&mut self, given: &Given, declared: impl Iterator<Item = &'d Declared>) {
        self.registry = Some(registered(&given.registry, declared));
    }

    /// Makes the clusters of `given` and what is `declared` besides hold for every file, if that has any nodes.
    pub(crate) fn impose(&mut self, given: &Given, declared: &[Declared]) {
        if declared.iter().any(|one| one.node().is_some()) {
            let all = Declared::overlaid(&given.declared, declared);
            self.imposed = Some(Arc::new(Atlas::given(all, !given.atlas.is_empty())));
        }
    }

    /// Without a `route`, only its own file says where it goes.
    pub(crate) fn destination_of(&self, manifest: &Manifest, route: Option<&Route>, givens: &Givens) -> Destination {
        let route = route.map_or_else(|| Cow::Owned(Route::of(&manifest.source)), Cow::Borrowed);
        let mut destination = self.listed(manifest, &route, givens);
        if destination.is_empty() {
            destination = self.unlisted(manifest, &route, givens);
        }
        if let Some(name) = &manifest.settings.cluster_name {
            let picked: HashSet<_> = self.called(name, givens).iter().map(Cluster::identity).collect();
            for choice in &mut destination {
                choice
                    .clusters
                    .retain(|cluster| picked.contains(&cluster.identity()) || cluster.name.as_ref() == Some(name));
            }
            destination.retain(|choice| !choice.clusters.is_empty());
        }
        for cluster in destination.iter_mut().flat_map(|choice| &mut choice.clusters) {
            let given = cluster.name.as_ref().and_then(|name| givens.listed.get(name)).unwrap_or(&givens.general);
            let registry = self.registry.clone().unwrap_or_else(|| registered(&given.registry, manifest.declared()));
            *cluster = cluster.with_registry(&registry);
            let nearest = || is_in_scope(manifest).then(|| self.signs.nearest(route.paths.first()?))?;
            cluster.control_plane = manifest.control_plane.or_else(nearest).unwrap_or_default();
        }
        destination
    }

    /// The clusters that hold for a file where `clusters:` says nothing, if there are any.
    pub(crate) fn atlas<'a>(&'a self, givens: &'a Givens) -> Option<&'a Atlas> {
        let given = Some(&givens.general.atlas).filter(|atlas| !atlas.is_empty());
        self.imposed.as_deref().or(given).or(self.discovered.as_deref())
    }

    /// All the clusters whose nodes the user has given.
    pub(crate) fn given(&self, givens: &Givens) -> Vec<Cluster> {
        let general = self.imposed.as_deref().unwrap_or(&givens.general.atlas).clusters().cloned();
        general.chain(givens.listed.keys().flat_map(|name| self.called(name, givens))).collect()
    }

    /// The clusters that the user may mean by `name`.
    pub(crate) fn called(&self, name: &str, givens: &Givens) -> Vec<Cluster> {
        match givens.listed.get(name) {
            Some(own) => own.atlas.clusters().map(|cluster| cluster.renamed(name)).collect(),
            None => self.atlas(givens).map(|atlas| atlas.called(name)).unwrap_or_default(),
        }
    }

    fn listed(&self, manifest: &Manifest, route: &Route, givens: &Givens) -> Destination {
        let (mut destination, settings) = (Vec::new(), &manifest.settings);
        let by_name = settings.clusters.iter().filter(|entry| route.cluster.as_ref() == Some(&entry.name)).collect();
        let by_path = route.paths.iter().map(|path| settings.clusters_of(path).collect::<Vec<_>>());
        for entry in by_path.chain([by_name]).find(|entries| !entries.is_empty()).unwrap_or_default() {
            let mut clusters = self.called(&entry.name, givens);
            // A given cluster without a name may be any of those that are listed.
            if clusters.is_empty() && givens.general.atlas.is_empty() {
                clusters.push(Cluster::default().renamed(&entry.name));
            }
            destination.extend((!clusters.is_empty()).then_some(Choice { clusters, reason: Reason::Listed }));
        }
        destination
    }

    fn unlisted(&self, manifest: &Manifest, route: &Route, givens: &Givens) -> Destination {
        let is_given = self.imposed.is_some() || !givens.general.atlas.is_empty();
        let has_pools = manifest.has_pools();
        let is_own_stream = has_pools && manifest.source.file().arrival == Arrival::Rendered;
        let atlas = if is_given || is_in_scope(manifest) && !is_own_stream { self.atlas(givens) } else { None };
        match atlas.and_then(|atlas| Some((atlas, atlas.destination_of(route)?))) {
            Some((atlas, mut only)) if is_given && atlas.clusters().count() == 1 => {
                only[0].reason = Reason::Given;
                only
            }
            Some((_, destination)) => destination,
            None if !has_pools && let Some(own) = &route.pools => self.unlisted(own, &Route::of(&own.source), givens),
            None if has_pools && manifest.source.file().arrival == Arrival::Evaluated => {
                let own = Atlas::given(manifest.declared().cloned().collect(), false);
                own.destination_of(route).unwrap_or_default()
            }
            None if has_pools => {
                let declared = parts::assemble(manifest.declared().cloned().collect());
                let extent = Extent::Part("its file is judged by itself".into());
                vec![Choice::of(Cluster::new(None, extent, &Vec::from_iter(&declared)), Reason::SameStream)]
            }
            None => {
                // An environment whose pools are elsewhere runs on the platform of all its sisters.
                let sisters = atlas.filter(|_| route.entry.is_some() || route.cluster.is_some());
                vec![Choice::of(Cluster::unseen(sisters.and_then(Atlas::only_platform)), Reason::NoPools)]
            }
        }
    }
}

/// Whether a file has to do with the files around it.
pub(crate) fn is_in_scope(manifest: &Manifest) -> bool {
    manifest.settings.discovers && !manifest.source.file().is_nameless()
}
