//! Code actions: each fix, "ignore this rule here", and all the safe fixes at once.

use lsp_types as lsp;
use serde_json::{Value, json};

use super::buffer::View;
use crate::config::Rule;
use crate::lint::{fix, suppress};
use crate::rules::Finding;
use crate::source::{Span, trimmed_lines};
use crate::syntax::yaml::edit::{self, Edit};

pub(super) const FIX_ALL: &str = "source.fixAll.taintlint";
/// Each fix is tried before it is offered, so a selection of a whole file offers only its first findings'.
const MAX_FINDINGS: usize = 50;

/// The actions for the lines of `range`, of the kinds in `only` if that names any.
pub(super) fn at(view: &View, range: lsp::Range, only: &[String]) -> Vec<Value> {
    let wants = |kind: &str| {
        only.is_empty()
            || only
                .iter()
                .any(|it| kind.strip_prefix(it.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
    };
    let action = |title: String, kind: &str, edits: &[Edit]| {
        let edits: Vec<_> = edits.iter().map(|it| view.edit(it)).collect();
        json!({"title": title, "kind": kind, "edit": {"changes": {view.uri: edits}}})
    };
    let (text, findings) = (view.source.text, view.findings());
    let is_here = |finding: &&Finding| {
        let own = view.range(finding.span);
        wants("quickfix") && own.start.line <= range.end.line && range.start.line <= own.end.line
    };
    let (mut fixes, mut ignores) = (Vec::new(), Vec::new());
    for finding in findings.iter().filter(is_here).take(MAX_FINDINGS) {
        let quick = |title, edit: &Edit, is_preferred: bool| {
            let mut action = action(title, "quickfix", std::slice::from_ref(edit));
            (action["diagnostics"], action["isPreferred"]) = (json!([view.diagnostic(finding)]), is_preferred.into());
            fix::reads_alike(view.settings, text, &fix::apply(text, &[edit])).then_some(action)
        };
        fixes.extend(finding.fix.as_ref().and_then(|fix| {
            quick(format!("{}{}", fix.title, if fix.is_safe { "" } else { " (unsafe)" }), &fix.edit, fix.is_safe)
        }));
        // JSON has no comments.
        if !view.file.is_json() && !matches!(finding.rule, Rule::InvalidYaml | Rule::UnusedSuppression) {
            let edit = edit::above_line(text, finding.span.start as usize, &suppress::comment(finding.rule));
            ignores.extend(quick(format!("Ignore {} here", finding.rule), &edit, false));
        }
    }
    let fixed = wants(FIX_ALL).then(|| fix::fix(view.settings, view.source, &findings, false).ok()).flatten().flatten();
    let all =
        fixed.map(|fixed| action("Apply all safe taintlint fixes".into(), FIX_ALL, &changed_lines(text, &fixed.text)));
    fixes.into_iter().chain(ignores).chain(all).collect()
}

/// Safe fixes add and remove no lines, so an edit for each line that differs leaves the cursor and marks in place.
fn changed_lines(old: &str, new: &str) -> Vec<Edit> {
    let (before, after): (Vec<_>, Vec<_>) = (trimmed_lines(old).collect(), trimmed_lines(new).collect());
    if before.len() != after.len() {
        return vec![Edit::replace(Span::new(0, old.len()), new)];
    }
    let changed = before.into_iter().zip(after).filter(|(before, after)| before != after);
    changed.map(|(before, after)| Edit::replace(Span::of(before, old), after)).collect()
}
