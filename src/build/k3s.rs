//! The HelmChart of k3s and RKE2, and the HelmChartConfig that adds values to the one of its name.

use super::environment::Environment;
use super::helm::{ChartName, Release};
use crate::syntax::yaml::{Type, Yaml};

/// Without a `chart`, the `config` is for one that comes with the distribution.
pub(crate) fn release(chart: Option<&Yaml>, config: Option<&Yaml>, environment: Environment) -> Option<Release> {
    let body = chart.or(config)?;
    let name = body.text_at("spec.chart").or_else(|| body.text_at("metadata.name"))?;
    let mut release = Release::of_object(
        body,
        ChartName::remote(name, body.text_at("spec.repo"), body.text_at("spec.version")),
        environment,
    );
    release.move_to(body.text_at("spec.targetNamespace"));
    if chart.is_none() {
        // The distribution's own chart may differ from the known one of that name.
        release.chart.repository = Some("the distribution".into());
        release.values.add_gap("its HelmChart is not in the repository".into());
    }
    for layer in [chart, config].into_iter().flatten() {
        release.values.add_all(Some(layer.at("spec.valuesContent").map(Yaml::documents).unwrap_or_default()), "");
        release.values.add(layer.at("spec.values").unwrap_or(&Yaml::default()));
        for secret in layer.items_at("spec.valuesSecrets") {
            release.values.add_secrets(None, &format!("Secret {}", secret.text_at("name").unwrap_or_default()));
        }
    }
    for setting in body.at("spec.set").map_or(&[][..], Yaml::members) {
        // The controller gives any other string with `--set-string`.
        let is_typed = setting.value.ty() != Type::String
            || ["true", "false", "null"].contains(&&*setting.value.text().to_lowercase());
        release.values.set(&setting.name, setting.key.as_ref(), &setting.value, !is_typed);
    }
    Some(release)
}
