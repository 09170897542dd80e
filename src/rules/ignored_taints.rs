//! Taints that are written where nothing hands them to a node. The kind table says which places those are.

use super::{Finding, Fix, Subject};
use crate::config::Rule;
use crate::extract::IgnoredTaints;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for IgnoredTaints { name, path, dead_end, is_renamable } in &subject.object.dead_ends {
        let fault = format!("holds taints that never reach a node, since {}", dead_end.why);
        let rename = if *is_renamable { dead_end.rename.as_ref() } else { None };
        let fix = rename.and_then(|right| Fix::unsafe_edit(format!("Write {right}"), name.reword(right)));
        let finding = subject.finding(Rule::IgnoredTaints, name.span, path.clone(), &fault);
        out.push(finding.label("ignored").help(&dead_end.help).fix(fix));
    }
}
