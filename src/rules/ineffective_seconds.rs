//! A timer that does not do what it says.

use super::{Finding, Subject, duration};
use crate::config::Rule;
use crate::extract::{List, Slot};
use crate::kube::Effect;
use crate::kube::eviction::{self, Decider, Timers};

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    let is_timed = |list: &&List| list.entries.iter().any(|entry| entry.draft.seconds.flatten().is_some());
    for list in subject.object.pod_lists().filter(is_timed) {
        let is_daemon = subject.object.workload_of(list).is_some_and(|workload| workload.spec.is_daemon());
        let (entries, tolerations): (Vec<_>, Vec<_>) = list.tolerations().unzip();
        let timers = Timers::new(&tolerations, is_daemon);
        for (at, own) in tolerations.iter().enumerate().filter(|(_, own)| own.effect == Some(Effect::NoExecute)) {
            let hider = if let (Decider::Earlier(first), _) = timers.decide(at) { Some(first) } else { None };
            let outcome = |seconds: Option<i64>| seconds.and_then(eviction::timer).map_or("never".into(), duration);
            let (fault, help) = if own.seconds.is_some() && timers.is_overwritten(at) {
                let fault = format!("limits its stay under {own}, but the DaemonSet controller overwrites that entry");
                (fault, "remove the entry: a DaemonSet's pods stay on such a node for ever")
            } else if let Some(first) = hider {
                let (said, real) = (outcome(own.seconds), outcome(tolerations[first].seconds));
                let fault =
                    format!("is evicted {real} under {own}, not {said}: only the first matching toleration counts");
                (fault, "move this entry above the other")
            } else if own.seconds.is_some_and(|seconds| seconds > eviction::MAX_SECONDS) {
                let fault =
                    format!("has tolerationSeconds that overflow the timer, so it is evicted {}", outcome(own.seconds));
                (fault, "to stay for ever, leave tolerationSeconds out")
            } else {
                continue;
            };
            let finding = match entries[at].field(Slot::Seconds) {
                Some(seconds) => subject.on_field(Rule::IneffectiveSeconds, (list, entries[at]), seconds, &fault),
                None => subject.on_entry(Rule::IneffectiveSeconds, (list, entries[at]), &fault),
            };
            let hider = hider.map(|first| entries[first].head());
            out.push(finding.label("does not count").related(hider, "this matches first").help(help));
        }
    }
}
