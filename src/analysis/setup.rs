//! Which configuration holds for a file, with the baseline and the cluster that it refers to.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::given;
use crate::config::kinds::Row;
use crate::config::{self, Config, Flags, GivenCluster, Settings};
use crate::extract::Declared;
use crate::kube::Features;
use crate::model::{Given, Givens};
use crate::source::{self, Arrival, Failure, File, Files, Source};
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

/// Finds the setup for each file: that of `--config`, or of the nearest configuration above it. What several
/// configurations refer to is read once.
pub(crate) struct Workspace {
    pub flags: Flags,
    pub files: Files,
    by_folder: HashMap<OsString, Result<Arc<Setup>, Failure>>,
    baselines: HashMap<PathBuf, Result<Arc<Baseline>, Failure>>,
    clusters: Vec<(ClusterFiles, Result<Arc<Given>, Failure>)>,
    /// Every file that any setup rests on, or would if it existed.
    pub depends_on: Vec<PathBuf>,
}

impl Workspace {
    pub(crate) fn new(flags: Flags, files: Files) -> Self {
        let (by_folder, baselines, clusters, depends_on) = Default::default();
        Self { flags, files, by_folder, baselines, clusters, depends_on }
    }

    /// The scope of a file or a folder, unless discovery is off there.
    pub(super) fn discovered_scope_of(&mut self, path: &Path) -> Option<PathBuf> {
        self.of_path(path).ok().filter(|setup| setup.settings.discovers)?;
        self.scope_of(if self.files.is_folder(&path) { path } else { path.parent()? }).map(Path::to_owned)
    }

    /// For a file, by its absolute path.
    pub(crate) fn of_file(&mut self, path: &Path) -> Result<Arc<Setup>, Failure> {
        self.of_folder(if self.flags.config.is_some() { None } else { path.parent() })
    }

    /// For an editor, which goes on without a configuration that cannot be read.
    pub(crate) fn of_file_or_default(&mut self, path: &Path) -> Arc<Setup> {
        self.of_file(path)
            .or_else(|_| self.of_folder(None))
            .or_else(|_| self.load(None).map(Arc::new))
            .unwrap_or_default()
    }

    /// The absolute paths that the setup of `file` rests on, but for the files in a cluster's folder.
    pub(crate) fn nearest_dependencies(&self, file: &Path) -> Vec<PathBuf> {
        let configurations = file.ancestors().skip(1).map(|folder| folder.join(config::FILE_NAME));
        let mut paths: Vec<_> = configurations.chain(self.flags.config.clone()).chain([file.to_owned()]).collect();
        let known =
            file.ancestors().skip(1).chain([Path::new("")]).find_map(|folder| self.by_folder.get(folder.as_os_str()));
        if let Some(Ok(setup)) = known {
            let listed = setup.settings.clusters.iter().flat_map(|entry| &entry.nodes);
            let cluster = setup.settings.cluster.iter().chain(listed).flat_map(|cluster| &cluster.paths);
            paths.extend(cluster.chain(&setup.settings.baseline).cloned());
        }
        paths.iter().map(|path| source::absolute(path)).collect()
    }

    /// Whether a cluster that has been read so far is given by the file at an absolute `path`.
    pub(crate) fn gives_nodes(&self, path: &Path) -> bool {
        self.clusters.iter().flat_map(|(files, _)| &files.paths).any(|own| path.starts_with(source::absolute(own)))
    }

    /// For a file or a folder, as the user names it.
    pub(crate) fn of_path(&mut self, path: &Path) -> Result<Arc<Setup>, Failure> {
        let path = source::absolute(path);
        self.of_file(&if self.files.is_folder(&path) { path.join(config::FILE_NAME) } else { path })
    }

    /// The settings that have been read so far, and all of whose files lie in one of `paths`.
    pub(super) fn configurations_within(&self, paths: &[PathBuf]) -> Vec<Arc<Settings>> {
        let (paths, mut seen): (Vec<_>, _) =
            (paths.iter().map(|path| source::absolute(path)).collect(), HashSet::new());
        let all = self.by_folder.values().flatten().map(|setup| &setup.settings);
        let distinct = all.filter(|settings| seen.insert(Arc::as_ptr(settings)));
        distinct.filter(|settings| paths.iter().any(|path| settings.lies_within(path))).cloned().collect()
    }

    /// The folder at which the scope of the files in `folder` ends.
    pub(crate) fn scope_of<'p>(&mut self, folder: &'p Path) -> Option<&'p Path> {
        folder.ancestors().find(|above| self.ends_scope(above))
    }

    /// Whether it is the top of a git work tree, or has `root: true`.
    pub(super) fn ends_scope(&mut self, folder: &Path) -> bool {
        let ends_here = |setup: Arc<Setup>| setup.settings.ends_scope && setup.settings.folder() == folder;
        self.files.exists(&folder.join(".git"))
            || self.of_folder(self.flags.config.is_none().then_some(folder)).is_ok_and(ends_here)
    }

    /// `None` stands for what is above every folder: `--config`, or no configuration.
    fn of_folder(&mut self, folder: Option<&Path>) -> Result<Arc<Setup>, Failure> {
        let key = folder.unwrap_or(Path::new("")).as_os_str();
        if let Some(known) = self.by_folder.get(key) {
            return known.clone();
        }
        let file = match folder {
            Some(folder) => Some(folder.join(config::FILE_NAME)),
            None => self.flags.config.clone(),
        };
        self.depends_on.extend(file.clone());
        let setup = match folder {
            Some(folder) if !file.as_ref().is_some_and(|file| self.files.is_file(file)) => {
                self.of_folder(folder.parent())
            }
            _ => self.load(file.as_deref()).map(Arc::new),
        };
        self.by_folder.insert(key.to_owned(), setup.clone());
        setup
    }

    fn load(&mut self, path: Option<&Path>) -> Result<Setup, Failure> {
        let file = path.map(|path| self.read_file(path)).transpose()?;
        let parse = |file: &Source| {
            Config::parse(file.text()).map_err(|error| Failure(format!("{}:{error}", file.file().name())))
        };
        let config = file.as_ref().map(parse).transpose()?.unwrap_or_default();
        let root = source::absolute(path.and_then(Path::parent).unwrap_or(Path::new("")));
        let settings = Arc::new(Settings::new(config, &root, &self.flags));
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
        Ok(Setup { settings, givens, baseline })
    }

    fn read_file(&self, path: &Path) -> Result<Source, Failure> {
        let shown = source::shown(path);
        let file = if source::is_stdin(path) { File::piped() } else { File::new(shown, Arrival::Named) };
        self.files.read(&file).map_err(|error| Failure::at(shown, error))
    }

    fn baseline(&mut self, path: &Path) -> Result<Arc<Baseline>, Failure> {
        if let Some(known) = self.baselines.get(path) {
            return known.clone();
        }
        self.depends_on.push(path.to_owned());
        let source = self.read_file(path).map_err(|failure| Failure(format!("{failure}; --write-baseline makes one")));
        let baseline = source.and_then(|source| Baseline::parse(&source)).map(Arc::new);
        self.baselines.insert(path.to_owned(), baseline.clone());
        baseline
    }

    fn cluster(
        &mut self,
        given: &GivenCluster,
        settings: &Arc<Settings>,
        file: Option<&Source>,
    ) -> Result<Arc<Given>, Failure> {
        let key = ClusterFiles {
            paths: given.paths.clone(),
            kinds: settings.kinds.clone(),
            features: settings.features.clone(),
        };
        let known = self.clusters.iter().find(|(known, _)| *known == key).map(|(_, cluster)| cluster.clone());
        let from_files = known.unwrap_or_else(|| {
            let declared = given::from_files(&given.paths, settings, &self.files, &mut self.depends_on);
            let cluster = declared.map(|declared| Arc::new(Given::new(declared)));
            self.clusters.push((key, cluster.clone()));
            cluster
        })?;
        let (Some(file), false) = (file, given.pools.is_empty()) else { return Ok(from_files) };
        let written = given::from_configuration(&given.pools, file);
        Ok(Arc::new(Given::new(Declared::overlaid(&from_files.declared, &written))))
    }
}
