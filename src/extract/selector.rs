//! How a pod chooses its nodes.

use super::Shape;
use super::condition::{holds_placeholder, is_placeholder, open_key};
use crate::kube::{Labels, Relation, Requirement, Selector, Str, Term, keys};
use crate::source::Span;
use crate::syntax::yaml::template::has_placeholder;
use crate::syntax::yaml::{Node, Pair};

pub(crate) const REQUIRED_AFFINITY: &str = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution";
/// The keys of a `nodeSelector` that is more than a map of labels.
const STRUCTURED: [&str; 3] = ["matchLabels", "matchExpressions", "nodeSelectorTerms"];

/// A requirement with an unknown operator matches no node.
pub(super) fn requirement(node: Node, named: fn(&str) -> Option<Relation>) -> Requirement {
    let key = node.text_at("key").unwrap_or_default().into();
    match node.text_at("operator").and_then(named) {
        Some(relation) => {
            Requirement { key, relation, values: node.items_at("values").map(|value| value.text().into()).collect() }
        }
        None => Requirement { key, relation: Relation::In, values: Vec::new() },
    }
}

pub(super) fn node_selector(map: Option<Node>) -> Vec<Requirement> {
    let labels: Labels = selected_labels(map).map(|pair| (pair.name().into(), pair.value.text().into())).collect();
    let requirement = |(key, value): (&Str, &Str)| {
        if keys::is_topology_label(key) && has_placeholder(value) {
            any_zone(key)
        } else {
            Requirement::equal(key, value)
        }
    };
    labels.iter().map(requirement).collect()
}

/// Stands for a zone that is not known.
fn any_zone(key: &str) -> Requirement {
    Requirement { key: key.into(), relation: Relation::Exists, values: Vec::new() }
}

/// The key of an expression such as `{key: topology.kubernetes.io/zone, operator: In, values: [$ZONE]}`.
fn unknown_zone(expression: Node<'_>) -> Option<&str> {
    let is_unknown =
        expression.text_at("operator") == Some("In") && expression.get("values").is_some_and(holds_placeholder);
    expression.text_at("key").filter(|key| is_unknown && keys::is_topology_label(key) && !has_placeholder(key))
}

/// Whether a placeholder in `node` hides which pools are selected. One in a preference does not, and neither does one for a
/// zone, if the selector also `names_pool`.
fn hides_selection(node: Node, names_pool: bool) -> bool {
    let hides = |pair: Pair| {
        let is_harmless =
            pair.name().starts_with("preferredDuring") || names_pool && keys::is_topology_label(pair.name());
        is_placeholder(pair.key) || !is_harmless && hides_selection(pair.value, names_pool)
    };
    if names_pool && unknown_zone(node).is_some() {
        return false;
    }
    is_placeholder(node)
        || node.items().any(|item| hides_selection(item, names_pool))
        || node.written_pairs().any(hides)
}

/// A null removes its key: in Helm values, in a patch, and under `kubectl apply`.
fn selected_labels(map: Option<Node<'_>>) -> impl Iterator<Item = Pair<'_>> {
    map.into_iter().flat_map(Node::written_pairs).filter(|pair| !pair.value.is_null())
}

/// Whether a `nodeSelector` is a label selector or a list of terms, as some operators take.
pub(super) fn is_structured(selector: Node) -> bool {
    STRUCTURED.iter().any(|key| selector.pair(key).is_some())
}

/// What a pod spec, or a component, says of its nodes.
pub(super) struct NodeChoice {
    pub selector: Selector,
    /// Where it asks for each label.
    pub places: Vec<(Str, Span)>,
    /// It holds a placeholder, or has a shape that is not known.
    pub is_open: bool,
}

/// A component may also have a label selector, `key=value` text, or a `nodeAffinity` with no `affinity` around it.
pub(super) fn read(pod: Node, shape: Shape) -> NodeChoice {
    let of_component = |key| if shape == Shape::Pod { None } else { pod.get(key) };
    let written = pod.get("nodeSelector").or_else(|| of_component("node_selector"));
    let structured = written.filter(|written| shape != Shape::Pod && is_structured(*written));
    let text = written.filter(|written| shape != Shape::Pod && is_label_text(written.text()));
    let plain = if let Some(structured) = structured {
        structured.get("matchLabels")
    } else {
        written.filter(|_| text.is_none())
    };
    let affinity = pod.at("affinity.nodeAffinity").or_else(|| of_component("nodeAffinity"));
    let required = affinity.and_then(|affinity| affinity.get("requiredDuringSchedulingIgnoredDuringExecution"));
    let required = required.or(structured.filter(|structured| structured.get("nodeSelectorTerms").is_some()));

    let terms = || required.into_iter().flat_map(|required| required.items_at("nodeSelectorTerms"));
    let expression = |item: Node| unknown_zone(item).map_or_else(|| requirement(item, Relation::named), any_zone);
    let requirements = |map: Node, key| map.items_at(key).map(expression).collect();
    let term =
        |term: Node| Term { labels: requirements(term, "matchExpressions"), names: requirements(term, "matchFields") };
    let mut selector = Selector { labels: node_selector(plain), terms: required.map(|_| terms().map(term).collect()) };
    selector.labels.extend(structured.into_iter().flat_map(|map| -> Vec<_> { requirements(map, "matchExpressions") }));

    let expressions = terms().chain(structured).flat_map(|term| term.items_at("matchExpressions"));
    let keys = selected_labels(plain).map(|pair| pair.key).chain(expressions.filter_map(|one| one.get("key")));
    let mut places: Vec<_> = keys.map(|key| (key.text().into(), key.span())).collect();
    if let Some(text) = text {
        for (key, value) in text.text().split([',', ' ']).filter_map(|label| label.split_once('=')) {
            selector.labels.push(Requirement::equal(key, value));
            places.push((key.into(), text.span()));
        }
    }
    let names_pool = selector.always(|label| {
        label.needs_label() && !keys::is_topology_label(&label.key) && !keys::is_platform_label(&label.key)
    });
    let is_open =
        [pod.get("nodeName"), written, affinity].into_iter().flatten().any(|node| hides_selection(node, names_pool))
            || [Some(pod), pod.get("affinity")].into_iter().flatten().any(|map| open_key(map).is_some())
            || selected_labels(plain).any(|pair| !pair.value.is_empty())
            || [plain, pod.get("affinity"), affinity].into_iter().flatten().any(|value| !value.is_map());
    NodeChoice { selector, places, is_open }
}

/// `disk=ssd,zone=a`, and no expression such as `disk!=ssd` or `disk == 'ssd'`.
fn is_label_text(text: &str) -> bool {
    let is_word = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
    let is_label = |label: &str| {
        label.split_once('=').is_some_and(|(key, value)| !key.is_empty() && is_word(key) && is_word(value))
    };
    text.contains('=') && text.split([',', ' ']).filter(|label| !label.is_empty()).all(is_label)
}
