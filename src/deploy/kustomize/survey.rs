//! What the overlays of a scope do to their bases, as far as that can be told without Kustomize.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::Kustomization;
use super::builder::OverlayReader;
use super::file::PatchEntry;
use crate::config::Settings;
use crate::deploy::{RenderOptions, Renderer};
use crate::extract::Object;
use crate::kube::Resource;
use crate::source::{File, Files};

/// Objects, by their file and their identity.
type Amended = HashSet<(PathBuf, Option<Resource>)>;

/// They are read only when a finding depends on them, since that would double the cost of a run.
#[derive(Default)]
pub(crate) struct Overlays {
    /// The kustomizations, by their folders.
    entries: HashMap<PathBuf, Entry>,
    files: Files,
    amended: OnceLock<Amended>,
}

struct Entry {
    file: File,
    settings: Arc<Settings>,
    /// The files that it loads.
    parts: OnceLock<HashMap<PathBuf, Use>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Resource,
    Patch,
}

impl Overlays {
    pub(crate) fn new(kustomizations: Vec<(File, Arc<Settings>)>, files: Files) -> Self {
        let entry = |(file, settings): (File, _)| {
            Some((file.path.parent()?.to_owned(), Entry { file, settings, parts: OnceLock::new() }))
        };
        Self { entries: kustomizations.into_iter().filter_map(entry).collect(), files, amended: OnceLock::new() }
    }

    /// Whether `object` reaches a cluster through Kustomize, which by default loads files only from below its folder.
    pub(crate) fn read(&self, object: &Object) -> bool {
        object.target.is_some() || self.use_of(object).is_some()
    }

    pub(crate) fn is_patch(&self, object: &Object) -> bool {
        self.use_of(object) == Some(Use::Patch)
    }

    fn use_of(&self, object: &Object) -> Option<Use> {
        let file = object.source.path();
        let mut above = file.ancestors().filter_map(|folder| self.entries.get_key_value(folder));
        above.find_map(|(folder, entry)| entry.parts.get_or_init(|| self.parts_of(folder)).get(file).copied())
    }

    /// Whether a patch changes what `object` tolerates or selects.
    pub(crate) fn amend(&self, object: &Object) -> bool {
        self.read(object) && self.amended().contains(&(object.source.path().to_owned(), object.resource.clone()))
    }

    fn parts_of(&self, folder: &Path) -> HashMap<PathBuf, Use> {
        let Some(own) = Kustomization::load(folder, &self.files) else { return HashMap::new() };
        let patches = own.patches.into_iter().filter_map(|patch| match patch {
            PatchEntry::File(path, _) => Some((path, Use::Patch)),
            PatchEntry::Inline(_) => None,
        });
        own.resources.into_iter().map(|path| (path, Use::Resource)).chain(patches).collect()
    }

    fn amended(&self) -> &Amended {
        if let Some(known) = self.amended.get() {
            return known;
        }
        // Reading a large file shares out work, and a thread that waits for that may come here again. So no lock is
        // held.
        let amended = self.follow_patches();
        self.amended.get_or_init(|| amended)
    }

    fn follow_patches(&self) -> Amended {
        let (mut amended, options) = (Amended::new(), RenderOptions::default());
        let may_patch = |text: &str| text.contains("patches") || text.contains("components");
        for (folder, Entry { file, settings, .. }) in &self.entries {
            let renderer = Renderer { options: &options, files: &self.files, settings };
            let mut items = Vec::new();
            if self.files.read(file).is_ok_and(|source| may_patch(source.text()))
                && OverlayReader::new(renderer).apply(folder, &mut items).is_ok()
            {
                let moved = items.iter().filter(|item| item.patches.iter().any(|patch| moves_pods(patch)));
                amended.extend(moved.map(|item| (item.base.source.path().to_owned(), item.base.resource.clone())));
            }
        }
        amended
    }
}

fn moves_pods(patch: &Object) -> bool {
    patch.pod_lists().next().is_some()
        || patch.workloads.iter().chain(&patch.components).any(|workload| !workload.selecting.is_empty())
}
