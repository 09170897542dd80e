//! A key that is not a label key, or a taint without a key.

use super::{Finding, Subject, quote};
use crate::config::Rule;
use crate::extract::{Role, Slot};

const HELP: &str = "a key is an optional lower-case DNS prefix and `/`, then up to 63 letters, digits, `-`, `_` or `.`";

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for (list, entry) in subject.object.entries() {
        if let Some((error, field)) = entry.draft.key_error().zip(entry.field(Slot::Key)) {
            let text = &field.value.text;
            let fault = format!("has a {} whose key {} {error}", list.dialect.role.noun(), quote(text));
            let help = if text.contains(['=', ':']) {
                "key, value and effect are separate fields here"
            } else if text.contains('*') {
                "keys have no wildcards; to match every key, leave it out and use operator Exists"
            } else {
                HELP
            };
            out.push(
                subject.on_field(Rule::InvalidKey, (list, entry), field, &fault).label("not a label key").help(help),
            );
        } else if let Some((limit, field)) = list.dialect.key_limit.zip(entry.field(Slot::Key))
            && field.string().is_some_and(|key| key.len() > limit.into())
        {
            let fault = format!(
                "has a taint whose key {} is longer than the {limit} characters that its provider allows",
                quote(&field.value.text)
            );
            out.push(
                subject
                    .on_field(Rule::InvalidKey, (list, entry), field, &fault)
                    .label("too long")
                    .help("the prefix counts too"),
            );
        } else if list.dialect.role != Role::Tolerations && entry.draft.lacks_key() {
            let finding = subject.on_entry(Rule::InvalidKey, (list, entry), "has a taint without a key");
            out.push(finding.label("no key").help("every taint needs a key and an effect"));
        }
    }
}
