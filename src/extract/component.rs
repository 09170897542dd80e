//! The components of Helm values and of operators' resources: maps that say where some pods may run.

use super::names::is_list_name;
use super::{List, Object, Workload, path, pod};
use crate::config::kinds::{Effects, Row};
use crate::syntax::yaml::Node;

/// Whether a key of this name makes a component of its map, even with no tolerations.
pub(super) fn is_selecting(name: &str) -> bool {
    matches!(name, "nodeSelector" | "affinity")
}

/// Adds to `object`, whose lists have been read, each component in the values at `path`.
pub(super) fn read_values(values: Node, path: &str, object: &mut Object) {
    let mut maps = Vec::new();
    find(values, path.to_owned(), &mut maps);
    read(maps, &path::join(path, "global"), object);
}

/// The same for the maps in which the rows of a kind expect tolerations.
pub(super) fn read_resource(root: Node, rows: &[&Row], object: &mut Object) {
    let patterns = rows.iter().filter(|row| row.effects != Effects::Device).flat_map(|row| &row.tolerations);
    let parents = patterns.filter_map(|pattern| pattern.strip_suffix(".tolerations"));
    let maps = parents.flat_map(|parent| path::nodes(root, parent)).filter(|(map, _)| is_component(*map));
    read(maps.collect(), "global", object);
}

fn is_component(map: Node) -> bool {
    map.written_pairs()
        .any(|pair| (is_selecting(pair.name()) || pair.name() == "tolerations") && !pair.value.is_empty())
}

fn find<'t>(node: Node<'t>, path: String, maps: &mut Vec<(Node<'t>, String)>) {
    if node.text_at("enabled") == Some("false") {
        return;
    }
    for (at, item) in node.items().enumerate().filter(|(_, item)| item.is_map()) {
        find(item, format!("{path}[{at}]"), maps);
    }
    let may_hold_more = |name: &str| !is_selecting(name) && !is_list_name(name);
    for pair in node.pairs().into_iter().filter(|pair| may_hold_more(pair.name())) {
        if pair.value.is_map() || pair.value.is_list() {
            find(pair.value, path::join(&path, pair.name()), maps);
        }
    }
    if is_component(node) {
        maps.push((node, path));
    }
}

fn read(maps: Vec<(Node, String)>, global: &str, object: &mut Object) {
    if maps.len() > MAX_COMPONENTS {
        return;
    }
    for (map, path) in maps {
        let mut component = pod::of_spec(map, path, object);
        let own = object.list_of(&component);
        // What stands there is a template or has a shape of the chart's own.
        if own.is_none() && map.get("tolerations").is_some() {
            continue;
        }
        let has_own = own.is_some_and(|list| !list.entries.is_empty());
        let others = object.pod_lists().filter(|list| own.is_none_or(|own| own.key != list.key));
        let more: Vec<_> = others
            .filter(|list| list.parent() == component.path || !has_own && may_stand_in(list, &component, global))
            .flat_map(List::widest)
            .collect();
        if !more.is_empty() {
            component.widest = Some([&component.widest_spec().tolerations[..], &more].concat());
        }
        object.components.push(component);
    }
}

/// Each component is compared with each list, so a document with more than this is taken for data.
const MAX_COMPONENTS: usize = 1000;

/// Whether a chart may give `component` the tolerations of `list`: one above it, below it or under `global`.
fn may_stand_in(list: &List, component: &Workload, global: &str) -> bool {
    let is_within = |inner: &str, outer: &str| {
        outer.is_empty()
            || inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    let (own, its) = (component.path.as_str(), list.parent());
    is_within(own, its) || is_within(its, own) || is_within(its, global) || is_within(own, global)
}
