//! A near miss of a well-known taint key, or of `tolerations` in values. A key that a known node really has is no slip
//! in a toleration.

use super::{Finding, Safety, Subject, near_miss, quote};
use crate::clusters::Cluster;
use crate::config::Rule;
use crate::extract::{Role, Slot, StrayKind};
use crate::kube::Toleration;

pub(super) fn check(subject: Subject, cluster: &Cluster, out: &mut Vec<Finding>) {
    for (list, entry) in subject.object.entries().filter(|(_, entry)| entry.draft.key_error().is_none()) {
        let Some((field, key)) = entry.field(Slot::Key).zip(entry.draft.key.as_ref()) else { continue };
        let Some(meant) = near_miss::near(key) else { continue };
        let role = list.dialect.role;
        if role != Role::Tolerations || cluster.taints_with(key).is_empty() {
            let fault = format!("has a {} with the key {}, a near miss of {}", role.noun(), quote(key), meant.key);
            let remedy = Toleration::of_key(&meant.key);
            let finding =
                subject.on_field(Rule::MisspeltKey, (list, entry), field, &fault).label("matches nothing well known");
            out.push(finding.rename(&field.value, &meant.key, Some(Safety::Unsafe)).remedy(&list.path, vec![remedy]));
        }
    }
    for stray in subject.object.strays.iter().filter(|stray| stray.kind == StrayKind::Misspelt) {
        let fault = format!("lists tolerations under {}, where they are most likely not read", quote(&stray.name.text));
        let finding =
            subject.finding(Rule::MisspeltKey, stray.name.span, stray.path.clone(), &fault).label("a near miss");
        out.push(finding.rename(&stray.name, "tolerations", stray.is_renamable.then_some(Safety::Unsafe)));
    }
}
