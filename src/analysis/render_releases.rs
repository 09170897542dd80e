//! `--render` for releases: renders each whose chart is at hand, and then those that its output declares in turn.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::assembled::{self, Assembled};
use super::input::{Input, Making};
use super::rendered::Rendered;
use super::retraced::retrace;
use super::{Progress, Snapshot, traced, verdict};
use crate::config::{Blame, Installation, Severity};
use crate::deploy::helm::{Chart, ChartFolder, Store};
use crate::deploy::releases::{Release, Seen};
use crate::deploy::{Locus, RenderOptions, Renderer};
use crate::extract::Manifest;
use crate::rules::{Finding, Related, unapplied_patch};
use crate::source::{Failure, Location, Source, shown};

/// How many releases deep an app of apps is followed.
const MAX_NESTING: usize = 4;

pub(super) struct Releases<'a> {
    snapshot: &'a Snapshot,
    options: &'a RenderOptions,
    progress: &'a dyn Progress,
    /// By the folders of `--chart-dir`.
    stores: HashMap<Vec<PathBuf>, Store>,
    /// By the folder or the archive.
    folders: HashMap<PathBuf, ChartFolder>,
    /// The charts whose output declares releases, by that output.
    outer: HashMap<Source, Arc<Chart>>,
    pub done: Rendered,
}

/// The releases that differ only in where they go.
struct Task<'s> {
    installation: Installation,
    values: Source,
    streams: Vec<&'s Input>,
}

impl<'a> Releases<'a> {
    pub(super) fn new(snapshot: &'a Snapshot, options: &'a RenderOptions, progress: &'a dyn Progress) -> Self {
        let (stores, folders, outer, done) = Default::default();
        Self { snapshot, options, progress, stores, folders, outer, done }
    }

    /// Renders the releases of some `streams`.
    pub(super) fn render(&mut self, streams: &[&Input], depth: usize) {
        let (tasks, mut nesting) = (self.tasks(streams), Vec::new());
        self.progress.found(tasks.len());
        let results: Vec<_> = tasks.par_iter().with_max_len(1).map(|task| self.run(task)).collect();
        for (chart, done) in results {
            if let Some(chart) = chart.filter(|chart| chart.output.deploys()) {
                let outputs = done.outputs.iter().filter(|output| Arc::ptr_eq(&output.manifest, &chart.output));
                nesting.extend(outputs.map(|output| (chart.clone(), output.clone())));
            }
            self.done.add(done);
        }
        self.follow(nesting, depth + 1);
    }

    /// Takes up the releases that some charts have rendered.
    pub(super) fn follow(&mut self, nesting: Vec<(Arc<Chart>, Input)>, depth: usize) {
        if nesting.is_empty() {
            return;
        } else if depth > MAX_NESTING {
            let chart = shown(&nesting[0].0.release.path).display();
            let note =
                format!("{chart}: what is past the limit of {MAX_NESTING} levels in an app of apps was not checked");
            return self.done.outcome.notes.push(note);
        }
        let (mut streams, mut lost) = (Vec::new(), Vec::new());
        for (chart, output) in nesting {
            let mut found = Assembled::of(&[&output], &self.snapshot.evaluating);
            self.outer.insert(chart.output.source.clone(), chart);
            // An app of apps often lists itself.
            let is_new = |release: &Release| {
                !release.is_plain
                    && output.release().is_none_or(|own| (own.name(), &own.chart) != (release.name(), &release.chart))
            };
            streams.extend(
                found.streams.into_iter().filter(|stream| stream.release().is_none_or(|release| is_new(release))),
            );
            lost.append(&mut found.lost);
        }
        self.render(&Vec::from_iter(&streams), depth);
        streams.retain(|stream| !self.done.replaces(stream));
        lost.retain(|lost| !self.done.knows_better(lost));
        let findings = streams
            .iter()
            .flat_map(|stream| self.judge_stream(stream))
            .chain(lost.into_iter().map(|lost| lost.finding));
        let findings: Vec<_> = findings.map(|finding| self.settled(finding)).collect();
        self.done.findings.extend(findings);
        let streams: Vec<_> = streams.iter().map(|stream| self.listed(stream.manifest.clone(), stream, None)).collect();
        self.done.outputs.extend(streams);
    }

    fn tasks<'s>(&mut self, streams: &[&'s Input]) -> Vec<Task<'s>> {
        let (mut tasks, mut seen) = (BTreeMap::new(), HashSet::new());
        for &stream in streams {
            let Some(release) = stream.release().filter(|own| !own.is_plain && seen.insert(Arc::as_ptr(own))) else {
                continue;
            };
            // The catalogue tells which lists an unknown layer leaves sure. Helm's output does not.
            if release.chart.folder.is_none()
                && stream.seen() == Some(Seen::Catalogue)
                && !release.values.gaps.is_empty()
            {
                continue;
            }
            let Some(path) = self.folder_of(release, &stream.setup.settings.chart_dirs) else { continue };
            let (name, namespace) = (release.name_for_helm(), release.namespace_for_helm());
            let values = release.values_for_helm();
            let layers: BTreeSet<_> = values.origins().map(|layer| layer.path().to_owned()).collect();
            let key = (
                release.head.to_string(),
                path.clone(),
                name.clone(),
                namespace.clone(),
                values.text().to_owned(),
                layers,
            );
            let installation = Installation { path, name, namespace, ..Installation::default() };
            tasks.entry(key).or_insert(Task { installation, values, streams: Vec::new() }).streams.push(stream);
        }
        tasks.into_values().collect()
    }

    fn folder_of(&mut self, release: &Release, chart_dirs: &[PathBuf]) -> Option<PathBuf> {
        if release.chart.folder.is_some() || release.is_add_on() {
            return release.chart.folder.clone();
        }
        let (files, failures) = (&self.snapshot.evaluating.files, &mut self.done.outcome.failures);
        let store = self.stores.entry(chart_dirs.to_vec()).or_insert_with(|| {
            Store::new(chart_dirs, files).map_err(|failure| failures.push(failure)).unwrap_or_default()
        });
        let path = store.find(&release.chart)?;
        if !self.folders.contains_key(path) {
            self.folders.insert(
                path.to_owned(),
                ChartFolder::open(path, files).map_err(|failure| failures.push(failure)).ok()?,
            );
        }
        Some(self.folders[path].path.clone())
    }

    fn run(&self, Task { installation, values, streams }: &Task) -> (Option<Arc<Chart>>, Rendered) {
        let (mut done, files) = (Rendered::default(), &self.snapshot.evaluating.files);
        let Some((first, release)) = streams.first().and_then(|first| Some((first, first.release()?))) else {
            return (None, done);
        };
        let chart = Chart::render(
            installation,
            Some(values.clone()),
            Renderer { options: self.options, files, settings: &first.setup.settings },
        );
        self.progress.done(1);
        let chart = match chart {
            Ok(Some(chart)) => Arc::new(chart),
            Ok(None) => return (None, done),
            Err(failure) => {
                let what = format!("{}: release {}", self.outward(&release.head), release.name().unwrap_or_default());
                // Somebody else's chart may be of another version, or get more values from a module of Terraform.
                let is_described = release.chart.folder.is_none() && first.seen() == Some(Seen::Catalogue);
                if release.is_fully_known() && !is_described || failure.0.contains("is not on PATH") {
                    done.outcome.failures.push(Failure(format!("{what}: {failure}")));
                } else {
                    let why = if is_described {
                        "so it is judged by the catalogue"
                    } else {
                        "perhaps for the values that are not known"
                    };
                    done.outcome.notes.push(format!("{what} is not rendered, {why}: {failure}"));
                }
                done.charts.insert(installation.path.clone());
                return (None, done);
            }
        };
        done.outcome.summary.rendered = 1;
        done.charts.insert(installation.path.clone());
        done.parts = chart.templates.keys().cloned().collect();
        for stream in streams {
            self.judge(&chart, stream, &mut done);
            let layers: HashSet<_> = values.origins().filter(|source| source.file().is_written()).cloned().collect();
            // A chart without pods, such as an app of apps, has no say in whether a list arrives.
            if chart.has_pods() { &mut done.values } else { &mut done.handed_on }.extend(layers);
        }
        let head = self.outward(&release.head);
        traced::note_origins(&chart.output, Some(&head), |locus| {
            let place = self.outward(&chart.trace_copy(locus));
            let is_foreign = release.chart.folder.is_none() && place.source.path().starts_with(&installation.path);
            if is_foreign || !place.source.file().is_written() { head.clone() } else { place }
        });
        (Some(chart), done)
    }

    fn judge(&self, chart: &Chart, stream: &Input, done: &mut Rendered) {
        let Some(release) = stream.release() else { return };
        let (moved, patched) = release.post_render(&chart.output);
        let input_of = |manifest: &Arc<Manifest>| Input {
            superseded: moved.iter().copied().collect(),
            ..self.listed(manifest.clone(), stream, Some(Seen::Rendered))
        };
        let is_in_doubt = release.may_be_placed_otherwise();
        let holds = |finding: &Finding| {
            let is_unknown = finding.rule.page().about_unknown && finding.severity == Severity::Info;
            !(is_unknown || is_in_doubt && finding.is_about_placement())
        };
        let check = |manifest: &Arc<Manifest>| {
            let input = input_of(manifest);
            verdict::judge(&input, &self.snapshot.destination_of(&input)).into_iter().filter(holds).collect()
        };
        let mut traced = traced::judge_chart(chart, check(&chart.output), &check);
        let is_ours = release.chart.folder.is_some();
        done.outcome.notes.extend(traced.notes.drain(..).filter(|_| is_ours));
        let findings = traced.findings.into_iter().filter_map(|finding| in_release(finding, release, chart));
        done.findings.extend(findings.map(|finding| self.settled(finding)));
        if let Some(patched) = patched.map(|patched| assembled::read(patched, &release.route, Some(release), stream)) {
            done.findings
                .extend(self.judge_stream(&patched).into_iter().filter(holds).map(|finding| self.settled(finding)));
            done.outputs.push(self.listed(patched.manifest.clone(), &patched, None));
        }
        if release.is_fully_known() && chart.note().is_none() {
            done.findings.extend(
                release
                    .idle_patches(&chart.output)
                    .iter()
                    .map(|patch| self.settled(unapplied_patch::check_outer(patch))),
            );
        }
        done.outputs.push(input_of(&chart.output));
        done.releases.push(release.clone());
    }

    /// The findings of a stream, each in a file or in the output of an outer chart.
    fn judge_stream(&self, stream: &Input) -> Vec<Finding> {
        let findings = verdict::judge(stream, &self.snapshot.destination_of(stream));
        if findings.is_empty() {
            return findings;
        }
        let mut files = self.snapshot.files();
        files.extend(self.outer.values().map(|chart| (&chart.output.source, &*chart.output)));
        retrace(findings, std::slice::from_ref(stream), &files)
    }

    /// `manifest` as the workloads of the release of `stream`, which starts at a place in a file.
    fn listed(&self, manifest: Arc<Manifest>, stream: &Input, seen: Option<Seen>) -> Input {
        let making = stream.making.as_deref().map(|making| {
            let release =
                making.release.as_ref().map(|release| Arc::new(release.starting_at(self.outward(&release.head))));
            Arc::new(Making { release, seen: seen.unwrap_or(making.seen), ..making.clone() })
        });
        Input { making, ..Input::new(manifest, stream.setup.clone()) }
    }

    fn settled(&self, finding: Finding) -> Finding {
        let related =
            finding.related.iter().map(|related| Related { place: self.outward(&related.place), ..*related }).collect();
        match self.outward(&finding.place) {
            place if place == finding.place => Finding { related, ..finding },
            place => Finding { place, related, fix: None, object: None, ..finding },
        }
    }

    /// Where something in merged values, or in the output of an outer chart, was written.
    fn outward(&self, place: &Location) -> Location {
        let place = place.origin();
        let Some(chart) = self.outer.get(&place.source) else { return place };
        let object =
            chart.output.objects.iter().find(|object| object.span.contains(place.span)).map(|object| &**object);
        let locus = Locus::new(
            &place,
            Blame::default(),
            object,
            Some("."),
            object.and_then(|object| object.template.as_deref()),
        );
        self.outward(&chart.trace_copy(&locus))
    }
}

/// What a release can mend stands in the release. The other faults of somebody else's chart count only if they stop it.
fn in_release(finding: Finding, release: &Release, chart: &Chart) -> Option<Finding> {
    let (head, is_ours) = (release.head.clone(), release.chart.folder.is_some());
    let is_in =
        |place: &Location, folder: &Path| place.source.file().is_written() && place.source.path().starts_with(folder);
    let is_in_chart = is_in(&finding.place, &chart.release.path) || finding.place.origin().source.file().is_computed();
    if is_in_chart && (!is_ours || chart.leaves_open(&finding.place)) {
        let is_relevant = finding.remedy.is_some() || finding.severity == Severity::Error;
        let reads =
            chart.value_at(&finding.place).map(|path| format!("; the chart {} reads `{path}`", release.chart.name));
        let message = finding.message.clone() + &reads.unwrap_or_default();
        return is_relevant.then_some(Finding { place: head, message, fix: None, ..finding });
    }
    let is_apart = finding.place.origin().source != head.source;
    let related =
        finding.related.into_iter().chain(is_apart.then_some(Related { place: head, label: "used here" })).collect();
    Some(Finding { related, ..finding })
}
