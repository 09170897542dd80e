//! Says in which overlays a finding holds.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashSet;

use super::Snapshot;
use crate::rules::{Finding, Related, listing};
use crate::source::slashed;

/// More overlays than this are not pointed at.
const MAX_RELATED: usize = 5;

impl Snapshot {
    /// A fault that all the overlays of a base share is that of the base, and one that stands in its overlay needs no
    /// more words.
    pub(super) fn name_overlays(&self, finding: &mut Finding) {
        let Some(object) = finding.final_object().filter(|_| !finding.overlays.is_empty()).cloned() else { return };
        let own: BTreeSet<&Path> =
            finding.overlays.iter().filter_map(|kustomization| kustomization.path().parent()).collect();
        let kind = object.source.at(object.kind).origin();
        let written = self.facts_at(kind.source.path()).and_then(|facts| facts.object_at(kind.span));
        let consumers = written.into_iter().flat_map(|written| self.consumers_of(&written.place()).collect::<Vec<_>>());
        let all: HashSet<_> = consumers.filter_map(|build| build.environment.folder.as_deref()).collect();
        if own.len() > 1 && own.len() >= all.len() {
            if let Some((built, written)) =
                object.resource.as_ref().zip(written.and_then(|written| written.resource.as_ref()))
            {
                finding.message = finding.message.replacen(&built.to_string(), &written.to_string(), 1);
            }
            finding
                .sighting
                .iter_mut()
                .for_each(|sighting| sighting.object = written.cloned().or(sighting.object.take()));
        } else if !own.iter().all(|folder| finding.place.source.path().starts_with(folder)) {
            // A fix in the base would change the other overlays too.
            finding.fix.take_if(|_| own.len() < all.len());
            let names = listing(
                own.iter()
                    .map(|folder| slashed(self.in_scope(folder)))
                    .map(|name| if name.is_empty() { ".".into() } else { name }),
            );
            finding.message += &format!(" (in overlay{} {names})", if own.len() > 1 { "s" } else { "" });
            let mut seen = HashSet::default();
            let overlays =
                finding.overlays.iter().filter(|kustomization| seen.insert(kustomization.path())).take(MAX_RELATED);
            finding.related.extend(
                overlays.map(|kustomization| Related { place: kustomization.start(), label: "in this overlay" }),
            );
        }
    }
}
