//! What a `sourceRef` or a `chartRef` of Flux leads to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::config::kinds::Deploys;
use crate::deploy::releases::ground::Ground;
use crate::deploy::releases::release::{ChartName, by_alias};
use crate::source::common_depth;
use crate::syntax::yaml::Yaml;

pub(in crate::deploy::releases) struct FluxSources<'g> {
    ground: &'g Ground<'g>,
    /// By kind and name, each with its file. An ExternalArtifact is an item of an ArtifactGenerator.
    declared: HashMap<(&'g str, &'g str), Vec<(&'g Path, &'g Yaml)>>,
}

impl<'g> FluxSources<'g> {
    pub(in crate::deploy::releases) fn new(ground: &'g Ground<'g>) -> Self {
        let mut declared: HashMap<_, Vec<_>> = HashMap::new();
        for (object, _, body) in ground.declarations().filter(|(_, how, _)| *how == Deploys::FluxSource) {
            let artifacts =
                body.items_at("spec.artifacts").iter().map(|own| (Some("ExternalArtifact"), own.text_at("name"), own));
            for (kind, name, source) in artifacts.chain([(body.text_at("kind"), body.text_at("metadata.name"), body)]) {
                declared.entry(kind.zip(name).unwrap_or_default()).or_default().push((object.source.path(), source));
            }
        }
        Self { ground, declared }
    }

    /// The sources that `reference` may mean, those nearest to `file` first.
    fn named(&self, reference: Option<&Yaml>, file: &Path) -> Vec<&'g Yaml> {
        let key = reference.and_then(|reference| reference.text_at("kind").zip(reference.text_at("name")));
        let declared: &HashMap<(&str, &str), _> = &self.declared;
        let mut found = key.and_then(|key| declared.get(&key)).cloned().unwrap_or_default();
        found.sort_by_cached_key(|(path, _)| std::cmp::Reverse(common_depth(path, file)));
        found.into_iter().map(|(_, source)| source).collect()
    }

    /// Where a path in the source that `reference` names lies in the scope.
    pub(super) fn locate(&self, path: &str, reference: Option<&Yaml>, file: &Path) -> Option<PathBuf> {
        let path = path_clean::clean(path.trim_start_matches('/'));
        let below =
            |end: &str| path_clean::clean(end.split_once('/').map_or("", |(_, rest)| rest).trim_end_matches('*'));
        let before_copy = |copy: &Yaml| {
            let (from, to) = (below(copy.text_at("from")?), below(copy.text_at("to")?));
            let rest = if to == Path::new(".") { &path } else { path.strip_prefix(to).ok()? };
            self.ground.locate(from.join(rest).to_str()?, file)
        };
        let mut copies = self.named(reference, file).into_iter().flat_map(|artifact| artifact.items_at("copy"));
        copies.find_map(before_copy).or_else(|| self.ground.locate(path.to_str()?, file))
    }

    /// The folder that a Kustomization or a FluxInstance applies.
    pub(super) fn folder_of(&self, body: &Yaml, file: &Path) -> Option<PathBuf> {
        let path = body.text_at("spec.path").or_else(|| body.text_at("spec.sync.path")).unwrap_or(".");
        let folder = self.locate(path, body.at("spec.sourceRef"), file)?;
        // The top is far more often that of another repository.
        (self.ground.files().is_folder(&folder) && Some(&*folder) != self.ground.top_of(file)).then_some(folder)
    }

    /// The chart of a HelmRelease. The second is the `spec` of its HelmChart, if it has one.
    pub(super) fn chart_of(&self, release: &Yaml, file: &Path) -> (ChartName, Option<Yaml>) {
        let reference = release.at("spec.chartRef");
        let source = self.named(reference, file).first().copied();
        let spec =
            release.at("spec.chart.spec").or_else(|| source?.get("spec").filter(|spec| spec.get("chart").is_some()));
        let chart = match (spec, source.and_then(|source| source.text_at("spec.url"))) {
            (Some(spec), _) => self.chart_in(spec, file),
            (None, Some(address)) => {
                let version =
                    source.and_then(|own| own.text_at("spec.ref.tag").or_else(|| own.text_at("spec.ref.semver")));
                ChartName::remote(address, None, version)
            }
            (None, None) => {
                match self
                    .locate(".", reference, file)
                    .filter(|folder| source.is_some() && self.ground.is_chart(folder))
                {
                    Some(folder) => ChartName::local(&folder),
                    None => ChartName::remote(release.text_at("spec.chartRef.name").unwrap_or_default(), None, None),
                }
            }
        };
        (chart, spec.cloned())
    }

    fn chart_in(&self, spec: &Yaml, file: &Path) -> ChartName {
        let (chart, reference) = (spec.text_at("chart").unwrap_or_default(), spec.get("sourceRef"));
        if spec.text_at("sourceRef.kind").is_some_and(|kind| kind != "HelmRepository") {
            let folder = self.locate(chart, reference, file).filter(|folder| self.ground.is_chart(folder));
            return folder.map_or_else(|| ChartName::remote(chart, None, None), |folder| ChartName::local(&folder));
        }
        let address = self.named(reference, file).first().and_then(|source| source.text_at("spec.url"));
        ChartName::remote(chart, address.or_else(|| by_alias(spec.text_at("sourceRef.name")?)), spec.text_at("version"))
    }
}
