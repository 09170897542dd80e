//! The `replacements` of a kustomization, which copy a value from one object into others.

use std::path::Path;

use super::Kustomization;
use crate::source::{Files, Source};
use crate::syntax::yaml::{Type, Yaml};

/// One that writes into tolerations.
pub(super) struct FieldCopy {
    /// It has `kind`, `name` and `fieldPath`.
    source: Yaml,
    /// The kustomization, whose generators may make that object.
    holder: Yaml,
}

pub(super) fn all_in(own: &Kustomization, folder: &Path, files: &Files) -> Vec<FieldCopy> {
    let documents = |path: &Path| files.open(path).map(|source| Yaml::of_file(&source).documents()).unwrap_or_default();
    if !files.open(&own.file).is_ok_and(|source| source.text().contains("replacements") || !own.plugins.is_empty()) {
        return Vec::new();
    }
    let holder = documents(&own.file).pop().unwrap_or_default();
    let transformers: Vec<_> = own.plugins.iter().flat_map(|file| documents(file)).collect();
    let mut all = Vec::new();
    for item in transformers.iter().chain([&holder]).flat_map(|lister| lister.items_at("replacements")) {
        let written =
            item.text_at("path").and_then(|name| documents(&folder.join(name)).pop()).unwrap_or_else(|| item.clone());
        all.extend(if written.ty() == Type::List { written.items().to_vec() } else { vec![written] });
    }
    let writes_tolerations =
        |one: &&Yaml| one.get("targets").is_some_and(|targets| targets.any(&|path| path.text().contains("olerations")));
    let copy = |one: &Yaml| {
        Some(FieldCopy {
            source: one.get("source").or_else(|| one.get("sourceValue"))?.clone(),
            holder: holder.clone(),
        })
    };
    all.iter().filter(writes_tolerations).filter_map(copy).collect()
}

impl FieldCopy {
    /// What it copies, if that stands in one of `files` or in the kustomization.
    pub(super) fn value(&self, files: &[Source]) -> Option<Yaml> {
        if self.source.ty() != Type::Map {
            return Some(self.source.clone());
        }
        let path = self.source.text_at("fieldPath").unwrap_or("metadata.name");
        let fits = |key, own: Option<&str>| self.source.text_at(key).is_none_or(|wanted| own == Some(wanted));
        let mut objects = files.iter().flat_map(|file| Yaml::of_file(file).documents());
        let object = objects
            .find(|object| fits("kind", object.text_at("kind")) && fits("name", object.text_at("metadata.name")));
        object.and_then(|object| at(&object, path).cloned()).or_else(|| {
            let generator =
                self.holder.items_at("configMapGenerator").iter().find(|own| fits("name", own.text_at("name")))?;
            generator.items_at("literals").iter().find_map(|literal| {
                let (key, value) = literal.text().split_once('=')?;
                (path.strip_prefix("data.") == Some(key)).then(|| Yaml::string(value).placed(literal.place.as_ref()))
            })
        })
    }
}

/// A step of a `fieldPath` is a key, a position or `[key=value]`.
fn at<'y>(object: &'y Yaml, path: &str) -> Option<&'y Yaml> {
    path.split('.').try_fold(object, |node, step| {
        match (step.parse::<usize>(), step.trim_matches(['[', ']']).split_once('=')) {
            (Ok(at), _) if node.ty() == Type::List => node.items().get(at),
            (_, Some((key, wanted))) => node.items().iter().find(|item| item.text_at(key) == Some(wanted)),
            _ => node.get(step),
        }
    })
}
