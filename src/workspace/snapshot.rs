//! The input at one moment: its files, their builds, and the clusters that those make up. It does not change, and it
//! holds no findings.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::configurations::Setups;
use super::file::{LoadedFile, Status};
use super::{PathSelection, Setup};
use crate::build::helm::{ChartRenderer, installations};
use crate::build::{self, Build, BuildScope, Builds, Caches, Note, Output, RenderRequest, ScopeFiles, Tool, Walked};
use crate::clusters::{Assigner, Clusters, Destination, PlatformSigns, Roots, Witnesses, WorkloadRef};
use crate::config::Settings;
use crate::extract::{self, Facts};
use crate::source::{self, Bounds, Failure, Files, Location, Source, Span};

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
}

/// All that a snapshot is made of besides its files.
pub(super) struct Surroundings<'a> {
    pub files: &'a Files,
    pub setups: Setups,
    pub caches: &'a Caches,
    /// The root for the files that are in no work tree.
    pub common_root: Option<PathBuf>,
    /// That is the root for all.
    pub is_one_scope: bool,
    /// Where the Terraform of a file that keeps to itself may read from.
    pub paths: Vec<PathBuf>,
    pub takes_ignored: bool,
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
        let (mut consumers, mut filled_in) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (at, build) in builds.iter().enumerate() {
            build.consumes.iter().for_each(|place| consumers.entry(place.clone()).or_default().push(at));
            build.fills_in.iter().for_each(|place| filled_in.entry(place.source.clone()).or_default().push(place.span));
        }
        let plain =
            |facts| build::plain(facts, |place| consumers.contains_key(place), surroundings.files).map(Arc::new);
        builds.extend(files.iter().filter_map(|file| file.facts.as_ref()).filter_map(plain));

        let mut assigner = Assigner::default();
        assigner.witnesses = witnesses(&files, &builds, &roots);
        if !roots.0.is_empty() {
            let signs = files.iter().filter_map(|file| Some((file.file.path.as_path(), file.sign?)));
            assigner.signs = Arc::new(PlatformSigns::new(signs, &roots));
            assigner.discovered = Some(Arc::new(Clusters::discovered(roots.clone(), &builds)));
        }
        assigner.roots = roots;
        Self { files, builds, notes, setups: surroundings.setups, assigner, consumers, filled_in }
    }

    /// Of one text by itself.
    pub(crate) fn of_text(source: &Source, setup: Arc<Setup>) -> Self {
        Self::of_facts(extract::read(source, &setup.settings), setup)
    }

    pub(crate) fn of_facts(facts: Facts, setup: Arc<Setup>) -> Self {
        let (common_root, is_one_scope, paths, takes_ignored, render) = Default::default();
        let (files, setups, caches) = (&Files::default(), Setups::ForAll(setup), &Caches::default());
        let surroundings =
            Surroundings { files, setups, caches, common_root, is_one_scope, paths, takes_ignored, render };
        Self::new(vec![Arc::new(LoadedFile::of_facts(facts))], surroundings)
    }

    /// The same input, where a command knows more of its clusters than the files say.
    pub(crate) fn with_assigner(self, assigner: Assigner) -> Self {
        Self { assigner, ..self }
    }

    pub(crate) fn assigner(&self) -> &Assigner {
        &self.assigner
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

    pub(crate) fn destination_of(&self, BuildOutput { build, output }: BuildOutput) -> Destination {
        self.assigner.destination_of(build, output, &self.setup_of(&output.facts.settings).givens)
    }

    /// An absolute path from the root of its scope.
    pub(super) fn in_scope<'p>(&'p self, path: &'p Path) -> &'p Path {
        self.assigner.roots.split(path).1
    }
}

/// Those of each scope, and of each file that keeps to itself.
fn witnesses(files: &[Arc<LoadedFile>], builds: &[Arc<Build>], roots: &Roots) -> HashMap<PathBuf, Arc<Witnesses>> {
    let mut all = HashMap::<&OsStr, Witnesses>::new();
    let scope_of = |path, discovers: bool| if discovers { roots.split(path).0 } else { path }.as_os_str();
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
        let (mut by_root, mut walked) = (BTreeMap::<_, (Vec<_>, Vec<_>)>::new(), HashMap::with_capacity(files.len()));
        by_root.insert(None, Default::default());
        for loaded in files.iter().filter(|loaded| matches!(loaded.status, Status::Read { .. })) {
            let root = loaded.root.as_deref().filter(|_| !self.is_one_scope).or(self.common_root.as_deref());
            let (facts, kustomizations) =
                by_root.entry(root.filter(|_| loaded.discovers).map(Path::as_os_str)).or_default();
            facts.extend(&loaded.facts);
            kustomizations.extend(build::is_kustomization(&loaded.file).then(|| loaded.file.path.parent()).flatten());
            walked.insert(
                loaded.file.path.as_os_str(),
                Walked { facts: loaded.facts.as_ref(), has_data: loaded.has_data },
            );
        }
        let settings_of = |path: &Path| self.setups.of_file(path).settings.clone();
        let roots = Roots(by_root.keys().flatten().map(PathBuf::from).collect::<HashSet<_>>());
        let all: Vec<_> = by_root
            .into_iter()
            .map(|(root, (facts, mut kustomizations))| {
                let (root, caches, render) = (root.map(Path::new), self.caches, self.render);
                kustomizations.dedup();
                ScopeFiles {
                    root,
                    facts,
                    kustomizations,
                    walked: &walked,
                    settings_of: &settings_of,
                    bounds: self.bounds_of(root),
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
                let root = Some(roots.split(path).0).filter(|_| settings_of(path).discovers);
                scopes.iter().find(|scope| scope.all.root == root).unwrap_or(&scopes[0])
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

    /// What the files of a scope may refer to. Outside git nothing says where a repository ends, so an overlay may have
    /// its base anywhere in the working folder, and anywhere at all if Kustomize is going to read it.
    fn bounds_of(&self, root: Option<&Path>) -> Bounds {
        let folders = match root {
            Some(root) if Some(root) != self.common_root.as_deref() => vec![root.to_owned()],
            _ if self.render.is_some() => {
                self.paths.iter().filter_map(|path| path.ancestors().last().map(Path::to_owned)).collect()
            }
            Some(root) => vec![root.to_owned(), source::absolute(Path::new(""))],
            None => self.paths.clone(),
        };
        Bounds::new(&folders, self.takes_ignored, self.files)
    }
}
