//! One overlay: which base and which patches make each object, and what Kustomize renders.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file::Patch;
use super::item::Item;
use super::{Kustomization, command, guard};
use crate::deploy::{Renderer, Replacement, output};
use crate::extract::{self, Manifest, Object};
use crate::source::{Failure, Source, shown};

pub(crate) struct Overlay {
    pub output: Arc<Manifest>,
    pub replacements: Vec<Replacement>,
    /// The files that hold its bases and patches.
    pub(in crate::deploy) parts: Vec<Source>,
    /// Its kustomization.
    pub(super) definition: Source,
    pub(super) items: Vec<Item>,
    /// In the order that they are applied.
    pub(super) patches: Vec<Arc<Object>>,
}

impl Overlay {
    pub(in crate::deploy) fn render(folder: &Path, renderer: Renderer) -> Result<Self, Failure> {
        let mut builder = Builder {
            renderer,
            files: HashMap::new(),
            open: Vec::new(),
            patches: Vec::new(),
            replacements: Vec::new(),
        };
        let mut items = Vec::new();
        let definition = renderer.sources.open(&builder.apply(folder, &mut items)?)?;
        let Builder { files, patches, replacements, .. } = builder;
        let parts: Vec<_> = files.into_values().map(|manifest| manifest.source).collect();
        if let Some(unsaved) =
            renderer.sources.unsaved().filter(|unsaved| *unsaved == definition || parts.contains(unsaved))
        {
            let name = unsaved.file().name();
            return Err(Failure::at(
                shown(folder),
                format!("Kustomize reads {name} from the disk, where it has another text; save it first"),
            ));
        }
        let text = command::build(folder, renderer).map_err(|error| {
            let is_restricted = error.to_string().contains("is not in or below");
            let remedy = if is_restricted { "; --load-restrictor repository allows that" } else { "" };
            Failure::at(shown(folder), format!("{error}{remedy}"))
        })?;
        let output = output::read(text, definition.path(), None, renderer.settings);
        Ok(Self { output, replacements, parts, definition, items, patches })
    }
}

struct Builder<'a> {
    renderer: Renderer<'a>,
    files: HashMap<PathBuf, Manifest>,
    /// The kustomizations that are being read, outermost first.
    open: Vec<PathBuf>,
    patches: Vec<Arc<Object>>,
    replacements: Vec<Replacement>,
}

impl Builder<'_> {
    /// In the order of their places. None for a file that cannot be read: Kustomize will say what is wrong with it.
    fn objects(&mut self, path: &Path) -> &[Arc<Object>] {
        let Ok(source) = self.renderer.sources.open(path) else { return &[] };
        let read = || {
            let mut manifest = extract::read(&source, self.renderer.settings);
            manifest.objects.sort_by_key(|object| object.span.start);
            manifest
        };
        &self.files.entry(path.to_owned()).or_insert_with(read).objects
    }

    /// Applies the kustomization in `folder` to `items`, and returns its file.
    fn apply(&mut self, folder: &Path, items: &mut Vec<Item>) -> Result<PathBuf, Failure> {
        let own = Kustomization::load(folder, self.renderer.sources)
            .ok_or_else(|| Failure::at(shown(folder), "has no kustomization.yaml"))?;
        let real = folder.canonicalize().map_err(|error| Failure::at(shown(folder), error))?;
        guard::check(&own, folder, self.open.first().unwrap_or(&real), self.renderer)?;
        if self.open.contains(&real) {
            return Err(Failure::at(shown(&own.file), "includes itself"));
        }
        self.open.push(real);
        for path in own.resources.iter().chain(own.plugins.iter().filter(|path| path.is_dir())) {
            if path.is_dir() {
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
            self.apply_patch(patch, &own.file, items);
        }
        for item in items.iter_mut() {
            item.rename(&own);
        }
        self.open.pop();
        Ok(own.file)
    }

    fn apply_patch(&mut self, patch: &Patch, kustomization: &Path, items: &mut [Item]) {
        let (objects, given): (Vec<_>, _) = match patch {
            Patch::File(path, target) => (self.objects(path).to_vec(), Some(target)),
            Patch::Inline(span) => {
                let objects = self.objects(kustomization);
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
