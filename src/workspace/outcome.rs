//! What a run has found and done.

use crate::clusters::{Cluster, WorkloadRef};
use crate::config::Severity;
use crate::kube::{Resource, Str};
use crate::rules::{Finding, Move, UnjudgedList};
use crate::source::{Failure, Location};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    pub files: usize,
    pub documents: usize,
    /// Charts and overlays that were rendered.
    pub rendered: usize,
    /// CustomResourceDefinitions, which were skipped.
    pub definitions: usize,
    /// Links that lead nowhere, which were skipped.
    pub dangling: usize,
    /// Files with a document that cannot be read and cannot bear on placement, which was skipped.
    pub foreign: usize,
    /// Files that the configuration excludes.
    pub excluded: usize,
    pub suppressed: usize,
    pub baselined: usize,
    pub fixed: usize,
}

impl Summary {
    pub(crate) fn skipped(&self) -> usize {
        self.definitions + self.dangling + self.foreign
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.files += other.files;
        self.documents += other.documents;
        self.rendered += other.rendered;
        self.definitions += other.definitions;
        self.dangling += other.dangling;
        self.foreign += other.foreign;
        self.excluded += other.excluded;
        self.suppressed += other.suppressed;
        self.baselined += other.baselined;
        self.fixed += other.fixed;
    }
}

/// How much a run had to judge.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub clusters: usize,
    pub pools: usize,
    pub workloads: usize,
}

/// Which lists of tolerations and taints were held against the other side.
#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage {
    pub judged: usize,
    pub unjudged: Vec<UnjudgedList>,
}

/// A file or a folder that was not read, or not all of it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub(crate) struct Skipped {
    pub path: String,
    pub reason: String,
}

/// A workload that a change moves within one cluster.
#[derive(Clone, Debug)]
pub(crate) struct Moved {
    pub resource: Resource,
    pub component: Option<String>,
    pub head: Location,
    pub cluster: Option<Str>,
    pub moves: Vec<Move>,
    /// The change gives it an error or a warning.
    pub is_harmful: bool,
}

impl Moved {
    pub(crate) fn new(workload_ref: WorkloadRef, cluster: &Cluster, moves: Vec<Move>) -> Self {
        let (resource, component) = (workload_ref.identity().into_owned(), workload_ref.component().map(String::from));
        Self { resource, component, head: workload_ref.head(), cluster: cluster.title(), moves, is_harmful: false }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    /// By file, then by position.
    pub findings: Vec<Finding>,
    /// Set by `diff`.
    pub moved: Option<Vec<Moved>>,
    pub summary: Summary,
    /// Set by the commands that judge all there is.
    pub counts: Option<Counts>,
    /// Set by `check` and `inventory`.
    pub coverage: Coverage,
    /// The files that mention taints or tolerations, and could not be read.
    pub unread: Vec<Skipped>,
    /// What else was passed over: charts that were not rendered, and blocks of Terraform that are not known.
    pub passed: Vec<Skipped>,
    /// What could not be done. Any makes the exit code 2.
    pub failures: Vec<Failure>,
    /// What the user should know besides.
    pub notes: Vec<String>,
    /// For `--verbose`.
    pub log: Vec<String>,
}

impl Outcome {
    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// How many files [`Self::unread`] is about.
    pub(crate) fn unread_files(&self) -> usize {
        self.unread.chunk_by(|one, other| one.path == other.path).count()
    }

    pub(crate) fn add(&mut self, mut other: Self) {
        self.counts = other.counts.or(self.counts);
        self.passed.append(&mut other.passed);
        self.findings.append(&mut other.findings);
        self.summary.add(other.summary);
        self.unread.append(&mut other.unread);
        self.failures.append(&mut other.failures);
        self.notes.append(&mut other.notes);
        self.log.append(&mut other.log);
    }

    /// Makes it the same on every run, in whatever order the files were done.
    pub(crate) fn sorted(mut self) -> Self {
        for list in [&mut self.unread, &mut self.passed] {
            list.sort();
            list.dedup();
        }
        self.failures.sort();
        self.failures.dedup();
        for lines in [&mut self.notes, &mut self.log] {
            lines.sort();
            lines.dedup();
        }
        self
    }
}
