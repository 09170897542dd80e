//! What a pool gets from other objects: from its parts, as a Cluster API MachineDeployment does, or by its neighbours.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::extract::{Declared, DeclaredNode};
use crate::kube::{Effect, Taint, keys};

/// Gives each pool the labels and taints of its parts, which then are no pools of their own.
pub(super) fn assemble(declared: Vec<Declared>) -> Vec<Declared> {
    assemble_in_place(declared).into_iter().flatten().collect()
}

/// The same, with `None` in the position of each part.
pub(super) fn assemble_in_place(declared: Vec<Declared>) -> Vec<Option<Declared>> {
    let pools = || declared.iter().filter_map(Declared::node);
    if pools().all(|pool| pool.parts.is_empty()) {
        return declared.into_iter().map(Some).collect();
    }
    let mut by_link: HashMap<_, Vec<_>> = HashMap::default();
    for pool in pools() {
        by_link.entry((pool.home.stream.path().parent(), pool.link.as_ref())).or_default().push(pool);
    }
    let parts_of = |pool: &DeclaredNode| -> Vec<&Arc<DeclaredNode>> {
        let stream = &pool.home.stream;
        let namesakes = pool.parts.iter().filter_map(|link| by_link.get(&(stream.path().parent(), Some(link))));
        namesakes.filter_map(|found| found.iter().copied().min_by_key(|part| part.home.stream != *stream)).collect()
    };
    let used: HashSet<_> = pools().flat_map(|pool| parts_of(pool)).map(Arc::as_ptr).collect();
    let complete = |one: &Declared| match one.node() {
        Some(pool) if used.contains(&Arc::as_ptr(pool)) => None,
        Some(pool) if !pool.parts.is_empty() => Some(Declared::Node(Arc::new(joined(pool, &parts_of(pool))))),
        _ => Some(one.clone()),
    };
    declared.iter().map(complete).collect()
}

fn joined(pool: &DeclaredNode, parts: &[&Arc<DeclaredNode>]) -> DeclaredNode {
    let mut whole = DeclaredNode { parts: Vec::new(), ..pool.clone() };
    if parts.is_empty() {
        let (kind, name) = &pool.parts[0];
        whole.doubt_all(&format!("{kind}/{name} is not read"));
    }
    for part in parts {
        let node = &mut whole.node;
        node.labels.extend(part.node.labels.clone());
        node.open_labels.extend(part.node.open_labels.clone());
        node.taints.extend_from_slice(&part.node.taints);
        node.launch.get_or_insert_default().extend(part.node.launch.iter().flatten().cloned());
        whole.taint_places.extend_from_slice(&part.taint_places);
        whole.unknown.extend_from_slice(&part.unknown);
        whole.has_unknown_taints |= part.has_unknown_taints;
        whole.home.platform = whole.home.platform.or(part.home.platform);
    }
    whole
}

/// GKE taints a pool with GPUs only if its cluster has a pool without.
pub(super) fn taint_gpus(pools: &mut [Arc<DeclaredNode>]) {
    let key = keys::GKE_ACCELERATOR;
    let may_have_gpus =
        |pool: &DeclaredNode| pool.node.labels.contains_key(key) || pool.node.open_labels.contains_key(key);
    let has_other = pools.iter().any(|pool| !may_have_gpus(pool) && !pool.may_be_absent);
    let has_taint = |pool: &DeclaredNode| pool.node.taints.iter().any(|taint| taint.key == keys::NVIDIA_GPU);
    for pool in pools.iter_mut().filter(|pool| pool.node.launch.is_some() && may_have_gpus(pool) && !has_taint(pool)) {
        let pool = Arc::make_mut(pool);
        if has_other && pool.node.labels.contains_key(key) {
            pool.node
                .taints
                .push(Taint { value: "present".into(), ..Taint::new(keys::NVIDIA_GPU, Effect::NoSchedule) });
        } else {
            pool.doubt_taints("GKE taints its GPUs if the cluster has a pool without any");
        }
    }
}
