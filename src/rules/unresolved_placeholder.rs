//! A placeholder in a toleration or a taint. [`super::invalid_yaml`] reports whole documents that are templates.

use super::{Finding, Subject, quote};
use crate::config::Rule;
use crate::extract::{Datum, Trust};

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    let fault = |datum: &Datum| format!("holds the placeholder {}, which was not checked", quote(&datum.text));
    let mut push = |finding: Finding| out.push(finding.label("not filled in").help(HELP));
    for list in &it.object.lists {
        if !list.has_right_type && list.dialect.trust != Trust::Lenient && list.whole.is_placeholder() {
            push(it.on_list(Rule::UnresolvedPlaceholder, list, list.whole.span, &fault(&list.whole)));
        }
        for entry in &list.entries {
            if entry.fields.is_empty() && entry.whole.is_placeholder() {
                push(it.on_entry(Rule::UnresolvedPlaceholder, (list, entry), &fault(&entry.whole)));
            }
            for field in &entry.fields {
                if let Some(datum) = [&field.value, &field.name].into_iter().find(|datum| datum.is_placeholder()) {
                    let finding = it.on_field(Rule::UnresolvedPlaceholder, (list, entry), field, &fault(datum));
                    push(Finding { span: datum.span, ..finding });
                }
            }
        }
    }
}

pub(super) const HELP: &str = "to check it, fill it in first and pipe the result to `taintlint check -`";
