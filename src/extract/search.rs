//! Searches values, custom resources and the literals of programs for components.

use foldhash::HashSet;

use super::component::{AGENT_MARK, MAX_COMPONENTS, agents, is_component, of_map};
use super::condition::{is_placeholder, open_key};
use super::names::{is_list_name, is_selecting};
use super::operated::{self, Pods};
use super::{List, Object, Shape, Workload, path, selector};
use crate::config::{Settings, kinds};
use crate::kube::Controller;
use crate::syntax::yaml::Node;

/// The endings of the kinds whose `nodeSelector` chooses nodes to configure, and places no pod.
const FOR_NODES: [&str; 16] = [
    "Advertisement",
    "Check",
    "Class",
    "Config",
    "Configuration",
    "Group",
    "IP",
    "Node",
    "Peer",
    "Policy",
    "Pool",
    "Profile",
    "Rule",
    "Selector",
    "State",
    "Volume",
];

/// Where components are looked for.
#[derive(Clone, Copy)]
pub(super) struct Holder<'a> {
    pub path: &'a str,
    pub shape: Shape,
    /// A layer of values is not known.
    pub has_gap: bool,
    /// Its chart is known to have default tolerations.
    pub has_defaults: bool,
}

impl<'a> Holder<'a> {
    pub(super) fn values(path: &'a str) -> Self {
        Self { path, shape: Shape::Values, has_gap: false, has_defaults: false }
    }
}

/// Adds to `object`, whose lists have been read, each component in `values` that it does not have yet.
pub(super) fn components(values: Node, holder: Holder, settings: &Settings, object: &mut Object) {
    let agents = agents(holder.path, settings, object);
    let mut search = Search { agents: &agents, maps: Vec::new(), named: Vec::new() };
    search.find(values, holder.path.to_owned(), values.get("global").is_some_and(is_open));
    let Search { mut maps, named, .. } = search;
    if maps.len() + named.len() > MAX_COMPONENTS {
        object.has_too_many_components = true;
        return;
    }
    let mut taken = HashSet::default();
    for (Found { map, path, is_open, .. }, row) in named {
        let pods = Pods { root: map, path: &path, row, shape: holder.shape };
        let first = object.components.len();
        taken.extend(operated::read(pods, settings, object));
        for pod in object.components[first..].iter_mut().filter(|pod| is_open || holder.has_gap && pod.list.is_none()) {
            pod.may_tolerate_anything();
        }
    }
    maps.retain(|found| !taken.contains(&found.path));
    if holder.shape == Shape::Operated {
        maps.retain(|found| places_pods(found, object));
    }

    let global = path::join(holder.path, "global");
    // Who adds to the chart's own tolerations knows that it has some.
    let adds_to_defaults = object.pod_lists().any(|list| {
        ["extraTolerations", "additionalTolerations"].iter().any(|name| list.path.ends_with(name))
            && !list.entries.is_empty()
    });
    for Found { map, path, is_open, cluster } in maps {
        let is_agent = agents.contains(&path) || map.get(AGENT_MARK).is_some();
        let controller = if is_agent { Controller::DaemonSet } else { Controller::Unknown };
        let mut component = of_map(map, path, (holder.shape, "tolerations"), controller, object);
        component.server = cluster.map(Into::into);
        let own = object.list_of(&component);
        let has_own = own.is_some_and(|list| !list.entries.is_empty());
        for list in object.pod_lists().filter(|list| own.is_none_or(|own| own.path != list.path)) {
            if list.parent() == component.path || !has_own && may_stand_in(list, &component, &global) {
                component.inherit(list);
            }
        }
        if is_open || (holder.has_gap || holder.has_defaults || adds_to_defaults) && !has_own {
            component.may_tolerate_anything();
        }
        object.components.push(component);
    }
}

/// Whether a map in a custom resource is about pods. With no tolerations, a selector may as well choose the nodes to
/// configure, as that of a MachineConfigPool or a network policy does.
fn places_pods(Found { map, path, .. }: &Found, object: &Object) -> bool {
    let kind = object.resource.as_ref().map_or("", |resource| &resource.kind);
    let speaks_of_pods = ["pod", "placement", "deployment", "daemonset", "statefulset"];
    let is_for_nodes = FOR_NODES.iter().any(|ending| kind.ends_with(ending))
        || map.get("nodeSelector").is_some_and(|selector| selector::is_structured(selector) || selector.is_list());
    let is_known =
        |pod: &Workload| path::is_within(path, &pod.path) && pod.path != "spec" || path::is_within(&pod.path, path);
    !object.components.iter().any(is_known)
        && (map.get("tolerations").is_some()
            || !is_for_nodes
            || speaks_of_pods.iter().any(|word| path.to_lowercase().contains(word)))
}

#[derive(Clone)]
struct Found<'t> {
    map: Node<'t>,
    path: String,
    /// Something unknown above it may give it tolerations.
    is_open: bool,
    /// The name beside it, as in a job of Prow: `{cluster: build, spec: {…}}`.
    cluster: Option<&'t str>,
}

struct Search<'t, 'a> {
    agents: &'a [String],
    maps: Vec<Found<'t>>,
    /// The maps that a row knows by one of their keys.
    named: Vec<(Found<'t>, &'static kinds::Row)>,
}

/// Whether a map, or its tolerations, may hold more than is written.
fn is_open(map: Node) -> bool {
    let is_unknown = |list: Node| is_placeholder(list) || list.items().any(is_placeholder);
    is_placeholder(map) || open_key(map).is_some() || map.get("tolerations").is_some_and(is_unknown)
}

impl<'t> Search<'t, '_> {
    fn find(&mut self, node: Node<'t>, path: String, is_under_open: bool) {
        if self.agents.is_empty() && !node.is_on_trail() || node.text_at("enabled") == Some("false") {
            return;
        }
        let is_open = is_under_open || is_open(node);
        let found = || Found { map: node, path: path.clone(), is_open, cluster: None };
        if is_component(node) || node.is_map() && self.agents.contains(&path) {
            self.maps.push(found());
        }
        for row in kinds::for_values().filter(|row| row.kinds.iter().any(|key| node.get(key).is_some())) {
            self.named.push((found(), row));
        }
        for (at, item) in node.items().enumerate().filter(|(_, item)| item.is_map()) {
            self.find(item, format!("{path}[{at}]"), is_open);
        }
        let switches = node.written_pairs().filter(|pair| pair.value.text() == "false");
        let switched_off: HashSet<_> = switches.filter_map(|pair| pair.name().strip_suffix("Enabled")).collect();
        // By convention, `x-defaults` only holds an anchor.
        let may_hold_more = |name: &str| {
            !is_selecting(name) && !is_list_name(name) && name != "openAPIV3Schema" && !name.starts_with("x-")
        };
        for pair in node.pairs().into_iter().filter(|pair| may_hold_more(pair.name())) {
            let may_have_some = pair.value.is_on_trail() || !self.agents.is_empty();
            if (pair.value.is_map() || pair.value.is_list()) && may_have_some && !switched_off.contains(pair.name()) {
                let first = self.maps.len();
                self.find(pair.value, path::join(&path, pair.name()), is_open);
                if pair.name() == "spec" && pair.value.get("containers").is_some() {
                    let cluster = node.text_at("cluster").filter(|name| !name.is_empty());
                    self.maps[first..].iter_mut().for_each(|found| found.cluster = cluster);
                }
            }
        }
    }
}

/// Whether a chart may give `component` the tolerations of `list`: one above it, below it or under `global`, also
/// that of its subchart.
fn may_stand_in(list: &List, component: &Workload, global: &str) -> bool {
    let (own, its) = (component.path.as_str(), list.parent());
    let pairs =
        [(own, its), (its, own), (its, global), (own, global), (own, its.strip_suffix(".global").unwrap_or(its))];
    pairs.iter().any(|(inner, outer)| path::is_within(inner, outer))
}
