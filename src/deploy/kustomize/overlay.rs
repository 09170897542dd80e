//! One overlay: which base and which patches make each object, and what Kustomize renders.

use std::path::Path;
use std::sync::Arc;

use super::builder::{Builder, Purpose};
use super::command;
use super::item::Item;
use crate::deploy::{Renderer, Replacement, output};
use crate::extract::{Manifest, Object};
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
        let mut builder = Builder::new(renderer, Purpose::Rendering);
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
