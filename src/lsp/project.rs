//! The open buffers, with their settings and their scopes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use lsp_types::Url;

use super::buffer::Buffer;
use crate::config::Flags;
use crate::ide::{LiveSnapshot, LiveWorkspace};
use crate::source::Source;
use crate::workspace::{PathSelection, Setup};

pub(super) struct Project {
    pub buffers: BTreeMap<Url, Buffer>,
    /// The folders that the client has open. Outside git, such a folder is the scope.
    pub folders: Vec<PathBuf>,
    /// What the user has yet to be told.
    pub complaints: Vec<String>,
    pub live: LiveWorkspace,
    shown: HashSet<String>,
}

impl Project {
    pub(super) fn new(flags: Flags, folders: Vec<PathBuf>) -> Self {
        let (buffers, complaints, shown) = Default::default();
        Self { buffers, folders, complaints, live: LiveWorkspace::new(flags), shown }
    }

    pub(super) fn flags(&self) -> &Flags {
        self.live.flags()
    }

    /// Does `change`, and says whether any file is different afterwards.
    pub(super) fn changes(&mut self, change: impl FnOnce(&mut Self)) -> bool {
        let before = self.live.files().version();
        change(self);
        self.live.files().version() != before
    }

    /// Looks at the disk, and says whether anything has changed.
    pub(super) fn refresh(&mut self) -> bool {
        self.changes(|project| project.live.files().refresh())
    }

    /// The same for the settings of one file only.
    pub(super) fn refresh_around(&mut self, file: &Path) -> bool {
        self.changes(|project| project.live.refresh_around(file))
    }

    /// Where it cannot be read, the defaults.
    pub(super) fn setup(&mut self, file: &Path) -> Arc<Setup> {
        let configurations = self.live.current().configurations.clone();
        configurations.of_file(file).unwrap_or_else(|failure| {
            self.complain(format!("taintlint is using its default settings: {failure}"));
            configurations.defaults()
        })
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
        let folder = self.folders.iter().filter(|folder| path.starts_with(folder)).max().cloned();
        let module = || path.parent().filter(|_| source.file().is_terraform()).map(Path::to_owned);
        self.live.current().configurations.scope_of(path).or(folder).or_else(module)
    }

    /// Takes in the new text of a buffer, and says whether that may change the findings of others.
    pub(super) fn edited(&mut self, uri: &Url) -> bool {
        let Some(source) = self.buffers.get(uri).filter(|buffer| buffer.is_file).map(|buffer| buffer.source.clone())
        else {
            return false;
        };
        self.changes(|project| project.live.edit(&source))
    }

    /// Says whether that may change the findings of others.
    pub(super) fn close(&mut self, uri: &Url) -> bool {
        let Some(Buffer { source, .. }) = self.buffers.remove(uri) else { return false };
        self.changes(|project| project.live.files().release(source.path()))
    }

    /// What `check` would see, with the buffer's text in it; unless it would skip that file.
    pub(super) fn snapshot(&mut self, uri: &Url) -> Option<(LiveSnapshot, Source)> {
        let source = self.buffers.get(uri)?.source.clone();
        let setup = self.setup(source.path());
        if setup.settings.excludes(source.path(), false) {
            return None;
        }
        let (root, picks_cluster) = (self.root_of(uri), setup.settings.cluster_name.is_some());
        let (live, source) = self.live.snapshot(&source, root.as_deref(), setup);
        if picks_cluster
            && let Some(failure) = live.snapshot.unknown_cluster_name(&PathSelection::within(source.path()))
        {
            self.complain(format!("taintlint cannot judge where workloads run: {failure}"));
        }
        Some((live, source))
    }
}
