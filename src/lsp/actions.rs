//! Code actions: each fix, "ignore this rule here", and all the safe fixes at once.

use lsp_types::{self as lsp, CodeActionKind};

use super::view::View;
use crate::analysis::fix;
use crate::extract::Suppression;
use crate::rules::{Finding, Safety};
use crate::source::{Span, trimmed_lines};
use crate::syntax::yaml::edit::{self, Edit};

pub(super) const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.taintlint");
/// Each fix is tried before it is offered, so a selection of a whole file offers only its first findings'.
const MAX_FINDINGS: usize = 50;

/// The actions for the lines of `range`, of the kinds in `only` if that names any.
pub(super) fn at(view: &View, range: lsp::Range, only: &[CodeActionKind]) -> Vec<lsp::CodeAction> {
    let wants = |kind: &CodeActionKind| only.is_empty() || only.iter().any(|wanted| is_under(kind, wanted));
    let (findings, mut actions) = (view.findings(), Vec::new());
    if wants(&CodeActionKind::QUICKFIX) {
        let is_here = |finding: &&Finding| {
            let own = view.range(finding.place.span);
            own.start.line <= range.end.line && range.start.line <= own.end.line
        };
        let here: Vec<_> = findings.iter().filter(is_here).take(MAX_FINDINGS).collect();
        actions.extend(here.iter().filter_map(|finding| mending(view, finding)));
        actions.extend(here.iter().filter_map(|finding| ignoring(view, finding)));
    }
    if wants(&FIX_ALL) {
        actions.extend(fixing_all(view, &findings));
    }
    actions
}

fn is_under(kind: &CodeActionKind, wanted: &CodeActionKind) -> bool {
    kind.as_str().strip_prefix(wanted.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn action(view: &View, title: String, kind: CodeActionKind, edits: &[Edit]) -> lsp::CodeAction {
    let changes = [(view.uri.clone(), edits.iter().map(|edit| view.edit(edit)).collect())];
    lsp::CodeAction {
        title,
        kind: Some(kind),
        edit: Some(lsp::WorkspaceEdit::new(changes.into())),
        ..Default::default()
    }
}

/// `None` if the edit would break the text.
fn quick_fix(view: &View, finding: &Finding, title: String, edit: Edit) -> Option<lsp::CodeAction> {
    let edits = [edit];
    let edited = view.manifest.source.edited(edit::apply(view.text(), &edits));
    fix::reads_alike(view.manifest, &edited).then(|| lsp::CodeAction {
        diagnostics: Some(vec![view.diagnostic(finding)]),
        ..action(view, title, CodeActionKind::QUICKFIX, &edits)
    })
}

fn mending(view: &View, finding: &Finding) -> Option<lsp::CodeAction> {
    let (fix, edit) = finding.edit()?;
    let is_safe = fix.safety == Safety::Safe;
    let title = if is_safe { fix.title.clone() } else { format!("{} (unsafe)", fix.title) };
    Some(lsp::CodeAction { is_preferred: Some(is_safe), ..quick_fix(view, finding, title, edit)? })
}

fn ignoring(view: &View, finding: &Finding) -> Option<lsp::CodeAction> {
    // JSON has no comments.
    if view.manifest.source.file().is_json() || finding.rule.page().no_comment {
        return None;
    }
    let edit = edit::above_line(view.text(), finding.place.span.start as usize, &Suppression::comment(finding.rule));
    quick_fix(view, finding, format!("Ignore {} here", finding.rule), edit)
}

fn fixing_all(view: &View, findings: &[Finding]) -> Option<lsp::CodeAction> {
    let fixed = fix::fix(view.snapshot, findings, Safety::Safe).pop()?.new.ok()?;
    Some(action(view, "Apply all safe taintlint fixes".into(), FIX_ALL, &changed_lines(view.text(), fixed.text())))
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
