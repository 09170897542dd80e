//! The values of the evaluator. Each keeps the place where it was written, and may be unknown as a whole or in part.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::kube::Str;
use crate::source::Location;
use crate::syntax::text::{self, Doubt, Text};

/// Why an expression has no value.
#[derive(Clone, Debug)]
pub(super) enum Stop {
    Unknown(Doubt),
    /// OpenTofu would fail here, which `try` and `can` look for.
    Error(&'static str),
}

pub(super) type Attempt<T = Value> = Result<T, Stop>;

#[derive(Clone, Debug)]
pub(super) struct Value {
    pub kind: Kind,
    /// `None` for what only our own table has written.
    pub place: Option<Location>,
    /// Set if it may be absent from the collection that holds it. An unknown one then stands for any number, and in a
    /// list the order of what follows is not known.
    pub doubt: Option<Doubt>,
    /// How many values it holds, and how deep. Values share their parts, so this may be far more than they take up.
    pub size: (u32, u32),
    /// The type that a null or a collection was converted to. Without one, a collection is a tuple or an object.
    pub declared: Option<Rc<Type>>,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Null,
    Bool(bool),
    Number(f64),
    Text(Rc<Text>),
    List(Rc<[Value]>),
    /// Sorted, with no repeats.
    Set(Rc<[Value]>),
    Map(Rc<Members>),
    /// One instance of a resource or a module, by its number. Its attributes are evaluated when they are asked for.
    Object(usize),
    Unknown(Doubt),
}

#[derive(Clone, Debug)]
pub(super) enum Type {
    Any,
    String,
    Number,
    Bool,
    List(Rc<Type>),
    Set(Rc<Type>),
    Map(Rc<Type>),
    Tuple(Rc<[Type]>),
    /// Each attribute with its default, if it is optional.
    Object(Rc<[(Str, Type, Option<Value>)]>),
}

/// A key with a hole may be any key.
pub(super) type Members = BTreeMap<Str, Member>;

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub key: Option<Location>,
    pub value: Value,
}

const WRONG_TYPE: Stop = Stop::Error("a value has the wrong type");

/// How many values one value may hold, with 32 bytes of a string for one.
pub(super) const MAX_VALUES: usize = 200_000;
pub(super) const MAX_BYTES: usize = 32 * MAX_VALUES;

/// How the reason starts where a limit has cut the evaluation off.
pub(super) const PAST_LIMIT: &str = "an expression past the limit of ";

impl Stop {
    pub(super) fn unknown(what: &str, why: &str) -> Self {
        Self::Unknown(format!("{what}: {why}").into())
    }

    pub(super) fn past_limit(limit: &str) -> Self {
        Self::Unknown(format!("{PAST_LIMIT}{limit}").into())
    }

    /// A secret is never evaluated, so no output can show it.
    pub(super) fn sensitive(what: &str) -> Self {
        Self::unknown(what, "it is sensitive")
    }

    pub(super) fn too_large() -> Self {
        Self::past_limit(&format!("{MAX_VALUES} values in one"))
    }

    pub(super) fn reason(self) -> Doubt {
        match self {
            Self::Unknown(reason) => reason,
            Self::Error(cause) => format!("an expression fails: {cause}").into(),
        }
    }
}

impl From<Kind> for Value {
    fn from(kind: Kind) -> Self {
        let add =
            |(count, depth): (u32, u32), own: &Value| (count.saturating_add(own.size.0), depth.max(own.size.1 + 1));
        let size = match &kind {
            Kind::Text(text) => (1 + (text.raw().len() / 32) as u32, 0),
            Kind::List(items) | Kind::Set(items) => items.iter().fold((1, 0), add),
            Kind::Map(members) => members.values().map(|member| &member.value).fold((1, 0), add),
            _ => (1, 0),
        };
        Self { kind, place: None, doubt: None, size, declared: None }
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Self { place: text.place(), ..Kind::Text(Rc::new(text)).into() }
    }
}

impl From<&str> for Value {
    fn from(string: &str) -> Self {
        Text::new(string, None).into()
    }
}

impl From<bool> for Value {
    fn from(is_so: bool) -> Self {
        Kind::Bool(is_so).into()
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Kind::Number(number as f64).into()
    }
}

impl From<Members> for Value {
    fn from(members: Members) -> Self {
        Kind::Map(Rc::new(members)).into()
    }
}

impl From<Stop> for Value {
    fn from(stop: Stop) -> Self {
        Kind::Unknown(stop.reason()).into()
    }
}

impl From<Value> for Member {
    fn from(value: Value) -> Self {
        Self { key: None, value }
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Kind::List(items.into_iter().collect()).into()
    }
}

impl Value {
    pub(super) fn null() -> Self {
        Kind::Null.into()
    }

    /// Stands for any number of unknown items.
    pub(super) fn any_more(reason: &Doubt) -> Self {
        Self::from(Stop::Unknown(reason.clone())).doubted(Some(reason))
    }

    /// A member that stands for any others.
    pub(super) fn any_member(reason: &Doubt) -> (Str, Member) {
        (text::hole(reason).into(), Self::any_more(reason).into())
    }

    pub(super) fn at(self, place: Option<Location>) -> Self {
        Self { place, ..self }
    }

    /// Gives it `place`, unless it has one.
    pub(super) fn or_at(self, place: Option<Location>) -> Self {
        Self { place: self.place.or(place), ..self }
    }

    pub(super) fn doubted(self, doubt: Option<&Doubt>) -> Self {
        Self { doubt: self.doubt.or_else(|| doubt.cloned()), ..self }
    }

    /// The value that it has if it is there.
    pub(super) fn if_present(&self) -> Self {
        Self { doubt: None, ..self.clone() }
    }

    /// Another value in its place.
    pub(super) fn replaced(&self, other: impl Into<Self>) -> Self {
        Self { place: self.place.clone(), doubt: self.doubt.clone(), ..other.into() }
    }

    pub(super) fn count(&self) -> usize {
        self.size.0 as usize
    }

    pub(super) fn depth(&self) -> usize {
        self.size.1 as usize
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    /// Its kind, if that is known.
    pub(super) fn known(&self) -> Attempt<&Kind> {
        match &self.kind {
            Kind::Unknown(reason) => Err(Stop::Unknown(reason.clone())),
            Kind::Object(_) => Err(Stop::Unknown("a resource: it is not evaluated as a whole".into())),
            kind => Ok(kind),
        }
    }

    /// A string, or a number or a boolean as one. It may have holes.
    pub(super) fn text(&self) -> Attempt<Cow<'_, Text>> {
        let written = match self.known()? {
            Kind::Text(text) => return Ok(Cow::Borrowed(text)),
            Kind::Bool(value) => value.to_string(),
            Kind::Number(number) => (number + 0.0).to_string(),
            _ => return Err(WRONG_TYPE),
        };
        Ok(Cow::Owned(Text::new(&written, self.place.as_ref())))
    }

    /// The same, with a hole if it is unknown.
    pub(super) fn text_or_hole(&self) -> Attempt<Cow<'_, Text>> {
        match self.text() {
            Err(Stop::Unknown(reason)) => Ok(Cow::Owned(Text::new(&text::hole(&reason), self.place.as_ref()))),
            result => result,
        }
    }

    /// The same, if it is known to the letter.
    pub(super) fn exact(&self) -> Attempt<Cow<'_, Text>> {
        let text = self.text()?;
        text.doubt().map_or(Ok(text), |reason| Err(Stop::Unknown(reason)))
    }

    pub(super) fn string(&self) -> Attempt<Str> {
        Ok(self.exact()?.raw().into())
    }

    pub(super) fn boolean(&self) -> Attempt<bool> {
        match (self.known()?, self.exact()?.raw()) {
            (Kind::Number(_), _) => Err(WRONG_TYPE),
            (_, "true" | "1") => Ok(true),
            (_, "false" | "0") => Ok(false),
            _ => Err(WRONG_TYPE),
        }
    }

    pub(super) fn number(&self) -> Attempt<f64> {
        match self.known()? {
            Kind::Number(number) => Ok(*number),
            _ => self.string()?.parse::<f64>().ok().filter(|number| number.is_finite()).ok_or(WRONG_TYPE),
        }
    }

    /// Fractions are left unknown, since OpenTofu computes with far more digits.
    pub(super) fn integer(&self) -> Attempt<i64> {
        let number = self.number()?;
        let is_whole = number.fract() == 0.0 && number.abs() < 1e15;
        is_whole.then_some(number as i64).ok_or_else(|| Stop::Unknown("a number: it is not a small whole one".into()))
    }

    /// Those of a list or a set, some of which may be absent.
    pub(super) fn items(&self) -> Attempt<&[Self]> {
        match self.known()? {
            Kind::List(items) | Kind::Set(items) => Ok(items),
            _ => Err(WRONG_TYPE),
        }
    }

    /// The same, if it is known which there are.
    pub(super) fn sure_items(&self) -> Attempt<&[Self]> {
        let items = self.items()?;
        items.iter().find_map(|item| item.doubt.clone()).map_or(Ok(items), |reason| Err(Stop::Unknown(reason)))
    }

    pub(super) fn members(&self) -> Attempt<&Members> {
        if let Kind::Map(members) = self.known()? { Ok(members) } else { Err(WRONG_TYPE) }
    }

    /// Those of a map, if it is known which keys it has.
    pub(super) fn sure_members(&self) -> Attempt<&Members> {
        let members = self.members()?;
        let doubt =
            members.iter().find_map(|(key, member)| member.value.doubt.clone().or_else(|| text::reason_of(key)));
        doubt.map_or(Ok(members), |reason| Err(Stop::Unknown(reason)))
    }

    /// The member of a map; `None` if it surely has none of that name.
    pub(super) fn get(&self, key: &str) -> Attempt<Option<&Self>> {
        let members = self.members()?;
        let doubt = match members.get(key) {
            Some(Member { value, .. }) if value.doubt.is_none() => return Ok(Some(value)),
            Some(Member { value, .. }) => value.doubt.clone(),
            None => members.keys().filter(|key| text::has_hole(key)).find_map(|key| text::reason_of(key)),
        };
        doubt.map_or(Ok(None), |reason| Err(Stop::Unknown(reason)))
    }

    /// Each key with its value, as a `for` goes through them. Whether one may be absent is told by the value.
    pub(super) fn elements(&self) -> Attempt<Vec<(Self, Self)>> {
        match self.known()? {
            Kind::Set(items) => Ok(items.iter().map(|item| (item.if_present(), item.clone())).collect()),
            Kind::List(items) => {
                // After an item that may be absent, positions are not known.
                let mut doubt = None;
                let numbered = items.iter().enumerate().map(|(at, item)| {
                    let position = doubt.clone().map_or(at.into(), |reason| Stop::Unknown(reason).into());
                    doubt = doubt.take().or(item.doubt.clone());
                    (position, item.clone())
                });
                Ok(numbered.collect())
            }
            _ => {
                Ok(self.members()?.iter().map(|(key, member)| (member.key_value(key), member.value.clone())).collect())
            }
        }
    }

    /// What it holds, if it is a collection.
    pub(super) fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::List(items) | Kind::Set(items) => items.iter().collect(),
            Kind::Map(members) => members.values().map(|member| &member.value).collect(),
            _ => Vec::new(),
        }
    }
}

impl Member {
    pub(super) fn key_value(&self, key: &str) -> Value {
        Text::new(key, self.key.as_ref()).into()
    }
}
