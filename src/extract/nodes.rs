//! Reads Nodes and Karpenter's pools, and the objects that admission looks up.

use std::sync::Arc;

use super::condition::{Viewpoint, is_placeholder, open_key};
use super::metadata::{self, labels};
use super::selector::{node_selector, requirement};
use super::{Declared, DeclaredNode, Dialect, List, Object, Role, Trust, pool};
use crate::config::Settings;
use crate::config::kinds::{self, Declares};
use crate::kube::admission::{Namespace, RuntimeClass};
use crate::kube::{ANY_LABEL, Platform, Relation, Requirement, Str, Toleration, keys};
use crate::syntax::yaml::Node;

/// Labels that only the nodes of a platform have.
const PLATFORM_LABELS: [(&str, Platform); 4] = [
    ("eks.amazonaws.com/nodegroup", Platform::Eks),
    ("eks.amazonaws.com/compute-type", Platform::Eks),
    ("cloud.google.com/gke-nodepool", Platform::Gke),
    ("kubernetes.azure.com/agentpool", Platform::Aks),
];

/// The groups and kinds of Karpenter's node classes.
const PLATFORM_CLASSES: [(&str, Platform); 5] = [
    ("karpenter.k8s.aws", Platform::Eks),
    ("eks.amazonaws.com", Platform::Eks),
    ("EC2NodeClass", Platform::Eks),
    ("karpenter.azure.com", Platform::Aks),
    ("AKSNodeClass", Platform::Aks),
];

/// The labels by which a Karpenter pool chooses its machines.
const MACHINE_LABELS: [&str; 4] = [
    keys::INSTANCE_TYPE,
    "karpenter.k8s.aws/instance-family",
    "eks.amazonaws.com/instance-family",
    "karpenter.azure.com/sku-name",
];

/// Adds to `object`, whose lists have been read, what it declares.
pub(super) fn read(root: Node, what: Declares, settings: &Settings, object: &mut Object) {
    let name = root.at("metadata.name");
    let name_text = || Str::from(name.map_or("", Node::text));
    let declared = match what {
        Declares::Node => {
            let mut declared = pool::named(name, "", object);
            pool::add_taints(&mut declared, "", object);
            declared.node.labels = labels(root.at("metadata.labels"));
            let platform = PLATFORM_LABELS.iter().find(|(key, _)| declared.node.labels.contains_key(*key));
            declared.home.platform = platform.map(|(_, platform)| *platform);
            declared.node.unschedulable = root.is_true_at("spec.unschedulable");
            object.alpha_annotations = metadata::alpha_keys(root, &["taints"]);
            let dialect = Dialect::new(Role::Taints, Trust::Lenient, settings);
            object.lists.extend(metadata::alpha_list(root, "metadata", "taints", dialect));
            Declared::Node(Arc::new(declared))
        }
        Declares::Karpenter => match karpenter_pool(root, object) {
            // A function that makes any pool of its arguments declares none.
            pool if object.is_in_code && pool.has_unknown_taints && pool.node.taints.is_empty() => return,
            pool => Declared::Node(Arc::new(pool)),
        },
        Declares::Eksctl => {
            for row in kinds::rows(&[], Some("eksctl.io"), "ClusterConfig").0 {
                pool::read(root, row, object);
            }
            return;
        }
        Declares::RuntimeClass => {
            let node_selector = node_selector(root.at("scheduling.nodeSelector"));
            Declared::RuntimeClass(name_text(), RuntimeClass { node_selector, tolerations: valid(&object.lists) })
        }
        Declares::Namespace => {
            // Only an optional plugin reads these, so a fault in them is not sure to be refused.
            let dialect = Dialect::new(Role::Tolerations, Trust::Unverified, settings);
            let [defaults, whitelist] = ["defaultTolerations", "tolerationsWhitelist"].map(|name| {
                let list = metadata::alpha_list(root, "metadata", name, dialect);
                let tolerations = valid(list.as_slice());
                object.lists.extend(list);
                tolerations
            });
            Declared::Namespace(name_text(), Namespace { defaults, whitelist })
        }
    };
    object.declares.push(declared);
}

fn valid(lists: &[List]) -> Vec<Toleration> {
    lists.iter().flat_map(List::valid).collect()
}

fn karpenter_pool(root: Node, object: &Object) -> DeclaredNode {
    let (name, spec) = (root.at("metadata.name"), root.at("spec.template.spec").or_else(|| root.get("spec")));
    let mut declared = DeclaredNode { is_autoprovisioned: true, ..pool::named(name, "", object) };
    pool::add_taints(&mut declared, "", object);
    if let Some(labels) = root.at("spec.template.metadata.labels").or_else(|| root.at("spec.labels")) {
        pool::add_labels(&mut declared, labels);
    }
    pool::add_label(&mut declared, "karpenter.sh/nodepool", name.map_or("", Node::text));
    if spec.and_then(|spec| spec.text_at("nodeClassRef.group")) == Some("eks.amazonaws.com") {
        pool::add_label(&mut declared, "eks.amazonaws.com/compute-type", "auto");
    }
    let view = Viewpoint { root, node: root };
    let mut maps = ["spec", "spec.template", "spec.template.spec", "spec.template.metadata"]
        .iter()
        .flat_map(|path| view.all(path));
    if let Some(unknown) = maps.find_map(|map| open_key(map).or(is_placeholder(map).then(|| map.text()))) {
        declared.doubt_all(unknown);
    }
    if let Some(key) = open_key(root) {
        declared.doubt_existence(key);
    }
    let mut launch = Vec::new();
    let requirements = spec.and_then(|spec| spec.get("requirements"));
    for item in requirements.into_iter().flat_map(|list| list.items().chain([list])).filter(|item| !item.is_list()) {
        if is_placeholder(item) {
            declared.doubt_label(ANY_LABEL, item.text());
            continue;
        }
        let wanted = requirement(item, Relation::named_in_pool);
        let values = item.get("values").into_iter().flat_map(|values| values.items().chain([values]));
        match values.chain(item.get("key")).find(|node| is_placeholder(*node)) {
            Some(placeholder) => pool::add_label(&mut declared, &wanted.key, placeholder.text()),
            None => launch.push(wanted),
        }
    }
    let chooses_machines =
        |own: &&Requirement| own.relation == Relation::In && MACHINE_LABELS.contains(&own.key.as_str());
    let values = launch.iter().find(chooses_machines).map(|own| pool::architectures(&own.values)).unwrap_or_default();
    if !values.is_empty() && launch.iter().all(|own| own.key != keys::ARCH) {
        launch.push(Requirement { key: keys::ARCH.into(), relation: Relation::In, values });
    }
    declared.node.launch = Some(launch);
    let class = ["nodeClassRef.group", "nodeClassRef.apiVersion", "nodeClassRef.kind"].map(|path| spec?.text_at(path));
    let platform =
        PLATFORM_CLASSES.iter().find(|(start, _)| class.iter().flatten().any(|text| text.starts_with(start)));
    declared.home.platform = platform.map(|(_, platform)| *platform);
    declared
}
