//! `--render`: renders the charts and overlays among the files, and brings in the files that they lead to.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::haul::{Haul, Hauler, Job};
use super::input::Input;
use super::{Request, Workspace, reading, traced, verdict};
use crate::deploy::{self, Renderer};
use crate::model::Repository;
use crate::rules::{Completeness, Finding, dropped_tolerations};
use crate::source::{Failure, Source, is_chart};

pub(super) struct RenderStage<'a> {
    pub request: &'a Request,
    pub workspace: &'a mut Workspace,
    pub hauler: Hauler<'a>,
    pub repository: &'a Repository,
}

impl RenderStage<'_> {
    /// The findings of what is rendered. `jobs` are the files of the walk, and `haul` is what was read of them.
    pub(super) fn run(mut self, jobs: &[Job], haul: &mut Haul) -> Vec<Finding> {
        let (options, Hauler { sources, progress, .. }) = (&self.request.render, self.hauler);
        // A finding must be traced into the very text that the file's own findings are in.
        sources.adopt(jobs.iter().map(|job| &job.file), haul.inputs.iter().map(|input| &input.manifest.source));
        let files: Vec<_> = jobs.iter().map(|job| (&job.file, &*job.setup.settings)).collect();
        let tasks = deploy::plan(&files, options, sources);
        if options.has_values() && tasks.iter().all(|(task, _)| task.values().is_none()) {
            haul.outcome
                .failures
                .push(Failure("--values and --set need a chart, but none of the paths has a Chart.yaml".into()));
        }
        if tasks.is_empty() {
            haul.outcome.notes.push("found no chart or kustomization to render".into());
        }

        progress.found(tasks.len());
        let repository = self.repository;
        let results = tasks.par_iter().with_max_len(1).map(|(task, at)| {
            let setup = &jobs[*at].setup;
            let rendering = task.render(Renderer { options, sources, settings: &setup.settings });
            progress.done(1);
            let check = |output: &_| {
                let destination = repository.destination_of(output, &setup.givens);
                verdict::judge(output, &destination, Completeness::Complete)
            };
            let output = |manifest| Input {
                manifest,
                setup: setup.clone(),
                completeness: Completeness::Complete,
                is_filled_in: false,
            };
            Ok(rendering?.map(|done| (traced::judge(&done, &check), done.parts(), output(done.output().clone()))))
        });
        let (mut findings, mut parts) = (Vec::new(), HashSet::<PathBuf>::new());
        for result in results.collect::<Vec<_>>() {
            match result {
                Ok(Some((mut traced, its_parts, output))) => {
                    haul.rendered.push(output);
                    haul.outcome.summary.rendered += 1;
                    haul.outcome.notes.append(&mut traced.notes);
                    findings.append(&mut traced.findings);
                    parts.extend(its_parts);
                }
                Ok(None) => {}
                Err(failure) => haul.outcome.failures.push(failure),
            }
        }

        let values =
            tasks.iter().filter_map(|(task, _)| task.values()).flatten().filter_map(|path| sources.open(path).ok());
        let values: Vec<_> = values.collect();
        dropped_tolerations::keep_unanimous(&mut findings, &values);
        let layers: HashSet<_> = values.iter().map(|source| source.path().to_owned()).collect();
        let touched = values.into_iter().chain(findings.iter().map(|finding| finding.place.source.clone()));
        self.bring_in(touched.collect(), jobs, haul);
        haul.templates.retain(|file| !parts.contains(&file.path));
        let charts: HashSet<_> =
            haul.rendered.iter().filter_map(|output| output.manifest.source.path().parent()).collect();
        for input in &mut haul.inputs {
            let path = input.manifest.source.path();
            let is_default = path.ends_with("values.yaml")
                && path.ancestors().any(|above| charts.contains(above) && is_chart(above));
            if parts.contains(path) {
                input.completeness = Completeness::Partial;
            } else if is_default || layers.contains(path) {
                input.completeness = Completeness::Superseded;
            }
        }
        findings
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
