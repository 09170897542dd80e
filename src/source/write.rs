//! Writes over a file of the user's.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Replaces a file, or the one that it links to, in one step, and only if it still holds `old`.
pub(crate) fn replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut file = tempfile::Builder::new().prefix(".taintlint").tempfile_in(path.parent().unwrap_or(&path))?;
    file.write_all(new)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        // Only root may give a file away, and it is root in a container that would otherwise take it over.
        let _ = std::os::unix::fs::fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    file.as_file().set_permissions(metadata.permissions())?;
    file.as_file().sync_all()?;
    if fs::read(&path)? != old {
        return Err(io::Error::other("it changed while it was being checked"));
    }
    file.persist(path).map(drop).map_err(|error| error.error)
}
