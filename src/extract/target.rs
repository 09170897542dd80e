//! What a Kustomize patch is applied to.

use crate::kube::{Resource, Str};
use crate::source::Span;
use crate::syntax::yaml::Node;

/// The objects that a patch is applied to. What is `None` selects everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    /// The kustomization that the patch stands in.
    pub owner: Span,
    /// Whether there is a `target`. Without one, the patch's own kind and name select.
    pub is_given: bool,
    pub group: Option<Str>,
    pub kind: Option<Str>,
    pub name: Option<Str>,
    pub namespace: Option<Str>,
    pub label_selector: Option<Str>,
    pub annotation_selector: Option<Str>,
}

impl Target {
    pub(crate) fn read(patch: Node, owner: Span) -> Self {
        let text = |key| patch.get("target")?.text_at(key).map(Str::from);
        Self {
            owner,
            is_given: patch.get("target").is_some(),
            group: text("group"),
            kind: text("kind"),
            name: text("name"),
            namespace: text("namespace"),
            label_selector: text("labelSelector"),
            annotation_selector: text("annotationSelector"),
        }
    }

    /// This target, or if none is given, the object that the patch itself names.
    pub(crate) fn or_own(&self, own: Option<&Resource>) -> Self {
        match own.cloned() {
            Some(Resource { group, kind, name, namespace }) if !self.is_given => {
                Self { group: Some(group), kind: Some(kind), name, namespace, ..self.clone() }
            }
            _ => self.clone(),
        }
    }

    /// Whether two patches of one kustomization are sure to meet in any object that the narrower one selects.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.owner == other.owner && (self.includes(other) || other.includes(self))
    }

    fn includes(&self, narrow: &Self) -> bool {
        self.conditions().into_iter().zip(narrow.conditions()).all(|(wide, narrow)| wide.is_none() || wide == narrow)
    }

    fn conditions(&self) -> [&Option<Str>; 5] {
        [&self.kind, &self.name, &self.namespace, &self.label_selector, &self.annotation_selector]
    }
}
