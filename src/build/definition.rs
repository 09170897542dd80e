//! The build: the objects that one tool applies to one environment.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

use super::environment::Environment;
use super::helm::Release;
use super::issue::Issue;
use super::source_map::SourceMap;
use crate::extract::{Declared, Facts};
use crate::kube::Str;
use crate::source::{Location, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    /// `kubectl apply`, for what no other build consumes.
    Plain,
    Kustomize,
    Flux,
    ArgoCd,
    /// For a release, whichever tool declares it.
    Helm,
    Terraform,
    /// Whatever fills in a templated manifest, such as Ansible.
    Template,
}

#[derive(Clone)]
pub(crate) struct Build {
    pub tool: Tool,
    pub declared_at: Location,
    pub environment: Environment,
    pub outputs: Vec<Output>,
    pub map: SourceMap,
    pub release: Option<Arc<Release>>,
    /// The objects that are judged here, and not where they are written.
    pub consumes: Vec<Location>,
    /// The scalars, or the whole files, whose placeholders it fills in.
    pub fills_in: Vec<Location>,
    /// The names of fields in values that Kubernetes does not have, and that its chart reads.
    pub chart_fields: Vec<Location>,
    /// The files and folders that its kustomizations list.
    pub listed: Vec<PathBuf>,
    pub issues: Vec<Issue>,
    /// The Applications and releases that its chart makes, as an app of apps does.
    pub declarations: Option<Arc<Facts>>,
    /// The lists and patches that take effect here, by their [keys](Issue::key). Other builds may then leave them unused.
    pub uses: Vec<Location>,
    admission_objects: OnceLock<Vec<Declared>>,
}

/// What the workloads of an output are known from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Fidelity {
    /// The components that the merged values of a release show.
    Values,
    Catalogue,
    /// The manifests or the Terraform themselves.
    Evaluated,
    /// The real Helm or Kustomize.
    Rendered,
}

/// Some objects of a build. An overlay has an output for each file that it takes objects from.
#[derive(Clone)]
pub(crate) struct Output {
    pub facts: Arc<Facts>,
    pub fidelity: Fidelity,
    /// `false` for Terraform that has no instance, of which only the writing is checked.
    pub is_applied: bool,
    /// The patches, values and kustomizations that have a say in it, though none of their text may be left.
    pub layers: Vec<Source>,
    /// For each workload of a chart.
    pub advice: Vec<Advice>,
    /// Helm's output does not take its place: it has pools, or is for a dependency that the chart does not hold.
    pub survives_rendering: bool,
    /// What a finding about its placement has to assume.
    pub assumes: Option<String>,
    texts: OnceLock<Vec<Source>>,
}

/// Where a workload of a chart gets its tolerations.
#[derive(Clone, Debug)]
pub(crate) struct Advice {
    pub kind: Str,
    pub name: Str,
    pub chart: Str,
    /// The path of the value.
    pub list: Option<String>,
    pub replaces_default: bool,
    /// Where a toleration is to be added, if that is not where its list is printed from.
    pub place: Option<Location>,
    /// The parts of the user's entries that only repeat a default of the chart.
    pub restated: Vec<Location>,
}

impl Build {
    /// One with no objects yet.
    pub(crate) fn new(tool: Tool, declared_at: Location, environment: Environment) -> Self {
        let (outputs, map, consumes, fills_in, chart_fields, listed, issues, uses, admission_objects) =
            Default::default();
        let release = None;
        Self {
            tool,
            declared_at,
            environment,
            outputs,
            map,
            release,
            declarations: None,
            consumes,
            fills_in,
            chart_fields,
            listed,
            issues,
            uses,
            admission_objects,
        }
    }

    pub(crate) fn applied(&self) -> impl Iterator<Item = &Output> {
        self.outputs.iter().filter(|output| output.is_applied)
    }

    /// Whether it is a folder of manifests, each of which may say more of its cluster than the folder does.
    pub(crate) fn is_overlay(&self) -> bool {
        matches!(self.tool, Tool::Kustomize | Tool::Flux | Tool::ArgoCd)
    }

    pub(crate) fn environment_of(&self, output: &Output) -> Cow<'_, Environment> {
        if self.is_overlay() {
            Cow::Owned(self.environment.of_file(&output.facts.source))
        } else {
            Cow::Borrowed(&self.environment)
        }
    }

    /// Its RuntimeClasses and Namespaces.
    pub(crate) fn admission_objects(&self) -> &[Declared] {
        let bears_on_pods = |declared: &&Declared| match declared {
            Declared::Namespace(_, namespace) => namespace.defaults.len() + namespace.whitelist.len() > 0,
            other => other.home().is_none(),
        };
        let all = || self.applied().flat_map(|output| output.facts.declared()).filter(bears_on_pods).cloned().collect();
        self.admission_objects.get_or_init(all)
    }

    /// Whether a file that `is_wanted` has a part in `output`, which is one of its own.
    pub(crate) fn has_input(&self, output: &Output, is_wanted: impl Fn(&Path) -> bool) -> bool {
        let templates = self.map.chart.iter().flat_map(|chart| chart.templates.values());
        let files = [&self.declared_at.source].into_iter().chain(output.texts()).chain(&output.layers).chain(templates);
        let declaring =
            self.environment.paths.iter().filter(|_| self.release.is_some() && self.environment.entry.is_some());
        files.map(Source::path).chain(declaring.map(PathBuf::as_path)).any(is_wanted)
    }
}

impl Output {
    pub(crate) fn new(facts: impl Into<Arc<Facts>>, fidelity: Fidelity) -> Self {
        let (layers, advice, texts) = Default::default();
        Self {
            facts: facts.into(),
            fidelity,
            is_applied: true,
            layers,
            advice,
            survives_rendering: false,
            assumes: None,
            texts,
        }
    }

    /// The texts that its objects stand in, each once.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Source> {
        let runs = self.facts.objects.chunk_by(|one, other| one.source == other.source);
        runs.map(|run| &run[0].source).filter(|source| **source != self.facts.source).chain([&self.facts.source])
    }

    /// The files that any of its text comes from.
    pub(crate) fn texts(&self) -> &[Source] {
        self.texts.get_or_init(|| {
            let (mut seen, mut last) = (HashSet::default(), None);
            let all = self.sources().flat_map(|source| source.origins().chain([source]));
            all.filter(|source| {
                last.replace(*source) != Some(source) && !source.file().is_computed() && seen.insert(*source)
            })
            .cloned()
            .collect()
        })
    }
}
