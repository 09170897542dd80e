//! A hook that lacks what every other workload of its chart tolerates, or a workload that no value reaches.
//! DaemonSets set no example, nor do taints that come and go.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::{Finding, WorkloadContext, listing};
use crate::build::helm::{Chart, Probe};
use crate::clusters::{Cluster, WorkloadRef};
use crate::config::{Rule, Severity};
use crate::extract::{Facts, Object, Shape, Workload};
use crate::kube::well_known::{self};
use crate::kube::{Controller, Effect, Taint, Toleration, TolerationSet};

const HARM: &str = "where the nodes are tainted, the release waits for it until it times out";

/// The objects that come from one chart, or from one release with its subcharts. Without Helm's comments, both are the
/// whole stream.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kin<'a> {
    Chart(&'a str),
    Release(&'a str),
}

fn kin(object: &Object) -> [Kin<'_>; 2] {
    let chart = object.template_chart();
    [Kin::Chart(chart), Kin::Release(chart.split('/').next().unwrap_or_default())]
}

/// What the lasting workloads of a stream have in common, found when a hook first asks.
pub(super) struct Peers<'a> {
    facts: &'a Facts,
    /// With the first of the workloads.
    common: OnceLock<HashMap<Kin<'a>, (Vec<Toleration>, WorkloadRef<'a>)>>,
}

impl<'a> Peers<'a> {
    pub(super) fn new(facts: &'a Facts) -> Self {
        Self { facts, common: OnceLock::new() }
    }

    fn of<'s>(&'s self, hook: &'s Object) -> Option<&'s (Vec<Toleration>, WorkloadRef<'s>)> {
        let common: &HashMap<Kin<'s>, _> = self.common.get_or_init(|| {
            let mut common = HashMap::default();
            for peer in WorkloadRef::all_in(self.facts).filter(|peer| is_lasting(peer.workload)) {
                let own = &peer.workload.spec.tolerations;
                let has = TolerationSet::new(own);
                for kin in kin(peer.object) {
                    let (shared, _) = common.entry(kin).or_insert_with(|| (own.clone(), peer));
                    shared.retain(|toleration| has.includes(toleration) && opens_pool(toleration));
                }
            }
            common
        });
        kin(hook).iter().find_map(|kin| common.get(kin))
    }
}

fn is_lasting(workload: &Workload) -> bool {
    workload.shape == Shape::Pod
        && workload.spec.controller == Controller::Replicas
        && !workload.is_hook
        && !workload.is_patch
}

/// Whether it is a hook that an install or an upgrade waits for.
fn is_blocking_hook(workload: &Workload) -> bool {
    workload.is_hook && !workload.is_test && matches!(workload.spec.controller, Controller::Job | Controller::Pod)
}

fn opens_pool(toleration: &Toleration) -> bool {
    !toleration.key.is_empty()
        && toleration.effect.is_none_or(|effect| effect.blocks_scheduling())
        && !well_known::nature(&toleration.key).is_passing()
}

pub(super) fn check(hook: &WorkloadContext, peers: &Peers, out: &mut Vec<Finding>) {
    if !is_blocking_hook(hook.workload) {
        return;
    }
    let Some(((common, peer), candidate)) = peers.of(hook.subject.object).zip(hook.candidate()) else { return };
    let has = TolerationSet::new(&candidate.admitted.tolerations.list);
    let missing: Vec<_> = common.iter().filter(|toleration| !has.includes(toleration)).cloned().collect();
    // A hook that selects other nodes than its release does has its own needs.
    let goes_elsewhere = hook.pod().selector.is_aimed() && peer.workload.spec.selector != hook.pod().selector;
    if !missing.is_empty() && !goes_elsewhere {
        let fault =
            format!("is a hook that lacks {}, which the rest of its release tolerates; {HARM}", listing(&missing));
        let finding = hook.lacking(Rule::InconsistentTolerations, missing, &fault);
        out.push(finding.related(peer.list().map(|list| list.key), "tolerated here"));
    }
}

/// The workloads of a chart that no tolerations value reaches, though `example` reaches others. `known` holds the
/// findings of its output.
pub(crate) fn check_probes(chart: &Chart, probes: &[Probe], example: &Probe, known: &[Finding]) -> Vec<Finding> {
    let (output, any_taint) = (&chart.output, Taint::new("taintlint/any", Effect::NoSchedule));
    let is_reported = |one: WorkloadRef| {
        known.iter().any(|finding| {
            finding.rule == Rule::InconsistentTolerations && finding.resource() == one.object.resource.as_ref()
        })
    };
    let is_left_out = |one: &WorkloadRef| {
        one.workload.shape == Shape::Pod
            && !one.workload.spec.tolerations.iter().any(|own| own.tolerates(&any_taint))
            // A probe that failed might have reached it.
            && !probes.iter().any(|probe| probe.reaches(one.object) || probe.output.is_err())
            && !is_reported(*one)
    };
    let left_out: Vec<_> = WorkloadRef::whole_in(output).filter(is_left_out).collect();
    let sure = chart.out_of_reach(left_out.iter().map(|one| &**one.object).collect(), probes);
    let name = example.setting.name();
    let finding = |one: WorkloadRef| {
        let (what, harm) = match one.workload {
            workload if workload.is_test => ("a test", "where the nodes are tainted, `helm test` cannot run"),
            workload if is_blocking_hook(workload) => ("a hook", HARM),
            _ => ("a workload", "it cannot be put on tainted nodes"),
        };
        let fault = format!("is {what} that no tolerations value reaches, though `{name}` reaches the rest; {harm}");
        let finding = WorkloadContext::new(one, &output.settings, &Cluster::default())
            .finding(Rule::InconsistentTolerations, &fault);
        let finding = finding.label("left out").help(format!("give it `{name}` too, or a value of its own"));
        finding.at_most(if one.workload.is_test { Severity::Info } else { Severity::Warning })
    };
    left_out
        .into_iter()
        .filter(|one| sure.iter().any(|object| std::ptr::eq(*object, &**one.object)))
        .map(finding)
        .collect()
}
