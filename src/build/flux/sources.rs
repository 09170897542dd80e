//! What a `sourceRef` or a `chartRef` of Flux leads to.

use std::path::{Path, PathBuf};

use crate::build::helm::{ChartName, by_alias};
use crate::build::scope::BuildScope;
use crate::syntax::yaml::Yaml;

#[derive(Clone, Copy)]
pub(crate) struct FluxSources<'g>(pub &'g BuildScope<'g>);

impl<'g> FluxSources<'g> {
    /// The sources that `reference` may mean, those nearest to `file` first.
    fn named(&self, reference: Option<&Yaml>, file: &Path) -> Vec<&'g Yaml> {
        self.0.flux_sources(reference, file).into_iter().map(|(_, body)| body).collect()
    }

    /// Where a path in the source that `reference` names lies in the scope.
    pub(crate) fn locate(&self, path: &str, reference: Option<&Yaml>, file: &Path) -> Option<PathBuf> {
        let path = path_clean::clean(path.trim_start_matches('/'));
        let below =
            |end: &str| path_clean::clean(end.split_once('/').map_or("", |(_, rest)| rest).trim_end_matches('*'));
        let before_copy = |copy: &Yaml| {
            let (from, to) = (below(copy.text_at("from")?), below(copy.text_at("to")?));
            let rest = if to == Path::new(".") { &path } else { path.strip_prefix(to).ok()? };
            self.0.locate(None, from.join(rest).to_str()?, file)
        };
        let mut copies = self.named(reference, file).into_iter().flat_map(|artifact| artifact.items_at("copy"));
        let (path, own) = (path.to_str()?, || self.0.locate(None, path.to_str()?, file));
        copies.find_map(before_copy).or_else(|| match self.0.flux_url(reference, file) {
            // Many repositories call their own source `flux-system`, and not all of them commit it.
            Some((url, source)) if !self.0.is_in_repository_of(source, file) => {
                own().or_else(|| self.0.locate(Some(url), path, source))
            }
            Some((url, _)) => self.0.locate(Some(url), path, file),
            None => own(),
        })
    }

    /// The folder that a Kustomization or a FluxInstance applies.
    pub(crate) fn folder_of(&self, body: &Yaml, file: &Path) -> Option<PathBuf> {
        let path = body.text_at("spec.path").or_else(|| body.text_at("spec.sync.path")).unwrap_or(".");
        let folder = self.locate(path, body.at("spec.sourceRef"), file)?;
        // A path to the top of its own repository is far more often meant for another.
        let is_own_top = self.0.all.repositories.holding(file).is_some_and(|own| own.root == folder);
        (self.0.files.is_folder(&folder) && !is_own_top).then_some(folder)
    }

    /// The chart of a HelmRelease. The second is the `spec` of its HelmChart, if it has one.
    pub(crate) fn chart_of(&self, release: &Yaml, file: &Path) -> (ChartName, Option<Yaml>) {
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
                match self.locate(".", reference, file).filter(|folder| source.is_some() && self.0.is_chart(folder)) {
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
            let folder = self.locate(chart, reference, file).filter(|folder| self.0.is_chart(folder));
            return folder.map_or_else(|| ChartName::remote(chart, None, None), |folder| ChartName::local(&folder));
        }
        let address = self.named(reference, file).first().and_then(|source| source.text_at("spec.url"));
        ChartName::remote(chart, address.or_else(|| by_alias(spec.text_at("sourceRef.name")?)), spec.text_at("version"))
    }
}
