//! A taint that the platform refuses on that pool. Real nodes are left alone, since they exist.

use super::Finding;
use super::subject::Subject;
use crate::config::Rule;
use crate::extract::Declared;
use crate::kube::restrictions;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for pool in subject.object.declares.iter().filter_map(Declared::node).filter(|pool| pool.node.launch.is_some()) {
        let Some(platform) = pool.home.platform else { continue };
        for (list, entry) in subject.object.entries() {
            let Some(taint) = entry.draft.taint().filter(|taint| pool.node.taints.contains(taint)) else { continue };
            if let Some(refusal) = restrictions::refusal(platform, &pool.node, &taint) {
                let finding = subject.on_entry(
                    Rule::RefusedTaint,
                    (list, entry),
                    &format!("has the taint {taint}, which {refusal}"),
                );
                out.push(
                    finding
                        .label("refused")
                        .help("use CriticalAddonsOnly or the effect PreferNoSchedule, or make it a user pool"),
                );
            }
        }
    }
}
