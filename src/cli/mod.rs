//! The command-line front end.

mod args;
mod console;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Parser};

use self::args::{
    Check, Cli, Command, Diff, FailOn, Files, Global, Question, Reporting, Selection, Setup, Simulate, Table,
};
use crate::config::{Config, Flags, Rendering, Severity};
use crate::kube::Features;
use crate::lint::baseline::Baseline;
use crate::lint::run::{Fixing, Run};
use crate::lint::simulate::World;
use crate::lint::{Outcome, Workspace, diff, render};
use crate::report::{self, Format, placement, rule_pages, summary, timeline};
use crate::source::Failure;
use crate::source::walk::Walk;

const CLEAN: u8 = 0;
const FINDINGS: u8 = 1;
const FAILED: u8 = 2;

pub(crate) fn main() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    ExitCode::from(run(command, &global).unwrap_or_else(|failure| {
        console::fail(&failure);
        FAILED
    }))
}

fn run(command: Command, global: &Global) -> Result<u8, Failure> {
    if let Some(jobs) = global.jobs {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.into()).use_current_thread();
        pool.build_global().map_err(|error| Failure(format!("cannot start {jobs} threads: {error}")))?;
    }
    let print = |text: &[u8]| global.results(|_, out| out.write_all(text)).map(|()| CLEAN);
    match command {
        Command::Check(args) => check(args, global),
        Command::Diff(args) => compare(args, global),
        Command::Place(args) => simulate(args, global, place),
        Command::Evict(args) => simulate(args, global, evict),
        Command::Rules { format } => global.results(|_, out| rule_pages::list(format, out)).map(|()| CLEAN),
        Command::Explain { rule } => print(rule_pages::text(rule).as_bytes()),
        Command::Schema => print(Config::schema().as_bytes()),
        Command::Lsp { setup, selection, .. } => crate::lsp::serve(flags(setup, selection)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "taintlint", &mut script);
            print(&script)
        }
    }
}

fn flags(setup: Setup, Selection { select, ignore, baseline }: Selection) -> Flags {
    let Setup { config, cluster, feature_gate: gates, admission_plugin: plugins } = setup;
    Flags { config, select, ignore, features: Features { gates, plugins }, cluster, baseline, ..Flags::default() }
}

fn walk(Files { exclude, no_ignore }: Files) -> Result<Walk, Failure> {
    let absolute = exclude.iter().filter(|pattern| pattern.starts_with('/')).cloned().collect();
    let paths = |patterns: Vec<String>| patterns.try_into().map_err(|error| Failure(format!("--exclude: {error}")));
    Ok(Walk { exclude: paths(exclude)?, exclude_absolute: paths(absolute)?, no_ignore })
}

fn check(args: Check, global: &Global) -> Result<u8, Failure> {
    let render = args.render || args.probe || !args.values.is_empty() || !args.set.is_empty();
    let is_only_stdin = args.stdin_filename.is_some() && args.paths == [PathBuf::from(".")];
    let run = Run {
        paths: if is_only_stdin { vec!["-".into()] } else { args.paths },
        stdin_name: args.stdin_filename,
        walk: walk(args.files)?,
        flags: Flags {
            no_baseline: args.write_baseline.is_some(),
            rendering: if args.probe {
                Rendering::Probed
            } else if render {
                Rendering::Plain
            } else {
                Rendering::Off
            },
            ..flags(args.setup, args.selection)
        },
        render: render::Options {
            values: args.values,
            set: args.set,
            limit: Duration::from_secs(args.render_timeout.into()),
        },
        fixing: if args.diff {
            Fixing::Diff
        } else if args.fix {
            Fixing::Write
        } else {
            Fixing::No
        },
        unsafe_fixes: args.unsafe_fixes,
        with_excerpts: args.reporting.format == Format::Human,
        verbose: global.verbose,
    };
    let mut outcome = run.check(&global.progress());
    if outcome.summary.templates > 0 && !render {
        outcome.notes.push("chart templates are checked only when they are rendered: use --render".into());
    }
    if args.unsafe_fixes && run.fixing == Fixing::No {
        outcome.notes.push("--unsafe-fixes does nothing without --fix or --diff".into());
    }
    let code = if let Some(file) = &args.write_baseline {
        if outcome.failures.is_empty() {
            Baseline::write(file, &outcome.diagnostics)?;
            global.note(&format!(
                "Wrote {} to {}.",
                summary::counted(outcome.diagnostics.len(), "finding"),
                file.display()
            ));
        } else {
            outcome.failures.push(Failure::at(file, "not written, since the run was not complete"));
        }
        CLEAN
    } else if args.diff {
        // A patch must keep every byte, so it is made safe only where a terminal would obey some.
        let shown = |diff: &String, is_terminal| {
            if is_terminal { report::multiline(&diff.replace("\r\n", "\n")) } else { diff.clone() }
        };
        global.results(|screen, out| {
            outcome.diffs.iter().try_for_each(|diff| out.write_all(shown(diff, screen.is_terminal).as_bytes()))
        })?;
        global.note(&format!(
            "Would apply {} to {}.",
            summary::counted(outcome.summary.fixed, "fix"),
            summary::counted(outcome.diffs.len(), "file")
        ));
        if outcome.diffs.is_empty() { CLEAN } else { FINDINGS }
    } else {
        present(&outcome, &args.reporting, global)?
    };
    let code = conclude(&outcome, code, global);
    // The process is about to end, which frees many findings sooner than dropping them would.
    std::mem::forget(outcome);
    Ok(code)
}

fn compare(args: Diff, global: &Global) -> Result<u8, Failure> {
    let settings = Workspace::new(flags(args.setup, args.selection)).of_run(std::slice::from_ref(&args.new))?;
    let outcome = diff::diff(args.old, args.new, &walk(args.files)?, &settings, args.reporting.format == Format::Human);
    Ok(conclude(&outcome, present(&outcome, &args.reporting, global)?, global))
}

/// Writes the findings and the summary.
fn present(outcome: &Outcome, reporting: &Reporting, global: &Global) -> Result<u8, Failure> {
    let closing: Vec<_> = [Some(summary::line(outcome)), summary::fixable(outcome)]
        .into_iter()
        .flatten()
        .filter(|_| !global.quiet)
        .collect();
    let write = |screen, out: &mut dyn Write| {
        report::write(reporting.format, outcome, screen, out)?;
        closing.iter().filter(|_| reporting.format == Format::Human).try_for_each(|line| writeln!(out, "{line}"))
    };
    if let Some(fixed) = &outcome.piped {
        // Standard output carries the fixed text.
        global.results(|_, out| out.write_all(fixed))?;
        let _ = write(global.screen(io::stderr().is_terminal()), &mut io::stderr().lock());
    } else {
        global.results(write)?;
    }
    if matches!(reporting.format, Format::Concise | Format::Github) || global.output.is_some() {
        closing.iter().for_each(|line| global.note(line));
    }
    let lowest = match reporting.fail_on {
        FailOn::Error => Severity::Error,
        FailOn::Warning => Severity::Warning,
        FailOn::Info => Severity::Info,
        FailOn::Never => return Ok(CLEAN),
    };
    Ok(if outcome.diagnostics.iter().any(|it| it.finding.severity >= lowest) { FINDINGS } else { CLEAN })
}

/// Writes the log, the notes and the failures. A failure overrides `code`.
fn conclude(outcome: &Outcome, code: u8, global: &Global) -> u8 {
    outcome.log.iter().for_each(|line| global.note(line));
    outcome.notes.iter().for_each(|note| global.note(&format!("note: {note}")));
    outcome.failures.iter().for_each(console::fail);
    if outcome.failures.is_empty() { code } else { FAILED }
}

/// Loads the input of `place` or `evict` for `command`. What was left out is said even if that fails.
fn simulate(
    args: Simulate,
    global: &Global,
    command: fn(&mut World, &Question, &Global) -> Result<(), Failure>,
) -> Result<u8, Failure> {
    let settings = Workspace::new(flags(args.setup, Selection::default())).of_run(&args.paths)?;
    let mut world = World::load(&args.paths, &walk(args.files)?, settings);
    let mut outcome = world.take_outcome();
    outcome.failures.extend(command(&mut world, &args.question, global).err());
    Ok(conclude(&outcome, CLEAN, global))
}

fn place(world: &mut World, question: &Question, global: &Global) -> Result<(), Failure> {
    world.taint(&question.taint, &question.node)?;
    global.results(|screen, out| match question.format {
        Table::Human => placement::table(&world.placements(), world.cluster(), screen, out),
        Table::Json => placement::json(&world.placements(), world.cluster(), out),
    })
}

fn evict(world: &mut World, question: &Question, global: &Global) -> Result<(), Failure> {
    let fates = world.fates(&question.taint, &question.node)?;
    global.results(|screen, out| match question.format {
        Table::Human => timeline::table(&fates, screen, out),
        Table::Json => timeline::json(&fates, out),
    })
}
