//! A hook that lacks what every other workload of its chart tolerates. DaemonSets set no example, nor do taints that
//! come and go.

use std::collections::HashMap;

use super::{Context, Finding, Subject, listing};
use crate::config::Rule;
use crate::extract::{Object, Workload};
use crate::kube::well_known::{self, Nature};
use crate::kube::{Controller, Str, Toleration, TolerationSet};

/// What all the lasting workloads of each chart, and of each release, have in common, and the position of the first.
pub(super) type Releases = HashMap<(Str, bool), (Vec<Toleration>, usize)>;

/// The chart that an object comes from, then its release. Without Helm's comments, both are the whole stream.
fn families(object: &Object) -> [(Str, bool); 2] {
    let template = object.template.as_deref().unwrap_or_default();
    let before = |separator| template.split(separator).next().unwrap_or_default().into();
    [(before("/templates/"), false), (before("/"), true)]
}

/// Whether it is a hook that an install or an upgrade waits for.
pub(crate) fn is_blocking_hook(workload: &Workload) -> bool {
    workload.is_hook && !workload.is_test && matches!(workload.spec.controller, Controller::Job | Controller::Pod)
}

fn releases(cx: &Context) -> Releases {
    let mut releases = Releases::new();
    for (at, object) in cx.manifest.objects.iter().enumerate() {
        let lasting = |it: &&Workload| it.spec.controller == Controller::Replicas && !it.is_hook && !it.is_fragment;
        let Some(workload) = object.workload.as_deref().filter(lasting) else { continue };
        let own = TolerationSet::new(&workload.spec.tolerations);
        for family in families(object) {
            let (common, _) = releases.entry(family).or_insert_with(|| (workload.spec.tolerations.clone(), at));
            common.retain(|it| own.includes(it) && opens_pool(it));
        }
    }
    releases
}

fn opens_pool(toleration: &Toleration) -> bool {
    !toleration.key.is_empty()
        && toleration.effect.is_none_or(|effect| effect.blocks_scheduling())
        && !matches!(well_known::nature(&toleration.key), Nature::Passing | Nature::Startup)
}

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    let Some(hook) = it.workload().filter(|workload| is_blocking_hook(workload)) else { return };
    let releases = it.cx.releases.get_or_init(|| releases(it.cx));
    let Some((common, first)) = families(it.object).iter().find_map(|family| releases.get(family)) else { return };
    let Some(candidate) = it.candidate() else { return };
    let has = TolerationSet::new(&candidate.admitted.tolerations.list);
    let missing: Vec<_> = common.iter().filter(|toleration| !has.includes(toleration)).cloned().collect();
    let peer = &it.cx.manifest.objects[*first];
    // A hook that selects other nodes than its release does has its own needs.
    let goes_elsewhere = hook.spec.selector.is_aimed()
        && peer.workload.as_ref().is_some_and(|it| it.spec.selector != hook.spec.selector);
    if !missing.is_empty() && !goes_elsewhere {
        let fault =
            format!("is a hook that lacks {}, which the rest of its release tolerates; {HARM}", listing(&missing));
        let finding = it.lacking(Rule::InconsistentTolerations, missing, &fault);
        out.push(finding.related(peer.pod_list().map(|list| list.key), "tolerated here"));
    }
}

pub(crate) const HARM: &str = "where the nodes are tainted, the release waits for it until it times out";
