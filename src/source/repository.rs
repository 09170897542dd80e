//! The repositories of a workspace, and which of them a URL means.

use std::path::{Path, PathBuf};

use super::file::{Arrival, File};
use super::files::Files;
use super::paths::{absolute, below, common_depth};

/// The owner and the name in the URL of a repository, in lower case. The host is left out, since one has many aliases.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RepositoryName {
    owner: String,
    name: String,
}

impl RepositoryName {
    /// From any form of URL, such as `git@example.com:acme/infra.git`.
    pub(crate) fn of_url(url: &str) -> Option<Self> {
        let url = url.split(['?', '#']).next()?.trim().to_lowercase();
        // Azure DevOps has `_git` before the name, but only in its HTTP form.
        let mut steps = url.rsplit(['/', ':', '\\']).filter(|step| !matches!(*step, "" | "_git"));
        let name = steps.next()?.trim_end_matches(".git").to_owned();
        Some(Self { name, owner: steps.next().unwrap_or_default().to_owned() })
    }
}

/// A git work tree, a folder with `root: true`, or a folder outside git.
#[derive(Debug, Hash)]
pub(crate) struct Repository {
    pub root: PathBuf,
    remotes: Vec<RepositoryName>,
}

impl Repository {
    pub(crate) fn at(root: &Path, files: &Files) -> Self {
        let configuration = files.work_tree(root).and_then(|top| git_configuration(top, files)).unwrap_or_default();
        let (mut is_remote, mut remotes) = (false, Vec::new());
        for line in configuration.lines().map(str::trim) {
            if line.starts_with('[') {
                is_remote = line.starts_with("[remote ");
            } else if let Some((_, url)) = line.split_once('=').filter(|(key, _)| is_remote && key.trim() == "url") {
                remotes.extend(RepositoryName::of_url(url.trim().trim_matches('"')));
            }
        }
        Self { root: root.to_owned(), remotes }
    }

    pub(crate) fn has_remote(&self) -> bool {
        !self.remotes.is_empty()
    }

    /// How surely `wanted` is this one: by a remote, by the name of a remote as for a fork, or by that of its folder.
    fn likeness(&self, wanted: &RepositoryName) -> Option<u8> {
        let is_called_so = || self.root.file_name().is_some_and(|name| name.eq_ignore_ascii_case(&wanted.name));
        if self.remotes.contains(wanted) {
            Some(2)
        } else if self.remotes.iter().any(|remote| remote.name == wanted.name) {
            Some(1)
        } else {
            is_called_so().then_some(0)
        }
    }
}

/// In a submodule or a linked work tree, `.git` is a file that says where the configuration is.
fn git_configuration(top: &Path, files: &Files) -> Option<String> {
    let text = |path: &Path| {
        let source = files.is_file(path).then(|| files.read(&File::new(path, Arrival::Walked)))?.ok()?;
        Some(source.text().trim().to_owned())
    };
    let mut folder = top.join(".git");
    if let Some(pointer) = text(&folder) {
        folder = absolute(&top.join(pointer.strip_prefix("gitdir: ")?));
        folder = absolute(&folder.join(text(&folder.join("commondir")).unwrap_or_default()));
    }
    text(&folder.join("config"))
}

/// The repositories whose files may refer to each other.
#[derive(Debug, Default, Hash)]
pub(crate) struct Repositories(pub Vec<Repository>);

impl Repositories {
    /// The innermost one that holds `path`.
    pub(crate) fn holding(&self, path: &Path) -> Option<&Repository> {
        let around = self.0.iter().filter(|repository| below(path, &repository.root).is_some());
        around.max_by_key(|repository| repository.root.as_os_str().len())
    }

    /// The one that `wanted` means in the file at `referrer`. Of several clones, the nearest counts.
    pub(crate) fn called(&self, wanted: &RepositoryName, referrer: &Path) -> Option<&Repository> {
        let rank =
            |repository: &Repository| Some((repository.likeness(wanted)?, common_depth(referrer, &repository.root)));
        self.0.iter().rev().filter(|repository| rank(repository).is_some()).max_by_key(|repository| rank(repository))
    }
}

#[cfg(test)]
mod tests {
    use super::RepositoryName;

    #[test]
    fn every_form_of_a_url_gives_one_name() {
        let urls = [
            "https://example.com/Acme/infra",
            "https://user:token@example.com:8443/acme/infra.git/",
            "git@example.com:acme/infra.git",
            "git::ssh://git@example.com/acme/infra.git?ref=release/2",
            "https://example.com/company/acme/_git/infra",
        ];
        for url in urls {
            let expected = RepositoryName { owner: "acme".into(), name: "infra".into() };
            assert_eq!(RepositoryName::of_url(url), Some(expected), "{url}");
        }
    }
}
