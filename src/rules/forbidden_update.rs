//! A change to the tolerations of an existing Pod or Job that the API server refuses.

use super::{Finding, Subject, listing};
use crate::config::Rule;
use crate::extract::Workload;
use crate::kube::admission::Origin;
use crate::kube::{Controller, update};

pub(crate) fn check(old: &Workload, it: &Subject) -> Option<Finding> {
    // A hook is deleted and made anew, not updated.
    let new = it.object.workload.as_deref().filter(|new| new.has_containers && new.widest.is_none() && !new.is_hook)?;
    let features = &it.cx.options.features;
    if let Some(job) = old.job {
        return (old.spec.tolerations != new.spec.tolerations && !job.is_mutable(features)).then(|| {
            let fault =
                "changes its tolerations, which Kubernetes allows only while a Job is suspended and has not started";
            it.on_workload(Rule::ForbiddenUpdate, fault)
                .label("cannot change")
                .help("delete the Job and create it again")
        });
    }
    let is_pod = new.spec.controller == Controller::Pod;
    let dropped = is_pod.then(|| update::dropped_from_pod(&old.spec, &new.spec, features, it.cx.registry()))?;
    let names = listing(dropped.iter().map(|(toleration, origin)| match origin {
        Origin::Added(by) => format!("{toleration} (from {by})"),
        Origin::Written(_) => toleration.to_string(),
    }));
    (!dropped.is_empty()).then(|| {
        let fault = format!("removes or edits {names}, but the tolerations of a Pod may only be added to");
        it.on_workload(Rule::ForbiddenUpdate, &fault)
            .label("cannot change so")
            .help("keep each entry as it is, but for its seconds; or delete the Pod and create it again")
    })
}
