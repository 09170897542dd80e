//! Finds the files to read under the paths that the user names.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::disk::FileKind;
use super::failure::Failure;
use super::file::{Arrival, File, TEMPLATE_ENDINGS, TERRAFORM_ENDINGS, has_ending, is_stdin, language};
use super::files::Files;
use super::ignores::Ignores;
use super::paths::{absolute, from_here, joined, shown};
use super::patterns::Paths;

#[derive(Clone)]
pub(crate) enum Found {
    /// It may be in a [language] that is not read.
    File(File),
    /// A link that leads nowhere.
    Dangling(File),
    /// A folder that cannot be read, from the root, and why.
    Unreadable(PathBuf, Failure),
}

impl Found {
    pub(crate) fn path(&self) -> &Path {
        match self {
            Self::File(file) | Self::Dangling(file) => &file.path,
            Self::Unreadable(path, _) => path,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Walk {
    /// `--exclude`.
    pub exclude: Paths,
    /// Those of its patterns that may be absolute paths.
    pub exclude_absolute: Paths,
    /// Do not honour `.gitignore`.
    pub no_ignore: bool,
    /// The same for just these absolute folders.
    pub generated: Vec<PathBuf>,
    /// The files below these absolute folders are shown with `..`, not from the root.
    pub beside: Vec<PathBuf>,
    /// The file that standard input stands for.
    pub stdin_name: Option<PathBuf>,
}

/// What git, Terraform and Terragrunt keep for themselves.
const TOOLS_FOLDERS: [&str; 3] = [".git", ".terraform", ".terragrunt-cache"];

pub(super) fn is_wanted(path: &Path) -> bool {
    has_ending(path, &["yaml", "yml", "json"])
        || has_ending(path, &TEMPLATE_ENDINGS)
        || has_ending(path, &TERRAFORM_ENDINGS) && !path.ends_with(".terraform.lock.hcl")
}

/// The state of one walk. Links are followed last, so that what has two paths is read once, under its real one.
struct Walker<'a> {
    walk: &'a Walk,
    files: &'a Files,
    found: Vec<Found>,
    /// Real paths.
    seen: HashSet<OsString>,
    links: BTreeSet<PathBuf>,
}

/// One that the walk is in. Its paths are as those of a [`File`].
struct Folder {
    path: PathBuf,
    shown: PathBuf,
    real: PathBuf,
    depth: usize,
    in_templates: bool,
}

impl Walk {
    /// Each file under `paths`, and then the others under the folders `around` them. Those are absolute, and their
    /// files are shown from the working folder.
    pub(crate) fn run(&self, paths: &[PathBuf], around: &[PathBuf], files: &Files) -> Vec<Found> {
        let mut walker =
            Walker { walk: self, files, found: Vec::new(), seen: HashSet::default(), links: BTreeSet::new() };
        // Standard input comes first, since it takes the place of the file that it names.
        if paths.iter().any(|path| is_stdin(path)) {
            walker.file(self.piped_file(files));
        }
        let (folders, named): (Vec<_>, Vec<_>) =
            paths.iter().filter(|path| !is_stdin(path)).partition(|path| files.is_folder(&absolute(path)));
        for path in named {
            walker.file(files.file(path, Arrival::Named));
        }
        walker.trees(folders);
        let asked_for = walker.found.len();
        let (folders, named): (Vec<_>, Vec<_>) = around.iter().partition(|path| files.is_folder(path));
        named.into_iter().for_each(|path| walker.file(files.file(path, Arrival::Walked)));
        walker.trees(folders);
        for found in &mut walker.found[asked_for..] {
            if let Found::File(file) = found {
                let is_beside = self.beside.iter().any(|top| file.path.starts_with(top));
                file.shown = if is_beside { from_here(&file.path) } else { shown(&file.path).to_owned() };
            }
        }
        walker.found
    }

    /// What standard input counts as.
    pub(crate) fn piped_file(&self, files: &Files) -> File {
        self.stdin_name.as_ref().map_or_else(File::piped, |name| files.file(name, Arrival::Piped))
    }

    /// Whether `--exclude` matches a file that was come by in another way than the walk over `paths`.
    pub(crate) fn excludes_file(&self, file: &Path, paths: &[PathBuf]) -> bool {
        let from_walked = paths.iter().filter_map(|path| file.strip_prefix(absolute(path)).ok());
        from_walked.chain([Path::new("")]).any(|rest| self.excludes(file, rest, false))
    }

    /// A pattern may be meant from the working folder, from the folder that is walked, or from the root.
    fn excludes(&self, path: &Path, from_walked: &Path, is_dir: bool) -> bool {
        if self.exclude.is_empty() {
            return false;
        }
        let from_here = shown(path);
        let is_seen_from_here = from_here.is_relative() || from_walked.as_os_str().is_empty();
        is_seen_from_here && self.exclude.matches(from_here, is_dir)
            || self.exclude.matches(from_walked, is_dir)
            || self.exclude_absolute.matches(path, is_dir)
    }
}

impl Walker<'_> {
    fn trees(&mut self, roots: Vec<&PathBuf>) {
        roots.into_iter().for_each(|root| self.tree(root));
        while let Some(link) = self.links.pop_first() {
            self.link(&link);
        }
    }

    /// What tells a file from others. Modules of Terraform share files by links, and each needs its own.
    fn identity(&self, file: &File) -> OsString {
        let in_real_folder = || Some(self.files.real(file.path.parent()?)?.join(file.path.file_name()?));
        let real = if file.is_terraform() { in_real_folder() } else { self.files.real(&file.path) };
        real.unwrap_or_else(|| file.path.clone()).into()
    }

    fn file(&mut self, file: File) {
        let is_excluded = !file.is_nameless() && self.walk.excludes(&file.path, Path::new(""), false);
        if !is_excluded && self.seen.insert(self.identity(&file)) {
            self.found.push(Found::File(file));
        }
    }

    fn link(&mut self, link: &Path) {
        let file = self.files.file(link, Arrival::Walked);
        let is_loop = || {
            let parent = file.path.parent().and_then(|parent| self.files.real(parent));
            parent.zip(self.files.real(&file.path)).is_some_and(|(parent, target)| parent.starts_with(target))
        };
        match self.files.kind(&file.path) {
            Some(FileKind::Folder) if !is_loop() => self.tree(link),
            Some(FileKind::File) if is_wanted(link) && self.seen.insert(self.identity(&file)) => {
                self.found.push(Found::File(file));
            }
            None if is_wanted(link) => self.found.push(Found::Dangling(file)),
            _ => {}
        }
    }

    fn tree(&mut self, root: &Path) {
        let path = absolute(root);
        let folder = Folder {
            real: self.files.real(&path).unwrap_or_else(|| path.clone()),
            shown: root.strip_prefix(".").unwrap_or(root).to_owned(),
            in_templates: self.files.chart_of_template(&path).is_some(),
            depth: 0,
            path,
        };
        if !self.walk.excludes(&folder.path, Path::new(""), true) && self.seen.insert(folder.real.clone().into()) {
            self.folder(&folder, None);
        }
    }

    /// `outer` are the patterns of the folder above, unless the walk starts here.
    fn folder(&mut self, folder: &Folder, outer: Option<&Ignores>) {
        let listing = match self.files.listing(&folder.path) {
            Ok(listing) => listing,
            Err(error) => {
                let name = if folder.shown.as_os_str().is_empty() { Path::new(".") } else { &folder.shown };
                let failure = Failure::at(name, format!("cannot read it: {error}"));
                return self.found.push(Found::Unreadable(folder.path.clone(), failure));
            }
        };
        let is_of_go_modules = folder.path.ends_with("vendor") && listing.has("modules.txt");
        if is_of_go_modules && outer.is_some() && !self.walk.no_ignore {
            return;
        }
        let ignores = match outer {
            _ if self.walk.no_ignore || self.walk.generated.iter().any(|top| folder.path.starts_with(top)) => {
                Ignores::default()
            }
            Some(outer) => outer.enter(&folder.path, self.files),
            None => Ignores::of_root(&folder.path, self.files),
        };
        for (name, kind) in listing.entries() {
            let is_of_use = match kind {
                FileKind::File => is_wanted(name) || language(name).is_some(),
                FileKind::Folder | FileKind::Link => TOOLS_FOLDERS.iter().all(|tools| name.as_os_str() != *tools),
                FileKind::Other => false,
            };
            if is_of_use {
                let is_templates = name.as_os_str() == "templates" && listing.has("Chart.yaml");
                self.entry(folder, name, kind, is_templates, &ignores);
            }
        }
    }

    fn entry(&mut self, folder: &Folder, name: &Path, kind: FileKind, is_templates: bool, ignores: &Ignores) {
        let [path, shown, real] = [&folder.path, &folder.shown, &folder.real].map(|above| joined(above, name));
        let (depth, is_folder) = (folder.depth + 1, kind == FileKind::Folder);
        let is_excluded = !self.walk.exclude.is_empty() && {
            let from_walked: PathBuf = path.iter().skip(path.iter().count() - depth).collect();
            self.walk.excludes(&path, &from_walked, is_folder)
        };
        if is_excluded || ignores.hide(&path, is_folder, self.files) {
            return;
        }
        if kind == FileKind::Link {
            self.links.insert(shown);
        } else if is_folder && self.seen.insert(real.clone().into()) {
            let in_templates = folder.in_templates || is_templates;
            self.folder(&Folder { path, shown, real, depth, in_templates }, Some(ignores));
        } else if !is_folder && self.seen.insert(real.into()) {
            self.found.push(Found::File(File {
                shown,
                path,
                arrival: Arrival::Walked,
                in_templates: folder.in_templates,
                environment: None,
            }));
        }
    }
}
