//! Reads the pools and the clusters that the kind table describes.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::condition::{Truth, Viewpoint, is_placeholder, open_key};
use super::{Declared, DeclaredCluster, DeclaredNode, Home, Object, Role, path};
use crate::config::kinds::{Addition, ClusterRow, PoolRow, Row};
use crate::kube::{self, ANY_LABEL, Relation, Requirement, Str, keys, machine};
use crate::syntax::code::INHERITED;
use crate::syntax::spelling::clip;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::template::{has_placeholder, is_encrypted};

/// Adds to `object`, whose lists have been read, what `row` says that it declares.
pub(super) fn read(root: Node, row: &Row, object: &mut Object) {
    if let Some(row) = &row.cluster {
        object.declares.push(Declared::Cluster(Arc::new(cluster(root, row, object))));
    }
    for row in &row.pools {
        for (node, path) in path::nodes(root, &row.at) {
            let view = Viewpoint { root, node };
            if node.is_map() && !view.test(&row.unless).any(|(_, truth)| matches!(truth, Truth::Holds(_))) {
                let pool = pool(view, &path, row, object);
                // A function that makes any pool of its arguments declares none.
                let is_known =
                    !pool.node.taints.is_empty() || !has_placeholder(&pool.node.name) && !pool.has_unknown_taints;
                if is_known || !object.is_in_code {
                    object.declares.push(Declared::Node(Arc::new(pool)));
                }
            }
        }
        // Pools that are not filled in may be any.
        let stand_ins = Viewpoint { root, node: root }
            .all(&row.at)
            .into_iter()
            .filter(|node| is_placeholder(*node) && !object.is_in_code);
        for node in stand_ins {
            let mut pool = named(Some(node), "", object);
            (pool.node.launch, pool.home) = (Some(Vec::new()), home(Viewpoint { root, node }, row, object));
            pool.doubt_all(&shown(node.text()));
            object.declares.push(Declared::Node(Arc::new(pool)));
        }
    }
}

fn cluster(root: Node, row: &ClusterRow, object: &Object) -> DeclaredCluster {
    let view = Viewpoint { root, node: root };
    let name = view.first(&row.name).or_else(|| root.at("metadata.name")).map(|name| name.text().into());
    let text_at = |path: &Option<String>| root.text_at(path.as_ref()?);
    let doubt = view.any_possible(&row.open_if).map(|path| format!("it has {path}"));
    let doubt = doubt.or_else(|| object.is_in_code.then(|| "a program or a script declares it".into()));
    let doubt = doubt.or_else(|| text_at(&row.doubt).map(String::from)).or_else(|| {
        // Its NodePools may be anywhere, but it needs a role, a tag or an add-on here.
        let text = &object.source.text()[object.span.range()];
        text.to_ascii_lowercase().contains("karpenter").then(|| "it mentions Karpenter".into())
    });
    let home = Home { stream: object.source.clone(), name, platform: row.platform };
    DeclaredCluster {
        home,
        alias: text_at(&row.alias).map(Str::from),
        doubt,
        unread_modules: root.text_at("unread_modules").map(String::from),
    }
}

fn home(view: Viewpoint, row: &PoolRow, object: &Object) -> Home {
    let by_label = || view.root.at("metadata.labels")?.get(row.cluster_label.as_ref()?);
    // The ID of a cluster on GKE or AKS is a path that ends in its name.
    let last_step = |name: &str| Str::from(name.rsplit_once("lusters/").map_or(name, |(_, last)| last));
    let name = view
        .first(&row.cluster)
        .or_else(by_label)
        .filter(|name| !(object.is_in_code && is_placeholder(*name)))
        .map(|name| last_step(name.text()));
    Home { stream: object.source.clone(), name, platform: row.platform }
}

fn pool(view: Viewpoint, path: &str, row: &PoolRow, object: &Object) -> DeclaredNode {
    let name = view.first(&row.name).or_else(|| view.root.at("metadata.name"));
    // Where a program computes the name, what it calls the resource says more.
    let id = view
        .root
        .at("metadata.name")
        .filter(|_| object.is_in_code && path.is_empty() && name.is_some_and(is_placeholder));
    let mut pool = named(id.or(name), path, object);
    add_taints(&mut pool, path, object);
    (pool.node.launch, pool.home) = (Some(Vec::new()), home(view, row, object));
    (pool.is_autoprovisioned, pool.joins_cluster) = (row.autoprovisioned, row.joins_cluster);
    if pool.node.name.is_empty() {
        pool.node.name = object.source.path().file_prefix().unwrap_or_default().to_string_lossy().into();
        pool.place = pool.taint_places.first().map_or(pool.place, |(_, place)| place.clone());
    }
    pool.assumes = view.root.text_at("assumes").filter(|_| object.source.file().is_computed()).map(String::from);
    let omitted =
        view.root.get("omitted_taint").filter(|taint| object.source.file().is_computed() && !is_placeholder(*taint));
    pool.omitted_taint = omitted.map(|taint| (taint.text().into(), taint.span()));
    for labels in view.all_of(&row.labels) {
        add_labels(&mut pool, labels);
    }
    for key in &row.named_by {
        add_label(&mut pool, key, name.map_or("", Node::text));
    }
    for pair in row.label_prefixes.iter().flat_map(|pattern| view.all(pattern)).flat_map(Node::pairs) {
        pool.node.open_labels.insert(pair.name().into(), known_start(pair.value.text()).into());
    }
    if let Some(key) = open_key(view.node).filter(|_| object.is_in_code) {
        // What it sets itself is taken to stand.
        if view.all_of(&row.labels).is_empty() {
            pool.doubt_label(ANY_LABEL, &shown(key));
        }
        if pool.taint_places.is_empty() {
            pool.doubt_taints(&shown(key));
        }
    } else if let Some(key) = open_key(view.root).filter(|_| !object.is_in_code) {
        pool.doubt_existence(&shown(key));
    }
    add_machines(&mut pool, view, row);
    for addition in &row.adds {
        add(&mut pool, addition, view, object);
    }
    if let Some(path) = view.any_possible(&row.obscured_by) {
        pool.doubt_all(&format!("{path} may give more"));
    }
    let link = |kind: &str, name: &str| (Str::from(kind), Str::from(name));
    pool.link = object.resource.as_ref().and_then(|resource| Some(link(&resource.kind, resource.name.as_ref()?)));
    let parts = row.parts.iter().flat_map(|pattern| view.all(pattern));
    pool.parts = parts.filter_map(|part| Some(link(part.text_at("kind")?, part.text_at("name")?))).collect();
    pool
}

/// A node that has only a name. Without one, it goes by `path`.
pub(super) fn named(name: Option<Node>, path: &str, object: &Object) -> DeclaredNode {
    let node = kube::Node { name: name.map_or(path, Node::text).into(), ..kube::Node::default() };
    DeclaredNode::new(node, &object.source, object.source.at(name.map_or(object.kind, Node::span)).origin())
}

/// The taints of the object's lists under `path`.
pub(super) fn add_taints(pool: &mut DeclaredNode, path: &str, object: &Object) {
    let lists =
        object.lists.iter().filter(|list| list.dialect.role != Role::Tolerations && list.path.starts_with(path));
    for list in lists {
        if !list.has_right_type {
            pool.doubt_taints(&shown(&list.whole.text));
        }
        for entry in &list.entries {
            let is_settled = entry.fields.iter().all(|field| !field.name.is_placeholder());
            let (Some(taint), true) = (entry.draft.taint(), is_settled) else {
                let mut texts = entry.fields.iter().map(|field| &field.value).chain([&entry.whole]);
                let placeholder = texts.find(|datum| datum.is_placeholder());
                pool.doubt_taints(&placeholder.map_or("one is not valid".into(), |datum| shown(&datum.text)));
                continue;
            };
            let is_lasting = list.dialect.role == Role::Taints;
            let taints = if is_lasting { &mut pool.node.taints } else { &mut pool.node.startup_taints };
            if !taints.contains(&taint) {
                taints.push(taint.clone());
            }
            pool.taint_places.push((taint, object.source.at(entry.head()).origin()));
        }
    }
}

/// A map, `key=value` with commas, or a list of either.
pub(super) fn add_labels(pool: &mut DeclaredNode, labels: Node) {
    labels.items().for_each(|item| add_labels(pool, item));
    // What Jsonnet inherits from another file is taken to be no label that a pod selects.
    for pair in labels.pairs().into_iter().filter(|pair| pair.name() != INHERITED) {
        add_label(pool, pair.name(), pair.value.text());
    }
    for label in labels
        .text()
        .split(|letter| letter == ',' || letter == ' ' && !is_placeholder(labels))
        .map(str::trim)
        .filter(|label| !label.is_empty())
    {
        let (key, value) = label.split_once('=').unwrap_or((label, ""));
        add_label(pool, key, value);
    }
}

pub(super) fn add_label(pool: &mut DeclaredNode, key: &str, value: &str) {
    if has_placeholder(key) {
        pool.doubt_label(ANY_LABEL, &shown(key));
    } else if has_placeholder(value) {
        pool.doubt_label(key, &shown(value));
        pool.node.open_labels.insert(key.into(), known_start(value).into());
    } else {
        pool.node.labels.insert(key.into(), value.into());
    }
}

/// The instance types, and the architecture and the operating system that follow from them or from the image.
fn add_machines(pool: &mut DeclaredNode, view: Viewpoint, row: &PoolRow) {
    let types = row.types.iter().flat_map(|pattern| view.all(pattern));
    let types = types.flat_map(|node| node.items().chain([node])).map(Node::text);
    let types: Vec<Str> = types.filter(|name| !matches!(*name, "" | "mixed")).map(Str::from).collect();
    let images: Vec<_> = row.images.iter().flat_map(|pattern| view.all(pattern)).map(Node::text).collect();
    if let Some(unknown) = types.iter().find(|name| has_placeholder(name)) {
        if row.adds.iter().any(|addition| addition.arch.is_some()) {
            pool.doubt_taints(&shown(unknown));
        }
    } else {
        add_one_of(pool, keys::ARCH, architectures(&types));
        add_one_of(pool, keys::INSTANCE_TYPE, types);
    }
    if let Some(architecture) = images.iter().find_map(|image| machine::architecture_of_image(image)) {
        add_label(pool, keys::ARCH, architecture);
    }
    if images.iter().any(|image| machine::is_windows(image)) {
        add_label(pool, keys::OS, "windows");
    } else if let Some(image) = images.iter().find(|image| has_placeholder(image)) {
        pool.doubt_label(keys::OS, &shown(image));
    }
}

/// Empty unless that of every type is known.
pub(super) fn architectures(types: &[Str]) -> Vec<Str> {
    let all: Option<BTreeSet<_>> = types.iter().map(|name| machine::architecture_of_type(name)).collect();
    all.into_iter().flatten().map(Str::from).collect()
}

/// Each node gets one of `values`, if there are any.
fn add_one_of(pool: &mut DeclaredNode, key: &str, values: Vec<Str>) {
    match (&values[..], &mut pool.node.launch) {
        ([], _) | (_, None) => {}
        ([only], _) => add_label(pool, key, only),
        (_, Some(launch)) => launch.push(Requirement { key: key.into(), relation: Relation::In, values }),
    }
}

fn add(pool: &mut DeclaredNode, addition: &Addition, view: Viewpoint, object: &Object) {
    let when: Vec<_> = view.test(&addition.when).map(|(_, truth)| truth).collect();
    let unless: Vec<_> = view.test(&addition.unless).map(|(_, truth)| truth).collect();
    let lacks_arch =
        addition.arch.as_ref().is_some_and(|arch| pool.node.labels.get(keys::ARCH).is_none_or(|own| own != arch));
    if lacks_arch
        || when.iter().any(|truth| matches!(truth, Truth::Fails))
        || unless.iter().any(|truth| matches!(truth, Truth::Holds(_)))
    {
        return;
    }
    if let Some(Truth::Unknown(node)) = when.iter().chain(&unless).find(|truth| matches!(truth, Truth::Unknown(_))) {
        for key in addition.labels.keys() {
            pool.doubt_label(key, &shown(node.text()));
        }
        if !addition.taints.is_empty() {
            pool.doubt_taints(&shown(node.text()));
        }
        return;
    }
    for (key, value) in &addition.labels {
        pool.node.labels.entry(key.into()).or_insert_with(|| value.into());
    }
    for taint in &addition.taints {
        if pool.node.taints.iter().all(|own| own.key != taint.key || own.effect != taint.effect) {
            pool.node.taints.push(taint.clone());
            if let Some(Truth::Holds(cause)) = when.first() {
                pool.taint_places.push((taint.clone(), object.source.at(cause.span()).origin()));
            }
        }
    }
}

/// What stands before the first placeholder.
fn known_start(value: &str) -> &str {
    if is_encrypted(value) { "" } else { value.split(['$', '{', '<', '%']).next().unwrap_or_default() }
}

/// A placeholder, as the reason why something is not known.
fn shown(placeholder: &str) -> String {
    clip(placeholder, 200).to_string()
}
