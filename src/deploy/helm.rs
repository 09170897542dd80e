//! Charts on disk, and the real `helm template`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use walkdir::WalkDir;

use super::process;
use crate::config::Release;
use crate::kube::Str;
use crate::source::{Failure, shown, text};
use crate::syntax::yaml;

/// Subcharts are followed no deeper than this, which also ends a loop of links.
const MAX_NESTING: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Chart {
    /// Its folder, or its archive.
    pub path: PathBuf,
    /// The names that lead to it from the top chart, under which that one holds its values.
    pub mount: Vec<Str>,
    /// The paths, in the top chart's values, of the booleans that switch it on.
    pub conditions: Vec<Vec<Str>>,
}

/// A chart and its subcharts, each after those that it depends on.
#[derive(Debug)]
pub(crate) struct Family {
    pub charts: Vec<Chart>,
    pub is_library: bool,
}

impl Family {
    pub(crate) fn load(folder: &Path) -> Result<Self, Failure> {
        let mut family = Self { charts: Vec::new(), is_library: false };
        family.add(Chart { path: folder.to_owned(), mount: Vec::new(), conditions: Vec::new() })?;
        Ok(family)
    }

    fn add(&mut self, chart: Chart) -> Result<(), Failure> {
        if chart.path.is_dir() && chart.mount.len() < MAX_NESTING {
            let text = text::read(&chart.path.join("Chart.yaml"))?;
            let tree = yaml::split(&text).first().and_then(|document| yaml::parse(document).ok());
            let root = tree.as_ref().and_then(|tree| tree.roots().next());
            self.is_library |= chart.mount.is_empty() && root.and_then(|root| root.text_at("type")) == Some("library");
            let mut vendored = vendored(&chart.path.join("charts"));
            let under = |keys: &str| {
                chart.mount.iter().cloned().chain(keys.trim().split('.').map(Str::from)).collect::<Vec<_>>()
            };
            let mut listed = Vec::new();
            for dependency in root.into_iter().flat_map(|root| root.items_at("dependencies")) {
                let name = dependency.text_at("name").unwrap_or_default();
                let Some((_, path)) = vendored.iter().find(|(its, _)| its == name) else {
                    let folder = shown(&chart.path).display();
                    return Err(Failure(format!(
                        "{folder}: the dependency {name} is missing; run `helm dependency build {folder}`"
                    )));
                };
                let conditions = dependency.text_at("condition").into_iter().flat_map(|it| it.split(',')).map(under);
                let conditions = conditions.chain(chart.conditions.clone()).collect();
                self.add(Chart {
                    path: path.clone(),
                    mount: under(dependency.text_at("alias").unwrap_or(name)),
                    conditions,
                })?;
                listed.push(name);
            }
            vendored.retain(|(name, _)| !listed.contains(&name.as_str()));
            for (name, path) in vendored {
                self.add(Chart { path, mount: under(&name), conditions: chart.conditions.clone() })?;
            }
        }
        self.charts.push(chart);
        Ok(())
    }

    pub(crate) fn top(&self) -> &Path {
        &self.charts[self.charts.len() - 1].path
    }

    /// The chart and the path in it that a `# Source:` comment names.
    pub(crate) fn source<'s>(&self, source: &'s str) -> Option<(&Chart, &'s str)> {
        let (mut mount, mut rest) = (Vec::new(), source.split_once('/')?.1);
        while let Some((name, below)) = rest.strip_prefix("charts/").and_then(|it| it.split_once('/')) {
            mount.push(name);
            rest = below;
        }
        Some((self.charts.iter().find(|chart| chart.mount == mount)?, rest))
    }

    /// Helm fetches what a values schema refers to by URL. What is in an archive cannot be seen.
    fn may_fetch_schema(&self) -> bool {
        self.charts.iter().any(|chart| {
            let schema = text::read(&chart.path.join("values.schema.json")).unwrap_or_default();
            let is_remote = |rest: &str| rest.trim_start_matches([':', ' ', '\t', '\r', '\n', '"']).starts_with("http");
            chart.path.is_file() || schema.split("\"$ref\"").skip(1).any(is_remote)
        })
    }
}

/// The charts in a `charts/` folder, by name.
fn vendored(folder: &Path) -> Vec<(String, PathBuf)> {
    #[derive(serde::Deserialize)]
    struct Named {
        name: String,
    }
    let entries = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name().into_iter().flatten();
    let named = |path: PathBuf| {
        let name = match path.file_name()?.to_str()?.strip_suffix(".tgz") {
            Some(stem) => {
                let is_version = |rest: &str| {
                    rest.trim_start_matches('v').split_once('.').is_some_and(|it| it.0.parse::<u64>().is_ok())
                };
                stem[..stem
                    .match_indices('-')
                    .map(|(at, _)| at)
                    .find(|at| is_version(&stem[at + 1..]))
                    .unwrap_or(stem.len())]
                    .to_owned()
            }
            None => serde_yaml::from_str::<Named>(&text::read(&path.join("Chart.yaml")).ok()?).ok()?.name,
        };
        Some((name, path))
    };
    entries.filter_map(|entry| named(entry.into_path())).collect()
}

impl Chart {
    /// Its default values, and the file that has them unless it is an archive.
    pub(crate) fn values(&self, limit: Duration) -> Option<(Option<PathBuf>, String)> {
        if self.path.is_file() {
            return helm(limit, |helm| helm.args(["show", "values"]).arg(&self.path)).ok().map(|text| (None, text));
        }
        let file = self.path.join("values.yaml");
        text::read(&file).ok().map(|text| (Some(file), text))
    }

    pub(crate) fn templates(&self) -> impl Iterator<Item = (PathBuf, String)> {
        let entries =
            WalkDir::new(self.path.join("templates")).follow_links(true).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.filter_map(|entry| text::read(entry.path()).ok().map(|text| (entry.into_path(), text)))
    }
}

/// Renders it, with `extra` over its values files. Its paths are absolute, so none is taken for a flag or a URL.
pub(crate) fn render(
    release: &Release,
    family: &Family,
    extra: Option<&serde_json::Value>,
    limit: Duration,
) -> Result<String, process::Error> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(extra.map(ToString::to_string).unwrap_or_default().as_bytes())?;
    // Helm reads this flag as a line of CSV.
    let flag = |path: &Path| format!("--values=\"{}\"", path.display().to_string().replace('"', "\"\""));
    helm(limit, |helm| {
        helm.arg("template")
            .args(release.values.iter().map(PathBuf::as_path).chain(extra.map(|_| file.path())).map(flag));
        helm.args(release.set.iter().map(|set| format!("--set={set}")));
        helm.args(release.namespace.iter().map(|namespace| format!("--namespace={namespace}")));
        helm.args(family.may_fetch_schema().then_some("--skip-schema-validation"));
        helm.arg("--").arg(release.name.as_deref().unwrap_or("release-name")).arg(&release.path)
    })
}

/// Runs Helm with a cache of its own, so that it leaves nothing behind.
fn helm(limit: Duration, arguments: impl FnOnce(&mut Command) -> &mut Command) -> Result<String, process::Error> {
    let cache = tempfile::tempdir()?;
    process::output(arguments(Command::new("helm").env("HELM_CACHE_HOME", cache.path())), limit)
}
