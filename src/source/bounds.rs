//! What one file may make taintlint read of others: only files of its scope that git would track, once links are
//! followed. So a reference cannot bring `.env`, `.git/config` or a file outside the repository into a finding.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::RwLock;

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
    /// By real folder.
    ignores: RwLock<HashMap<OsString, Ignores>>,
}

impl Bounds {
    pub(crate) fn new(roots: &[PathBuf], takes_ignored: bool, files: &Files) -> Self {
        Self { roots: roots.iter().filter_map(|root| files.real(root)).collect(), takes_ignored, ..Self::default() }
    }

    /// What is at `path`, if it may be read.
    pub(crate) fn kind(&self, path: &Path, files: &Files) -> Option<FileKind> {
        let (kind, real) = (files.kind(path)?, files.real(path)?);
        let mut around = self.roots.iter().filter_map(|root| Some((root, below(&real, root)?)));
        let is_allowed = around.any(|(root, rest)| {
            let is_ignored = |folder| self.ignores_of(folder, root, files).hide(&real, kind == FileKind::Folder, files);
            rest.iter().all(|name| name != ".git")
                && (self.takes_ignored || real == *root || !real.parent().is_some_and(is_ignored))
        });
        is_allowed.then_some(kind)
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
