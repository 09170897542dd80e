//! A value beside the operator `Exists`.

use super::{Finding, Fix, Subject, quote};
use crate::config::Rule;
use crate::extract::Slot;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for (list, entry) in subject.object.entries().filter(|(_, entry)| entry.draft.exists_with_value()) {
        let Some(value) = entry.field(Slot::Value) else { continue };
        let fault = format!("has a toleration with operator Exists and the value {}", quote(&value.value.text));
        out.push(
            subject
                .on_field(Rule::ExistsWithValue, (list, entry), value, &fault)
                .label("the API server refuses this")
                .related(entry.field(Slot::Operator).map(|operator| operator.value.span), "this matches any value")
                .help("remove the value, or use operator Equal")
                .fix(Fix::unsafe_edit("Remove the value", value.remove())),
        );
    }
}
