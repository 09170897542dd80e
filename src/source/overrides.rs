//! What stands in for the disk: an editor's buffers, standard input, fixed texts, or the files of an earlier commit.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::disk::{FileKind, Listing};
use super::git::Blob;
use super::text::Source;

#[derive(Clone)]
pub(super) enum Override {
    Text(Source),
    Blob(Arc<Blob>),
    /// With its target as it is written.
    Link(PathBuf),
    /// A folder that the disk does not have.
    Folder,
    Absent,
}

impl Override {
    pub(super) fn kind(&self) -> Option<FileKind> {
        match self {
            Self::Text(_) | Self::Blob(_) => Some(FileKind::File),
            Self::Link(_) => Some(FileKind::Link),
            Self::Folder => Some(FileKind::Folder),
            Self::Absent => None,
        }
    }
}

/// By the real path of the folder, and then by name.
#[derive(Clone, Default)]
pub(super) struct Overrides(HashMap<OsString, BTreeMap<OsString, Override>>);

impl Overrides {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn get(&self, real: &Path) -> Option<&Override> {
        if self.is_empty() {
            return None;
        }
        self.0.get(real.parent()?.as_os_str())?.get(real.file_name()?)
    }

    pub(super) fn insert(&mut self, real: &Path, content: Override) {
        if let Some((folder, name)) = real.parent().zip(real.file_name()) {
            self.0.entry(folder.into()).or_default().insert(name.into(), content);
        }
    }

    pub(super) fn remove(&mut self, real: &Path) -> Option<Override> {
        self.0.get_mut(real.parent()?.as_os_str())?.remove(real.file_name()?)
    }

    /// Lets the disk count again for the folders that have since been made there.
    pub(super) fn drop_folders_on_disk(&mut self) {
        for (folder, entries) in &mut self.0 {
            entries
                .retain(|name, content| !matches!(content, Override::Folder) || !Path::new(folder).join(name).is_dir());
        }
    }

    /// Makes the `listing` of a folder on the disk show the overrides in it.
    pub(super) fn apply(&self, folder: &OsStr, listing: &mut Listing) {
        for (name, content) in self.0.get(folder).into_iter().flatten() {
            listing.set(name, content.kind());
        }
    }
}
