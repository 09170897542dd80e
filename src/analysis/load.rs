//! Makes a snapshot: walks, reads, builds the model and renders.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::evaluated::Evaluating;
use super::haul::{Haul, Hauler, Job};
use super::input::Input;
use super::render::RenderStage;
use super::scope::{self, Neighbourhood};
use super::{Outcome, Outlook, Passed, Progress, Request, Setup, Snapshot, Workspace};
use crate::config::RenderMode;
use crate::deploy::Overlays;
use crate::model::PlatformSigns;
use crate::source::{self, Failure, File, Files, Found};

const NOT_RENDERED: &str = "the templates of a chart are read only by `check --render`";

impl Snapshot {
    pub(crate) fn load(request: &Request, workspace: &mut Workspace, progress: &dyn Progress) -> Self {
        let files = workspace.files.clone();
        if let Some(name) =
            request.walk.stdin_name.as_ref().filter(|_| request.paths.iter().any(|path| source::is_stdin(path)))
        {
            files.pipe_into(name);
        }
        let hauler = Hauler { files: &files, progress, verbose: request.verbose, wants_only_surroundings: false };
        let renders = workspace.flags.render_mode != RenderMode::Off;

        let (mut walked, mut jobs) = (Outcome::default(), Vec::new());
        let mut find = |take: &mut dyn FnMut(Job)| {
            walk(request, workspace, &mut walked, |job| {
                jobs.extend((renders && !job.file.is_code()).then(|| job.clone()));
                take(job);
            });
        };
        let mut haul = Haul::default();
        match &request.paths[..] {
            // One file, as from a hook, need not wait for threads to start.
            [path] if !files.is_folder(&source::absolute(path)) => find(&mut |job| hauler.read(job, &mut haul)),
            _ => haul = hauler.read_all(find),
        }
        haul.outcome.add(walked);
        sort(&mut haul.inputs);

        let mut snapshot = Self::surrounded(request, workspace, hauler, &mut haul);
        if renders {
            RenderStage { request, workspace, hauler }.run(&jobs, &mut snapshot, &mut haul);
            sort(&mut snapshot.inputs);
            // Rendering may have brought some of them in.
            let own: HashSet<_> = snapshot.inputs.iter().map(|input| input.manifest.source.path()).collect();
            snapshot.neighbours.retain(|input| !own.contains(input.manifest.source.path()));
        }

        let mut outcome = haul.outcome;
        let filled_in: HashSet<_> = snapshot
            .inputs
            .iter()
            .filter(|input| input.is_filled_in)
            .map(|input| input.manifest.source.file().name())
            .collect();
        outcome.unread.retain(|passed| !filled_in.contains(&passed.path));
        outcome.add(std::mem::take(&mut snapshot.loaded));
        note_templates(&haul.templates, request, &files, &mut outcome);
        outcome.notes.extend(files.notes());
        if outcome.summary.files + outcome.summary.skipped() + outcome.summary.excluded == 0
            && outcome.failures.is_empty()
        {
            // With nothing to read, a fault in the configuration or the flags would otherwise pass.
            outcome.failures.extend(request.paths.first().and_then(|path| workspace.of_path(path).err()));
            outcome.notes.push("found no YAML or JSON manifests to check".into());
        }
        Self { covered: workspace.configurations_within(&request.paths), loaded: outcome.sorted(), ..snapshot }
    }

    /// The inputs of `haul`, with what lies around them and the clusters that all of it makes.
    fn surrounded(request: &Request, workspace: &mut Workspace, hauler: Hauler, haul: &mut Haul) -> Self {
        let (files, Neighbourhood { roots, bounds, haul: around }) =
            (workspace.files.clone(), scope::read(request, workspace, hauler, haul));
        let kustomizations = haul.kustomizations.iter().chain(&around.kustomizations);
        let kustomizations: Vec<_> = kustomizations.map(|job| (job.file.clone(), job.setup.settings.clone())).collect();
        let evaluating = Evaluating {
            roots: roots.clone(),
            bounds,
            paths: request.paths.iter().map(|path| source::absolute(path)).collect(),
            kustomizations: kustomizations
                .iter()
                .filter_map(|(file, _)| file.path.parent().map(Path::to_owned))
                .collect(),
            dropped: Arc::new(haul.dropped.drain(..).chain(around.dropped).collect()),
            files: files.clone(),
            takes_ignored: request.walk.no_ignore,
        };
        let mut snapshot =
            Self { inputs: std::mem::take(&mut haul.inputs), neighbours: around.inputs, evaluating, ..Self::default() };
        snapshot.evaluate();
        snapshot.assemble();
        if let Outlook::Together(path) = &request.outlook
            && let Ok(setup) = workspace.of_path(path)
        {
            snapshot.repository = scope::together(&Vec::from_iter(snapshot.applied()), &setup, request.paths.len() > 1);
        }
        if !roots.0.is_empty() {
            let signs = haul.signs.iter().chain(&around.signs).map(|(path, sign)| (path.as_path(), *sign));
            snapshot.repository.signs = Arc::new(PlatformSigns::new(signs, &roots));
            snapshot.discover(roots);
            snapshot.overlays = Arc::new(Overlays::new(kustomizations, files));
        }
        haul.outcome.failures.extend(snapshot.unknown_cluster_name());
        snapshot
    }

    pub(crate) fn unknown_cluster_name(&self) -> Option<Failure> {
        self.inputs.iter().find(|input| input.setup.settings.cluster_name.is_some())?;
        scope::unknown_cluster_name(&Vec::from_iter(self.applied()), &self.repository)
    }
}

fn note_templates(templates: &[File], request: &Request, files: &Files, outcome: &mut Outcome) {
    outcome.summary.templates = templates.len();
    if request.verbose {
        outcome.log.extend(templates.iter().map(|file| format!("{}: skipped, a chart template", file.name())));
    }
    let by_folder: HashMap<_, _> = templates.iter().map(|file| (file.path.parent(), file)).collect();
    let charts = by_folder.into_values().filter_map(|file| files.chart_of_template(&file.path));
    outcome.passed.extend(
        charts.map(|chart| Passed { path: source::slashed(source::shown(chart)), reason: NOT_RENDERED.into() }),
    );
}

fn sort(inputs: &mut [Input]) {
    inputs.sort_by(|one, other| one.manifest.source.file().shown.cmp(&other.manifest.source.file().shown));
}

/// Hands `take` each file under the paths that no configuration excludes.
fn walk(request: &Request, workspace: &mut Workspace, outcome: &mut Outcome, mut take: impl FnMut(Job)) {
    let for_all = request.outlook.configured_by().map(|path| workspace.of_path(path));
    let is_excluded = |file: &File, setup: &Setup| !file.is_nameless() && setup.settings.excludes(&file.path, false);
    request.walk.run(&request.paths, &workspace.files.clone(), |found| {
        let mut setup_of = |path: &Path| for_all.clone().unwrap_or_else(|| workspace.of_file(path));
        match found {
            Found::File(file) if !file.is_code() => match setup_of(&file.path) {
                Ok(setup) if is_excluded(&file, &setup) => outcome.summary.excluded += 1,
                Ok(setup) => take(Job { file, setup }),
                Err(failure) => outcome.failures.push(failure),
            },
            Found::File(file) => {
                if let Ok(setup) = setup_of(&file.path)
                    && !is_excluded(&file, &setup)
                {
                    take(Job { file, setup });
                }
            }
            Found::Dangling(file) => {
                outcome.summary.dangling += 1;
                outcome.notes.push(format!("{}: skipped, since the link leads nowhere", file.name()));
            }
            Found::Unreadable(path, failure) => {
                if !setup_of(&path).is_ok_and(|setup| setup.settings.excludes(&path, true)) {
                    outcome.failures.push(failure);
                }
            }
        }
    });
}
