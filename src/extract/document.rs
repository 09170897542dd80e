//! Reads one parsed document, by the rows that the kind table has for it.

use std::collections::HashSet;
use std::sync::Arc;

use super::facts::Relevance;
use super::metadata::{self, group_and_kind};
use super::names::{
    SELECTING, is_of_interest, looks_like_manifest, may_bear_on_placement, may_hold_list, mentions_lists,
};
use super::{
    Dialect, Facts, List, Object, Obstacle, Suppression, Target, Unread, component, excerpt, json_patch, loose,
    node_config, nodes, operated, path, pod, pool, sweep,
};
use crate::config::kinds::{self, Row};
use crate::config::{self, Settings};
use crate::kube::Str;
use crate::source::{Arrival, Span};
use crate::syntax::yaml::{self, Cause, Document, Node, Tree, Yaml, template};

/// The annotation that switches rules off for an object.
const IGNORE_ANNOTATION: &str = "taintlint/ignore";
/// Where Flux and Argo CD hold the values of a release as a map.
const VALUES: [&str; 5] = [
    "spec.values",
    "spec.source.helm.valuesObject",
    "spec.sources[].helm.valuesObject",
    "spec.template.spec.source.helm.valuesObject",
    "spec.template.spec.sources[].helm.valuesObject",
];

/// How deep YAML in a string may itself hold YAML in a string.
const MAX_EMBEDDING: usize = 4;

/// The state of reading one document into a manifest.
pub(super) struct Reader<'a> {
    facts: &'a mut Facts,
    /// Helm's `# Source:` path.
    template: Option<Arc<str>>,
    /// What the patch that is being read is applied to.
    target: Option<Target>,
    /// Whether the tree that is being read has anything that [`sweep`] could find.
    needs_sweep: bool,
    /// Whether one of its strings names a list of tolerations.
    needs_strings: bool,
    embedding: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(facts: &'a mut Facts, template: Option<&str>) -> Self {
        let template = template.map(Arc::from);
        Self { facts, template, target: None, needs_sweep: false, needs_strings: false, embedding: 0 }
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
            Err(error) => return self.note_broken(document, error),
        };
        if let Some(span) = tree.template
            && (looks_like_manifest(document.text) || mentions_lists(document.text))
        {
            self.note_unread(document, span, Obstacle::Template);
        }
        let outer = (self.needs_sweep, self.needs_strings);
        self.needs_sweep = false;
        tree.blaze(|key| {
            let is_swept = is_of_interest(key);
            self.needs_sweep |= is_swept;
            is_swept || component::is_selecting(key) || key == component::AGENT_MARK
        });
        self.needs_strings = may_hold_list(document.text) && tree.has_value(may_hold_list);
        for root in tree.roots() {
            read(self, root);
        }
        (self.needs_sweep, self.needs_strings) = outer;
    }

    fn note_broken(&mut self, document: &Document, error: &yaml::Error) {
        // What Helm has rendered is final: nothing will fill it in.
        let could_be_template = self.template.is_none() && matches!(error.cause, Cause::Syntax(_));
        if could_be_template && let Some(action) = template::blame(document, error) {
            self.note_unread(document, action, Obstacle::Template);
            if self.target.is_none() && mentions_lists(document.text) {
                let mut object = Object::new(&self.facts.source);
                excerpt::read(document, "", &self.facts.settings, &mut object);
                self.keep(object);
            }
        } else {
            self.note_unread(document, error.span, Obstacle::Yaml(error.cause.clone()));
        }
    }

    fn note_unread(&mut self, document: &Document, span: Span, obstacle: Obstacle) {
        let (file, text) = (self.facts.source.file(), document.text);
        let relevance = if file.is_template() && !matches!(obstacle, Obstacle::Template) {
            // It may be the template of a script.
            Relevance::None
        } else if may_bear_on_placement(text) {
            Relevance::Placement
        } else if (file.is_json() || file.is_template()) && !looks_like_manifest(text) {
            // A hook names every JSON file, and many of those are for programs that allow comments.
            Relevance::None
        } else {
            Relevance::IfNamed
        };
        self.facts.unread.push(Unread { span, obstacle, relevance, template: self.template.clone() });
    }

    /// The same as [`Self::read_parsed`] for the YAML in a string, if that speaks of tolerations, taints or nodes.
    fn read_embedded(&mut self, string: Node, mut read: impl FnMut(&mut Self, Node)) {
        let is_of_use = mentions_lists(string.text()) || SELECTING.iter().any(|word| string.text().contains(word));
        if self.embedding < MAX_EMBEDDING && is_of_use {
            self.embedding += 1;
            for document in string.embedded() {
                self.read_parsed(&document, &yaml::parse(&document), &mut read);
            }
            self.embedding -= 1;
        }
    }

    pub(super) fn read_root(&mut self, root: Node) {
        if json_patch::is_json_patch(root) {
            self.read_json_patch(root);
        } else if !is_configuration(root) {
            self.read_object(root, group_and_kind(root));
        }
    }

    fn read_object(&mut self, root: Node, identity: Option<(&str, &str)>) {
        let (group, kind) = identity.map_or((None, ""), |(group, kind)| (Some(group), kind));
        if let Some(item_kind) = kind.strip_suffix("List")
            && let Some(items) = root.get("items").filter(|items| items.is_list())
        {
            // The API server leaves `apiVersion` and `kind` out of the items of a typed list.
            let implied = if item_kind.is_empty() { None } else { group.zip(Some(item_kind)) };
            for item in items.items() {
                self.read_object(item, group_and_kind(item).or(implied));
            }
            return;
        }
        let settings = self.facts.settings.clone();
        let (rows, is_built_in) = kinds::rows(&settings.kinds, group, kind);
        let mut object = self.new_object(root);
        object.resource = identity.map(|(group, kind)| metadata::resource(root, group, kind));
        if self.needs_sweep {
            object.swallowed = metadata::swallowed(root).map(Box::new);
        }
        if self.target.is_none() && object.source.file().arrival != Arrival::Assembled {
            let deploys = rows.iter().find_map(|row| row.deploys);
            object.deploys = deploys.map(|how| Box::new((how, Yaml::of(root, &object.source))));
        }
        if rows.iter().any(|row| row.ignore) {
            object.grants = super::mentions::granted(root, object.source.text());
            return self.keep(object);
        }
        let mut taken = HashSet::new();
        for row in &rows {
            self.read_lists(root, row, &mut object);
            taken.extend(self.read_strings(root, row, &mut object));
        }
        for row in &rows {
            node_config::read(root, row, &mut object);
        }
        if self.needs_sweep && is_built_in {
            sweep::built_in(root, rows[0], &settings, &mut object);
        } else if self.needs_sweep && rows.iter().any(|row| row.complete) {
            sweep::complete(root, &rows, &settings, &mut object);
        } else if self.needs_sweep {
            sweep::lenient(root, "", &settings, &mut object);
        }
        if let Some(row) = rows.iter().find(|row| row.pod.is_some()) {
            pod::read(root, row, &settings, &mut object);
        }
        if self.target.is_none() {
            if let Some(what) = rows.iter().find_map(|row| row.declares) {
                nodes::read(root, what, &settings, &mut object);
            }
            for row in &rows {
                pool::read(root, row, &mut object);
            }
        }
        self.read_loose(root, taken, &mut object);
        // The components of a release show once its layers are merged.
        if self.target.is_none() && !is_built_in && object.deploys.is_none() {
            read_components(root, &rows, &settings, &mut object);
        }
        self.keep(object);
    }

    /// The taints in values, and the YAML in those strings that no row has `taken`.
    fn read_loose(&self, root: Node, taken: HashSet<Span>, object: &mut Object) {
        let settings = &self.facts.settings;
        if self.needs_sweep && object.resource.is_some() {
            for (values, path) in VALUES.iter().flat_map(|pattern| path::nodes(root, pattern)) {
                loose::read_taints(values, &path, settings, object);
            }
        } else if self.needs_sweep && !sweep::is_schema(root) && !object.source.path().ends_with(config::FILE_NAME) {
            loose::read_taints(root, "", settings, object);
        }
        if self.needs_strings {
            loose::read_strings(root, taken, settings, object);
        }
    }

    fn new_object(&self, root: Node) -> Object {
        let kind = root.pair("kind").map(|pair| pair.key.span().to(pair.value.span()).max(pair.key.span()));
        Object {
            template: self.template.clone(),
            version: root.text_at("apiVersion").and_then(|text| text.rsplit('/').next()).unwrap_or_default().into(),
            span: root.span(),
            kind: kind.or_else(|| Some(root.pair("metadata")?.key.span())).unwrap_or(root.span()),
            ignores: metadata::annotation(root, IGNORE_ANNOTATION)
                .map(|value| Box::new(Suppression::of_annotation(value))),
            target: self.target.clone().map(Box::new),
            ..Object::new(&self.facts.source)
        }
    }

    fn keep(&mut self, mut object: Object) {
        if !object.is_empty() {
            object.lists.shrink_to_fit();
            object.workloads.shrink_to_fit();
            self.facts.objects.push(Arc::new(object));
        }
    }

    /// The lists that `row` leads to.
    fn read_lists(&self, root: Node, row: &Row, object: &mut Object) {
        for (pattern, dialect) in Dialect::all_of(row, &self.facts.settings) {
            for hit in path::entries(root, &pattern) {
                // A directive belongs in a patch. Kustomize leaves one in a list as it is, and there it is refused.
                let lacks_images = hit.map.items_at("containers").all(|container| container.get("image").is_none());
                let in_patch = self.target.is_some() || lacks_images;
                object.lists.push(List::read(hit, Dialect { in_patch, ..dialect }, row));
            }
        }
    }

    /// The YAML in the strings that `row` leads to. Returns their places.
    fn read_strings(&mut self, root: Node, row: &Row, object: &mut Object) -> Vec<Span> {
        let mut taken = Vec::new();
        let at =
            |patterns: &[String]| patterns.iter().flat_map(|pattern| path::nodes(root, pattern)).collect::<Vec<_>>();
        for (string, path) in at(&row.values) {
            taken.push(string.span());
            self.read_embedded(string, |reader, values| {
                sweep::lenient(values, &path, &reader.facts.settings, object);
                loose::read_taints(values, &path, &reader.facts.settings, object);
                if object.deploys.is_none() {
                    component::read(values, &path, false, &reader.facts.settings, object);
                }
            });
        }
        for (string, _) in at(&row.kubeadm) {
            taken.push(string.span());
            self.read_embedded(string, |reader, patch| {
                let implied = patch.text_at("kind").map(|kind| ("kubeadm.k8s.io", kind));
                reader.read_object(patch, group_and_kind(patch).or(implied));
            });
        }
        for (patch, _) in at(&row.patches) {
            // It is a string, or a map with `patch` and `target`.
            let outer = self.target.replace(Target::read(patch, root.span()));
            let string = ["patch", "jsonOp", "patches"].iter().find_map(|key| patch.get(key)).unwrap_or(patch);
            taken.push(string.span());
            self.read_embedded(string, Self::read_root);
            self.target = outer;
        }
        taken
    }

    fn read_json_patch(&mut self, operations: Node) {
        let rows = json_patch::rows_for(self.target.as_ref(), &self.facts.settings);
        let read = |operation| json_patch::read_operation(operation, &rows, &self.facts.settings);
        let lists = operations.items().filter_map(read);
        self.keep(Object { lists: lists.collect(), ..self.new_object(operations) });
    }
}

/// The rows of `known-charts:` have keys such as `tolerations`, and yet are no values.
fn is_configuration(root: Node) -> bool {
    root.get("known-charts").is_some() && root.get("kind").is_none()
}

fn read_components(root: Node, rows: &[&Row], settings: &Settings, object: &mut Object) {
    if object.resource.is_none() && !sweep::is_schema(root) {
        component::read(root, "", false, settings, object);
    } else if object.workloads.is_empty() {
        for row in rows {
            operated::read(root, row, settings, object);
        }
        if let Some(values) = root.at(VALUES[0]) {
            component::read(values, VALUES[0], root.at("spec.valuesFrom").is_some(), settings, object);
        }
        let namespace =
            root.text_at("spec.targetNamespace").or_else(|| root.text_at("metadata.namespace")).map(Str::from);
        for component in &mut object.components {
            component.spec.namespace.clone_from(&namespace);
        }
    }
}
