//! Makes a snapshot: walks, reads, builds the model and renders.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::haul::{Haul, Hauler, Job};
use super::render::RenderStage;
use super::scope::{self, Surroundings};
use super::{Outcome, Outlook, Progress, Request, Setup, Snapshot, Workspace};
use crate::config::RenderMode;
use crate::deploy::Overlays;
use crate::model::Repository;
use crate::source::{Failure, File, Found};

impl Snapshot {
    pub(crate) fn load(request: &Request, workspace: &mut Workspace, progress: &dyn Progress) -> Self {
        let sources = workspace.sources.clone();
        let hauler = Hauler { sources: &sources, progress, verbose: request.verbose };
        let renders = workspace.flags.render_mode != RenderMode::Off;

        let (mut walked, mut jobs) = (Outcome::default(), Vec::new());
        let mut find = |take: &mut dyn FnMut(Job)| {
            walk(request, workspace, &mut walked, |job| {
                jobs.extend(renders.then(|| job.clone()));
                take(job);
            });
        };
        let mut haul = Haul::default();
        match &request.paths[..] {
            // One file, as from a hook, need not wait for threads to start.
            [path] if !path.is_dir() => find(&mut |job| hauler.read(job, &mut haul)),
            _ => haul = hauler.read_all(find),
        }
        haul.outcome.add(walked);
        sort(&mut haul);

        let (mut neighbours, mut overlays) = (Vec::new(), Overlays::default());
        let repository = match &request.outlook {
            Outlook::FileByFile => match scope::read(request, workspace, hauler, &haul) {
                None => Repository::FileByFile,
                Some(Surroundings { roots, haul: around }) => {
                    let kustomizations = haul.kustomizations.iter().chain(&around.kustomizations);
                    let files = kustomizations.map(|job| (job.file.clone(), job.setup.settings.clone()));
                    overlays = Overlays::new(files.collect(), sources.clone());
                    neighbours = around.inputs;
                    scope::discover(roots, haul.inputs.iter().chain(&neighbours))
                }
            },
            Outlook::AsOne(path) => {
                let given = workspace.of_path(path).ok().and_then(|setup| setup.cluster.clone());
                Repository::one_cluster(given.as_ref(), haul.inputs.iter().map(|input| &*input.manifest))
            }
        };
        let mut traced = Vec::new();
        if renders {
            traced = RenderStage { request, workspace, hauler, repository: &repository }.run(&jobs, &mut haul);
            sort(&mut haul);
        }

        let Haul { inputs, templates, mut outcome, .. } = haul;
        // Rendering may have brought some of them in.
        let own: HashSet<_> = inputs.iter().map(|input| input.manifest.source.path()).collect();
        neighbours.retain(|input| !own.contains(input.manifest.source.path()));
        outcome.summary.templates = templates.len();
        if request.verbose {
            outcome.log.extend(templates.iter().map(|file| format!("{}: skipped, a chart template", file.name())));
        }
        if outcome.summary.files + outcome.summary.skipped() + outcome.summary.excluded == 0
            && outcome.failures.is_empty()
        {
            // With nothing to read, a fault in the configuration or the flags would otherwise pass.
            outcome.failures.extend(request.paths.first().and_then(|path| workspace.of_path(path).err()));
            outcome.notes.push("found no YAML or JSON manifests to check".into());
        }
        Self { inputs, neighbours, traced, repository, overlays: Arc::new(overlays), loaded: outcome.sorted() }
    }
}

fn sort(haul: &mut Haul) {
    haul.inputs.sort_by(|one, other| one.manifest.source.file().shown.cmp(&other.manifest.source.file().shown));
}

/// Hands `take` each file under the paths that no configuration excludes.
fn walk(request: &Request, workspace: &mut Workspace, outcome: &mut Outcome, mut take: impl FnMut(Job)) {
    let for_all = if let Outlook::AsOne(path) = &request.outlook { Some(workspace.of_path(path)) } else { None };
    let mut setup_of =
        |path: &Path| -> Result<Arc<Setup>, Failure> { for_all.clone().unwrap_or_else(|| workspace.of_file(path)) };
    let is_excluded = |file: &File, setup: &Setup| !file.is_nameless() && setup.settings.excludes(&file.path, false);
    request.walk.run(&request.paths, |found| match found {
        Found::File(file) => match setup_of(&file.path) {
            Ok(setup) if is_excluded(&file, &setup) => outcome.summary.excluded += 1,
            Ok(setup) => take(Job { file, setup }),
            Err(failure) => outcome.failures.push(failure),
        },
        Found::Dangling(file) => {
            outcome.summary.dangling += 1;
            outcome.notes.push(format!("{}: skipped, since the link leads nowhere", file.name()));
        }
        Found::Note(note) => outcome.notes.push(note),
        Found::Unreadable(path, failure) => {
            if !setup_of(&path).is_ok_and(|setup| setup.settings.excludes(&path, true)) {
                outcome.failures.push(failure);
            }
        }
    });
}
