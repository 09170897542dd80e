//! What a `kustomization.yaml` refers to.

use std::path::{Path, PathBuf};

use crate::extract::Target;
use crate::kube::Str;
use crate::source::{Failure, Sources, Span, absolute, shown};
use crate::syntax::yaml::{self, Node, Tree};

pub(crate) const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

#[derive(Debug)]
pub(crate) enum Patch {
    /// It stands in the kustomization, here.
    Inline(Span),
    File(PathBuf, Target),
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
    pub patches: Vec<Patch>,
    pub prefix: Str,
    pub suffix: Str,
    pub namespace: Option<Str>,
    /// Why it cannot be built without fetching something.
    pub obstacle: Option<Failure>,
}

impl Kustomization {
    /// The files and folders that it is made of.
    pub(crate) fn uses(&self) -> impl Iterator<Item = &Path> {
        self.resources.iter().chain(&self.components).chain(&self.plugins).map(PathBuf::as_path)
    }

    /// `None` if `folder` has no kustomization.
    pub(crate) fn load(folder: &Path, sources: &Sources) -> Option<Self> {
        let file = FILE_NAMES.iter().map(|name| folder.join(name)).find(|file| file.is_file())?;
        let source = sources.open(&file).ok();
        let tree = source.as_ref().and_then(|source| yaml::parse_first(&yaml::split(source.text())));
        let Some(root) = tree.as_ref().and_then(Tree::root) else {
            let obstacle = Some(Failure::at(shown(&file), "not rendered, since it is empty or cannot be read"));
            return Some(Self { file, obstacle, ..Self::default() });
        };
        let resolve = |name: &str| absolute(&folder.join(name));
        let is_path =
            |item: &Node| !item.text().is_empty() && !item.text().contains('\n') && !item.text().starts_with('{');
        let names =
            |keys: &'static [&str]| keys.iter().flat_map(|key| root.items_at(key)).filter(is_path).map(Node::text);
        let paths = |keys| names(keys).map(resolve).collect();
        let patch = |item: Node| match item.text_at("path").or(Some(item).filter(is_path).map(Node::text)) {
            Some(name) => Patch::File(resolve(name), Target::read(item, root.span())),
            None => Patch::Inline(item.span()),
        };

        let absent = names(&["resources", "bases", "components", "generators", "transformers", "validators"])
            .find(|name| !resolve(name).exists());
        let obstacle = if let Some(name) = absent.or_else(|| url(root, false)) {
            let folder = shown(folder).display();
            let is_remote = name.contains([':', '?']) || name.contains("//") || name.starts_with("github.com");
            Some(if is_remote {
                format!(
                    "{name} is remote, and taintlint fetches nothing; \
                     run `kustomize build {folder} | taintlint check -`, or `kustomize localize`"
                )
            } else {
                format!("{name} does not exist")
            })
        } else {
            let charts = root.get("helmCharts").or_else(|| root.get("helmChartInflationGenerator"));
            charts.map(|_| {
                format!(
                    "helmCharts may fetch charts; run `kustomize build --enable-helm {} | taintlint check -`",
                    shown(folder).display()
                )
            })
        };
        Some(Self {
            is_component: root.text_at("kind") == Some("Component"),
            resources: paths(&["resources", "bases"]),
            components: paths(&["components"]),
            plugins: paths(&["generators", "transformers", "validators"]),
            patches: ["patchesStrategicMerge", "patches", "patchesJson6902"]
                .iter()
                .flat_map(|key| root.items_at(key))
                .map(patch)
                .collect(),
            prefix: root.text_at("namePrefix").unwrap_or_default().into(),
            suffix: root.text_at("nameSuffix").unwrap_or_default().into(),
            namespace: root.text_at("namespace").map(Str::from),
            obstacle: obstacle.map(|why| Failure::at(shown(&file), why)),
            file,
        })
    }
}

/// A URL where Kustomize expects the path of a file, which it would fetch.
fn url(node: Node<'_>, is_path: bool) -> Option<&str> {
    const KEYS: [&str; 7] = ["path", "files", "envs", "env", "crds", "configurations", "patchesStrategicMerge"];
    let is_url = |text: &&str| !text.contains('\n') && (text.contains("http://") || text.contains("https://"));
    let in_pairs = || node.written_pairs().find_map(|pair| url(pair.value, KEYS.contains(&pair.name())));
    Some(node.text())
        .filter(|text| is_path && is_url(text))
        .or_else(|| node.items().find_map(|item| url(item, is_path)))
        .or_else(in_pairs)
}
