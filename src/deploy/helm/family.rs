//! A chart on disk, with its subcharts.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::kube::Str;
use crate::source::{Failure, Source, Sources, shown};
use crate::syntax::yaml::{self, Tree};

/// Subcharts are followed no deeper than this, which also ends a loop of links.
const MAX_NESTING: usize = 8;

/// A chart or one of its subcharts.
#[derive(Clone, Debug)]
pub(super) struct Member {
    /// Its folder, or its archive.
    pub path: PathBuf,
    /// The names that lead to it from the top chart, under which that one holds its values.
    pub mount: Vec<Str>,
    /// The paths, in the top chart's values, of the booleans that switch it on.
    pub conditions: Vec<Vec<Str>>,
}

/// A chart and its subcharts, each after those that it depends on.
#[derive(Debug)]
pub(super) struct Family {
    pub members: Vec<Member>,
    pub is_library: bool,
}

impl Family {
    pub(super) fn load(folder: &Path, sources: &Sources) -> Result<Self, Failure> {
        let mut family = Self { members: Vec::new(), is_library: false };
        family.add(Member { path: folder.to_owned(), mount: Vec::new(), conditions: Vec::new() }, sources)?;
        Ok(family)
    }

    fn add(&mut self, member: Member, sources: &Sources) -> Result<(), Failure> {
        if member.path.is_dir() && member.mount.len() < MAX_NESTING {
            let source = sources.open(&member.path.join("Chart.yaml"))?;
            let tree = yaml::parse_first(&yaml::split(source.text()));
            let root = tree.as_ref().and_then(Tree::root);
            self.is_library |= member.mount.is_empty() && root.and_then(|root| root.text_at("type")) == Some("library");
            let mut vendored = vendored(&member.path.join("charts"), sources);
            let under = |keys: &str| {
                member.mount.iter().cloned().chain(keys.trim().split('.').map(Str::from)).collect::<Vec<_>>()
            };
            let mut listed = Vec::new();
            for dependency in root.into_iter().flat_map(|root| root.items_at("dependencies")) {
                let name = dependency.text_at("name").unwrap_or_default();
                let Some((_, path)) = vendored.iter().find(|(its, _)| its == name) else {
                    let folder = shown(&member.path).display();
                    return Err(Failure(format!(
                        "{folder}: the dependency {name} is missing; run `helm dependency build {folder}`"
                    )));
                };
                let own = dependency.text_at("condition").into_iter().flat_map(|paths| paths.split(',')).map(under);
                let conditions = own.chain(member.conditions.clone()).collect();
                let mount = under(dependency.text_at("alias").unwrap_or(name));
                self.add(Member { path: path.clone(), mount, conditions }, sources)?;
                listed.push(name);
            }
            vendored.retain(|(name, _)| !listed.contains(&name.as_str()));
            for (name, path) in vendored {
                self.add(Member { path, mount: under(&name), conditions: member.conditions.clone() }, sources)?;
            }
        }
        self.members.push(member);
        Ok(())
    }

    /// The chart and the path in it that a `# Source:` comment names.
    pub(super) fn source<'s>(&self, source: &'s str) -> Option<(&Member, &'s str)> {
        let (mut mount, mut rest) = (Vec::new(), source.split_once('/')?.1);
        while let Some((name, below)) = rest.strip_prefix("charts/").and_then(|rest| rest.split_once('/')) {
            mount.push(name);
            rest = below;
        }
        Some((self.members.iter().find(|member| member.mount == mount)?, rest))
    }

    /// Helm fetches what a values schema refers to by URL. What is in an archive cannot be seen.
    pub(super) fn may_fetch_schema(&self, sources: &Sources) -> bool {
        let is_remote = |rest: &str| rest.trim_start_matches([':', ' ', '\t', '\r', '\n', '"']).starts_with("http");
        let refers_to_url = |schema: Source| schema.text().split("\"$ref\"").skip(1).any(is_remote);
        self.members.iter().any(|member| {
            member.path.is_file() || sources.open(&member.path.join("values.schema.json")).is_ok_and(refers_to_url)
        })
    }

    /// The templates of those members that are folders.
    pub(super) fn templates(&self, sources: &Sources) -> impl Iterator<Item = (PathBuf, Source)> {
        let entries =
            self.members.iter().flat_map(|member| WalkDir::new(member.path.join("templates")).follow_links(true));
        entries
            .flatten()
            .filter(|entry| entry.file_type().is_file())
            .filter_map(|entry| Some((entry.path().to_owned(), sources.open(entry.path()).ok()?)))
    }
}

/// The charts in a `charts/` folder, by name.
fn vendored(folder: &Path, sources: &Sources) -> Vec<(String, PathBuf)> {
    let name_of = |path: &Path| match path.file_name()?.to_str()?.strip_suffix(".tgz") {
        Some(stem) => Some(without_version(stem).to_owned()),
        None => {
            let source = sources.open(&path.join("Chart.yaml")).ok()?;
            Some(yaml::parse_first(&yaml::split(source.text()))?.root()?.text_at("name")?.to_owned())
        }
    };
    let entries = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name().into_iter().flatten();
    entries.filter_map(|entry| Some((name_of(entry.path())?, entry.into_path()))).collect()
}

fn without_version(stem: &str) -> &str {
    let is_version = |rest: &str| {
        rest.trim_start_matches('v').split_once('.').is_some_and(|(major, _)| major.parse::<u64>().is_ok())
    };
    stem.match_indices('-').find(|(at, _)| is_version(&stem[at + 1..])).map_or(stem, |(at, _)| &stem[..at])
}
