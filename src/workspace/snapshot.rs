//! The input at one moment: its files, their builds, and the clusters that those make up. It does not change, and it
//! holds no findings.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::configurations::Setups;
use super::file::{LoadedFile, Status};
use super::scopes::Scopes;
use super::{PathSelection, Setup};
use crate::build::helm::{ChartRenderer, installations};
use crate::build::{self, Build, BuildScope, Builds, Caches, Note, Output, RenderRequest, ScopeFiles, Tool, Walked};
use crate::clusters::{Assigner, Choice, Cluster, Clusters, Destination, PlatformSigns, Roots, Witnesses, WorkloadRef};
use crate::config::Settings;
use crate::extract::{self, Facts};
use crate::source::{Failure, Files, Location, Repositories, Repository, Source, Span};

pub(crate) struct Snapshot {
    /// In the order of their paths.
    files: Vec<Arc<LoadedFile>>,
    builds: Builds,
    notes: Vec<Note>,
    setups: Setups,
    assigner: Assigner,
    /// For each object that is not judged as it is written, the positions of the builds that take it.
    consumers: HashMap<Location, Vec<usize>>,
    /// Where some build fills in the placeholders.
    filled_in: HashMap<Source, Vec<Span>>,
    absent: Vec<(PathBuf, Location)>,
    /// By the address of each output, once it is asked for.
    destinations: HashMap<usize, OnceLock<Destination>>,
}

/// All that a snapshot is made of besides its files.
pub(super) struct Surroundings<'a> {
    pub files: &'a Files,
    pub setups: Setups,
    pub caches: &'a Caches,
    pub scopes: Scopes<'a>,
    /// The paths of `with:` that are not there, and where each is named.
    pub absent: Vec<(PathBuf, Location)>,
    pub render: Option<&'a RenderRequest<'a>>,
}

/// One output, with its build.
#[derive(Clone, Copy)]
pub(crate) struct BuildOutput<'s> {
    pub build: &'s Build,
    pub output: &'s Output,
}

impl<'s> BuildOutput<'s> {
    pub(crate) fn facts(self) -> &'s Arc<Facts> {
        &self.output.facts
    }

    pub(crate) fn is_selected(self, selection: &PathSelection) -> bool {
        self.build.has_input(self.output, |path| selection.has(path))
    }

    /// Those that reach a cluster as they are. What declares a release has its workloads in the build of that release.
    pub(crate) fn workloads(self) -> impl Iterator<Item = WorkloadRef<'s>> {
        WorkloadRef::whole_in(self.facts()).filter(|one| one.object.deploys.is_none())
    }
}

impl Snapshot {
    pub(super) fn new(files: Vec<Arc<LoadedFile>>, surroundings: Surroundings) -> Self {
        let (mut builds, notes, roots) = surroundings.build(&files);
        let (mut consumers, mut filled_in) = (HashMap::<_, Vec<_>>::default(), HashMap::<_, Vec<_>>::default());
        for (at, build) in builds.iter().enumerate() {
            build.consumes.iter().for_each(|place| consumers.entry(place.clone()).or_default().push(at));
            build.fills_in.iter().for_each(|place| filled_in.entry(place.source.clone()).or_default().push(place.span));
        }
        let plain =
            |facts| build::plain(facts, |place| consumers.contains_key(place), surroundings.files).map(Arc::new);
        builds.extend(files.iter().filter_map(|file| file.facts.as_ref()).filter_map(plain));

        builds.iter_mut().for_each(build::remote::set_apart);
        let mut assigner = Assigner::default();
        assigner.witnesses = witnesses(&files, &builds, &roots);
        if !roots.0.is_empty() {
            let signs = files.iter().filter_map(|file| Some((file.file.path.as_path(), file.sign?)));
            assigner.signs = Arc::new(PlatformSigns::new(signs, &roots));
            assigner.discovered = Some(Arc::new(Clusters::discovered(roots.clone(), &builds)));
        }
        assigner.roots = roots;
        // They have served to tell which workloads are theirs.
        for build in builds.iter_mut().filter(|build| build.environment.is_left_out).map(Arc::make_mut) {
            (build.outputs, build.issues) = Default::default();
        }
        let outputs = builds.iter().flat_map(|build| &build.outputs);
        let destinations = outputs.map(|output| (std::ptr::from_ref(output).addr(), OnceLock::new())).collect();
        Self {
            files,
            builds,
            notes,
            setups: surroundings.setups,
            assigner,
            consumers,
            filled_in,
            absent: surroundings.absent,
            destinations,
        }
    }

    /// Of one text by itself.
    pub(crate) fn of_text(source: &Source, setup: Arc<Setup>) -> Self {
        Self::of_facts(extract::read(source, &setup.settings), setup)
    }

    pub(crate) fn of_facts(facts: Facts, setup: Arc<Setup>) -> Self {
        let (scopes, absent, render) = Default::default();
        let setups = Setups { for_all: Some(setup), except: Vec::new(), nearest: None };
        let surroundings =
            Surroundings { files: &Files::default(), setups, caches: &Caches::default(), scopes, absent, render };
        Self::new(vec![Arc::new(LoadedFile::of_facts(facts))], surroundings)
    }

    /// The same input, where a command knows more of its clusters than the files say.
    pub(crate) fn with_assigner(self, assigner: Assigner) -> Self {
        let destinations = self.destinations.keys().map(|output| (*output, OnceLock::new())).collect();
        Self { assigner, destinations, ..self }
    }

    pub(crate) fn assigner(&self) -> &Assigner {
        &self.assigner
    }

    /// The clusters that its files declare.
    pub(crate) fn discovered(&self) -> impl Iterator<Item = &Cluster> {
        self.assigner.discovered.iter().flat_map(|all| all.clusters())
    }

    pub(super) fn absent(&self) -> &[(PathBuf, Location)] {
        &self.absent
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &LoadedFile> {
        self.files.iter().map(|file| &**file)
    }

    fn file_at(&self, path: &Path) -> Option<&LoadedFile> {
        let at = self.files.binary_search_by(|file| file.file.path.as_os_str().cmp(path.as_os_str())).ok()?;
        Some(&self.files[at])
    }

    /// Whether the file at `path` has been met and taken for a manifest.
    pub(crate) fn has_read(&self, path: &Path) -> bool {
        self.file_at(path).is_some_and(|file| matches!(file.status, Status::Read { .. }))
    }

    /// Those of the files that have anything to judge.
    pub(crate) fn all_facts(&self) -> impl Iterator<Item = &Arc<Facts>> {
        self.files.iter().filter_map(|file| file.facts.as_ref())
    }

    pub(crate) fn facts_at(&self, path: &Path) -> Option<&Arc<Facts>> {
        self.file_at(path)?.facts.as_ref()
    }

    /// Those of a written text. If it has nothing to judge by itself, they are its ignore comments.
    pub(crate) fn facts_of(&self, source: &Source) -> Arc<Facts> {
        let known = self.facts_at(source.path()).filter(|facts| facts.source == *source).cloned();
        known.unwrap_or_else(|| Arc::new(extract::read_comments(source, &self.settings_of(source))))
    }

    pub(crate) fn settings_of(&self, source: &Source) -> Arc<Settings> {
        self.setups.of_file(source.path()).settings.clone()
    }

    pub(super) fn builds(&self) -> &[Arc<Build>] {
        &self.builds
    }

    /// The paths of the templates that Helm has rendered.
    pub(super) fn rendered_templates(&self) -> HashSet<&PathBuf> {
        let charts = self.builds.iter().filter_map(|build| build.map.chart.as_ref());
        charts.flat_map(|chart| chart.templates.keys()).collect()
    }

    pub(super) fn notes(&self) -> &[Note] {
        &self.notes
    }

    pub(crate) fn outputs(&self) -> impl Iterator<Item = BuildOutput<'_>> {
        self.builds.iter().flat_map(|build| build.outputs.iter().map(|output| BuildOutput { build, output }))
    }

    /// The outputs that reach a cluster.
    pub(crate) fn applied(&self) -> impl Iterator<Item = BuildOutput<'_>> {
        self.outputs().filter(|one| one.output.is_applied)
    }

    /// Those of them that a selected file has a part in.
    pub(crate) fn selected(&self, selection: &PathSelection) -> impl Iterator<Item = BuildOutput<'_>> {
        self.applied().filter(|one| one.is_selected(selection))
    }

    /// The builds that judge the written object at `place`, unless a plain one does.
    pub(super) fn consumers_of(&self, place: &Location) -> impl Iterator<Item = &Build> {
        self.consumers.get(place).into_iter().flatten().map(|at| &*self.builds[*at])
    }

    pub(super) fn is_filled_in(&self, place: &Location) -> bool {
        self.filled_in.get(&place.source).is_some_and(|spans| spans.iter().any(|span| span.contains(place.span)))
    }

    pub(crate) fn setup_of(&self, settings: &Arc<Settings>) -> Arc<Setup> {
        self.setups.of_settings(settings)
    }

    pub(crate) fn destination_of(&self, from: BuildOutput) -> &[Choice] {
        self.destinations[&std::ptr::from_ref(from.output).addr()].get_or_init(|| self.assign(from))
    }

    /// The destination of any output, be it none of this snapshot's.
    pub(crate) fn assign(&self, BuildOutput { build, output }: BuildOutput) -> Vec<Choice> {
        self.assigner.destination_of(build, output, &self.setup_of(&output.facts.settings).givens)
    }

    /// An absolute path from the root of its scope.
    pub(super) fn in_scope<'p>(&'p self, path: &'p Path) -> &'p Path {
        self.assigner.roots.split(path).1
    }
}

/// Those of each scope, and of each file that keeps to itself.
fn witnesses(files: &[Arc<LoadedFile>], builds: &[Arc<Build>], roots: &Roots) -> HashMap<PathBuf, Arc<Witnesses>> {
    let mut all = HashMap::<&OsStr, Witnesses>::default();
    let scope_of = |path, discovers: bool| if discovers { roots.scope_of(path) } else { path }.as_os_str();
    for loaded in files.iter().filter(|loaded| loaded.facts.is_some() || !loaded.taint_keys.is_empty()) {
        let own = all.entry(scope_of(&loaded.file.path, loaded.discovers)).or_default();
        loaded.facts.iter().for_each(|facts| own.add_keys(facts));
        loaded.taint_keys.iter().for_each(|key| own.add_taint(key, None));
    }
    for (build, Output { facts, is_applied, .. }) in
        builds.iter().flat_map(|build| build.outputs.iter().map(move |output| (build, output)))
    {
        let home = &build.environment.home;
        let own = all.entry(scope_of(home.path(), facts.settings.discovers && !home.file().is_nameless())).or_default();
        if build.tool == Tool::Terraform {
            own.add_keys(facts);
        }
        if *is_applied {
            own.add_output(facts, || roots.region_of(facts.source.path()));
        }
    }
    all.into_iter().map(|(scope, own)| (scope.into(), Arc::new(own.finished()))).collect()
}

impl Surroundings<'_> {
    /// The builds of each scope, but for the plain ones.
    fn build(&self, files: &[Arc<LoadedFile>]) -> (Builds, Vec<Note>, Roots) {
        let read = || files.iter().filter(|loaded| matches!(loaded.status, Status::Read { .. }));
        let mut all_roots: Vec<_> = read().filter_map(|loaded| self.scopes.root_of(loaded)).collect();
        all_roots.dedup_by_key(|root| root.as_os_str());
        let roots = self.scopes.join(all_roots.into_iter().collect());
        // The repositories that are built together have one key.
        let key_of =
            |(root, scope): (&'_ PathBuf, &PathBuf)| (scope.clone(), self.scopes.is_sealed(root).then(|| root.clone()));
        let keys: Vec<_> = roots.0.iter().map(key_of).collect::<BTreeSet<_>>().into_iter().collect();
        let position = |entry| keys.binary_search(&key_of(entry)).map_or(0, |at| at + 1);
        let positions: BTreeMap<_, _> = roots.0.iter().map(|entry| (entry.0.as_os_str(), position(entry))).collect();
        let (mut contents, mut walked) =
            (vec![(Vec::new(), Vec::new(), Vec::new()); keys.len() + 1], HashMap::default());
        for loaded in read() {
            let (facts, kustomizations, definitions) =
                &mut contents[self.scopes.root_of(loaded).map_or(0, |root| positions[root.as_os_str()])];
            facts.extend(&loaded.facts);
            definitions.extend(loaded.defined_groups.iter().map(|group| (group, loaded.file.path.as_path())));
            kustomizations.extend(build::is_kustomization(&loaded.file).then(|| loaded.file.path.parent()).flatten());
            walked.insert(
                loaded.file.path.as_os_str(),
                Walked { facts: loaded.facts.as_ref(), has_data: loaded.has_data },
            );
        }
        let settings_of = |path: &Path| self.setups.of_file(path).settings.clone();
        let all: Vec<_> = contents
            .into_iter()
            .enumerate()
            .map(|(at, (facts, mut kustomizations, definitions))| {
                let own: Vec<_> =
                    positions.iter().filter(|(_, own)| **own == at).map(|(root, _)| Path::new(*root)).collect();
                let (caches, render) = (self.caches, self.render);
                kustomizations.dedup();
                ScopeFiles {
                    repositories: Repositories(own.iter().map(|root| Repository::at(root, self.files)).collect()),
                    facts,
                    kustomizations,
                    definitions,
                    walked: &walked,
                    settings_of: &settings_of,
                    bounds: self.scopes.bounds_of(&own, self.files),
                    caches,
                    render,
                }
            })
            .collect();
        let mut scopes: Vec<_> = all.iter().map(|scope| BuildScope::new(scope, self.files)).collect();
        let mut builds: Builds = scopes.iter_mut().flat_map(build::all).collect();
        let mut notes = Vec::new();
        if let Some(request) = self.render {
            let asked_for =
                files.iter().filter(|loaded| !matches!(loaded.status, Status::Excluded)).map(|loaded| &loaded.file);
            let charts = installations(
                asked_for.filter(|file| (request.is_asked_for)(&file.path)),
                request.options,
                &settings_of,
                self.files,
            );
            if request.options.has_values() && charts.is_empty() {
                notes.push(Note::Failed(Failure(
                    "--values and --set need a chart, but none of the paths has a Chart.yaml".into(),
                )));
            }
            let scope_of = |path: &Path| {
                let at = positions.get(roots.split(path).0.as_os_str()).filter(|_| settings_of(path).discovers);
                &scopes[at.copied().unwrap_or(0)]
            };
            ChartRenderer::new(request, &scope_of).render(&mut builds, charts);
        }
        notes.extend(scopes.iter().flat_map(BuildScope::take_notes));
        if self.render.is_some()
            && !notes.iter().any(|note| matches!(note, Note::Rendered(_) | Note::Failed(_) | Note::Remark(_)))
        {
            notes.push(Note::Remark("found no chart or kustomization to render".into()));
        }
        notes.extend(self.files.notes().into_iter().map(Note::Remark));
        (builds, notes, roots)
    }
}
