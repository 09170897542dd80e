//! The pods that an operator makes of its resource.

use super::component::{self, MAX_COMPONENTS, is_component};
use super::{List, Object, Shape, Trust, Workload, path};
use crate::config::Settings;
use crate::config::kinds::{Effects, Row};
use crate::kube::{Controller, Selector};
use crate::syntax::yaml::Node;

/// A map, and its path.
type Map<'t> = (Node<'t>, String);

/// Adds to `object`, whose lists have been read, its pods. Where its row does not say which there are, each map that
/// holds tolerations or a selector in the expected place is one, of a kind that is not known.
pub(super) fn read(root: Node, row: &Row, settings: &Settings, object: &mut Object) {
    if row.effects == Effects::Device || !row.taints.is_empty() {
        return;
    }
    let maps = |patterns: Vec<&str>| -> Vec<Map> {
        patterns.into_iter().flat_map(|pattern| path::nodes(root, pattern)).filter(|(map, _)| map.is_map()).collect()
    };
    let holders = maps(row.tolerations.iter().filter_map(|pattern| pattern.strip_suffix(".tolerations")).collect());
    let shared = maps(row.shared.iter().map(String::as_str).collect());
    let (mut pods, controller) = if row.pods.is_empty() {
        (holders.iter().filter(|(map, _)| is_component(*map)).cloned().collect(), Controller::Unknown)
    } else {
        (maps(row.pods.iter().map(String::as_str).collect()), row.controller)
    };
    pods.retain(|(map, _)| row.pod_keys.is_empty() || row.pod_keys.iter().any(|key| map.get(key).is_some()));
    if pods.is_empty() {
        pods.extend(shared.iter().find(|(map, _)| is_component(*map)).cloned());
    }
    if pods.len().max(holders.len()) > MAX_COMPONENTS {
        object.has_too_many_components = true;
        return;
    }
    let agents = component::agents("", settings, object);
    for pod in &pods {
        let is_agent = agents.iter().any(|agent| path::is_within(&pod.1, agent));
        let controller = if is_agent { Controller::DaemonSet } else { controller };
        let is_own = |(_, path): &&Map| *path == pod.1 || !row.pods.is_empty() && path::is_within(path, &pod.1);
        let own: Vec<_> =
            holders.iter().filter(is_own).filter(|(_, path)| *path == pod.1 || !is_among(path, &shared)).collect();
        let read = |(map, path): &Map| component::of_map(*map, path.clone(), Shape::Operated, controller, object);
        let layers = if own.is_empty() { vec![read(pod)] } else { own.into_iter().map(read).collect() };
        let mut workload = merged(layers, shared.iter().filter(|map| map.1 != pod.1).map(read).collect(), object);
        // Such as one in a string that patches the pod.
        let is_loose = |list: &&List| list.dialect.trust == Trust::Lenient && !is_among(list.parent(), &holders);
        for list in object.pod_lists().filter(is_loose) {
            workload.inherit(list);
        }
        object.components.push(workload);
    }
}

fn is_among(path: &str, maps: &[Map]) -> bool {
    maps.iter().any(|(_, own)| own == path)
}

/// One pod of its `own` maps, of which there is at least one, and of those that all pods share.
fn merged(mut own: Vec<Workload>, shared: Vec<Workload>, object: &Object) -> Workload {
    let mut pod = own.remove(own.iter().position(|layer| layer.list.is_some()).unwrap_or(0));
    let has_own = object.list_of(&pod).is_some_and(|list| !list.entries.is_empty());
    let stand_ins = if has_own { &[] } else { &shared[..] };
    for layer in own.iter().chain(stand_ins) {
        match object.list_of(layer) {
            Some(list) => pod.inherit(list),
            None if layer.widest.is_some() => pod.may_tolerate_anything(),
            None => {}
        }
    }
    let selects = |layer: &Workload| layer.spec.selector != Selector::default() || layer.has_open_selector;
    if !selects(&pod)
        && let Some(layer) = own.into_iter().chain(shared).find(selects)
    {
        (pod.spec.selector, pod.selecting) = (layer.spec.selector, layer.selecting);
        pod.has_open_selector = layer.has_open_selector;
    }
    pod
}
