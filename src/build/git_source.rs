//! Where a path in a git repository lies, for Argo CD's `repoURL` and the GitRepositories of Flux.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::scope::{Aliases, BuildScope};
use crate::config::kinds::Deploys;
use crate::extract::Facts;
use crate::source::{Repository, RepositoryName, absolute, below, common_depth};
use crate::syntax::yaml::Yaml;
use crate::syntax::yaml::template::has_placeholder;

impl BuildScope<'_> {
    /// Where `path` leads in the repository at `url`, if that is in the workspace and has it. `file` names both. Without
    /// a URL that is known, the repository is that of `file`.
    pub(super) fn locate(&self, url: Option<&str>, path: &str, file: &Path) -> Option<PathBuf> {
        let own = self.all.repositories.holding(file)?;
        let Some(name) = url.and_then(known_name) else { return self.locate_in(own, path, file) };
        self.locate_in(self.repository_called(name, &self.index.aliases, file)?, path, file)
    }

    /// The clone that `name` means in `file`.
    pub(super) fn repository_called(
        &self,
        name: RepositoryName,
        aliases: &Aliases,
        file: &Path,
    ) -> Option<&Repository> {
        let all = &self.all.repositories;
        all.called(&name, file).or_else(|| all.holding(file).filter(|own| aliases.contains(&(own.root.clone(), name))))
    }

    /// A folder may hold copies of several repositories, whose top is then further down, above `file`.
    fn locate_in(&self, repository: &Repository, path: &str, file: &Path) -> Option<PathBuf> {
        let path = path_clean::clean(path.trim_start_matches('/'));
        let mut tops: Vec<_> =
            file.ancestors().skip(1).take_while(|folder| below(folder, &repository.root).is_some()).collect();
        tops.pop();
        // A single name fits too many folders.
        tops.retain(|_| path.components().count() > 1);
        let tops = [repository.root.as_path()].into_iter().chain(tops.into_iter().rev());
        tops.map(|top| absolute(&top.join(&path))).find(|found| self.holds(found))
    }

    /// The objects that a reference of Flux may mean, each with its file, those nearest to `file` first.
    pub(super) fn flux_sources(&self, reference: Option<&Yaml>, file: &Path) -> Vec<(&Path, &Yaml)> {
        let key = reference.and_then(|reference| reference.text_at("kind").zip(reference.text_at("name")));
        let found = key.map(|(kind, name)| self.named(kind, name, file)).unwrap_or_default();
        let mut found: Vec<_> = found.into_iter().map(|(source, body)| (source.path(), body)).collect();
        found.sort_by_cached_key(|(path, _)| Reverse((self.is_in_repository_of(path, file), common_depth(path, file))));
        found
    }

    pub(super) fn is_in_repository_of(&self, path: &Path, file: &Path) -> bool {
        let root = |path| self.all.repositories.holding(path).map(|repository| &repository.root);
        root(path) == root(file)
    }

    /// The URL of the GitRepository that a reference of Flux means, and the file of that.
    pub(super) fn flux_url(&self, reference: Option<&Yaml>, file: &Path) -> Option<(&str, &Path)> {
        let is_git = reference?.text_at("kind") == Some("GitRepository");
        let sources = if is_git { self.flux_sources(reference, file) } else { Vec::new() };
        sources.into_iter().find_map(|(path, source)| Some((source.text_at("spec.url")?, path)))
    }
}

fn known_name(url: &str) -> Option<RepositoryName> {
    if has_placeholder(url) { None } else { RepositoryName::of_url(url) }
}

/// A path in a repository, and the file that asks for it.
pub(super) struct Reference<'a> {
    pub repository: RepositoryName,
    pub path: &'a str,
    pub file: &'a Path,
}

/// An alias is the name that most of the references in a repository use, if most of its paths exist there.
pub(super) fn aliases(references: &[Reference], scope: &BuildScope) -> Aliases {
    let mut by_repository = HashMap::<_, HashMap<_, Vec<_>>>::default();
    for reference in references {
        let root = scope.all.repositories.holding(reference.file).map(|own| own.root.as_os_str());
        by_repository.entry(root).or_default().entry(&reference.repository).or_default().push(reference);
    }
    let mut aliases = Aliases::new();
    for own in &scope.all.repositories.0 {
        let find = |reference: &&Reference| {
            // Of a pattern or a template, only the folders before it are known.
            let fixed: Vec<_> =
                reference.path.split('/').take_while(|step| !step.contains(['*', '?', '[', '{', '$'])).collect();
            let found = scope.locate_in(own, &fixed.join("/"), reference.file)?;
            // Two repositories often have a folder of one name at their tops, but seldom the same file.
            Some(scope.files.is_file(&found) || found != absolute(&own.root.join(fixed.join("/"))))
        };
        let (mut by_own_name, mut candidates) = (0, Vec::new());
        for (name, uses) in by_repository.remove(&Some(own.root.as_os_str())).unwrap_or_default() {
            match scope.all.repositories.called(name, &own.root) {
                Some(clone) if clone.root == own.root => by_own_name += uses.len(),
                Some(_) => {}
                None => match Vec::from_iter(uses.iter().filter_map(find)) {
                    found if 2 * found.len() < uses.len() => {}
                    are_telling if are_telling.contains(&true) => _ = aliases.insert((own.root.clone(), name.clone())),
                    _ => candidates.push((name, uses.len())),
                },
            }
        }
        // One reference does not outweigh a remote.
        let least =
            candidates.iter().map(|(_, count)| *count).fold(by_own_name.max(own.has_remote().into()) + 1, usize::max);
        aliases.extend(
            candidates
                .into_iter()
                .filter(|(_, count)| *count >= least)
                .map(|(name, _)| (own.root.clone(), name.clone())),
        );
    }
    aliases
}

/// Those of Argo CD and Flux.
pub(super) fn references<'a>(all: &[&'a Facts], scope: &'a BuildScope) -> Vec<Reference<'a>> {
    let mut references = Vec::new();
    for object in all.iter().flat_map(|facts| &facts.objects) {
        let (Some((how, body)), file) = (object.deploys.as_deref(), object.source.path()) else { continue };
        let known = |(url, path)| Some(Reference { repository: known_name(url)?, path, file });
        references.extend(references_in(*how, body, file, scope).into_iter().filter_map(known));
    }
    references
}

/// Each URL of a git repository in an object, with the path that is wanted there.
fn references_in<'y>(how: Deploys, body: &'y Yaml, file: &Path, scope: &'y BuildScope) -> Vec<(&'y str, &'y str)> {
    let of_flux =
        |spec: &'y Yaml, key| Some((scope.flux_url(spec.get("sourceRef"), file)?.0, spec.text_at(key).unwrap_or(".")));
    match how {
        Deploys::FluxKustomization => body.get("spec").and_then(|spec| of_flux(spec, "path")).into_iter().collect(),
        Deploys::FluxRelease => {
            body.at("spec.chart.spec").and_then(|spec| of_flux(spec, "chart")).into_iter().collect()
        }
        Deploys::ArgoApplication | Deploys::ArgoSet => argo_references(body),
        _ => Vec::new(),
    }
}

/// Those of the sources and the git generators at any depth of `value`.
fn argo_references(value: &Yaml) -> Vec<(&str, &str)> {
    let Some(url) = value.text_at("repoURL").filter(|_| value.get("chart").is_none()) else {
        let mut all: Vec<_> = value.children().flat_map(argo_references).collect();
        // A source with a `ref` is there for the values files of the others.
        let files = value.items().iter().flat_map(|source| source.items_at("helm.valueFiles"));
        all.extend(
            files
                .filter_map(|name| values_source(value.items(), name.text()))
                .filter_map(|(url, path)| Some((url?, path))),
        );
        return all;
    };
    let patterns = value.items_at("directories").iter().chain(value.items_at("files"));
    [value].into_iter().chain(patterns).filter_map(|item| Some((url, item.text_at("path")?))).collect()
}

/// For Argo CD's `$NAME/PATH`, the URL of the one of `sources` whose `ref` is NAME, and the path.
pub(super) fn values_source<'y>(sources: &'y [Yaml], name: &'y str) -> Option<(Option<&'y str>, &'y str)> {
    let (reference, path) = name.strip_prefix('$')?.split_once('/')?;
    let source = sources.iter().find(|source| source.text_at("ref") == Some(reference));
    Some((source.and_then(|source| source.text_at("repoURL")), path))
}
