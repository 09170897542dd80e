//! A change to the tolerations of an existing Pod or Job that the API server refuses.

use super::{Finding, WorkloadContext, listing};
use crate::config::Rule;
use crate::extract::Workload;
use crate::kube::admission::Origin;
use crate::kube::{Controller, update};

pub(super) fn check(old: &Workload, context: &WorkloadContext) -> Option<Finding> {
    let new = context.workload;
    // A hook is deleted and made anew, not updated.
    if old.is_patch || new.is_patch || new.widest.is_some() || new.is_hook {
        return None;
    }
    let features = &context.subject.settings.features;
    if let Some(job) = old.job {
        return (old.spec.tolerations != new.spec.tolerations && !job.is_mutable(features)).then(|| {
            let fault =
                "changes its tolerations, which Kubernetes allows only while a Job is suspended and has not started";
            context
                .finding(Rule::ForbiddenUpdate, fault)
                .label("cannot change")
                .help("delete the Job and create it again")
        });
    }
    if new.spec.controller != Controller::Pod {
        return None;
    }
    let dropped = update::dropped_from_pod(&old.spec, &new.spec, features, &context.cluster.registry);
    let names = listing(dropped.iter().map(|(toleration, origin)| match origin {
        Origin::Added(by) => format!("{toleration} (from {by})"),
        Origin::Written(_) => toleration.to_string(),
    }));
    (!dropped.is_empty()).then(|| {
        let fault = format!("removes or edits {names}, but the tolerations of a Pod may only be added to");
        context
            .finding(Rule::ForbiddenUpdate, &fault)
            .label("cannot change so")
            .help("keep each entry as it is, but for its seconds; or delete the Pod and create it again")
    })
}
