//! A chart on disk, with its subcharts.

use std::path::{Path, PathBuf};

use super::command;
use super::release::ChartName;
use super::store::{Store, agreement};
use crate::build::Renderer;
use crate::kube::Str;
use crate::source::{FileKind, Files, Source};
use crate::syntax::yaml::{self, Node};

/// Subcharts are followed no deeper than this, which also ends a loop of links.
const MAX_NESTING: usize = 8;

/// A chart or one of its subcharts.
#[derive(Clone, Debug)]
pub(super) struct Relative {
    /// Its folder or its archive, or where a dependency that is absent would be.
    pub path: PathBuf,
    /// The names that lead to it from the top chart, under which that one holds its values.
    pub mount: Vec<Str>,
    /// What is at `path`.
    pub kind: Option<FileKind>,
}

/// A chart and the subcharts that it may have, each after those that it depends on. Helm decides which it uses.
#[derive(Debug)]
pub(super) struct Family {
    pub members: Vec<Relative>,
    pub is_library: bool,
    /// The dependencies that `--chart-dir` has, each with the `charts/` folder that lacks it.
    pub supplied: Vec<(PathBuf, PathBuf)>,
}

impl Family {
    pub(super) fn load(folder: &Path, renderer: Renderer) -> Self {
        let is_library = read(&folder.join("Chart.yaml"), renderer, |root| Some(root.text_at("type")? == "library"));
        let mut family = Self { members: Vec::new(), supplied: Vec::new(), is_library: is_library == Some(true) };
        family.add(folder.to_owned(), Vec::new(), renderer);
        family
    }

    fn add(&mut self, path: PathBuf, mount: Vec<Str>, renderer: Renderer) {
        let member = Relative { kind: renderer.files.kind(&path), path, mount };
        if member.kind == Some(FileKind::Folder) && member.mount.len() < MAX_NESTING {
            let (folder, listed) = (member.path.join("charts"), dependencies(&member.path, renderer));
            let vendored = vendored(&folder, &listed, renderer);
            let mut below = Vec::new();
            // A name that is a path would lead out of the folder. Helm refuses it.
            for dependency in listed.iter().filter(|own| Path::new(&own.name).file_name() == Some(own.name.as_ref())) {
                let namesakes = vendored.iter().filter(|chart| chart.name == dependency.name);
                let chart = namesakes.rev().max_by_key(|chart| agreement(&chart.version, &dependency.version));
                let path =
                    chart.map(|chart| chart.path.clone()).or_else(|| self.supply(dependency, &member.path, renderer));
                let path = path.unwrap_or_else(|| folder.join(&dependency.name));
                below.push((path, dependency.alias.as_ref().unwrap_or(&dependency.name)));
            }
            let unlisted =
                vendored.iter().filter(|chart| listed.iter().all(|dependency| dependency.name != chart.name));
            below.extend(unlisted.map(|chart| (chart.path.clone(), &chart.name)));
            for (path, name) in below {
                self.add(path, [&member.mount[..], &[name.into()]].concat(), renderer);
            }
        }
        self.members.push(member);
    }

    /// Finds a dependency of the top `chart` under `--chart-dir`.
    fn supply(&mut self, dependency: &Dependency, chart: &Path, renderer: Renderer) -> Option<PathBuf> {
        let store = Store::new(&renderer.settings.chart_dirs, renderer.files).ok()?;
        let stored = store.find(&ChartName::remote(&dependency.name, None, Some(&dependency.version)))?.to_owned();
        self.supplied.push((stored.clone(), chart.join("charts")));
        Some(stored)
    }

    /// The dependencies that are listed and not vendored.
    pub(super) fn absent(&self) -> impl Iterator<Item = &Relative> {
        self.members.iter().filter(|member| !member.mount.is_empty() && member.kind.is_none())
    }

    /// The chart and the path in it that a `# Source:` comment names.
    pub(super) fn source<'s>(&self, source: &'s str) -> Option<(&Relative, &'s str)> {
        let (mount, rest) = mount_of(source)?;
        Some((self.members.iter().find(|member| member.mount == mount)?, rest))
    }

    /// Helm fetches what a values schema refers to by URL. What is in an archive cannot be seen.
    pub(super) fn may_fetch_schema(&self, files: &Files) -> bool {
        let is_remote = |rest: &str| rest.trim_start_matches([':', ' ', '\t', '\r', '\n', '"']).starts_with("http");
        let refers_to_url = |schema: Source| schema.text().split("\"$ref\"").skip(1).any(is_remote);
        self.members.iter().any(|member| {
            member.kind == Some(FileKind::File)
                || files.open(&member.path.join("values.schema.json")).is_ok_and(refers_to_url)
        })
    }

    /// The templates of those members that are folders.
    pub(super) fn templates(&self, files: &Files) -> impl Iterator<Item = (PathBuf, Source)> {
        let below = |member: &Relative| files.descendants(&member.path.join("templates"), usize::MAX, |_| true);
        let paths = self.members.iter().flat_map(below).filter(|(_, kind)| *kind == FileKind::File);
        paths.filter_map(|(path, _)| files.open(&path).ok().map(|source| (path, source)))
    }
}

/// The names of the subcharts that a `# Source:` comment leads through, and the path in the last.
pub(super) fn mount_of(source: &str) -> Option<(Vec<&str>, &str)> {
    let (mut mount, mut rest) = (Vec::new(), source.split_once('/')?.1);
    while let Some((name, below)) = rest.strip_prefix("charts/").and_then(|rest| rest.split_once('/')) {
        mount.push(name);
        rest = below;
    }
    Some((mount, rest))
}

struct Dependency {
    name: String,
    /// A version, or a range of them.
    version: String,
    alias: Option<String>,
}

/// A chart in a `charts/` folder.
struct Vendored {
    name: String,
    version: String,
    path: PathBuf,
}

fn read<T>(file: &Path, renderer: Renderer, take: impl FnOnce(Node) -> Option<T>) -> Option<T> {
    take(yaml::parse_first(&yaml::split(renderer.files.open(file).ok()?.text()))?.root()?)
}

fn name_and_version(root: Node) -> Option<(String, String)> {
    Some((root.text_at("name")?.into(), root.text_at("version").unwrap_or_default().into()))
}

/// A chart of `apiVersion: v1` lists them in a file of their own.
fn dependencies(chart: &Path, renderer: Renderer) -> Vec<Dependency> {
    let dependency = |item: Node| {
        let (name, version) = name_and_version(item)?;
        Some(Dependency { name, version, alias: item.text_at("alias").map(Into::into) })
    };
    let list = |root: Node| Some(root.get("dependencies")?.items().filter_map(dependency).collect());
    ["Chart.yaml", "requirements.yaml"]
        .iter()
        .find_map(|name| read(&chart.join(name), renderer, list))
        .unwrap_or_default()
}

fn vendored(folder: &Path, listed: &[Dependency], renderer: Renderer) -> Vec<Vendored> {
    let identify = |path: &Path| {
        let file_name = path.file_name()?.to_str().filter(|name| !name.starts_with(['_', '.']))?;
        let Some(stem) = file_name.strip_suffix(".tgz") else {
            return read(&path.join("Chart.yaml"), renderer, name_and_version);
        };
        // `helm dependency build` names an archive after its chart. Of any other, Helm is asked.
        let by_name = listed.iter().find_map(|dependency| {
            let version = stem.strip_prefix(&dependency.name)?.strip_prefix('-')?;
            let is_version = version.trim_start_matches('v').split('.').next()?.parse::<u64>().is_ok();
            is_version.then(|| (dependency.name.clone(), version.to_owned()))
        });
        by_name.or_else(|| {
            let text = command::show(path, "chart", renderer).ok()?;
            name_and_version(yaml::parse_first(&yaml::split(&text))?.root()?)
        })
    };
    let paths = renderer.files.children(folder).into_iter().map(|(path, _)| path);
    paths.filter_map(|path| identify(&path).map(|(name, version)| Vendored { name, version, path })).collect()
}
