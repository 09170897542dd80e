//! An effect that the kind does not have, or a taint without one.

use super::wording::choices;
use super::{Finding, Subject, quote};
use crate::config::Rule;
use crate::extract::{Role, Slot};
use crate::syntax::spelling::Spelling;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for (list, entry) in subject.object.entries() {
        let (dialect, names) = (list.dialect, list.dialect.effects.names());
        let field = entry.field(Slot::Effect);
        if let Some((field, text)) =
            field.and_then(|field| Some((field, field.string().filter(|text| !text.is_empty())?)))
        {
            if !matches!(Spelling::of(text, names), Spelling::Exact(_)) {
                let fault = format!("has a {} with the invalid effect {}", dialect.role.noun(), quote(text));
                let finding = subject.on_field(Rule::InvalidEffect, (list, entry), field, &fault);
                out.push(finding.label("not an effect").suggest(&field.value, names));
            }
            continue;
        }
        if dialect.role != Role::Tolerations && entry.draft.effect == Some(None) && !entry.fields.is_empty() {
            let finding = subject.on_entry(Rule::InvalidEffect, (list, entry), "has a taint without an effect");
            out.push(finding.label("no effect").help(format!("give it the effect {}", choices(names))));
        }
    }
}
