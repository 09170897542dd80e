//! Looks up the paths of a pool's row, in a document of which parts may not be filled in.

use super::path;
use crate::config::kinds::Conditions;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::template::has_placeholder;

/// A pool or a cluster, and the object that it stands in.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint<'t> {
    pub root: Node<'t>,
    pub node: Node<'t>,
}

/// Whether a condition holds.
#[derive(Clone, Copy)]
pub(super) enum Truth<'t> {
    /// By this value.
    Holds(Node<'t>),
    /// It depends on this placeholder.
    Unknown(Node<'t>),
    Fails,
}

pub(super) fn is_placeholder(node: Node) -> bool {
    has_placeholder(node.text())
}

/// A key that is a placeholder, so that the map may have any others.
pub(super) fn open_key(map: Node<'_>) -> Option<&str> {
    map.written_pairs().map(|pair| pair.name()).find(|name| has_placeholder(name))
}

/// Whether a placeholder stands anywhere in `node`.
pub(super) fn holds_placeholder(node: Node) -> bool {
    let mut inner = node.items().chain(node.written_pairs().flat_map(|pair| [pair.key, pair.value]));
    is_placeholder(node) || inner.any(holds_placeholder)
}

impl<'t> Viewpoint<'t> {
    /// The values at `pattern`, and the placeholders that stand in its way.
    pub(super) fn all(self, pattern: &str) -> Vec<Node<'t>> {
        let (start, pattern) = pattern.strip_prefix('/').map_or((self.node, pattern), |rest| (self.root, rest));
        let at = |pattern| path::nodes(start, pattern).into_iter().map(|(node, _)| node);
        let on_the_way = pattern.match_indices(['.', '[']).flat_map(|(end, _)| at(&pattern[..end]));
        on_the_way.filter(|node| is_placeholder(*node)).chain(at(pattern).filter(|node| !node.is_null())).collect()
    }

    pub(super) fn all_of(self, patterns: &[String]) -> Vec<Node<'t>> {
        patterns.iter().flat_map(|pattern| self.all(pattern)).collect()
    }

    /// The first scalar at any of `patterns`.
    pub(super) fn first(self, patterns: &[String]) -> Option<Node<'t>> {
        patterns.iter().flat_map(|pattern| self.all(pattern)).find(|node| !node.text().is_empty())
    }

    /// Each condition by its path.
    pub(super) fn test<'c>(self, conditions: &'c Conditions) -> impl Iterator<Item = (&'c str, Truth<'t>)> {
        conditions.iter().map(move |(pattern, wanted)| {
            let (unknown, known): (Vec<_>, Vec<_>) =
                self.all(pattern).into_iter().partition(|node| is_placeholder(*node));
            let truth = match known.into_iter().find(|node| matches(*node, wanted)) {
                Some(node) => Truth::Holds(node),
                None => unknown.first().map_or(Truth::Fails, |node| Truth::Unknown(*node)),
            };
            (pattern.trim_start_matches('/'), truth)
        })
    }

    /// The path of the first condition that may hold.
    pub(super) fn any_possible(self, conditions: &Conditions) -> Option<&str> {
        self.test(conditions).find(|(_, truth)| !matches!(truth, Truth::Fails)).map(|(path, _)| path)
    }
}

fn matches(node: Node, wanted: &str) -> bool {
    let text = node.text().to_lowercase();
    if wanted == "*" {
        return !node.is_empty() || !matches!(text.as_str(), "" | "false");
    }
    wanted.to_lowercase().split('|').any(|choice| match (choice.strip_prefix('*'), choice.strip_suffix('*')) {
        (Some(_), Some(_)) => text.contains(choice.trim_matches('*')),
        (Some(end), None) => text.ends_with(end),
        (None, Some(start)) => text.starts_with(start),
        (None, None) => text == choice,
    })
}
