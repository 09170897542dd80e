//! Writes over a file of the user's, so that it stays the same file in every other way and nothing is lost.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::cleanup;

/// Gives a file, or the one that it links to, the content `new`, if the user may write it and it still holds `old`.
pub(crate) fn replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    // Renaming asks only the folder for permission, so the file is asked here.
    let mut file = OpenOptions::new().write(true).open(&path)?;
    let is_unchanged = || {
        if fs::read(&path)? == old { Ok(()) } else { Err(io::Error::other("it changed while it was being checked")) }
    };
    cleanup::uninterrupted(|| match stand_in(&path, &metadata) {
        Some(mut stand_in) => {
            stand_in.write_all(new)?;
            stand_in.as_file().sync_all()?;
            is_unchanged()?;
            drop(file);
            stand_in.persist(&path).map(drop).map_err(|error| error.error)
        }
        None => is_unchanged().and_then(|()| overwrite(&mut file, old, new)),
    })
}

/// A new file that can take the place of `path` in one step. `None` if that would show: it would split hard links or
/// have another owner, or the folder takes no new files.
fn stand_in(path: &Path, metadata: &Metadata) -> Option<NamedTempFile> {
    let file = tempfile::Builder::new().prefix(".taintlint").tempfile_in(path.parent()?).ok()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if metadata.nlink() > 1 {
            return None;
        }
        fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid())).ok()?;
    }
    file.as_file().set_permissions(metadata.permissions()).ok()?;
    Some(file)
}

/// Writes in place, and puts `old` back if that fails. The file is not emptied first, so the room for that is there.
fn overwrite(file: &mut File, old: &[u8], new: &[u8]) -> io::Result<()> {
    let mut fill = |bytes: &[u8]| {
        file.rewind()?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    fill(new).inspect_err(|_| {
        // If this fails too, it fails at the same byte, up to which the old text is back.
        let _ = fill(old);
    })
}
