//! A team's own rule on what workloads must or must not tolerate.

use super::{Finding, Tenant, listing};
use crate::config::{Policy, Rule};
use crate::kube::Toleration;
use crate::kube::admission::Origin;

pub(super) fn check_forbidden(tenant: &Tenant, out: &mut Vec<Finding>) {
    for policy in tenant.subject.policies() {
        let admitted = tenant.admit(tenant.pod()).tolerations;
        for taint in &policy.must_not_tolerate {
            let Some(at) = admitted.list.iter().position(|toleration| toleration.tolerates(taint)) else { continue };
            let fault = |how: &str| format!("tolerates {taint}{how}, {}", verdict(policy, "forbids"));
            let finding = match (admitted.origins[at], tenant.entry(admitted.origins[at])) {
                (_, Some(entry)) => tenant.subject.on_entry(Rule::Policy, entry, &fault("")).label("matches the taint"),
                (origin @ Origin::Added(by), _) if !origin.is_unavoidable() => {
                    tenant.finding(Rule::Policy, &fault(&format!(" through {by}")))
                }
                _ => continue,
            };
            out.push(weighed(finding.culprit(taint.to_string()), policy, tenant));
        }
    }
}

pub(super) fn check_required(tenant: &Tenant, out: &mut Vec<Finding>) {
    for policy in tenant.subject.policies() {
        let Some(candidate) = tenant.candidate() else { return };
        let missing: Vec<_> = policy.must_tolerate.iter().filter(|taint| !candidate.tolerates(taint)).collect();
        if !missing.is_empty() {
            let taints = listing(&missing);
            let fault = format!("does not tolerate {taints}, {}", verdict(policy, "requires"));
            let finding = tenant.lacking(Rule::Policy, missing.into_iter().map(Toleration::of).collect(), &fault);
            out.push(weighed(finding.culprit(taints), policy, tenant));
        }
    }
}

/// `which policy NAME forbids: MESSAGE`.
fn verdict(policy: &Policy, verb: &str) -> String {
    let name = policy.name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
    let why = policy.message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
    format!("which policy{name} {verb}{why}")
}

fn weighed(finding: Finding, policy: &Policy, tenant: &Tenant) -> Finding {
    let chosen = policy.severity.or(tenant.subject.settings.severity(Rule::Policy));
    Finding { severity: chosen.unwrap_or(finding.severity), has_own_severity: true, ..finding }
}
