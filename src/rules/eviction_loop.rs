//! A timer on a lasting `NoExecute` taint of a known node: the pod is evicted, placed there again, and so on.

use super::{Finding, Fix, WorkloadContext, duration};
use crate::config::Rule;
use crate::extract::Slot;
use crate::kube::{Controller, eviction};

pub(super) fn check(context: &WorkloadContext, out: &mut Vec<Finding>) {
    let pod = context.pod();
    if pod.controller == Controller::Pod || pod.tolerations.iter().all(|own| own.seconds.is_none()) {
        return;
    }
    let admitted = context.admit(pod).tolerations;
    for reach in context.open_pools() {
        let Some(eviction) = eviction::evict(&admitted.list, &reach.pool.taints) else { continue };
        let Some((after, at)) = eviction.after.zip(eviction.toleration) else { continue };
        let Some((list, entry)) = context.entry(admitted.origins[at]) else { continue };
        let Some(seconds) = entry.field(Slot::Seconds) else { continue };
        let (pool, taint, after) = (reach.pool, eviction.taint, duration(after));
        let fault =
            format!("is evicted {after} from {pool}, whose taint {taint} is lasting, and placed there again, for ever");
        // Without its timer, an entry with no key would keep the pod on every dead node.
        let removal = if entry.text(Slot::Key).is_empty() { None } else { seconds.remove() };
        let finding = context
            .subject
            .on_field(Rule::EvictionLoop, (list, entry), seconds, &fault)
            .label("runs out on every pod")
            .help("remove tolerationSeconds to stay, or stop tolerating the taint to keep off")
            .fix(Fix::unsafe_edit("Remove tolerationSeconds", removal));
        out.push(context.with_taint(finding, pool, taint));
    }
}
