//! Which cluster a build goes to. The first of [`STEPS`] that has an answer decides.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::destination::{Choice, Destination, Reason};
use super::known::LocatedCluster;
use super::naming::Words;
use super::pool_group::{best, is_telling};
use super::region::test_data_around;
use super::siblings::is_for_all;
use super::{Cluster, Clusters, WorkloadRef};
use crate::build::Environment;
use crate::extract::{DeclaredNode, Facts};
use crate::kube::{ANY_LABEL, Platform, Str, Toleration, well_known};
use crate::source::{Source, below, slashed};

type Step = fn(&Evidence) -> Option<Destination>;

/// What the configuration says comes before these.
const STEPS: [Step; 15] = [
    test_data,
    started_elsewhere,
    named_by_reference,
    other_destination,
    own_flux_entry,
    declared_with_it,
    named_by_flux_entry,
    named_by_path,
    last_unclaimed,
    sibling_of_clusters,
    other_platform,
    in_own_folder,
    beside_clusters,
    only_known,
    shared,
];

/// The prefixes of the labels that only one platform's nodes have.
const PLATFORM_LABELS: [(&str, Platform); 6] = [
    ("eks.amazonaws.com/", Platform::Eks),
    ("alpha.eksctl.io/", Platform::Eks),
    ("karpenter.k8s.aws/", Platform::Eks),
    ("cloud.google.com/", Platform::Gke),
    ("kubernetes.azure.com/", Platform::Aks),
    ("karpenter.azure.com/", Platform::Aks),
];

struct Evidence<'a> {
    clusters: &'a Clusters,
    facts: &'a Facts,
    environment: &'a Environment,
    entry: Option<&'a Path>,
    /// Those of its sample or scope.
    in_sight: Vec<&'a LocatedCluster>,
    /// Of those, the ones that no other Flux entry folder is for.
    candidates: Vec<&'a LocatedCluster>,
    /// The one that its workloads require.
    platform: Option<Platform>,
    /// The candidates on that platform that have the deepest folder in common with it.
    nearest: Vec<&'a LocatedCluster>,
}

/// `None` if it sees no cluster that it could go to.
pub(super) fn destination(clusters: &Clusters, facts: &Facts, environment: &Environment) -> Option<Destination> {
    let in_sight = clusters.seen_from(environment.kustomization.as_ref().unwrap_or(&environment.home).path());
    if in_sight.is_empty() {
        return None;
    }
    let entry = clusters.entry_of(environment);
    let candidates: Vec<_> =
        in_sight.iter().copied().filter(|located| entry.is_none() || located.group.entry.is_none()).collect();
    let (platform, root) = (required_platform(facts), clusters.roots.split(environment.paths.first()?).0);
    let may_be_its_own =
        |located: &&LocatedCluster| located.cluster.registry.platform.zip(platform).is_none_or(|(own, its)| own == its);
    let nearest = best(
        candidates.iter().copied().filter(may_be_its_own).filter(|located| !located.group.is_left_out),
        |located| located.group.nearness(environment.paths.first()?, root),
    );
    let evidence = Evidence { clusters, facts, environment, entry, in_sight, candidates, platform, nearest };
    STEPS.iter().find_map(|step| step(&evidence))
}

/// The platform whose labels the workloads require, if there is just one.
fn required_platform(facts: &Facts) -> Option<Platform> {
    let required = |one: WorkloadRef| {
        let requires =
            |prefix| one.workload.spec.selector.always(|label| label.needs_label() && label.key.starts_with(prefix));
        PLATFORM_LABELS.iter().find(|(prefix, _)| requires(*prefix)).map(|(_, platform)| *platform)
    };
    let mut all = WorkloadRef::all_in(facts).filter_map(required);
    all.next().filter(|first| all.all(|other| other == *first))
}

/// Test data goes only to the pools that lie with it.
fn test_data(evidence: &Evidence) -> Option<Destination> {
    let (root, rest) = evidence.clusters.roots.split(evidence.environment.home.path());
    let folder = root.join(test_data_around(rest).filter(|_| !root.as_os_str().is_empty())?);
    let lies_with_it = |located: &&LocatedCluster| located.group.folders.iter().any(|own| own.starts_with(&folder));
    (!evidence.in_sight.iter().any(lies_with_it)).then(|| elsewhere(Reason::TestData, None))
}

/// A Jenkins agent or a job of Prow that has another server is not in the cluster of its controller. The address may
/// hold the name of its own, or else what it tolerates tells.
fn started_elsewhere(Evidence { facts, in_sight, clusters, environment, .. }: &Evidence) -> Option<Destination> {
    let workload = WorkloadRef::all_in(facts).next()?.workload;
    let (server, pod) = (workload.server.as_ref()?, &workload.spec);
    if let Some(named) = by_words(clusters, in_sight, &Words::of(server), environment.home.path()) {
        return Some(named);
    }
    let named = || pod.tolerations.iter().filter(|own| !own.key.is_empty() && well_known::find(&own.key).is_none());
    let matched = |located: &LocatedCluster| {
        let has_taint = |own: &&Toleration| located.cluster.taints().iter().any(|taint| own.tolerates(taint));
        Some(named().filter(has_taint).count()).filter(|count| *count > 0)
    };
    Some(match &best(in_sight.iter().copied(), matched)[..] {
        [] => elsewhere(Reason::OtherDestination, None),
        likeliest => vec![choice(likeliest, Reason::Tolerations)],
    })
}

/// By the destination of Argo CD, or the context of Helmfile.
fn named_by_reference(evidence: &Evidence) -> Option<Destination> {
    let choices = evidence.called(evidence.environment.cluster.as_ref()?)?;
    let by_reference = |choice: Choice| {
        if choice.reason == Reason::Name { Choice { reason: Reason::Reference, ..choice } } else { choice }
    };
    Some(choices.into_iter().map(by_reference).collect())
}

/// Since others call the known clusters by their names, this one is not among them.
fn other_destination(evidence: &Evidence) -> Option<Destination> {
    evidence.environment.cluster.as_ref()?;
    let is_other = evidence.clusters.destination_names.iter().any(|name| evidence.called(name).is_some());
    is_other.then(|| elsewhere(Reason::OtherDestination, evidence.clusters.only_platform()))
}

fn own_flux_entry(evidence: &Evidence) -> Option<Destination> {
    let entry = evidence.entry?;
    let own = evidence
        .in_sight
        .iter()
        .find(|located| located.group.entry.as_ref().is_some_and(|own| own.as_os_str() == entry))?;
    Some(vec![choice(&[own], Reason::FluxEntry)])
}

/// The pools are in its own file, overlay or Terraform root module.
fn declared_with_it(Evidence { environment, in_sight, entry, clusters, .. }: &Evidence) -> Option<Destination> {
    let has_pools =
        |home: &&Source| entry.is_none() && in_sight.iter().any(|located| located.group.streams.contains(*home));
    let home = environment.kustomization.iter().chain([&environment.home]).find(has_pools)?;
    let own: Vec<_> = in_sight.iter().copied().filter(|located| located.group.streams.contains(home)).collect();
    let path = if home.file().is_computed() { environment.paths.last()? } else { home.path() };
    let named = if own.len() > 1 { by_name(clusters, &own, path, path) } else { None };
    Some(named.unwrap_or_else(|| vec![choice(&own, Reason::SameStream)]))
}

fn named_by_flux_entry(evidence: &Evidence) -> Option<Destination> {
    by_name(evidence.clusters, &evidence.candidates, evidence.entry?, evidence.entry?)
}

/// A folder outranks the name of a file.
fn named_by_path(Evidence { clusters, candidates, environment, .. }: &Evidence) -> Option<Destination> {
    environment.paths.iter().find_map(|path| {
        let folder = path.parent().filter(|_| !environment.is_folder(path));
        folder.into_iter().chain([path.as_path()]).find_map(|named| by_name(clusters, candidates, named, path))
    })
}

/// It is for a cluster of its own on some platform, and just one there has a name that is not known and no sibling.
fn last_unclaimed(evidence: &Evidence) -> Option<Destination> {
    let (home, siblings) = (evidence.environment.home.path(), &evidence.clusters.siblings);
    let platform = evidence.clusters.platform_by_charts.get(home).filter(|_| siblings.is_for_another_cluster(home))?;
    let is_unclaimed = |LocatedCluster { cluster, group }: &LocatedCluster| {
        cluster.registry.platform == Some(*platform)
            && group.known_name().is_none()
            && siblings.of(home).all(|name| group.name_in(&Words::of(&name)).is_none())
    };
    let unclaimed: Vec<_> = evidence.candidates.iter().copied().filter(|located| is_unclaimed(located)).collect();
    (unclaimed.len() == 1).then(|| vec![choice(&unclaimed, Reason::Unclaimed)])
}

fn sibling_of_clusters(evidence: &Evidence) -> Option<Destination> {
    let mut paths = evidence.entry.into_iter().chain(evidence.environment.paths.iter().map(PathBuf::as_path));
    let is_other = paths.any(|path| evidence.clusters.siblings.is_for_another_cluster(path));
    is_other.then(|| elsewhere(Reason::Sibling, evidence.clusters.only_platform()))
}

fn other_platform(evidence: &Evidence) -> Option<Destination> {
    let platform = evidence.platform?;
    (!evidence.candidates.is_empty() && evidence.nearest.is_empty())
        .then(|| elsewhere(Reason::OtherPlatform, Some(platform)))
}

/// The only cluster has the whole scope for its own folder.
fn in_own_folder(evidence: &Evidence) -> Option<Destination> {
    (evidence.nearest.len() == 1).then(|| vec![choice(&evidence.nearest, Reason::Nearness)])
}

/// Its folder is one more among those of the clusters or one of helper scripts, or its destination is not known. It may
/// be for any of them, or for none.
fn beside_clusters(evidence: &Evidence) -> Option<Destination> {
    let (nearest, path) = (&evidence.nearest, evidence.environment.paths.first()?);
    let (root, rest) = evidence.clusters.roots.split(path);
    let common = path
        .ancestors()
        .take_while(|above| above.as_os_str().len() >= root.as_os_str().len())
        .find(|above| {
            nearest.first().is_some_and(|one| one.group.folders.iter().any(|own| below(own, above).is_some()))
        })
        .unwrap_or(root);
    let child_of = |path: &Path| Some(path.strip_prefix(common).ok()?.iter().next()?.to_owned());
    let theirs: HashSet<_> =
        nearest.iter().flat_map(|one| &one.group.folders).filter_map(|own| child_of(own)).collect();
    // Clusters all over a repository make it a collection of samples, each of which is for its own.
    let is_one_more = (common != root || theirs.len() > 3)
        && theirs.len() > 1
        && path.parent() != Some(common)
        && !is_for_all(&child_of(path)?.to_string_lossy());
    let is_helper = rest.iter().any(|name| ["scripts", "hack", "tools"].iter().any(|helpers| name == *helpers));
    (is_one_more || is_helper || evidence.environment.cluster.is_some()).then(|| vec![choice(nearest, Reason::Beside)])
}

/// The others make their nodes on demand, with any labels and taints, so nothing could be said of it there.
fn only_known(evidence: &Evidence) -> Option<Destination> {
    let is_known =
        |pool: &Arc<DeclaredNode>| !pool.has_unknown_taints || !pool.node.open_labels.contains_key(ANY_LABEL);
    let known: Vec<_> =
        evidence.nearest.iter().copied().filter(|located| located.cluster.declared().iter().any(is_known)).collect();
    (known.len() == 1).then(|| vec![choice(&known, Reason::OnlyKnown)])
}

fn shared(evidence: &Evidence) -> Option<Destination> {
    (!evidence.nearest.is_empty()).then(|| vec![choice(&evidence.nearest, Reason::Nearness)])
}

impl Evidence<'_> {
    /// An environment is often called `prod` where its cluster is `acme-prod`, or has its pools in `clusters/prod/`.
    fn called(&self, name: &Str) -> Option<Destination> {
        by_words(self.clusters, &self.in_sight, &Words::of(name), self.environment.home.path()).or_else(|| {
            let plain = Words::of(name).plain();
            let has_it = |located: &&LocatedCluster| {
                located.cluster.name.as_ref().is_some_and(|own| Words::of(own).spell(&plain))
            };
            let named: Vec<_> = self.in_sight.iter().copied().filter(has_it).collect();
            (!named.is_empty() && is_telling(&plain)).then(|| vec![choice(&named, Reason::Name)])
        })
    }
}

/// By the words of `named`, which is `path` or a folder of it.
fn by_name(clusters: &Clusters, candidates: &[&LocatedCluster], named: &Path, path: &Path) -> Option<Destination> {
    by_words(clusters, candidates, &Words::of(&slashed(clusters.roots.split(named).1)), path)
}

/// The longest name wins. Of several clusters with that name, those nearest to `path` are meant.
fn by_words(clusters: &Clusters, candidates: &[&LocatedCluster], words: &Words, path: &Path) -> Option<Destination> {
    let named = best(candidates.iter().copied(), |located| located.group.name_in(words).map(str::len));
    let names: HashSet<_> = named.iter().map(|located| located.group.name_in(words)).collect();
    if names.len() < named.len() {
        let root = clusters.roots.split(path).0;
        return Some(vec![choice(
            &best(named.into_iter(), |located| located.group.nearness(path, root)),
            Reason::Name,
        )]);
    }
    (!named.is_empty()).then(|| named.iter().map(|located| choice(&[located], Reason::Name)).collect())
}

fn choice(candidates: &[&LocatedCluster], reason: Reason) -> Choice {
    let chosen: Vec<_> =
        candidates.iter().filter(|located| !located.group.is_left_out).map(|located| located.cluster.clone()).collect();
    match candidates.first() {
        Some(other) if chosen.is_empty() => {
            Choice::of(Cluster::unseen(other.cluster.registry.platform), Reason::OtherEnvironment)
        }
        _ => Choice { clusters: chosen, reason },
    }
}

fn elsewhere(reason: Reason, platform: Option<Platform>) -> Destination {
    vec![Choice::of(Cluster::unseen(platform), reason)]
}
