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
    pub version: Option<Str>,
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
            version: text("version"),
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

    /// What it asks of an object, each `None` if it takes any.
    pub(crate) fn conditions(&self) -> [Option<&str>; 6] {
        [&self.version, &self.kind, &self.name, &self.namespace, &self.label_selector, &self.annotation_selector]
            .map(Option::as_deref)
    }
}
