//! A value that is not a label value, or no integer for `Gt` and `Lt`; or a field that a custom resource requires, or
//! allows only some values of.

use super::{Finding, Subject, quote};
use crate::config::Rule;
use crate::extract::{Breach, Slot};
use crate::kube::validation::SyntaxError;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for (list, entry) in subject.object.entries() {
        for breach in &entry.breaches {
            let noun = list.dialect.role.noun();
            out.push(match breach {
                Breach::Missing(name) => {
                    let fault = format!("has a {noun} without `{name}`, which this kind requires");
                    let finding = subject.on_entry(Rule::InvalidValue, (list, entry), &fault);
                    finding.label(format!("no {name}")).culprit(format!("{} {name}", entry.text(Slot::Key)))
                }
                Breach::NoChoice(at, choices) => {
                    let field = &entry.fields[*at];
                    let fault =
                        format!("has a {noun} with the invalid {} {}", field.name.text, quote(&field.value.text));
                    subject
                        .on_field(Rule::InvalidValue, (list, entry), field, &fault)
                        .help(format!("use {}", choices.join(" or ")))
                }
            });
        }
        let Some(error) = entry.draft.value_error() else { continue };
        let text = entry.text(Slot::Value);
        let fault = format!("has a {} whose value {} {error}", list.dialect.role.noun(), quote(text));
        let finding = match entry.field(Slot::Value) {
            Some(field) => subject.on_field(Rule::InvalidValue, (list, entry), field, &fault),
            None => subject.on_entry(Rule::InvalidValue, (list, entry), &fault),
        };
        out.push(finding.label("the API server refuses this").help(match error {
            SyntaxError::NotInteger => "Gt and Lt compare integers: write one in quotes, with no `+` or leading zero",
            _ if text.contains('*') => "values have no wildcards; to match every value, use operator Exists",
            _ => "a value is up to 63 letters, digits, `-`, `_` or `.`, with a letter or a digit at each end",
        }));
    }
}
