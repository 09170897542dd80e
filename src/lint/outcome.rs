//! What a run has found and done.

use super::Diagnostic;
use crate::config::Severity;
use crate::source::Failure;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    pub files: usize,
    pub documents: usize,
    /// Charts and overlays that were rendered.
    pub rendered: usize,
    /// Chart templates, which were skipped.
    pub templates: usize,
    /// CustomResourceDefinitions, which were skipped.
    pub definitions: usize,
    /// Links that lead nowhere, which were skipped.
    pub dangling: usize,
    /// Files that the configuration excludes.
    pub excluded: usize,
    pub suppressed: usize,
    pub baselined: usize,
    pub fixed: usize,
}

impl Summary {
    pub(crate) fn skipped(&self) -> usize {
        self.templates + self.definitions + self.dangling
    }

    pub(super) fn add(&mut self, other: Self) {
        self.files += other.files;
        self.documents += other.documents;
        self.rendered += other.rendered;
        self.templates += other.templates;
        self.definitions += other.definitions;
        self.dangling += other.dangling;
        self.excluded += other.excluded;
        self.suppressed += other.suppressed;
        self.baselined += other.baselined;
        self.fixed += other.fixed;
    }
}

#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    pub summary: Summary,
    /// What could not be done. Any makes the exit code 2.
    pub failures: Vec<Failure>,
    /// What the user should know besides.
    pub notes: Vec<String>,
    /// For `--verbose`.
    pub log: Vec<String>,
    /// For `--diff`: the unified diff of each file.
    pub diffs: Vec<String>,
    /// For `--fix` on standard input: what to write out.
    pub piped: Option<Vec<u8>>,
}

impl Outcome {
    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|it| it.finding.severity == severity).count()
    }

    pub(super) fn add(&mut self, mut other: Self) {
        if self.diagnostics.len() < other.diagnostics.len() {
            std::mem::swap(&mut self.diagnostics, &mut other.diagnostics);
        }
        self.diagnostics.append(&mut other.diagnostics);
        self.summary.add(other.summary);
        self.failures.append(&mut other.failures);
        self.notes.append(&mut other.notes);
        self.log.append(&mut other.log);
        self.diffs.append(&mut other.diffs);
        self.piped = self.piped.take().or(other.piped);
    }

    /// Makes it the same on every run, in whatever order the files were done.
    pub(super) fn sorted(mut self) -> Self {
        self.diagnostics.sort_unstable_by(|one, other| {
            let key = |it: &Diagnostic| (it.region, it.finding.rule);
            let text =
                || (&one.finding.subject, &one.finding.message).cmp(&(&other.finding.subject, &other.finding.message));
            one.path.cmp(&other.path).then_with(|| key(one).cmp(&key(other))).then_with(text)
        });
        self.failures.sort();
        self.failures.dedup();
        for lines in [&mut self.notes, &mut self.log, &mut self.diffs] {
            lines.sort();
            lines.dedup();
        }
        self
    }
}
