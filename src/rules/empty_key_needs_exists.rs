//! A toleration without a key whose operator is not `Exists`. Device tolerations are exempt.

use super::{Finding, Subject};
use crate::config::Rule;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for (list, entry) in subject.object.entries() {
        if list.dialect.is_for_pods() && entry.draft.empty_key_needs_exists() {
            let (fault, help) = if entry.fields.is_empty() {
                ("has an empty toleration", "remove the entry, or fill it in")
            } else {
                (
                    "has a toleration with neither a key nor operator Exists",
                    "name the taint's key; or, to match every key, use operator Exists and no value",
                )
            };
            out.push(subject.on_entry(Rule::EmptyKeyNeedsExists, (list, entry), fault).label("no key").help(help));
        }
    }
}
