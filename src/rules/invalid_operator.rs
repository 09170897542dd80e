//! An operator other than `Equal` or `Exists`; `Gt` and `Lt` need their feature gate.

use super::{Finding, Subject, quote};
use crate::config::Rule;
use crate::extract::Slot;
use crate::kube::Operator;
use crate::syntax::spelling::Spelling;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for (list, entry) in subject.object.entries() {
        let Some(field) = entry.field(Slot::Operator) else { continue };
        let (names, text) = (list.dialect.operators(), field.string().unwrap_or_default());
        if text.is_empty() || matches!(Spelling::of(text, names), Spelling::Exact(_)) {
            continue;
        }
        let fault = format!("has a toleration with the invalid operator {}", quote(text));
        let finding = subject.on_field(Rule::InvalidOperator, (list, entry), field, &fault).label("not an operator");
        let compares = Spelling::of(text, Operator::NAMES).certain().is_some_and(Operator::compares);
        out.push(if compares && list.dialect.is_for_pods() && !list.dialect.compares {
            finding.label("switched off by default").help(
                "Gt and Lt need a feature gate; if your cluster has it, pass \
                 --feature-gate TaintTolerationComparisonOperators",
            )
        } else {
            finding.suggest(&field.value, names)
        });
    }
}
