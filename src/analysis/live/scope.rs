//! The snapshot of a whole scope, with buffers over the disk. A change redoes only what it may bear on.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::focus::{Focus, has_any};
use super::survey::{Stamp, Survey, stamp};
use crate::analysis::evaluated::Evaluating;
use crate::analysis::input::Input;
use crate::analysis::request::Silent;
use crate::analysis::{Outcome, Request, Setup, Snapshot, Workspace, reading, scope};
use crate::config::kinds::Deploys;
use crate::config::{Flags, RenderMode};
use crate::deploy::{self, Overlays, RenderOptions};
use crate::model::{PlatformSigns, Roots};
use crate::source::{Files, Source};

/// What a change to one file may bear on. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bearing {
    Itself,
    Clusters,
    /// Those that it has a part in.
    OwnReleases,
    AllReleases,
    Terraform,
}

#[derive(Default)]
pub(crate) struct LiveScope {
    root: PathBuf,
    roots: Roots,
    disk: Survey,
    buffers: BTreeMap<PathBuf, Input>,
    /// All its files are inputs. This one has only the Terraform evaluated.
    evaluated: Snapshot,
    whole: Snapshot,
    read_by_terraform: HashMap<PathBuf, Stamp>,
    read_by_releases: HashMap<PathBuf, Stamp>,
    /// The files that have a part in a stream.
    layers: HashSet<PathBuf>,
    /// On the file of a release that was last typed in.
    focus: Option<Focus>,
    /// Something has changed that may reach further than has been followed so far.
    is_unsettled: bool,
}

impl LiveScope {
    pub(crate) fn new(
        root: &Path,
        buffers: impl Iterator<Item = (Source, Arc<Setup>)>,
        workspace: &mut Workspace,
    ) -> Self {
        let buffers = buffers.map(|(source, setup)| (source.path().to_owned(), read(&source, setup))).collect();
        let mut scope = Self { root: root.to_owned(), buffers, ..Self::default() };
        scope.disk.renew(root, workspace);
        scope.start_anew(workspace);
        scope
    }

    /// Looks for what has changed on the disk, and says whether anything has.
    pub(crate) fn refresh(&mut self, workspace: &mut Workspace) -> bool {
        let changed = self.disk.renew(&self.root, workspace);
        let referred_to = self.read_by_terraform.iter().chain(&self.read_by_releases);
        let others = referred_to.filter(|(path, old)| stamp(path) != **old).map(|(path, _)| path);
        let has_changed = changed.iter().chain(others).any(|path| !self.buffers.contains_key(path));
        if has_changed {
            self.start_anew(workspace);
        }
        has_changed
    }

    /// Lets `source` stand for its file, and says whether that may change the findings of others.
    pub(crate) fn edit(&mut self, source: &Source, setup: Arc<Setup>) -> bool {
        let (path, new) = (source.path(), read(source, setup));
        let old = self.buffers.insert(path.to_owned(), new.clone()).or_else(|| self.disk.inputs.get(path).cloned());
        let bearing = old.iter().chain([&new]).map(|input| self.bearing(input)).max().unwrap_or(Bearing::Itself);
        self.evaluated.put(new.clone());
        match bearing {
            Bearing::Itself | Bearing::Clusters => {
                self.whole.put(new);
                self.is_unsettled |= self.read_by_releases.contains_key(path) || !self.disk.kustomizations.is_empty();
                self.focus.take_if(|focus| focus.file == path);
                if bearing == Bearing::Clusters {
                    self.whole.discover(self.roots.clone());
                }
            }
            Bearing::OwnReleases => self.assemble_around(new),
            Bearing::AllReleases => self.assemble(),
            Bearing::Terraform => self.evaluate(),
        }
        bearing > Bearing::Itself
    }

    fn assemble_around(&mut self, new: Input) {
        let path = new.manifest.source.path();
        self.focus = self.focus.take().filter(|focus| focus.file == path).or_else(|| Focus::on(path, &self.whole));
        match &mut self.focus {
            Some(focus) => {
                focus.edit(new, &mut self.whole);
                self.is_unsettled = true;
            }
            None => self.assemble(),
        }
    }

    /// The disk counts again for `path`. Returns whether other buffers are left.
    pub(crate) fn close(&mut self, path: &Path, workspace: &mut Workspace) -> bool {
        self.buffers.remove(path);
        if !self.buffers.is_empty() {
            self.disk.renew(&self.root, workspace);
            self.start_anew(workspace);
        }
        !self.buffers.is_empty()
    }

    /// Does what was put off so as not to hold up typing, and says whether there was any.
    pub(crate) fn settle(&mut self) -> bool {
        let was_unsettled = self.is_unsettled;
        if was_unsettled {
            self.assemble();
        }
        was_unsettled
    }

    /// As if `path` alone had been named.
    pub(crate) fn around(&self, path: &Path) -> Snapshot {
        let mut snapshot = self.whole.clone();
        snapshot.neighbours.append(&mut snapshot.inputs);
        snapshot.inputs =
            snapshot.neighbours.extract_if(.., |input| input.manifest.source.path().as_os_str() == path).collect();
        snapshot.evaluating.paths = vec![path.to_owned()];
        snapshot
    }

    fn bearing(&self, input: &Input) -> Bearing {
        let manifest = &input.manifest;
        let (path, text) = (manifest.source.path(), manifest.source.text());
        let is_scaffolding =
            deploy::is_kustomization(manifest.source.file()) || has_any(input, Deploys::FluxKustomization);
        let is_of_release = manifest.deploys() || self.layers.contains(path);
        let may_be_layer =
            manifest.has_data || !text.contains("kind:") || manifest.objects.iter().any(|own| own.resource.is_none());
        if manifest.source.file().is_terraform() || self.read_by_terraform.contains_key(path) {
            Bearing::Terraform
        } else if is_scaffolding || is_of_release && manifest.declared().next().is_some() {
            Bearing::AllReleases
        } else if is_of_release {
            Bearing::OwnReleases
        } else if may_be_layer && self.read_by_releases.contains_key(path) {
            Bearing::AllReleases
        } else if manifest.declared().next().is_some() {
            Bearing::Clusters
        } else {
            Bearing::Itself
        }
    }

    fn start_anew(&mut self, workspace: &mut Workspace) {
        let inputs: Vec<_> = self.disk.inputs.values().cloned().collect();
        self.roots =
            Roots(scope::roots_of(&inputs, workspace).into_iter().flatten().chain([self.root.clone()]).collect());
        self.evaluate();
    }

    /// Files that have the buffers, and have read nothing yet.
    fn files(&self) -> Files {
        let files = Files::watched();
        self.buffers.values().for_each(|input| files.hold(input.manifest.source.clone()));
        files
    }

    fn evaluate(&mut self) {
        let saved = self.disk.inputs.iter().filter(|(path, _)| !self.buffers.contains_key(*path));
        let evaluating = Evaluating {
            roots: self.roots.clone(),
            bounds: vec![self.root.clone()],
            paths: vec![self.root.clone()],
            kustomizations: self
                .disk
                .kustomizations
                .keys()
                .filter_map(|file| file.parent().map(Path::to_owned))
                .collect(),
            dropped: self.disk.dropped.clone(),
            takes_ignored: false,
            files: self.files(),
        };
        let inputs = saved.chain(&self.buffers).map(|(_, input)| input.clone()).collect();
        self.evaluated = Snapshot { inputs, evaluating, ..Snapshot::default() };
        self.evaluated.evaluate();
        self.evaluated.loaded = Outcome::default();
        self.read_by_terraform = stamped(&self.evaluated.evaluating.files);
        self.assemble();
    }

    fn assemble(&mut self) {
        let (mut whole, files) = (self.evaluated.clone(), self.files());
        whole.evaluating.files = files.clone();
        whole.assemble();
        whole.discover(self.roots.clone());
        let signs = self.disk.signs.iter().map(|(path, sign)| (path.as_path(), *sign));
        whole.repository.signs = Arc::new(PlatformSigns::new(signs, &self.roots));
        self.read_by_releases = stamped(&files);
        let origins: HashSet<_> = whole.evaluated.iter().flat_map(|stream| stream.manifest.source.origins()).collect();
        let amended = whole.superseded.iter().chain(&whole.filled).map(|place| &place.source);
        self.layers = origins.into_iter().chain(amended).map(|source| source.path().to_owned()).collect();
        let kustomizations =
            self.disk.kustomizations.values().map(|job| (job.file.clone(), job.setup.settings.clone()));
        whole.overlays = Arc::new(Overlays::new(kustomizations.collect(), self.files()));
        (self.whole, self.focus, self.is_unsettled) = (whole, None, false);
    }
}

fn read(source: &Source, setup: Arc<Setup>) -> Input {
    Input::new(reading::extract(source, &setup.settings), setup)
}

fn stamped(files: &Files) -> HashMap<PathBuf, Stamp> {
    let paths: HashSet<_> = files.take_trail().iter().map(|path| crate::source::absolute(path)).collect();
    paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect()
}

/// What `check --render` says of the saved files below `root`.
pub(crate) fn rendered_findings(root: &Path, flags: Flags) -> Outcome {
    let mut workspace = Workspace::new(Flags { render_mode: RenderMode::Plain, ..flags }, Files::default());
    let request = Request { paths: vec![root.to_owned()], render: RenderOptions::usual(), ..Request::default() };
    Snapshot::load(&request, &mut workspace, &Silent).check()
}
