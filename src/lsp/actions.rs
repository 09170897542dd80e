//! Code actions: each fix, "ignore this rule here", and all the safe fixes at once.

use lsp_types::{self as lsp, CodeActionKind};

use super::client::FIX_ALL;
use super::view::View;
use crate::commands::fix;
use crate::extract::Suppression;
use crate::rules::{Finding, Safety};
use crate::source::{Span, command_start, trimmed_lines};
use crate::syntax::yaml::edit::{self, Edit};

/// A selection of a whole file offers the actions of only its first findings.
const MAX_FINDINGS: usize = 50;

/// The actions for the lines of `range`, of the kinds in `only` if that names any.
pub(super) fn at(view: &View, range: lsp::Range, only: &[CodeActionKind]) -> Vec<lsp::CodeAction> {
    let wants = |kind: &CodeActionKind| {
        view.client.takes_actions && (only.is_empty() || only.iter().any(|wanted| is_under(kind, wanted)))
    };
    let (findings, mut actions) = (view.findings(), Vec::new());
    if wants(&CodeActionKind::QUICKFIX) {
        let is_here = |finding: &&Finding| {
            let own = view.range(finding.place.span);
            own.start.line <= range.end.line && range.start.line <= own.end.line
        };
        let here: Vec<_> = findings.iter().filter(is_here).take(MAX_FINDINGS).collect();
        for propose in [fixing, ignoring] {
            let proposals = here.iter().filter_map(|finding| propose(view, finding)).collect();
            actions.extend(sound(view, proposals).into_iter().map(|proposal| proposal.into_action(view)));
        }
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

/// A quick fix that has yet to be tried.
struct Proposal<'a> {
    finding: &'a Finding,
    title: String,
    edit: Edit,
    is_preferred: bool,
}

impl Proposal<'_> {
    fn into_action(self, view: &View) -> lsp::CodeAction {
        lsp::CodeAction {
            diagnostics: Some(vec![view.client.diagnostic(self.finding, view.uri)]),
            is_preferred: view.client.takes_preference.then_some(self.is_preferred),
            ..action(view, self.title, CodeActionKind::QUICKFIX, &[self.edit])
        }
    }
}

/// Those that do not break the text. A trial reads all of it, so only a few are tried one by one, and more all at
/// once.
fn sound<'a>(view: &View, mut proposals: Vec<Proposal<'a>>) -> Vec<Proposal<'a>> {
    const FEW: usize = 4;
    let hold =
        |edits: &[Edit]| fix::reads_alike(view.facts, &view.facts.source.edited(edit::apply(view.text(), edits)));
    if proposals.len() <= FEW {
        proposals.retain(|proposal| hold(std::slice::from_ref(&proposal.edit)));
        return proposals;
    }
    proposals.sort_by_key(|proposal| proposal.edit.span);
    proposals.dedup_by(|later, earlier| later.edit.span.start < earlier.edit.span.end);
    if hold(&proposals.iter().map(|proposal| proposal.edit.clone()).collect::<Vec<_>>()) {
        return proposals;
    }
    proposals.truncate(FEW);
    sound(view, proposals)
}

fn fixing<'a>(_: &View, finding: &'a Finding) -> Option<Proposal<'a>> {
    let (fix, edit) = finding.edit()?;
    let is_safe = fix.safety == Safety::Safe;
    let title = if is_safe { fix.title.clone() } else { format!("{} (unsafe)", fix.title) };
    Some(Proposal { finding, title, edit, is_preferred: is_safe })
}

fn ignoring<'a>(view: &View, finding: &'a Finding) -> Option<Proposal<'a>> {
    // JSON has no comments.
    if view.facts.source.file().is_json() || finding.rule.page().no_comment {
        return None;
    }
    let comment = Suppression::comment(finding.rule, view.facts.source.file());
    let edit = edit::above_line(view.text(), command_start(view.text(), finding.place.span.start as usize), &comment);
    Some(Proposal { finding, title: format!("Ignore {} here", finding.rule), edit, is_preferred: false })
}

fn fixing_all(view: &View, findings: &[Finding]) -> Option<lsp::CodeAction> {
    let fixed = (view.fix)(findings)?;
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
