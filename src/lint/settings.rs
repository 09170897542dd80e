//! Which configuration holds for a file, and what it means together with the flags.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::baseline::Baseline;
use super::config::{self, ClusterSource, Config, Ignore, Level};
use super::load;
use crate::deploy::helm::Release;
use crate::extract::Reader;
use crate::extract::kinds::Row;
use crate::kube::{Effect, Features, Gate, Node, Plugin, Taint, keys};
use crate::rules::selection::Selection;
use crate::rules::{Known, Options, Rule};
use crate::source::{self, Failure, Paths};

/// What the command line says, over any configuration.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flags {
    pub config: Option<PathBuf>,
    pub select: Vec<Rule>,
    pub ignore: Vec<Rule>,
    pub gates: Vec<Gate>,
    pub plugins: Vec<Plugin>,
    pub cluster: Vec<PathBuf>,
    pub baseline: Option<PathBuf>,
    /// Use no baseline, since one is being written.
    pub no_baseline: bool,
    pub render: bool,
    pub probe: bool,
}

/// Everything that decides the findings of a file.
#[derive(Debug)]
pub(crate) struct Settings {
    /// The folder that patterns are relative to.
    root: PathBuf,
    pub flags: Flags,
    pub options: Options,
    pub(super) levels: BTreeMap<Rule, Level>,
    exclude: Paths,
    pub(super) ignores: Vec<(Vec<Rule>, Selection)>,
    kinds: Vec<Row>,
    /// With absolute paths.
    pub(super) releases: Vec<Release>,
    pub cluster: Option<Arc<Known>>,
    pub(super) baseline: Option<Baseline>,
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Config::default(), Path::new(""), &Flags::default(), &mut Vec::new()).expect("nothing is read")
    }
}

impl Settings {
    /// `root` is the absolute folder of the configuration. `read` collects the other files that the result rests on.
    pub(crate) fn new(config: Config, root: &Path, flags: &Flags, read: &mut Vec<PathBuf>) -> Result<Self, Failure> {
        let is_on = |rule: &Rule| match &flags.select[..] {
            [] => config.rules.get(rule) != Some(&Level::Off),
            selected => selected.contains(rule),
        };
        let mut policies = config.policies;
        for policy in &mut policies {
            policy.severity = policy.severity.or(config.rules.get(&Rule::Policy).and_then(|level| level.severity()));
        }
        let options = Options {
            enabled: Rule::ALL.iter().copied().filter(|rule| is_on(rule) && !flags.ignore.contains(rule)).collect(),
            features: Features {
                gates: [config.feature_gates, flags.gates.clone()].concat(),
                plugins: [config.admission_plugins, flags.plugins.clone()].concat(),
            },
            critical_taints: config
                .critical_taints
                .unwrap_or_else(|| vec![Taint::new(keys::CONTROL_PLANE, Effect::NoSchedule)]),
            policies,
        };
        let resolve = |path: &PathBuf| source::absolute(&root.join(path));
        let mut releases = config.charts;
        for release in &mut releases {
            (release.path, release.values) = (resolve(&release.path), release.values.iter().map(resolve).collect());
        }

        let baseline =
            flags.baseline.clone().or_else(|| config.baseline.as_ref().map(resolve)).filter(|_| !flags.no_baseline);
        read.extend(baseline.clone());
        let (mut paths, mut pools) = (flags.cluster.clone(), Vec::new());
        if let Some(source) = config.cluster.filter(|_| paths.is_empty()) {
            flatten(source, root, &mut paths, &mut pools);
        }
        let reader = Reader { kinds: &config.kinds, features: &options.features };
        let cluster = (!paths.is_empty() || !pools.is_empty()).then(|| load::cluster(&paths, pools, reader, read));
        Ok(Self {
            root: root.to_owned(),
            flags: flags.clone(),
            cluster: cluster.transpose()?.map(Arc::new),
            baseline: baseline.map(|path| Baseline::load(&path)).transpose()?,
            options,
            levels: config.rules,
            exclude: config.exclude,
            ignores: config.ignore.into_iter().map(Ignore::into_parts).collect(),
            kinds: config.kinds,
            releases,
        })
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader { kinds: &self.kinds, features: &self.options.features }
    }

    /// An absolute path as the configuration's patterns see it. With `--config`, a file that is not below the
    /// configuration is seen from the working folder.
    pub(super) fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.root).unwrap_or_else(|_| source::shown(path))
    }

    pub(crate) fn excludes(&self, path: &Path, is_dir: bool) -> bool {
        !self.exclude.is_empty() && self.exclude.matches(self.relative(path), is_dir)
    }
}

fn flatten(source: ClusterSource, root: &Path, paths: &mut Vec<PathBuf>, pools: &mut Vec<Node>) {
    match source {
        ClusterSource::Path(path) => paths.push(source::shown(&root.join(path)).to_owned()),
        ClusterSource::Many(sources) => sources.into_iter().for_each(|source| flatten(source, root, paths, pools)),
        ClusterSource::Pool(config::Pool { name, labels, taints, startup_taints }) => {
            pools.push(Node {
                name: name.into(),
                labels,
                taints,
                startup_taints,
                unschedulable: false,
                launch: Some(Vec::new()),
            });
        }
    }
}

type Resolved = Result<Arc<Settings>, Failure>;

/// Finds the settings for each file: those of `--config`, or of the nearest configuration above it.
pub(crate) struct Workspace {
    flags: Flags,
    by_folder: HashMap<OsString, Resolved>,
    /// Every file that any settings rest on, or would if it existed.
    pub read: Vec<PathBuf>,
}

impl Workspace {
    pub(crate) fn new(flags: Flags) -> Self {
        Self { flags, by_folder: HashMap::new(), read: Vec::new() }
    }

    /// For a file, by its absolute path.
    pub(crate) fn of_file(&mut self, path: &Path) -> Resolved {
        self.of_folder(path.parent().filter(|_| self.flags.config.is_none()))
    }

    /// For the first of `paths`: what a command that reads its input as one whole goes by.
    pub(crate) fn of_run(&mut self, paths: &[PathBuf]) -> Resolved {
        let first = source::absolute(paths.first().map_or(Path::new("."), PathBuf::as_path));
        self.of_file(&if first.is_dir() { first.join(config::FILE_NAME) } else { first })
    }

    /// `None` stands for what is above every folder: `--config`, or no configuration.
    fn of_folder(&mut self, folder: Option<&Path>) -> Resolved {
        let key = folder.unwrap_or(Path::new("")).as_os_str();
        if let Some(known) = self.by_folder.get(key) {
            return known.clone();
        }
        let file = folder.map(|folder| folder.join(config::FILE_NAME)).or_else(|| self.flags.config.clone());
        self.read.extend(file.clone());
        let resolved = match folder {
            Some(folder) if !file.as_ref().is_some_and(|file| file.is_file()) => self.of_folder(folder.parent()),
            _ => self.load(file.as_deref()),
        };
        self.by_folder.insert(key.to_owned(), resolved.clone());
        resolved
    }

    fn load(&mut self, file: Option<&Path>) -> Resolved {
        let config = file.map(|file| Config::load(source::shown(file))).transpose()?.unwrap_or_default();
        let root = source::absolute(file.and_then(Path::parent).unwrap_or(Path::new("")));
        Settings::new(config, &root, &self.flags, &mut self.read).map(Arc::new)
    }
}
