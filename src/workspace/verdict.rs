//! The findings of what may go to several clusters.

use compact_str::CompactString as Str;
use foldhash::{HashMap, HashSet};

use crate::clusters::{Certainty, Choice, Cluster, Reason};
use crate::extract::Workload;
use crate::kube::PodSpec;
use crate::rules::{Finding, listing};

const SAY_WHERE: &str = "say where it goes under `clusters:`";

/// What `judge_in` finds in each cluster of `destination`.
pub(super) fn judge(destination: &[Choice], judge_in: impl Fn(&Cluster) -> Vec<Finding>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for choice in destination {
        let mut in_each: Vec<_> =
            choice.clusters.iter().map(|cluster| with_assumptions(judge_in(cluster), cluster, choice)).collect();
        if matches!(choice.reason, Reason::Nearness | Reason::Beside | Reason::Unclaimed)
            && choice.certainty() == Certainty::Shared
        {
            let could_be_for = |pod: &PodSpec, cluster: &Cluster| {
                choice.candidates_for(pod).iter().any(|own| own.identity() == cluster.identity())
            };
            findings.extend(take_shared(&mut in_each, choice, could_be_for));
        }
        for mut finding in common(in_each) {
            name_cluster(&mut finding, choice);
            findings.push(finding);
        }
    }
    findings
}

/// Adds what is assumed of `cluster` to the findings that rest on its pools.
pub(crate) fn with_assumptions(mut findings: Vec<Finding>, cluster: &Cluster, choice: &Choice) -> Vec<Finding> {
    let of_pools =
        cluster.declared().first().and_then(|pool| Some((pool.assumes.clone()?, "give the variable with `vars:`")));
    let of_choice = cluster
        .name
        .as_ref()
        .filter(|_| matches!(choice.reason, Reason::OnlyKnown | Reason::Tolerations))
        .map(|name| (format!("It goes to cluster {name}."), SAY_WHERE));
    for (sentence, remedy) in of_pools.into_iter().chain(of_choice) {
        let assume = |finding: Finding| {
            if finding.cluster.is_some() { finding.assuming(sentence.clone(), remedy) } else { finding }
        };
        findings = findings.into_iter().map(assume).collect();
    }
    findings
}

/// Takes out the findings about a workload and a pool, and keeps those in a cluster that the workload could be for.
pub(crate) fn take_shared(
    in_each: &mut [Vec<Finding>],
    choice: &Choice,
    could_be_for: impl Fn(&PodSpec, &Cluster) -> bool,
) -> Vec<Finding> {
    fn workload_of(finding: &Finding) -> Option<&Workload> {
        let object = finding.object.as_ref().filter(|_| finding.cluster.is_some())?;
        object.workloads.iter().chain(&object.components).find(|one| finding.field.as_ref() == Some(&one.list_path()))
    }
    let (mut kept, mut positions) = (Vec::<(Finding, Vec<Str>)>::new(), HashMap::default());
    for (findings, cluster) in in_each.iter_mut().zip(&choice.clusters) {
        for finding in findings.extract_if(.., |finding| workload_of(finding).is_some()) {
            if workload_of(&finding).is_some_and(|workload| could_be_for(&workload.spec, cluster)) {
                let at = *positions
                    .entry((finding.rule, finding.place.clone(), finding.culprit.clone()))
                    .or_insert(kept.len());
                let name = finding.cluster.clone();
                match kept.get_mut(at) {
                    // The pools of each cluster lead to it.
                    Some((first, _)) => {
                        let files: HashSet<_> =
                            first.related.iter().map(|related| related.place.source.clone()).collect();
                        first.related.extend(
                            finding.related.into_iter().filter(|related| !files.contains(&related.place.source)),
                        );
                    }
                    None => kept.push((finding, Vec::new())),
                }
                // An alias makes several workloads of one place.
                let names = &mut kept[at].1;
                names.extend(name.filter(|name| names.last() != Some(name)));
            }
        }
    }
    // Of a cluster that a program declares, too little is known for it to speak against a finding.
    let is_telling = |cluster: &&Cluster| {
        cluster.is_whole() || !cluster.declared().iter().all(|pool| pool.place.source.file().is_code())
    };
    let holds_in_each = |names: &[Str]| {
        choice
            .clusters
            .iter()
            .filter(is_telling)
            .all(|cluster| cluster.name.as_ref().is_some_and(|name| names.contains(name)))
    };
    kept.retain(|(_, names)| {
        choice.reason != Reason::Beside
            || names.len() == choice.clusters.len()
            || holds_in_each(names) && choice.clusters.iter().any(|cluster| is_telling(&cluster))
    });
    let named = |(mut finding, names): (Finding, Vec<Str>)| {
        finding.cluster.take_if(|_| names.len() > 1);
        if names.len() == choice.clusters.len() && choice.reason != Reason::Unclaimed {
            return finding;
        }
        let clusters = format!("cluster{} {}", if names.len() > 1 { "s" } else { "" }, listing(&names));
        finding.message += &format!(" (in {clusters})");
        finding.assuming(format!("It goes to {clusters}."), SAY_WHERE)
    };
    kept.into_iter().map(named).collect()
}

/// Says which cluster is meant, where something has chosen among several.
pub(crate) fn name_cluster(finding: &mut Finding, choice: &Choice) {
    if let (Some(name), Reason::Listed | Reason::Reference | Reason::FluxEntry | Reason::Name) =
        (&finding.cluster, choice.reason)
    {
        finding.message += &format!(" (in cluster {name})");
    }
}

/// The findings that hold whichever cluster of a choice is the one. `in_each` has those of each cluster.
pub(crate) fn common(in_each: impl IntoIterator<Item = Vec<Finding>>) -> Vec<Finding> {
    let identity = |finding: &Finding| {
        let place = (!finding.rule.page().stands_on_change).then(|| finding.place.clone());
        (finding.rule, place, finding.culprit.clone())
    };
    let mut in_each = in_each.into_iter();
    let mut findings = in_each.next().unwrap_or_default();
    while !findings.is_empty()
        && let Some(others) = in_each.next()
    {
        let holding: HashMap<_, _> = others.iter().map(|finding| (identity(finding), finding.severity)).collect();
        findings.retain(|finding| holding.contains_key(&identity(finding)));
        for finding in &mut findings {
            finding.severity = finding.severity.min(holding[&identity(finding)]);
            finding.cluster = None;
        }
    }
    findings
}
