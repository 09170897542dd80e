//! What a configuration means together with the flags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::catalogue::KnownChart;
use super::file::{ClusterSource, Level, WrittenCluster, WrittenPool};
use super::kinds::Row;
use super::rule::RuleSet;
use super::selection::{Agent, Ignore};
use super::{Config, Installation, LoadRestrictor, Policy, Rule, Severity, Trial};
use crate::kube::{Effect, Features, Node, Str, Taint, keys};
use crate::source::{self, Paths};

/// How far charts and overlays are followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RenderMode {
    #[default]
    Off,
    /// `--render`.
    Plain,
    /// `--probe`.
    Probed,
}

/// What the command line says, over any configuration.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flags {
    pub config: Option<PathBuf>,
    pub select: Vec<Rule>,
    pub ignore: Vec<Rule>,
    pub features: Features,
    pub cluster: Vec<PathBuf>,
    pub cluster_name: Option<String>,
    pub with: Vec<PathBuf>,
    pub var_files: Vec<PathBuf>,
    /// Each name with its value.
    pub vars: Vec<(String, String)>,
    pub chart_dirs: Vec<PathBuf>,
    pub baseline: Option<PathBuf>,
    /// Use no baseline, since one is being written.
    pub no_baseline: bool,
    pub isolated: bool,
    pub api_versions: Vec<String>,
    pub load_restrictor: Option<LoadRestrictor>,
    pub render_mode: RenderMode,
}

/// The whole cluster, as the user gives it.
#[derive(Debug, Default)]
pub(crate) struct GivenCluster {
    /// Files and folders, as the user would write them.
    pub paths: Vec<PathBuf>,
    /// The pools that stand in the configuration.
    pub pools: Vec<Node>,
}

/// An entry of `clusters:`.
#[derive(Debug)]
pub(crate) struct ListedCluster {
    pub name: Str,
    paths: Paths,
    pub nodes: Option<GivenCluster>,
}

/// Everything that the user has said about how a file is judged.
#[derive(Debug)]
pub(crate) struct Settings {
    /// The absolute folder that patterns are relative to.
    root: PathBuf,
    /// The configuration itself, from the root.
    pub file: Option<PathBuf>,
    /// Its `with:`, from the root.
    pub with: Vec<PathBuf>,
    /// The values of Terraform variables, as for `-var`.
    pub vars: BTreeMap<String, String>,
    enabled: RuleSet,
    levels: BTreeMap<Rule, Level>,
    exclude: Paths,
    ignores: Vec<Ignore>,
    pub features: Features,
    /// What an ordinary DaemonSet must tolerate.
    pub critical_taints: Vec<Taint>,
    /// The user has chosen those.
    pub has_own_critical_taints: bool,
    /// The scope of its files ends at the folder of the configuration.
    pub ends_scope: bool,
    /// Pools and overlays are looked for in the whole scope.
    pub discovers: bool,
    pub policies: Vec<Policy>,
    /// The user's own rows of the kind table.
    pub kinds: Vec<Row>,
    /// With absolute paths.
    pub releases: Vec<Installation>,
    /// The user's own rows of the chart catalogue.
    pub known_charts: Vec<KnownChart>,
    /// From the root.
    pub chart_dirs: Vec<PathBuf>,
    pub api_versions: Vec<String>,
    pub load_restrictor: LoadRestrictor,
    pub cluster: Option<GivenCluster>,
    pub clusters: Vec<ListedCluster>,
    pub cluster_name: Option<Str>,
    pub agents: Vec<Agent>,
    /// From the root.
    pub var_files: Vec<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub render_mode: RenderMode,
    pub renders_on_save: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(Config::default(), Path::new(""), &Flags::default())
    }
}

impl Settings {
    /// `root` is the absolute folder of the configuration.
    pub(crate) fn new(config: Config, root: &Path, flags: &Flags) -> Self {
        let is_selected = |rule: Rule| match &flags.select[..] {
            [] => config.rules.get(&rule).map_or(rule.is_on_by_default(), |level| *level != Level::Off),
            selected => selected.contains(&rule),
        };
        let resolve = |path: &PathBuf| source::absolute(&root.join(path));
        let resolve_release = |release: Installation| Installation {
            path: resolve(&release.path),
            values: release.values.iter().map(resolve).collect(),
            ..release
        };
        let mut cluster = GivenCluster { paths: flags.cluster.clone(), pools: Vec::new() };
        if cluster.paths.is_empty()
            && let Some(written) = config.cluster
        {
            cluster.add(written, root);
        }
        let list = |WrittenCluster { name, paths, nodes }| {
            let nodes = nodes.filter(|_| flags.cluster.is_empty()).map(|written| {
                let mut nodes = GivenCluster::default();
                nodes.add(written, root);
                nodes
            });
            ListedCluster { name: name.into(), paths, nodes }
        };
        let as_text = |(name, value): (String, serde_json::Value)| {
            (name, value.as_str().map_or_else(|| value.to_string(), String::from))
        };
        let given_dirs = flags.chart_dirs.iter().map(|path| source::absolute(path));
        let baseline = flags.baseline.clone().or_else(|| config.baseline.as_ref().map(resolve));
        Self {
            root: root.to_owned(),
            file: None,
            with: config.with.iter().map(resolve).collect(),
            vars: config.vars.into_iter().map(as_text).chain(flags.vars.iter().cloned()).collect(),
            renders_on_save: config.render_on_save.unwrap_or(config.charts.len() + config.chart_dirs.len() > 0),
            enabled: RuleSet::of(|rule| is_selected(rule) && !flags.ignore.contains(&rule)),
            levels: config.rules,
            exclude: config.exclude,
            ignores: config.ignore,
            features: Features {
                gates: [config.feature_gates, flags.features.gates.clone()].concat(),
                plugins: [config.admission_plugins, flags.features.plugins.clone()].concat(),
                version: flags.features.version.clone().or(config.kube_version),
            },
            api_versions: [config.api_versions, flags.api_versions.clone()].concat(),
            load_restrictor: flags.load_restrictor.unwrap_or(config.load_restrictor),
            has_own_critical_taints: config.critical_taints.is_some(),
            ends_scope: config.root,
            discovers: !flags.isolated && config.discover != Some(false),
            critical_taints: config
                .critical_taints
                .unwrap_or_else(|| vec![Taint::new(keys::CONTROL_PLANE, Effect::NoSchedule)]),
            policies: config.policies,
            kinds: config.kinds,
            releases: config.charts.into_iter().map(resolve_release).collect(),
            known_charts: config.known_charts,
            chart_dirs: given_dirs.chain(config.chart_dirs.iter().map(resolve)).collect(),
            cluster: (!cluster.paths.is_empty() || !cluster.pools.is_empty()).then_some(cluster),
            clusters: config.clusters.into_iter().map(list).collect(),
            cluster_name: flags.cluster_name.clone().or(config.cluster_name).map(Str::from),
            agents: config.agents,
            var_files: match &flags.var_files[..] {
                [] => config.var_files.iter().map(resolve).collect(),
                given => given.iter().map(|path| source::absolute(path)).collect(),
            },
            baseline: if flags.no_baseline { None } else { baseline },
            render_mode: flags.render_mode,
        }
    }

    /// That of the configuration, from the root.
    pub(crate) fn folder(&self) -> &Path {
        &self.root
    }

    /// Whether a walk of this absolute path meets every file that the configuration is for.
    pub(crate) fn lies_within(&self, path: &Path) -> bool {
        self.root.starts_with(path)
    }

    /// Whether the file or folder at an absolute `path` goes to one of its `clusters`.
    pub(crate) fn lists(&self, entry: &ListedCluster, path: &Path, is_folder: bool) -> bool {
        entry.paths.matches(self.relative(path), is_folder)
    }

    pub(crate) fn is_enabled(&self, rule: Rule) -> bool {
        self.enabled.contains(rule)
    }

    /// The severity that `rules:` gives a rule, if it gives one.
    pub(crate) fn severity(&self, rule: Rule) -> Option<Severity> {
        self.levels.get(&rule)?.severity()
    }

    /// Whether an entry of `ignore:` hides a finding.
    pub(crate) fn ignores<'t>(&self, rule: Rule, trial: impl Fn() -> Trial<'t>) -> bool {
        self.ignores.iter().any(|ignore| ignore.is_for(rule) && ignore.matches(trial()))
    }

    /// An absolute path as the configuration's patterns see it. With `--config`, a file that is not below the
    /// configuration is seen from the working folder.
    pub(crate) fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.root).unwrap_or_else(|_| source::shown(path))
    }

    pub(crate) fn excludes(&self, path: &Path, is_dir: bool) -> bool {
        !self.exclude.is_empty() && self.exclude.matches(self.relative(path), is_dir)
    }
}

impl GivenCluster {
    fn add(&mut self, written: ClusterSource, root: &Path) {
        match written {
            ClusterSource::Path(path) => self.paths.push(source::shown(&source::absolute(&root.join(path))).to_owned()),
            ClusterSource::Pool(WrittenPool { name, labels, taints, startup_taints }) => {
                let launch = Some(Vec::new());
                self.pools.push(Node { name: name.into(), labels, taints, startup_taints, launch, ..Node::default() });
            }
            ClusterSource::Many(items) => {
                for item in items {
                    self.add(item, root);
                }
            }
        }
    }
}
