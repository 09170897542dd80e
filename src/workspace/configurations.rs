//! Which configuration holds for a file, with the baseline and the cluster that it refers to.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use foldhash::HashMap;

use super::given;
use crate::clusters::{Given, Givens};
use crate::config::kinds::Row;
use crate::config::{self, Config, Flags, GivenCluster, Settings};
use crate::extract::Declared;
use crate::kube::Features;
use crate::source::{self, Arrival, Failure, File, Files, Source, Version, locks};
use crate::triage::Baseline;

/// Everything outside a file that decides its findings.
#[derive(Debug, Default)]
pub(crate) struct Setup {
    pub settings: Arc<Settings>,
    pub givens: Givens,
    pub baseline: Option<Arc<Baseline>>,
}

/// Files that give a cluster, and all that decides how they are read.
#[derive(Clone, PartialEq)]
struct ClusterFiles {
    paths: Vec<PathBuf>,
    kinds: Vec<Row>,
    features: Features,
}

type Loaded<T> = Result<Arc<T>, Failure>;

/// What holds for the files of one folder.
#[derive(Clone)]
pub(super) struct FolderSetup {
    pub setup: Result<Arc<Setup>, Failure>,
    /// The top of their git work tree, or a nearer folder with `root: true`.
    pub root: Option<Arc<Path>>,
    /// The nearest folder with `root: true`.
    boundary: Option<Arc<Path>>,
}

/// Finds the setup for each file: that of `--config`, or of the nearest configuration above it. What several
/// configurations refer to is read once. No lock is held while anything is read.
pub(crate) struct Configurations {
    pub flags: Flags,
    /// It records all that any setup depends on.
    files: Files,
    version: Version,
    by_folder: RwLock<HashMap<OsString, FolderSetup>>,
    /// By the address of their settings.
    by_settings: RwLock<HashMap<usize, Arc<Setup>>>,
    baselines: Mutex<HashMap<PathBuf, Loaded<Baseline>>>,
    clusters: Mutex<Vec<(ClusterFiles, Loaded<Given>)>>,
    defaults: OnceLock<Arc<Setup>>,
}

/// Which setup holds for each file of a snapshot.
#[derive(Clone)]
pub(super) struct Setups {
    /// It holds for each file but those below `except`.
    pub for_all: Option<Arc<Setup>>,
    pub except: Vec<PathBuf>,
    pub nearest: Option<Arc<Configurations>>,
}

impl Setups {
    pub(super) fn general(&self, path: &Path) -> Option<&Arc<Setup>> {
        self.for_all.as_ref().filter(|_| !self.except.iter().any(|folder| path.starts_with(folder)))
    }

    pub(super) fn of_file(&self, path: &Path) -> Arc<Setup> {
        let nearest = || self.nearest.as_ref().map(|all| all.of_file(path).unwrap_or_else(|_| all.defaults()));
        self.general(path).cloned().or_else(nearest).unwrap_or_default()
    }

    pub(super) fn of_settings(&self, settings: &Arc<Settings>) -> Arc<Setup> {
        let own = |all: &Arc<Configurations>| locks::read(&all.by_settings).get(&Arc::as_ptr(settings).addr()).cloned();
        self.nearest.as_ref().and_then(own).or_else(|| self.for_all.clone()).unwrap_or_default()
    }
}

impl Configurations {
    pub(super) fn new(flags: Flags, files: &Files) -> Self {
        let (by_folder, by_settings, baselines, clusters, defaults) = Default::default();
        Self {
            flags,
            files: files.recording(),
            version: files.version(),
            by_folder,
            by_settings,
            baselines,
            clusters,
            defaults,
        }
    }

    /// Whether any file has changed that a setup depends on.
    pub(crate) fn is_outdated(&self) -> bool {
        self.files.is_outdated(self.version)
    }

    pub(crate) fn depends_on(&self, path: &Path) -> bool {
        self.files.depends_on(path)
    }

    /// For a file, by its absolute path.
    pub(crate) fn of_file(&self, path: &Path) -> Result<Arc<Setup>, Failure> {
        self.of_folder(path.parent()).setup
    }

    /// For a file or a folder, as the user names it.
    pub(crate) fn of_path(&self, path: &Path) -> Result<Arc<Setup>, Failure> {
        self.of_folder(self.folder_of(&source::absolute(path))).setup
    }

    /// The nearest folder with `root: true` around an absolute path.
    pub(super) fn boundary_of(&self, path: &Path) -> Option<Arc<Path>> {
        self.of_folder(self.folder_of(path)).boundary
    }

    /// The root of the repository of an absolute path, if it is in one.
    pub(crate) fn scope_of(&self, path: &Path) -> Option<PathBuf> {
        self.of_folder(self.folder_of(path)).root.as_deref().map(Path::to_owned)
    }

    fn folder_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        if self.files.is_folder(path) { Some(path) } else { path.parent() }
    }

    /// What stands in for a configuration that cannot be read.
    pub(crate) fn defaults(&self) -> Arc<Setup> {
        if self.defaults.get().is_none() {
            let _ = self.defaults.set(self.of_folder(None).setup.or_else(|_| self.load(None)).unwrap_or_default());
        }
        self.defaults.get().cloned().unwrap_or_default()
    }

    /// The absolute paths that the setup of `file` depends on, but for the files in a cluster's folder.
    pub(crate) fn nearest_dependencies(&self, file: &Path) -> Vec<PathBuf> {
        let configurations = file.ancestors().skip(1).map(|folder| folder.join(config::FILE_NAME));
        let mut paths: Vec<_> = configurations.chain(self.flags.config.clone()).collect();
        if let Ok(setup) = self.of_file(file) {
            let listed = setup.settings.clusters.iter().flat_map(|entry| &entry.nodes);
            let cluster = setup.settings.cluster.iter().chain(listed).flat_map(|cluster| &cluster.paths);
            paths.extend(cluster.chain(&setup.settings.baseline).cloned());
        }
        paths.iter().map(|path| source::absolute(path)).collect()
    }

    /// `None` stands for what is above every folder: `--config`, or no configuration.
    pub(super) fn of_folder(&self, folder: Option<&Path>) -> FolderSetup {
        let key = folder.unwrap_or(Path::new("")).as_os_str();
        if let Some(known) = locks::read(&self.by_folder).get(key) {
            return known.clone();
        }
        let found = match folder {
            None => FolderSetup { setup: self.load(self.flags.config.as_deref()), root: None, boundary: None },
            Some(folder) => {
                let (outer, file) = (self.of_folder(folder.parent()), folder.join(config::FILE_NAME));
                // A vendored project may bring a configuration of its own.
                let is_excluded = || outer.setup.as_ref().is_ok_and(|outer| outer.settings.excludes(folder, true));
                let setup = if self.flags.config.is_none() && self.files.is_file(&file) && !is_excluded() {
                    self.load(Some(&file))
                } else {
                    outer.setup
                };
                let is_root =
                    setup.as_ref().is_ok_and(|setup| setup.settings.ends_scope && setup.settings.folder() == folder);
                let root =
                    if is_root || self.files.exists(&folder.join(".git")) { Some(folder.into()) } else { outer.root };
                FolderSetup { setup, boundary: if is_root { root.clone() } else { outer.boundary }, root }
            }
        };
        locks::write(&self.by_folder).entry(key.to_owned()).or_insert(found).clone()
    }

    fn load(&self, path: Option<&Path>) -> Result<Arc<Setup>, Failure> {
        let file = path.map(|path| self.read_file(path)).transpose()?;
        let parse = |file: &Source| {
            Config::parse(file.text()).map_err(|error| Failure(format!("{}:{error}", file.file().name())))
        };
        let config = file.as_ref().map(parse).transpose()?.unwrap_or_default();
        let root = source::absolute(path.and_then(Path::parent).unwrap_or(Path::new("")));
        let mut settings = Settings::new(config, &root, &self.flags);
        settings.file = path.map(source::absolute);
        let settings = Arc::new(settings);
        let mut givens = Givens::default();
        if let Some(given) = &settings.cluster {
            givens.general = self.cluster(given, &settings, file.as_ref())?;
        }
        for entry in &settings.clusters {
            if let Some(nodes) = &entry.nodes {
                givens.listed.insert(entry.name.clone(), self.cluster(nodes, &settings, file.as_ref())?);
            }
        }
        let baseline = settings.baseline.as_deref().map(|path| self.baseline(path)).transpose()?;
        let setup = Arc::new(Setup { settings, givens, baseline });
        locks::write(&self.by_settings).insert(Arc::as_ptr(&setup.settings).addr(), setup.clone());
        Ok(setup)
    }

    fn read_file(&self, path: &Path) -> Result<Source, Failure> {
        let shown = source::shown(path);
        let file = if source::is_stdin(path) { File::piped() } else { File::new(shown, Arrival::Named) };
        self.files.read(&file).map_err(|error| Failure::at(shown, error))
    }

    fn baseline(&self, path: &Path) -> Result<Arc<Baseline>, Failure> {
        if let Some(known) = locks::lock(&self.baselines).get(path) {
            return known.clone();
        }
        let source = self.read_file(path).map_err(|failure| Failure(format!("{failure}; --write-baseline makes one")));
        let baseline = source.and_then(|source| Baseline::parse(&source)).map(Arc::new);
        locks::lock(&self.baselines).insert(path.to_owned(), baseline.clone());
        baseline
    }

    fn cluster(
        &self,
        given: &GivenCluster,
        settings: &Arc<Settings>,
        file: Option<&Source>,
    ) -> Result<Arc<Given>, Failure> {
        let key = ClusterFiles {
            paths: given.paths.clone(),
            kinds: settings.kinds.clone(),
            features: settings.features.clone(),
        };
        let known =
            locks::lock(&self.clusters).iter().find(|(known, _)| *known == key).map(|(_, cluster)| cluster.clone());
        let from_files = known.unwrap_or_else(|| {
            let declared = given::from_files(&given.paths, settings, &self.files);
            let cluster = declared.map(|declared| Arc::new(Given::new(declared)));
            locks::lock(&self.clusters).push((key, cluster.clone()));
            cluster
        })?;
        let (Some(file), false) = (file, given.pools.is_empty()) else { return Ok(from_files) };
        let written = given::from_configuration(&given.pools, file);
        Ok(Arc::new(Given::new(Declared::overlaid(&from_files.declared, &written))))
    }
}
