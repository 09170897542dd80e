//! The way from a rendered overlay back to the line to edit.

use std::sync::Arc;

use super::Overlay;
use super::item::Item;
use crate::deploy::locus::is_same;
use crate::deploy::{Locus, Trace};
use crate::extract::{Entry, List, Object, Write};
use crate::kube::Resource;
use crate::source::{Location, Span};
use crate::syntax::yaml::Yaml;

impl Overlay {
    /// The last patch that wrote what `locus` is about, or else the base.
    pub(crate) fn trace(&self, locus: &Locus) -> Trace {
        match self.writer(locus) {
            // A baseline knows the finding by the object in the file, as it does without rendering.
            Some((object, span)) => Trace { object: Some(object.clone()), ..Trace::sure(object.source.at(span)) },
            None => self.copied(locus).map_or_else(|| Trace::guess(self.definition.start()), Trace::copied),
        }
    }

    /// The source of the last replacement that has the faulty text.
    fn copied(&self, locus: &Locus) -> Option<Location> {
        fn find(value: &Yaml, text: &str) -> Option<Location> {
            if value.text() == text {
                value.place.clone()
            } else {
                value.children().find_map(|child| find(child, text))
            }
        }
        let text = &locus.field.or_else(|| locus.entry?.fields.first())?.value.text;
        self.copies.iter().rev().find_map(|copy| find(&copy.value(&self.parts)?, text))
    }

    fn writer(&self, locus: &Locus) -> Option<(&Arc<Object>, Span)> {
        let (object, path) = (locus.object?, locus.path?);
        let item = self.item(object.resource.as_ref()?);
        let in_layer = |layer| Some((layer, span_in(layer, locus, path)?));
        let own = item.and_then(|item| item.layers().rev().find_map(in_layer));
        let is_absence = locus.entry.is_none() && object.workloads.iter().any(|workload| workload.list_path() == path);
        match item {
            Some(item) if is_absence => own.or(Some((&item.base, item.base.kind))),
            // The patch may select by something that is not evaluated here.
            _ => own.or_else(|| self.patches.iter().rev().find_map(in_layer)),
        }
    }

    /// What a `rendered` object started as.
    pub(in crate::deploy) fn base_of(&self, rendered: &Object) -> Option<&Object> {
        Some(&self.item(rendered.resource.as_ref()?)?.base)
    }

    fn item(&self, resource: &Resource) -> Option<&Item> {
        let has_name =
            |item: &&Item| (&item.identity().kind, &item.identity().name) == (&resource.kind, &resource.name);
        self.items.iter().find(|item| item.identity() == resource).or_else(|| self.items.iter().find(has_name))
    }
}

/// Where a base or a patch writes what `locus` is about, which is at `path`.
fn span_in(layer: &Arc<Object>, locus: &Locus, path: &str) -> Option<Span> {
    let has_field =
        |entry: &&Entry| locus.field.is_some_and(|own| entry.fields.iter().any(|field| is_same(own, field)));
    let in_list = |list: &List| match locus.entry {
        Some(_) if list.write == Write::Edits => list.entries.iter().find(has_field).map(|entry| locus.span_of(entry)),
        Some(_) => locus.span_in(list),
        None => (list.path == path && matches!(list.write, Write::Sets | Write::Replaces)).then_some(list.key),
    };
    let stray = layer.strays.iter().find(|stray| stray.path == path).map(|stray| &stray.name);
    let annotation = layer.alpha_annotations.iter().find(|key| path.ends_with(key.text.as_str()));
    stray.or(annotation).map(|key| key.span).or_else(|| layer.lists.iter().find_map(in_list))
}
