//! One overlay: which base and which patches make each object, and what Kustomize renders.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::builder::OverlayReader;
use super::copy::FieldCopy;
use super::item::{Item, fits};
use super::{command, guard};
use crate::deploy::{Renderer, Replacement, output};
use crate::extract::{Manifest, Object, Target};
use crate::source::{Failure, Source, shown};
use crate::syntax::yaml;

pub(crate) struct Overlay {
    pub output: Arc<Manifest>,
    pub replacements: Vec<Replacement>,
    /// The patches whose target matches nothing.
    pub unapplied: Vec<(Arc<Object>, Target)>,
    /// The files that hold its bases and patches.
    pub(in crate::deploy) parts: Vec<Source>,
    /// Its kustomization.
    pub(super) definition: Source,
    pub(super) items: Vec<Item>,
    /// In the order that they are applied.
    pub(super) patches: Vec<Arc<Object>>,
    pub(super) copies: Vec<FieldCopy>,
}

impl Overlay {
    pub(in crate::deploy) fn render(folder: &Path, renderer: Renderer) -> Result<Self, Failure> {
        let inputs = guard::inputs(folder, renderer)?;
        let mut builder = OverlayReader::new(renderer);
        let mut items = Vec::new();
        let definition = renderer.files.open(&builder.apply(folder, &mut items)?)?;
        let OverlayReader { files, patches, replacements, copies, unmatched, .. } = builder;
        let parts: Vec<_> = files.into_values().map(|manifest| manifest.source).collect();
        let text = command::build(folder, &inputs, renderer).map_err(|error| {
            let is_restricted = error.to_string().contains("is not in or below");
            let remedy = if is_restricted { "; --load-restrictor repository allows that" } else { "" };
            Failure::at(shown(folder), format!("{error}{remedy}"))
        })?;
        let unapplied = surely_unapplied(unmatched, &items, &text);
        let output = output::read(text, definition.path(), None, renderer.settings);
        Ok(Self { output, replacements, unapplied, parts, definition, items, patches, copies })
    }
}

/// The `output` may have objects that are no `items`: of other kinds, generated, or renamed by a patch. Their former
/// names are not known, so any of them that has the right kind may have been patched.
fn surely_unapplied(
    mut unmatched: Vec<(Arc<Object>, Target)>,
    items: &[Item],
    output: &str,
) -> Vec<(Arc<Object>, Target)> {
    if unmatched.is_empty() {
        return unmatched;
    }
    let followed: HashSet<_> =
        items.iter().map(Item::identity).map(|own| (own.kind.as_str(), own.name.as_deref())).collect();
    for tree in yaml::trees(output) {
        let Some(root) = tree.root() else { continue };
        let (kind, name) =
            (root.text_at("kind").unwrap_or_default(), root.get("metadata").and_then(|own| own.text_at("name")));
        if !followed.contains(&(kind, name)) {
            unmatched.retain(|(_, target)| !fits(&target.kind, kind));
        }
    }
    unmatched
}
