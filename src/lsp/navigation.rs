//! From a toleration to the taints that it matches, and from a taint to the workloads that tolerate it.

use lsp_types as lsp;

use super::uri::uri_of;
use super::view::View;

/// Both "go to definition" and "find references" lead to the other end.
pub(super) fn at(view: &View, position: lsp::Position) -> Vec<lsp::Location> {
    let mentions = view.snapshot.mentions_at(&view.facts.source, view.offset_in_content(position));
    let places = [view.snapshot.matched_taints(&mentions), view.snapshot.tolerating(&mentions)].concat();
    let located = places.iter().filter_map(|place| {
        let uri = if place.source == view.facts.source { view.uri.clone() } else { uri_of(place.source.path())? };
        Some(lsp::Location::new(uri, view.client.range(place)))
    });
    located.collect()
}
