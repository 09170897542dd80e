//! Components: the maps in Helm values, in custom resources and in programs that say where some pods may run.

use super::names::is_selecting;
use super::{Object, Shape, Workload, path, pod};
use crate::config::Settings;
use crate::kube::Controller;
use crate::syntax::yaml::Node;

/// Each component is compared with each list, so a document with more than this is taken for data.
pub(crate) const MAX_COMPONENTS: usize = 1000;
/// The key that a release gives to a map of its values which says that it is a DaemonSet.
pub(crate) const AGENT_MARK: &str = "taintlint/agent";

pub(super) fn is_component(map: Node) -> bool {
    let places = |name: &str| is_selecting(name) || name == "tolerations";
    map.get(AGENT_MARK).is_some()
        || map.written_pairs().any(|pair| {
            places(pair.name()) && !pair.value.is_empty()
                || pair.name() == "nodeSelector" && pair.value.text().contains('=')
        })
}

/// The paths that `agents:` marks in `object`, whose values start at `top`.
pub(super) fn agents(top: &str, settings: &Settings, object: &Object) -> Vec<String> {
    let chosen = settings.agents.iter().filter(|agent| agent.matches(object.trial(settings)));
    chosen.map(|agent| if agent.values.is_empty() { top.to_owned() } else { path::join(top, &agent.values) }).collect()
}

/// What the map at `path` says by itself. Its tolerations are under `list_name`.
pub(super) fn of_map(
    map: Node,
    path: String,
    (shape, list_name): (Shape, &str),
    controller: Controller,
    object: &Object,
) -> Workload {
    let head = map.written_pairs().min_by_key(|pair| !is_selecting(pair.name())).map(|pair| pair.key.span());
    let mut workload =
        Workload { head: head.or(Some(map.span())), ..pod::of_spec(map, path, (shape, list_name), object) };
    workload.spec.controller = controller;
    // What stands there is a template or has a shape of the chart's own.
    if workload.list.is_none() && map.get(list_name).is_some() {
        workload.may_tolerate_anything();
    }
    workload
}
