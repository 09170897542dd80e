//! Runs Helm and Kustomize on another thread, for one scope at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::SyncSender;

use super::transport::Event;
use crate::config::{Flags, Needs};
use crate::ide::rendered_findings;
use crate::rules::Finding;
use crate::source::{Arrival, Source};

pub(super) struct BackgroundRendering {
    events: SyncSender<Event>,
    /// The roots of the scopes that are to be rendered.
    waiting: BTreeSet<PathBuf>,
    is_running: bool,
    /// By the root of their scope.
    findings: BTreeMap<PathBuf, Vec<Finding>>,
}

impl BackgroundRendering {
    pub(super) fn new(events: SyncSender<Event>) -> Self {
        Self { events, waiting: BTreeSet::new(), is_running: false, findings: BTreeMap::new() }
    }

    pub(super) fn ask_for(&mut self, root: PathBuf, flags: &Flags) {
        self.waiting.insert(root);
        self.start_next(flags);
    }

    /// Drops the findings of the scopes that are no longer `wanted`.
    pub(super) fn keep_only(&mut self, wanted: &BTreeSet<PathBuf>) {
        self.findings.retain(|root, _| wanted.contains(root));
    }

    pub(super) fn has_begun(&self, root: &Path) -> bool {
        self.findings.contains_key(root) || self.waiting.contains(root)
    }

    pub(super) fn finish(&mut self, root: PathBuf, findings: Vec<Finding>, flags: &Flags) {
        self.findings.insert(root, findings.into_iter().filter(is_from_rendering).collect());
        self.is_running = false;
        self.start_next(flags);
    }

    fn start_next(&mut self, flags: &Flags) {
        if !self.is_running
            && let Some(root) = self.waiting.pop_first()
        {
            self.is_running = true;
            self.findings.entry(root.clone()).or_default();
            let (events, flags) = (self.events.clone(), flags.clone());
            std::thread::spawn(move || {
                // Threads that wait for Helm must not be those that the buffers are checked on.
                let render = || rendered_findings(&root, flags);
                let outcome =
                    rayon::ThreadPoolBuilder::new().build().map(|pool| pool.install(render)).unwrap_or_default();
                // It fails only if the server has ended.
                let _ = events.send(Event::Rendered(root, Box::new(outcome)));
            });
        }
    }

    pub(super) fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.values().flatten()
    }

    /// Those in the file of `source`, while it has the text that was rendered.
    pub(super) fn findings_in<'r>(&'r self, source: &'r Source) -> impl Iterator<Item = &'r Finding> {
        let is_there = |place: &Source| {
            place.path() == source.path() && place.text() == source.text().trim_start_matches('\u{feff}')
        };
        self.findings().filter(move |finding| is_there(&finding.place.source))
    }
}

/// The others are found as the user types, and so are never out of date.
fn is_from_rendering(finding: &Finding) -> bool {
    let is_traced = finding.sighting.as_ref().is_some_and(|own| own.output.source.file().arrival == Arrival::Rendered);
    is_traced || matches!(finding.rule.page().needs, Needs::Render | Needs::Probe)
}
