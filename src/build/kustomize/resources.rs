//! Reads the kustomization of a folder, and the objects of a file.

use std::path::Path;
use std::sync::Arc;

use super::file::{FILE_NAMES, Kustomization};
use super::manifest::{Manifest, ManifestRole, Unchanged};
use crate::build::BuildScope;
use crate::extract::{Facts, Object, may_hold_data};
use crate::syntax::yaml::{self, Yaml};

pub(crate) fn kustomization_in(folder: &Path, scope: &BuildScope) -> Option<Arc<Kustomization>> {
    scope.cached(&scope.all.caches.kustomizations, (folder, ()), (Vec::new(), ()), |scope| {
        let source = FILE_NAMES.iter().find_map(|name| scope.read(&folder.join(name)))?;
        Some(Arc::new(Kustomization::read(folder, source)))
    })
}

/// The objects of a file that have to do with pods, nodes or releases. `None` if it cannot be read, or not all of it.
pub(crate) fn manifests_of(file: &Path, scope: &BuildScope) -> Option<Arc<[Manifest]>> {
    let wants_data = scope.index.wants_data;
    if scope.walked(file).is_some_and(|walked| walked.facts.is_none() && !(walked.has_data && wants_data)) {
        return Some(Arc::default());
    }
    scope.cached(&scope.all.caches.manifests, (file, ()), (Vec::new(), ()), |scope| {
        let source = scope.read(file)?;
        let has_data = wants_data && scope.walked(source.path()).is_none_or(|walked| walked.has_data);
        Some(manifests_in(&scope.facts_of(&source), has_data).into())
    })
}

pub(crate) fn manifests_in(facts: &Facts, with_data: bool) -> Vec<Manifest> {
    let (source, bodies) = (&facts.source, Arc::default());
    let of_object = |object: &Arc<Object>| {
        let resource = object.resource.as_ref().filter(|_| object.target.is_none())?;
        if object.deploys.is_some() || is_data(&resource.kind) {
            return Manifest::declared(object);
        }
        let unchanged = Some(Unchanged { object: object.clone(), bodies: Arc::clone(&bodies) });
        Some(Manifest { unchanged, ..Manifest::new(metadata_of(object)?, ManifestRole::Workload, object.place()) })
    };
    let mut manifests: Vec<_> = facts.objects.iter().filter_map(of_object).collect();
    for document in if with_data { yaml::split(source.text()) } else { Vec::new() } {
        if let Some(body) = may_hold_data(&document).then(|| Yaml::of_document(&document, source)).flatten()
            && let Some(place) = body.place.clone().filter(|_| body.text_at("kind").is_some_and(is_data))
        {
            manifests.push(Manifest::new(body, ManifestRole::Data, place));
        }
    }
    manifests
}

fn is_data(kind: &str) -> bool {
    matches!(kind, "ConfigMap" | "Secret")
}

/// What a patch selects an object by, and a kustomization renames.
fn metadata_of(object: &Object) -> Option<Yaml> {
    let resource = object.resource.as_ref()?;
    let text = |text: &Option<_>| text.as_deref().map(Yaml::string).unwrap_or_default();
    let version = if resource.group.is_empty() {
        object.version.to_string()
    } else {
        format!("{}/{}", resource.group, object.version)
    };
    let metadata = Yaml::fields([("name", text(&resource.name)), ("namespace", text(&resource.namespace))]);
    Some(Yaml::fields([
        ("apiVersion", Yaml::string(&version)),
        ("kind", Yaml::string(&resource.kind)),
        ("metadata", metadata),
    ]))
}
