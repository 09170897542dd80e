//! The files that a path with wildcards stands for.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use super::{FileKind, Files, is_hidden, slashed};

impl Files {
    /// `file` itself, or the files that it is a pattern for, in their order. Only `**` crosses folders.
    pub(crate) fn matching(&self, file: &Path) -> Vec<PathBuf> {
        let is_fixed = |path: &&Path| !path.to_string_lossy().contains(['*', '?']);
        let Some(start) = file.ancestors().find(is_fixed).filter(|start| *start != file) else {
            return vec![file.to_owned()];
        };
        let pattern = slashed(file.strip_prefix(start).unwrap_or(file));
        let Ok(glob) = GlobBuilder::new(&pattern).literal_separator(true).build() else { return Vec::new() };
        let depth = if pattern.contains("**") { usize::MAX } else { pattern.split('/').count() };
        let (glob, below) = (glob.compile_matcher(), self.descendants(start, depth, |folder| !is_hidden(folder)));
        let files = below.into_iter().filter(|(_, kind)| *kind == FileKind::File).map(|(path, _)| path);
        files.filter(|path| path.strip_prefix(start).is_ok_and(|path| glob.is_match(path))).collect()
    }
}
