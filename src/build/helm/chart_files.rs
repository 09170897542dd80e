//! Reads a chart of the workspace with its subcharts, and tells which of its templates matter.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::local_chart::{ChartTemplate, Dependency, LocalChart};
use super::values::merge_maps;
use crate::build::scope::BuildScope;
use crate::config::kinds;
use crate::source::{FileKind, Paths, absolute, slashed};
use crate::syntax::yaml::Yaml;
use crate::syntax::yaml::template::at_margin;

/// Subcharts are followed no deeper than this, which also ends a ring of `file://` dependencies.
const MAX_NESTING: usize = 4;
/// Aliases of subcharts that have aliases multiply.
const MAX_SUBCHARTS: usize = 500;

impl LocalChart {
    pub(super) fn at(folder: &Path, scope: &BuildScope) -> Arc<Self> {
        Self::nested(folder, 0, scope)
    }

    fn nested(folder: &Path, depth: usize, scope: &BuildScope) -> Arc<Self> {
        let read = |scope: &BuildScope| Arc::new(Self::read(folder, depth, scope));
        scope.cached(&scope.all.caches.charts, (folder, depth), (Vec::new(), ()), read)
    }

    fn read(folder: &Path, depth: usize, scope: &BuildScope) -> Self {
        let document = |folder: &Path, name: &str| {
            let mut all = Yaml::fields([]);
            merge_maps(&mut all, &scope.documents(&folder.join(name)).unwrap_or_default());
            all
        };
        let (definition, own_kinds) =
            (document(folder, "Chart.yaml"), &scope.settings(&folder.join("Chart.yaml")).kinds);
        let (mut templates, mut definitions) = (Vec::new(), HashMap::default());
        let patterns =
            scope.read(&folder.join(".helmignore")).map(|file| Vec::from_iter(file.text().lines().map(String::from)));
        let ignored = patterns.and_then(|patterns| Paths::try_from(patterns).ok()).unwrap_or_default();
        let below = scope.files.descendants(&folder.join("templates"), usize::MAX, |inner| scope.holds(inner));
        for (path, _) in below.iter().filter(|(_, kind)| *kind == FileKind::File) {
            let is_ignored = ignored.matches(path.strip_prefix(folder).unwrap_or(path), false);
            let Some(source) = scope.read(path).filter(|_| !is_ignored) else { continue };
            definitions.extend(defined_names(source.text()).map(|name| (name.into(), templates.len())));
            let is_partial =
                path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_") || name == "NOTES.txt");
            let is_wanted =
                !is_partial && definition.text_at("type") != Some("library") && may_matter(source.text(), own_kinds);
            let path = slashed(path.strip_prefix(folder).unwrap_or(path));
            templates.push(ChartTemplate {
                path,
                source,
                is_wanted,
                parsed: OnceLock::new(),
                abridged: OnceLock::new(),
            });
        }

        let mut listed = [&definition, &document(folder, "requirements.yaml")]
            .map(|own| own.items_at("dependencies").to_vec())
            .concat();
        let vendored = scope
            .files
            .children(&folder.join("charts"))
            .into_iter()
            .map(|(path, _)| path)
            .filter(|path| scope.is_chart(path));
        let vendored: Vec<_> =
            vendored.filter_map(|path| Some((document(&path, "Chart.yaml").get("name")?.clone(), path))).collect();
        for (name, _) in &vendored {
            if listed.iter().all(|own| own.text_at("name") != Some(name.text())) {
                listed.push(Yaml::fields([("name", name.clone())]));
            }
        }
        let dependency = |listed: Yaml| {
            let name = listed.text_at("name")?;
            let linked = listed
                .text_at("repository")
                .and_then(|own| own.strip_prefix("file://"))
                .map(|path| absolute(&folder.join(path)));
            let found = vendored.iter().find(|(own, _)| own.text() == name).map(|(_, path)| path.clone()).or(linked);
            let chart = found
                .filter(|path| depth < MAX_NESTING && scope.is_chart(path))
                .map(|path| Self::nested(&path, depth + 1, scope));
            Some(Dependency { key: listed.text_at("alias").unwrap_or(name).into(), chart, listed })
        };
        let (mut dependencies, mut size): (Vec<_>, _) = (listed.into_iter().filter_map(dependency).collect(), 0);
        for dependency in &mut dependencies {
            size += dependency.chart.as_ref().map_or(0, |chart| 1 + chart.size);
            dependency.chart.take_if(|_| size > MAX_SUBCHARTS);
        }
        if size > MAX_SUBCHARTS {
            scope.note_limit(folder, &format!("{MAX_SUBCHARTS} subcharts"));
        }
        Self {
            folder: folder.to_owned(),
            definition,
            values_file: scope.read(&absolute(&folder.join("values.yaml"))),
            defaults: OnceLock::new(),
            templates,
            definitions,
            dependencies,
            size,
        }
    }
}

fn defined_names(text: &str) -> impl Iterator<Item = &str> {
    let named = |rest: &'_ str| rest.trim_start().starts_with('"');
    text.split("define").skip(1).filter(move |rest| named(rest)).filter_map(|rest| rest.split('"').nth(1))
}

/// The rows of the kind table for the first object in `text`.
pub(super) fn rows_of<'r>(text: &str, own: &'r [kinds::Row]) -> Vec<&'r kinds::Row> {
    let group =
        at_margin(text, "apiVersion").next().map(|version| version.rsplit_once('/').map_or("", |(group, _)| group));
    kinds::rows(own, group, at_margin(text, "kind").next().unwrap_or_default()).0
}

/// A template does not matter if it plainly makes only such objects as a Service or a Role.
fn may_matter(text: &str, own_kinds: &[kinds::Row]) -> bool {
    let matters = |document: &str| match at_margin(document, "kind").next() {
        Some("CustomResourceDefinition" | "ConfigMap" | "Secret") => false,
        Some(kind) if !kind.contains("{{") => {
            ["olerations", "aints", "nodeSelector", "containers:", "jobTemplate:"]
                .iter()
                .any(|word| document.contains(word))
                || at_margin(document, "kind").count() > 1
                || ["Deployment", "DaemonSet", "StatefulSet", "Job"].contains(&kind)
                || !rows_of(document, own_kinds).is_empty()
        }
        _ => ["kind:", "include", "template", "tpl", "toYaml", "Files"].iter().any(|word| document.contains(word)),
    };
    text.split("\n---").any(matters)
}
