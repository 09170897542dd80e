//! Lists whose surroundings are not known: in a string, in a template, or as the taints in a chart's values. What they
//! say is checked, and nothing is concluded from what they leave out.

use std::fmt::Write as _;

use foldhash::HashSet;

use super::dialect::Slot;
use super::json_patch::has_cluster_effect;
use super::names::{ECHOES, may_hold_list};
use super::unfold::{self, MAX_EMBEDDING};
use super::{Dialect, List, Object, Role, Trust, excerpt, sweep};
use crate::config::Settings;
use crate::config::kinds::{self, Effects, Form};
use crate::source::Span;
use crate::syntax::yaml::{self, Node, Tree, Type, Yaml};

/// Reads the YAML in each string below `root` that mentions tolerations, but for the strings that are `taken`.
pub(super) fn read_strings(root: Node, mut taken: HashSet<Span>, settings: &Settings, object: &mut Object) {
    if sweep::is_schema(root) {
        return;
    }
    taken.extend(object.lists.iter().map(|list| list.whole.span));
    read_nested(root, ("", 0), &mut |string| taken.insert(string.span()), settings, object);
}

fn read_nested(
    root: Node,
    (path, depth): (&str, usize),
    is_new: &mut dyn FnMut(Node) -> bool,
    settings: &Settings,
    object: &mut Object,
) {
    for_each_string(root, &mut path.to_owned(), &mut |string, path| {
        // The heredocs of a workflow's script are read as whole objects.
        let is_script =
            object.resource.is_none() && string.text().contains("<<") && string.text().contains("apiVersion");
        if !may_hold_list(string.text()) || is_script || depth == MAX_EMBEDDING || !is_new(string) {
            return;
        }
        if unfold::is_gitlab_runner(string.text()) {
            let source = object.source.clone();
            let config = unfold::gitlab_runner(&Yaml::of(string, &source)).unwrap_or_default();
            return read_tree(&Tree::of_value(&config, &source, false), (path, depth), settings, object);
        }
        // A string may be a script or prose, so one that is no YAML is no fault.
        for document in string.embedded() {
            match yaml::parse(&document) {
                Ok(tree) if tree.template.is_none() => read_tree(&tree, (path, depth), settings, object),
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

fn read_tree(tree: &Tree, (path, depth): (&str, usize), settings: &Settings, object: &mut Object) {
    for root in tree.roots().filter(|root| !sweep::is_look_alike(*root, settings)) {
        sweep::lenient(root, path, settings, object);
        read_taints(root, path, settings, object);
        if root.is_map() || root.is_list() {
            read_nested(root, (path, depth + 1), &mut |_| true, settings, object);
        }
    }
}

/// Reads the lists of taints in values and in custom resources. A chart may convert them or fill in an effect, so any spelling that a provider
/// has is right, and an entry without an effect is passed over.
pub(super) fn read_taints(values: Node, path: &str, settings: &Settings, object: &mut Object) {
    let unverified = Dialect::new(Role::Taints, Trust::Unverified, settings);
    let dialect = Dialect { effects: Effects::Any, form: Form::Any, ..unverified };
    let known = object.keys_read();
    for hit in sweep::taint_lists(values, path) {
        if !known.contains(&hit.pair.key.span()) && !has_cluster_effect(hit.pair.value) {
            let form = if hit.pair.value.is_map() { Form::Map } else { Form::Any };
            let mut list = List::read(hit, Dialect { form, ..dialect }, kinds::plain());
            list.entries.retain(|entry| {
                entry.has_key_and_effect()
                    && (form != Form::Map
                        || entry.whole.text.contains(':')
                        || entry.whole.ty == Type::Map
                            && entry.field(Slot::Effect).is_some_and(|effect| effect.value.ty == Type::String))
            });
            object.lists.extend((!list.entries.is_empty()).then_some(list));
        }
    }
}
