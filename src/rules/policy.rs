//! A team's own rule on what workloads must or must not tolerate.

use super::{Finding, Subject, listing};
use crate::config::{Policy, Rule, Trial};
use crate::kube::Toleration;
use crate::kube::admission::Origin;

fn applying<'a>(it: &Subject<'a>) -> impl Iterator<Item = &'a Policy> {
    let (cx, object) = (it.cx, it.object);
    let trial = object.workload.as_ref().map(|workload| Trial {
        path: cx.path,
        resource: object.resource.as_deref(),
        labels: &workload.labels,
    });
    cx.options.policies.iter().filter(move |policy| trial.is_some_and(|trial| policy.holds_for(trial)))
}

/// Whether a policy would object to `toleration`, so that no other rule should add it.
pub(super) fn forbids(it: &Subject, toleration: &Toleration) -> bool {
    applying(it).flat_map(|policy| &policy.must_not_tolerate).any(|taint| toleration.tolerates(taint))
}

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    let Some(workload) = &it.object.workload else { return };
    for policy in applying(it) {
        let name = policy.name.as_ref().map_or("policy".to_owned(), |name| format!("policy {name}"));
        let why = policy.message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
        let mut push = |finding: Finding, taints: &str| {
            let severity = policy.severity.or(it.cx.options.severity(Rule::Policy)).unwrap_or(finding.severity);
            out.push(Finding { severity, ..finding }.subject(taints));
        };

        let admitted = it.cx.admit(&workload.spec).tolerations;
        for taint in &policy.must_not_tolerate {
            let Some(at) = admitted.list.iter().position(|toleration| toleration.tolerates(taint)) else { continue };
            let fault = |how: &str| format!("tolerates {taint}{how}, which {name} forbids{why}");
            let finding = match (admitted.origins[at], it.entry(admitted.origins[at])) {
                (_, Some(entry)) => it.on_entry(Rule::Policy, entry, &fault("")).label("matches the taint"),
                (origin @ Origin::Added(by), _) if !origin.is_unavoidable() => {
                    it.on_workload(Rule::Policy, &fault(&format!(" through {by}")))
                }
                _ => continue,
            };
            push(finding, &taint.to_string());
        }

        let Some(candidate) = it.candidate() else { continue };
        let missing: Vec<_> = policy.must_tolerate.iter().filter(|taint| !candidate.tolerates(taint)).collect();
        if !missing.is_empty() {
            let taints = listing(&missing);
            let fault = format!("does not tolerate {taints}, which {name} requires{why}");
            push(it.lacking(Rule::Policy, missing.into_iter().map(Toleration::of).collect(), &fault), &taints);
        }
    }
}
