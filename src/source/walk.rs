//! Finds the files to read under the paths that the user names.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use walkdir::WalkDir;

use super::{Failure, Paths, absolute, text};

const STDIN: &str = "<stdin>";

#[derive(Clone, Debug)]
pub(crate) struct File {
    /// As the user would write it.
    pub path: PathBuf,
    pub absolute: PathBuf,
    /// The user named it; the walk did not just meet it.
    pub is_named: bool,
    /// It lies in a chart's `templates/`.
    pub is_template: bool,
}

impl File {
    pub(crate) fn named(path: &Path) -> Self {
        let absolute = absolute(if text::is_stdin(path) { Path::new(STDIN) } else { path });
        let is_template = absolute.ancestors().skip(1).any(is_chart_templates);
        Self { path: path.strip_prefix(".").unwrap_or(path).to_owned(), absolute, is_named: true, is_template }
    }

    /// What findings call it.
    pub(crate) fn name(&self) -> String {
        if text::is_stdin(&self.path) { STDIN.into() } else { super::slashed(&self.path) }
    }

    /// Whether it is left to Helm. A template that the user names is checked if it has no actions.
    pub(crate) fn is_unrendered(&self, text: &str) -> bool {
        self.is_template && (!self.is_named || text.contains("{{"))
    }

    pub(crate) fn is_json(&self) -> bool {
        has_ending(&self.path, &["json"])
    }
}

pub(crate) enum Found {
    File(File),
    /// A link that leads nowhere.
    Dangling(File),
    /// A path that cannot be read, from the root, and why.
    Unreadable(PathBuf, Failure),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Walk {
    /// `--exclude`.
    pub exclude: Paths,
    /// Those of its patterns that may be absolute paths.
    pub exclude_absolute: Paths,
    /// Do not honour `.gitignore`.
    pub no_ignore: bool,
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

fn is_wanted(path: &Path) -> bool {
    has_ending(path, &["yaml", "yml", "json"])
}

fn is_chart_templates(folder: &Path) -> bool {
    folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file()
}

/// The state of one walk. Links are followed last, so that what has two paths is read once, under its real one.
struct Walker<'a, F> {
    walk: &'a Walk,
    found: F,
    /// Real paths.
    seen: HashSet<OsString>,
    links: BTreeSet<PathBuf>,
}

impl Walk {
    /// Calls `found` for each file, once.
    pub(crate) fn run(&self, paths: &[PathBuf], found: impl FnMut(Found)) {
        let mut walker = Walker { walk: self, found, seen: HashSet::new(), links: BTreeSet::new() };
        let (folders, files): (Vec<_>, Vec<_>) = paths.iter().partition(|path| !text::is_stdin(path) && path.is_dir());
        for path in files {
            let file = File::named(path);
            let real = path.canonicalize().unwrap_or_else(|_| file.absolute.clone());
            if !self.excludes(&file.absolute, Path::new(""), false) && walker.seen.insert(real.into()) {
                (walker.found)(Found::File(file));
            }
        }
        folders.into_iter().for_each(|folder| walker.folder(folder));
        while let Some(link) = walker.links.pop_first() {
            walker.link(&link);
        }
    }

    /// A pattern may be meant from the working folder, from the folder that is walked, or from the root.
    fn excludes(&self, absolute: &Path, from_walked: &Path, is_dir: bool) -> bool {
        let from_here =
            || Some(super::shown(absolute)).filter(|it| it.is_relative() || from_walked.as_os_str().is_empty());
        !self.exclude.is_empty()
            && (from_here().into_iter().chain([from_walked]).any(|path| self.exclude.matches(path, is_dir))
                || self.exclude_absolute.matches(absolute, is_dir))
    }
}

impl<F: FnMut(Found)> Walker<'_, F> {
    fn link(&mut self, link: &Path) {
        let file = || File { is_named: false, ..File::named(link) };
        // A link to a folder above it is a loop.
        let is_above =
            |real: &Path| link.parent().and_then(|it| it.canonicalize().ok()).is_some_and(|it| it.starts_with(real));
        match link.canonicalize() {
            Ok(real) if real.is_dir() && !is_above(&real) => self.folder(link),
            Ok(real) if is_wanted(link) && real.is_file() && self.seen.insert(real.clone().into()) => {
                (self.found)(Found::File(file()));
            }
            Err(_) if is_wanted(link) => (self.found)(Found::Dangling(file())),
            _ => {}
        }
    }

    fn folder(&mut self, root: &Path) {
        let top = absolute(root);
        let real_top = root.canonicalize().unwrap_or_else(|_| top.clone());
        let shown_top = root.strip_prefix(".").unwrap_or(root);
        // Each with the depth of the first entries that it no longer holds for.
        let mut ignores: Vec<(usize, Gitignore)> = if self.walk.no_ignore { Vec::new() } else { ignores_above(&top) };
        let mut templates = top.ancestors().skip(1).any(is_chart_templates).then_some(0);
        let mut entries = WalkDir::new(root).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    let failure = Failure::at(
                        &path,
                        format!(
                            "cannot read it: {}",
                            error.io_error().map_or(&error as &dyn std::error::Error, |it| it)
                        ),
                    );
                    (self.found)(Found::Unreadable(absolute(&path), failure));
                    continue;
                }
            };
            let (depth, kind) = (entry.depth(), entry.file_type());
            let is_dir = kind.is_dir() || depth == 0;
            if !(is_dir || kind.is_symlink() || kind.is_file() && is_wanted(entry.path())) {
                continue;
            }
            ignores.truncate(ignores.partition_point(|(from, _)| *from <= depth));
            templates = templates.filter(|from| *from <= depth);
            let rest = below(entry.path(), root);
            let absolute = top.join(rest);
            let verdict = ignores.iter().rev().map(|(_, it)| it.matched(&absolute, is_dir)).find(|it| !it.is_none());
            let is_ignored = depth > 0 && (entry.file_name() == ".git" || verdict.is_some_and(|it| it.is_ignore()));
            let is_link = depth > 0 && kind.is_symlink();
            let is_left = is_ignored || self.walk.excludes(&absolute, rest, is_dir);
            if is_left || !is_link && !self.seen.insert(real_top.join(rest).into_os_string()) {
                if is_dir {
                    entries.skip_current_dir();
                }
            } else if is_link {
                self.links.insert(entry.into_path());
            } else if is_dir {
                templates = templates.or_else(|| is_chart_templates(&absolute).then_some(depth + 1));
                let own = (!self.walk.no_ignore).then(|| read_ignore(&absolute, ".gitignore")).flatten();
                ignores.extend(own.map(|it| (depth + 1, it)));
            } else {
                let file =
                    File { path: shown_top.join(rest), absolute, is_named: false, is_template: templates.is_some() };
                (self.found)(Found::File(file));
            }
        }
    }
}

fn below<'p>(path: &'p Path, root: &Path) -> &'p Path {
    // Comparing components, as `strip_prefix` does, shows in the profile of a walk.
    let rest = path.to_str().zip(root.to_str()).and_then(|(path, root)| path.strip_prefix(root));
    rest.map_or_else(
        || path.strip_prefix(root).unwrap_or(path),
        |rest| Path::new(rest.trim_start_matches(std::path::is_separator)),
    )
}

fn read_ignore(folder: &Path, name: &str) -> Option<Gitignore> {
    let file = Some(folder.join(name)).filter(|file| file.is_file())?;
    let mut builder = GitignoreBuilder::new(folder);
    // As in git, a line that is no pattern is passed over.
    builder.add(file);
    builder.build().ok()
}

/// What the repository that holds `folder` ignores from above it, outermost first.
fn ignores_above(folder: &Path) -> Vec<(usize, Gitignore)> {
    let Some(repository) = folder.ancestors().find(|above| above.join(".git").exists()) else { return Vec::new() };
    let above = folder.ancestors().skip(1).take_while(|above| above.starts_with(repository));
    let mut found: Vec<_> = above.filter_map(|above| read_ignore(above, ".gitignore")).collect();
    found.extend(read_ignore(repository, ".git/info/exclude"));
    // A folder that the user names is read even if git ignores all of it.
    found.retain(|it| !it.matched_path_or_any_parents(folder, true).is_ignore());
    found.into_iter().rev().map(|it| (0, it)).collect()
}
