//! `check`.

use crate::commands::check;
use std::path::{Path, PathBuf};

use super::args::{Check, Global};
use super::present::{self, CLEAN, FINDINGS};
use super::{overwrite, requests};
use crate::config::{Flags, RenderMode};
use crate::report::patch;
use crate::report::summary::counted;
use crate::rules::Safety;
use crate::source::{self, Failure, Source};
use crate::triage::Baseline;
use crate::workspace::{Outcome, Request, Workspace};

pub(super) fn check(args: Check, global: &Global) -> Result<u8, Failure> {
    let is_only_stdin = args.stdin_filename.is_some() && args.paths == [PathBuf::from(".")];
    let render_mode = if args.probe { RenderMode::Probed } else { RenderMode::Off };
    let flags = Flags {
        render_mode,
        no_baseline: args.write_baseline.is_some(),
        ..requests::flags(args.surroundings, args.rules)
    };
    let workspace = &requests::workspace(args.rendering.over(flags), args.fix || args.diff, global);
    let paths = if is_only_stdin { vec!["-".into()] } else { args.paths };
    let mut request = requests::request(paths, args.files, &args.rendering, workspace, global)?;
    request.walk.stdin_name = args.stdin_filename.or(request.walk.stdin_name);
    if let Some(name) =
        request.walk.stdin_name.as_ref().filter(|_| request.paths.iter().any(|path| source::is_stdin(path)))
    {
        workspace.files.pipe_into(name);
    }
    let least = if args.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };

    let (mut outcome, code);
    if let Some(file) = &args.write_baseline {
        outcome = check::check(&request, workspace, &global.progress());
        global.spare_inputs(workspace)?;
        code = write_baseline(file, &mut outcome, global)?;
    } else if args.diff {
        let changes;
        (outcome, changes) = check::preview(&request, workspace, least, &global.progress());
        global.spare_inputs(workspace)?;
        code = write_patch(&changes, &mut outcome, global)?;
    } else if args.fix {
        outcome = check::apply_fixes(&request, workspace, least, &global.progress());
        global.spare_inputs(workspace)?;
        code = present::findings(&outcome, &[], piped_text(&request, workspace).as_deref(), &args.reporting, global)?;
    } else {
        outcome = check::check(&request, workspace, &global.progress());
        global.spare_inputs(workspace)?;
        code = present::findings(&outcome, &[], None, &args.reporting, global)?;
    }
    // With nothing to read, a fault in the configuration or the flags would otherwise pass.
    if outcome.summary.files == 0 && outcome.failures.is_empty() {
        outcome.failures.extend(request.paths.first().and_then(|path| workspace.configurations.of_path(path).err()));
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
    let piped = workspace.files.read(&request.walk.piped_file(&workspace.files));
    Some(piped.map(|source| source.to_bytes()).unwrap_or_default())
}

fn write_baseline(file: &Path, outcome: &mut Outcome, global: &Global) -> Result<u8, Failure> {
    if !outcome.failures.is_empty() {
        outcome.failures.push(Failure::at(file, "not written, since the run was not complete"));
        return Ok(CLEAN);
    }
    let text = Baseline::print(file, &outcome.findings);
    if source::is_stdin(file) {
        global.results(|_, out| out.write_all(text.as_bytes()))?;
    } else {
        overwrite::write_baseline(file, &text)?;
    }
    global.note(&format!("Wrote {} to {}.", counted(outcome.findings.len(), "finding"), file.display()));
    Ok(CLEAN)
}

fn write_patch(changes: &[(Source, Source)], outcome: &mut Outcome, global: &Global) -> Result<u8, Failure> {
    global.results(|screen, out| {
        changes.iter().try_for_each(|(old, new)| out.write_all(patch::unified(old, new, screen).as_bytes()))
    })?;
    for (old, _) in changes {
        let name = old.file().name();
        outcome.notes.extend(
            patch::obstacle(old).map(|why| format!("{name}: `patch` cannot apply its diff, since {why}; use --fix")),
        );
    }
    global.note(&format!(
        "Would apply {} to {}.",
        counted(outcome.summary.fixed, "fix"),
        counted(changes.len(), "file")
    ));
    Ok(if changes.is_empty() { CLEAN } else { FINDINGS })
}
