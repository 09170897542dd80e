//! Reads nodes and pools, and the objects that admission looks up.

use std::sync::Arc;

use super::metadata::{self, labels};
use super::selector::{node_selector, requirement};
use super::{Declared, DeclaredNode, Dialect, Home, List, Object, Role, Trust, path};
use crate::config::Settings;
use crate::config::kinds::Declares;
use crate::kube::admission::{Namespace, RuntimeClass};
use crate::kube::{self, Relation, Requirement, Str, Toleration, keys};
use crate::syntax::yaml::Node;

const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
/// Labels that only the nodes of EKS, GKE and AKS have.
const MANAGED_LABELS: [&str; 4] = [
    "eks.amazonaws.com/nodegroup",
    "eks.amazonaws.com/compute-type",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
];
/// The groups and kinds of Karpenter's node classes for EKS and AKS.
const MANAGED_CLASSES: [&str; 5] =
    ["karpenter.k8s.aws", "eks.amazonaws.com", "karpenter.azure.com", "EC2NodeClass", "AKSNodeClass"];

/// Adds to `object`, whose lists have been read, what it declares.
pub(super) fn read(root: Node, what: Declares, settings: &Settings, object: &mut Object) {
    let name = root.at("metadata.name");
    let name_text = || Str::from(name.map_or("", Node::text));
    let declared = match what {
        Declares::Node => {
            let mut declared = tainted(name, "", object);
            declared.node.labels = labels(root.at("metadata.labels"));
            declared.home.is_managed = MANAGED_LABELS.iter().any(|key| declared.node.labels.contains_key(*key));
            declared.node.unschedulable = root.is_true_at("spec.unschedulable");
            object.alpha_annotations = metadata::alpha_keys(root, &["taints"]);
            let dialect = Dialect::new(Role::Taints, Trust::Lenient, settings);
            object.lists.extend(metadata::alpha_list(root, "metadata", "taints", dialect));
            Declared::Node(Arc::new(declared))
        }
        Declares::Karpenter => Declared::Node(Arc::new(karpenter_pool(root, object))),
        Declares::Eksctl => {
            for (pattern, is_managed) in [("nodeGroups[]", false), ("managedNodeGroups[]", true)] {
                for (group, path) in path::nodes(root, pattern) {
                    let home = Home { name: name.map(|name| name.text().into()), is_managed: true };
                    let pool = DeclaredNode { home, ..node_group(group, &path, is_managed, object) };
                    object.declares.push(Declared::Node(Arc::new(pool)));
                }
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
    lists.iter().flat_map(List::tolerations).map(|(_, toleration)| toleration).collect()
}

/// A node with the valid taints of the object's lists under `path`.
fn tainted(name: Option<Node>, path: &str, object: &Object) -> DeclaredNode {
    let mut node = kube::Node { name: name.map_or(path, Node::text).into(), ..kube::Node::default() };
    let mut taint_spans = Vec::new();
    for (list, entry) in object.entries().filter(|(list, _)| list.path.starts_with(path)) {
        let Some(taint) = entry.draft.taint() else { continue };
        match list.dialect.role {
            Role::Taints => node.taints.push(taint.clone()),
            Role::StartupTaints => node.startup_taints.push(taint.clone()),
            Role::Tolerations => continue,
        }
        taint_spans.push((taint, entry.head()));
    }
    DeclaredNode {
        node,
        place: object.source.at(name.map_or(object.kind, Node::span)),
        taint_spans,
        home: Home::default(),
    }
}

fn karpenter_pool(root: Node, object: &Object) -> DeclaredNode {
    let mut declared = tainted(root.at("metadata.name"), "", object);
    let (pool, spec) = (&mut declared.node, root.at("spec.template.spec").or_else(|| root.get("spec")));
    pool.labels = labels(root.at("spec.template.metadata.labels").or_else(|| root.at("spec.labels")));
    pool.labels.insert("karpenter.sh/nodepool".into(), pool.name.clone());
    if spec.and_then(|spec| spec.text_at("nodeClassRef.group")) == Some("eks.amazonaws.com") {
        pool.labels.insert("eks.amazonaws.com/compute-type".into(), "auto".into());
    }
    pool.launch = Some(
        spec.into_iter()
            .flat_map(|spec| spec.items_at("requirements"))
            .map(|item| requirement(item, Relation::named_in_pool))
            .collect(),
    );
    let class = ["nodeClassRef.group", "nodeClassRef.apiVersion", "nodeClassRef.kind"].map(|path| spec?.text_at(path));
    declared.home.is_managed =
        class.iter().flatten().any(|text| MANAGED_CLASSES.iter().any(|start| text.starts_with(start)));
    declared
}

fn node_group(group: Node, path: &str, is_managed: bool, object: &Object) -> DeclaredNode {
    let mut declared = tainted(group.get("name"), path, object);
    let pool = &mut declared.node;
    let is_windows = group.text_at("amiFamily").is_some_and(|family| family.starts_with("Windows"));
    let implied = [
        ("alpha.eksctl.io/nodegroup-name", Some(pool.name.as_str())),
        ("eks.amazonaws.com/nodegroup", is_managed.then_some(pool.name.as_str())),
        (INSTANCE_TYPE, group.text_at("instanceType").filter(|name| *name != "mixed")),
        (keys::OS, is_windows.then_some("windows")),
    ];
    pool.labels = labels(group.get("labels"));
    pool.labels.extend(implied.into_iter().filter_map(|(key, value)| Some((key.into(), value?.into()))));
    let types = group.items_at("instanceTypes").chain(group.items_at("instancesDistribution.instanceTypes"));
    let values: Vec<_> = types.map(|name| name.text().into()).collect();
    let one_of =
        (!values.is_empty()).then(|| Requirement { key: INSTANCE_TYPE.into(), relation: Relation::In, values });
    pool.launch = Some(Vec::from_iter(one_of));
    declared
}
