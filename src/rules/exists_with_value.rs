//! A value beside the operator `Exists`.

use super::{Finding, Subject, quote};
use crate::config::Rule;
use crate::extract::Slot;

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    for (list, entry) in it.object.entries() {
        let Some(value) = entry.field(Slot::Value).filter(|_| entry.draft.exists_with_value()) else { continue };
        let fault = format!("has a toleration with operator Exists and the value {}", quote(&value.value.text));
        out.push(
            it.on_field(Rule::ExistsWithValue, (list, entry), value, &fault)
                .label("the API server refuses this")
                .related(entry.field(Slot::Operator).map(|operator| operator.value.span), "this matches any value")
                .help("remove the value, or use operator Equal")
                .fix(false, "Remove the value", value.site.as_ref().and_then(|site| site.remove(it.cx.text))),
        );
    }
}
