//! `check` and `diff`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::args::{Check, Diff, Global};
use super::present::{self, CLEAN, FINDINGS};
use super::requests;
use crate::analysis::{self, Outcome, Outlook, Request, Workspace, check};
use crate::config::{Flags, RenderMode};
use crate::deploy::RenderOptions;
use crate::report::patch;
use crate::report::summary::counted;
use crate::rules::Safety;
use crate::source::{self, Failure, File, Source, write};
use crate::triage::Baseline;

pub(super) fn check(args: Check, global: &Global) -> Result<u8, Failure> {
    let is_only_stdin = args.stdin_filename.is_some() && args.paths == [PathBuf::from(".")];
    let mut request = requests::request(if is_only_stdin { vec!["-".into()] } else { args.paths }, args.files, global)?;
    request.walk.stdin_name = args.stdin_filename;
    request.render =
        RenderOptions { values: args.values, set: args.set, limit: Duration::from_secs(args.render_timeout.into()) };
    let render_mode = if args.probe {
        RenderMode::Probed
    } else if args.render || request.render.has_values() {
        RenderMode::Plain
    } else {
        RenderMode::Off
    };
    let no_baseline = args.write_baseline.is_some();
    let workspace =
        &mut Workspace::new(Flags { render_mode, no_baseline, ..requests::flags(args.surroundings, args.rules) });
    let least = if args.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };

    let (mut outcome, code);
    if let Some(file) = &args.write_baseline {
        outcome = check::check(&request, workspace, &global.progress());
        code = write_baseline(file, &mut outcome, global)?;
    } else if args.diff {
        let changes;
        (outcome, changes) = check::preview(&request, workspace, least, &global.progress());
        code = write_patch(&changes, &outcome, global)?;
    } else if args.fix {
        outcome = check::mend(&request, workspace, least, &global.progress());
        code = present::findings(&outcome, piped_text(&request, workspace).as_deref(), &args.reporting, global)?;
    } else {
        outcome = check::check(&request, workspace, &global.progress());
        code = present::findings(&outcome, None, &args.reporting, global)?;
    }
    if outcome.summary.templates > 0 && render_mode == RenderMode::Off {
        outcome.notes.push("chart templates are checked only when they are rendered: use --render".into());
    }
    if args.unsafe_fixes && !args.fix && !args.diff {
        outcome.notes.push("--unsafe-fixes does nothing without --fix or --diff".into());
    }
    Ok(present::conclude(outcome, code, global))
}

/// What `--fix` writes out for standard input: the fixed text, or else the text as it came.
fn piped_text(request: &Request, workspace: &Workspace) -> Option<Vec<u8>> {
    if !request.paths.iter().any(|path| source::is_stdin(path)) {
        return None;
    }
    let piped = workspace.sources.read(&File::piped(request.walk.stdin_name.as_deref()));
    Some(piped.map(|source| source.to_bytes()).unwrap_or_default())
}

fn write_baseline(file: &Path, outcome: &mut Outcome, global: &Global) -> Result<u8, Failure> {
    if !outcome.failures.is_empty() {
        outcome.failures.push(Failure::at(file, "not written, since the run was not complete"));
        return Ok(CLEAN);
    }
    let text = Baseline::print(file, &outcome.findings);
    let written = match std::fs::read(file) {
        Ok(old) => write::replace(file, &old, text.as_bytes()),
        Err(_) => std::fs::write(file, text),
    };
    written.map_err(|error| Failure::at(file, format!("cannot write the baseline: {error}")))?;
    global.note(&format!("Wrote {} to {}.", counted(outcome.findings.len(), "finding"), file.display()));
    Ok(CLEAN)
}

fn write_patch(changes: &[(Source, Source)], outcome: &Outcome, global: &Global) -> Result<u8, Failure> {
    global.results(|screen, out| {
        changes.iter().try_for_each(|(old, new)| out.write_all(patch::unified(old, new, screen).as_bytes()))
    })?;
    global.note(&format!(
        "Would apply {} to {}.",
        counted(outcome.summary.fixed, "fix"),
        counted(changes.len(), "file")
    ));
    Ok(if changes.is_empty() { CLEAN } else { FINDINGS })
}

pub(super) fn diff(args: Diff, global: &Global) -> Result<u8, Failure> {
    let workspace = &mut Workspace::new(requests::flags(args.surroundings, args.rules));
    workspace.of_path(&args.new)?;
    let new =
        Request { outlook: Outlook::AsOne(args.new.clone()), ..requests::request(vec![args.new], args.files, global)? };
    let old = Request { paths: vec![args.old], ..new.clone() };
    let mut outcome = analysis::diff::diff(&old, &new, workspace, &global.progress());
    present::note_templates(&mut outcome);
    let code = present::findings(&outcome, None, &args.reporting, global)?;
    Ok(present::conclude(outcome, code, global))
}
