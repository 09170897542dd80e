//! Lists whose surroundings are not known: in a string, in a template, or as the taints in a chart's values. What they
//! say is checked, and nothing is concluded from what they leave out.

use std::collections::HashSet;
use std::fmt::Write as _;

use super::json_patch::has_cluster_effect;
use super::names::may_hold_list;
use super::{Dialect, Entry, List, Object, Role, Trust, excerpt, sweep};
use crate::config::Settings;
use crate::config::kinds::{self, Effects, Form};
use crate::source::Span;
use crate::syntax::yaml::{self, Node, Tree};

/// Keys under which a string only repeats or describes something else.
const ECHOES: [&str; 5] =
    ["kubectl.kubernetes.io/last-applied-configuration", "managedFields", "openAPIV3Schema", "description", "status"];

/// Reads the YAML in each string below `root` that mentions tolerations, but for the strings that are `taken`.
pub(super) fn read_strings(root: Node, mut taken: HashSet<Span>, settings: &Settings, object: &mut Object) {
    if sweep::is_schema(root) {
        return;
    }
    taken.extend(object.lists.iter().map(|list| list.whole.span));
    for_each_string(root, &mut String::new(), &mut |string, path| {
        if !may_hold_list(string.text()) || !taken.insert(string.span()) {
            return;
        }
        // A string may be a script or prose, so one that is no YAML is no fault.
        for document in string.embedded() {
            match yaml::parse(&document) {
                Ok(tree) if tree.template.is_none() => read_tree(&tree, path, settings, object),
                _ => excerpt::read(&document, path, settings, object),
            }
        }
    });
}

fn for_each_string<'t>(node: Node<'t>, path: &mut String, visit: &mut impl FnMut(Node<'t>, &str)) {
    let length = path.len();
    if !node.is_map() && !node.is_list() {
        return visit(node, path);
    }
    for (at, item) in node.items().enumerate() {
        let _ = write!(path, "[{at}]");
        for_each_string(item, path, visit);
        path.truncate(length);
    }
    let may_be_one = |value: Node| !value.is_empty() || may_hold_list(value.text());
    for pair in node.pairs().into_iter().filter(|pair| may_be_one(pair.value) && !ECHOES.contains(&pair.name())) {
        path.extend([if length == 0 { "" } else { "." }, pair.name()]);
        for_each_string(pair.value, path, visit);
        path.truncate(length);
    }
}

fn read_tree(tree: &Tree, path: &str, settings: &Settings, object: &mut Object) {
    for root in tree.roots().filter(|root| !sweep::is_look_alike(*root, settings)) {
        sweep::lenient(root, path, settings, object);
        read_taints(root, path, settings, object);
    }
}

/// Reads the lists of taints in values. A chart may convert them or fill in an effect, so any spelling that a provider
/// has is right, and an entry without an effect is passed over.
pub(super) fn read_taints(values: Node, path: &str, settings: &Settings, object: &mut Object) {
    let unverified = Dialect::new(Role::Taints, Trust::Unverified, settings);
    let dialect = Dialect { effects: Effects::Any, form: Form::Any, ..unverified };
    let known = object.keys_read();
    for hit in sweep::lists_named(values, path, &["taints", "nodeTaints", "startupTaints"]) {
        if !known.contains(&hit.pair.key.span()) && !has_cluster_effect(hit.pair.value) {
            let mut list = List::read(hit, dialect, kinds::plain());
            list.entries.retain(Entry::has_key_and_effect);
            object.lists.extend((!list.entries.is_empty()).then_some(list));
        }
    }
}
