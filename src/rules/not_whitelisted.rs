//! A toleration, written or injected, that the Namespace's whitelist does not cover.

use super::{Finding, WorkloadContext, listing};
use crate::config::Rule;
use crate::extract::Shape;
use crate::kube::Plugin;
use crate::kube::admission::Origin;

pub(super) fn check(context: &WorkloadContext, out: &mut Vec<Finding>) {
    let knows_namespace = context.workload.shape != Shape::Values;
    if !knows_namespace || !context.subject.settings.features.plugin(Plugin::PodTolerationRestriction) {
        return;
    }
    let admitted = context.admit(context.pod());
    let namespace = context.pod().namespace.as_deref().unwrap_or("default");
    let refusal = format!("which the whitelist of namespace {namespace} does not cover, so its pods are rejected");
    let mut injected = Vec::new();
    for &at in &admitted.not_whitelisted {
        let (toleration, origin) = (&admitted.tolerations.list[at], admitted.tolerations.origins[at]);
        if let Origin::Added(by) = origin {
            injected.push(format!("{toleration} (from {by})"));
        } else if let Some(entry) = context.entry(origin) {
            let finding =
                context.subject.on_entry(Rule::NotWhitelisted, entry, &format!("tolerates {toleration}, {refusal}"));
            out.push(finding.label("not in the whitelist").help(
                "remove it, or add it to the tolerationsWhitelist annotation; there, Equal covers only a toleration \
                 that spells out Equal",
            ));
        }
    }
    if !injected.is_empty() {
        let finding = context.finding(Rule::NotWhitelisted, &format!("is given {}, {refusal}", listing(injected)));
        out.push(
            finding.help("add them to the tolerationsWhitelist annotation: injected tolerations must be covered too"),
        );
    }
}
