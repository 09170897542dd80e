//! An object that runs pods.

use std::borrow::Cow;

use super::list::{List, Role, Trust};
use super::object::{Scope, labels};
use super::{Datum, Object, path};
use crate::config::kinds::Row;
use crate::kube::update::JobState;
use crate::kube::{
    Controller, Labels, Operator, PodSpec, Relation, Requirement, Selector, Str, Term, Toleration, is_extended_resource,
};
use crate::source::Span;
use crate::syntax::yaml::edit::Site;
use crate::syntax::yaml::template::has_placeholder;
use crate::syntax::yaml::{self, Node};

const REQUIRED_AFFINITY: &str = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED_AFFINITY: &str = "affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution";

/// What a pod does for its node, by the folders that it mounts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Duty {
    DevicePlugin,
    Network,
    Storage,
}

#[derive(Debug, Default)]
pub(crate) struct Workload {
    /// Its tolerations are those that are known and valid.
    pub spec: PodSpec,
    /// The most that it can tolerate once it is mended or filled in, where that is more than `spec` has.
    pub widest: Option<Vec<Toleration>>,
    /// The path of its pod spec.
    pub path: String,
    /// Its tolerations, in [`Object::lists`].
    pub list: Option<usize>,
    /// For each of `spec`'s tolerations, its position in that list's entries.
    pub entries: Vec<usize>,
    /// Its pod spec, where a `tolerations` key can be added.
    pub site: Option<Site>,
    /// The object's own labels, then its pods'.
    pub labels: [Box<[(Str, Str)]>; 2],
    /// Where it asks for each node label.
    pub selecting: Vec<(Str, Span)>,
    pub prefers_nodes: bool,
    /// Its choice of nodes holds a placeholder.
    pub has_open_selector: bool,
    pub has_containers: bool,
    /// It is a patch, so what it leaves out proves nothing.
    pub is_fragment: bool,
    pub duty: Option<Duty>,
    pub priority_class: Str,
    /// It is a Pod that a controller made.
    pub owner: Option<Str>,
    /// It runs at a step of a Helm or Argo CD release.
    pub is_hook: bool,
    /// It runs for `helm test`.
    pub is_test: bool,
    /// Set for a `batch` Job.
    pub job: Option<JobState>,
    /// The `scheduler.alpha.kubernetes.io` annotations of its pods.
    pub alpha_annotations: Vec<Datum>,
}

impl Workload {
    /// Its pod, with the [widest](Self::widest) tolerations.
    pub(crate) fn widest_spec(&self) -> Cow<'_, PodSpec> {
        let widened = |widest: &Vec<_>| Cow::Owned(PodSpec { tolerations: widest.clone(), ..self.spec.clone() });
        self.widest.as_ref().map_or(Cow::Borrowed(&self.spec), widened)
    }
}

pub(super) fn read(scope: &Scope, root: Node, row: &Row, group: &str, object: &mut Object) {
    let path = row.pod.clone().unwrap_or_default();
    let Some(hit) = path::entries(root, &path).into_iter().next().filter(|hit| hit.pair.value.is_map()) else { return };
    let (template, pod) = (hit.map, hit.pair.value);
    let annotation = |key: &str| root.at("metadata.annotations")?.get(key).map(Node::text);
    let containers = || pod.items_at("containers").chain(pod.items_at("initContainers"));
    let hook = annotation("helm.sh/hook").or_else(|| annotation("argocd.argoproj.io/hook"));
    let lacks_selector = group == "apps" && root.at("spec.selector").is_none();

    let own_list = path::join(&hit.path, "tolerations");
    let list = object.lists.iter().position(|list| list.path == own_list);
    let mut workload = Workload {
        list,
        site: Site::of(template, hit.pair),
        path: hit.path,
        labels: [labels(root.at("metadata.labels")), labels(template.at("metadata.labels"))],
        prefers_nodes: pod.at(PREFERRED_AFFINITY).is_some(),
        has_containers: containers().next().is_some(),
        is_fragment: scope.target.is_some() || lacks_selector || containers().all(|it| it.get("image").is_none()),
        duty: duty(pod),
        priority_class: pod.text_at("priorityClassName").unwrap_or_default().into(),
        owner: template.items_at("metadata.ownerReferences").find_map(|owner| owner.text_at("kind")).map(Str::from),
        is_hook: hook.is_some(),
        is_test: hook.is_some_and(|hook| hook.starts_with("test")),
        job: (group == "batch" && row.pod.as_deref() == Some("spec.template.spec")).then(|| JobState {
            suspended: root.is_true_at("spec.suspend"),
            started: root.at("status.startTime").is_some(),
            has_active_pods: root.text_at("status.active").is_some_and(|active| active != "0"),
        }),
        ..Workload::default()
    };
    let resources: Vec<_> = containers()
        .chain([pod])
        .flat_map(|container| [container.at("resources.requests"), container.at("resources.limits")])
        .flatten()
        .flat_map(Node::written_pairs)
        .collect();
    let mut extended: Vec<Str> = resources.iter().map(|it| it.name().into()).collect();
    extended.retain(|name| is_extended_resource(name));
    extended.sort();
    extended.dedup();
    let is_nonzero = |quantity: &str| quantity.contains(|digit| matches!(digit, '1'..='9'));
    let is_attached = |volume: Node| volume.get("persistentVolumeClaim").or_else(|| volume.get("ephemeral")).is_some();
    let list = list.map(|at| &object.lists[at]);
    let entries = list.iter().flat_map(|list| list.entries.iter().enumerate());
    let (entries, mut tolerations): (_, Vec<_>) =
        entries.filter_map(|(at, entry)| Some((at, entry.draft.toleration()?))).unzip();
    workload.entries = entries;
    tolerations.shrink_to_fit();
    workload.spec = PodSpec {
        controller: row.controller,
        namespace: root.text_at("metadata.namespace").map(Str::from),
        tolerations,
        selector: selector(pod, &mut workload.selecting),
        node_name: pod.text_at("nodeName").map(Str::from),
        runtime_class: pod.text_at("runtimeClassName").map(Str::from),
        host_network: pod.is_true_at("hostNetwork"),
        is_static: row.controller == Controller::Pod
            && (annotation("kubernetes.io/config.mirror").is_some()
                || annotation("kubernetes.io/config.source").is_some_and(|source| source != "api")),
        reserves_compute: resources
            .iter()
            .any(|it| matches!(it.name(), "cpu" | "memory") && is_nonzero(it.value.text())),
        extended_resources: extended,
        has_volumes: pod.items_at("volumes").any(is_attached) || root.at("spec.volumeClaimTemplates").is_some(),
    };
    let choice = workload.spec.selector.requirements().flat_map(|it| it.values.iter().chain([&it.key]));
    workload.has_open_selector = choice.chain(&workload.spec.node_name).any(|text| has_placeholder(text))
        || ["nodeSelector", "affinity"].iter().any(|key| pod.get(key).is_some_and(|value| !value.is_map()));
    workload.widest = widest(list, object).filter(|widest| *widest != workload.spec.tolerations);
    workload.alpha_annotations = alpha_annotations(scope, template, &workload.path, object);
    object.workload = Some(Box::new(workload));
}

fn widest(list: Option<&List>, object: &Object) -> Option<Vec<Toleration>> {
    if object.strays.is_empty() && list.is_none_or(|list| list.repeats.is_empty() && list.is_certain()) {
        return None;
    }
    let mut widest = list.map(List::widest).unwrap_or_default();
    if object.strays.iter().any(|stray| stray.kind == super::StrayKind::Outdented) {
        widest.iter_mut().for_each(|entry| (entry.operator, entry.value) = (Operator::Exists, Str::default()));
    }
    widest.extend(object.strays.iter().flat_map(|stray| stray.meant.iter().cloned()));
    Some(widest)
}

fn duty(pod: Node) -> Option<Duty> {
    let on_host = pod.items_at("volumes").filter_map(|volume| volume.text_at("hostPath.path"));
    let containers = pod.items_at("containers").chain(pod.items_at("initContainers"));
    let mounts = containers.flat_map(|it| it.items_at("volumeMounts")).filter_map(|mount| mount.text_at("mountPath"));
    let paths: Vec<_> = on_host.chain(mounts).collect();
    let folders =
        [("device-plugins", Duty::DevicePlugin), ("cni/net.d", Duty::Network), ("plugins_registry", Duty::Storage)];
    folders.into_iter().find(|(folder, _)| paths.iter().any(|path| path.contains(folder))).map(|(_, duty)| duty)
}

/// A requirement with an unknown operator matches no node.
pub(super) fn requirement(node: Node) -> Requirement {
    let relation = node.text_at("operator").and_then(Relation::named);
    let values = node.items_at("values").filter(|_| relation.is_some()).map(|value| value.text().into()).collect();
    Requirement {
        key: node.text_at("key").unwrap_or_default().into(),
        relation: relation.unwrap_or(Relation::In),
        values,
    }
}

pub(super) fn node_selector(map: Option<Node>) -> Vec<Requirement> {
    labels::<Labels>(map).iter().map(|(key, value)| Requirement::equal(key, value)).collect()
}

fn selector(pod: Node, selecting: &mut Vec<(Str, Span)>) -> Selector {
    let plain = pod.get("nodeSelector");
    selecting.extend(plain.into_iter().flat_map(Node::written_pairs).map(|it| (it.name().into(), it.key.span())));
    let mut term = |term: Node| {
        let keys = term.items_at("matchExpressions").filter_map(|expression| expression.get("key"));
        selecting.extend(keys.map(|key| (key.text().into(), key.span())));
        let read = |key| term.items_at(key).map(requirement).collect();
        Term { labels: read("matchExpressions"), names: read("matchFields") }
    };
    let terms =
        pod.at(REQUIRED_AFFINITY).map(|required| required.items_at("nodeSelectorTerms").map(&mut term).collect());
    Selector { labels: node_selector(plain), terms }
}

fn alpha_annotations(scope: &Scope, holder: Node, spec_path: &str, object: &mut Object) -> Vec<Datum> {
    let path = path::join(spec_path.trim_end_matches("spec").trim_end_matches('.'), "metadata");
    let found = annotated_list(scope, holder, &path, "tolerations", Role::Tolerations, Trust::Lenient);
    // Where it is refused, that is the finding.
    let is_refused = found.as_ref().is_some_and(|list| !list.is_certain());
    object.lists.extend(found);
    alpha_keys(holder, &["tolerations", "critical-pod"][usize::from(is_refused)..])
}

const ALPHA: &str = "scheduler.alpha.kubernetes.io/";

/// The keys of those `scheduler.alpha.kubernetes.io/NAME` annotations that `holder` has.
pub(super) fn alpha_keys(holder: Node, names: &[&str]) -> Vec<Datum> {
    let annotations = holder.at("metadata.annotations").into_iter().flat_map(Node::written_pairs);
    let wanted = annotations.filter(|pair| pair.name().strip_prefix(ALPHA).is_some_and(|name| names.contains(&name)));
    wanted.map(|pair| Datum::of(pair.key)).collect()
}

/// The JSON list in the annotation `scheduler.alpha.kubernetes.io/NAME`, which the API server still validates.
pub(super) fn annotated_list(
    scope: &Scope,
    holder: Node,
    path: &str,
    name: &str,
    role: Role,
    trust: Trust,
) -> Option<List> {
    let annotations = holder.at("metadata.annotations")?;
    let key = [ALPHA, name].concat();
    let pair = annotations.pair(&key).filter(|pair| !pair.value.text().is_empty() && !pair.value.is_null())?;
    let (path, dialect) = (format!("{path}.annotations.{key}"), scope.dialect(role, trust));
    let is_json = serde_json::from_str::<Vec<serde::de::IgnoredAny>>(pair.value.text()).is_ok();
    let tree = pair.value.embedded().first().filter(|_| is_json).and_then(|document| yaml::parse(document).ok());
    let root = tree.as_ref().and_then(|tree| tree.roots().next());
    let mut list = List::of(root.unwrap_or(pair.value), pair.key.span(), path, dialect, &[]);
    if root.is_none() && trust == Trust::Lenient {
        list.dialect.trust = Trust::Exact;
    }
    Some(list)
}
