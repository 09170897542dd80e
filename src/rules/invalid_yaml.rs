//! A document that cannot be read: because it is broken, or because it is still a template.

use std::collections::HashSet;

use super::{Context, Finding, unresolved_placeholder};
use crate::config::{Rule, Severity};
use crate::source::Span;
use crate::syntax::yaml::Cause;

pub(super) fn check(cx: &Context, out: &mut Vec<Finding>) {
    let placeholders = out.iter().filter(|finding| finding.rule == Rule::UnresolvedPlaceholder);
    let reported: HashSet<_> = placeholders.map(|finding| finding.span).collect();
    for unread in cx.manifest.unread.iter().filter(|unread| !reported.contains(&unread.span)) {
        let matters = cx.is_named || unread.is_relevant;
        let finding = match &unread.cause {
            Some(cause) => {
                let finding = unreadable(unread.span, &cause.to_string(), matters).label("reading stopped here");
                if matches!(cause, Cause::Syntax(_)) { finding } else { finding.label("past the limit") }
            }
            None if matters => {
                let message = "this document is still a template, so it was not fully checked".to_owned();
                let finding = Finding::new(Rule::UnresolvedPlaceholder, unread.span, message);
                finding.label("not filled in").help(unresolved_placeholder::HELP)
            }
            None => unreadable(unread.span, "it is a template", false).label("not filled in"),
        };
        out.push(Finding { template: unread.template.clone(), ..finding });
    }
}

/// An error only if it `matters`: a repository holds many files that are none of our business.
pub(crate) fn unreadable(span: Span, cause: &str, matters: bool) -> Finding {
    let finding = Finding::new(Rule::InvalidYaml, span, format!("not valid YAML, so not checked: {cause}"));
    if matters { finding } else { finding.at_most(Severity::Info) }
}
