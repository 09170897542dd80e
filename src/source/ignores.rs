//! What git ignores, as a walk goes down and up a tree.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::git::{self, Tracked};

#[derive(Default)]
pub(super) struct Ignores {
    /// Those that hold where the walk is, outermost first, each with the depth of the first entries that it holds for.
    files: Vec<(usize, Gitignore)>,
    /// The depth of the ignored folder that the walk has entered for its tracked files.
    inside: Option<usize>,
}

impl Ignores {
    /// What the repository that holds `folder` ignores from above it.
    pub(super) fn above(folder: &Path) -> Self {
        let Some(repository) = git::work_tree(folder) else {
            return Self::default();
        };
        let above = folder.ancestors().skip(1).take_while(|above| above.starts_with(repository));
        let mut files: Vec<_> = above.filter_map(|above| read(above, ".gitignore")).collect();
        files.extend(read(repository, ".git/info/exclude"));
        // A folder that the user names is read even if git ignores all of it.
        files.retain(|file| !file.matched_path_or_any_parents(folder, true).is_ignore());
        Self { files: files.into_iter().rev().map(|file| (0, file)).collect(), inside: None }
    }

    /// The walk enters `folder`, which it met at `depth`.
    pub(super) fn enter(&mut self, folder: &Path, depth: usize) {
        self.files.extend(read(folder, ".gitignore").map(|file| (depth + 1, file)));
    }

    /// Whether the entry that the walk now meets, at `depth`, is ignored. As in git, what is tracked never is.
    pub(super) fn hide(&mut self, path: &Path, depth: usize, is_dir: bool, tracked: &mut Tracked) -> bool {
        self.files.truncate(self.files.partition_point(|(from, _)| *from <= depth));
        self.inside = self.inside.filter(|folder| *folder < depth);
        let mut verdicts = self.files.iter().rev().map(|(_, file)| file.matched(path, is_dir));
        let is_matched =
            depth > 0 && verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore());
        if !is_matched && self.inside.is_none() {
            return false;
        }
        // A submodule is tracked as a whole, and has its own say in what is ignored in it.
        if is_dir && !path.join(".git").exists() {
            self.inside.get_or_insert(depth);
        }
        !tracked.has(path)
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
