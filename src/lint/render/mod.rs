//! `--render`: checks what Helm and Kustomize make, and traces each finding back to the line to edit.

mod chart;
mod origin;
mod overlay;
mod probe;
mod template;
mod trace;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::run::{Job, Progress};
use super::{Outcome, Settings, Source, Workspace, suppress};
use crate::config::{Release, Rule};
use crate::deploy::kustomize::{self, Kustomization};
use crate::extract::Manifest;
use crate::kube::TolerationSet;
use crate::rules::{self, Finding};
use crate::source::walk::File;
use crate::source::{self, Failure};

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub values: Vec<PathBuf>,
    pub set: Vec<String>,
    /// For each run of Helm or Kustomize.
    pub limit: Duration,
}

/// What one chart or overlay came to. Paths are absolute.
#[derive(Default)]
struct Rendering {
    findings: Vec<(PathBuf, Finding)>,
    /// The files that it has checked in rendered form.
    parts: Vec<PathBuf>,
    notes: Vec<String>,
}

/// The findings of rendered output, by the file that each was traced to.
#[derive(Default)]
pub(super) struct Traced {
    findings: HashMap<PathBuf, Vec<Finding>>,
    parts: HashSet<PathBuf>,
}

impl Traced {
    pub(super) fn findings(&self, file: &File) -> &[Finding] {
        self.findings.get(&file.absolute).map_or(&[], Vec::as_slice)
    }

    pub(super) fn is_part(&self, file: &File) -> bool {
        self.parts.contains(&file.absolute)
    }
}

/// What Helm or Kustomize printed.
struct Rendered {
    text: String,
    manifest: Manifest,
}

impl Rendered {
    /// `namespace` is where the objects go that name none.
    fn new(text: String, namespace: Option<&str>, settings: &Settings) -> Self {
        let mut manifest = settings.reader().read(&text);
        for object in &mut manifest.objects {
            let of_pods = object.workload.as_mut().map(|workload| &mut workload.spec.namespace);
            let own = object.resource.as_mut().filter(|_| of_pods.is_some()).map(|it| &mut Arc::make_mut(it).namespace);
            own.into_iter().chain(of_pods).filter(|it| it.is_none()).for_each(|it| *it = namespace.map(Into::into));
        }
        Self { manifest, text }
    }

    /// Its findings, less those that annotations or the configuration hide. `path` is what it was rendered from.
    fn findings(&self, path: &Path, settings: &Settings) -> Vec<Finding> {
        self.silenced(rules::check(&settings.context(Source::named(path, &self.text), &self.manifest)), path, settings)
    }

    fn silenced(&self, mut findings: Vec<Finding>, path: &Path, settings: &Settings) -> Vec<Finding> {
        let mut annotations: Vec<_> = suppress::annotations(&self.manifest).collect();
        settings.silence(Source::named(path, &self.text), &self.manifest, &mut annotations, &mut findings);
        findings
    }
}

enum Task {
    Chart(Release),
    Overlay(PathBuf),
}

/// Renders the charts and overlays among `jobs`, and adds to those the files that findings were traced to.
pub(super) fn run(
    options: &Options,
    jobs: &mut Vec<Job>,
    workspace: &mut Workspace,
    progress: &dyn Progress,
    outcome: &mut Outcome,
) -> Traced {
    let mut tasks = charts(options, jobs);
    if tasks.is_empty() && !(options.values.is_empty() && options.set.is_empty()) {
        outcome
            .failures
            .push(Failure("--values and --set need a chart, but none of the paths has a Chart.yaml".into()));
    }
    tasks.extend(overlays(jobs));
    outcome.notes.extend(tasks.is_empty().then(|| "found no chart or kustomization to render".into()));
    progress.found(tasks.len());
    let render = |(task, settings): &(Task, Arc<Settings>)| {
        let rendering = match task {
            Task::Chart(release) => chart::check(release, settings, options.limit),
            Task::Overlay(folder) => overlay::check(folder, settings, options.limit).map(Some),
        };
        progress.done(1);
        rendering
    };
    let mut traced = Traced::default();
    for rendering in tasks.par_iter().with_max_len(1).map(render).collect::<Vec<_>>() {
        let Some(rendering) = rendering.map_err(|failure| outcome.failures.push(failure)).ok().flatten() else {
            continue;
        };
        outcome.summary.rendered += 1;
        outcome.notes.extend(rendering.notes);
        traced.parts.extend(rendering.parts);
        rendering
            .findings
            .into_iter()
            .for_each(|(path, finding)| traced.findings.entry(path).or_default().push(finding));
    }

    let values =
        tasks.iter().flat_map(|(task, _)| if let Task::Chart(release) = task { &release.values[..] } else { &[] });
    let mut known: HashSet<_> = jobs.iter().map(|job| job.file.absolute.clone()).collect();
    for path in values.chain(traced.findings.keys()).filter(|path| path.is_file() && known.insert((*path).clone())) {
        match workspace.of_file(path) {
            Ok(settings) => jobs.push(Job { file: File::named(source::shown(path)), settings }),
            Err(failure) => outcome.failures.push(failure),
        }
    }
    traced
}

fn included(jobs: &[Job]) -> impl Iterator<Item = &Job> {
    jobs.iter().filter(|job| !job.settings.options.excludes(&job.file.absolute, false))
}

/// A chart is rendered if its `Chart.yaml` is among the files, or one of its templates or its values is named.
fn charts(options: &Options, jobs: &[Job]) -> Vec<(Task, Arc<Settings>)> {
    fn folder(file: &File) -> Option<&Path> {
        let is_own = file.absolute.ends_with("Chart.yaml")
            || file.is_named && (file.is_template || file.absolute.ends_with("values.yaml"));
        file.absolute
            .ancestors()
            .skip(1)
            .take(if file.is_template { usize::MAX } else { 1 })
            .find(|it| is_own && it.join("Chart.yaml").is_file())
    }
    let found: BTreeMap<_, _> = included(jobs).filter_map(|job| Some((folder(&job.file)?, &job.settings))).collect();
    let is_subchart = |folder: &Path| {
        folder.ancestors().any(|it| it.ends_with("charts") && it.parent().is_some_and(|it| found.contains_key(it)))
    };
    let mut tasks = Vec::new();
    for (folder, settings) in found.iter().filter(|(folder, _)| !is_subchart(folder)) {
        let mut releases: Vec<_> =
            settings.options.releases.iter().filter(|release| release.path == *folder).cloned().collect();
        if releases.is_empty() || !options.values.is_empty() || !options.set.is_empty() {
            let values = options.values.iter().map(|path| source::absolute(path)).collect();
            releases =
                vec![Release { path: folder.to_path_buf(), values, set: options.set.clone(), ..Release::default() }];
        }
        tasks.extend(releases.into_iter().map(|release| (Task::Chart(release), Arc::clone(settings))));
    }
    tasks
}

/// The kustomizations that are no part of another.
fn overlays(jobs: &[Job]) -> Vec<(Task, Arc<Settings>)> {
    let files = included(jobs).filter(|job| kustomize::FILE_NAMES.iter().any(|name| job.file.absolute.ends_with(name)));
    let load = |job: &'_ Job| {
        job.file
            .absolute
            .parent()
            .and_then(|it| Some((it.to_owned(), (Kustomization::load(it)?, job.settings.clone()))))
    };
    let found: BTreeMap<_, _> = files.filter(|job| !job.file.is_template).filter_map(load).collect();
    let used: HashSet<_> =
        found.values().flat_map(|(it, _)| it.resources.iter().chain(&it.components).chain(&it.plugins)).collect();
    let tops = found.iter().filter(|(folder, (it, _))| !it.is_component && !used.contains(folder));
    tops.map(|(folder, (_, settings))| (Task::Overlay(folder.clone()), settings.clone())).collect()
}

/// Adds `traced` findings to a file's own. Where both have one, it keeps its own fix and identity, and takes the
/// message, which names the rendered object. Of a file that `is_part` of something rendered, only how it is written is
/// judged on its own.
pub(super) fn merge(own: &mut Vec<Finding>, traced: &[Finding], is_part: bool) {
    if is_part {
        let confirmed: HashSet<_> = traced.iter().map(|it| (it.rule, it.span)).collect();
        let is_outdated =
            |rule| matches!(rule, Rule::Policy | Rule::LegacyTaint | Rule::NeverMatches | Rule::IneffectiveSeconds);
        own.retain(|it| !is_outdated(it.rule) || confirmed.contains(&(it.rule, it.span)));
    }
    if traced.is_empty() {
        return;
    }
    let refused: HashSet<_> = traced.iter().filter(|it| it.rule == Rule::WrongType).map(|it| it.span).collect();
    own.retain(|finding| finding.rule != Rule::ValuesShape || !refused.contains(&finding.span));
    let places: HashMap<_, _> = own.iter().enumerate().map(|(at, it)| ((it.rule, it.span), at)).collect();
    let losses: Vec<_> = traced.iter().filter(|it| it.rule == Rule::ReplacedTolerations).collect();
    let follows_from_loss = |finding: &Finding| {
        let mut same_place = losses.iter().filter(|loss| loss.span == finding.span && loss.rule != finding.rule);
        same_place.any(|loss| finding.is_ended_by(&TolerationSet::new(&loss.remedy)))
    };
    for finding in traced.iter().filter(|finding| !follows_from_loss(finding)) {
        match places.get(&(finding.rule, finding.span)).map(|&at| &mut own[at]) {
            Some(same) if same.rendered.is_none() => {
                same.severity = same.severity.max(finding.severity);
                let Finding { message, rendered, template, .. } = finding.clone();
                (same.message, same.rendered, same.template) = (message, rendered, template);
            }
            Some(_) => {}
            None => own.push(finding.clone()),
        }
    }
}
