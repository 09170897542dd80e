//! Helm reads the disk. Where that is not what is to be rendered, it is pointed at a copy.

use std::io;
use std::path::Path;

use serde_json::json;

use crate::config::Installation;
use crate::source::{FileKind, Files, Scratch};

/// The dependencies that a chart does not hold.
pub(super) struct Unvendored<'a> {
    /// The folders where they would be.
    pub absent: Vec<&'a Path>,
    /// Each with the `charts/` folder that it belongs in.
    pub supplied: &'a [(std::path::PathBuf, std::path::PathBuf)],
}

/// Points `release` at copies that hold the texts of `files`, the dependencies that `--chart-dir` supplies, and an
/// empty chart for each absent one.
pub(super) fn prepare(
    release: &mut Installation,
    Unvendored { absent, supplied }: Unvendored,
    files: &Files,
) -> io::Result<Scratch> {
    let stage = Scratch::new()?;
    if absent.is_empty() && supplied.is_empty() && !files.has_overrides() {
        return Ok(stage);
    }
    for path in &mut release.values {
        *path = stage.copy(path, files)?;
    }
    for (path, kind) in files.descendants(&release.path, usize::MAX, |folder| !folder.ends_with(".git")) {
        if kind == FileKind::File {
            stage.copy(&path, files)?;
        }
    }
    for (stored, place) in supplied {
        for (path, kind) in files
            .descendants(stored, usize::MAX, |_| true)
            .into_iter()
            .chain(files.kind(stored).map(|kind| (stored.clone(), kind)))
        {
            if kind == FileKind::File {
                let target = place.join(path.strip_prefix(stored.parent().unwrap_or(stored)).unwrap_or(&path));
                stage.write(&stage.path_of_copy(&target), &files.open(&path).map_err(io::Error::other)?.to_bytes())?;
            }
        }
    }
    for folder in absent {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let empty = json!({"apiVersion": "v2", "name": name, "version": "0.0.0"});
        stage.write(&stage.path_of_copy(&folder.join("Chart.yaml")), empty.to_string().as_bytes())?;
    }
    release.path = stage.path_of_copy(&release.path);
    Ok(stage)
}
