//! Reads the files of a run in parallel, and keeps those that have something to judge.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::input::Input;
use super::{Outcome, Progress, Setup, code, reading};
use crate::deploy;
use crate::extract::{Gist, MAX_COMPONENTS, control_plane};
use crate::kube::ControlPlane;
use crate::source::{Arrival, File, Files, Remark};

/// Files are handed to the threads this many at a time, while the walk goes on.
const FILES_PER_TASK: usize = 16;

/// A file to read, with the setup that holds for it.
#[derive(Clone)]
pub(super) struct Job {
    pub file: File,
    pub setup: Arc<Setup>,
}

/// What has been read so far.
#[derive(Default)]
pub(super) struct Haul {
    pub inputs: Vec<Input>,
    /// The chart templates, which only Helm can read.
    pub templates: Vec<File>,
    pub kustomizations: Vec<Job>,
    pub dropped: Vec<(OsString, Remark)>,
    pub signs: Vec<(PathBuf, ControlPlane)>,
    pub outcome: Outcome,
}

#[derive(Clone, Copy)]
pub(super) struct Hauler<'a> {
    pub files: &'a Files,
    pub progress: &'a dyn Progress,
    pub verbose: bool,
    /// The workloads in these files are of no interest, only what bears on those of others.
    pub wants_only_surroundings: bool,
}

impl Hauler<'_> {
    /// Reads each job that `find` gives, while it goes on finding more.
    pub(super) fn read_all(self, find: impl FnOnce(&mut dyn FnMut(Job)) + Send) -> Haul {
        let total = Mutex::new(Haul::default());
        let work = |batch: Vec<Job>| {
            let (count, mut haul) = (batch.len(), Haul::default());
            for job in batch {
                self.read(job, &mut haul);
            }
            let mut total = total.lock().unwrap_or_else(PoisonError::into_inner);
            total.inputs.append(&mut haul.inputs);
            total.templates.append(&mut haul.templates);
            total.kustomizations.append(&mut haul.kustomizations);
            total.dropped.append(&mut haul.dropped);
            total.signs.append(&mut haul.signs);
            total.outcome.add(haul.outcome);
            self.progress.done(count);
        };
        rayon::scope_fifo(|scope| {
            let spawn = |batch: Vec<Job>| {
                self.progress.found(batch.len());
                scope.spawn_fifo(|_| work(batch));
            };
            let mut batch = Vec::new();
            find(&mut |job| {
                // What the user names may be large, and is worth a thread of its own.
                let is_named = job.file.is_asked_for();
                batch.push(job);
                if batch.len() == FILES_PER_TASK || is_named {
                    spawn(std::mem::take(&mut batch));
                }
            });
            spawn(batch);
        });
        total.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn read(self, Job { file, setup }: Job, haul: &mut Haul) {
        if file.is_code() {
            let Some(Ok(source)) = (!code::is_vendored(&file)).then(|| self.files.read(&file)) else { return };
            haul.signs.extend(control_plane(source.text()).map(|sign| (file.path, sign)));
            return haul.outcome.unread.extend(code::passed(&source));
        }
        // This much is known without reading it.
        if file.in_templates && !file.is_asked_for() {
            // A chart's helpers render nothing by themselves.
            return haul.templates.extend((!file.is_template()).then_some(file));
        }
        if deploy::is_kustomization(&file) {
            haul.kustomizations.push(Job { file: file.clone(), setup: setup.clone() });
        }
        let (outcome, mut gist) = (&mut haul.outcome, Gist::Surroundings);
        let is_wanted = |text: &str| {
            if self.wants_only_surroundings {
                gist = Gist::of(&file, text, &setup.settings);
            }
            if gist != Gist::Surroundings || file.is_template() || file.is_json() {
                haul.signs.extend(control_plane(text).map(|sign| (file.path.clone(), sign)));
            }
            gist == Gist::Surroundings
        };
        let remark = |has_data| if has_data { Remark::HasData } else { Remark::Barren };
        let manifest = match reading::read_if(&file, &setup.settings, self.files, is_wanted) {
            Ok(Some(manifest)) => manifest,
            Ok(None) => return haul.dropped.push((file.path.into(), remark(gist == Gist::Data))),
            Err(failure) => return outcome.failures.push(failure),
        };
        if reading::is_left_to_helm(&manifest.source) {
            return haul.templates.push(file);
        }
        haul.signs.extend(manifest.control_plane.map(|sign| (file.path.clone(), sign)));
        let skipped = reading::skipped(&manifest);
        outcome.summary.foreign += usize::from(skipped.is_some());
        outcome.log.extend(
            skipped.iter().filter(|_| self.verbose).map(|own| format!("{}: skipped, {}", own.path, own.reason)),
        );
        let is_all_skipped = skipped.is_some()
            && manifest.documents <= manifest.unread.len()
            && manifest.relevant_unread().next().is_none();
        outcome.passed.extend(skipped);
        if is_all_skipped && manifest.objects.is_empty() && manifest.plan.is_none() {
            return;
        }
        outcome.summary.files += 1;
        outcome.summary.documents += manifest.documents;
        outcome.summary.definitions += manifest.definitions;
        outcome.failures.extend(reading::empty_pipe(&manifest));
        outcome.unread.extend(reading::passed(&manifest));
        if manifest.objects.iter().any(|object| object.has_too_many_components) {
            let limit = format!("it is past the limit of {MAX_COMPONENTS} components in a document");
            outcome.notes.push(format!("{}: not placed, since {limit}", file.name()));
        }
        if file.arrival == Arrival::Named && reading::holds_nothing(&manifest) {
            outcome.notes.push(format!("{}: holds no documents", file.name()));
        }
        if self.verbose {
            outcome.log.push(format!("{}: checked, documents: {}", file.name(), manifest.documents));
        }
        if manifest.is_empty() {
            haul.dropped.push((file.path.into(), remark(manifest.has_data)));
        } else {
            haul.inputs.push(Input::new(manifest, setup));
        }
    }
}
