//! Which cluster, and which of its nodes, is which after a change.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::Cluster;
use crate::kube::Str;

/// The nodes and pools of one cluster, before and after.
pub(crate) struct Succession {
    /// The position of each before and after, where it is there.
    pub pairs: Vec<(Option<usize>, Option<usize>)>,
    pub is_unchanged: bool,
}

impl Succession {
    /// They are paired by name, and namesakes in their order.
    pub(crate) fn of(old: &Cluster, new: &Cluster) -> Self {
        let (old, new) = (&old.nodes().nodes, &new.nodes().nodes);
        let mut waiting: HashMap<_, VecDeque<_>> = HashMap::default();
        for (at, node) in old.iter().enumerate() {
            waiting.entry(&node.name).or_default().push_back(at);
        }
        let mut pairs = Vec::new();
        for (at, node) in new.iter().enumerate() {
            pairs.push((waiting.get_mut(&node.name).and_then(VecDeque::pop_front), Some(at)));
        }
        let mut gone: Vec<_> = waiting.into_values().flatten().collect();
        gone.sort_unstable();
        pairs.extend(gone.into_iter().map(|at| (Some(at), None)));
        Self { pairs, is_unchanged: old == new }
    }
}

/// The one of the `old` clusters that `new` was. One that is named after its files changes its name with them, so any
/// will do whose name is not among the `present` ones; the more pools they share, the better.
pub(crate) fn predecessor<'c>(new: &Cluster, old: &[&'c Cluster], present: &HashSet<Str>) -> Option<&'c Cluster> {
    let shared = |other: &&Cluster| {
        let names: HashSet<_> = other.nodes().nodes.iter().map(|node| &node.name).collect();
        new.nodes().nodes.iter().filter(|node| names.contains(&node.name)).count()
    };
    let namesakes: Vec<_> = old.iter().copied().filter(|other| other.name == new.name).collect();
    let renamed = || old.iter().copied().filter(|other| other.name.as_ref().is_none_or(|name| !present.contains(name)));
    match namesakes[..] {
        [] => renamed().max_by_key(shared).filter(|other| old.len() == 1 || shared(other) > 0),
        [only] => Some(only),
        _ => namesakes.into_iter().max_by_key(shared),
    }
}
