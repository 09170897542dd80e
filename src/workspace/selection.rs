//! The files whose findings are wanted. They have no say in what is analysed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::Request;
use super::with::WithPath;
use crate::source::{self, Files, Walk, below};

#[derive(Clone, Default)]
pub(crate) struct PathSelection {
    /// Absolute paths.
    named: HashSet<OsString>,
    folders: Vec<PathBuf>,
    /// What `--with` adds: whole repositories, or just the path itself where that lies among `folders`.
    pub(super) others: Vec<PathBuf>,
    walk: Walk,
    /// Leave out the findings that stand in other files, though they lead to one of these.
    pub(super) is_local: bool,
    /// Log what is done with each file.
    pub(super) verbose: bool,
}

impl PathSelection {
    /// The paths of a request, and the files that it gives as values.
    pub(crate) fn of(request: &Request, files: &Files) -> Self {
        let absolute = |path: &PathBuf| {
            if source::is_stdin(path) { request.walk.piped_file(files).path } else { source::absolute(path) }
        };
        let (folders, named): (Vec<_>, Vec<_>) =
            request.paths.iter().chain(&request.render.values).map(absolute).partition(|path| files.is_folder(path));
        Self {
            folders,
            walk: request.walk.clone(),
            verbose: request.verbose,
            ..Self::of_files(named.iter().map(PathBuf::as_path))
        }
    }

    pub(super) fn beside(self, with: &[WithPath]) -> Self {
        let has_selected = |folder: &Path| {
            self.folders
                .iter()
                .map(PathBuf::as_path)
                .chain(self.named.iter().map(Path::new))
                .any(|own| own.starts_with(folder))
        };
        let others =
            with.iter().filter_map(|with| [with.extent(), &with.path].into_iter().find(|folder| !has_selected(folder)));
        Self { others: others.map(Path::to_owned).collect(), ..self }
    }

    pub(crate) fn has_others(&self) -> bool {
        !self.others.is_empty()
    }

    /// Whether it is only there by `--with` or `with:`.
    pub(crate) fn is_other(&self, path: &Path) -> bool {
        self.others.iter().any(|folder| below(path, folder).is_some())
    }

    pub(crate) fn of_files<'p>(paths: impl IntoIterator<Item = &'p Path>) -> Self {
        Self { named: paths.into_iter().map(OsString::from).collect(), ..Self::default() }
    }

    /// Only what stands in one file.
    pub(crate) fn within(file: &Path) -> Self {
        Self { is_local: true, ..Self::of_files([file]) }
    }

    pub(crate) fn has(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| below(path, folder).is_some()) && !self.is_other(path) || self.names(path)
    }

    pub(crate) fn has_all_below(&self, folder: &Path) -> bool {
        self.folders.iter().any(|own| folder.starts_with(own))
    }

    /// Whether the user asks about this very file, so that any broken document in it is worth a finding.
    pub(crate) fn names(&self, path: &Path) -> bool {
        !self.named.is_empty() && self.named.contains(path.as_os_str())
    }

    /// Whether `--exclude` matches a file that another refers to.
    pub(super) fn excludes(&self, path: &Path) -> bool {
        self.walk.excludes_file(path, &self.folders)
    }
}
