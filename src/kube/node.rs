//! A node, or the nodes that a pool will create.

use compact_str::ToCompactString;

use super::{Labels, Relation, Requirement, Str, Taint, keys};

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
    /// The labels of a pool whose values are not known, or [`ANY_LABEL`], each with what its value starts with.
    pub open_labels: Labels,
}

/// Stands for the labels of which not even the keys are known.
pub(crate) const ANY_LABEL: &str = "*";

/// Whether a node passes some requirements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Answer {
    No,
    /// It depends on a label that its pool leaves to the provider, or that is not known.
    Maybe,
    Yes,
}

impl From<bool> for Answer {
    fn from(is_so: bool) -> Self {
        if is_so { Self::Yes } else { Self::No }
    }
}

impl Node {
    /// Whether this node passes all of `wanted` at once, or this pool can launch one that does.
    pub(crate) fn meets<'r>(&self, wanted: impl Iterator<Item = &'r Requirement> + Clone) -> Answer {
        let answers = wanted.clone().map(|one| match (self.labels.get(&one.key), &self.launch) {
            (None, Some(launch)) => {
                self.can_launch(&one.key, launch, wanted.clone().filter(|other| other.key == one.key).collect())
            }
            (label, _) => one.allows(label.map(Str::as_str)).into(),
        });
        answers.min().unwrap_or(Answer::Yes)
    }

    /// `wanted` are all about `key`, which is not among the pool's labels.
    fn can_launch(&self, key: &str, launch: &[Requirement], wanted: Vec<&Requirement>) -> Answer {
        let own: Vec<_> = launch.iter().filter(|own| own.key == key).collect();
        let all = || own.iter().chain(&wanted);
        let passes = |value: Option<&str>| all().all(|requirement| requirement.allows(value));
        if let (Some(start), true) = (self.open_labels.get(key), own.is_empty()) {
            let may_be_met = |one: &&Requirement| {
                one.relation != Relation::In || one.values.iter().any(|value| value.starts_with(start.as_str()))
            };
            return if wanted.iter().all(may_be_met) { Answer::Maybe } else { Answer::No };
        } else if own.is_empty() && key.ends_with(keys::OS) {
            return passes(Some("linux")).into();
        } else if own.is_empty() && self.open_labels.contains_key(ANY_LABEL) {
            return Answer::Maybe;
        } else if passes(None) {
            return Answer::Yes;
        } else if own.is_empty() && !self.may_be_given(key) {
            return Answer::No;
        }
        // If any value passes them all, then so does a listed one, a neighbour of a bound, or one that none lists.
        let listed = || all().flat_map(|requirement| &requirement.values);
        let bounds = listed().filter_map(|value| value.parse::<i64>().ok());
        let neighbours = bounds.flat_map(|bound| [bound.saturating_sub(1), bound.saturating_add(1)]);
        let mut values = listed().cloned().chain(neighbours.map(|n| n.to_compact_string())).chain(["*".into()]);
        let best = if own.is_empty() { Answer::Maybe } else { Answer::Yes };
        if values.any(|value| passes(Some(&value))) { best } else { Answer::No }
    }

    /// A pool that one manager has named gets no name from another.
    fn may_be_given(&self, key: &str) -> bool {
        let names_pool = |key: &str| keys::POOL_LABELS.contains(&key) && keys::is_set_by_provider(key);
        keys::is_set_by_provider(key)
            && !(names_pool(key) && self.labels.keys().chain(self.open_labels.keys()).any(|own| names_pool(own)))
    }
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
        let labels = [("karpenter.sh/nodepool".into(), "a".into())].into();
        let pool = Node { labels, launch: Some(launch), ..Node::default() };
        for (wanted, expected) in [
            (vec![ask("team", In, &["b"])], Answer::Yes),
            (vec![ask("team", NotIn, &["a"])], Answer::Yes),
            (vec![ask("team", NotIn, &["a", "b"])], Answer::No),
            (vec![ask("team", In, &["a"]), ask("team", In, &["b"])], Answer::No),
            (vec![ask("team", NotIn, &["a"]), ask("team", NotIn, &["b"])], Answer::No),
            (vec![ask("team", DoesNotExist, &[])], Answer::No),
            (vec![ask("cpus", Lt, &["10"])], Answer::Yes),
            (vec![ask("cpus", Lt, &["9"])], Answer::No),
            (vec![ask("other", Exists, &[])], Answer::No),
            (vec![ask("topology.kubernetes.io/zone", In, &["z"])], Answer::Maybe),
            (vec![ask("cloud.google.com/gke-spot", Exists, &[]), ask("team", In, &["a"])], Answer::Maybe),
            (
                vec![
                    ask("cloud.google.com/gke-spot", Exists, &[]),
                    ask("cloud.google.com/gke-spot", DoesNotExist, &[]),
                ],
                Answer::No,
            ),
            (vec![ask("eks.amazonaws.com/compute-type", NotIn, &["fargate"])], Answer::Yes),
            (vec![ask("eks.amazonaws.com/nodegroup", In, &["a"])], Answer::No),
            (vec![ask(keys::OS, In, &["linux"])], Answer::Yes),
            (vec![ask(keys::OS, In, &["windows"])], Answer::No),
        ] {
            assert_eq!(pool.meets(wanted.iter()), expected, "{wanted:?}");
        }
    }
}
