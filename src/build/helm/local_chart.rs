//! The files of a chart in the workspace, read once for all its releases.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::values::{coalesce, merge_maps};
use crate::kube::Str;
use crate::source::Source;
use crate::syntax::template::Template;
use crate::syntax::yaml::{Type, Yaml};

pub(crate) struct LocalChart {
    pub(super) folder: PathBuf,
    pub(super) definition: Yaml,
    /// Its `values.yaml`, which is parsed only if a release needs it.
    pub(super) values_file: Option<Source>,
    pub(super) defaults: OnceLock<Yaml>,
    pub(super) templates: Vec<ChartTemplate>,
    /// The position of the file that defines each name.
    pub(super) definitions: HashMap<Str, usize>,
    pub(super) dependencies: Vec<Dependency>,
    /// How many subcharts it has at any depth, each alias by itself.
    pub(super) size: usize,
}

pub(super) struct ChartTemplate {
    /// From the chart's folder.
    pub path: String,
    pub source: Source,
    /// It can make a pod, a pool or a release.
    pub is_wanted: bool,
    pub(super) parsed: OnceLock<Arc<Template>>,
    pub(super) abridged: OnceLock<Option<Arc<Template>>>,
}

pub(super) struct Dependency {
    /// That of its values.
    pub key: Str,
    /// Its entry in `Chart.yaml`.
    pub listed: Yaml,
    /// `None` if it is absent, or in an archive.
    pub chart: Option<Arc<LocalChart>>,
}

impl ChartTemplate {
    pub(super) fn parsed(&self) -> &Arc<Template> {
        self.parsed.get_or_init(|| Arc::new(Template::of_file(&self.source)))
    }

    /// Without the blocks that say nothing of where its workloads run.
    pub(super) fn abridged(&self) -> &Arc<Template> {
        let parse = || super::abridge::abridged(&self.source).map(|text| Arc::new(Template::of(text)));
        self.abridged.get_or_init(parse).as_ref().unwrap_or_else(|| self.parsed())
    }
}

impl LocalChart {
    /// The file that defines `name`. A chart's own definition wins over that of a subchart.
    pub(super) fn defining(&self, name: &str) -> Option<&ChartTemplate> {
        let own = self.definitions.get(name).map(|at| &self.templates[*at]);
        own.or_else(|| self.subcharts().find_map(|chart| chart.defining(name)))
    }

    pub(super) fn defaults(&self) -> &Yaml {
        self.defaults.get_or_init(|| {
            let mut all = Yaml::fields([]);
            merge_maps(&mut all, &self.values_file.iter().flat_map(Yaml::all_in).collect::<Vec<_>>());
            all
        })
    }

    pub(super) fn subcharts(&self) -> impl Iterator<Item = &Self> {
        self.dependencies.iter().filter_map(|dependency| dependency.chart.as_deref())
    }

    /// What its templates see of the values that it is `given`. Each subchart has its own under its key.
    pub(super) fn values(&self, given: &Yaml, has_defaults: bool) -> Yaml {
        let mut values = if has_defaults { coalesce(self.defaults(), given) } else { given.clone() };
        for Dependency { key, chart, .. } in &self.dependencies {
            let mut own = values.get(key).cloned().unwrap_or_else(|| Yaml::fields([]));
            if let Some(chart) = chart.as_ref().filter(|_| own.ty() == Type::Map) {
                let mut global = Yaml::fields([]);
                merge_maps(&mut global, own.get("global").into_iter().chain(values.get("global")));
                *own.at_mut("global") = global;
                values.member_mut(key).value = chart.values(&own, true);
            }
        }
        values
    }

    /// Whether it may be an app of apps.
    pub(super) fn may_declare_releases(&self) -> bool {
        let declares = |text: &str| text.contains("kind: Application") || text.contains("kind: HelmRelease");
        self.templates.iter().any(|template| declares(template.source.text()))
    }
}

/// Whether Helm installs a `listed` dependency: by its first condition that is set, or else if one of its tags is true or
/// none is false. `None` if that is not known.
pub(super) fn is_enabled(listed: &Yaml, values: &Yaml) -> Option<bool> {
    let is_switch = |value: &&Yaml| matches!(value.ty(), Type::Bool(_)) || value.is_unknown();
    let conditions =
        listed.text_at("condition").unwrap_or_default().split(',').filter_map(|path| values.at(path.trim()));
    let tags = listed.items_at("tags").iter().filter_map(|tag| values.get("tags")?.get(tag.text())).filter(is_switch);
    let switch = conditions
        .into_iter()
        .find(is_switch)
        .or(tags.max_by_key(|tag| (tag.ty() == Type::Bool(true), tag.is_unknown())));
    switch.map_or(Some(true), |switch| (!switch.is_unknown()).then(|| switch.ty() == Type::Bool(true)))
}
