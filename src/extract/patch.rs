//! Kustomize patches: strategic merges that stand in a kustomization, and JSON 6902 operations.

use super::entry::{Datum, Entry, Field};
use super::list::{Dialect, List, Role, Trust, Write};
use super::object::Scope;
use crate::config::kinds::{self, Form};
use crate::kube::{Resource, Str};
use crate::source::Span;
use crate::syntax::spelling::Spelling;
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
        match own.filter(|_| !self.is_given).cloned() {
            Some(Resource { group, kind, name, namespace }) => {
                Self { group: Some(group), kind: Some(kind), name, namespace, ..self.clone() }
            }
            None => self.clone(),
        }
    }

    /// Whether two patches of one kustomization are sure to meet in any object that the narrower one selects.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let fields = |it: &Self| -> [Option<Str>; 5] {
            let Self { kind, name, namespace, label_selector, annotation_selector, .. } = Self::clone(it);
            [kind, name, namespace, label_selector, annotation_selector]
        };
        let includes =
            |wide, narrow| fields(wide).iter().zip(fields(narrow)).all(|(wide, it)| wide.is_none() || *wide == it);
        self.owner == other.owner && (includes(self, other) || includes(other, self))
    }
}

impl Scope<'_> {
    /// `patch` is a string, or a map with `patch` and `target`.
    pub(super) fn read_inline_patch(&mut self, patch: Node, owner: Span) {
        let outer = self.target.replace(Target::read(patch, owner));
        self.read_embedded(patch.get("patch").unwrap_or(patch), |scope, root| scope.read_root(root));
        self.target = outer;
    }

    pub(super) fn read_json_patch(&mut self, operations: Node) {
        if let Some(Target { group: Some(group), kind: Some(kind), .. }) = &self.target
            && kinds::rows(self.reader.kinds, Some(group), kind).0.iter().any(|row| row.ignore)
        {
            return;
        }
        let mut object = self.new_object(operations);
        object.lists = operations.items().filter_map(|operation| self.read_operation(operation)).collect();
        if !object.lists.is_empty() {
            self.manifest.objects.push(object);
        }
    }

    fn read_operation(&self, operation: Node) -> Option<List> {
        let (op, pointer) = (operation.text_at("op")?, operation.get("path")?);
        let steps: Vec<_> = pointer.text().split('/').skip(1).collect();
        let at = steps.iter().rposition(|step| *step == "tolerations")?;
        let path = steps[..=at].join(".");
        let trust = if path.ends_with("template.spec.tolerations") { Trust::Exact } else { Trust::Lenient };
        let dialect = self.dialect(Role::Tolerations, trust);
        let value = operation.pair("value").map(|pair| pair.value).filter(|_| matches!(op, "add" | "replace"));
        let read = |node, form| List::of(node, pointer.span(), path.clone(), Dialect { form, ..dialect }, &[]);
        let nothing = || List { has_right_type: true, ..read(pointer, Form::List) };
        Some(match (value, &steps[at + 1..]) {
            (Some(value), []) => {
                List { write: if op == "add" { Write::Sets } else { Write::Replaces }, ..read(value, Form::List) }
            }
            (Some(value), [_]) => {
                List { write: if op == "add" { Write::Adds } else { Write::Edits }, ..read(value, Form::One) }
            }
            (Some(value), [_, name]) => {
                let mut field = Field::implied(name, super::Slot::Extra, Datum::of(value));
                field.slot = Spelling::of(name, dialect.role.fields());
                field.name.span = pointer.span();
                let entries = vec![Entry::new(0, Datum::of(operation), vec![field], &dialect, false)];
                List { write: Write::Edits, entries, ..nothing() }
            }
            _ if op == "test" => return None,
            _ => List { write: Write::Edits, ..nothing() },
        })
    }
}
