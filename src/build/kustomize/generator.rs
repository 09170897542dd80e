//! The ConfigMaps and Secrets that a kustomization generates.

use std::path::Path;

use super::manifest::{Manifest, ManifestRole};
use crate::build::helm::merge;
use crate::build::scope::BuildScope;
use crate::source::{Span, absolute, trimmed_lines};
use crate::syntax::yaml::Yaml;

pub(crate) fn generate(kustomization: &Yaml, folder: &Path, scope: &BuildScope, manifests: &mut Vec<Manifest>) {
    for (key, kind, field) in [("configMapGenerator", "ConfigMap", "data"), ("secretGenerator", "Secret", "stringData")]
    {
        for generator in kustomization.items_at(key) {
            let (data, name) = (data(generator, folder, scope), generator.text_at("name").unwrap_or_default());
            let is_earlier = |manifest: &&mut Manifest| {
                manifest.text("kind") == kind && manifest.identities().any(|[own, _]| own == name)
            };
            match (generator.text_at("behavior"), manifests.iter_mut().find(is_earlier), &generator.place) {
                (Some("merge"), Some(earlier), _) => merge(earlier.body.at_mut(field), &data),
                (Some("replace"), Some(earlier), _) => *earlier.body.at_mut(field) = data,
                (.., Some(place)) => {
                    let metadata = Yaml::fields(
                        ["name", "namespace"].map(|key| (key, generator.get(key).cloned().unwrap_or_default())),
                    );
                    let identity =
                        [("apiVersion", Yaml::string("v1")), ("kind", Yaml::string(kind)), ("metadata", metadata)];
                    let mut body = Yaml::fields(identity);
                    *body.at_mut(field) = data;
                    manifests.push(Manifest::new(body, ManifestRole::Data, place.clone()));
                }
                _ => {}
            }
        }
    }
}

fn data(generator: &Yaml, folder: &Path, scope: &BuildScope) -> Yaml {
    let (mut data, read) = (Yaml::fields([]), |name: &str| scope.read(&absolute(&folder.join(name))));
    for file in generator.items_at("files").iter().map(Yaml::text) {
        let (key, name) = file.split_once('=').unwrap_or((file.rsplit('/').next().unwrap_or(file), file));
        data.member_mut(key).value = read(name)
            .map_or_else(|| Yaml::unknown("its file is not in the repository"), |source| Yaml::of_file(&source));
    }
    for literal in generator.items_at("literals") {
        if let Some((key, value)) = literal.text().split_once('=') {
            data.member_mut(key).value = Yaml::string(value.trim_matches(['"', '\''])).placed(literal.place.as_ref());
        }
    }
    for source in generator.items_at("envs").iter().filter_map(|name| read(name.text())) {
        for (key, value) in trimmed_lines(source.text()).filter_map(|line| line.split_once('=')) {
            data.member_mut(key).value = Yaml::string(value).placed(Some(&source.at(Span::of(value, source.text()))));
        }
    }
    data
}
