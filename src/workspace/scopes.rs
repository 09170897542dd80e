//! Which repositories of a run see each other. All do, but for the folders with `root: true`, which see only what
//! `--with` or `with:` gives them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::configurations::Configurations;
use super::file::LoadedFile;
use super::with::WithPath;
use crate::clusters::Roots;
use crate::source::{self, Bounds, Files, below};

/// What says which repository a file belongs to, and what it may refer to.
#[derive(Default)]
pub(super) struct Scopes<'a> {
    pub configurations: Option<&'a Configurations>,
    /// The root for the paths that are in no work tree.
    pub common_root: Option<PathBuf>,
    /// That is the root for all the paths.
    pub is_one_root: bool,
    /// Those of the request, and where the Terraform of a file that keeps to itself may read from.
    pub paths: Vec<PathBuf>,
    pub with: &'a [WithPath],
    /// `--no-ignore`.
    pub takes_ignored: bool,
    pub renders: bool,
}

impl Scopes<'_> {
    /// `None` for a file that keeps to itself.
    pub(super) fn root_of<'s>(&'s self, loaded: &'s LoadedFile) -> Option<&'s Path> {
        let given = || self.with.iter().find(|with| below(&loaded.file.path, with.extent()).is_some());
        let is_own = || self.paths.iter().any(|path| loaded.file.path.starts_with(path));
        match loaded.root.as_deref() {
            _ if !loaded.discovers => None,
            Some(root) if !self.is_one_root => Some(root),
            root => match given().filter(|_| !self.is_one_root || !is_own()) {
                Some(with) if with.path == loaded.file.path => root.or(with.path.parent()),
                Some(with) => root.or(Some(&with.path)),
                None => self.common_root.as_deref(),
            },
        }
    }

    /// Sorts `roots` into scopes.
    pub(super) fn join(&self, roots: BTreeSet<&Path>) -> Roots {
        let boundary = |path: &Path| self.configurations.filter(|_| !self.is_one_root)?.boundary_of(path);
        let mut labels: Vec<_> = roots.iter().map(|root| boundary(root)).collect();
        let label_at = |labels: &[_], path: &Path| {
            let at = roots.iter().zip(0..labels.len()).rfind(|(root, _)| path.starts_with(root));
            at.map_or_else(|| boundary(path), |(_, at)| Option::clone(&labels[at]))
        };
        for with in self.with {
            for asking in with.named_in.as_ref().map_or(&self.paths[..], std::slice::from_ref) {
                let (old, new) = (label_at(&labels, &with.path), label_at(&labels, asking));
                labels.iter_mut().filter(|label| **label == old).for_each(|label| label.clone_from(&new));
            }
        }
        let mut firsts = HashMap::default();
        let scopes = roots
            .iter()
            .zip(labels)
            .map(|(root, label)| (root.to_path_buf(), firsts.entry(label).or_insert(*root).to_path_buf()));
        Roots(scopes.collect())
    }

    /// Whether the files of `root` are built by themselves. A configuration may name any folder of the machine, and
    /// outside git nothing tells its secrets from the rest. So no other file may refer to what is in there.
    pub(super) fn is_sealed(&self, root: &Path) -> bool {
        let mut naming = self.with.iter().filter(|with| with.root.is_none() && with.path == root).peekable();
        naming.peek().is_some()
            && naming.all(|with| with.named_in.is_some())
            && self.common_root.as_deref() != Some(root)
    }

    /// What the files of some `roots` may refer to. Outside git nothing says where a repository ends, so an overlay
    /// may have its base anywhere in the working folder, and anywhere at all if Kustomize is going to read it.
    pub(super) fn bounds_of(&self, roots: &[&Path], files: &Files) -> Bounds {
        let is_of_lone_file = |root: &Path| {
            self.with
                .iter()
                .any(|with| with.root.is_none() && with.path.parent() == Some(root) && files.is_file(&with.path))
        };
        let mut folders: Vec<_> =
            roots.iter().filter(|root| !is_of_lone_file(root)).map(|root| root.to_path_buf()).collect();
        let has_common_root = roots.iter().any(|root| Some(*root) == self.common_root.as_deref());
        if self.renders && (has_common_root || roots.is_empty()) {
            folders.extend(self.paths.iter().filter_map(|path| path.ancestors().last().map(Path::to_owned)));
        } else if has_common_root {
            folders.extend(self.common_root.iter().cloned().chain([source::absolute(Path::new(""))]));
        } else if roots.is_empty() {
            folders.clone_from(&self.paths);
        }
        // A configuration has no say in what another work tree keeps out of git.
        let is_trusted = |with: &&WithPath| with.named_in.as_ref().is_none_or(|file| file.starts_with(with.extent()));
        let generated = self.with.iter().filter(|with| with.is_generated()).filter(is_trusted).map(|with| &*with.path);
        Bounds::new(&folders, self.takes_ignored, files).with_generated(&Vec::from_iter(generated), files)
    }
}
