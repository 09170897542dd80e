//! `tolerationSeconds` with an effect other than `NoExecute`, or with none. Device tolerations are exempt.

use super::{Finding, Fix, Subject};
use crate::config::Rule;
use crate::extract::Slot;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for (list, entry) in subject.object.entries() {
        let is_refused = list.dialect.is_for_pods() && entry.draft.seconds_without_no_execute();
        let (true, Some(seconds)) = (is_refused, entry.field(Slot::Seconds)) else { continue };
        let fault = match entry.draft.effect.flatten() {
            Some(effect) => format!("sets tolerationSeconds on a {effect} toleration"),
            None => "sets tolerationSeconds on a toleration without an effect".to_owned(),
        };
        let removal = if entry.fields.len() > 1 { seconds.remove() } else { None };
        out.push(
            subject
                .on_field(Rule::SecondsWithoutNoExecute, (list, entry), seconds, &fault)
                .at(seconds.span())
                .label("the API server refuses this")
                .related(entry.field(Slot::Effect).map(|effect| effect.value.span), "this effect never evicts")
                .help("remove tolerationSeconds, or use effect NoExecute")
                .fix(Fix::unsafe_edit("Remove tolerationSeconds", removal)),
        );
    }
}
