//! `taintlint check`: the walk, and the files that it finds, in parallel.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::render::{self, Traced};
use super::{Diagnostic, Outcome, Settings, Source, Workspace, fix};
use crate::config::{Flags, Rendering};
use crate::extract::{self, Manifest};
use crate::rules::{Finding, invalid_yaml};
use crate::source::text::{self, ReadError, Text};
use crate::source::walk::{File, Found, Walk};
use crate::source::{self, Failure, Span};

/// Files are handed to the threads this many at a time, while the walk goes on.
const BATCH: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Fixing {
    #[default]
    No,
    Write,
    Diff,
}

#[derive(Clone, Default)]
pub(crate) struct Run {
    pub paths: Vec<PathBuf>,
    /// What standard input is called.
    pub stdin_name: Option<PathBuf>,
    pub walk: Walk,
    pub flags: Flags,
    pub render: render::Options,
    pub fixing: Fixing,
    pub unsafe_fixes: bool,
    pub with_excerpts: bool,
    pub verbose: bool,
}

/// Told of work as it is found and as it is done.
pub(crate) trait Progress: Sync {
    fn found(&self, count: usize);
    fn done(&self, count: usize);
}

/// A file with the settings that hold for it.
pub(super) struct Job {
    pub file: File,
    pub settings: Arc<Settings>,
}

pub(super) fn empty_input() -> Failure {
    Failure("standard input holds no documents; did the command before the pipe fail?".into())
}

impl Run {
    pub(crate) fn check(&self, progress: &dyn Progress) -> Outcome {
        let outcome = self.pass(progress);
        if !(self.flags.rendering > Rendering::Off) || self.fixing != Fixing::Write || outcome.summary.fixed == 0 {
            return outcome;
        }
        // What is left of the rendered findings shows only when the fixed files are rendered again.
        let mut after = Self { fixing: Fixing::No, ..self.clone() }.pass(progress);
        after.summary.fixed = outcome.summary.fixed;
        after.failures.extend(outcome.failures);
        after.sorted()
    }

    fn pass(&self, progress: &dyn Progress) -> Outcome {
        let mut workspace = Workspace::new(self.flags.clone());
        let (mut outcome, mut traced) = (Outcome::default(), Traced::default());
        let mut held = Vec::new();
        if self.flags.rendering > Rendering::Off {
            self.find(&mut workspace, &mut outcome, |job| held.push(job));
            traced = render::run(&self.render, &mut held, &mut workspace, progress, &mut outcome);
        }
        let results = Mutex::new(Outcome::default());
        let work = |batch: Vec<Job>| {
            let mut done = Outcome::default();
            batch.iter().for_each(|job| self.check_file(job, &traced, &mut done));
            results.lock().unwrap_or_else(PoisonError::into_inner).add(done);
            progress.done(batch.len());
        };
        let mut batch = Vec::new();
        if let [path] = &self.paths[..]
            && !(self.flags.rendering > Rendering::Off)
            && !path.is_dir()
        {
            // One file, as from a hook or an editor, need not wait for threads to start.
            self.find(&mut workspace, &mut outcome, |job| work(vec![job]));
        } else {
            rayon::scope(|scope| {
                let spawn = |batch: Vec<Job>| {
                    progress.found(batch.len());
                    scope.spawn(|_| work(batch));
                };
                let take = |job: Job| {
                    let is_named = job.file.is_named;
                    batch.push(job);
                    if batch.len() == BATCH || is_named {
                        spawn(std::mem::take(&mut batch));
                    }
                };
                if self.flags.rendering > Rendering::Off {
                    held.into_iter().for_each(take)
                } else {
                    self.find(&mut workspace, &mut outcome, take)
                }
                spawn(batch);
            });
        }
        outcome.add(results.into_inner().unwrap_or_else(PoisonError::into_inner));
        let summary = outcome.summary;
        if summary.files + summary.skipped() + summary.excluded == 0 && outcome.failures.is_empty() {
            // With nothing to check, a fault in the configuration or the flags would otherwise pass.
            outcome.failures.extend(workspace.of_run(&self.paths).err());
            outcome.notes.push("found no YAML or JSON manifests to check".into());
        }
        outcome.sorted()
    }

    fn find(&self, workspace: &mut Workspace, outcome: &mut Outcome, mut take: impl FnMut(Job)) {
        self.walk.run(&self.paths, |found| match found {
            Found::File(mut file) => {
                if let Some(name) = self.stdin_name.as_ref().filter(|_| text::is_stdin(&file.path)) {
                    file = File { path: file.path, ..File::named(name) };
                }
                match workspace.of_file(&file.absolute) {
                    Ok(settings) => take(Job { file, settings }),
                    Err(failure) => outcome.failures.push(failure),
                }
            }
            Found::Dangling(file) => {
                outcome.summary.dangling += 1;
                outcome.notes.push(format!("{}: skipped, since the link leads nowhere", file.path.display()));
            }
            Found::Unreadable(path, failure) => {
                let is_excluded = workspace.of_file(&path).is_ok_and(|settings| settings.options.excludes(&path, true));
                outcome.failures.extend((!is_excluded).then_some(failure));
            }
        });
    }

    fn name(&self, file: &File) -> String {
        self.stdin_name.as_deref().filter(|_| text::is_stdin(&file.path)).map_or_else(|| file.name(), source::slashed)
    }

    fn check_file(&self, job: &Job, traced: &Traced, out: &mut Outcome) {
        /// A buffer that has grown past this is not kept for the next file.
        const KEPT: usize = 8 << 20;
        thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });

        let Job { file, settings } = job;
        let is_stdin = text::is_stdin(&file.path);
        let is_excluded = settings.options.excludes(&file.absolute, false) && (!is_stdin || self.stdin_name.is_some());
        let mut bytes = BUFFER.take();
        if is_excluded && !is_stdin {
            out.summary.excluded += 1;
        } else if file.is_template && !file.is_named && traced.findings(file).is_empty() {
            self.skip_template(file, traced, out);
        } else {
            match text::read_into(&file.path, &mut bytes) {
                Ok(()) if is_excluded => out.summary.excluded += 1,
                Ok(()) => self.check_bytes(job, &bytes, traced, out),
                Err(error @ ReadError::TooLarge) => self.refuse(job, &error.to_string(), true, out),
                Err(error) => out.failures.push(Failure::at(&file.path, error)),
            }
            if is_stdin && self.fixing == Fixing::Write {
                out.piped.get_or_insert_with(|| bytes.clone());
            }
        }
        if bytes.capacity() <= KEPT {
            BUFFER.set(bytes);
        }
    }

    fn skip_template(&self, file: &File, traced: &Traced, out: &mut Outcome) {
        if !traced.is_part(file) {
            out.summary.templates += 1;
            out.log.extend(self.verbose.then(|| format!("{}: skipped, a chart template", self.name(file))));
        }
    }

    /// Reports a file that holds no text to check.
    fn refuse(&self, Job { file, settings }: &Job, cause: &str, matters: bool, out: &mut Outcome) {
        let findings = vec![invalid_yaml::unreadable(Span::default(), cause, matters)];
        let findings =
            settings.sift(Source::named(&file.absolute, ""), &Manifest::default(), findings, None, &mut out.summary);
        out.summary.files += 1;
        out.diagnostics.extend(Diagnostic::all(findings, &self.name(file), "", false));
    }

    fn check_bytes(&self, job: &Job, bytes: &[u8], traced: &Traced, out: &mut Outcome) {
        let (Job { file, settings }, decoded) = (job, Text::decode(bytes));
        let text = &*decoded.text;
        if decoded.is_binary() {
            let matters = file.is_named || extract::is_relevant(&text.replace('\0', ""));
            return self.refuse(job, "the file is binary, or UTF-16 without a byte order mark", matters, out);
        } else if !file.is_named && file.is_json() && !text.contains("apiVersion") && !text.contains("olerations") {
            return;
        }
        let source = Source { path: &file.absolute, text, is_named: file.is_named, is_part: traced.is_part(file) };
        let mut findings = if file.is_unrendered(text) {
            self.skip_template(file, traced, out);
            settings.sift(source, &Manifest::default(), traced.findings(file).to_vec(), None, &mut out.summary)
        } else {
            let (findings, summary) = settings.check(source, traced.findings(file));
            out.summary.add(summary);
            out.summary.files += 1;
            out.log.extend(
                self.verbose.then(|| format!("{}: checked, documents: {}", self.name(file), summary.documents)),
            );
            match summary.documents + summary.definitions {
                0 if text::is_stdin(&file.path) => out.failures.push(empty_input()),
                0 if file.is_named => out.notes.push(format!("{}: holds no documents", self.name(file))),
                _ => {}
            }
            findings
        };
        let fixed =
            (self.fixing != Fixing::No).then(|| self.fix(job, source, &decoded, bytes, &findings, out)).flatten();
        if let Some(text) = &fixed {
            findings = settings.check(Source { text, ..source }, &[]).0;
        }
        if !findings.is_empty() {
            out.diagnostics.append(&mut Diagnostic::all(
                findings,
                &self.name(file),
                fixed.as_deref().unwrap_or(text),
                self.with_excerpts,
            ));
        }
    }

    /// Writes or shows the fixes. Returns the text that the file now has, if it changed.
    fn fix(
        &self,
        job: &Job,
        source: Source,
        decoded: &Text,
        old: &[u8],
        findings: &[Finding],
        out: &mut Outcome,
    ) -> Option<String> {
        let name = self.name(&job.file);
        let left = |why: &dyn std::fmt::Display| format!("{name}: not fixed: {why}");
        let fixed = fix::fix(&job.settings, source, findings, self.unsafe_fixes)
            .map_err(|doubt| out.notes.push(left(&doubt)))
            .ok()??;
        let Some(new) = decoded.encode(&fixed.text) else {
            out.notes.push(left(&"it is not valid UTF-8, so other bytes would change"));
            return None;
        };
        if self.fixing == Fixing::Diff {
            let diff = similar::TextDiff::from_lines(source.text, &fixed.text);
            let name: String = name.chars().map(super::printable).collect();
            out.diffs.push(diff.unified_diff().header(&name, &name).to_string());
        } else if text::is_stdin(&job.file.path) {
            out.piped = Some(new);
        } else if let Err(error) = text::replace(Path::new(&job.file.path), old, &new) {
            out.failures.push(Failure(left(&error)));
            return None;
        }
        out.summary.fixed += fixed.count;
        (self.fixing == Fixing::Write).then_some(fixed.text)
    }
}
