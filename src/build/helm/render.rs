//! `--render` for charts: puts Helm's output in the place of what was predicted of each release whose chart is at
//! hand, renders the charts that nothing installs, and follows the releases that an output declares in turn.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::chart::{Chart, LACKS_DEPENDENCIES};
use super::nested::{MAX_NESTING, is_itself};
use super::predict::values_in;
use super::release::Release;
use super::store::{ChartFolder, Store};
use crate::build::loose::declared_in;
use crate::build::{
    Build, BuildScope, Environment, Fidelity, Issue, Note, Output, RenderRequest, Renderer, SourceMap, Tool,
};
use crate::config::Installation;
use crate::source::shown;
use crate::source::{Failure, Source};

pub(crate) struct ChartRenderer<'a> {
    request: &'a RenderRequest<'a>,
    scope_of: &'a (dyn Fn(&Path) -> &'a BuildScope<'a> + Sync),
    /// By the folders of `--chart-dir`.
    stores: HashMap<Vec<PathBuf>, Store>,
    /// By the folder or the archive.
    folders: HashMap<PathBuf, Arc<ChartFolder>>,
    /// The charts that Helm has been run on for some release.
    installed: HashSet<PathBuf>,
}

/// One run of Helm, for the releases that differ only in where they go.
struct Task {
    installation: Installation,
    values: Source,
    unpacked: Option<Arc<ChartFolder>>,
    /// Their positions among the builds.
    releases: Vec<usize>,
}

impl<'a> ChartRenderer<'a> {
    pub(crate) fn new(
        request: &'a RenderRequest<'a>,
        scope_of: &'a (dyn Fn(&Path) -> &'a BuildScope<'a> + Sync),
    ) -> Self {
        Self {
            request,
            scope_of,
            stores: HashMap::default(),
            folders: HashMap::default(),
            installed: HashSet::default(),
        }
    }

    /// `charts` are those that the run calls for by themselves.
    pub(crate) fn render(mut self, builds: &mut Vec<Arc<Build>>, mut charts: Vec<Installation>) {
        if !self.request.options.has_values() {
            let is_asked_for = self.request.is_asked_for;
            self.render_releases(
                builds,
                &|build| build.outputs.iter().any(|output| build.has_input(output, is_asked_for)),
                0,
            );
        }
        let is_listed = |chart: &Installation| {
            (self.scope_of)(&chart.path)
                .settings(&chart.path.join("Chart.yaml"))
                .releases
                .iter()
                .any(|entry| entry.path == chart.path)
        };
        charts.retain(|chart| !self.installed.contains(&chart.path) || is_listed(chart));
        self.request.progress.found(charts.len());
        let rendered: Vec<_> = charts.par_iter().with_max_len(1).filter_map(|chart| self.render_chart(chart)).collect();
        let folders: HashSet<_> =
            rendered.iter().filter_map(|build| Some(build.map.chart.as_ref()?.release.path.clone())).collect();
        for build in builds.iter_mut() {
            let release = build
                .release
                .as_ref()
                .filter(|release| release.is_plain && (!release.is_hypothetical || release.values.files.is_empty()));
            if release
                .is_some_and(|release| release.chart.folder.as_ref().is_some_and(|folder| folders.contains(folder)))
            {
                let build = Arc::make_mut(build);
                build.outputs.retain(|output| output.survives_rendering);
                build.declarations = None;
            }
        }
        let nested = self.declared_by(&rendered, 1);
        // An app of apps that Helm has not rendered is still followed.
        let unrendered = builds
            .iter()
            .flat_map(|build| super::nested::builds(build, (self.scope_of)(build.environment.home.path())));
        let unrendered: Vec<_> = unrendered.collect();
        builds.extend(rendered.into_iter().chain(nested).chain(unrendered));
        // Only now is it known which charts an app of apps installs.
        let releases = builds.iter().filter_map(|build| build.release.as_ref()).filter(|release| !release.is_plain);
        let installed: HashSet<_> = releases.map(|release| release.chart.folder.clone()).collect();
        builds.retain(|build| {
            build
                .release
                .as_ref()
                .is_none_or(|release| !release.is_hypothetical || !installed.contains(&release.chart.folder))
        });
    }

    fn render_chart(&self, installation: &Installation) -> Option<Arc<Build>> {
        let scope = (self.scope_of)(&installation.path);
        let settings = scope.settings(&installation.path.join("Chart.yaml"));
        let chart = Chart::render(
            installation,
            None,
            Renderer { options: self.request.options, files: &scope.files, settings: &settings },
        );
        self.request.progress.done(1);
        let has_values = !installation.values.is_empty() || !installation.set.is_empty();
        let note = |failure: Failure| {
            let is_excused = failure.0.contains(LACKS_DEPENDENCIES) || !has_values && lacks_a_value(&failure);
            scope.note(match is_excused && !(self.request.is_named)(&installation.path) {
                true => {
                    Note::Remark(format!("{} is read without Helm: {failure}", shown(&installation.path).display()))
                }
                false => Note::Failed(failure),
            });
        };
        let chart = Arc::new(chart.map_err(note).ok()??);
        scope.note(Note::Rendered(format!("{installation:?}")));
        chart.note_origins(None, |place| place);
        let mut build = Build::new(Tool::Helm, chart.definition.start(), Environment::of_facts(&chart.output));
        build.outputs.push(Output::new(chart.output.clone(), Fidelity::Rendered));
        take_chart(&mut build, chart, scope);
        Some(Arc::new(build))
    }

    /// Replaces each build of a release that `is_wanted`, and adds the builds that those declare.
    fn render_releases(&mut self, builds: &mut Vec<Arc<Build>>, is_wanted: &dyn Fn(&Build) -> bool, depth: usize) {
        let tasks = self.tasks(builds, is_wanted);
        self.request.progress.found(tasks.len());
        self.installed.extend(tasks.iter().map(|task| task.installation.path.clone()));
        let charts: Vec<_> =
            tasks.par_iter().with_max_len(1).map(|task| self.run(task, &builds[task.releases[0]])).collect();
        let mut rendered = Vec::new();
        for (task, chart) in tasks.iter().zip(charts) {
            let Some(chart) = chart else { continue };
            for &at in &task.releases {
                let scope = (self.scope_of)(builds[at].environment.home.path());
                builds[at] = Arc::new(with_chart(&builds[at], chart.clone(), scope));
                rendered.push(builds[at].clone());
            }
        }
        builds.extend(self.declared_by(&rendered, depth + 1));
    }

    /// The builds that the output of some charts declares, rendered in turn.
    fn declared_by(&mut self, outer: &[Arc<Build>], depth: usize) -> Vec<Arc<Build>> {
        let mut builds = Vec::new();
        for (build, chart) in outer
            .iter()
            .filter_map(|build| Some((build, build.map.chart.as_ref().filter(|chart| chart.output.deploys())?)))
        {
            let scope = (self.scope_of)(build.environment.home.path());
            if depth > MAX_NESTING {
                scope.note_limit(&chart.release.path, &format!("{MAX_NESTING} levels in an app of apps"));
                continue;
            }
            let outer_charts = build.map.outer_charts.iter().chain([chart]).cloned().collect();
            let map = SourceMap { chart: None, outer_charts, terraform: build.map.terraform.clone() };
            for mut inner in declared_in(&chart.output, &build.environment, &map, false, scope) {
                if !is_itself(&inner, build) {
                    Arc::make_mut(&mut inner).declared_at = map.origin(&inner.declared_at);
                    builds.push(inner);
                }
            }
        }
        if !builds.is_empty() {
            self.render_releases(&mut builds, &|_| true, depth);
        }
        builds
    }

    fn tasks(&mut self, builds: &[Arc<Build>], is_wanted: &dyn Fn(&Build) -> bool) -> Vec<Task> {
        let mut tasks = BTreeMap::new();
        for (at, build) in builds.iter().enumerate() {
            let Some(release) = build.release.as_ref().filter(|release| !release.is_plain && is_wanted(build)) else {
                continue;
            };
            // The catalogue tells which lists an unknown layer leaves sure. Helm's output does not.
            if is_described(build, release) && !release.values.gaps.is_empty() {
                continue;
            }
            let Some((path, unpacked)) = self.folder_of(release) else { continue };
            let (name, namespace, values) =
                (release.name_for_helm(), release.namespace_for_helm(), release.values_for_helm());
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
            tasks.entry(key).or_insert(Task { installation, values, unpacked, releases: Vec::new() }).releases.push(at);
        }
        tasks.into_values().collect()
    }

    fn folder_of(&mut self, release: &Release) -> Option<(PathBuf, Option<Arc<ChartFolder>>)> {
        if release.chart.folder.is_some() || release.is_add_on() {
            return Some((release.chart.folder.clone()?, None));
        }
        let scope = (self.scope_of)(release.environment.home.path());
        let (chart_dirs, note) =
            (&scope.settings(release.environment.home.path()).chart_dirs, |failure| scope.note(Note::Failed(failure)));
        let store = self
            .stores
            .entry(chart_dirs.clone())
            .or_insert_with(|| Store::new(chart_dirs, &scope.files).map_err(note).unwrap_or_default());
        let path = store.find(&release.chart)?;
        if !self.folders.contains_key(path) {
            self.folders.insert(path.to_owned(), Arc::new(ChartFolder::open(path, &scope.files).map_err(note).ok()?));
        }
        Some((self.folders[path].path.clone(), Some(self.folders[path].clone())))
    }

    fn run(&self, Task { installation, values, unpacked, .. }: &Task, build: &Build) -> Option<Arc<Chart>> {
        let (release, home) = (build.release.as_ref()?, build.environment.home.path());
        let scope = (self.scope_of)(home);
        let renderer = Renderer { options: self.request.options, files: &scope.files, settings: &scope.settings(home) };
        let chart = Chart::render(installation, Some(values.clone()), renderer);
        self.request.progress.done(1);
        let what = format!("{}: release {}", build.declared_at, release.name().unwrap_or_default());
        let mut chart =
            chart.map_err(|failure| scope.note(why_not_rendered(&what, &failure, build, release))).ok()??;
        chart.unpacked.clone_from(unpacked);
        scope.note(Note::Rendered(format!("{what} {installation:?} {}", values.text())));
        chart.note_origins(Some(&build.declared_at), |place| {
            let place = build.map.origin(&place);
            let is_foreign = release.chart.folder.is_none() && place.source.path().starts_with(&installation.path);
            if is_foreign || !place.source.file().is_written() { build.declared_at.clone() } else { place }
        });
        Some(Arc::new(chart))
    }
}

/// Whether a chart has refused its values, as it does when one that its installer gives is missing.
fn lacks_a_value(Failure(message): &Failure) -> bool {
    let causes = [
        "execution error at",
        "nil pointer evaluating",
        "specifications of the schema",
        "of nil",
        "untyped nil",
        "invalid value; expected",
        "got interface {}",
    ];
    causes.iter().any(|cause| message.contains(cause))
}

/// Whether the catalogue knows the chart of a release, which is somebody else's.
fn is_described(build: &Build, release: &Release) -> bool {
    release.chart.folder.is_none() && build.outputs.iter().any(|output| output.fidelity == Fidelity::Catalogue)
}

/// Somebody else's chart may be of another version, or get more values from a module of Terraform.
fn why_not_rendered(what: &str, failure: &Failure, build: &Build, release: &Release) -> Note {
    let why = match is_described(build, release) {
        _ if failure.0.contains("is not on PATH") => return Note::Failed(Failure(format!("{what}: {failure}"))),
        true => "so it is judged by the catalogue",
        false if failure.0.contains(LACKS_DEPENDENCIES) => "since a dependency is absent",
        false if !build.map.outer_charts.is_empty() && lacks_a_value(failure) => {
            "perhaps for a value that its app of apps is given"
        }
        false if release.is_fully_known() => return Note::Failed(Failure(format!("{what}: {failure}"))),
        false => "perhaps for the values that are not known",
    };
    Note::Remark(format!("{what} is not rendered, {why}: {failure}"))
}

/// The build of a release with the output of Helm, and of its post-renderers, in the place of what was predicted.
fn with_chart(predicted: &Build, chart: Arc<Chart>, scope: &BuildScope) -> Build {
    let mut build = predicted.clone();
    let Some(release) = predicted.release.as_ref() else { return build };
    build.outputs.retain(|output| output.survives_rendering);
    build.issues.retain(|issue| matches!(issue, Issue::UnreadList(list) if list.is_of_absent_chart || list.is_dotted));
    if release.is_fully_known() && chart.note().is_none() {
        build.issues.extend(release.unapplied_patches(&chart.output).into_iter().map(Issue::UnappliedPatch));
    }
    build.outputs.extend(release.post_rendered(&chart.output, Fidelity::Rendered));
    build.declarations = None;
    let layers: Vec<_> =
        predicted.outputs.iter().flat_map(|output| output.layers.iter().chain(output.texts())).cloned().collect();
    build.outputs.iter_mut().for_each(|output| output.layers.clone_from(&layers));
    take_chart(&mut build, chart, scope);
    build
}

/// The templates and the values of a rendered chart are judged in its output.
fn take_chart(build: &mut Build, chart: Arc<Chart>, scope: &BuildScope) {
    let values: Vec<_> = chart.values_files().cloned().collect();
    let literal = chart.templates.keys().filter_map(|path| scope.walked(path)?.facts).flat_map(|facts| &facts.objects);
    build.consumes.extend(literal.map(|object| object.place()).chain(values_in(values.iter(), scope)));
    build.outputs.iter_mut().for_each(|output| output.layers.extend_from_slice(&values));
    build.map.chart = Some(chart);
}
