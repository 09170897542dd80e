//! A node, or the nodes that a pool will create.

use compact_str::ToCompactString;

use super::{Labels, Requirement, Str, Taint, keys};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Node {
    pub name: Str,
    pub labels: Labels,
    pub taints: Vec<Taint>,
    /// Taints that a new node has until an agent removes them. Pods wait for that; they need not tolerate them.
    pub startup_taints: Vec<Taint>,
    /// Cordoned.
    pub unschedulable: bool,
    /// Set for a pool: what it demands of the labels that are chosen when one of its nodes is launched.
    pub launch: Option<Vec<Requirement>>,
}

impl Node {
    /// Whether this node passes `wanted`, or this pool can launch one that does.
    pub(crate) fn can_satisfy(&self, wanted: &Requirement) -> bool {
        let label = self.labels.get(&wanted.key).map(Str::as_str);
        let Some(launch) = self.launch.as_ref().filter(|_| label.is_none()) else { return wanted.allows(label) };
        let all = || launch.iter().filter(|own| own.key == wanted.key).chain([wanted]);
        if all().count() == 1 && !is_set_at_launch(&wanted.key) {
            return wanted.allows((wanted.key == keys::OS).then_some("linux"));
        }
        // If any value passes them all, then so does a listed one, a neighbour of a bound, or one that none lists.
        let listed = || all().flat_map(|requirement| &requirement.values);
        let bounds = listed().filter_map(|value| value.parse::<i64>().ok());
        let neighbours = bounds.flat_map(|bound| [bound.saturating_sub(1), bound.saturating_add(1)]);
        let passes = |value: Option<&str>| all().all(|requirement| requirement.allows(value));
        let mut values = listed().cloned().chain(neighbours.map(|n| n.to_compact_string())).chain(["*".into()]);
        values.any(|value| passes(Some(&value))) || passes(None)
    }
}

/// Labels that a node gets from its machine, whether or not its pool mentions them.
fn is_set_at_launch(key: &str) -> bool {
    const PREFIXES: [&str; 12] = [
        keys::HOSTNAME,
        "kubernetes.io/arch",
        "beta.kubernetes.io/",
        "node.kubernetes.io/instance-type",
        "topology.",
        "karpenter.sh/capacity-type",
        "karpenter.sh/initialized",
        "karpenter.sh/registered",
        "karpenter.k8s.aws/",
        "karpenter.azure.com/",
        "eks.amazonaws.com/capacityType",
        "eks.amazonaws.com/instance-",
    ];
    PREFIXES.iter().any(|prefix| key.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kube::Relation::{self, *};

    #[test]
    fn a_pool_satisfies_what_it_can_launch() {
        let ask = |key: &str, relation: Relation, values: &[&str]| Requirement {
            key: key.into(),
            relation,
            values: values.iter().map(|value| (*value).into()).collect(),
        };
        let launch = vec![ask("team", In, &["a", "b"]), ask("cpus", Gt, &["8"])];
        let pool = Node { launch: Some(launch), ..Node::default() };
        for (wanted, expected) in [
            (ask("team", In, &["b"]), true),
            (ask("team", NotIn, &["a"]), true),
            (ask("team", NotIn, &["a", "b"]), false),
            (ask("team", DoesNotExist, &[]), false),
            (ask("cpus", Lt, &["10"]), true),
            (ask("cpus", Lt, &["9"]), false),
            (ask("other", Exists, &[]), false),
            (ask("topology.kubernetes.io/zone", In, &["z"]), true),
            (ask(keys::OS, In, &["linux"]), true),
            (ask(keys::OS, In, &["windows"]), false),
        ] {
            assert_eq!(pool.can_satisfy(&wanted), expected, "{wanted:?}");
        }
    }
}
