//! One Kubernetes object or values document, read by the rows that the kind table has for it.

use std::sync::Arc;

use super::list::{Dialect, List, Role, Trust};
use super::{Datum, Declared, Manifest, Reader, Stray, Target, Unread, Workload, declared, path, sweep, workload};
use crate::config::kinds::{self, Form, Row};
use crate::kube::{Gate, Resource, Str};
use crate::source::Span;
use crate::syntax::yaml::{self, Document, Node, Tree};

/// The annotation that switches rules off for an object.
const IGNORE_ANNOTATION: &str = "taintlint/ignore";
/// How deep YAML in a string may itself hold YAML in a string.
const MAX_EMBEDDING: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Object {
    /// `None` for a document that is no Kubernetes object, such as Helm values.
    pub resource: Option<Arc<Resource>>,
    /// Helm's `# Source:` path.
    pub template: Option<Arc<str>>,
    pub span: Span,
    /// Its `kind: X`.
    pub kind: Span,
    /// The value of [`IGNORE_ANNOTATION`].
    pub ignores: Option<Box<Datum>>,
    pub lists: Vec<List>,
    pub strays: Vec<Stray>,
    pub workload: Option<Box<Workload>>,
    pub declares: Vec<Declared>,
    /// Set if it is a patch that stands in a kustomization.
    pub target: Option<Box<Target>>,
}

impl Object {
    /// Every entry, with its list.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&List, &super::Entry)> {
        self.lists.iter().flat_map(|list| list.entries.iter().map(move |entry| (list, entry)))
    }

    /// The workload's own list of tolerations.
    pub(crate) fn pod_list(&self) -> Option<&List> {
        self.lists.get(self.workload.as_ref()?.list?)
    }

    fn is_empty(&self) -> bool {
        self.lists.is_empty() && self.strays.is_empty() && self.workload.is_none() && self.declares.is_empty()
    }
}

/// The API group and the kind of a Kubernetes object.
pub(super) fn group_and_kind(node: Node<'_>) -> Option<(&str, &str)> {
    let (version, kind) = (node.text_at("apiVersion")?, node.text_at("kind")?);
    Some((version.rsplit_once('/').map_or("", |(group, _)| group), kind))
}

pub(super) fn labels<L: FromIterator<(Str, Str)>>(map: Option<Node>) -> L {
    map.into_iter().flat_map(Node::written_pairs).map(|pair| (pair.name().into(), pair.value.text().into())).collect()
}

/// The state of reading one document.
pub(super) struct Scope<'a> {
    pub reader: Reader<'a>,
    pub manifest: &'a mut Manifest,
    pub template: Option<Arc<str>>,
    /// What the patch that is being read is applied to.
    pub target: Option<Target>,
    /// Whether the tree that is being read has anything that [`sweep`] could find.
    needs_sweep: bool,
    embedding: usize,
}

impl<'a> Scope<'a> {
    pub(super) fn new(reader: Reader<'a>, manifest: &'a mut Manifest, template: Option<Arc<str>>) -> Self {
        Self { reader, manifest, template, target: None, needs_sweep: false, embedding: 0 }
    }

    /// Hands the roots of a document to `read`, or notes why it has none.
    pub(super) fn read_parsed(
        &mut self,
        document: &Document,
        parsed: &Result<Tree, yaml::Error>,
        mut read: impl FnMut(&mut Self, Node),
    ) {
        let tree = match parsed {
            Ok(tree) => tree,
            Err(error) => return self.manifest.unread.push(Unread::new(document, error, self.template.clone())),
        };
        if let Some(span) = tree.template.filter(|_| super::is_relevant(document.text)) {
            self.manifest.unread.push(Unread { span, cause: None, is_relevant: true, template: self.template.clone() });
        }
        let outer = std::mem::replace(&mut self.needs_sweep, tree.has_key(sweep::is_of_interest));
        tree.roots().for_each(|root| read(self, root));
        self.needs_sweep = outer;
    }

    /// The same for the YAML in a string, if that says anything about tolerations or taints.
    pub(super) fn read_embedded(&mut self, string: Node, mut read: impl FnMut(&mut Self, Node)) {
        if self.embedding < MAX_EMBEDDING && super::mentions_lists(string.text()) {
            self.embedding += 1;
            for document in string.embedded() {
                self.read_parsed(&document, &yaml::parse(&document), &mut read);
            }
            self.embedding -= 1;
        }
    }

    pub(super) fn read_root(&mut self, root: Node) {
        if root.is_list() && root.items().any(|item| item.get("op").and(item.get("path")).is_some()) {
            return self.read_json_patch(root);
        }
        self.read_object(root, group_and_kind(root));
    }

    pub(super) fn dialect(&self, role: Role, trust: Trust) -> Dialect {
        let compares = self.reader.features.gate(Gate::ComparisonOperators);
        Dialect { role, trust, compares, in_patch: self.target.is_some(), ..Dialect::default() }
    }

    pub(super) fn read_object(&mut self, root: Node, identity: Option<(&str, &str)>) {
        let (group, kind) = identity.map_or((None, ""), |(group, kind)| (Some(group), kind));
        if let Some((item_kind, items)) = kind.strip_suffix("List").zip(root.get("items").filter(|it| it.is_list())) {
            // The API server leaves `apiVersion` and `kind` out of the items of a typed list.
            let implied = group.zip(Some(item_kind).filter(|kind| !kind.is_empty()));
            return items.items().for_each(|item| self.read_object(item, group_and_kind(item).or(implied)));
        }
        let (rows, is_built_in) = kinds::rows(self.reader.kinds, group, kind);
        if rows.iter().any(|row| row.ignore) {
            return;
        }
        let mut object = self.new_object(root);
        for row in &rows {
            self.read_row(root, row, &mut object);
        }
        if self.needs_sweep {
            match rows.first().filter(|_| is_built_in) {
                Some(row) => sweep::built_in(self, root, row, &mut object),
                None => sweep::lenient(self, root, "", &mut object),
            }
        }
        if let Some(row) = rows.iter().find(|row| row.pod.is_some()) {
            workload::read(self, root, row, group.unwrap_or_default(), &mut object);
        }
        if let Some(what) = rows.iter().find_map(|row| row.declares).filter(|_| self.target.is_none()) {
            declared::read(self, what, root, &mut object);
        }
        if !object.is_empty() {
            object.resource = identity.map(|(group, kind)| Arc::new(resource(root, group, kind)));
            object.lists.shrink_to_fit();
            self.manifest.objects.push(object);
        }
    }

    pub(super) fn new_object(&self, root: Node) -> Object {
        let span_of = |key| root.pair(key).map(|pair| pair.key.span().to(pair.value.span()).max(pair.key.span()));
        let ignores = root.at("metadata.annotations").and_then(|annotations| annotations.get(IGNORE_ANNOTATION));
        Object {
            template: self.template.clone(),
            span: root.span(),
            kind: span_of("kind").or_else(|| Some(root.pair("metadata")?.key.span())).unwrap_or(root.span()),
            ignores: ignores.map(|value| Box::new(Datum::of(value))),
            target: self.target.clone().map(Box::new),
            ..Object::default()
        }
    }

    fn read_row(&mut self, root: Node, row: &Row, object: &mut Object) {
        let of_pod = row.pod.as_ref().map(|pod| path::join(pod, "tolerations"));
        let tolerations = of_pod.iter().chain(&row.tolerations).map(|path| (path, Role::Tolerations, Form::List));
        let taints = row.taints.iter().map(|path| (path, Role::Taints, row.form));
        let startup = row.startup_taints.iter().map(|path| (path, Role::StartupTaints, row.form));
        for (pattern, role, form) in tolerations.chain(taints).chain(startup) {
            let trust = if row.unverified { Trust::Unverified } else { Trust::Exact };
            let mut dialect = Dialect { effects: row.effects, form, unique: row.unique, ..self.dialect(role, trust) };
            for hit in path::entries(root, pattern) {
                // A directive belongs in a patch. Kustomize leaves one in a list as it is, and there it is refused.
                dialect.in_patch |= hit.map.items_at("containers").all(|container| container.get("image").is_none());
                object.lists.push(List::read(hit, dialect, &row.extra_fields));
            }
        }
        let at =
            |patterns: &[String]| patterns.iter().flat_map(|pattern| path::nodes(root, pattern)).collect::<Vec<_>>();
        for (string, path) in at(&row.values) {
            self.read_embedded(string, |scope, values| sweep::lenient(scope, values, &path, object));
        }
        for (string, _) in at(&row.kubeadm) {
            self.read_embedded(string, |scope, patch| {
                let implied = patch.text_at("kind").map(|kind| ("kubeadm.k8s.io", kind));
                scope.read_object(patch, group_and_kind(patch).or(implied));
            });
        }
        for (patch, _) in at(&row.patches) {
            self.read_inline_patch(patch, root.span());
        }
    }
}

fn resource(root: Node, group: &str, kind: &str) -> Resource {
    let text = |path| root.text_at(path).map(Str::from);
    let name = text("metadata.name").or_else(|| text("metadata.generateName"));
    Resource { group: group.into(), kind: kind.into(), name, namespace: text("metadata.namespace") }
}
