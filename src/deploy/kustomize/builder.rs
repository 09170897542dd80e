//! Follows a kustomization to its bases, and tells which patches go to which object. It needs no program.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Kustomization;
use super::copy::{self, FieldCopy};
use super::file::PatchEntry;
use super::item::Item;
use crate::deploy::{Renderer, Replacement};
use crate::extract::{self, Manifest, Object, Target};
use crate::source::{Failure, shown};

/// How many kustomizations a survey follows from one overlay. Bases that share bases multiply.
const MAX_VISITS: usize = 10_000;

pub(super) struct OverlayReader<'a> {
    renderer: Renderer<'a>,
    visits: usize,
    pub files: HashMap<PathBuf, Manifest>,
    /// The kustomizations that are being read, outermost first.
    open: Vec<PathBuf>,
    pub patches: Vec<Arc<Object>>,
    pub replacements: Vec<Replacement>,
    /// The `replacements` that write into tolerations.
    pub copies: Vec<FieldCopy>,
    /// The patches whose target names none of the objects that are followed here.
    pub unmatched: Vec<(Arc<Object>, Target)>,
}

impl<'a> OverlayReader<'a> {
    pub(super) fn new(renderer: Renderer<'a>) -> Self {
        let (files, open, patches, replacements, copies, unmatched) = Default::default();
        Self { renderer, visits: 0, files, open, patches, replacements, copies, unmatched }
    }

    /// In the order of their places. None for a file that cannot be read: Kustomize will say what is wrong with it.
    fn objects(&mut self, path: &Path) -> &[Arc<Object>] {
        let Ok(source) = self.renderer.files.open(path) else { return &[] };
        let read = || {
            let mut manifest = extract::read(&source, self.renderer.settings);
            manifest.objects.sort_by_key(|object| object.span.start);
            manifest
        };
        &self.files.entry(path.to_owned()).or_insert_with(read).objects
    }

    /// Applies the kustomization in `folder` to `items`, and returns its file.
    pub(super) fn apply(&mut self, folder: &Path, items: &mut Vec<Item>) -> Result<PathBuf, Failure> {
        let own = Kustomization::load(folder, self.renderer.files)
            .ok_or_else(|| Failure::at(shown(folder), "has no kustomization.yaml"))?;
        let real = self.renderer.files.real(folder).unwrap_or_default();
        self.visits += 1;
        if self.visits > MAX_VISITS {
            return Ok(own.file);
        }
        let files = self.renderer.files;
        if self.open.contains(&real) {
            return Err(Failure::at(shown(&own.file), "includes itself"));
        }
        self.open.push(real);
        for path in own.resources.iter().chain(own.plugins.iter().filter(|path| files.is_folder(path))) {
            if files.is_folder(path) {
                let mut below = Vec::new();
                self.apply(path, &mut below)?;
                items.append(&mut below);
            } else {
                items.extend(self.objects(path).iter().filter(|object| object.target.is_none()).filter_map(Item::new));
            }
        }
        for component in &own.components {
            self.apply(component, items)?;
        }
        for patch in &own.patches {
            self.apply_patch(patch, &own.file, own.is_component, items);
        }
        for file in own.plugins.iter().filter(|path| files.is_file(path)) {
            for patch in PatchEntry::of_transformers(file, self.renderer.files) {
                self.apply_patch(&patch, file, own.is_component, items);
            }
        }
        self.copies.extend(copy::all_in(&own, folder, self.renderer.files));
        for item in items.iter_mut() {
            item.rename(&own);
        }
        self.open.pop();
        Ok(own.file)
    }

    /// `holder` is the file that lists it.
    fn apply_patch(&mut self, patch: &PatchEntry, holder: &Path, is_in_component: bool, items: &mut [Item]) {
        let (objects, given): (Vec<_>, _) = match patch {
            PatchEntry::File(path, target) => (self.objects(path).to_vec(), Some(target)),
            PatchEntry::Inline(span) => {
                let objects = self.objects(holder);
                let inside = objects[objects.partition_point(|object| object.span.start < span.start)..]
                    .iter()
                    .take_while(|object| object.span.start < span.end);
                (inside.cloned().collect(), None)
            }
        };
        for object in objects {
            let Some(target) = given.or(object.target.as_deref()) else { continue };
            let target = target.or_own(object.resource.as_ref());
            for item in items.iter_mut().filter(|item| item.is_selected_by(&target)) {
                self.note_replacements(item, &object);
                item.patches.push(object.clone());
            }
            if target.is_given && !is_in_component && !items.iter().any(|item| item.is_named_by(&target)) {
                self.unmatched.push((object.clone(), target));
            }
            self.patches.push(object);
        }
    }

    fn note_replacements(&mut self, item: &Item, patch: &Arc<Object>) {
        for (position, list) in patch.lists.iter().enumerate().filter(|(_, list)| list.dialect.is_for_pods()) {
            let (old, file) = item.tolerations(&list.path);
            let whose = if *file == patch.source {
                "an earlier patch".to_owned()
            } else {
                format!("{} in {}", item.identity(), shown(file.path()).display())
            };
            let rendered =
                Some(Arc::new(Object { resource: Some(item.identity().clone()), ..Object::new(&item.base.source) }));
            self.replacements.push(Replacement { object: patch.clone(), list: position, old, whose, rendered });
        }
    }
}
