//! What the tools see of one scope: its files, what refers to which, and the results that still hold.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::definition::Build;
use super::helm::LocalChart;
use super::issue::Note;
use super::kustomize::{Accumulated, DataIndex, Kustomization, Manifest};
use super::renderer::RenderRequest;
use crate::config::Settings;
use crate::config::kinds::Deploys;
use crate::extract::{self, Facts};
use crate::kube::Str;
use crate::source::{Bounds, Cache, FileKind, Files, Repositories, RepositoryName, Source, absolute, lock};
use crate::syntax::yaml::Yaml;

/// What loading has found in a file.
#[derive(Clone, Copy)]
pub(crate) struct Walked<'a> {
    /// `None` if it has nothing to judge.
    pub facts: Option<&'a Arc<Facts>>,
    /// It may have a ConfigMap or a Secret.
    pub has_data: bool,
}

pub(crate) struct ScopeFiles<'a> {
    /// There are none for the files that each keep to themselves, but for the modules of Terraform.
    pub repositories: Repositories,
    /// In the order of their paths.
    pub facts: Vec<&'a Arc<Facts>>,
    /// The folders that have a kustomization.
    pub kustomizations: Vec<&'a Path>,
    /// Each API group that a file has a CustomResourceDefinition of, with that file.
    pub definitions: Vec<(&'a Str, &'a Path)>,
    /// By path.
    pub walked: &'a HashMap<&'a OsStr, Walked<'a>>,
    pub settings_of: &'a (dyn Fn(&Path) -> Arc<Settings> + Sync),
    pub bounds: Bounds,
    pub caches: &'a Caches,
    /// Set under `--render`.
    pub render: Option<&'a RenderRequest<'a>>,
}

/// A result with the notes that were made on the way. Besides its files, it depends on some texts and on a number that
/// stands for all else.
pub(crate) type BuildCache<V> = Cache<(PathBuf, u64), (V, Arc<[Note]>), (Vec<Source>, u64)>;

/// By the file or the folder that each result is for.
#[derive(Default)]
pub(crate) struct Caches {
    pub(super) facts: BuildCache<Arc<Facts>>,
    pub(super) kustomizations: BuildCache<Option<Arc<Kustomization>>>,
    pub(super) manifests: BuildCache<Option<Arc<[Manifest]>>>,
    pub(super) accumulated: BuildCache<Arc<Accumulated>>,
    pub(super) data: BuildCache<Arc<DataIndex>>,
    pub(super) charts: BuildCache<Arc<LocalChart>>,
    pub(super) schemas: BuildCache<Arc<[Yaml]>>,
    pub(super) folders: BuildCache<Arc<[PathBuf]>>,
    pub(super) builds: BuildCache<Arc<[Arc<Build>]>>,
}

/// The root of a repository with another name that it goes by, as a mirror or a copy without a remote does.
pub(super) type Aliases = BTreeSet<(PathBuf, RepositoryName)>;

/// The objects that others refer to by kind and name: the sources of Flux, and the charts of k3s.
#[derive(Clone, Default)]
pub(super) struct Index {
    by_name: HashMap<(Str, Str), Vec<(Source, Yaml)>>,
    /// Something takes values or variables from ConfigMaps, so those are worth parsing.
    pub wants_data: bool,
    pub has_flux: bool,
    pub aliases: Aliases,
    /// It changes when any of the above does, the bodies aside.
    digest: u64,
}

impl Index {
    pub(super) fn with_aliases(self, aliases: Aliases) -> Self {
        Self { digest: digest((self.digest, &aliases)), aliases, ..self }
    }

    pub(super) fn of<'f>(all: impl Iterator<Item = &'f Facts>, has_replacements: bool) -> Self {
        let (mut index, mut hasher) = (Self { wants_data: has_replacements, ..Self::default() }, DefaultHasher::new());
        for object in all.flat_map(|facts| &facts.objects) {
            let Some((how, body)) = object.deploys.as_deref() else { continue };
            index.has_flux |= *how == Deploys::FluxKustomization;
            index.wants_data |= matches!(how, Deploys::FluxKustomization | Deploys::FluxRelease);
            if matches!(how, Deploys::FluxSource | Deploys::K3sChart | Deploys::K3sConfig) {
                // An ExternalArtifact is an item of an ArtifactGenerator.
                let artifacts = body
                    .items_at("spec.artifacts")
                    .iter()
                    .map(|item| (Some("ExternalArtifact"), item.text_at("name"), item));
                for (kind, name, body) in artifacts.chain([(body.text_at("kind"), body.text_at("metadata.name"), body)])
                {
                    let key = (kind.unwrap_or_default().into(), name.unwrap_or_default().into());
                    let computed = object.source.file().is_computed().then_some(&object.source);
                    (&key, object.source.path().as_os_str(), computed).hash(&mut hasher);
                    index.by_name.entry(key).or_default().push((object.source.clone(), body.clone()));
                }
            }
        }
        (index.wants_data, index.has_flux).hash(&mut hasher);
        Self { digest: hasher.finish(), ..index }
    }
}

/// A view of a scope for one piece of work. It notes what that reads, and what the user is to be told.
#[derive(Clone)]
pub(crate) struct BuildScope<'a> {
    pub all: &'a ScopeFiles<'a>,
    pub files: Files,
    pub(super) index: Arc<Index>,
    /// `false` where each file keeps to itself.
    pub(super) reads_others: bool,
    notes: Arc<Mutex<Vec<Note>>>,
    /// What tells it from other scopes.
    identity: u64,
}

impl<'a> BuildScope<'a> {
    pub(crate) fn new(all: &'a ScopeFiles<'a>, files: &Files) -> Self {
        let identity = digest((&all.repositories, all.render.is_some()));
        Self { all, files: files.clone(), index: Arc::default(), reads_others: true, notes: Arc::default(), identity }
    }

    /// What `compute` returns, or returned earlier for the same `path` and `purpose` if nothing that it reads has
    /// changed. `texts` and `more` are what it depends on without reading it.
    pub(super) fn cached<V: Clone>(
        &self,
        cache: &BuildCache<V>,
        (path, purpose): (&Path, impl Hash),
        (texts, more): (Vec<Source>, impl Hash),
        compute: impl FnOnce(&Self) -> V,
    ) -> V {
        let key = (path.to_owned(), digest((purpose, self.identity, self.reads_others)));
        let (value, notes) = cache.get(&key, (texts, digest((more, self.index.digest))), &self.files, |files| {
            let inner = Self { files: files.clone(), notes: Arc::default(), ..self.clone() };
            (compute(&inner), inner.take_notes().into())
        });
        if !notes.is_empty() {
            // Bases that share bases would multiply their notes.
            let mut all = lock(&self.notes);
            let room = MAX_NOTES.saturating_sub(all.len());
            all.extend(notes.iter().take(room.max(1)).cloned());
        }
        value
    }

    pub(super) fn note(&self, note: Note) {
        lock(&self.notes).push(note);
    }

    /// Has the user told that what `path` declares was cut off.
    pub(super) fn note_limit(&self, path: &Path, limit: &str) {
        self.note(Note::Limit(path.to_owned(), limit.into()));
    }

    pub(crate) fn take_notes(&self) -> Vec<Note> {
        std::mem::take(&mut lock(&self.notes))
    }

    pub(super) fn settings(&self, path: &Path) -> Arc<Settings> {
        (self.all.settings_of)(path)
    }

    /// What is at `path`, if another file may refer to it.
    pub(super) fn kind(&self, path: &Path) -> Option<FileKind> {
        self.reads_others.then(|| self.all.bounds.kind(path, &self.files))?
    }

    pub(super) fn holds(&self, path: &Path) -> bool {
        self.kind(path).is_some()
    }

    pub(super) fn is_chart(&self, folder: &Path) -> bool {
        self.holds(&folder.join("Chart.yaml"))
    }

    /// `None` if it is no file that may be referred to.
    pub(super) fn read(&self, path: &Path) -> Option<Source> {
        (self.kind(path) == Some(FileKind::File)).then(|| self.files.open(path).ok())?
    }

    /// The same as YAML.
    pub(super) fn documents(&self, file: &Path) -> Option<Vec<Yaml>> {
        self.read(&absolute(file)).as_ref().map(Yaml::all_in)
    }

    /// The names in a folder.
    pub(super) fn names_in(&self, folder: &Path) -> Vec<String> {
        let name = |(path, _): (PathBuf, _)| Some(path.file_name()?.to_string_lossy().into_owned());
        self.files.children(folder).into_iter().filter_map(name).collect()
    }

    /// What loading has found in the file at `path`, if the walk met it.
    pub(super) fn walked(&self, path: &Path) -> Option<Walked<'a>> {
        self.files.depend_on_text(path);
        self.all.walked.get(path.as_os_str()).copied()
    }

    /// The facts of a written text, also of one that the walk did not meet.
    pub(super) fn facts_of(&self, source: &Source) -> Arc<Facts> {
        match self.walked(source.path()).map(|walked| walked.facts) {
            Some(Some(facts)) if facts.source == *source => facts.clone(),
            Some(None) => Arc::new(Facts::empty(source.clone(), &self.settings(source.path()))),
            _ => self.cached(&self.all.caches.facts, (source.path(), ()), (vec![source.clone()], ()), |scope| {
                Arc::new(extract::read(source, &scope.settings(source.path())))
            }),
        }
    }

    /// The objects of this kind and name that `file` may refer to, each with its own file.
    pub(super) fn named(&self, kind: &str, name: &str, file: &Path) -> Vec<&(Source, Yaml)> {
        let mut found = Vec::from_iter(self.index.by_name.get(&(kind.into(), name.into())).into_iter().flatten());
        found.retain(|(source, _)| self.reads_others || source.path() == file);
        found.iter().for_each(|(source, _)| self.files.depend_on_text(source.path()));
        found
    }
}

const MAX_NOTES: usize = 100_000;

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
