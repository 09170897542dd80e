//! A near miss of a well-known taint key, or of `tolerations` in values. A key that a known node really has is no slip
//! in a toleration.

use super::{Finding, Subject, quote};
use crate::config::Rule;
use crate::extract::{Role, Slot, StrayKind};
use crate::kube::{Operator, Toleration};

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    for (list, entry) in it.object.entries().filter(|(_, entry)| entry.draft.key_error().is_none()) {
        let Some((field, key)) = entry.field(Slot::Key).zip(entry.draft.key.as_ref()) else { continue };
        let Some(meant) = super::near_miss::near(key) else { continue };
        let role = list.dialect.role;
        if role != Role::Tolerations || it.cx.known().taints_with(key).is_empty() {
            let fault = format!("has a {} with the key {}, a near miss of {}", role.noun(), quote(key), meant.key);
            let remedy = Toleration { key: meant.key.clone(), operator: Operator::Exists, ..Toleration::default() };
            let finding =
                it.on_field(Rule::MisspeltKey, (list, entry), field, &fault).label("matches nothing well known");
            out.push(finding.rename(&field.value, &meant.key, Some(false)).remedy(vec![remedy]));
        }
    }
    for stray in it.object.strays.iter().filter(|stray| stray.kind == StrayKind::Misspelt) {
        let fault = format!("lists tolerations under {}, where they are most likely not read", quote(&stray.name.text));
        let finding = it.finding(Rule::MisspeltKey, stray.name.span, stray.path.clone(), &fault).label("a near miss");
        out.push(finding.rename(&stray.name, "tolerations", stray.is_renamable.then_some(false)));
    }
}
