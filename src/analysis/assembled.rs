//! Finds the releases among some files, and reads their workloads as further inputs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::evaluated::Evaluating;
use super::input::{Input, Making};
use crate::config::Rule;
use crate::deploy::FluxEntry;
use crate::deploy::releases::{self, Account, Deployments, Ground, LostList, PatchedPools, Release, Route, Stream};
use crate::extract::{self};
use crate::model::is_in_scope;
use crate::rules::{Finding, dropped_tolerations, unapplied_patch};
use crate::source::{Location, Source};

#[derive(Default)]
pub(super) struct Assembled {
    pub streams: Vec<Input>,
    pub lost: Vec<Lost>,
    /// The objects that are judged in `streams`, and not as they are written.
    pub superseded: HashSet<Location>,
    /// The scalars whose variables Flux fills in with something known.
    pub filled: HashSet<Location>,
    pub entries: Vec<FluxEntry>,
    pub patched_pools: Vec<PatchedPools>,
    /// About the patches that select nothing.
    pub findings: Vec<Finding>,
    pub limits: Vec<String>,
}

/// About a list that a known chart lacks.
#[derive(Clone)]
pub(super) struct Lost {
    pub finding: Finding,
    /// The release, if rendering it would tell better.
    pub release: Option<Arc<Release>>,
}

/// The files that may refer to each other, and the folders that they may read more from.
struct Group<'a> {
    inputs: Vec<&'a Input>,
    bounds: Vec<PathBuf>,
}

impl Assembled {
    /// `all` are the files of a run and the streams that have been made of them.
    pub(super) fn of(all: &[&Input], evaluating: &Evaluating) -> Self {
        let mut assembled = Self::default();
        for group in groups(all, evaluating) {
            if group.inputs.iter().any(|input| input.manifest.deploys() || !input.setup.settings.releases.is_empty()) {
                assembled.add(&group, evaluating);
            }
        }
        assembled
    }

    fn add(&mut self, Group { inputs, bounds }: &Group, evaluating: &Evaluating) {
        let manifests = inputs.iter().map(|input| &*input.manifest).collect();
        let ground = Ground::new(manifests, &evaluating.kustomizations, bounds, evaluating.shelf(bounds));
        let Deployments { releases, amended, superseded, filled, entries, unapplied, patched_pools } =
            releases::find(&ground);
        self.limits.extend(ground.limits());
        let by_source: HashMap<&Source, &Input> = inputs.iter().map(|input| (&input.manifest.source, *input)).collect();
        // The `Chart.yaml` of an entry of `charts:` may be no input.
        let listing = inputs.iter().copied().find(|input| !input.setup.settings.releases.is_empty());
        let home_of = |route: &Route| by_source.get(&route.home).copied().or(listing);

        let account = |mut release: Release| {
            let home = home_of(&release.route)?;
            release.route = continued(release.route, home);
            let Account { streams, lost, heard } = Account::of(&release, &ground, &home.setup.settings);
            let release = Arc::new(release);
            let inputs: Vec<_> =
                streams.into_iter().map(|stream| read(stream, &release.route, Some(&release), home)).collect();
            let is_wanted = home.setup.settings.is_enabled(Rule::DroppedTolerations);
            let lost: Vec<(_, LostList)> =
                lost.into_iter().filter(|_| is_wanted).map(|list| (release.clone(), list)).collect();
            Some((inputs, lost, heard))
        };
        let accounts: Vec<_> = if releases.len() < RELEASES_PER_TASK {
            releases.into_iter().filter_map(account).collect()
        } else {
            releases.into_par_iter().filter_map(account).collect()
        };
        let (mut lost, mut heard) = (Vec::new(), HashSet::new());
        for (inputs, its_lost, its_heard) in accounts {
            self.streams.extend(inputs);
            lost.extend(its_lost);
            heard.extend(its_heard);
        }
        // A list that several releases share, or an alias repeats, is lost only if it is lost in each place.
        lost.retain(|(_, list)| !heard.contains(&list.entry));
        self.lost.extend(lost.into_iter().map(|(release, list)| Lost {
            finding: dropped_tolerations::check_known(&list),
            release: (!list.is_of_absent_chart).then_some(release),
        }));

        for (object, route) in amended {
            let Some(home) = home_of(&route) else { continue };
            let route = continued(route, home);
            self.streams.push(read(Stream::of(&[object], &route), &route, None, home));
        }
        self.superseded.extend(superseded);
        self.filled.extend(filled.iter().map(Location::origin));
        self.entries.extend(entries);
        self.patched_pools.extend(patched_pools);
        self.findings.extend(unapplied.iter().map(unapplied_patch::check_outer));
    }
}

/// With fewer than this, starting threads costs more than it saves.
const RELEASES_PER_TASK: usize = 8;

/// Each scope, and by itself each file that keeps to itself.
fn groups<'a>(all: &[&'a Input], evaluating: &Evaluating) -> Vec<Group<'a>> {
    let (mut alone, mut by_scope) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for &input in all {
        if is_in_scope(&input.manifest) {
            by_scope.entry(evaluating.roots.split(input.manifest.source.path()).0).or_default().push(input);
        } else {
            alone.push(Group { inputs: vec![input], bounds: Vec::new() });
        }
    }
    alone.extend(by_scope.into_iter().map(|(root, inputs)| Group { inputs, bounds: evaluating.bounds_of(root) }));
    alone
}

/// What is declared in the output of a release goes where that goes, unless it says otherwise.
fn continued(mut route: Route, home: &Input) -> Route {
    match home.route() {
        Some(outer) => Route { cluster: route.cluster.or(outer.cluster.clone()), ..outer.clone() },
        None => {
            route.pools = home.manifest.has_pools().then(|| home.manifest.clone());
            route
        }
    }
}

pub(super) fn read(stream: Stream, route: &Route, release: Option<&Arc<Release>>, home: &Input) -> Input {
    let Stream { source, seen, advice, is_of_absent_chart } = stream;
    let making = Making { route: route.clone(), release: release.cloned(), seen, advice, is_of_absent_chart };
    Input {
        making: Some(Arc::new(making)),
        code: home.code.clone(),
        ..Input::new(extract::read(&source, &home.setup.settings), home.setup.clone())
    }
}
