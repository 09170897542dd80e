//! A team's own rule on what workloads must or must not tolerate.

use super::{Finding, WorkloadContext, listing};
use crate::config::{Policy, Rule};
use crate::kube::Toleration;
use crate::kube::admission::Origin;

pub(super) fn check_forbidden(context: &WorkloadContext, out: &mut Vec<Finding>) {
    for policy in context.subject.policies() {
        let admitted = context.admit(context.pod()).tolerations;
        for taint in &policy.must_not_tolerate {
            let Some(at) = admitted.list.iter().position(|toleration| toleration.tolerates(taint)) else { continue };
            let fault = |how: &str| format!("tolerates {taint}{how}, {}", verdict(policy, "forbids"));
            let finding = match (admitted.origins[at], context.entry(admitted.origins[at])) {
                (_, Some(entry)) => {
                    context.subject.on_entry(Rule::Policy, entry, &fault("")).label("matches the taint")
                }
                (origin @ Origin::Added(by), _) if !origin.is_unavoidable() => {
                    context.finding(Rule::Policy, &fault(&format!(" through {by}")))
                }
                _ => continue,
            };
            out.push(weighed(finding.culprit(taint.to_string()), policy, context));
        }
    }
}

pub(super) fn check_required(context: &WorkloadContext, out: &mut Vec<Finding>) {
    for policy in context.subject.policies() {
        let Some(candidate) = context.candidate() else { return };
        let missing: Vec<_> = policy.must_tolerate.iter().filter(|taint| !candidate.tolerates(taint)).collect();
        if !missing.is_empty() {
            let taints = listing(&missing);
            let fault = format!("does not tolerate {taints}, {}", verdict(policy, "requires"));
            let finding = context.lacking(Rule::Policy, missing.into_iter().map(Toleration::of).collect(), &fault);
            out.push(weighed(finding.culprit(taints), policy, context));
        }
    }
}

/// `which policy NAME forbids: MESSAGE`.
fn verdict(policy: &Policy, verb: &str) -> String {
    let name = policy.name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
    let why = policy.message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
    format!("which policy{name} {verb}{why}")
}

fn weighed(finding: Finding, policy: &Policy, context: &WorkloadContext) -> Finding {
    let chosen = policy.severity.or(context.subject.settings.severity(Rule::Policy));
    Finding { severity: chosen.unwrap_or(finding.severity), has_own_severity: true, ..finding }
}
