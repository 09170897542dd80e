//! What a `kustomization.yaml` refers to.

use std::path::{Path, PathBuf};

use crate::extract::Target;
use crate::kube::Str;
use crate::source::{Files, Span, absolute};
use crate::syntax::yaml::{self, Node, Tree};

pub(crate) const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// The lists of patches, in the order that Kustomize applies them.
pub(crate) const PATCH_KEYS: [&str; 3] = ["patchesStrategicMerge", "patches", "patchesJson6902"];

pub(crate) fn is_kustomization_name(path: &Path) -> bool {
    path.file_name().is_some_and(|own| FILE_NAMES.iter().any(|name| own == *name))
}

#[derive(Debug)]
pub(crate) enum PatchEntry {
    /// It stands in the kustomization, here.
    Inline(Span),
    File(PathBuf, Target),
}

impl PatchEntry {
    /// Those of the built-in transformers in a file. What they name starts at the folder of that file.
    pub(super) fn of_transformers(file: &Path, files: &Files) -> Vec<Self> {
        let (Ok(source), Some(folder)) = (files.open(file), file.parent()) else { return Vec::new() };
        let mut patches = Vec::new();
        for tree in yaml::trees(source.text()) {
            let Some(root) =
                tree.root().filter(|root| root.text_at("kind").is_some_and(|kind| kind.starts_with("Patch")))
            else {
                continue;
            };
            let names = root.get("path").into_iter().chain(root.items_at("paths"));
            patches.extend(
                names.map(|name| Self::File(absolute(&folder.join(name.text())), Target::read(root, root.span()))),
            );
            patches.push(Self::Inline(root.span()));
        }
        patches
    }
}

#[derive(Debug, Default)]
pub(crate) struct Kustomization {
    pub file: PathBuf,
    pub is_component: bool,
    /// Files and folders.
    pub resources: Vec<PathBuf>,
    pub components: Vec<PathBuf>,
    /// Generators, transformers and validators, which may be kustomizations too.
    pub plugins: Vec<PathBuf>,
    /// In the order that they are applied.
    pub patches: Vec<PatchEntry>,
    pub prefix: Str,
    pub suffix: Str,
    pub namespace: Option<Str>,
    /// All the files and folders that Kustomize loads for it, as they are written.
    pub loads: Vec<String>,
    pub has_charts: bool,
    /// It is no YAML, so what it would fetch cannot be told.
    pub is_broken: bool,
}

impl Kustomization {
    /// The files and folders that it is made of.
    pub(crate) fn uses(&self) -> impl Iterator<Item = &Path> {
        self.resources.iter().chain(&self.components).chain(&self.plugins).map(PathBuf::as_path)
    }

    /// `None` if `folder` has no kustomization.
    pub(crate) fn load(folder: &Path, files: &Files) -> Option<Self> {
        let file = FILE_NAMES.iter().map(|name| folder.join(name)).find(|file| files.is_file(file))?;
        let source = files.open(&file).ok();
        let tree = source.as_ref().and_then(|source| yaml::parse_first(&yaml::split(source.text())));
        let Some(root) = tree.as_ref().and_then(Tree::root) else {
            let is_broken = source.is_none_or(|source| !yaml::split(source.text()).is_empty());
            return Some(Self { file, is_broken, ..Self::default() });
        };
        let resolve = |name: &str| absolute(&folder.join(name));
        let is_path =
            |item: &Node| !item.text().is_empty() && !item.text().contains('\n') && !item.text().starts_with('{');
        let names =
            |keys: &'static [&str]| keys.iter().flat_map(|key| root.items_at(key)).filter(is_path).map(Node::text);
        let paths = |keys| names(keys).map(resolve).collect();
        let patch = |item: Node| match item.text_at("path").or(Some(item).filter(is_path).map(Node::text)) {
            Some(name) => PatchEntry::File(resolve(name), Target::read(item, root.span())),
            None => PatchEntry::Inline(item.span()),
        };

        let loads = loads(root);
        Some(Self {
            is_component: root.text_at("kind") == Some("Component"),
            resources: paths(&["resources", "bases"]),
            components: paths(&["components"]),
            plugins: paths(&["generators", "transformers", "validators"]),
            patches: PATCH_KEYS.iter().flat_map(|key| root.items_at(key)).map(patch).collect(),
            prefix: root.text_at("namePrefix").unwrap_or_default().into(),
            suffix: root.text_at("nameSuffix").unwrap_or_default().into(),
            namespace: root.text_at("namespace").map(Str::from),
            loads,
            has_charts: root.get("helmCharts").or_else(|| root.get("helmChartInflationGenerator")).is_some(),
            is_broken: false,
            file,
        })
    }
}

/// What a kustomization, or the configuration of a built-in plugin, has Kustomize load. Inline YAML is searched too.
pub(super) fn loads(root: Node) -> Vec<String> {
    const LISTS: [&str; 12] = [
        "resources",
        "bases",
        "components",
        "generators",
        "transformers",
        "validators",
        "crds",
        "configurations",
        "patchesStrategicMerge",
        "paths",
        "files",
        "envs",
    ];
    const HOLDERS: [&str; 5] = ["patches", "patchesJson6902", "replacements", "configMapGenerator", "secretGenerator"];
    let mut found = Vec::new();
    for holder in HOLDERS.iter().flat_map(|key| root.items_at(key)).chain(root.get("openapi")).chain([root]) {
        let single = ["path", "env", "targetFilePath"].into_iter().filter_map(|key| holder.get(key));
        for item in LISTS.iter().flat_map(|key| holder.items_at(key)).chain(single) {
            if item.text().contains('\n') || item.text().starts_with('{') {
                let trees = item.embedded().into_iter().filter_map(|document| yaml::parse(&document).ok());
                found.extend(trees.filter_map(|tree| tree.root().map(loads)).flatten());
            } else if !item.text().is_empty() {
                // A generator's file may be given as `key=path`.
                let name =
                    item.text().split_once('=').filter(|(key, _)| !key.contains(['/', '?'])).map(|(_, path)| path);
                found.push(name.unwrap_or(item.text()).to_owned());
            }
        }
    }
    found
}
