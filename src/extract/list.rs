//! A list of tolerations or taints, in any of the forms that the kind table knows.

use foldhash::HashMap;

use super::entry::{Entry, Field};
use super::path::{Hit, join, parent};
use super::{Datum, Dialect, Slot};
use crate::config::kinds::{Effects, Form, Row};
use crate::kube::{Str, Toleration, taint_spec};
use crate::source::Span;
use crate::syntax::yaml::edit::EditSite;
use crate::syntax::yaml::template::has_placeholder;
use crate::syntax::yaml::{Node, Pair, Type};

/// What a list in a patch does to the one that it is applied to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Write {
    /// Replaces it, without saying so.
    #[default]
    Sets,
    /// Replaces it, and says so.
    Replaces,
    /// Adds an entry.
    Adds,
    /// Changes or removes a part of it.
    Edits,
}

/// A key that is written twice in one map.
#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    pub name: Str,
    pub path: String,
    pub lost: Span,
    pub kept: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct List {
    pub dialect: Dialect,
    pub path: String,
    pub key: Span,
    /// The list as a whole.
    pub whole: Datum,
    /// Whether `whole` has a type that its form allows.
    pub has_right_type: bool,
    pub entries: Vec<Entry>,
    /// A template may write more entries than these.
    pub is_excerpt: bool,
    pub repeats: Vec<Repeat>,
    pub write: Write,
    pub site: Option<EditSite>,
}

impl List {
    pub(super) fn read(hit: Hit, dialect: Dialect, row: &Row) -> Self {
        let Hit { map, pair, path, repeated } = hit;
        let mut list = Self::of(pair.value, pair.key.span(), path, dialect, row);
        list.site = EditSite::of(map, pair);
        for keys in repeated.windows(2) {
            list.repeats.push(Repeat {
                name: pair.name().into(),
                path: list.path.clone(),
                lost: keys[0],
                kept: keys[1],
            });
        }
        list
    }

    /// Reads `node`, whose key stands at `key`.
    pub(super) fn of(node: Node, key: Span, path: String, dialect: Dialect, row: &Row) -> Self {
        let whole = Datum::of(node);
        let mut list = Self {
            dialect,
            path,
            key,
            whole,
            has_right_type: true,
            entries: Vec::new(),
            is_excerpt: false,
            repeats: Vec::new(),
            write: Write::Sets,
            site: None,
        };
        match (dialect.form, node.ty()) {
            (Form::One, _) if !node.is_null() => list.push(0, node, row),
            (Form::List | Form::ListOrMap | Form::Any, Type::List) => {
                list.entries.reserve_exact(node.items().len());
                for (at, item) in node.items().enumerate() {
                    list.push(at, item, row);
                }
            }
            (Form::Map | Form::ListOrMap, Type::Map) => {
                let pairs = node.pairs().into_iter().enumerate().filter(|(_, pair)| !is_deletion(*pair));
                list.entries = pairs.map(|(at, pair)| keyed(at, pair.key, pair.value, &dialect)).collect();
            }
            (Form::Strings | Form::StringList, Type::List) => {
                list.entries =
                    node.items().enumerate().map(|(at, item)| spec(at, item, item.text(), &dialect)).collect();
            }
            (Form::Strings, Type::String) => {
                let specs = node.text().split(',').map(str::trim).filter(|text| !text.is_empty());
                list.entries = specs.enumerate().map(|(at, text)| spec(at, node, text, &dialect)).collect();
            }
            (_, ty) => list.has_right_type = ty == Type::Null,
        }
        list
    }

    /// Reads `node` as one entry that a patch puts in a list of this form.
    pub(super) fn of_item(node: Node, key: Span, path: String, dialect: Dialect, row: &Row) -> Self {
        if node.ty() == Type::String && matches!(dialect.form, Form::Strings | Form::Any) {
            return Self::of(node, key, path, Dialect { form: Form::Strings, ..dialect }, row);
        }
        Self::of(node, key, path, Dialect { form: Form::One, ..dialect }, row)
    }

    fn push(&mut self, index: usize, node: Node, row: &Row) {
        if self.dialect.in_patch && node.text_at("$patch").is_some() && node.written_pairs().len() == 1 {
            self.write = Write::Replaces;
            return;
        }
        if self.dialect.form == Form::Any && node.ty() == Type::String {
            return self.entries.push(spec(index, node, node.text(), &self.dialect));
        }
        let entry = Entry::read(index, node, &self.dialect, row);
        if entry.fields.len() < node.written_pairs().len() {
            let mut seen = HashMap::default();
            for pair in node.written_pairs().filter(|pair| !pair.is_merged) {
                let (name, kept) = (pair.name(), pair.key.span());
                let path = || join(&self.path_of(&entry), name);
                let repeat = seen.insert(name, kept).map(|lost| Repeat { name: name.into(), path: path(), lost, kept });
                self.repeats.extend(repeat);
            }
        }
        self.entries.push(entry);
    }

    pub(crate) fn path_of(&self, entry: &Entry) -> String {
        if self.dialect.form == Form::One { self.path.clone() } else { format!("{}[{}]", self.path, entry.index) }
    }

    /// The path of the map that it stands in.
    pub(crate) fn parent(&self) -> &str {
        parent(&self.path)
    }

    /// The entries that are known and valid tolerations.
    pub(crate) fn tolerations(&self) -> impl Iterator<Item = (&Entry, Toleration)> {
        self.entries.iter().filter_map(|entry| Some((entry, entry.draft.toleration()?)))
    }

    /// The same without their entries.
    pub(crate) fn valid(&self) -> Vec<Toleration> {
        self.tolerations().map(|(_, toleration)| toleration).collect()
    }

    /// The most that it can tolerate once it is mended or filled in.
    pub(crate) fn widest(&self) -> Vec<Toleration> {
        let anything = Toleration::of_key("");
        let is_unknown =
            !self.is_readable() || self.is_excerpt || self.repeats.iter().any(|repeat| repeat.kept == self.key);
        self.entries.iter().map(|entry| entry.draft.widest()).chain(is_unknown.then_some(anything)).collect()
    }

    /// Some charts and operators take a list as YAML in a string.
    fn is_readable(&self) -> bool {
        self.has_right_type || self.whole.ty == Type::String && !self.entries.is_empty()
    }

    /// Whether it is written as `{}`.
    pub(crate) fn is_empty_map(&self) -> bool {
        self.whole.ty == Type::Map && self.whole.span.range().len() == "{}".len()
    }

    /// Whether everything in it is known and valid.
    pub(crate) fn is_certain(&self) -> bool {
        self.is_readable() && !self.is_excerpt && self.tolerations().count() == self.entries.len()
    }
}

/// In a Talos patch, `$patch: delete` removes the key that it stands under, or the whole map.
fn is_deletion(pair: Pair) -> bool {
    pair.name() == "$patch" || pair.value.get("$patch").is_some()
}

fn part(name: &str, slot: Slot, node: Node, text: Option<&str>) -> Option<Field> {
    Some(Field::implied(name, slot, Datum::part(node, text?, Type::String)))
}

/// A taint written as `key=value:Effect`.
fn spec(index: usize, node: Node, text: &str, dialect: &Dialect) -> Entry {
    let whole = if node.ty() == Type::String { Datum::part(node, text, Type::String) } else { Datum::of(node) };
    if whole.ty != Type::String || whole.is_placeholder() {
        // Its effect may be written out all the same.
        let is_word = |(_, effect): &(&str, &str)| {
            !effect.is_empty() && effect.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '_')
        };
        let fields =
            text.rsplit_once(':').filter(|_| whole.ty == Type::String).filter(is_word).map(|(rest, effect)| {
                let (key, value) = rest
                    .split_once('=')
                    .filter(|(key, _)| !has_placeholder(key))
                    .map_or((rest, None), |(key, value)| (key, Some(value)));
                [
                    part("key", Slot::Key, node, Some(key)),
                    part("value", Slot::Value, node, value),
                    part("effect", Slot::Effect, node, Some(effect)),
                ]
            });
        return Entry::new(index, whole, fields.into_iter().flatten().flatten().collect(), dialect, false);
    }
    let (key, value, effect) = taint_spec::split(text);
    let fields = [
        part("key", Slot::Key, node, Some(key)),
        part("value", Slot::Value, node, value),
        part("effect", Slot::Effect, node, effect),
    ];
    Entry::new(index, whole, fields.into_iter().flatten().collect(), dialect, true)
}

/// A taint written as `key: "value:Effect"` or `key: Effect`.
fn keyed(index: usize, key: Node, node: Node, dialect: &Dialect) -> Entry {
    let mut fields = Vec::from_iter(part("key", Slot::Key, key, Some(key.text())));
    let whole = Datum::of(node);
    match node.text().rsplit_once(':') {
        // Where nothing says which form a map has, it may be Pulumi's: `key: {value: …, effect: …}`.
        None if node.is_map() && dialect.effects == Effects::Any => {
            let field = |(name, slot)| Some(Field::implied(name, slot, Datum::of(node.get(name)?)));
            fields.retain(|_| node.get("key").is_none());
            fields.extend(
                [("key", Slot::Key), ("value", Slot::Value), ("effect", Slot::Effect)].into_iter().filter_map(field),
            );
        }
        Some((value, effect)) if !whole.is_placeholder() => {
            fields.extend(part("value", Slot::Value, node, Some(value)));
            fields.extend(part("effect", Slot::Effect, node, Some(effect)));
        }
        _ => fields.push(Field::implied("effect", Slot::Effect, whole.clone())),
    }
    Entry::new(index, whole, fields, dialect, true)
}
