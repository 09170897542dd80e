//! The pods that a program starts in another cluster than its own, as Jenkins does in a cloud with a `serverUrl`,
//! and Prow for a job with a `cluster`.

use std::sync::Arc;

use super::{Build, Output};
use crate::extract::{Object, Workload, path};

/// Gives them outputs of their own, so that they get destinations of their own.
pub(crate) fn set_apart(build: &mut Arc<Build>) {
    let has_some = |output: &Output| {
        output.facts.objects.iter().flat_map(|object| &object.components).any(|pod| pod.server.is_some())
    };
    if !build.outputs.iter().any(has_some) {
        return;
    }
    let mut apart = Vec::new();
    let outputs = &mut Arc::make_mut(build).outputs;
    for output in outputs.iter_mut().filter(|output| has_some(output)) {
        let mut rest = Vec::new();
        for object in &output.facts.objects {
            let (remote, local): (Vec<_>, Vec<_>) =
                object.components.iter().cloned().partition(|pod| pod.server.is_some());
            rest.push(part_of(object, local, |list| !remote.iter().any(|pod| is_of(pod, list))));
            let go_together = |one: &Workload, other: &Workload| {
                one.server == other.server && one.spec.tolerations == other.spec.tolerations
            };
            for pods in remote.chunk_by(go_together) {
                let own = part_of(object, pods.to_vec(), |list| pods.iter().any(|pod| is_of(pod, list)));
                let mut own_output = output.clone();
                own_output.facts = Arc::new(output.facts.with_objects(vec![own]));
                apart.push(own_output);
            }
        }
        output.facts = Arc::new(output.facts.with_objects(rest));
    }
    outputs.append(&mut apart);
}

fn is_of(pod: &Workload, list_path: &str) -> bool {
    pod.list.is_some() && path::is_within(list_path, &pod.path)
}

/// The other lists are emptied and not removed, since a workload knows its own by position.
fn part_of(object: &Object, components: Vec<Workload>, has_list: impl Fn(&str) -> bool) -> Arc<Object> {
    let mut part = Object { components, ..object.clone() };
    part.lists.iter_mut().filter(|list| !has_list(&list.path)).for_each(|list| list.entries.clear());
    Arc::new(part)
}
