//! The files that one file of a scope may refer to.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::bounds::Bounds;
use super::disk::FileKind;
use super::files::Files;
use super::text::Source;

/// The files that a walk has read and not kept, by their paths.
pub(crate) type Dropped = HashMap<OsString, Remark>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Remark {
    /// It has no object that a kustomization could be wanted for.
    Barren,
    /// It may have a ConfigMap or a Secret.
    HasData,
}

pub(crate) struct Shelf<'a> {
    dropped: &'a Dropped,
    bounds: Bounds,
    pub files: &'a Files,
}

impl<'a> Shelf<'a> {
    pub(crate) fn new(dropped: &'a Dropped, bounds: &[PathBuf], takes_ignored: bool, files: &'a Files) -> Self {
        Self { dropped, bounds: Bounds::new(bounds, takes_ignored, files), files }
    }

    /// Whether something that may be read is at `path`.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.bounds.kind(path, self.files).is_some()
    }

    /// Whether the file at `path` is known to be there, and to be [`Remark::Barren`].
    pub(crate) fn is_barren(&self, path: &Path) -> bool {
        self.dropped.get(path.as_os_str()) == Some(&Remark::Barren)
    }

    /// `None` if it is no file that may be read.
    pub(crate) fn read(&self, path: &Path) -> Option<Source> {
        (self.bounds.kind(path, self.files) == Some(FileKind::File)).then(|| self.files.open(path).ok())?
    }
}
