//! `--render`: renders the charts and overlays among the files, and brings in the files that they lead to.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::haul::{Haul, Hauler, Job};
use super::input::Input;
use super::render_releases::Releases;
use super::rendered::Rendered;
use super::{Request, Snapshot, Workspace, reading, traced, verdict};
use crate::deploy::{self, RenderOptions, Renderer, Rendering, Task};
use crate::extract::{Manifest, mentions_lists};
use crate::rules::{Completeness, dropped_tolerations};
use crate::source::{Failure, Source, absolute};

pub(super) struct RenderStage<'a> {
    pub request: &'a Request,
    pub workspace: &'a mut Workspace,
    pub hauler: Hauler<'a>,
}

impl RenderStage<'_> {
    /// `jobs` are the files of the walk, and `haul` is the rest of what was read of them.
    pub(super) fn run(mut self, jobs: &[Job], snapshot: &mut Snapshot, haul: &mut Haul) {
        // A finding must be traced into the very text that the file's own findings are in.
        snapshot.files().into_keys().for_each(|source| self.hauler.files.keep(source));
        let mut done = self.render(jobs, snapshot);
        snapshot.evaluated.retain(|stream| !done.replaces(stream));
        snapshot.lost_lists.retain(|lost| !done.knows_better(lost));
        dropped_tolerations::keep_unanimous(&mut done.findings, &done.values);
        done.values.append(&mut done.handed_on);
        haul.outcome.add(done.outcome);
        haul.inputs = std::mem::take(&mut snapshot.inputs);

        let neighbours: HashSet<_> = snapshot.neighbours.iter().map(|input| &input.manifest.source).collect();
        let given: HashSet<_> = done.values.iter().map(|source| source.path().to_owned()).collect();
        let named = done
            .values
            .into_iter()
            .filter(|source| !neighbours.contains(source) && mentions_lists(source.text()) || self.is_named(source));
        let touched = named.chain(done.findings.iter().map(|finding| finding.place.source.clone())).collect();
        self.bring_in(touched, jobs, haul);
        let parts: HashSet<_> = done.parts.into_iter().collect();
        haul.templates.retain(|file| !parts.contains(&file.path));
        let charts: HashSet<_> =
            done.outputs.iter().filter_map(|output| output.manifest.source.path().parent()).collect();
        for input in &mut haul.inputs {
            let path = input.manifest.source.path();
            let is_default = path.ends_with("values.yaml")
                && path.ancestors().any(|above| charts.contains(above) && self.hauler.files.is_chart(above));
            if parts.contains(path) {
                input.completeness = Completeness::Partial;
            } else if is_default
                || given.contains(path) && input.manifest.objects.iter().all(|object| object.resource.is_none())
            {
                input.completeness = Completeness::Superseded;
            }
        }
        (snapshot.inputs, snapshot.rendered, snapshot.traced) =
            (std::mem::take(&mut haul.inputs), done.outputs, done.findings);
    }

    /// Whether the user gives it as values, rather than a release.
    fn is_named(&self, source: &Source) -> bool {
        self.request.render.values.iter().any(|path| absolute(path) == source.path())
    }

    /// The releases first. A chart that none of them installs is rendered by itself.
    fn render(&self, jobs: &[Job], snapshot: &Snapshot) -> Rendered {
        let (options, Hauler { files, progress, .. }) = (&self.request.render, self.hauler);
        let found: Vec<_> = jobs.iter().map(|job| (&job.file, &*job.setup.settings)).collect();
        let (mut tasks, mut releases) =
            (deploy::plan(&found, options, files), Releases::new(snapshot, options, progress));
        if options.has_values() && tasks.iter().all(|(task, _)| task.values().is_none()) {
            let failure = Failure("--values and --set need a chart, but none of the paths has a Chart.yaml".into());
            releases.done.outcome.failures.push(failure);
        }
        if !options.has_values() {
            releases.render(&Vec::from_iter(snapshot.own_streams()), 0);
        }
        tasks.retain(|(task, at)| !task.is_made_needless(&releases.done.charts, &jobs[*at].setup.settings));
        if tasks.is_empty() && releases.done.charts.is_empty() {
            releases.done.outcome.notes.push("found no chart or kustomization to render".into());
        }

        progress.found(tasks.len());
        let results = tasks.par_iter().with_max_len(1).map(|(task, at)| self.run_task(task, &jobs[*at], snapshot));
        let (done, mut nesting) = (&mut releases.done, Vec::new());
        for result in results.collect::<Vec<_>>() {
            match result {
                Ok(Some((mut traced, rendering, output))) => {
                    done.outcome.summary.rendered += 1;
                    done.outcome.notes.append(&mut traced.notes);
                    done.findings.append(&mut traced.findings);
                    done.parts.extend(rendering.parts());
                    if let Rendering::Chart(chart) = rendering {
                        done.charts.insert(chart.release.path.clone());
                        nesting.extend(chart.output.deploys().then(|| (Arc::from(chart), output.clone())));
                    }
                    done.outputs.push(output);
                }
                Ok(None) => {}
                Err(failure) => done.outcome.failures.push(failure),
            }
        }
        done.values.extend(
            tasks.iter().filter_map(|(task, _)| task.values()).flatten().filter_map(|path| files.open(path).ok()),
        );
        releases.follow(nesting, 1);
        releases.done
    }

    fn run_task(
        &self,
        task: &Task,
        Job { setup, .. }: &Job,
        snapshot: &Snapshot,
    ) -> Result<Option<(traced::Traced, Rendering, Input)>, Failure> {
        let rendering = task.render(Renderer {
            options: &RenderOptions { is_for_flux: !snapshot.flux_entries.is_empty(), ..self.request.render.clone() },
            files: self.hauler.files,
            settings: &setup.settings,
        });
        self.hauler.progress.done(1);
        let Some(rendering) = rendering? else { return Ok(None) };
        let superseded: HashSet<_> =
            rendering.made_of(|base| snapshot.superseded.contains(&base.source.at(base.span))).collect();
        let output = |manifest: &Arc<Manifest>| Input {
            superseded: superseded.clone(),
            ..Input::new(manifest.clone(), setup.clone())
        };
        let check = |manifest: &Arc<Manifest>| {
            let output = output(manifest);
            verdict::judge(&output, &snapshot.destination_of(&output))
        };
        let (mut traced, output) = (traced::judge(&rendering, &check), output(rendering.output()));
        traced
            .findings
            .retain(|finding| !(finding.rule.page().about_unknown && snapshot.filled.contains(&finding.place)));
        Ok(Some((traced, rendering, output)))
    }

    /// Makes each of `touched` an input, unless it is excluded. One that the walk did not meet is read in full.
    fn bring_in(&mut self, touched: HashSet<Source>, jobs: &[Job], haul: &mut Haul) {
        let walked: HashMap<&Path, &Job> = jobs.iter().map(|job| (job.file.path.as_path(), job)).collect();
        let mut admitted = Vec::new();
        for source in touched {
            let job = walked.get(source.path()).map(|job| Job::clone(job)).or_else(|| {
                let job = self.admit(&source, haul)?;
                self.hauler.read(job.clone(), haul);
                Some(job)
            });
            admitted.extend(job.map(|job| (source, job.setup)));
        }
        let kept: HashSet<_> = haul.inputs.iter().map(|input| input.manifest.source.clone()).collect();
        for (source, setup) in admitted.into_iter().filter(|(source, _)| !kept.contains(source)) {
            haul.inputs.push(Input::new(reading::extract(&source, &setup.settings), setup));
        }
    }

    fn admit(&mut self, source: &Source, haul: &mut Haul) -> Option<Job> {
        if self.request.walk.excludes_file(source.path(), &self.request.paths) {
            return None;
        }
        match self.workspace.of_file(source.path()) {
            Ok(setup) if !setup.settings.excludes(source.path(), false) => {
                return Some(Job { file: source.file().clone(), setup });
            }
            Ok(_) => {}
            Err(failure) => haul.outcome.failures.push(failure),
        }
        None
    }
}
