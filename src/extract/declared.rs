//! What an object adds to the known cluster.

use super::list::{Role, Trust};
use super::object::{Scope, labels};
use super::workload::{alpha_keys, annotated_list, node_selector, requirement};
use super::{Datum, Object, path};
use crate::config::kinds::Declares;
use crate::kube::admission::{Namespace, Registry, RuntimeClass};
use crate::kube::{self, Labels, Relation, Requirement, Str, Taint, keys};
use crate::syntax::yaml::Node;

const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";

#[derive(Clone, Debug)]
pub(crate) enum Declared {
    Node(kube::Node),
    RuntimeClass(Str, RuntimeClass),
    Namespace(Str, Namespace),
    /// A Node's annotation that once held its taints.
    AlphaAnnotation(Datum),
}

impl Declared {
    /// Adds it to `registry`, if it is something that admission looks up.
    pub(crate) fn register(&self, registry: &mut Registry) {
        match self {
            Self::RuntimeClass(name, class) => registry.runtime_classes.extend([(name.clone(), class.clone())]),
            Self::Namespace(name, namespace) => registry.namespaces.extend([(name.clone(), namespace.clone())]),
            Self::Node(_) | Self::AlphaAnnotation(_) => {}
        }
    }
}

pub(super) fn read(scope: &Scope, what: Declares, root: Node, object: &mut Object) {
    let name = Str::from(root.text_at("metadata.name").unwrap_or_default());
    match what {
        Declares::Node => {
            let node = kube::Node {
                labels: labels(root.at("metadata.labels")),
                unschedulable: root.is_true_at("spec.unschedulable"),
                ..tainted(name, object, "")
            };
            object.declares.push(Declared::Node(node));
            object.declares.extend(alpha_keys(root, &["taints"]).into_iter().map(Declared::AlphaAnnotation));
            object.lists.extend(annotated_list(scope, root, "metadata", "taints", Role::Taints, Trust::Lenient));
        }
        Declares::Karpenter => {
            let spec = root.at("spec.template.spec").or_else(|| root.get("spec"));
            let mut pool = tainted(name, object, "");
            pool.labels = labels(root.at("spec.template.metadata.labels").or_else(|| root.at("spec.labels")));
            pool.labels.insert("karpenter.sh/nodepool".into(), pool.name.clone());
            pool.launch = Some(spec.into_iter().flat_map(|it| it.items_at("requirements")).map(requirement).collect());
            object.declares.push(Declared::Node(pool));
        }
        Declares::Eksctl => {
            for (pattern, is_managed) in [("nodeGroups[]", false), ("managedNodeGroups[]", true)] {
                for (group, path) in path::nodes(root, pattern) {
                    let pool = node_group(group, &path, is_managed, object);
                    object.declares.push(Declared::Node(pool));
                }
            }
        }
        Declares::RuntimeClass => {
            let tolerations = object.lists.iter().flat_map(|list| list.tolerations()).map(|(_, it)| it).collect();
            let class = RuntimeClass { node_selector: node_selector(root.at("scheduling.nodeSelector")), tolerations };
            object.declares.push(Declared::RuntimeClass(name, class));
        }
        Declares::Namespace => {
            // Only an optional plugin reads these, so a fault in them is not sure to be refused.
            let [defaults, whitelist] = ["defaultTolerations", "tolerationsWhitelist"].map(|name| {
                let list = annotated_list(scope, root, "metadata", name, Role::Tolerations, Trust::Unverified);
                let tolerations = list.iter().flat_map(|list| list.tolerations()).map(|(_, it)| it).collect();
                object.lists.extend(list);
                tolerations
            });
            object.declares.push(Declared::Namespace(name, Namespace { defaults, whitelist }));
        }
    }
}

/// A node with the valid taints of the object's lists under `path`.
fn tainted(name: Str, object: &Object, path: &str) -> kube::Node {
    let taints = |role| -> Vec<Taint> {
        let lists = object.lists.iter().filter(|list| list.dialect.role == role && list.path.starts_with(path));
        lists.flat_map(|list| &list.entries).filter_map(|entry| entry.draft.taint()).collect()
    };
    kube::Node {
        name,
        taints: taints(Role::Taints),
        startup_taints: taints(Role::StartupTaints),
        ..kube::Node::default()
    }
}

fn node_group(group: Node, path: &str, is_managed: bool, object: &Object) -> kube::Node {
    let name = Str::from(group.text_at("name").unwrap_or(path));
    let mut labels: Labels = labels(group.get("labels"));
    let windows = group.text_at("amiFamily").filter(|family| family.starts_with("Windows")).map(|_| "windows");
    let implied = [
        ("alpha.eksctl.io/nodegroup-name", Some(name.as_str())),
        ("eks.amazonaws.com/nodegroup", is_managed.then_some(name.as_str())),
        (INSTANCE_TYPE, group.text_at("instanceType").filter(|it| *it != "mixed")),
        (keys::OS, windows),
    ];
    labels.extend(implied.into_iter().filter_map(|(key, value)| Some((key.into(), value?.into()))));
    let types = group.items_at("instanceTypes").chain(group.items_at("instancesDistribution.instanceTypes"));
    let values: Vec<_> = types.map(|it| it.text().into()).collect();
    let launch =
        (!values.is_empty()).then(|| Requirement { key: INSTANCE_TYPE.into(), relation: Relation::In, values });
    kube::Node { labels, launch: Some(Vec::from_iter(launch)), ..tainted(name, object, path) }
}
