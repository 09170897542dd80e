//! Known nodes, grouped so that thousands of them cost no more than the pools that they form.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

use super::placement::Candidate;
use super::{Node, Str, Taint, keys, well_known};

/// Like nodes: the same lasting taints, and the same pool label or else the same labels.
#[derive(Debug)]
pub(crate) struct Pool {
    pub name: Str,
    /// Positions in [`NodeSet::nodes`].
    pub nodes: Vec<usize>,
    /// The taints that are no passing state.
    pub taints: Vec<Taint>,
    /// Set if the pool is one real node.
    only_node: Option<Str>,
}

/// `node a`, `pool b` or `pool c (12 nodes)`.
impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.only_node, self.nodes.len()) {
            (Some(node), _) if *node == self.name => write!(f, "node {node}"),
            (Some(node), _) => write!(f, "pool {} (node {node})", self.name),
            (None, 1) => write!(f, "pool {}", self.name),
            (None, count) => write!(f, "pool {} ({count} nodes)", self.name),
        }
    }
}

/// Nodes of one pool that a pod cannot tell apart.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub pool: usize,
    /// Positions in [`NodeSet::nodes`]; never empty.
    pub nodes: Vec<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct NodeSet {
    pub nodes: Vec<Node>,
    pub pools: Vec<Pool>,
    pool_of: Vec<usize>,
    by_name: HashMap<Str, Vec<usize>>,
    /// The labels that differ within some pool.
    varying: HashSet<Str>,
    groupings: Mutex<HashMap<BTreeSet<Str>, Arc<[Group]>>>,
}

impl NodeSet {
    /// Taints that come and go do not split a pool.
    pub(crate) fn new(nodes: Vec<Node>) -> Self {
        let mut set = Self::default();
        let personal = personal_labels(&nodes);
        let (mut known, mut names) = (HashMap::default(), HashMap::<Str, usize>::default());
        for (at, node) in nodes.iter().enumerate() {
            let mut taints: Vec<_> = node.taints.iter().filter(|taint| !well_known::is_passing(taint)).collect();
            taints.sort();
            let declared = node.launch.is_some().then_some(&node.name);
            let name = declared.or_else(|| keys::POOL_LABELS.iter().find_map(|label| node.labels.get(*label)));
            let shared = node.labels.iter().filter(|(key, _)| name.is_none() && !personal(key));
            let likeness = (name, declared.map(|_| at), taints, shared.collect::<Vec<_>>());
            let pool = *known.entry(likeness).or_insert_with_key(|(_, _, taints, _)| {
                let name = name.unwrap_or(&node.name);
                let uses = names.entry(name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
                let name = if *uses == 1 { name.clone() } else { format!("{name}#{uses}").into() };
                set.pools.push(Pool {
                    name,
                    nodes: Vec::new(),
                    only_node: None,
                    taints: taints.iter().copied().cloned().collect(),
                });
                set.pools.len() - 1
            });
            let is_only = set.pools[pool].nodes.is_empty() && node.launch.is_none();
            set.pools[pool].only_node = is_only.then(|| node.name.clone());
            set.pools[pool].nodes.push(at);
            set.pool_of.push(pool);

            let first = &nodes[set.pools[pool].nodes[0]].labels;
            for (one, other) in [(first, &node.labels), (&node.labels, first)] {
                let differing = one.iter().filter(|(key, value)| other.get(*key) != Some(value));
                set.varying.extend(differing.map(|(key, _)| key.clone()));
            }
            for name in [&node.name].into_iter().chain(node.labels.get(keys::HOSTNAME)) {
                set.by_name.entry(name.clone()).or_default().push(at);
            }
        }
        drop(personal);
        set.nodes = nodes;
        set
    }

    /// That of the node at a position.
    pub(crate) fn pool_of(&self, node: usize) -> &Pool {
        &self.pools[self.pool_of[node]]
    }

    /// One node that stands for `group`.
    pub(crate) fn sample(&self, group: &Group) -> &Node {
        &self.nodes[group.nodes[0]]
    }

    /// The groups to try `candidate` on, in the order of their pools. They hold every node, unless it is pinned to
    /// some by name: then only those.
    pub(crate) fn groups(&self, candidate: &Candidate) -> Arc<[Group]> {
        let pod = candidate.pod;
        if let Some(names) = pod.node_name.as_deref().map(|name| vec![name]).or_else(|| pod.selector.pinned_names()) {
            let nodes = names.iter().filter_map(|name| self.by_name.get(*name)).flatten();
            let nodes: BTreeSet<_> = nodes.map(|&at| (self.pool_of[at], at)).collect();
            return nodes.into_iter().map(|(pool, at)| Group { pool, nodes: vec![at] }).collect();
        }
        let asked =
            pod.selector.requirements().chain(&candidate.admitted.class_selector).map(|requirement| &requirement.key);
        let keys = asked.filter(|key| *key == "metadata.name" || self.varying.contains(*key)).cloned().collect();
        let mut groupings = self.groupings.lock().unwrap_or_else(PoisonError::into_inner);
        groupings.entry(keys).or_insert_with_key(|keys| self.group_by(keys)).clone()
    }

    fn group_by(&self, keys: &BTreeSet<Str>) -> Arc<[Group]> {
        let (mut groups, mut known) = (Vec::new(), HashMap::default());
        for (pool, members) in self.pools.iter().enumerate() {
            for &at in &members.nodes {
                let node = &self.nodes[at];
                let value = |key: &Str| if key == "metadata.name" { Some(&node.name) } else { node.labels.get(key) };
                let likeness = (pool, node.unschedulable, &node.taints, keys.iter().map(value).collect::<Vec<_>>());
                let group = *known.entry(likeness).or_insert_with(|| {
                    groups.push(Group { pool, nodes: Vec::new() });
                    groups.len() - 1
                });
                groups[group].nodes.push(at);
            }
        }
        groups.into()
    }
}

/// Tells the labels that say which node this is and where it stands, rather than what sort of node it is.
fn personal_labels(nodes: &[Node]) -> impl Fn(&str) -> bool {
    /// With fewer nodes than this, a different value on each may well be a sort of node.
    const MANY: usize = 10;
    let mut values: HashMap<&str, (usize, HashSet<&str>)> = HashMap::default();
    for (key, value) in nodes.iter().flat_map(|node| &node.labels) {
        let (uses, distinct) = values.entry(key).or_default();
        *uses += 1;
        distinct.insert(value);
    }
    values.retain(|_, (uses, distinct)| *uses >= MANY && distinct.len() == *uses);
    move |key| {
        key == keys::HOSTNAME || key.starts_with("topology.") || key.ends_with("/zone") || values.contains_key(key)
    }
}
