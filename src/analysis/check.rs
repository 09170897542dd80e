//! `taintlint check`, with or without its fixes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::fix::{self, FixedFile, Hindrance};
use super::inventory::Inventory;
use super::{Outcome, Progress, Request, Snapshot, Workspace, reading};
use crate::config::RenderMode;
use crate::rules::{Finding, Safety};
use crate::source::{Arrival, Failure, File, Files, MAX_BYTES, Source, absolute, write};

pub(crate) fn check(request: &Request, workspace: &mut Workspace, progress: &dyn Progress) -> Outcome {
    let snapshot = Snapshot::load(request, workspace, progress);
    let (check, describe) = (|| snapshot.check(), || Inventory::of(&snapshot).description());
    let (mut outcome, description) =
        if snapshot.inputs.len() > 1 { rayon::join(check, describe) } else { (check(), describe()) };
    outcome.add(description);
    // The process is about to end, which frees a large snapshot sooner than dropping it would.
    std::mem::forget(snapshot);
    outcome.sorted()
}

/// The findings of a text under the default settings.
pub(crate) fn check_text(text: &str) -> Vec<Finding> {
    let file = File::new(Path::new(""), Arrival::Named);
    if text.len() as u64 > MAX_BYTES {
        return Snapshot::of_manifest(reading::too_large(file, &Arc::default()), Arc::default()).check().findings;
    }
    let source = Source::new(file, text.strip_prefix('\u{feff}').unwrap_or(text).to_owned());
    Snapshot::of_text(&source, Arc::default()).check().findings
}

/// `--diff`: the old and the new text of each file that has fixes. The summary counts those as fixed.
pub(crate) fn preview(
    request: &Request,
    workspace: &mut Workspace,
    least: Safety,
    progress: &dyn Progress,
) -> (Outcome, Vec<(Source, Source)>) {
    let snapshot = Snapshot::load(request, workspace, progress);
    let (mut outcome, mut changes) = (snapshot.check(), Vec::new());
    for FixedFile { old, new, count } in allowed_fixes(&snapshot, &outcome.findings, least, request, &workspace.files) {
        match new {
            Ok(new) => {
                outcome.summary.fixed += count;
                changes.push((old, new));
            }
            Err(doubt) => outcome.notes.push(not_fixed(&old, doubt)),
        }
    }
    (outcome, changes)
}

/// `--fix`: writes the fixes, and reports what is left. Fixed standard input is left in the workspace's sources.
pub(crate) fn mend(request: &Request, workspace: &mut Workspace, least: Safety, progress: &dyn Progress) -> Outcome {
    let snapshot = Snapshot::load(request, workspace, progress);
    let before = snapshot.check();
    let (mut mending, mut written) = (Outcome::default(), Vec::new());
    for FixedFile { old, new, count } in allowed_fixes(&snapshot, &before.findings, least, request, &workspace.files) {
        match new.map(|new| store(&old, &new).map(|()| new)) {
            Ok(Ok(new)) => {
                mending.summary.fixed += count;
                workspace.files.hold(new.clone());
                written.push(new);
            }
            Ok(Err(error)) => mending.failures.push(Failure(not_fixed(&old, error))),
            Err(doubt) => mending.notes.push(not_fixed(&old, doubt)),
        }
    }
    let mut outcome = if written.is_empty() {
        described(&snapshot, before)
    } else if workspace.flags.render_mode == RenderMode::Off {
        let after = snapshot.with_texts(written.iter());
        described(&after, after.check())
    } else {
        // What is left of the rendered findings shows only when the fixed files are rendered again.
        check(request, workspace, progress)
    };
    outcome.add(mending);
    outcome.sorted()
}

/// A link may lead anywhere. What it leads to is written only if that is in the work tree, or the user names the link.
fn allowed_fixes(
    snapshot: &Snapshot,
    findings: &[Finding],
    least: Safety,
    request: &Request,
    files: &Files,
) -> Vec<FixedFile> {
    let named: Vec<_> = request.paths.iter().chain(&request.render.values).map(|path| absolute(path)).collect();
    let trees: Vec<_> = named.iter().filter_map(|path| files.real(files.work_tree(path).unwrap_or(path))).collect();
    let mut fixed = fix::fix(snapshot, findings, least);
    for FixedFile { old, new, .. } in &mut fixed {
        let is_named = old.file().arrival == Arrival::Piped || named.iter().any(|path| path == old.path());
        let is_outside = |real: PathBuf| real != old.path() && !trees.iter().any(|tree| real.starts_with(tree));
        if !is_named && files.real(old.path()).is_some_and(is_outside) {
            *new = Err(Hindrance::LinksOutside);
        }
    }
    fixed
}

fn described(snapshot: &Snapshot, mut outcome: Outcome) -> Outcome {
    outcome.add(Inventory::of(snapshot).description());
    outcome.sorted()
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
