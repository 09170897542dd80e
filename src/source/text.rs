//! Files to text, and text back to files.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Failure;

const MAX_MEBIBYTES: u64 = 512;
pub(crate) const MAX_BYTES: u64 = MAX_MEBIBYTES << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("cannot read it: {0}")]
    Io(#[from] io::Error),
    #[error("the file is larger than the limit of {MAX_MEBIBYTES} MiB")]
    TooLarge,
}

/// Whether a path stands for standard input.
pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads a file, or standard input, in place of what `bytes` holds.
pub(crate) fn read_into(path: &Path, bytes: &mut Vec<u8>) -> Result<(), ReadError> {
    /// Most files are smaller than this, and are read without asking for their size.
    const SMALL: u64 = 64 << 10;
    bytes.clear();
    if is_stdin(path) {
        io::stdin().lock().take(MAX_BYTES + 1).read_to_end(bytes)?;
    } else {
        let mut file = File::open(path)?;
        bytes.reserve(SMALL as usize + 1);
        if (&mut file).take(SMALL).read_to_end(bytes)? as u64 == SMALL {
            let size = Some(file.metadata()?.len()).filter(|size| *size <= MAX_BYTES).ok_or(ReadError::TooLarge)?;
            bytes.try_reserve_exact(size as usize).map_err(io::Error::from)?;
            file.take(MAX_BYTES + 1 - SMALL).read_to_end(bytes)?;
        }
    }
    if bytes.len() as u64 > MAX_BYTES { Err(ReadError::TooLarge) } else { Ok(()) }
}

pub(crate) fn read(path: &Path) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    read_into(path, &mut bytes).map_err(|error| Failure::at(path, error))?;
    Ok(Text::decode(&bytes).text.into_owned())
}

/// A file's text, and how it was stored.
pub(crate) struct Text<'b> {
    pub text: Cow<'b, str>,
    bytes: &'b [u8],
    /// Some bytes were not valid and have been replaced, as kubectl replaces them.
    is_lossy: bool,
}

impl<'b> Text<'b> {
    /// UTF-8, or what a byte order mark says.
    pub(crate) fn decode(bytes: &'b [u8]) -> Self {
        let (text, _, is_lossy) = UTF_8.decode(bytes);
        Self { text, bytes, is_lossy }
    }

    pub(crate) fn is_binary(&self) -> bool {
        memchr::memchr(0, &self.text.as_bytes()[..self.text.len().min(8192)]).is_some()
    }

    /// `text` stored as this was; `None` if bytes that were not edited would change.
    pub(crate) fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let (encoding, bom) = Encoding::for_bom(self.bytes).unwrap_or((UTF_8, 0));
        let mut bytes = self.bytes[..bom].to_vec();
        match encoding {
            _ if self.is_lossy => return None,
            it if it == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            it if it == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => bytes.extend(text.as_bytes()),
        }
        Some(bytes)
    }
}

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
