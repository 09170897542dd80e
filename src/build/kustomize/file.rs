//! A `kustomization.yaml`.

use std::path::{Path, PathBuf};

use crate::build::helm::merge;
use crate::source::{File, Source, absolute};
use crate::syntax::yaml::Yaml;

pub(crate) const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub(crate) fn is_kustomization(file: &File) -> bool {
    !file.in_templates && file.path.file_name().is_some_and(|name| FILE_NAMES.iter().any(|known| name == *known))
}

pub(crate) fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml")
}

#[derive(Clone)]
pub(crate) struct Kustomization {
    pub folder: PathBuf,
    /// `None` for the one that Flux or Argo CD makes up for a folder that has none.
    pub source: Option<Source>,
    pub body: Yaml,
    /// Its files and bases.
    pub resources: Vec<PathBuf>,
}

impl Kustomization {
    pub(crate) fn read(folder: &Path, source: Source) -> Self {
        let body = Yaml::of_file(&source).documents().into_iter().next().unwrap_or_default();
        let mut kustomization = Self { folder: folder.to_owned(), source: Some(source), body, resources: Vec::new() };
        kustomization.resources = kustomization.paths(&["resources", "bases"]);
        kustomization
    }

    pub(crate) fn of_resources(folder: &Path, resources: Vec<PathBuf>) -> Self {
        Self { folder: folder.to_owned(), source: None, body: Yaml::fields([]), resources }
    }

    pub(crate) fn is_component(&self) -> bool {
        self.body.text_at("kind") == Some("Component")
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        absolute(&self.folder.join(name.trim_start_matches("./")))
    }

    /// The files and folders that it lists under some `keys`.
    pub(crate) fn paths(&self, keys: &[&str]) -> Vec<PathBuf> {
        keys.iter().flat_map(|key| self.body.items_at(key)).map(|item| self.path(item.text())).collect()
    }

    /// With what a Flux Kustomization or an Argo CD source adds: `components`, `patches`, a namespace, a prefix, a
    /// suffix and labels.
    pub(crate) fn extended(&self, more: &Yaml) -> Self {
        const SETTINGS: [(&str, &str); 6] = [
            ("targetNamespace", "namespace"),
            ("namespace", "namespace"),
            ("namePrefix", "namePrefix"),
            ("nameSuffix", "nameSuffix"),
            ("commonLabels", "commonLabels"),
            ("commonAnnotations", "commonAnnotations"),
        ];
        let mut extended = self.clone();
        for key in ["components", "patches"] {
            extended.body.at_mut(key).items_mut().extend_from_slice(more.items_at(key));
        }
        for (key, value) in SETTINGS.iter().filter_map(|(theirs, ours)| Some((ours, more.get(theirs)?))) {
            merge(extended.body.at_mut(key), value);
        }
        extended
    }
}

/// Whether an item of `patchesStrategicMerge` or `transformers` names a file, rather than being its content.
pub(crate) fn is_path(item: &Yaml) -> bool {
    !item.text().is_empty() && !item.text().contains('\n') && !item.text().starts_with('{')
}
