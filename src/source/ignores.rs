//! What git ignores, as a walk goes down and up a tree.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// The ignore files that hold where a walk is, outermost first, each with the depth of the first entries that it holds
/// for.
#[derive(Default)]
pub(super) struct Ignores(Vec<(usize, Gitignore)>);

impl Ignores {
    /// What the repository that holds `folder` ignores from above it.
    pub(super) fn above(folder: &Path) -> Self {
        let Some(repository) = folder.ancestors().find(|above| above.join(".git").exists()) else {
            return Self::default();
        };
        let above = folder.ancestors().skip(1).take_while(|above| above.starts_with(repository));
        let mut files: Vec<_> = above.filter_map(|above| read(above, ".gitignore")).collect();
        files.extend(read(repository, ".git/info/exclude"));
        // A folder that the user names is read even if git ignores all of it.
        files.retain(|file| !file.matched_path_or_any_parents(folder, true).is_ignore());
        Self(files.into_iter().rev().map(|file| (0, file)).collect())
    }

    /// The walk enters `folder`, which it met at `depth`.
    pub(super) fn enter(&mut self, folder: &Path, depth: usize) {
        self.0.extend(read(folder, ".gitignore").map(|file| (depth + 1, file)));
    }

    /// Whether the entry that the walk now meets, at `depth`, is ignored.
    pub(super) fn hide(&mut self, path: &Path, depth: usize, is_dir: bool) -> bool {
        self.0.truncate(self.0.partition_point(|(from, _)| *from <= depth));
        let mut verdicts = self.0.iter().rev().map(|(_, file)| file.matched(path, is_dir));
        depth > 0 && verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

fn read(folder: &Path, name: &str) -> Option<Gitignore> {
    let file = folder.join(name);
    if !file.is_file() {
        return None;
    }
    let mut builder = GitignoreBuilder::new(folder);
    // As in git, a line that is no pattern is passed over.
    builder.add(file);
    builder.build().ok()
}
