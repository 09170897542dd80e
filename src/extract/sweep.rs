//! Searches a whole object for what the kind table does not lead to: lists in places that it does not know, and keys
//! that were meant to be one.

use std::fmt::Write as _;

use foldhash::{HashMap, HashSet};

use super::metadata::group_and_kind;
use super::names::{
    is_list_name, is_of_interest, is_taints_name, resembles_a_list, resembles_taints, resembles_tolerations,
};
use super::path::{self, Hit};
use super::{Datum, Dialect, Entry, List, Object, Role, Stray, StrayKind, Trust, misplaced};
use crate::config::Settings;
use crate::config::kinds::{self, Row};
use crate::source::Span;
use crate::syntax::spelling::Spelling;
use crate::syntax::yaml::template::has_placeholder;
use crate::syntax::yaml::{self, Node, Pair, Tree, Type};

/// Maps of a built-in kind whose keys are the user's own.
const FREE_FORM: [&str; 9] = [
    "labels",
    "annotations",
    "nodeSelector",
    "matchLabels",
    "selector",
    "volumeAttributes",
    "options",
    "limits",
    "requests",
];

/// Whether no other key of `map` is, or is like, the name of a list.
fn is_alone(map: Node, pair: Pair) -> bool {
    let is_rival = |other: &Pair| resembles_tolerations(other.name()) || resembles_taints(other.name());
    !pair.key.is_shared() && map.written_pairs().filter(is_rival).nth(1).is_none()
}

/// An entry of a map, as a walk meets it.
#[derive(Clone, Copy)]
struct Visit<'t, 'w> {
    map: Node<'t>,
    pair: Pair<'t>,
    path: &'w str,
    repeated: &'w [Span],
}

impl<'t> Visit<'t, '_> {
    fn hit(self) -> Hit<'t> {
        Hit { map: self.map, pair: self.pair, path: self.path.to_owned(), repeated: self.repeated.to_vec() }
    }
}

/// Calls `visit` for each entry that is of interest or may lead to one, and goes in where it returns true.
fn walk<'t>(node: Node<'t>, path: &mut String, visit: &mut impl FnMut(Visit<'t, '_>) -> bool) {
    let length = path.len();
    if !node.is_on_trail() {
        return;
    }
    let is_collection = |node: &Node| (node.is_map() || node.is_list()) && node.is_on_trail();
    for (at, item) in node.items().enumerate().filter(|(_, item)| is_collection(item)) {
        let _ = write!(path, "[{at}]");
        walk(item, path, visit);
        path.truncate(length);
    }
    let pairs = node.pairs();
    let repeats = if pairs.len() < node.written_pairs().len() { node.repeated_keys() } else { HashMap::default() };
    for pair in pairs.into_iter().filter(|pair| is_collection(&pair.value) || is_of_interest(pair.name())) {
        path.extend([if length == 0 { "" } else { "." }, pair.name()]);
        if visit(Visit { map: node, pair, path, repeated: repeats.get(pair.name()).map_or(&[], Vec::as_slice) }) {
            walk(pair.value, path, visit);
        }
        path.truncate(length);
    }
}

/// A built-in kind has one list, and the API server refuses anything else that looks like it.
pub(super) fn built_in(root: Node, row: &Row, settings: &Settings, object: &mut Object) {
    let (home, name, role) = match (&row.pod, row.tolerations.first(), row.taints.first()) {
        (Some(pod), ..) => (path::join(pod, "tolerations"), "tolerations", Role::Tolerations),
        (_, Some(path), _) => (path.clone(), "tolerations", Role::Tolerations),
        (.., Some(path)) => (path.clone(), "taints", Role::Taints),
        _ => return,
    };
    let parent = home.strip_suffix(name).unwrap_or_default();
    let dialect =
        Dialect { unique: row.unique, in_patch: object.target.is_some(), ..Dialect::new(role, Trust::Exact, settings) };
    walk(root, &mut String::new(), &mut |visit| {
        let Visit { map, pair, path, .. } = visit;
        let key = pair.name();
        let above = path[..path.len() - key.len()].trim_end_matches('.');
        if path == home || !resembles_a_list(key) {
            return path != home && !matches!(path, "status" | "metadata.managedFields");
        } else if FREE_FORM.iter().any(|free| above.ends_with(free)) && !pair.value.is_list() && !pair.value.is_map() {
            return false;
        }
        let list = List::read(visit.hit(), dialect, kinds::plain());
        let mut meant = if list.whole.ty == Type::Null { Vec::new() } else { list.widest() };
        let is_renamable = path.strip_suffix(key) == Some(parent) && object.lists.is_empty() && is_alone(map, pair);
        let kind = if key == name {
            StrayKind::Misplaced(home.clone())
        } else if resembles_taints(key) != (role == Role::Taints) {
            StrayKind::Swapped(name)
        } else {
            let certain = Spelling::of(key, &[(name, ())]).certain().is_some();
            if is_renamable && certain {
                meant.clear();
                object.lists.push(List { path: home.clone(), ..list });
            }
            StrayKind::Misnamed(name, certain)
        };
        object.strays.push(Stray { name: Datum::of(pair.key), path: path.to_owned(), kind, is_renamable, meant });
        false
    });
    let beside = root.at(parent.trim_end_matches('.')).into_iter().flat_map(Node::pairs);
    for pair in beside.filter(|pair| role.fields().iter().any(|(field, _)| *field == pair.name())) {
        let path = [parent, pair.name()].concat();
        object.strays.push(Stray {
            name: Datum::of(pair.key),
            path,
            kind: StrayKind::Outdented,
            is_renamable: false,
            meant: Vec::new(),
        });
    }
}

/// A custom resource whose rows are complete: a list that they do not lead to is refused or dropped.
pub(super) fn complete(root: Node, rows: &[&Row], settings: &Settings, object: &mut Object) {
    let known = object.keys_read();
    let homes: Vec<_> = rows.iter().flat_map(|row| Dialect::all_of(row, settings)).collect();
    let is_free = |key: &str| key == "status" || rows.iter().flat_map(|row| &row.free_keys).any(|free| free == key);
    let values_maps = || rows.iter().flat_map(|row| &row.values_maps);
    let in_values = Dialect::new(Role::Tolerations, Trust::Lenient, settings);
    let homes: Vec<_> =
        homes.into_iter().chain(values_maps().map(|map| (format!("{map}.tolerations").into(), in_values))).collect();
    let mut free = Vec::new();
    walk(root, &mut String::new(), &mut |visit| {
        let (Visit { map, pair, path, .. }, key) = (visit, visit.pair.name());
        let is_tolerations = resembles_tolerations(key);
        if known.contains(&pair.key.span()) || path == "metadata" {
            return false;
        } else if is_free(key) || values_maps().any(|map| map.rsplit('.').next() == Some(key)) {
            free.push((pair.value, path.to_owned()));
            return false;
        } else if !pair.value.is_list() || !is_tolerations && !resembles_taints(key) {
            return true;
        }
        let own_sort = homes.iter().filter(|(_, dialect)| (dialect.role == Role::Tolerations) == is_tolerations);
        let Some((home, dialect)) = own_sort.rev().max_by_key(|(home, _)| path::common_steps(home, path)) else {
            return true;
        };
        let list = List::read(visit.hit(), *dialect, kinds::plain());
        if list.entries.iter().any(Entry::looks_right) {
            let is_misspelt = is_tolerations && key != "tolerations";
            let kind = if is_misspelt { StrayKind::Misspelt } else { StrayKind::Astray(home.to_string()) };
            let meant = if is_tolerations { list.widest() } else { Vec::new() };
            object.strays.push(Stray {
                name: Datum::of(pair.key),
                path: path.to_owned(),
                kind,
                is_renamable: is_alone(map, pair),
                meant,
            });
        }
        false
    });
    for (node, path) in free {
        lenient(node, &path, settings, object);
    }
}

/// Whether a document describes values, and holds none.
pub(super) fn is_schema(root: Node) -> bool {
    group_and_kind(root).is_none() && ["$schema", "openapi", "swagger"].iter().any(|key| root.get(key).is_some())
}

/// Whether `node` is an object whose lists only look like those of pods and nodes.
pub(super) fn is_look_alike(node: Node, settings: &Settings) -> bool {
    let rows = group_and_kind(node).map(|(group, kind)| kinds::rows(&settings.kinds, Some(group), kind).0);
    rows.iter().flatten().any(|row| row.ignore || row.effects == kinds::Effects::Device)
}

/// The lists and maps at any depth below `root` with a name for taints.
pub(super) fn taint_lists<'t>(root: Node<'t>, path: &str) -> Vec<Hit<'t>> {
    let mut hits = Vec::new();
    walk(root, &mut path.to_owned(), &mut |visit| {
        let is_hit = !visit.pair.value.is_empty() && is_taints_name(visit.pair.name());
        hits.extend(is_hit.then(|| visit.hit()));
        !is_hit || visit.pair.value.is_map()
    });
    hits
}

/// In values and custom resources, takes every list with a name like `tolerations` whose entries look like them.
pub(super) fn lenient(root: Node, path: &str, settings: &Settings, object: &mut Object) {
    if is_schema(root) {
        return;
    }
    let dialect =
        Dialect { in_patch: object.target.is_some(), ..Dialect::new(Role::Tolerations, Trust::Lenient, settings) };
    let known: HashSet<_> = object.lists.iter().map(|list| list.key).collect();
    walk(root, &mut path.to_owned(), &mut |visit| {
        let Visit { map, pair, path, .. } = visit;
        let (is_named, is_near) = (is_list_name(pair.name()), resembles_tolerations(pair.name()));
        if known.contains(&pair.key.span()) || matches!(pair.name(), "openAPIV3Schema" | "managedFields") {
            return false;
        } else if !is_named && !is_near
            || path.strip_suffix(pair.name()).is_some_and(|above| above.ends_with("properties."))
        {
            return !(matches!(pair.name(), "spec" | "status") && is_look_alike(map, settings));
        }
        let mut list = read_lenient(visit.hit(), dialect);
        let nested = pair.value.items().flat_map(Node::items).chain(Some(pair.value).filter(|value| value.is_map()));
        let looks_right = list.entries.iter().any(Entry::looks_right)
            || nested.into_iter().any(|node| Entry::read(0, node, &dialect, kinds::plain()).looks_right());
        let is_empty = pair.value.is_empty();
        let kind = object.resource.as_ref().map_or("", |resource| &resource.kind);
        if let Some(home) = misplaced::home_of(&visit.hit(), kind).filter(|_| looks_right) {
            let (name, path, kind) = (Datum::of(pair.key), path.to_owned(), StrayKind::Astray(home));
            object.strays.push(Stray { name, path, kind, is_renamable: false, meant: list.widest() });
        } else if is_named && (looks_right || is_empty) {
            list.is_excerpt |= list.entries.iter().any(|entry| entry.whole.is_placeholder());
            list.entries.retain(|entry| matches!(entry.whole.ty, Type::Map | Type::List));
            object.lists.push(list);
        } else if looks_right && pair.value.is_list() {
            let (name, path) = (Datum::of(pair.key), path.to_owned());
            object.strays.push(Stray {
                name,
                path,
                kind: StrayKind::Misspelt,
                is_renamable: is_alone(map, pair),
                meant: Vec::new(),
            });
        }
        !looks_right
    });
}

/// Some charts take their tolerations as a string. One that is no template and holds a list is read as that list.
pub(super) fn read_lenient(hit: Hit, dialect: Dialect) -> List {
    let value = hit.pair.value;
    let mut list = List::read(hit, dialect, kinds::plain());
    if value.ty() == Type::String
        && !has_placeholder(value.text())
        && let Some(root) = yaml::parse_first(&value.embedded()).as_ref().and_then(Tree::root)
    {
        list.entries = List::of(root, list.key, String::new(), dialect, kinds::plain()).entries;
    }
    list
}
