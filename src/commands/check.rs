//! `taintlint check`, with or without its fixes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::fix::{self, FixError, FixedFile};
use super::inventory::Inventory;
use crate::build::Progress;
use crate::rules::{Finding, Safety};
use crate::source::{Arrival, Failure, File, MAX_BYTES, Source, absolute, write};
use crate::workspace::{Outcome, PathSelection, Request, Snapshot, Workspace, reading};

pub(crate) fn check(request: &Request, workspace: &Workspace, progress: &dyn Progress) -> Outcome {
    let (snapshot, selection) = workspace.load(request, progress);
    let (check, describe) = (|| snapshot.check(&selection), || Inventory::of(&snapshot, &selection).description());
    let is_large = snapshot.all_facts().nth(1).is_some();
    let (mut outcome, description) = if is_large { rayon::join(check, describe) } else { (check(), describe()) };
    outcome.add(description);
    // The process is about to end, which frees a large snapshot sooner than dropping it would.
    std::mem::forget(snapshot);
    outcome.sorted()
}

/// The findings of a text under the default settings.
pub(crate) fn check_text(text: &str) -> Vec<Finding> {
    let file = File::new(Path::new(""), Arrival::Named);
    let selection = PathSelection::within(&file.path);
    if text.len() as u64 > MAX_BYTES {
        return Snapshot::of_facts(reading::too_large(file, &Arc::default()), Arc::default()).findings(&selection);
    }
    let source = Source::new(file, text.strip_prefix('\u{feff}').unwrap_or(text).to_owned());
    Snapshot::of_text(&source, Arc::default()).findings(&selection)
}

/// `--diff`: the old and the new text of each file that has fixes. The summary counts those as fixed.
pub(crate) fn preview(
    request: &Request,
    workspace: &Workspace,
    least: Safety,
    progress: &dyn Progress,
) -> (Outcome, Vec<(Source, Source)>) {
    let (snapshot, selection) = workspace.load(request, progress);
    let (mut outcome, mut changes) = (snapshot.check(&selection), Vec::new());
    for FixedFile { old, new, count } in
        allowed_fixes((&snapshot, &selection), &outcome.findings, least, request, workspace)
    {
        match new {
            Ok(new) => {
                outcome.summary.fixed += count;
                changes.push((old, new));
            }
            Err(why) => outcome.notes.push(not_fixed(&old, why)),
        }
    }
    (outcome, changes)
}

/// `--fix`: writes the fixes, and reports what is left. Fixed standard input is left in the workspace's files.
pub(crate) fn apply_fixes(request: &Request, workspace: &Workspace, least: Safety, progress: &dyn Progress) -> Outcome {
    let (snapshot, selection) = workspace.load(request, progress);
    let (mut outcome, mut fixing) = (snapshot.check(&selection), Outcome::default());
    for FixedFile { old, new, count } in
        allowed_fixes((&snapshot, &selection), &outcome.findings, least, request, workspace)
    {
        match new.map(|new| store(&old, &new).map(|()| new)) {
            Ok(Ok(new)) => {
                fixing.summary.fixed += count;
                workspace.files.hold(new);
            }
            Ok(Err(error)) => fixing.failures.push(Failure(not_fixed(&old, error))),
            Err(why) => fixing.notes.push(not_fixed(&old, why)),
        }
    }
    if fixing.summary.fixed > 0 {
        outcome = check(request, workspace, progress);
    } else {
        outcome.add(Inventory::of(&snapshot, &selection).description());
    }
    outcome.add(fixing);
    outcome.sorted()
}

/// A link may lead anywhere. What it leads to is written only if that is in the work tree, or the user names the link.
fn allowed_fixes(
    (snapshot, selection): (&Snapshot, &PathSelection),
    findings: &[Finding],
    least: Safety,
    request: &Request,
    workspace: &Workspace,
) -> Vec<FixedFile> {
    let files = &workspace.files;
    let named: Vec<_> = request.paths.iter().chain(&request.render.values).map(|path| absolute(path)).collect();
    let trees: Vec<_> = named.iter().filter_map(|path| files.real(files.work_tree(path).unwrap_or(path))).collect();
    let mut fixed = fix::fix_in(workspace, request, selection, snapshot, findings, least);
    for FixedFile { old, new, .. } in &mut fixed {
        let is_named = old.file().arrival == Arrival::Piped || named.iter().any(|path| path == old.path());
        let is_outside = |real: PathBuf| real != old.path() && !trees.iter().any(|tree| real.starts_with(tree));
        if !is_named && files.real(old.path()).is_some_and(is_outside) {
            *new = Err(FixError::LinksOutside);
        }
    }
    fixed
}

fn store(old: &Source, new: &Source) -> std::io::Result<()> {
    if old.file().arrival == Arrival::Piped {
        Ok(())
    } else {
        write::replace(&old.file().shown, &old.to_bytes(), &new.to_bytes())
    }
}

fn not_fixed(source: &Source, why: impl std::fmt::Display) -> String {
    format!("{}: not fixed: {why}", source.file().name())
}
