//! Standard output for results; standard error for notes, failures and progress.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clap::ColorChoice;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::args::Global;
use super::overwrite;
use crate::build::Progress;
use crate::report::{Screen, inline};
use crate::source::Failure;
use crate::workspace::Workspace;

/// In columns, where the output goes to no terminal.
const USUAL_WIDTH: usize = 100;
const LEAST_WIDTH: usize = 40;

impl Global {
    pub(super) fn screen(&self, is_terminal: bool) -> Screen {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let color = match self.color {
            ColorChoice::Auto => !is_set("NO_COLOR") && is_terminal && !is_dumb,
            choice => choice == ColorChoice::Always,
        };
        let measured = || Some(terminal_size::terminal_size().filter(|_| is_terminal)?.0.0.into());
        let width = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).or_else(measured);
        Screen { color, is_terminal, width: width.unwrap_or(USUAL_WIDTH).max(LEAST_WIDTH) }
    }

    /// Hands `write` the place for results. A reader that has gone, as after `| head`, is no failure.
    pub(super) fn results(&self, write: impl FnOnce(Screen, &mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        let finish = |screen, out: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(1 << 16, out);
            write(screen, &mut out).and_then(|()| out.flush())
        };
        match self.output.as_ref().filter(|path| path.as_os_str() != "-") {
            Some(path) => File::create(path)
                .and_then(|mut file| finish(self.screen(false), &mut file))
                .map_err(|error| Failure::at(path, format!("cannot write it: {error}"))),
            None => match finish(self.screen(io::stdout().is_terminal()), &mut io::stdout().lock()) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                    READER_LEFT.get_or_init(|| ());
                    Ok(())
                }
                result => result.map_err(|error| Failure(format!("cannot write the results: {error}"))),
            },
        }
    }

    /// Fails if the results would be written over something that `workspace` has read.
    pub(super) fn spare_inputs(&self, workspace: &Workspace) -> Result<(), Failure> {
        self.output.as_ref().map_or(Ok(()), |output| overwrite::check_output(output, &workspace.files))
    }

    pub(super) fn note(&self, text: &str) {
        if !self.quiet && READER_LEFT.get().is_none() {
            say(text);
        }
    }

    pub(super) fn progress(&self) -> Bar {
        let start = (!self.quiet && io::stderr().is_terminal()).then(Instant::now);
        Bar { start, ..Bar::default() }
    }
}

static READER_LEFT: OnceLock<()> = OnceLock::new();

fn say(text: &str) {
    // If standard error is closed too, there is nowhere left to say so.
    let _ = writeln!(io::stderr().lock(), "{}", inline(text));
}

pub(super) fn fail(failure: &Failure) {
    say(&format!("error: {failure}"));
}

/// A progress bar that shows only once a run has taken a while.
#[derive(Default)]
pub(super) struct Bar {
    /// `None` if it is never to show.
    start: Option<Instant>,
    found: AtomicU64,
    done: AtomicU64,
    shown: OnceLock<ProgressBar>,
}

impl Bar {
    fn update(&self) {
        if self.start.is_some_and(|start| start.elapsed() > Duration::from_millis(500)) {
            let bar = self.shown.get_or_init(|| {
                let style = ProgressStyle::with_template("Checking {wide_bar} {pos}/{len}")
                    .unwrap_or_else(|_| ProgressStyle::default_bar());
                ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
            });
            bar.set_length(self.found.load(Relaxed));
            bar.set_position(self.done.load(Relaxed));
        }
    }
}

impl Progress for Bar {
    fn found(&self, count: usize) {
        self.found.fetch_add(count as u64, Relaxed);
    }

    fn done(&self, count: usize) {
        let is_last = self.done.fetch_add(count as u64, Relaxed) + count as u64 >= self.found.load(Relaxed);
        if !is_last || self.shown.get().is_some() {
            self.update();
        }
    }
}
