//! Which lists of the selected files were held against the other side: tolerations against pools, and taints against
//! workloads.

use foldhash::{HashMap, HashSet};

use super::outcome::Coverage;
use super::{BuildOutput, PathSelection, Snapshot};
use crate::build::Tool;
use crate::clusters::{Cluster, Reason};
use crate::extract::{List, Object, Role};
use crate::rules::UnjudgedList;
use crate::source::{Location, Source};

/// Why a list was not judged, and the remedy.
type Gap = (&'static str, &'static str);

const GIVE_NODES: &str = "give the nodes with --cluster, or with `clusters:` in the configuration";
const NO_POOLS: Gap = ("no pool is known for it", GIVE_NODES);
const NO_WORKLOAD: Gap =
    ("no known workload goes to its cluster", "check it together with its workloads, or name it in their `cluster:`");
const NO_POOL: Gap = (
    "it is on no pool that is known to exist",
    "give its variables with --var-file or --var, or the nodes with --cluster",
);
const NO_POD: Gap = ("it reaches no known pod", "render its chart with --render, or add its kind under `kinds:`");
const NOT_EVALUATED: Gap = (
    "it names a taint or an effect in a form that is not evaluated",
    "check what it generates, or give the nodes with --cluster",
);
const ABSENT: Gap = ("its path is absent", "clone or generate it there");

impl Snapshot {
    pub(crate) fn coverage(&self, selection: &PathSelection) -> Coverage {
        let has_lists = |one: &BuildOutput| one.facts().objects.iter().any(|object| !object.lists.is_empty());
        let outputs: Vec<_> = self.outputs().filter(|one| has_lists(one) && one.is_selected(selection)).collect();
        let in_use = if outputs.iter().any(|one| one.facts().has_pools()) {
            self.clusters_with_workloads()
        } else {
            HashSet::default()
        };
        let used_taints: HashSet<_> = self
            .discovered()
            .filter(|cluster| in_use.contains(&cluster.identity()))
            .flat_map(Cluster::declared)
            .map(|pool| &pool.place)
            .collect();

        // For each written entry that some output has: `None` once it is judged anywhere.
        let (mut gaps, mut of_terraform) = (HashMap::<Location, Option<Gap>>::default(), Vec::new());
        let mut with_entries = HashSet::default();
        for one in outputs {
            let destination = if one.output.is_applied { self.destination_of(one) } else { &[] };
            let clusters = || destination.iter().flat_map(|choice| &choice.clusters);
            let has_workloads = one.workloads().next().is_some();
            for object in &one.facts().objects {
                for list in object.lists.iter().filter(|_| object.deploys.is_none()) {
                    let mut pools = object.declares.iter().filter_map(|declared| declared.node()).peekable();
                    let gap = match list.dialect.role {
                        Role::Tolerations if !one.output.is_applied => Some(NO_POD),
                        Role::Tolerations => (!clusters().any(Cluster::has_nodes))
                            .then(|| destination.first().map_or(NO_POOLS, |choice| elsewhere(choice.reason))),
                        _ if one.build.tool != Tool::Terraform
                            && !object.source.file().is_terraform()
                            && pools.peek().is_none() =>
                        {
                            Some((NO_POOL.0, GIVE_NODES))
                        }
                        _ if !one.output.is_applied || pools.peek().is_none() => Some(NO_POOL),
                        _ if pools.any(|pool| used_taints.contains(&pool.place)) || has_workloads => None,
                        _ => (!clusters().any(|cluster| in_use.contains(&cluster.identity()))).then_some(NO_WORKLOAD),
                    };
                    let entries: Vec<_> = entries_of(object, list).map(|entry| one.build.map.origin(&entry)).collect();
                    of_terraform.extend(
                        entries
                            .first()
                            .filter(|first| first.source.file().is_terraform())
                            .map(|first| (first.clone(), list)),
                    );
                    let values = list.entries.iter().flat_map(|entry| &entry.fields).map(|field| field.value.span);
                    with_entries.extend(values.map(|value| one.build.map.origin(&object.source.at(value)).source));
                    for entry in entries {
                        let known = gaps.entry(entry).or_insert(gap);
                        *known = known.and_then(|known| gap.and(Some(known)));
                    }
                }
            }
        }

        let (mut coverage, mut seen) = (Coverage::default(), HashSet::default());
        let mut add = |place: Location, object, field, gap: Option<Gap>| match gap {
            _ if !selection.has(place.source.path()) || !seen.insert(place.clone()) => {}
            Some((reason, remedy)) => coverage.unjudged.push(UnjudgedList { place, object, field, reason, remedy }),
            None => coverage.judged += 1,
        };
        for object in
            self.all_facts().filter(|facts| selection.has(facts.source.path())).flat_map(|facts| &facts.objects)
        {
            for list in &object.lists {
                let Some(first) = entries_of(object, list).next() else { continue };
                let known = entries_of(object, list).filter_map(|entry| gaps.get(&entry).copied()).min();
                add(first, Some(object.clone()), Some(list.path.clone()), known.unwrap_or(Some(NO_POD)));
            }
        }
        for (first, list) in of_terraform {
            let name = if list.dialect.role == Role::Tolerations { "tolerations" } else { "taints" };
            add(first.clone(), None, Some(name.into()), gaps[&first]);
        }
        let rendered = self.rendered_templates();
        let with_entries: HashSet<_> = with_entries.iter().map(Source::path).collect();
        for loaded in self.files().filter(|loaded| loaded.names_an_effect && selection.has(&loaded.file.path)) {
            let has_lists = loaded
                .facts
                .iter()
                .flat_map(|facts| &facts.objects)
                .any(|object| !object.lists.is_empty() || !object.grants.is_empty());
            if !has_lists && !rendered.contains(&loaded.file.path) && !with_entries.contains(loaded.file.path.as_path())
            {
                let source = loaded
                    .facts
                    .as_ref()
                    .map_or_else(|| Source::new(loaded.file.clone(), String::new()), |facts| facts.source.clone());
                add(source.start(), None, None, Some(NOT_EVALUATED));
            }
        }
        coverage.unjudged.extend(self.absent_paths());
        coverage.unjudged.sort_by(|one, other| {
            (&one.place.source.file().shown, one.place.span).cmp(&(&other.place.source.file().shown, other.place.span))
        });
        coverage
    }

    /// One for each path of `with:` that is not there.
    pub(crate) fn absent_paths(&self) -> impl Iterator<Item = UnjudgedList> {
        let (reason, remedy) = ABSENT;
        self.absent().iter().map(move |(_, place)| UnjudgedList {
            place: place.clone(),
            object: None,
            field: Some("with".into()),
            reason,
            remedy,
        })
    }

    fn clusters_with_workloads(&self) -> HashSet<usize> {
        let destinations =
            self.applied().filter(|one| one.workloads().next().is_some()).flat_map(|one| self.destination_of(one));
        destinations
            .flat_map(|choice| &choice.clusters)
            .filter(|cluster| cluster.has_nodes())
            .map(Cluster::identity)
            .collect()
    }
}

/// The start of each, which is enough to know it again in an output.
fn entries_of<'o>(object: &'o Object, list: &'o List) -> impl Iterator<Item = Location> + 'o {
    list.entries.iter().map(|entry| {
        let value = entry.fields.first().map_or(entry.head(), |field| field.value.span);
        object.source.at(value)
    })
}

fn elsewhere(reason: Reason) -> Gap {
    match reason {
        Reason::TestData => ("it is test data", "exclude its folder"),
        Reason::OtherDestination | Reason::Sibling => ("it is for a cluster whose pools are not known", GIVE_NODES),
        Reason::OtherEnvironment => ("it is for another environment than the chosen one", "run it with that one too"),
        Reason::OtherPlatform => ("it is for another platform than the known pools", GIVE_NODES),
        _ => NO_POOLS,
    }
}
