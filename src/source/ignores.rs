//! What git ignores.

use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::file::{Arrival, File};
use super::files::Files;

/// The patterns that hold for the entries of one folder.
#[derive(Clone, Default)]
pub(super) struct Ignores {
    /// Outermost first.
    files: Arc<[Arc<Gitignore>]>,
    /// The top of its work tree.
    top: Option<Arc<Path>>,
    /// The folder itself is ignored, so only its tracked files count.
    is_ignored: bool,
}

impl Ignores {
    /// Those of a folder that the user names. It is read even if git ignores all of it.
    pub(super) fn of_root(folder: &Path, files: &Files) -> Self {
        let top = files.work_tree(folder).unwrap_or(folder);
        let above: Vec<_> = folder.ancestors().skip(1).take_while(|above| above.starts_with(top)).collect();
        let outer = above.iter().rev().fold(Self::default(), |outer, above| outer.enter(above, files));
        let spares_it = |file: &&Arc<Gitignore>| !file.matched_path_or_any_parents(folder, true).is_ignore();
        let spared = outer.files.iter().filter(spares_it).cloned().collect();
        Self { files: spared, top: outer.top, is_ignored: false }.enter(folder, files)
    }

    /// Those of `folder`, which is one of the entries that `self` holds for.
    pub(super) fn enter(&self, folder: &Path, files: &Files) -> Self {
        // A submodule or a nested clone has its own say in what is ignored in it.
        let inner = match files.exists(&folder.join(".git")) {
            true => Self { top: Some(folder.into()), ..Self::default() }.with(folder, ".git/info/exclude", files),
            false => Self { is_ignored: self.matches(folder, true), ..self.clone() },
        };
        inner.with(folder, ".gitignore", files)
    }

    fn with(self, folder: &Path, name: &str, files: &Files) -> Self {
        let path = folder.join(name);
        let Some(Ok(source)) = files.is_file(&path).then(|| files.read(&File::new(&path, Arrival::Walked))) else {
            return self;
        };
        let mut builder = GitignoreBuilder::new(folder);
        for line in source.text().lines() {
            // As in git, a line that is no pattern is passed over.
            let _ = builder.add_line(None, line);
        }
        Self { files: self.files.iter().cloned().chain(builder.build().map(Arc::new)).collect(), ..self }
    }

    fn matches(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.files.iter().rev().map(|file| file.matched(path, is_folder));
        self.is_ignored || verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }

    /// Whether an entry of the folder is ignored. As in git, what is tracked never is.
    pub(super) fn hide(&self, path: &Path, is_folder: bool, files: &Files) -> bool {
        self.matches(path, is_folder) && !self.top.as_ref().is_some_and(|top| files.is_tracked(path, top))
    }
}
