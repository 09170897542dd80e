//! A placeholder in a toleration or a taint, or a whole document that is still a template. What SOPS has
//! encrypted is as unknown, but needs no word.

use foldhash::HashSet;

use super::{Finding, Subject, quote};
use crate::config::{Rule, Severity};
use crate::extract::{Datum, Facts, Trust};
use crate::syntax::yaml::template::is_encrypted;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    if subject.object.is_in_code {
        return;
    }
    let fault = |datum: &Datum| format!("holds the placeholder {}, which was not checked", quote(&datum.text));
    // An excerpt of a template has masks for its actions, and the template itself is reported where that matters.
    for list in subject.object.lists.iter().filter(|list| !list.is_excerpt || list.site.is_some()) {
        if !list.has_right_type && list.dialect.trust != Trust::Lenient && list.whole.is_placeholder() {
            out.push(unfilled(
                subject.on_list(Rule::UnresolvedPlaceholder, list, &fault(&list.whole)).at(list.whole.span),
            ));
        }
        for entry in &list.entries {
            if entry.fields.is_empty() && entry.whole.is_placeholder() {
                out.push(unfilled(subject.on_entry(Rule::UnresolvedPlaceholder, (list, entry), &fault(&entry.whole))));
            }
            for field in &entry.fields {
                if let Some(datum) = [&field.value, &field.name]
                    .into_iter()
                    .find(|datum| datum.is_placeholder() && !is_encrypted(&datum.text))
                {
                    let finding = |fault: &str| {
                        subject.on_field(Rule::UnresolvedPlaceholder, (list, entry), field, fault).at(datum.span)
                    };
                    out.push(if is_final(subject, datum) {
                        refused(finding, datum)
                    } else {
                        unfilled(finding(&fault(datum)))
                    });
                }
            }
        }
    }
}

/// `out` holds the findings of [`check`]. A placeholder that is reported there is not reported again.
pub(super) fn check_documents(facts: &Facts, is_named: bool, out: &mut Vec<Finding>) {
    let placeholders = out.iter().filter(|finding| finding.rule == Rule::UnresolvedPlaceholder);
    let reported: HashSet<_> = placeholders.map(|finding| finding.place.span).collect();
    for unread in facts.relevant_unread(is_named) {
        if unread.is_template() && !reported.contains(&unread.span) {
            let message = "this document is still a template, so it was not fully checked".to_owned();
            let finding = Finding::new(Rule::UnresolvedPlaceholder, facts.source.at(unread.span), message);
            out.push(Finding { template: unread.template.clone(), ..unfilled(finding) });
        }
    }
}

fn unfilled(finding: Finding) -> Finding {
    finding.label("not filled in").help("to check it, fill it in first and pipe the result to `taintlint check -`")
}

/// Whether it is an action of Helm's own that Helm has left in a pod. Other placeholders may be filled in later.
fn is_final(subject: Subject, datum: &Datum) -> bool {
    let object = subject.object;
    object.template.is_some()
        && !object.workloads.is_empty()
        && datum.text.contains("{{")
        && datum.text.contains(".Values")
}

fn refused(finding: impl Fn(&str) -> Finding, datum: &Datum) -> Finding {
    let fault = format!("still holds {} once its chart is rendered, which the API server refuses", quote(&datum.text));
    let finding = finding(&fault)
        .label("never filled in")
        .help("write the value itself; a chart fills in values only where it calls `tpl`");
    Finding { severity: Severity::Error, ..finding }
}
