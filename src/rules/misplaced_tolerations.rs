//! Tolerations, or the taints of a Node, at the wrong depth of a built-in kind.

use super::{Finding, Subject};
use crate::config::Rule;
use crate::extract::StrayKind;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for stray in &subject.object.strays {
        if let StrayKind::Misplaced(home) = &stray.kind {
            let fault = format!("has {} at {}, where there is no such field", stray.name.text, stray.path);
            let finding = subject.finding(Rule::MisplacedTolerations, stray.name.span, stray.path.clone(), &fault);
            out.push(finding.label("at the wrong depth").help(format!("move the list to {home}")));
        }
    }
}
