//! A placeholder in a toleration or a taint, or a whole document that is still a template. What SOPS has
//! encrypted is as unknown, but needs no word.

use std::collections::HashSet;

use super::{Finding, Subject, quote};
use crate::config::Rule;
use crate::extract::{Datum, Manifest, Obstacle, Trust};
use crate::syntax::yaml::template::is_encrypted;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    let fault = |datum: &Datum| format!("holds the placeholder {}, which was not checked", quote(&datum.text));
    let mut push = |finding: Finding| out.push(finding.label("not filled in").help(HELP));
    for list in &subject.object.lists {
        if !list.has_right_type && list.dialect.trust != Trust::Lenient && list.whole.is_placeholder() {
            push(subject.on_list(Rule::UnresolvedPlaceholder, list, &fault(&list.whole)).at(list.whole.span));
        }
        for entry in &list.entries {
            if entry.fields.is_empty() && entry.whole.is_placeholder() {
                push(subject.on_entry(Rule::UnresolvedPlaceholder, (list, entry), &fault(&entry.whole)));
            }
            for field in &entry.fields {
                if let Some(datum) = [&field.value, &field.name]
                    .into_iter()
                    .find(|datum| datum.is_placeholder() && !is_encrypted(&datum.text))
                {
                    let finding = subject.on_field(Rule::UnresolvedPlaceholder, (list, entry), field, &fault(datum));
                    push(finding.at(datum.span));
                }
            }
        }
    }
}

/// `out` holds the findings of [`check`]. A placeholder that is reported there is not reported again.
pub(super) fn check_documents(manifest: &Manifest, out: &mut Vec<Finding>) {
    let placeholders = out.iter().filter(|finding| finding.rule == Rule::UnresolvedPlaceholder);
    let reported: HashSet<_> = placeholders.map(|finding| finding.place.span).collect();
    for unread in &manifest.unread {
        if matches!(unread.obstacle, Obstacle::Template) && unread.matters && !reported.contains(&unread.span) {
            let message = "this document is still a template, so it was not fully checked".to_owned();
            let finding = Finding::new(Rule::UnresolvedPlaceholder, manifest.source.at(unread.span), message);
            out.push(Finding { template: unread.template.clone(), ..finding.label("not filled in").help(HELP) });
        }
    }
}

const HELP: &str = "to check it, fill it in first and pipe the result to `taintlint check -`";
