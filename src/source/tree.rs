//! The names in the file system, with the overrides on top: what exists, what a folder holds and where a link leads.
//! Each answer is kept, so the disk is asked once.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, RwLock};

use foldhash::HashMap;

use super::disk::{self, FileKind, Listing};
use super::locks::{read, write};
use super::overrides::{Override, Overrides};
use super::paths::joined;

/// As on Linux.
const MAX_LINKS: usize = 40;

/// Where a path leads once links are followed. Without a kind, nothing is there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Target {
    pub real: PathBuf,
    pub kind: Option<FileKind>,
}

#[derive(Default)]
pub(super) struct Tree {
    pub overrides: RwLock<Overrides>,
    /// By real path.
    listings: RwLock<HashMap<OsString, Arc<Listing>>>,
    /// What was asked for in folders that have not been listed, by real path.
    entries: RwLock<HashMap<OsString, Option<FileKind>>>,
    /// Where the folders above the paths that were asked for lead.
    folders: RwLock<HashMap<OsString, Target>>,
}

impl Tree {
    pub(super) fn with(overrides: Overrides) -> Self {
        Self { overrides: RwLock::new(overrides), ..Self::default() }
    }

    /// `path` is absolute.
    pub(super) fn resolve(&self, path: &Path) -> Target {
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return Target { real: path.to_owned(), kind: Some(FileKind::Folder) };
        };
        let known = read(&self.folders).get(parent.as_os_str()).cloned();
        let folder = known.unwrap_or_else(|| {
            let folder = self.resolve(parent);
            write(&self.folders).insert(parent.into(), folder.clone());
            folder
        });
        self.step(&folder, name.as_ref(), &mut 0)
    }

    fn step(&self, folder: &Target, name: &Path, links: &mut usize) -> Target {
        let real = joined(&folder.real, name);
        let kind = if folder.kind == Some(FileKind::Folder) { self.entry(&folder.real, name, &real) } else { None };
        if kind != Some(FileKind::Link) {
            return Target { real, kind };
        }
        *links += 1;
        let written = match read(&self.overrides).get(&real) {
            Some(Override::Link(target)) => Some(target.clone()),
            _ => real.read_link().ok(),
        };
        let Some(written) = written.filter(|_| *links <= MAX_LINKS) else { return Target { real, kind: None } };
        let mut target = folder.clone();
        for component in written.components() {
            match component {
                Component::Normal(name) => target = self.step(&target, name.as_ref(), links),
                Component::ParentDir => _ = target.real.pop(),
                Component::CurDir => {}
                Component::RootDir | Component::Prefix(_) => target.real.push(component),
            }
        }
        target
    }

    /// What `name` is in a real `folder`. `real` is both together.
    fn entry(&self, folder: &Path, name: &Path, real: &Path) -> Option<FileKind> {
        if let Some(listing) = read(&self.listings).get(folder.as_os_str()) {
            return listing.kind_of(name.as_os_str());
        }
        let overrides = read(&self.overrides);
        if let Some(content) = overrides.get(real) {
            return content.kind();
        } else if overrides.get(folder).is_some() {
            return None;
        }
        let known = read(&self.entries).get(real.as_os_str()).copied();
        known.unwrap_or_else(|| *write(&self.entries).entry(real.into()).or_insert(disk::kind_of(real)))
    }

    pub(super) fn list(&self, real: &Path) -> io::Result<Arc<Listing>> {
        if let Some(known) = read(&self.listings).get(real.as_os_str()) {
            return Ok(known.clone());
        }
        let listing = Arc::new(self.list_anew(real)?);
        write(&self.listings).insert(real.into(), listing.clone());
        Ok(listing)
    }

    fn list_anew(&self, real: &Path) -> io::Result<Listing> {
        let overrides = read(&self.overrides);
        let mut listing = if overrides.get(real).is_some() { Listing::default() } else { Listing::read(real)? };
        overrides.apply(real.as_os_str(), &mut listing);
        Ok(listing)
    }

    /// Gives the file at a real path a content. Returns the paths that this brings into being: the file, and the
    /// folders above it that were missing.
    pub(super) fn create(&self, real: &Path, content: Override) -> Vec<PathBuf> {
        let missing = real.ancestors().take_while(|path| self.resolve(path).kind.is_none());
        let missing: Vec<_> = missing.map(Path::to_owned).collect();
        for folder in missing.iter().skip(1) {
            write(&self.overrides).insert(folder, Override::Folder);
        }
        write(&self.overrides).insert(real, content);
        for path in &missing {
            write(&self.listings).remove(path.parent().unwrap_or(path).as_os_str());
        }
        if missing.len() > 1 {
            write(&self.folders).clear();
        }
        missing
    }

    /// Whether a name has come or gone on the disk, among those that were asked for.
    pub(super) fn is_stale(&self) -> bool {
        let is_listed_otherwise =
            |(folder, old): (&OsString, &Arc<Listing>)| !self.list_anew(folder.as_ref()).is_ok_and(|new| new == **old);
        read(&self.listings).iter().any(is_listed_otherwise)
            || read(&self.entries).iter().any(|(path, old)| disk::kind_of(path.as_ref()) != *old)
    }

    pub(super) fn forget(&self) {
        write(&self.listings).clear();
        write(&self.entries).clear();
        write(&self.folders).clear();
        write(&self.overrides).drop_folders_on_disk();
    }
}
