//! The paths of the kind table: keys joined by dots, `[]` for each item, `[name=x]` for some, `*` for each key.

use crate::source::Span;
use crate::syntax::yaml::{Node, Pair};

/// A map's entry that a path leads to.
#[derive(Clone)]
pub(super) struct Hit<'t> {
    pub map: Node<'t>,
    pub pair: Pair<'t>,
    /// With the real keys and positions.
    pub path: String,
    /// Each place of its key, if that is written more than once.
    pub repeated: Vec<Span>,
}

pub(crate) fn join(path: &str, key: &str) -> String {
    [path, if path.is_empty() { "" } else { "." }, key].concat()
}

/// The path of the map that holds the last key.
pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(parent, _)| parent)
}

/// Whether the real path `inner` is `outer`, or below it.
pub(crate) fn is_within(inner: &str, outer: &str) -> bool {
    outer.is_empty() || inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// The entries at `pattern`, whose last step is a key.
pub(super) fn entries<'t>(root: Node<'t>, pattern: &str) -> Vec<Hit<'t>> {
    let (parents, key) = pattern.rsplit_once('.').unwrap_or(("", pattern));
    let hit = |(map, path): (Node<'t>, String)| {
        let pair = map.pair(key)?;
        let is_repeated = map.written_pairs().filter(|other| other.name() == key).nth(1).is_some();
        let repeated = if is_repeated { map.repeated_keys().remove(key) } else { None };
        Some(Hit { map, pair, path: join(&path, key), repeated: repeated.unwrap_or_default() })
    };
    nodes(root, parents).into_iter().filter_map(hit).collect()
}

/// The nodes at `pattern`, each with its real path.
pub(super) fn nodes<'t>(root: Node<'t>, pattern: &str) -> Vec<(Node<'t>, String)> {
    let mut found = vec![(root, String::new())];
    for step in pattern.split(['.']).filter(|step| !step.is_empty()) {
        let (key, filter) = step.split_once(['[']).map_or((step, None), |(key, rest)| (key, rest.strip_suffix(']')));
        let mut next = Vec::new();
        for (node, path) in found {
            let pairs = if key == "*" { node.pairs() } else { node.pair(key).into_iter().collect() };
            for pair in pairs {
                let path = join(&path, pair.name());
                let Some(filter) = filter else {
                    next.push((pair.value, path));
                    continue;
                };
                let wanted = |item: &Node| filter.split_once('=').is_none_or(|(key, is)| item.text_at(key) == Some(is));
                let items = pair.value.items().enumerate().filter(|(_, item)| wanted(item));
                next.extend(items.map(|(at, item)| (item, format!("{path}[{at}]"))));
            }
        }
        found = next;
    }
    found
}

/// A name that a document must hold for `pattern` to lead anywhere: the value that it picks items by, or its last key.
pub(super) fn telling_name(pattern: &str) -> &str {
    let picked = pattern.rsplit_once('=').and_then(|(_, rest)| rest.split(']').next());
    picked.or_else(|| pattern.rsplit('.').next()).unwrap_or(pattern).trim_end_matches("[]")
}

/// Whether the steps of a JSON pointer are a path that `pattern` leads along.
pub(super) fn fits_pointer(pattern: &str, steps: &[&str]) -> bool {
    let mut steps = steps.iter();
    let takes = |step: &str| {
        let (key, is_list) = step.strip_suffix("[]").map_or((step, false), |key| (key, true));
        steps.next().is_some_and(|own| key == "*" || key == *own) && (!is_list || steps.next().is_some())
    };
    pattern.split('.').all(takes) && steps.next().is_none()
}

/// How many keys a pattern and a real path have in common.
pub(crate) fn common_steps(pattern: &str, path: &str) -> usize {
    let keys =
        |path: &str| path.split('.').filter_map(|step| step.split('[').next()).map(str::to_owned).collect::<Vec<_>>();
    let own = keys(path);
    keys(pattern).iter().filter(|key| own.contains(key)).count()
}
