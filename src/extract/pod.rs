//! Reads a pod spec into a [`Workload`].

use super::condition::open_key;
use super::metadata::{self, annotation, labels};
use super::selector::{self, NodeChoice};
use super::workload::Shape;
use super::{Datum, Dialect, Duty, List, Object, Role, Stray, StrayKind, Trust, Workload, path};
use crate::config::Settings;
use crate::config::kinds::Row;
use crate::kube::update::JobState;
use crate::kube::{Controller, Operator, PodSpec, Str, Toleration, is_extended_resource};
use crate::syntax::yaml::edit::EditSite;
use crate::syntax::yaml::{Node, Pair};

const PREFERRED_AFFINITY: &str = "affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution";

/// Adds to `object`, whose lists have been read, the workload at the `pod` of `row`.
pub(super) fn read(root: Node, row: &Row, settings: &Settings, object: &mut Object) {
    let Some(pattern) = &row.pod else { return };
    let Some(hit) = path::entries(root, pattern).into_iter().next().filter(|hit| hit.pair.value.is_map()) else {
        return;
    };
    let (template, pod) = (hit.map, hit.pair.value);
    let group = object.resource.as_ref().map_or("", |resource| &resource.group);
    let hook = annotation(root, "helm.sh/hook").or_else(|| annotation(root, "argocd.argoproj.io/hook"));
    let lacks_selector = group == "apps" && root.at("spec.selector").is_none();
    let is_job = group == "batch" && pattern == "spec.template.spec";

    let mut workload = Workload {
        labels: [labels(root.at("metadata.labels")), labels(template.at("metadata.labels"))],
        is_patch: object.target.is_some() || lacks_selector || lacks_images(pod),
        owner: template.items_at("metadata.ownerReferences").find_map(|owner| owner.text_at("kind")).map(Str::from),
        is_hook: hook.is_some(),
        is_test: hook.is_some_and(|hook| hook.text().starts_with("test")),
        job: is_job.then(|| job_state(root)),
        site: EditSite::of(hit.map, hit.pair),
        ..of_spec(pod, hit.path, (Shape::Pod, "tolerations"), object)
    };
    workload.spec.controller = row.controller;
    workload.spec.namespace = root.text_at("metadata.namespace").map(Str::from);
    workload.spec.is_static = row.controller == Controller::Pod && is_mirror(root);
    workload.spec.has_volumes |= root.at("spec.volumeClaimTemplates").is_some();
    object.alpha_annotations = alpha_annotations(template, &workload.path, settings, &mut object.lists);
    object.workloads.push(workload);
}

/// What the pod spec at `path` says by itself. Its tolerations are under `list_name`.
pub(super) fn of_spec(pod: Node, path: String, (shape, list_name): (Shape, &str), object: &Object) -> Workload {
    let list_path = path::join(&path, list_name);
    let position = object.lists.iter().position(|list| list.path == list_path);
    let list = position.map(|at| &object.lists[at]);
    let entries = list.iter().flat_map(|list| list.entries.iter().enumerate());
    let (entries, mut tolerations): (_, Vec<_>) =
        entries.filter_map(|(at, entry)| Some((at, entry.draft.toleration()?))).unzip();
    tolerations.shrink_to_fit();
    let NodeChoice { selector, places: selecting, is_open: has_open_selector } = selector::read(pod, shape);
    let resources = resources(pod);
    let is_attached = |volume: Node| volume.get("persistentVolumeClaim").or_else(|| volume.get("ephemeral")).is_some();
    let spec = PodSpec {
        tolerations,
        selector,
        node_name: pod.text_at("nodeName").map(Str::from),
        runtime_class: pod.text_at("runtimeClassName").map(Str::from),
        host_network: pod.is_true_at("hostNetwork"),
        reserves_compute: resources.iter().any(reserves_compute),
        extended_resources: extended_resources(&resources),
        has_volumes: pod.items_at("volumes").any(is_attached),
        ..PodSpec::default()
    };
    let mut workload = Workload {
        widest: widest(list, &object.strays).filter(|widest| *widest != spec.tolerations),
        has_open_selector,
        shape,
        list_name: (list_name != "tolerations").then(|| list_name.into()),
        spec,
        list: position,
        entries,
        path,
        selecting,
        prefers_nodes: pod.at(PREFERRED_AFFINITY).is_some(),
        duty: duty(pod),
        priority_class: pod.text_at("priorityClassName").unwrap_or_default().into(),
        ..Workload::default()
    };
    if open_key(pod).is_some() {
        workload.may_tolerate_anything();
    }
    workload
}

fn containers(pod: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    pod.items_at("containers").chain(pod.items_at("initContainers"))
}

fn lacks_images(pod: Node) -> bool {
    containers(pod).all(|container| container.get("image").is_none())
}

/// Whether a Pod only mirrors one that a kubelet runs from a file.
fn is_mirror(root: Node) -> bool {
    annotation(root, "kubernetes.io/config.mirror").is_some()
        || annotation(root, "kubernetes.io/config.source").is_some_and(|source| source.text() != "api")
}

fn job_state(root: Node) -> JobState {
    JobState {
        suspended: root.is_true_at("spec.suspend"),
        started: root.at("status.startTime").is_some(),
        has_active_pods: root.text_at("status.active").is_some_and(|active| active != "0"),
    }
}

/// The requests and limits of a pod and its containers.
fn resources(pod: Node<'_>) -> Vec<Pair<'_>> {
    let holders = containers(pod).chain([pod]);
    let maps = holders.flat_map(|holder| [holder.at("resources.requests"), holder.at("resources.limits")]);
    maps.flatten().flat_map(Node::written_pairs).collect()
}

fn reserves_compute(resource: &Pair) -> bool {
    matches!(resource.name(), "cpu" | "memory") && resource.value.text().contains(|digit| matches!(digit, '1'..='9'))
}

fn extended_resources(resources: &[Pair]) -> Vec<Str> {
    let names = resources.iter().map(|resource| resource.name()).filter(|name| is_extended_resource(name));
    let mut names: Vec<Str> = names.map(Str::from).collect();
    names.sort();
    names.dedup();
    names
}

fn widest(list: Option<&List>, strays: &[Stray]) -> Option<Vec<Toleration>> {
    if strays.is_empty() && list.is_none_or(|list| list.repeats.is_empty() && list.is_certain()) {
        return None;
    }
    let mut widest = list.map(List::widest).unwrap_or_default();
    if strays.iter().any(|stray| stray.kind == StrayKind::Outdented) {
        for entry in &mut widest {
            (entry.operator, entry.value) = (Operator::Exists, Str::default());
        }
    }
    widest.extend(strays.iter().flat_map(|stray| stray.meant.iter().cloned()));
    Some(widest)
}

fn duty(pod: Node) -> Option<Duty> {
    let on_host = pod.items_at("volumes").filter_map(|volume| volume.text_at("hostPath.path"));
    let mounts = containers(pod).flat_map(|container| container.items_at("volumeMounts"));
    let paths: Vec<_> = on_host.chain(mounts.filter_map(|mount| mount.text_at("mountPath"))).collect();
    Duty::ALL.into_iter().find(|duty| paths.iter().any(|path| path.contains(duty.folder())))
}

/// The retired annotations of a pod. The list that one of them holds is added to `lists`.
fn alpha_annotations(template: Node, spec_path: &str, settings: &Settings, lists: &mut Vec<List>) -> Vec<Datum> {
    let path = path::join(spec_path.trim_end_matches("spec").trim_end_matches('.'), "metadata");
    let list =
        metadata::alpha_list(template, &path, "tolerations", Dialect::new(Role::Tolerations, Trust::Lenient, settings));
    // Where it is refused, that is the finding.
    let is_refused = list.as_ref().is_some_and(|list| !list.is_certain());
    lists.extend(list);
    metadata::alpha_keys(template, if is_refused { &["critical-pod"] } else { &["tolerations", "critical-pod"] })
}
