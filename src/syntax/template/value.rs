//! The values of a template. Each keeps the place where it was written, and may be unknown.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::kube::Str;
use crate::source::Location;
use crate::syntax::text::{self, Doubt, Text};
use crate::syntax::yaml::template::has_placeholder;
use crate::syntax::yaml::{Type, Yaml};

/// A result, or why it is not known. What Go would refuse is unknown too.
pub(super) type Attempt<T = Value> = Result<T, Doubt>;

/// How long a text may grow.
pub(super) const MAX_BYTES: usize = 8 << 20;

#[derive(Clone, Default)]
pub(crate) struct Value {
    pub(super) kind: Kind,
    pub(super) place: Option<Location>,
}

#[derive(Clone, Default)]
pub(super) enum Kind {
    #[default]
    Nil,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(Rc<Text>),
    /// An unknown item stands for any number.
    List(Rc<[Value]>),
    Map(Rc<Dictionary>),
    Unknown(Doubt),
}

/// Functions such as `set` change it in place, for all who hold it.
#[derive(Default)]
pub(super) struct Dictionary {
    /// Its entries are made of this when they are first needed, since a template reads few of a chart's values.
    written: Yaml,
    entries: OnceCell<RefCell<Entries>>,
    /// Where it stands in the values of a release, with a final dot.
    pub path: Option<Str>,
}

/// With a placeholder for a key, it may have any others.
pub(super) type Entries = BTreeMap<Str, Entry>;

#[derive(Clone)]
pub(super) struct Entry {
    pub key: Option<Location>,
    pub value: Value,
}

pub(super) fn wrong_type() -> Doubt {
    "a value has the wrong type".into()
}

impl Dictionary {
    pub(super) fn entries(&self) -> &RefCell<Entries> {
        self.entries.get_or_init(|| {
            let entry = |member: &crate::syntax::yaml::Member| {
                let path = self
                    .path
                    .as_ref()
                    .filter(|_| member.value.ty() == Type::Map)
                    .map(|path| format!("{path}{}.", member.name).into());
                (
                    member.name.clone(),
                    Entry {
                        key: member.key.as_ref().map(Location::origin),
                        value: Value::at_path(&member.value, path),
                    },
                )
            };
            RefCell::new(self.written.members().iter().map(entry).collect())
        })
    }

    /// Set if it may have other keys.
    pub(super) fn doubt(&self) -> Option<Doubt> {
        let entries = self.entries().borrow();
        let mut keys = entries
            .range::<str, _>((std::ops::Bound::Included("$"), std::ops::Bound::Excluded("%")))
            .chain(entries.last_key_value());
        keys.any(|(key, _)| has_placeholder(key) || text::has_hole(key)).then(|| "a map is known only in part".into())
    }

    /// `None` if it surely has no such key.
    pub(super) fn get(&self, key: &str) -> Option<Value> {
        let known = self.entries().borrow().get(key).map(|entry| entry.value.clone());
        known.or_else(|| self.doubt().map(Value::unknown))
    }

    /// With each value changed by `copy`. What nothing has read yet is still as it was written.
    pub(super) fn copied(&self, mut copy: impl FnMut(&Value) -> Attempt) -> Attempt<Self> {
        let entries = OnceCell::new();
        if let Some(own) = self.entries.get() {
            let entry = |(name, entry): (&Str, &Entry)| {
                Ok((name.clone(), Entry { key: entry.key.clone(), value: copy(&entry.value)? }))
            };
            let _ = entries.set(RefCell::new(own.borrow().iter().map(entry).collect::<Attempt<_>>()?));
        }
        Ok(Self { written: self.written.clone(), entries, path: self.path.clone() })
    }

    pub(super) fn set(&self, key: &str, value: Value) {
        self.entries().borrow_mut().insert(key.into(), Entry { key: None, value });
    }
}

/// A loop can nest a value deeper than the stack would let it be dropped level by level.
impl Drop for Value {
    fn drop(&mut self) {
        let mut inner = Vec::new();
        self.kind.give_up_children(&mut inner);
        while let Some(mut kind) = inner.pop() {
            kind.give_up_children(&mut inner);
        }
    }
}

impl Kind {
    /// Moves out the values that nothing else holds.
    fn give_up_children(&mut self, out: &mut Vec<Self>) {
        let take = |value: &mut Value| {
            matches!(value.kind, Self::List(_) | Self::Map(_)).then(|| std::mem::take(&mut value.kind))
        };
        match self {
            Self::List(items) => out.extend(Rc::get_mut(items).into_iter().flatten().filter_map(take)),
            Self::Map(map) => {
                let entries = Rc::get_mut(map).and_then(|map| map.entries.get_mut()).into_iter();
                out.extend(
                    entries
                        .flat_map(|entries| entries.get_mut().values_mut())
                        .map(|entry| &mut entry.value)
                        .filter_map(take),
                );
            }
            _ => {}
        }
    }
}

impl<T: Into<Kind>> From<T> for Value {
    fn from(kind: T) -> Self {
        Self { kind: kind.into(), place: None }
    }
}

impl From<bool> for Kind {
    fn from(is_so: bool) -> Self {
        Self::Bool(is_so)
    }
}

impl From<i64> for Kind {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<Text> for Kind {
    fn from(text: Text) -> Self {
        Self::Text(Rc::new(text))
    }
}

impl From<&str> for Kind {
    fn from(text: &str) -> Self {
        Text::new(text, None).into()
    }
}

impl From<Entries> for Kind {
    fn from(entries: Entries) -> Self {
        Self::Map(Rc::new(Dictionary { entries: RefCell::new(entries).into(), ..Dictionary::default() }))
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Kind::List(items.into_iter().collect()).into()
    }
}

impl Value {
    pub(crate) fn unknown(reason: impl Into<Doubt>) -> Self {
        Kind::Unknown(reason.into()).into()
    }

    pub(crate) fn of(yaml: &Yaml) -> Self {
        Self::at_path(yaml, None)
    }

    /// The values of a chart. `path` is where its release has them, with a final dot unless that is the top.
    pub(crate) fn of_values(values: &Yaml, path: &str) -> Self {
        Self::at_path(values, Some(path.into()))
    }

    fn at_path(yaml: &Yaml, path: Option<Str>) -> Self {
        let (text, place) = (yaml.text(), yaml.place.as_ref().map(Location::origin));
        let kind = match yaml.ty() {
            Type::Null => Kind::Nil,
            Type::Bool(is_on) => is_on.into(),
            Type::Integer(number) => number.into(),
            Type::Number => text.parse().map_or_else(|_| Kind::Unknown("a number has an odd form".into()), Kind::Float),
            Type::List => Kind::List(yaml.items().iter().map(Self::of).collect()),
            Type::Map => Kind::Map(Rc::new(Dictionary { written: yaml.clone(), entries: OnceCell::new(), path })),
            _ if yaml.is_only_placeholder() => Kind::Unknown("a value is not known".into()),
            Type::String | Type::Template => Text::of_scalar(yaml).into(),
        };
        Self { kind, place }
    }

    /// Gives a map one more entry.
    pub(crate) fn with(self, key: &str, value: Self) -> Self {
        self.map().iter().for_each(|map| map.set(key, value.clone()));
        self
    }

    pub(super) fn known(&self) -> Attempt<&Kind> {
        if let Kind::Unknown(reason) = &self.kind { Err(reason.clone()) } else { Ok(&self.kind) }
    }

    pub(super) fn is_nil(&self) -> bool {
        matches!(self.kind, Kind::Nil)
    }

    /// Whether `if` takes it.
    pub(super) fn is_true(&self) -> Attempt<bool> {
        Ok(match self.known()? {
            Kind::Nil | Kind::Unknown(_) => false,
            Kind::Bool(is_so) => *is_so,
            Kind::Integer(number) => *number != 0,
            Kind::Float(number) => *number != 0.0,
            Kind::Text(text) if text::is_only_hole(text.raw().trim()) => {
                return Err(text.doubt().unwrap_or_else(wrong_type));
            }
            Kind::Text(text) => !text.raw().is_empty(),
            Kind::List(items) if items.iter().all(|item| item.known().is_err()) => {
                items.first().map(Self::known).transpose()?.is_some()
            }
            Kind::List(_) => true,
            Kind::Map(map) => {
                let count = map.entries().borrow().len();
                if let Some(reason) = map.doubt().filter(|_| count == 1) { return Err(reason) } else { count > 0 }
            }
        })
    }

    /// As an action prints it, with a hole if it is unknown.
    pub(super) fn printed(&self) -> Cow<'_, Text> {
        let text = match &self.kind {
            Kind::Text(text) => return Cow::Borrowed(text),
            Kind::Nil => String::new(),
            Kind::Bool(is_so) => is_so.to_string(),
            Kind::Integer(number) => number.to_string(),
            Kind::Float(number) => number.to_string(),
            Kind::Unknown(reason) => text::hole(reason),
            Kind::List(items) if items.is_empty() => "[]".into(),
            Kind::List(_) | Kind::Map(_) => text::hole("a collection is printed as text"),
        };
        Cow::Owned(Text::new(&text, self.place.as_ref()))
    }

    /// The same, if it is known to the letter.
    pub(super) fn string(&self) -> Attempt<Str> {
        let text = self.printed();
        text.doubt().map_or_else(|| Ok(text.raw().into()), Err)
    }

    /// As Sprig's `int` reads it.
    pub(super) fn integer(&self) -> Attempt<i64> {
        Ok(match self.known()? {
            Kind::Integer(number) => *number,
            Kind::Float(number) => *number as i64,
            Kind::Bool(is_so) => (*is_so).into(),
            Kind::Text(_) => self.string()?.parse().unwrap_or(0),
            _ => 0,
        })
    }

    /// Nil has none.
    pub(super) fn items(&self) -> Attempt<&[Self]> {
        match self.known()? {
            Kind::List(items) => Ok(items),
            Kind::Nil => Ok(&[]),
            _ => Err(wrong_type()),
        }
    }

    /// The same, if it is known how many there are.
    pub(super) fn sure_items(&self) -> Attempt<&[Self]> {
        self.items()?.iter().try_for_each(|item| item.known().map(|_| ()))?;
        self.items()
    }

    /// Nil is an empty one.
    pub(super) fn map(&self) -> Attempt<Rc<Dictionary>> {
        match self.known()? {
            Kind::Map(map) => Ok(map.clone()),
            Kind::Nil => Ok(Rc::default()),
            _ => Err(wrong_type()),
        }
    }

    pub(super) fn entries(&self) -> Attempt<Entries> {
        Ok(self.map()?.entries().borrow().clone())
    }
}
