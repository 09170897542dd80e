//! Finds all the releases of a scope, and the workloads that Flux or Argo CD changes.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::argo::{self, Application};
use super::assembly::{Assembler, paths};
use super::build::Build;
use super::flux::{self, FluxEntry, FluxSources, Variables};
use super::ground::Ground;
use super::limits::Budget;
use super::placing::mentions_placing;
use super::release::{Release, Route};
use super::targets::{IdlePatch, PatchedPools};
use super::unit::{DataIndex, Unit, UnitRole};
use super::{argo_set, helmfile, k3s, local, terraform};
use crate::config::kinds::Deploys;
use crate::source::Location;
use crate::syntax::yaml::Yaml;

#[derive(Default)]
pub(crate) struct Deployments {
    pub releases: Vec<Release>,
    /// The workloads that are `superseded`, as each build leaves them.
    pub amended: Vec<(Yaml, Route)>,
    /// The objects that do not reach a cluster as they are written.
    pub superseded: HashSet<Location>,
    /// The scalars whose variables have been filled in.
    pub filled: HashSet<Location>,
    pub entries: Vec<FluxEntry>,
    /// The patches of Flux and Argo CD that select nothing in any build.
    pub unapplied: Vec<IdlePatch>,
    pub patched_pools: Vec<PatchedPools>,
}

struct Finder<'g> {
    ground: &'g Ground<'g>,
    sources: &'g FluxSources<'g>,
    assembler: Assembler<'g>,
    may_amend: bool,
    builds: Vec<Build>,
    found: Deployments,
}

pub(crate) fn find(ground: &Ground) -> Deployments {
    let may_amend = ground.declarations().any(|(_, how, body)| may_amend(how, body));
    let (sources, assembler) = (&FluxSources::new(ground), Assembler::new(ground, may_amend));
    let mut finder =
        Finder { ground, sources, assembler, may_amend, builds: Vec::new(), found: Deployments::default() };
    if ground.declarations().any(|(object, ..)| object.source.file().is_written()) {
        finder.assembler.read_ahead();
        finder.follow_flux();
        finder.follow_overlays();
    }
    finder.take_the_rest();
    finder.finish()
}

/// Whether it may change where the workloads run that it applies.
fn may_amend(how: Deploys, body: &Yaml) -> bool {
    let Some(spec) = body.at("spec.template.spec").or_else(|| body.get("spec")) else { return false };
    let moves_pods = |more: &Yaml| {
        more.get("components").is_some()
            || more.get("patches").is_some_and(|patches| patches.any(&|own| mentions_placing(own.text())))
    };
    match how {
        Deploys::FluxKustomization => {
            moves_pods(spec) || spec.any(&|own| own.get("postBuild").is_some() || own.text().contains("postBuild"))
        }
        Deploys::ArgoApplication | Deploys::ArgoSet => {
            let is_named = argo::cluster_of(spec).is_some()
                || spec.get("destination").is_some_and(|own| own.any(&Yaml::is_unknown));
            argo::sources_of(spec).iter().any(|source| {
                source.get("path").is_some() && (is_named || source.get("kustomize").is_some_and(moves_pods))
            })
        }
        _ => false,
    }
}

impl Finder<'_> {
    /// Does `work` for each of `items`, on all threads. What is found keeps their order.
    fn for_each<T: Sync>(&mut self, items: &[T], work: impl Fn(&mut Self, &T) + Sync) {
        if items.len() <= 1 {
            return items.iter().for_each(|item| work(self, item));
        }
        let by_itself = |item| {
            let (assembler, builds, found) = (self.assembler.fork(), Vec::new(), Deployments::default());
            let mut own = Self { assembler, builds, found, ..*self };
            work(&mut own, item);
            own
        };
        for other in items.par_iter().map(by_itself).collect::<Vec<_>>() {
            self.assembler.record.add(other.assembler.record);
            self.builds.extend(other.builds);
            self.found.releases.extend(other.found.releases);
            self.found.filled.extend(other.found.filled);
        }
    }

    fn follow_flux(&mut self) {
        let entries = flux::entries(self.ground, self.sources, &self.assembler);
        self.for_each(&entries, |finder, entry| {
            let budget = Arc::<Budget>::default();
            let mut builds = flux::follow(&entry.folder, finder.sources, &budget, &mut finder.assembler);
            for (build, variables) in &mut builds {
                for unit in &mut build.units {
                    finder.found.filled.extend(variables.fill_object(&mut unit.body));
                }
            }
            finder.take(builds);
            budget.report(&entry.folder, finder.ground);
        });
        self.found.entries = entries;
    }

    /// The kustomizations that nothing else has led to.
    fn follow_overlays(&mut self) {
        let mut tops: BTreeSet<PathBuf> =
            self.ground.kustomizations.iter().map(|folder| folder.to_path_buf()).collect();
        tops.retain(|folder| !self.assembler.record.built.contains(folder));
        for folder in tops.clone() {
            let own = self.assembler.kustomization(&folder).unwrap_or_default();
            let is_component = own.text_at("kind") == Some("Component");
            for part in paths(&own, &["resources", "bases", "components"], &folder)
                .iter()
                .chain(is_component.then_some(&folder))
            {
                tops.remove(part);
            }
        }
        self.for_each(&Vec::from_iter(tops), |finder, folder| {
            let build = Build::new(folder, &Yaml::default(), &mut finder.assembler);
            finder.take(vec![(build, Variables::default())]);
        });
    }

    /// What stands in no kustomization. It sees the ConfigMaps of its own folder.
    fn take_the_rest(&mut self) {
        let declared = self
            .ground
            .declarations()
            .filter(|(object, ..)| !self.assembler.record.used.contains(object.source.path()));
        let mut units: Vec<_> = declared.filter_map(|(object, ..)| Unit::declared(object)).collect();
        let folder_of = |unit: &Unit| unit.written.source.path().parent().map(Path::to_owned);
        units.sort_by_cached_key(folder_of);
        for together in units.chunk_by(|one, other| folder_of(one) == folder_of(other)) {
            let mut units = together.to_vec();
            if self.lies_in_a_kustomization(&units[0]) {
                for unit in &mut units {
                    unit.doubt = Some("the kustomization above it leaves it out".into());
                }
            }
            if units.iter().any(|unit| unit.body.at("spec.valuesFrom").is_some()) {
                let beside = folder_of(&units[0]).into_iter().flat_map(|folder| self.ground.files().children(&folder));
                let own = together.iter().map(|unit| unit.written.source.path().to_owned());
                for file in beside.map(|(path, _)| path).chain(own).collect::<BTreeSet<_>>() {
                    units.extend(
                        self.assembler.units_of(&file).iter().filter(|unit| unit.role == UnitRole::Data).cloned(),
                    );
                }
            }
            self.take(vec![(Build::of_units(units), Variables::default())]);
        }
    }

    /// As a release does that is commented out. What a repository starts from often lies beside a kustomization too.
    fn lies_in_a_kustomization(&self, unit: &Unit) -> bool {
        let mut above = unit.written.source.path().ancestors().skip(1);
        unit.role == UnitRole::Deploys(Deploys::FluxRelease)
            && above.any(|folder| {
                self.assembler.record.built.contains(folder) && self.ground.kustomizations.contains(folder)
            })
    }

    /// Takes the releases of some builds that go to one cluster.
    fn take(&mut self, builds: Vec<(Build, Variables)>) {
        let mut data = DataIndex::new();
        builds.iter().for_each(|(build, variables)| data.add(&build.units, variables));
        for (build, variables) in &builds {
            for unit in &build.units {
                for mut release in self.releases_of((unit, variables), build, &data) {
                    if let Some(doubt) = &unit.doubt {
                        release.values.add_gap(doubt.clone());
                    }
                    self.found.releases.push(release);
                }
            }
        }
        self.builds.extend(builds.into_iter().map(|(build, _)| build));
    }

    fn releases_of(
        &mut self,
        own @ (unit, _): (&Unit, &Variables),
        build: &Build,
        data: &DataIndex<&Variables>,
    ) -> Vec<Release> {
        let UnitRole::Deploys(how) = unit.role else { return Vec::new() };
        let (body, route) = (&unit.body, build.route_of(unit));
        let namesake = |wanted| {
            let declared = self.ground.declarations().filter(|(_, how, _)| *how == wanted).map(|(.., other)| other);
            let near =
                build.units.iter().filter(|other| other.role == UnitRole::Deploys(wanted)).map(|other| &other.body);
            near.chain(declared).find(|other| other.text_at("metadata.name") == body.text_at("metadata.name"))
        };
        match how {
            Deploys::FluxRelease => vec![flux::release(own, route, data, (self.ground, self.sources))],
            Deploys::ArgoApplication => self.application(body, route),
            Deploys::ArgoSet => {
                let applications = argo_set::applications(body, unit.written.source.path(), self.ground);
                applications.iter().flat_map(|application| self.application(application, route.clone())).collect()
            }
            Deploys::K3sChart => Vec::from_iter(k3s::release(Some(body), namesake(Deploys::K3sConfig), route)),
            Deploys::K3sConfig if namesake(Deploys::K3sChart).is_none() => {
                Vec::from_iter(k3s::release(None, Some(body), route))
            }
            Deploys::Terraform => vec![terraform::release(body, route, self.ground)],
            Deploys::K3sConfig | Deploys::FluxKustomization | Deploys::FluxSource => Vec::new(),
        }
    }

    fn application(&mut self, body: &Yaml, route: Route) -> Vec<Release> {
        let (releases, builds) =
            Application { body, route, ground: self.ground }.read(self.may_amend, &mut self.assembler);
        self.builds.extend(builds);
        releases
    }

    fn finish(self) -> Deployments {
        let Self { mut found, builds, ground, assembler, .. } = self;
        found.releases.extend(helmfile::releases(ground));
        found.releases.extend(local::releases(ground, &found.releases));

        // An overlay that something applies is judged only as that applies it.
        let applied: HashSet<_> =
            builds.iter().filter(|build| build.paths.len() > 1).map(|build| &build.paths[0]).collect();
        let builds: Vec<_> =
            builds.iter().filter(|build| !matches!(&build.paths[..], [only] if applied.contains(only))).collect();
        for build in &builds {
            found
                .superseded
                .extend(build.units.iter().filter(|unit| build.amends(unit)).map(|unit| unit.written.clone()));
        }
        let idle = builds.iter().flat_map(|build| &build.idle_patches);
        found.unapplied = idle.filter(|patch| !assembler.record.applied.contains(&patch.place)).cloned().collect();
        found.patched_pools = assembler.record.patched_pools;
        let kept: HashSet<_> = builds.iter().flat_map(|build| &build.units).map(|unit| &unit.written).collect();
        found.superseded.extend(assembler.record.deleted.into_iter().filter(|workload| !kept.contains(workload)));
        for build in &builds {
            let sure =
                build.units.iter().filter(|unit| found.superseded.contains(&unit.written) && unit.doubt.is_none());
            found.amended.extend(sure.map(|unit| (unit.body.clone(), build.route_of(unit))));
        }

        let of_releases = found.releases.iter_mut().map(|release| &mut release.route);
        let routes: Vec<_> = of_releases.chain(found.amended.iter_mut().map(|(_, route)| route)).collect();
        let named = routes.iter().map(|route| &route.cluster).chain(builds.iter().map(|build| &build.cluster));
        let names: Arc<[_]> = BTreeSet::from_iter(named.flatten().cloned()).into_iter().collect();
        routes.into_iter().for_each(|route| route.rivals = names.clone());
        found
    }
}
