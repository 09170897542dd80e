//! The calls to the file system that read. Only [`Files`](super::files::Files) makes them.

use std::cell::Cell;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

const MAX_MEBIBYTES: u64 = 256;
pub(crate) const MAX_BYTES: u64 = MAX_MEBIBYTES << 20;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("cannot read it: {0}")]
    Io(Arc<io::Error>),
    #[error("the file is larger than the limit of {MAX_MEBIBYTES} MiB")]
    TooLarge,
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Self::Io(Arc::new(error))
    }
}

/// What a name in a folder stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    File,
    Folder,
    Link,
    /// A pipe or a device.
    Other,
}

impl From<fs::FileType> for FileKind {
    fn from(kind: fs::FileType) -> Self {
        match (kind.is_file(), kind.is_dir(), kind.is_symlink()) {
            (true, ..) => Self::File,
            (_, true, _) => Self::Folder,
            (.., true) => Self::Link,
            _ => Self::Other,
        }
    }
}

/// The entries of a folder, sorted by name.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Listing(Vec<(OsString, FileKind)>);

impl Listing {
    pub(super) fn read(folder: &Path) -> io::Result<Self> {
        let mut entries = Vec::new();
        for entry in folder.read_dir()? {
            let entry = entry?;
            entries.push((entry.file_name(), entry.file_type()?.into()));
        }
        entries.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        Ok(Self(entries))
    }

    fn position(&self, name: &OsStr) -> Result<usize, usize> {
        self.0.binary_search_by(|(entry, _)| entry.as_os_str().cmp(name))
    }

    pub(super) fn kind_of(&self, name: &OsStr) -> Option<FileKind> {
        self.position(name).ok().map(|at| self.0[at].1)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.kind_of(name.as_ref()).is_some()
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&Path, FileKind)> {
        self.0.iter().map(|(name, kind)| (Path::new(name), *kind))
    }

    /// Adds or replaces an entry, or with `None` removes it.
    pub(super) fn set(&mut self, name: &OsStr, kind: Option<FileKind>) {
        match (self.position(name), kind) {
            (Ok(at), Some(kind)) => self.0[at].1 = kind,
            (Ok(at), None) => _ = self.0.remove(at),
            (Err(at), Some(kind)) => self.0.insert(at, (name.to_owned(), kind)),
            (Err(_), None) => {}
        }
    }
}

/// What is at `path` itself. A link is not followed.
pub(super) fn kind_of(path: &Path) -> Option<FileKind> {
    path.symlink_metadata().ok().map(|metadata| metadata.file_type().into())
}

/// When a file was last written, and its size. `None` if it is not there.
pub(super) type Stamp = Option<(SystemTime, u64)>;

pub(super) fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub(super) fn read_stdin() -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    io::stdin().lock().take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    within_limit(&bytes)?;
    Ok(bytes)
}

/// Hands `take` the content of the file at `path`.
pub(super) fn with_bytes<T>(path: &Path, take: impl FnOnce(&[u8]) -> T) -> Result<T, ReadError> {
    /// Most files are smaller than this, and are read without asking for their size.
    const SMALL: u64 = 64 << 10;
    /// A buffer that has grown past this is not kept for the next file.
    const KEPT: usize = 8 << 20;
    thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });

    let mut opened = fs::File::open(path)?;
    let mut bytes = BUFFER.take();
    bytes.clear();
    bytes.reserve(SMALL as usize + 1);
    if (&mut opened).take(SMALL).read_to_end(&mut bytes)? as u64 == SMALL {
        let size = opened.metadata()?.len();
        if size > MAX_BYTES {
            return Err(ReadError::TooLarge);
        }
        bytes.try_reserve_exact(size as usize).map_err(io::Error::from)?;
        opened.take(MAX_BYTES + 1 - SMALL).read_to_end(&mut bytes)?;
    }
    let taken = within_limit(&bytes).map(take);
    if bytes.capacity() <= KEPT {
        BUFFER.set(bytes);
    }
    taken
}

pub(super) fn within_limit(bytes: &[u8]) -> Result<&[u8], ReadError> {
    if bytes.len() as u64 > MAX_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) }
}
