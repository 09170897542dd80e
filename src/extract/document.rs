//! Reads one parsed document, by the rows that the kind table has for it.

use std::sync::Arc;

use foldhash::HashSet;

use super::condition::Viewpoint;
use super::facts::Relevance;
use super::metadata::{self, group_and_kind};
use super::names::{
    is_of_interest, is_selecting, looks_like_manifest, may_bear_on_placement, may_hold_placement, mentions_lists,
    mentions_selector,
};
use super::operated::{self, Pods};
use super::search::{self, Holder};
use super::unfold::{MAX_EMBEDDING, unfold};
use super::workload::Shape;
use super::{
    Dialect, Facts, List, Object, Obstacle, Suppression, Target, Unread, component, excerpt, json_patch, loose,
    node_config, nodes, path, pod, pool, sweep,
};
use crate::config::kinds::{self, Row};
use crate::config::{self, Settings};
use crate::kube::Str;
use crate::source::{Arrival, Span};
use crate::syntax::yaml::{self, Cause, Document, Node, Pair, Tree, Yaml, template};

/// The annotation that switches rules off for an object.
const IGNORE_ANNOTATION: &str = "taintlint/ignore";

/// The state of reading one document into a manifest.
pub(super) struct Reader<'a> {
    facts: &'a mut Facts,
    /// Helm's `# Source:` path.
    template: Option<Arc<str>>,
    /// What the patch that is being read is applied to.
    target: Option<Target>,
    /// Whether the tree that is being read has anything that [`sweep`] could find.
    needs_sweep: bool,
    /// Whether one of its strings names a list of tolerations, or a selector.
    needs_strings: bool,
    embedding: usize,
    is_in_code: bool,
    /// Nothing is known of what the lists are for, or of what else they hold.
    pub reads_only_lists: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn new(facts: &'a mut Facts, template: Option<&str>) -> Self {
        let template = template.map(Arc::from);
        Self {
            facts,
            template,
            target: None,
            needs_sweep: false,
            needs_strings: false,
            embedding: 0,
            is_in_code: false,
            reads_only_lists: false,
        }
    }

    /// Reads a document that stands for a literal or a command. With `takes_json`, a fix may add entries to it.
    pub(super) fn read_value(&mut self, value: &Yaml, takes_json: bool) {
        let source = self.facts.source.clone();
        self.is_in_code = true;
        self.read_tree(&Tree::of_value(value, &source, takes_json), true, Self::read_root);
    }

    /// Reads a document in a script or a program. Of one that is no YAML, the literal lists are read.
    pub(super) fn read_foreign(&mut self, document: &Document, parsed: &Result<Tree, yaml::Error>) {
        self.is_in_code = true;
        match parsed {
            Ok(tree) if tree.template.is_none() => self.read_tree(tree, true, Self::read_root),
            _ => self.read_excerpts(document),
        }
    }

    /// Hands the roots of a document to `read`, or notes why it has none.
    pub(super) fn read_parsed(
        &mut self,
        document: &Document,
        parsed: &Result<Tree, yaml::Error>,
        read: impl FnMut(&mut Self, Node),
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
        self.read_tree(tree, may_hold_placement(document.text), read);
    }

    fn read_tree(&mut self, tree: &Tree, may_have_strings: bool, mut read: impl FnMut(&mut Self, Node)) {
        let outer = (self.needs_sweep, self.needs_strings);
        self.needs_sweep = false;
        tree.blaze(|key| {
            self.needs_sweep |= is_of_interest(key);
            leads_to_placement(key)
        });
        self.needs_strings = may_have_strings && tree.has_value(may_hold_placement);
        for root in tree.roots() {
            read(self, root);
        }
        (self.needs_sweep, self.needs_strings) = outer;
    }

    fn note_broken(&mut self, document: &Document, error: &yaml::Error) {
        // What Helm has just rendered is final. People make templates of a copy on disk.
        let is_on_disk = matches!(self.facts.source.file().arrival, Arrival::Walked | Arrival::Named);
        let could_be_template = (self.template.is_none() || is_on_disk) && matches!(error.cause, Cause::Syntax(_));
        if could_be_template && let Some(action) = template::blame(document, error) {
            self.note_unread(document, action, Obstacle::Template);
            if self.target.is_none() && mentions_lists(document.text) {
                self.read_excerpts(document);
            }
        } else {
            self.note_unread(document, error.span, Obstacle::Yaml(error.cause.clone()));
        }
    }

    fn read_excerpts(&mut self, document: &Document) {
        let mut object = Object { is_in_code: self.is_in_code, ..Object::new(&self.facts.source) };
        excerpt::read(document, "", &self.facts.settings, &mut object);
        self.keep(object);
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
        let is_of_use = mentions_lists(string.text()) || mentions_selector(string.text());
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
        let (mut rows, is_built_in) = kinds::rows(&settings.kinds, group, kind);
        // The merged values of a release go by the name of what declares it, and have none of its layout.
        if self.facts.source.file().arrival == Arrival::Assembled && root.at("spec.values").is_some() {
            rows.retain(|row| row.deploys.is_none());
        }
        rows.retain(|row| row.when.is_empty() || Viewpoint { root, node: root }.any_possible(&row.when).is_some());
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
            rows.iter().for_each(|row| self.read_lists(root, row, &mut object));
            // A field such as `(key)` makes an entry a condition.
            object.lists.retain(|list| !object.source.text()[list.whole.span.range()].contains("):"));
            object.lists.iter_mut().for_each(|list| list.is_excerpt = true);
            return self.keep(object);
        }
        let mut taken = HashSet::default();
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
        let has_strings = self.needs_strings && taken.is_empty();
        self.read_loose(root, &rows, taken, &mut object);
        // The components of a release show once its layers are merged.
        if self.target.is_none() && !is_built_in && object.deploys.is_none() && !sweep::is_schema(root) {
            match has_strings {
                true => read_unfolded(root, &rows, &settings, &mut object),
                false => read_components(root, &rows, &settings, &mut object),
            }
            if identity.is_none() && !object.components.is_empty() {
                object.top_keys = root.pairs().iter().map(|pair| pair.name().into()).collect();
            }
        }
        self.keep(object);
    }

    /// The taints in values, and the YAML in those strings that no row has `taken`.
    fn read_loose(&self, root: Node, rows: &[&Row], taken: HashSet<Span>, object: &mut Object) {
        let settings = &self.facts.settings;
        if self.needs_sweep && !rows.is_empty() && object.resource.is_some() {
            let patterns = rows.iter().flat_map(|row| &row.values_maps);
            for (values, path) in patterns.flat_map(|pattern| path::nodes(root, pattern)) {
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
            is_in_code: self.is_in_code,
            ..Object::new(&self.facts.source)
        }
    }

    fn keep(&mut self, mut object: Object) {
        if self.reads_only_lists {
            object.components.clear();
            object.declares.clear();
            object.lists.iter_mut().for_each(|list| list.is_excerpt = true);
        }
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
                    search::components(values, Holder::values(&path), &reader.facts.settings, object);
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

fn leads_to_placement(key: &str) -> bool {
    is_of_interest(key) || is_selecting(key) || key == component::AGENT_MARK
}

/// The components, those in its strings too.
fn read_unfolded(root: Node, rows: &[&Row], settings: &Settings, object: &mut Object) {
    let source = object.source.clone();
    let mut value = Yaml::of(root, &source);
    if !value.text_at("metadata.name").is_some_and(|name| name.contains("values")) {
        unfold(&mut value, 0);
    }
    let tree = Tree::of_value(&value, &source, false);
    tree.blaze(leads_to_placement);
    if let Some(root) = tree.root() {
        read_components(root, rows, settings, object);
    }
}

fn read_components(root: Node, rows: &[&Row], settings: &Settings, object: &mut Object) {
    if object.resource.is_none() {
        search::components(root, Holder::values(""), settings, object);
    } else if object.workloads.is_empty() {
        for row in rows {
            operated::read(Pods { root, path: "", row, shape: Shape::Operated }, settings, object);
        }
        // A row that is about something else than pods says that the kind has none.
        let may_have_more = rows.iter().all(|row| !row.complete && !row.makes_surroundings() && row.is_about_pods());
        if let Some(values) = root.at("spec.values") {
            let (has_gap, has_defaults) = (root.at("spec.valuesFrom").is_some(), root.is_true_at("spec.hasDefaults"));
            search::components(
                values,
                Holder { has_gap, has_defaults, ..Holder::values("spec.values") },
                settings,
                object,
            );
        } else if may_have_more {
            let parts = root.pairs().into_iter().filter(|pair| !matches!(pair.name(), "metadata" | "status"));
            for Pair { key, value, .. } in parts.filter(|pair| pair.value.is_on_trail()) {
                search::components(
                    value,
                    Holder { shape: Shape::Operated, ..Holder::values(key.text()) },
                    settings,
                    object,
                );
            }
        }
        let namespace =
            root.text_at("spec.targetNamespace").or_else(|| root.text_at("metadata.namespace")).map(Str::from);
        for component in &mut object.components {
            component.spec.namespace.clone_from(&namespace);
        }
    }
}
