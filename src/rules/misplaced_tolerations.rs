//! Tolerations or taints at a path that their kind does not have. For a custom resource that is a warning: it is
//! refused or silently dropped, unless the operator is of a later version than the kind table knows.

use std::sync::Arc;

use super::{Finding, Subject};
use crate::config::{Rule, Settings, Severity};
use crate::extract::{Object, StrayKind};
use crate::source::Span;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for stray in &subject.object.strays {
        let (home, severity) = match &stray.kind {
            StrayKind::Misplaced(home) => (home, Severity::Error),
            StrayKind::Astray(home) => (home, Severity::Warning),
            _ => continue,
        };
        let fault = format!("has {} at {}, where there is no such field", stray.name.text, stray.path);
        let finding = subject.finding(Rule::MisplacedTolerations, stray.name.span, stray.path.clone(), &fault);
        out.push(finding.label("at the wrong depth").help(format!("move the list to {home}")).at_most(severity));
    }
}

/// The CustomResourceDefinition of `object`, as the repository has it, lacks `path`. The cluster may have a later one.
pub(super) fn check_defined(object: &Arc<Object>, key: Span, path: &str, home: Option<&str>) -> Finding {
    let fault = format!("has a list at {path}, where its CustomResourceDefinition has no such field");
    let finding = Subject { object, settings: &Settings::default() }.finding(
        Rule::MisplacedTolerations,
        key,
        path.into(),
        &fault,
    );
    let help = home.map_or("remove the list: the kind takes none".into(), |home| format!("move the list to {home}"));
    finding.label("refused or dropped").help(help).at_most(Severity::Warning)
}
