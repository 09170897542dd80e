//! A release as the evaluator of Terraform writes it, with its layers merged already.

use crate::build::environment::Environment;
use crate::build::helm::{ChartName, Release};
use crate::build::kustomize::Patch;
use crate::build::scope::BuildScope;
use crate::source::{Location, absolute};
use crate::syntax::yaml::Yaml;

pub(crate) fn release(body: &Yaml, environment: Environment, scope: &BuildScope) -> Release {
    let (chart, repository) = (body.text_at("spec.chart").unwrap_or_default(), body.text_at("spec.repository"));
    // A path starts at the root module, and `repository` may be one too.
    let folder = environment
        .folder
        .as_deref()
        .or(environment.home.path().parent())
        .map(|module| absolute(&module.join(repository.unwrap_or_default()).join(chart)));
    let chart = match folder.filter(|folder| scope.is_chart(folder)) {
        Some(folder) => ChartName::local(&folder),
        None => ChartName::remote(chart, repository, body.text_at("spec.version")),
    };
    let mut release = Release::of_object(body, chart, environment);
    // One block of a module may declare many.
    release.head = body.at("metadata.name").and_then(|name| name.place.as_ref()).map_or(release.head, Location::origin);
    release.move_to(body.text_at("spec.targetNamespace"));
    release.helm_name = body.text_at("spec.releaseName").map_or(release.helm_name, Into::into);
    release.values.add(body.at("spec.values").unwrap_or(&Yaml::default()));
    if body.at("spec.postRenderers").is_some_and(|renderers| renderers.children().next().is_some()) {
        release.patches.push(Patch::unknown());
    }
    release
}
