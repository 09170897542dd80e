//! The only door to the disk. A file, standard input, an editor's buffer and the text of an earlier commit look alike
//! from here on.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};

use foldhash::HashMap;
use same_file::Handle;

use super::disk::{self, FileKind, Listing, ReadError, Stamp};
use super::failure::Failure;
use super::file::{Arrival, File};
use super::git::Tracked;
use super::locks::{lock, read, write};
use super::overrides::{Override, Overrides};
use super::paths::{absolute, joined, shown};
use super::reads::{ChangeLog, Dependency, ReadSet, Version};
use super::text::Source;
use super::tree::{Target, Tree};

/// A handle on one view of the file system. Its clones share all that has been read. Paths are absolute.
#[derive(Clone, Default)]
pub(crate) struct Files {
    view: Arc<View>,
    /// Where this handle notes what is read through it.
    reads: Option<Arc<Mutex<ReadSet>>>,
}

#[derive(Default)]
struct View {
    tree: Tree,
    /// The texts that more than one reader may ask for, by real path. All get the same [`Source`].
    texts: RwLock<HashMap<OsString, Source>>,
    /// Standard input, under the empty path, and other pipes. They can be read only once, so all views share them.
    pipes: Arc<Mutex<HashMap<PathBuf, Result<Source, ReadError>>>>,
    tracked: Tracked,
    /// Set if files are watched: the stamp of each when it was read, by real path.
    stamps: Option<Mutex<HashMap<PathBuf, Stamp>>>,
    changes: RwLock<ChangeLog>,
}

/// Names.
impl Files {
    fn resolve(&self, path: &Path) -> Target {
        let target = self.view.tree.resolve(path);
        self.note(Dependency::entry, &target.real);
        target
    }

    /// Where `path` leads once links are followed, if anything is there.
    pub(crate) fn real(&self, path: &Path) -> Option<PathBuf> {
        let Target { real, kind } = self.resolve(path);
        kind.and(Some(real))
    }

    /// What is there once links are followed.
    pub(crate) fn kind(&self, path: &Path) -> Option<FileKind> {
        self.resolve(path).kind
    }

    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_some()
    }

    pub(crate) fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::File)
    }

    pub(crate) fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::Folder)
    }

    pub(crate) fn is_chart(&self, folder: &Path) -> bool {
        self.is_file(&folder.join("Chart.yaml"))
    }

    /// The top of the git work tree that holds `path`.
    pub(crate) fn work_tree<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        path.ancestors().find(|above| self.exists(&above.join(".git")))
    }

    /// The chart in whose `templates/` the file or folder at `path` lies.
    pub(crate) fn chart_of_template<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let charts = path.ancestors().filter(|above| above.ends_with("templates")).filter_map(Path::parent);
        charts.into_iter().find(|chart| self.is_chart(chart))
    }

    /// A file under the name that the user has for it.
    pub(crate) fn file(&self, shown: &Path, arrival: Arrival) -> File {
        let file = File::new(shown, arrival);
        File { in_templates: self.chart_of_template(&file.path).is_some(), ..file }
    }

    pub(super) fn listing(&self, folder: &Path) -> io::Result<Arc<Listing>> {
        self.view.tree.list(&self.resolve(folder).real)
    }

    /// What a folder holds, in the order of the names. Links are not followed.
    pub(crate) fn children(&self, folder: &Path) -> Vec<(PathBuf, FileKind)> {
        let listing = self.listing(folder).unwrap_or_default();
        listing.entries().map(|(name, kind)| (joined(folder, name), kind)).collect()
    }

    /// All that is at most `depth` levels below `folder`, each folder before what it holds. Only the folders that
    /// `enters` accepts are entered, and a link counts as what it leads to.
    pub(crate) fn descendants(
        &self,
        folder: &Path,
        depth: usize,
        enters: impl Fn(&Path) -> bool,
    ) -> Vec<(PathBuf, FileKind)> {
        let children = |folder: &Path, level| self.children(folder).into_iter().rev().map(move |child| (child, level));
        let (mut found, mut waiting) = (Vec::new(), Vec::from_iter(children(folder, 1).filter(|_| depth > 0)));
        let mut followed = foldhash::HashSet::default();
        while let Some(((path, written), level)) = waiting.pop() {
            let link = (written == FileKind::Link).then(|| self.resolve(&path));
            let Some(kind) = link.as_ref().map_or(Some(written), |target| target.kind) else { continue };
            // Each link is followed once, and none that leads back above itself.
            let is_new = link.is_none_or(|target| !path.starts_with(&target.real) && followed.insert(target.real));
            if kind == FileKind::Folder && level < depth && is_new && enters(&path) {
                waiting.extend(children(&path, level + 1));
            }
            found.push((path, kind));
        }
        found
    }

    /// Whether git tracks the file at `path` in the work tree at `top`, or any below that folder.
    pub(super) fn is_tracked(&self, path: &Path, top: &Path) -> bool {
        let is_of_commit =
            || matches!(self.override_of(&self.resolve(path).real), Some(Override::Blob(_) | Override::Folder));
        self.view.tracked.has(path, top) || is_of_commit()
    }

    /// What the user should know, where git could not be asked.
    pub(crate) fn notes(&self) -> Vec<String> {
        self.view.tracked.notes()
    }
}

/// Texts.
impl Files {
    pub(crate) fn read(&self, file: &File) -> Result<Source, ReadError> {
        Ok(self.read_if(file, |_| true)?.expect("any text is wanted"))
    }

    /// `None` unless its text is wanted. The text is not kept.
    pub(crate) fn read_if(
        &self,
        file: &File,
        is_wanted: impl FnOnce(&str) -> bool,
    ) -> Result<Option<Source>, ReadError> {
        let Target { real, kind } = self.resolve(&file.path);
        self.note(Dependency::text, &real);
        let kept = read(&self.view.texts).get(real.as_os_str()).cloned();
        let source = match (kept, self.override_of(&real)) {
            (Some(source), _) | (_, Some(Override::Text(source))) => source,
            (_, Some(Override::Blob(blob))) => {
                return Ok(Source::decode_if(file, disk::within_limit(blob.bytes()?)?, is_wanted));
            }
            (_, Some(Override::Absent)) => return Err(io::Error::from(io::ErrorKind::NotFound).into()),
            _ if file.arrival == Arrival::Piped || matches!(kind, None | Some(FileKind::Other)) => self.pipe(file)?,
            _ => {
                if let Some(stamps) = &self.view.stamps {
                    lock(stamps).entry(real.clone()).or_insert_with(|| disk::stamp(&real));
                }
                return disk::with_bytes(&real, |bytes| Source::decode_if(file, bytes, is_wanted));
            }
        };
        Ok(is_wanted(source.text()).then(|| source.named(file)))
    }

    /// Standard input, or what is no regular file, such as the `/dev/fd/63` of a shell's `<(…)`.
    fn pipe(&self, file: &File) -> Result<Source, ReadError> {
        let (is_stdin, mut pipes) = (file.arrival == Arrival::Piped, lock(&self.view.pipes));
        let key = if is_stdin { Path::new("") } else { &file.path };
        if !pipes.contains_key(key) {
            let decode = |bytes: &[u8]| Source::decode(file.clone(), bytes);
            let source = match is_stdin {
                true => disk::read_stdin().map(|bytes| decode(&bytes)),
                false => Ok(disk::with_bytes(&file.path, decode)?),
            };
            pipes.insert(key.to_owned(), source);
        }
        pipes[key].clone()
    }

    fn override_of(&self, real: &Path) -> Option<Override> {
        read(&self.view.tree.overrides).get(real).cloned()
    }

    /// Reads a file that another refers to. All who open or read it from now on, by any path, get the same text.
    pub(crate) fn open(&self, path: &Path) -> Result<Source, Failure> {
        let path = absolute(path);
        let real = self.resolve(&path).real;
        self.note(Dependency::text, &real);
        if let Some(source) = read(&self.view.texts).get(real.as_os_str()) {
            return Ok(source.clone());
        }
        let file = self.file(shown(&path), Arrival::Walked);
        let source = self.read(&file).map_err(|error| Failure::at(&file.shown, error))?;
        Ok(write(&self.view.texts).entry(real.into()).or_insert(source).clone())
    }

    /// Makes [`Self::open`] give `source`, which has just been read, for its file.
    pub(crate) fn keep(&self, source: &Source) {
        let real = self.resolve(source.path()).real;
        // A file of Terraform is read once for each link to it.
        if !source.file().is_nameless() && (real == source.path() || !source.file().is_terraform()) {
            write(&self.view.texts).insert(real.into(), source.clone());
        }
    }

    /// Lets standard input stand for the file `name`.
    pub(crate) fn pipe_into(&self, name: &Path) {
        if let Ok(source) = self.pipe(&self.file(name, Arrival::Piped)) {
            self.hold(source);
        }
    }

    /// Whether anything stands in for the disk, so that another program would read something else there.
    pub(crate) fn has_overrides(&self) -> bool {
        !read(&self.view.tree.overrides).is_empty()
    }

    /// Whether the file at `path` was read, under any of its names or as standard input. Files must be watched.
    pub(crate) fn has_read(&self, path: &Path) -> bool {
        // Opening a pipe would wait for its other end.
        let (true, Some(stamps)) = (path.is_file(), &self.view.stamps) else { return false };
        let Ok(wanted) = Handle::from_path(path) else { return false };
        lock(&self.view.pipes).contains_key(Path::new("")) && Handle::stdin().is_ok_and(|stdin| stdin == wanted)
            || lock(stamps).keys().any(|read| Handle::from_path(read).is_ok_and(|read| read == wanted))
    }
}

/// Changes.
impl Files {
    /// Files that know what has been read, so that they can tell what a change bears on.
    pub(crate) fn watched() -> Self {
        Self { view: Arc::new(View { stamps: Some(Mutex::default()), ..View::default() }), reads: None }
    }

    /// Another view of the same disk.
    pub(super) fn with_overrides(&self, overrides: Overrides) -> Self {
        let view = View { tree: Tree::with(overrides), pipes: self.view.pipes.clone(), ..View::default() };
        Self { view: Arc::new(view), reads: None }
    }

    /// Lets `source` stand for its file, whatever is on the disk.
    pub(crate) fn hold(&self, source: Source) {
        let real = self.resolve(source.path()).real;
        let kept = read(&self.view.texts).get(real.as_os_str()).cloned();
        let same = kept.filter(|kept| kept.text() == source.text());
        if same.is_none() {
            self.forget_text(&real);
        }
        let created = self.view.tree.create(&real, Override::Text(same.unwrap_or(source)));
        for path in created.iter().map(PathBuf::as_path).chain(created.last().and_then(|top| top.parent())) {
            write(&self.view.changes).note(Dependency::entry(path));
        }
    }

    /// Lets the disk count again for the file at `path`.
    pub(crate) fn release(&self, path: &Path) {
        let real = self.resolve(path).real;
        let Some(Override::Text(held)) = write(&self.view.tree.overrides).remove(&real) else { return };
        match disk::with_bytes(&real, |bytes| Source::decode(held.file().clone(), bytes).text() == held.text()) {
            Ok(true) => {
                self.view.stamps.iter().for_each(|stamps| _ = lock(stamps).insert(real.clone(), disk::stamp(&real)))
            }
            Ok(false) => self.forget_text(&real),
            Err(_) => {
                self.forget_text(&real);
                self.forget_names();
            }
        }
    }

    /// Looks for what has changed on the disk.
    pub(crate) fn refresh(&self) {
        if self.view.tree.is_stale() {
            self.forget_names();
        }
        let read_so_far = self.view.stamps.iter().flat_map(|stamps| Vec::from_iter(lock(stamps).keys().cloned()));
        read_so_far.for_each(|real| self.refresh_text(&real));
    }

    /// The same for one file, which may have been made or removed too.
    pub(crate) fn refresh_file(&self, path: &Path) {
        let Target { real, kind } = self.resolve(path);
        if self.override_of(&real).is_none() && kind.is_some() != disk::kind_of(&real).is_some() {
            self.forget_names();
        }
        self.refresh_text(&real);
    }

    fn refresh_text(&self, real: &Path) {
        let old = self.view.stamps.as_ref().and_then(|stamps| lock(stamps).get(real).copied());
        if old.is_some_and(|old| old != disk::stamp(real)) && self.override_of(real).is_none() {
            self.forget_text(real);
        }
    }

    fn forget_text(&self, real: &Path) {
        write(&self.view.texts).remove(real.as_os_str());
        self.view.stamps.iter().for_each(|stamps| _ = lock(stamps).remove(real));
        // Every reference depends on what git ignores.
        if real.ends_with(".gitignore") {
            self.forget_names();
        }
        write(&self.view.changes).note(Dependency::text(real));
    }

    /// Files seldom come and go, so all that was computed is given up. The texts stay.
    fn forget_names(&self) {
        self.view.tree.forget();
        self.view.tracked.forget();
        write(&self.view.changes).reset();
    }

    pub(crate) fn version(&self) -> Version {
        read(&self.view.changes).now
    }

    pub(super) fn has_changed(&self, reads: &ReadSet, since: Version) -> bool {
        read(&self.view.changes).touches(reads, since)
    }

    /// A new handle, which notes all that is read through it if files are watched.
    pub(crate) fn recording(&self) -> Self {
        Self { view: self.view.clone(), reads: self.view.stamps.as_ref().map(|_| Arc::default()) }
    }

    pub(super) fn take_reads(&self) -> ReadSet {
        self.reads.as_ref().map(|reads| std::mem::take(&mut *lock(reads))).unwrap_or_default()
    }

    /// Whether anything that was read through this handle has changed.
    pub(crate) fn is_outdated(&self, since: Version) -> bool {
        self.reads.as_ref().is_some_and(|reads| self.has_changed(&lock(reads), since))
    }

    /// Whether the text of the file at `path` was read through this handle.
    pub(crate) fn depends_on(&self, path: &Path) -> bool {
        let text = Dependency::text(&self.view.tree.resolve(path).real);
        self.reads.as_ref().is_some_and(|reads| lock(reads).0.contains(&text))
    }

    /// Notes that what is being computed uses a result that has read `reads`.
    pub(super) fn depend_on(&self, reads: &ReadSet) {
        if let Some(own) = &self.reads {
            lock(own).0.extend(&reads.0);
        }
    }

    /// Notes that what is being computed uses the text of the file at `path`, which it has not read itself.
    pub(crate) fn depend_on_text(&self, path: &Path) {
        if self.reads.is_some() {
            self.note(Dependency::text, &self.resolve(path).real);
        }
    }

    fn note(&self, dependency: fn(&Path) -> Dependency, real: &Path) {
        if let Some(reads) = &self.reads {
            lock(reads).0.insert(dependency(real));
        }
    }
}
