//! The open buffers, with their settings and their scopes. All is read again when what it rests on changes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::Url;

use super::buffer::Buffer;
use crate::analysis::live::{LiveScope, Stamp, stamp};
use crate::analysis::{Setup, Snapshot, Workspace, is_left_to_helm, is_readable};
use crate::config::Flags;
use crate::source::{self, Files, Source};

pub(super) struct Project {
    pub buffers: BTreeMap<Url, Buffer>,
    /// The folders that the client has open. Outside git, such a folder is the scope.
    pub folders: Vec<PathBuf>,
    /// What the user has yet to be told.
    pub complaints: Vec<String>,
    workspace: Workspace,
    /// By their roots.
    scopes: HashMap<PathBuf, LiveScope>,
    /// Of the files that the settings rest on, by absolute path.
    stamps: HashMap<PathBuf, Stamp>,
    shown: HashSet<String>,
}

impl Project {
    pub(super) fn new(flags: Flags, folders: Vec<PathBuf>) -> Self {
        let (buffers, complaints, scopes, stamps, shown) = Default::default();
        Self { buffers, folders, complaints, workspace: Workspace::new(flags, Files::default()), scopes, stamps, shown }
    }

    pub(super) fn flags(&self) -> &Flags {
        &self.workspace.flags
    }

    /// Looks at the disk, and says whether anything has changed.
    pub(super) fn refresh(&mut self) -> bool {
        let mut has_changed = self.refresh_settings(&Vec::from_iter(self.stamps.keys().cloned()));
        for scope in self.scopes.values_mut() {
            has_changed |= scope.refresh(&mut self.workspace);
        }
        self.note_dependencies();
        has_changed
    }

    /// The same for the settings of one file only, which costs the same however many are open.
    pub(super) fn refresh_around(&mut self, file: &Path) -> bool {
        self.refresh_settings(&self.workspace.nearest_dependencies(file))
    }

    fn refresh_settings(&mut self, suspects: &[PathBuf]) -> bool {
        let is_stale = suspects.iter().any(|path| self.stamps.get(path).is_some_and(|old| *old != stamp(path)));
        if is_stale {
            self.forget();
        }
        is_stale
    }

    /// The buffers of given nodes count over the disk, unless they are half typed.
    fn forget(&mut self) {
        let files = Files::default();
        let nodes = self.buffers.values().map(|buffer| &buffer.source).filter(|source| self.gives_nodes(source));
        nodes.filter(|source| is_readable(source)).for_each(|source| files.hold(source.clone()));
        self.workspace = Workspace::new(self.workspace.flags.clone(), files);
        (self.scopes, self.stamps, self.shown) = Default::default();
    }

    fn gives_nodes(&self, source: &Source) -> bool {
        self.workspace.gives_nodes(source.path())
    }

    fn note_dependencies(&mut self) {
        for path in self.workspace.depends_on.drain(..) {
            self.stamps.entry(source::absolute(&path)).or_insert_with(|| stamp(&path));
        }
    }

    /// Where it cannot be read, the defaults.
    pub(super) fn setup(&mut self, file: &Path) -> Arc<Setup> {
        if let Err(failure) = self.workspace.of_file(file) {
            self.complain(format!("taintlint is using its default settings: {failure}"));
        }
        self.note_dependencies();
        self.workspace.of_file_or_default(file)
    }

    /// Has the user told, unless that has been done.
    pub(super) fn complain(&mut self, message: String) {
        self.complaints.extend(self.shown.insert(message.clone()).then_some(message));
    }

    /// The root of the scope of a buffer, unless it keeps to itself.
    pub(super) fn root_of(&mut self, uri: &Url) -> Option<PathBuf> {
        let source = self.buffers.get(uri).filter(|buffer| buffer.is_file)?.source.clone();
        let (path, setup) = (source.path(), self.setup(source.path()));
        if !setup.settings.discovers || setup.settings.excludes(path, false) {
            return None;
        }
        let folder = || self.folders.iter().filter(|folder| path.starts_with(folder)).max().cloned();
        let module = || path.parent().filter(|_| source.file().is_terraform()).map(Path::to_owned);
        self.workspace.scope_of(path.parent()?).map(Path::to_owned).or_else(folder).or_else(module)
    }

    /// Takes in the new text of a buffer, and says whether that may change the findings of others.
    pub(super) fn edited(&mut self, uri: &Url) -> bool {
        let Some(source) = self.buffers.get(uri).map(|buffer| buffer.source.clone()) else { return false };
        let (setup, root) = (self.setup(source.path()), self.root_of(uri));
        if self.gives_nodes(&source) && is_readable(&source) {
            self.forget();
            return true;
        }
        match root.and_then(|root| self.scopes.get_mut(&root)) {
            Some(scope) if !is_left_to_helm(&source) => scope.edit(&source, setup),
            _ => false,
        }
    }

    /// Says whether that may change the findings of others.
    pub(super) fn close(&mut self, uri: &Url) -> bool {
        let root = self.root_of(uri);
        let Some(Buffer { source, .. }) = self.buffers.remove(uri) else { return false };
        if self.gives_nodes(&source) {
            self.forget();
            return true;
        }
        let Some((root, scope)) = root.and_then(|root| Some((root.clone(), self.scopes.get_mut(&root)?))) else {
            return false;
        };
        if !scope.close(source.path(), &mut self.workspace) {
            self.scopes.remove(&root);
        }
        true
    }

    /// Does what was put off, and says whether there was any.
    pub(super) fn settle(&mut self) -> bool {
        self.scopes.values_mut().map(LiveScope::settle).filter(|was_unsettled| *was_unsettled).count() > 0
    }

    /// What `check` would see if it were given the file of a buffer, unless it would skip that.
    pub(super) fn snapshot(&mut self, uri: &Url) -> Option<Snapshot> {
        let source = self.buffers.get(uri)?.source.clone();
        let setup = self.setup(source.path());
        if setup.settings.excludes(source.path(), false) || is_left_to_helm(&source) {
            return None;
        }
        let Some(root) = self.root_of(uri) else { return Some(Snapshot::of_text(&source, setup)) };
        if !self.scopes.contains_key(&root) {
            let mut buffers = Vec::new();
            for other in Vec::from_iter(self.buffers.keys().cloned()) {
                let source = self.buffers[&other].source.clone();
                if self.root_of(&other).as_ref() == Some(&root) && !is_left_to_helm(&source) {
                    buffers.push((source.clone(), self.setup(source.path())));
                }
            }
            self.scopes.insert(root.clone(), LiveScope::new(&root, buffers.into_iter(), &mut self.workspace));
            self.note_dependencies();
        }
        let snapshot = self.scopes[&root].around(source.path());
        if let Some(failure) = snapshot.unknown_cluster_name() {
            self.complain(format!("taintlint cannot judge where workloads run: {failure}"));
        }
        Some(snapshot)
    }
}
