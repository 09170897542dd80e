//! What one file may make taintlint read of others: only files of its scope that git would track, once links are
//! followed. So a reference cannot bring `.env`, `.git/config` or a file outside the repository into a finding.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::RwLock;

use foldhash::HashMap;

use super::disk::FileKind;
use super::files::Files;
use super::ignores::Ignores;
use super::locks::{read, write};
use super::paths::below;

#[derive(Default)]
pub(crate) struct Bounds {
    /// The real folders that nothing outside of is read.
    roots: Vec<PathBuf>,
    /// `--no-ignore`.
    takes_ignored: bool,
    /// The real folders of generated files, in which what git ignores may be read.
    generated: Vec<PathBuf>,
    /// By real folder.
    ignores: RwLock<HashMap<OsString, Ignores>>,
}

impl Bounds {
    pub(crate) fn new(roots: &[PathBuf], takes_ignored: bool, files: &Files) -> Self {
        Self { roots: roots.iter().filter_map(|root| files.real(root)).collect(), takes_ignored, ..Self::default() }
    }

    pub(crate) fn with_generated(self, folders: &[&Path], files: &Files) -> Self {
        Self { generated: folders.iter().filter_map(|folder| files.real(folder)).collect(), ..self }
    }

    /// What is at `path`, if it may be read.
    pub(crate) fn kind(&self, path: &Path, files: &Files) -> Option<FileKind> {
        let (kind, real) = (files.kind(path)?, files.real(path)?);
        let mut around = self.roots.iter().filter_map(|root| Some((root, below(&real, root)?)));
        let is_allowed = around.any(|(root, rest)| {
            let is_ignored = |folder| self.ignores_of(folder, root, files).hide(&real, kind == FileKind::Folder, files);
            let is_open =
                || self.generated.iter().any(|folder| real.starts_with(folder)) || installed_package(rest).is_some();
            rest.iter().all(|name| name != ".git")
                && (self.takes_ignored || real == *root || !real.parent().is_some_and(is_ignored) || is_open())
        });
        is_allowed.then_some(kind)
    }

    /// Whether git would ignore a file at `path`, or a folder on the way to it.
    pub(crate) fn would_ignore(&self, path: &Path, files: &Files) -> bool {
        let Some((root, folder)) = self.roots.iter().find(|root| path.starts_with(root)).zip(path.parent()) else {
            return false;
        };
        let ignores = self.ignores_of(folder, root, files);
        ignores.hide(path, false, files) || ignores.hide(path, true, files)
    }

    fn ignores_of(&self, folder: &Path, root: &Path, files: &Files) -> Ignores {
        if let Some(known) = read(&self.ignores).get(folder.as_os_str()) {
            return known.clone();
        }
        let ignores = match folder.parent() {
            Some(parent) if self.roots.iter().all(|root| root != folder) && parent.starts_with(root) => {
                self.ignores_of(parent, root, files).enter(folder, files)
            }
            _ => Ignores::of_root(folder, files),
        };
        write(&self.ignores).insert(folder.into(), ignores.clone());
        ignores
    }
}

/// The folder around `path` that `terraform init` has fetched, if there is one. The rest of `.terraform` may hold
/// credentials.
pub(crate) fn installed_package(path: &Path) -> Option<&Path> {
    path.ancestors().find(|above| above.parent().is_some_and(|store| store.ends_with(".terraform/modules")))
}
