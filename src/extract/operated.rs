//! The pods that a row names: those that an operator makes of its resource, or a program of its configuration.

use super::component::{self, MAX_COMPONENTS, is_component};
use super::condition::Viewpoint;
use super::{Duty, List, Object, Shape, Trust, Workload, path};
use crate::config::Settings;
use crate::config::kinds::{Effects, Joined, Row};
use crate::kube::{Controller, Selector, Str, Toleration};
use crate::syntax::yaml::Node;

/// A row, and the map that its paths start at.
#[derive(Clone, Copy)]
pub(super) struct Pods<'a> {
    pub root: Node<'a>,
    pub path: &'a str,
    pub row: &'a Row,
    pub shape: Shape,
}

/// A map that has a say in some pods.
#[derive(Clone)]
struct Layer<'a> {
    map: Node<'a>,
    path: String,
    list_name: &'a str,
}

/// Adds its pods to `object`, whose lists have been read. Where the row does not say which there are, each map that
/// holds tolerations or a selector in the expected place is one, of a kind that is not known. Returns the paths of the
/// maps that it has used.
pub(super) fn read(pods: Pods, settings: &Settings, object: &mut Object) -> Vec<String> {
    let row = pods.row;
    if row.effects == Effects::Device || !row.taints.is_empty() {
        return Vec::new();
    }
    let split = |pattern| str::rsplit_once(pattern, '.').unwrap_or(("", pattern));
    let lists = row.tolerations.iter().map(|pattern| split(pattern));
    let lists = lists.filter(|(_, name)| *name == "tolerations" || !row.pods.is_empty());
    let holders: Vec<_> = lists.flat_map(|(pattern, name)| pods.layers(pattern, name)).collect();
    let at = |patterns: &[String]| -> Vec<_> {
        let layers = patterns.iter().flat_map(|pattern| pods.layers(pattern, "tolerations"));
        layers.map(|layer| holders.iter().find(|holder| holder.path == layer.path).cloned().unwrap_or(layer)).collect()
    };
    let shared = at(&row.shared);
    let mut maps = if row.pods.is_empty() {
        holders.iter().filter(|holder| is_component(holder.map)).cloned().collect()
    } else {
        at(&row.pods)
    };
    maps.retain(|pod| row.pod_keys.is_empty() || row.pod_keys.iter().any(|key| pod.map.get(key).is_some()));
    // A pod that the resource does not mention is made all the same.
    let implied = row.implied_by.as_ref().filter(|_| maps.is_empty()).and_then(|by| pods.layers(by, "").pop());
    if maps.is_empty() && row.title.is_none() && row.implied_by.is_none() {
        maps.extend(shared.iter().find(|layer| is_component(layer.map)).cloned());
    }
    if maps.len().max(holders.len()) > MAX_COMPONENTS {
        object.has_too_many_components = true;
        return Vec::new();
    }

    let agents = component::agents("", settings, object);
    let mut made = Vec::new();
    for pod in &maps {
        let is_own = |holder: &&Layer| {
            let is_shared = shared.iter().any(|layer| layer.path == holder.path);
            holder.path != pod.path && !row.pods.is_empty() && path::is_within(&holder.path, &pod.path) && !is_shared
        };
        let mut own: Vec<_> = holders.iter().filter(is_own).map(|layer| pods.read(layer, object)).collect();
        own.insert(
            if holders.iter().any(|holder| holder.path == pod.path) { 0 } else { own.len() },
            pods.read(pod, object),
        );
        made.push((pod.clone(), own));
    }
    if let (Some(beside), Some(pattern)) = (implied, row.pods.first()) {
        let head = Some(beside.map.written_pairs().next().map_or(beside.map.span(), |pair| pair.key.span()));
        let pod = Workload { shape: pods.shape, head, path: path::join(pods.path, pattern), ..Workload::default() };
        made.push((Layer { path: pod.path.clone(), ..beside }, vec![pod]));
    }
    for (pod, own) in made {
        let around = shared.iter().filter(|layer| layer.path != pod.path && is_for(&layer.path, &pod.path));
        let mut workload = pods.merged(own, around.map(|layer| pods.read(layer, object)).collect(), object);
        pods.describe(&mut workload, &pod, object);
        if agents.iter().any(|agent| path::is_within(&pod.path, agent)) {
            workload.spec.controller = Controller::DaemonSet;
        }
        // Such as one in a string that patches the pod.
        let is_loose = |list: &&List| {
            list.dialect.trust == Trust::Lenient && holders.iter().all(|holder| holder.path != list.parent())
        };
        for list in object.pod_lists().filter(is_loose).filter(|_| row.title.is_none()) {
            workload.inherit(list);
        }
        object.components.push(workload);
    }
    [maps, holders, shared].into_iter().flatten().map(|layer| layer.path).collect()
}

/// What stands in an item of a list is shared only within that item.
fn is_for(shared: &str, pod: &str) -> bool {
    shared.rfind(']').is_none_or(|end| pod.starts_with(&shared[..=end]))
}

impl<'a> Pods<'a> {
    fn layers(self, pattern: &str, list_name: &'a str) -> Vec<Layer<'a>> {
        let maps = path::nodes(self.root, pattern).into_iter().filter(|(map, _)| map.is_map());
        let whole = |path: String| if path.is_empty() { self.path.to_owned() } else { path::join(self.path, &path) };
        maps.map(|(map, path)| Layer { map, path: whole(path), list_name }).collect()
    }

    fn read(self, layer: &Layer, object: &Object) -> Workload {
        component::of_map(layer.map, layer.path.clone(), (self.shape, layer.list_name), Controller::Unknown, object)
    }

    /// One pod of its `own` maps, of which there is at least one, and of those that all pods share.
    fn merged(self, mut own: Vec<Workload>, shared: Vec<Workload>, object: &Object) -> Workload {
        let mut pod = own.remove(own.iter().position(|layer| layer.list.is_some()).unwrap_or(0));
        let has_own = object.list_of(&pod).is_some_and(|list| !list.entries.is_empty());
        let takes_shared = !has_own || self.row.joins.contains(&Joined::Tolerations);
        for layer in own.iter().chain(shared.iter().filter(|_| takes_shared)) {
            match object.list_of(layer) {
                Some(list) => pod.inherit(list),
                None if layer.widest.is_some() => pod.may_tolerate_anything(),
                None => {}
            }
        }
        if takes_shared {
            let defaults = self.row.tolerates.iter().map(|taint| match taint.value.as_str() {
                "" => Toleration::exists(&taint.key, taint.effect),
                _ => Toleration::of(taint),
            });
            pod.widest.iter_mut().for_each(|widest| widest.extend(defaults.clone()));
            pod.spec.tolerations.extend(defaults);
        }
        let selects = |layer: &Workload| layer.spec.selector != Selector::default() || layer.has_open_selector;
        for layer in own.into_iter().chain(shared).filter(selects) {
            if !selects(&pod) {
                pod.head = pod.head.filter(|_| pod.list.is_some()).or(layer.head);
                pod.take_selector(layer);
            } else if self.row.joins.contains(&Joined::Selector) {
                let Selector { labels, terms } = &mut pod.spec.selector;
                let more: Vec<_> = layer
                    .spec
                    .selector
                    .labels
                    .into_iter()
                    .filter(|new| labels.iter().all(|own| own.key != new.key))
                    .collect();
                labels.extend(more);
                *terms = terms.take().or(layer.spec.selector.terms);
                pod.selecting.extend(layer.selecting);
                pod.has_open_selector |= layer.has_open_selector;
            }
        }
        pod
    }

    /// Adds what the row says of the pod whose map is `layer`.
    fn describe(self, pod: &mut Workload, layer: &Layer, object: &Object) {
        let (row, view) = (self.row, Viewpoint { root: self.root, node: layer.map });
        if !row.pods.is_empty() {
            pod.spec.controller = row.controller;
        }
        if row.device_plugin {
            pod.duty = Some(Duty::DevicePlugin);
        }
        let peers = row.goes_with.iter().flat_map(|pattern| self.layers(pattern, "tolerations"));
        if let Some(peer) = peers.map(|peer| self.read(&peer, object)).find(|peer| !peer.selecting.is_empty()) {
            pod.take_selector(peer);
        }
        if view.any_possible(&row.open_if).is_some() {
            pod.may_tolerate_anything();
            pod.has_open_selector = true;
        }
        let server = view.first(row.server.as_slice()).map(Node::text);
        pod.server = server.filter(|server| !server.contains("kubernetes.default")).map(Str::from);
        // What tolerates a pool by default prefers it too.
        pod.prefers_nodes |= !row.tolerates.is_empty();
        pod.title = row.title.as_ref().map(|title| match self.names_of(&layer.path) {
            names if names.is_empty() => title.into(),
            names => Str::from(format!("{title} {}", names.join(", "))),
        });
    }

    /// The names of the items on the way to the pod at `path`.
    fn names_of(self, path: &str) -> Vec<&'a str> {
        let items = self.row.pods.iter().flat_map(|pattern| {
            let ends = pattern.match_indices([']', '*']).map(|(at, _)| at + 1);
            ends.flat_map(|end| self.layers(&pattern[..end], ""))
        });
        let mut names = Vec::new();
        for item in items.filter(|item| path::is_within(path, &item.path)) {
            let name = ["name", "display_name"].iter().find_map(|key| item.map.text_at(key));
            names.extend(name.filter(|name| !names.contains(name)));
        }
        names
    }
}
