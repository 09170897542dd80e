//! The components of Helm values: maps that say where some pods may run.

use std::collections::HashSet;

use super::condition::{is_placeholder, open_key};
use super::names::is_list_name;
use super::{List, Object, Shape, Workload, path, pod};
use crate::config::Settings;
use crate::kube::Controller;
use crate::syntax::yaml::Node;

/// Each component is compared with each list, so a document with more than this is taken for data.
pub(crate) const MAX_COMPONENTS: usize = 1000;

/// Whether a key of this name makes a component of its map, even with no tolerations.
pub(super) fn is_selecting(name: &str) -> bool {
    matches!(name, "nodeSelector" | "affinity")
}

pub(super) fn is_component(map: Node) -> bool {
    map.get(AGENT_MARK).is_some()
        || map
            .written_pairs()
            .any(|pair| (is_selecting(pair.name()) || pair.name() == "tolerations") && !pair.value.is_empty())
}

/// The paths that `agents:` marks in `object`, whose values start at `top`.
pub(super) fn agents(top: &str, settings: &Settings, object: &Object) -> Vec<String> {
    let chosen = settings.agents.iter().filter(|agent| agent.matches(object.trial(settings)));
    chosen.map(|agent| if agent.values.is_empty() { top.to_owned() } else { path::join(top, &agent.values) }).collect()
}

/// Adds to `object`, whose lists have been read, each component in the values at `top`. With `is_layered`, its release
/// has other values too.
pub(super) fn read(values: Node, top: &str, is_layered: bool, settings: &Settings, object: &mut Object) {
    let (agents, mut maps) = (agents(top, settings, object), Vec::new());
    find(values, top.to_owned(), values.get("global").is_some_and(is_open), &agents, &mut maps);
    if maps.len() > MAX_COMPONENTS {
        object.has_too_many_components = true;
        return;
    }
    let global = path::join(top, "global");
    // Who adds to the chart's own tolerations knows that it has some.
    let adds_to_defaults = object.pod_lists().any(|list| {
        ["extraTolerations", "additionalTolerations"].iter().any(|name| list.path.ends_with(name))
            && !list.entries.is_empty()
    });
    for Found { map, path, is_open } in maps {
        let controller = if agents.contains(&path) || map.get(AGENT_MARK).is_some() {
            Controller::DaemonSet
        } else {
            Controller::Unknown
        };
        let mut component = of_map(map, path, Shape::Values, controller, object);
        let own = object.list_of(&component);
        let has_own = own.is_some_and(|list| !list.entries.is_empty());
        for list in object.pod_lists().filter(|list| own.is_none_or(|own| own.key != list.key)) {
            if list.parent() == component.path || !has_own && may_stand_in(list, &component, &global) {
                component.inherit(list);
            }
        }
        if is_open || (is_layered || adds_to_defaults) && !has_own {
            component.may_tolerate_anything();
        }
        object.components.push(component);
    }
}

/// What the map at `path` says by itself.
pub(super) fn of_map(map: Node, path: String, shape: Shape, controller: Controller, object: &Object) -> Workload {
    let head = map.written_pairs().min_by_key(|pair| !is_selecting(pair.name())).map(|pair| pair.key.span());
    let mut workload = Workload { shape, head: head.or(Some(map.span())), ..pod::of_spec(map, path, object) };
    workload.spec.controller = controller;
    // What stands there is a template or has a shape of the chart's own.
    if workload.list.is_none() && map.get("tolerations").is_some() {
        workload.may_tolerate_anything();
    }
    workload
}

struct Found<'t> {
    map: Node<'t>,
    path: String,
    /// Something unknown above it may give it tolerations.
    is_open: bool,
}

/// Whether a map, or its tolerations, may hold more than is written.
fn is_open(map: Node) -> bool {
    let is_unknown = |list: Node| is_placeholder(list) || list.items().any(is_placeholder);
    is_placeholder(map) || open_key(map).is_some() || map.get("tolerations").is_some_and(is_unknown)
}

fn find<'t>(node: Node<'t>, path: String, is_under_open: bool, agents: &[String], maps: &mut Vec<Found<'t>>) {
    if agents.is_empty() && !node.is_on_trail() || node.text_at("enabled") == Some("false") {
        return;
    }
    let is_open = is_under_open || is_open(node);
    if is_component(node) || node.is_map() && agents.contains(&path) {
        maps.push(Found { map: node, path: path.clone(), is_open });
    }
    for (at, item) in node.items().enumerate().filter(|(_, item)| item.is_map()) {
        find(item, format!("{path}[{at}]"), is_open, agents, maps);
    }
    let switches = node.written_pairs().filter(|pair| pair.value.text() == "false");
    let switched_off: HashSet<_> = switches.filter_map(|pair| pair.name().strip_suffix("Enabled")).collect();
    let may_hold_more = |name: &str| !is_selecting(name) && !is_list_name(name);
    for pair in node.pairs().into_iter().filter(|pair| may_hold_more(pair.name())) {
        let may_have_some = pair.value.is_on_trail() || !agents.is_empty();
        if (pair.value.is_map() || pair.value.is_list()) && may_have_some && !switched_off.contains(pair.name()) {
            find(pair.value, path::join(&path, pair.name()), is_open, agents, maps);
        }
    }
}

/// Whether a chart may give `component` the tolerations of `list`: one above it, below it or under `global`.
fn may_stand_in(list: &List, component: &Workload, global: &str) -> bool {
    let (own, its) = (component.path.as_str(), list.parent());
    let pairs = [(own, its), (its, own), (its, global), (own, global)];
    pairs.iter().any(|(inner, outer)| path::is_within(inner, outer))
}

/// The key that a release gives to a map of its values which says that it is a DaemonSet.
pub(crate) const AGENT_MARK: &str = "taintlint/agent";
