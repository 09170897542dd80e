//! Asks git what it tracks, and for the content of an object.

use std::collections::BTreeSet;
use std::io::{self, Seek, Write};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, OnceLock};

use foldhash::HashMap;

use super::disk::ReadError;
use super::locks::lock;
use super::paths::shown;

/// The tracked files of each work tree, or why git could not tell. They are asked for when first needed.
#[derive(Default)]
pub(super) struct Tracked(Mutex<HashMap<PathBuf, Result<BTreeSet<PathBuf>, String>>>);

impl Tracked {
    /// Whether git tracks the file at `path` in the work tree at `top`, or any below that folder.
    pub(super) fn has(&self, path: &Path, top: &Path) -> bool {
        let mut by_tree = lock(&self.0);
        let Ok(files) = by_tree.entry(top.to_owned()).or_insert_with(|| list(top)) else { return false };
        let mut from_here = files.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        from_here.next().is_some_and(|file| file.starts_with(path))
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let note = |(top, files): (&PathBuf, &Result<_, String>)| {
            let (top, cause) = (shown(top).display(), files.as_ref().err()?);
            Some(format!("{top}: files that are tracked though ignored were not checked: {cause}"))
        };
        lock(&self.0).iter().filter_map(note).collect()
    }

    pub(super) fn forget(&self) {
        lock(&self.0).clear();
    }
}

fn list(top: &Path) -> Result<BTreeSet<PathBuf>, String> {
    if top.join(".git").is_dir() && !top.join(".git/index").exists() {
        return Ok(BTreeSet::new());
    }
    let names = output(git(top).args(["ls-files", "-z"]))?;
    Ok(String::from_utf8_lossy(&names).split_terminator('\0').map(|name| top.join(name)).collect())
}

/// A file of a commit. Its content is fetched when it is first read.
pub(super) struct Blob {
    /// The work tree.
    pub top: PathBuf,
    /// The file, from there.
    pub path: PathBuf,
    pub id: String,
    pub content: OnceLock<Result<Vec<u8>, String>>,
}

impl Blob {
    pub(super) fn bytes(&self) -> Result<&[u8], ReadError> {
        let content = self.content.get_or_init(|| Ok(contents(&self.top, &[self])?.concat()));
        content.as_deref().map_err(|cause| io::Error::other(cause.clone()).into())
    }

    /// Fetches all of `blobs` with one run of git.
    pub(super) fn fetch_all(top: &Path, blobs: &[&Self]) -> Result<(), String> {
        for (blob, bytes) in blobs.iter().zip(contents(top, blobs)?) {
            blob.content.get_or_init(|| Ok(bytes));
        }
        Ok(())
    }
}

fn contents(top: &Path, blobs: &[&Blob]) -> Result<Vec<Vec<u8>>, String> {
    if blobs.is_empty() {
        return Ok(Vec::new());
    }
    let ids = || -> io::Result<_> {
        let mut file = tempfile::tempfile()?;
        file.write_all(blobs.iter().flat_map(|blob| [&blob.id, "\n"]).collect::<String>().as_bytes())?;
        file.rewind().map(|()| file)
    };
    let ids = ids().map_err(|error| error.to_string())?;
    let all = output(git(top).args(["cat-file", "--batch=%(objectsize)"]).stdin(ids))?;
    let mut rest = &all[..];
    let mut next = || {
        let (size, after) = rest.split_at(memchr::memchr(b'\n', rest)?);
        let (content, after) = after[1..].split_at_checked(str::from_utf8(size).ok()?.parse().ok()?)?;
        rest = after.get(1..)?;
        Some(content.to_vec())
    };
    let lacking = |blob: &Blob| {
        format!("this partial clone lacks the old {}; run `git fetch --refetch --no-filter`", blob.path.display())
    };
    blobs.iter().map(|blob| next().ok_or_else(|| lacking(blob))).collect()
}

/// git for the work tree at `top`.
pub(super) fn git(top: &Path) -> Command {
    let mut git = Command::new("git");
    // A repository's own configuration may name a program for git to run, and a partial clone may fetch.
    git.args(["-c", "core.fsmonitor="]).env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
    // In a hook these point at the repository that is committed to, which need not be this one.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    git.env("GIT_OPTIONAL_LOCKS", "0").current_dir(top).stdin(Stdio::null());
    git
}

/// What it prints, or the first line of its complaint.
pub(super) fn output(git: &mut Command) -> Result<Vec<u8>, String> {
    let output = git.output().map_err(|error| format!("cannot run git: {error}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("git failed").to_owned());
    }
    Ok(output.stdout)
}
