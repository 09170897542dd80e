//! The same entry twice, in a kind that forbids it. A pod may repeat a toleration.

use foldhash::HashMap;

use super::{Finding, Subject};
use crate::config::Rule;
use crate::extract::Role;
use crate::kube::Toleration;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    let mut seen = HashMap::default();
    for (list, entry) in subject.object.entries().filter(|(list, _)| list.dialect.unique) {
        let (identity, help) = if list.dialect.role == Role::Tolerations {
            (
                entry.draft.toleration().map(|own| Toleration { seconds: None, ..own }),
                "other seconds do not make it another",
            )
        } else {
            (
                entry.draft.taint().map(|taint| Toleration::exists(&taint.key, taint.effect)),
                "another value does not make it another",
            )
        };
        let Some(identity) = identity else { continue };
        if let Some(first) = seen.insert((list.parent(), identity.clone()), entry.head()) {
            let fault = format!("has the {} {identity} twice", list.dialect.role.noun());
            let finding = subject.on_entry(Rule::DuplicateEntry, (list, entry), &fault).label("the duplicate");
            out.push(finding.related(Some(first), "first here").help(format!("remove one of them; {help}")));
        }
    }
}
