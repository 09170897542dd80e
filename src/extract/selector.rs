//! How a pod chooses its nodes.

use crate::kube::{Labels, Relation, Requirement, Selector, Str, Term};
use crate::source::Span;
use crate::syntax::yaml::{Node, Pair};

pub(crate) const REQUIRED_AFFINITY: &str = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution";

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
    labels.iter().map(|(key, value)| Requirement::equal(key, value)).collect()
}

/// A null removes its key: in Helm values, in a patch, and under `kubectl apply`.
fn selected_labels(map: Option<Node<'_>>) -> impl Iterator<Item = Pair<'_>> {
    map.into_iter().flat_map(Node::written_pairs).filter(|pair| !pair.value.is_null())
}

/// The selector of a pod spec, and where it asks for each label.
pub(super) fn read(pod: Node) -> (Selector, Vec<(Str, Span)>) {
    let (plain, required) = (pod.get("nodeSelector"), pod.at(REQUIRED_AFFINITY));
    let terms = || required.into_iter().flat_map(|required| required.items_at("nodeSelectorTerms"));
    let term = |term: Node| {
        let read = |key| term.items_at(key).map(|item| requirement(item, Relation::named)).collect();
        Term { labels: read("matchExpressions"), names: read("matchFields") }
    };
    let selector = Selector { labels: node_selector(plain), terms: required.map(|_| terms().map(term).collect()) };

    let plain_keys = selected_labels(plain).map(|pair| pair.key);
    let expressions = terms().flat_map(|term| term.items_at("matchExpressions"));
    let keys = plain_keys.chain(expressions.filter_map(|expression| expression.get("key")));
    (selector, keys.map(|key| (key.text().into(), key.span())).collect())
}
