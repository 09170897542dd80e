//! Helm reads the disk. Where that is not what is to be rendered, it is pointed at a copy.

use std::io;
use std::path::Path;

use serde_json::json;

use crate::config::Installation;
use crate::source::{FileKind, Files, Scratch};

/// Points `release` at copies that hold the texts of `files`, and an empty chart in each `absent` folder.
pub(super) fn prepare(release: &mut Installation, absent: &[&Path], files: &Files) -> io::Result<Scratch> {
    let stage = Scratch::new()?;
    if absent.is_empty() && !files.has_overrides() {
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
    for folder in absent {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let empty = json!({"apiVersion": "v2", "name": name, "version": "0.0.0"});
        stage.write(&stage.path_of_copy(&folder.join("Chart.yaml")), empty.to_string().as_bytes())?;
    }
    release.path = stage.path_of_copy(&release.path);
    Ok(stage)
}
