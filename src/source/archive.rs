//! Unpacks a chart's archive.

use std::io::{self, Read};
use std::path::{Component, Path};

use flate2::read::GzDecoder;

use super::cleanup::Scratch;
use super::disk::MAX_BYTES;
use super::files::Files;

/// Only its regular files: a link could lead Helm to any file.
pub(crate) fn unpack(path: &Path, files: &Files) -> io::Result<Scratch> {
    let (packed, folder) = (files.open(path).map_err(io::Error::other)?.to_bytes(), Scratch::new()?);
    for entry in tar::Archive::new(GzDecoder::new(&packed[..]).take(MAX_BYTES)).entries()? {
        let (mut entry, mut content) = (entry?, Vec::new());
        let name = entry.path()?.into_owned();
        let stays_inside = name.components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir));
        if entry.header().entry_type().is_file() && stays_inside {
            entry.read_to_end(&mut content)?;
            folder.write(&name, &content)?;
        }
    }
    Ok(folder)
}
