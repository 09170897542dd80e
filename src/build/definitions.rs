//! Holds the lists of custom resources to the CustomResourceDefinitions of the scope. The API server refuses or drops a
//! field that the schema does not have.

use std::path::Path;
use std::sync::Arc;

use super::{Build, BuildScope, Environment, Issue, Tool};
use crate::extract::{List, Object, Trust, path};
use crate::kube::Resource;
use crate::syntax::yaml::{self, Yaml};

pub(super) fn builds(scope: &BuildScope, _: &[Arc<Build>]) -> Vec<Arc<Build>> {
    let objects = scope.all.facts.iter().filter(|_| scope.reads_others).flat_map(|facts| &facts.objects);
    let of_object = |object: &Arc<Object>| {
        // The kind table has the last word on the lists that it leads to.
        let is_in_doubt =
            |list: &&List| list.dialect.trust != Trust::Exact && !list.entries.is_empty() && !list.is_excerpt;
        let lists: Vec<_> = object.lists.iter().filter(is_in_doubt).collect();
        let resource = object.resource.as_ref().filter(|_| !lists.is_empty())?;
        let files = scope.all.definitions.iter().filter(|(group, _)| **group == resource.group);
        let schemas: Vec<_> =
            files.flat_map(|(_, file)| schemas(file, resource, &object.version, scope).to_vec()).collect();
        let is_lacking = |list: &&List| !schemas.is_empty() && schemas.iter().all(|schema| lacks(schema, &list.path));
        let issue = |list: &List| {
            let (name, mut homes) = (list.path.rsplit('.').next().unwrap_or_default(), Vec::new());
            paths_to(name, &schemas[0], "", &mut homes);
            let home = homes.into_iter().rev().max_by_key(|home| path::common_steps(home, &list.path));
            Issue::UndefinedList { object: object.clone(), key: list.key, path: list.path.clone(), home }
        };
        let mut build = Build::new(Tool::Plain, object.place(), Environment::of(&object.source));
        build.issues = lists.into_iter().filter(is_lacking).map(issue).collect();
        (!build.issues.is_empty()).then(|| Arc::new(build))
    };
    objects.filter_map(of_object).collect()
}

/// Those that `file` has for one version of a kind.
fn schemas(file: &Path, resource: &Resource, version: &str, scope: &BuildScope) -> Arc<[Yaml]> {
    scope.cached(
        &scope.all.caches.schemas,
        (file, (&resource.group, &resource.kind, version)),
        (Vec::new(), ()),
        |scope| {
            let Some(source) = scope.read(file) else { return Arc::default() };
            let documents = yaml::split(source.text())
                .into_iter()
                .filter(|document| document.text.contains(&format!("kind: {}", resource.kind)));
            let is_its = |definition: &Yaml| {
                definition.text_at("apiVersion") == Some("apiextensions.k8s.io/v1")
                    && definition.text_at("spec.group") == Some(&resource.group)
                    && definition.text_at("spec.names.kind") == Some(&resource.kind)
            };
            let definitions: Vec<_> =
                documents.filter_map(|document| Yaml::of_document(&document, &source)).filter(is_its).collect();
            let versions = definitions.iter().flat_map(|definition| definition.items_at("spec.versions"));
            versions
                .filter(|own| own.text_at("name") == Some(version))
                .filter_map(|own| own.at("schema.openAPIV3Schema"))
                .cloned()
                .collect()
        },
    )
}

/// Whether `schema` is sure to have nothing at `path`.
fn lacks(mut schema: &Yaml, path: &str) -> bool {
    for step in path.split('.') {
        let mut parts = step.split('[');
        let Some(properties) = schema.get("properties").filter(|_| step != "metadata") else { return false };
        let Some(field) = parts.next().and_then(|key| properties.get(key)) else {
            return !schema.is_true_at("x-kubernetes-preserve-unknown-fields");
        };
        let Some(inner) = parts.try_fold(field, |list, _| list.get("items")) else { return false };
        schema = inner;
    }
    false
}

fn paths_to(name: &str, schema: &Yaml, above: &str, found: &mut Vec<String>) {
    for field in schema.get("properties").map_or(&[][..], Yaml::members).iter().filter(|field| field.name != "status") {
        let own = path::join(above, &field.name);
        match field.value.get("items") {
            _ if field.name == name => found.push(own),
            Some(items) => paths_to(name, items, &format!("{own}[]"), found),
            None => paths_to(name, &field.value, &own, found),
        }
    }
}
