//! `tolerationSeconds` with an effect other than `NoExecute`, or with none. Device tolerations are exempt.

use super::{Finding, Subject};
use crate::config::Rule;
use crate::extract::Slot;

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    for (list, entry) in it.object.entries() {
        let is_refused = list.dialect.is_for_pods() && entry.draft.seconds_without_no_execute();
        let Some(seconds) = entry.field(Slot::Seconds).filter(|_| is_refused) else { continue };
        let fault = match entry.draft.effect.flatten() {
            Some(effect) => format!("sets tolerationSeconds on a {effect} toleration"),
            None => "sets tolerationSeconds on a toleration without an effect".to_owned(),
        };
        let removal = seconds.site.as_ref().filter(|_| entry.fields.len() > 1).and_then(|site| site.remove(it.cx.text));
        let finding = it.on_field(Rule::SecondsWithoutNoExecute, (list, entry), seconds, &fault);
        out.push(
            Finding { span: seconds.span(), ..finding }
                .label("the API server refuses this")
                .related(entry.field(Slot::Effect).map(|effect| effect.value.span), "this effect never evicts")
                .help("remove tolerationSeconds, or use effect NoExecute")
                .fix(false, "Remove tolerationSeconds", removal),
        );
    }
}
