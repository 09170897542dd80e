//! A Helm values file, key by key, for following a value into what its chart renders.

use super::list::List;
use super::object::Scope;
use super::path::Hit;
use super::sweep::{self, is_list_name};
use super::{Datum, Manifest, Object, Reader};
use crate::kube::Str;
use crate::syntax::yaml::{self, Node};

/// A scalar, or anything under a name like `tolerations`.
#[derive(Debug)]
pub(crate) struct Value {
    /// The keys that lead to it, with `[]` for an item of a list.
    pub keys: Vec<Str>,
    pub datum: Datum,
    /// Its position in the lists of [`Values::manifest`]'s one object.
    pub list: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Values {
    pub all: Vec<Value>,
    pub manifest: Manifest,
}

impl Values {
    /// `mount` holds the keys under which a parent chart sees these values; `global` is the same for all.
    pub(crate) fn read(reader: Reader, text: &str, mount: &[Str]) -> Self {
        let (mut values, mut object, mut unused) = (Self::default(), Object::default(), Manifest::default());
        let scope = Scope::new(reader, &mut unused, None);
        for tree in yaml::split(text).iter().filter_map(|document| yaml::parse(document).ok()) {
            tree.roots().for_each(|root| collect(&scope, root, &mut Vec::new(), &mut values.all, &mut object.lists));
        }
        for value in values.all.iter_mut().filter(|value| value.keys[0] != "global") {
            value.keys.splice(..0, mount.iter().cloned());
        }
        values.manifest.objects.push(object);
        values
    }

    pub(crate) fn list(&self, value: &Value) -> Option<&List> {
        Some(&self.manifest.objects[0].lists[value.list?])
    }
}

fn collect(scope: &Scope, node: Node, keys: &mut Vec<Str>, all: &mut Vec<Value>, lists: &mut Vec<List>) {
    for item in node.items() {
        keys.push("[]".into());
        collect(scope, item, keys, all, lists);
        keys.pop();
    }
    for pair in node.pairs() {
        keys.push(pair.name().into());
        let value = |list| Value { keys: keys.clone(), datum: Datum::of(pair.value), list };
        if is_list_name(pair.name()) {
            all.push(value(Some(lists.len())));
            let hit = Hit { map: node, pair, path: keys.join(".") };
            lists.push(sweep::read_lenient(scope, hit));
        } else if pair.value.is_map() || pair.value.is_list() {
            collect(scope, pair.value, keys, all, lists);
        } else {
            all.push(value(None));
        }
        keys.pop();
    }
}
