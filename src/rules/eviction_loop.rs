//! A timer on a lasting `NoExecute` taint of a known node: the pod is evicted, placed there again, and so on.

use super::{Finding, Subject, duration};
use crate::config::Rule;
use crate::extract::Slot;
use crate::kube::{Controller, eviction};

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    let Some(pod) = it.workload().map(|workload| &workload.spec).filter(|pod| pod.controller != Controller::Pod) else {
        return;
    };
    let Some(reach) = it.reach().filter(|_| pod.tolerations.iter().any(|it| it.seconds.is_some())) else { return };
    let admitted = it.cx.admit(pod).tolerations;
    for reach in reach.iter().filter(|reach| reach.blockers.is_empty()) {
        let Some(eviction) = eviction::evict(&admitted.list, &reach.pool.taints) else { continue };
        let Some((after, at)) = eviction.after.zip(eviction.toleration) else { continue };
        let Some((list, entry)) = it.entry(admitted.origins[at]) else { continue };
        let Some(seconds) = entry.field(Slot::Seconds) else { continue };
        let (pool, taint, after) = (reach.pool, eviction.taint, duration(after));
        let fault =
            format!("is evicted {after} from {pool}, whose taint {taint} is lasting, and placed there again, for ever");
        out.push(
            it.on_field(Rule::EvictionLoop, (list, entry), seconds, &fault)
                .label("runs out on every pod")
                .help("remove tolerationSeconds to stay, or stop tolerating the taint to keep off")
                .fix(
                    false,
                    "Remove tolerationSeconds",
                    seconds
                        .site
                        .as_ref()
                        .and_then(|site| site.remove(it.cx.text))
                        .filter(|_| !entry.text(Slot::Key).is_empty()),
                ),
        );
    }
}
