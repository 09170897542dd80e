//! A work tree as it was at its merge base with a revision. It is a view of the disk, so nothing is written or copied.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

use super::disk::{self, FileKind};
use super::failure::Failure;
use super::files::Files;
use super::git::{Blob, git, output};
use super::overrides::{Override, Overrides};
use super::paths::from_here;
use super::walk::is_wanted;

const LINK: &str = "120000";
const SUBMODULE: &str = "160000";
const ABSENT: &str = "000000";

impl Files {
    /// The same files, with the work tree at each of `tops` as it was at its merge base with `revision`. What git ignores
    /// is the same in both. So are the paths that the user has `given`, if they are new.
    pub(crate) fn at_merge_base(
        &self,
        tops: &BTreeSet<&Path>,
        revision: &str,
        given: &[PathBuf],
    ) -> Result<Self, Failure> {
        let given: Vec<_> =
            given.iter().map(PathBuf::as_path).chain(tops.iter().copied()).filter_map(|path| self.real(path)).collect();
        let mut overrides = Overrides::default();
        for top in tops {
            let real = self.real(top).unwrap_or(top.to_path_buf());
            let which = if tops.len() > 1 { format!(" in {}", from_here(top).display()) } else { String::new() };
            merge_base(&real, revision)
                .and_then(|base| add_overrides(&real, &base, &given, &mut overrides))
                .map_err(|cause| Failure(format!("--base {revision}{which}: {cause}")))?;
        }
        Ok(self.with_overrides(overrides))
    }
}

fn ask(top: &Path, arguments: &[&str]) -> Result<String, String> {
    output(git(top).args(arguments)).map(|said| String::from_utf8_lossy(&said).trim_end().to_owned())
}

fn merge_base(top: &Path, revision: &str) -> Result<String, String> {
    if revision.starts_with('-') {
        return Err("that is no revision".into());
    }
    ask(top, &["merge-base", revision, "HEAD"]).or_else(|cause| {
        let is_shallow = ask(top, &["rev-parse", "--is-shallow-repository"])? == "true";
        let exists = |name: &str| ask(top, &["rev-parse", "--verify", &format!("{name}^{{commit}}")]).is_ok();
        let refspec = refspec(revision, &ask(top, &["remote"])?, exists(revision)).unwrap_or_default();
        Err(if !exists("HEAD") {
            "the repository has no commit yet; make one, or use `taintlint check`".into()
        } else if is_shallow {
            format!(
                "this shallow clone lacks that revision or its merge base; run `git fetch --unshallow{refspec}`, or \
                 check out with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"
            )
        } else if exists(revision) {
            format!("it shares no history with HEAD; name a branch that this one comes from ({cause})")
        } else {
            format!("unknown revision; run `git fetch{refspec}`, or name a branch or a commit, such as origin/main")
        })
    })
}

/// What `git fetch` needs to bring the branch that `revision` names. A clone of one branch fetches no other by itself.
fn refspec(revision: &str, remotes: &str, exists: bool) -> Option<String> {
    let is_plain = revision.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
    if !is_plain || revision.ends_with("HEAD") || revision.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    match remotes.lines().find_map(|remote| Some((remote, revision.strip_prefix(remote)?.strip_prefix('/')?))) {
        Some((remote, branch)) => Some(format!(" {remote} {branch}:refs/remotes/{revision}")),
        None if exists => None,
        None => Some(format!(" {} {revision}:{revision}", remotes.lines().min_by_key(|remote| *remote != "origin")?)),
    }
}

/// Adds what makes the work tree at `top` look like the commit `base`.
fn add_overrides(top: &Path, base: &str, given: &[PathBuf], overrides: &mut Overrides) -> Result<(), String> {
    let untracked = ask(top, &["ls-files", "-z", "--others", "--exclude-standard"])?;
    let mut added: Vec<_> = untracked.split_terminator('\0').map(PathBuf::from).collect();
    let (raw, mut changed) = (raw_diff(top, base)?, Vec::new());
    for record in Vec::from_iter(raw.split_terminator('\0')).chunks_exact(2) {
        let path = PathBuf::from(record[1]);
        match Vec::from_iter(record[0].trim_start_matches(':').split(' '))[..] {
            [ABSENT, ..] => added.push(path),
            [mode, _, id, ..] if mode != SUBMODULE => {
                changed
                    .push((mode == LINK, Blob { top: top.to_owned(), path, id: id.into(), content: OnceLock::new() }));
            }
            _ => {}
        }
    }

    if !added.is_empty() {
        let folders = ask(top, &["ls-tree", "-r", "-d", "-z", "--name-only", "--full-tree", base])?;
        let old_folders: HashSet<_> = folders.split('\0').map(Path::new).collect();
        for path in &added {
            let Some(new) = path.ancestors().take_while(|above| !old_folders.contains(above)).last() else { continue };
            let new = top.join(new.components().as_path());
            if !given.iter().any(|path| path.starts_with(&new)) {
                overrides.insert(&new, Override::Absent);
            }
        }
    }

    let read_anyway = changed
        .iter()
        .filter(|(is_link, blob)| *is_link || is_wanted(&blob.path) || super::file::language(&blob.path).is_some());
    Blob::fetch_all(top, &Vec::from_iter(read_anyway.map(|(_, blob)| blob)))?;
    for (is_link, blob) in changed {
        let path = top.join(&blob.path);
        let folders: Vec<_> = path.ancestors().skip(1).take_while(|folder| *folder != top).collect();
        for folder in folders.into_iter().rev().skip_while(|folder| disk::kind_of(folder) == Some(FileKind::Folder)) {
            overrides.insert(folder, Override::Folder);
        }
        let content = match is_link {
            true => Override::Link(String::from_utf8_lossy(blob.bytes().unwrap_or_default()).into_owned().into()),
            false => Override::Blob(Arc::new(blob)),
        };
        overrides.insert(&path, content);
    }
    Ok(())
}

/// How the tracked files of the work tree may differ from those of `base`.
fn raw_diff(top: &Path, base: &str) -> Result<String, String> {
    let mut diff = git(top);
    // To compare a file, git would run the filters that the repository's configuration names. The caller's own entries,
    // such as `safe.directory`, stay.
    let filters = ask(top, &["config", "--name-only", "--get-regexp", r"^filter\."]).unwrap_or_default();
    let callers = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0_usize);
    for (key, at) in filters.lines().zip(callers..) {
        diff.env(format!("GIT_CONFIG_KEY_{at}"), key).env(format!("GIT_CONFIG_VALUE_{at}"), "");
        diff.env("GIT_CONFIG_COUNT", (at + 1).to_string());
    }
    let raw = output(diff.args(["diff-index", "-z", "--raw", "--no-renames", "--ignore-submodules", base, "--"]))?;
    Ok(String::from_utf8_lossy(&raw).into_owned())
}
