//! A patch with tolerations that Kustomize applies to nothing.

use super::Finding;
use crate::config::Rule;
use crate::extract::{Object, Target};

pub(crate) fn check(patch: &Object, target: &Target) -> Option<Finding> {
    let list = patch.pod_lists().next()?;
    let asked = [("group", &target.group), ("kind", &target.kind), ("name", &target.name)];
    let asked: Vec<_> = asked.iter().filter_map(|(key, value)| Some(format!("{key}: {}", value.as_ref()?))).collect();
    let message = format!("no object matches the target {{{}}}, so these tolerations reach no pod", asked.join(", "));
    Some(
        Finding::new(Rule::UnappliedPatch, patch.source.at(list.key), message)
            .field(&list.path)
            .label("never applied")
            .help("correct the target, or remove the patch"),
    )
}
