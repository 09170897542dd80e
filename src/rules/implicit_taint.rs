//! A pool that omits a taint which its cloud adds, so that each plan shows a change. The table of Terraform's resources
//! says which those are.

use super::Finding;
use super::subject::Subject;
use crate::config::Rule;
use crate::extract::Declared;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    let pools = subject.object.declares.iter().filter_map(Declared::node);
    for (taint, span) in pools.filter_map(|pool| pool.omitted_taint.as_ref()) {
        let fault = format!("does not list the taint {taint}, which its cloud adds, so each plan shows a change");
        let finding = subject.finding(Rule::ImplicitTaint, *span, "taints".into(), &fault);
        out.push(
            finding.label("brings the taint").help(format!("add \"{taint}\" to its taints")).culprit(taint.clone()),
        );
    }
}
