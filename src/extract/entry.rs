//! One toleration or taint, as it is written and as it was meant.
//!
//! Where a safe fix exists (`noschedule`, `value: true`), the entry is read as if it had been applied. So a safe fix
//! never uncovers another finding, and one slip does not set off the rules that look at other fields.

use super::{Datum, Dialect, Role, Slot};
use crate::config::kinds::{self, Effects, Row};
use crate::kube::validation::{Draft, check_key, check_value};
use crate::kube::{Operator, Str};
use crate::source::Span;
use crate::syntax::spelling::Spelling;
use crate::syntax::yaml::edit::{Change, EditSite};
use crate::syntax::yaml::{Node, Pair, Type};

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: Datum,
    pub value: Datum,
    pub slot: Spelling<Slot>,
    /// Whether it is the one field that stands for its slot.
    pub counts: bool,
    /// Set if the field is one that a fix may remove, and it can be.
    site: Option<Box<EditSite>>,
}

impl Field {
    fn read(map: Node, pair: Pair, dialect: &Dialect, row: &Row) -> Self {
        let is_among = |names: &[String]| names.iter().any(|name| name == pair.name());
        let slot = match Spelling::of(pair.name(), dialect.role.fields()) {
            _ if is_among(&row.extra_fields) => Spelling::Exact(Slot::Extra),
            _ if is_among(&row.absent_fields) => Spelling::Unknown,
            Spelling::Restyled(meant, _) | Spelling::Near(meant, _)
                if row.absent_fields.iter().any(|name| name == meant) =>
            {
                Spelling::Unknown
            }
            // Where the kind is not known, neither are its extra fields.
            Spelling::Unknown if dialect.effects == Effects::Any => Spelling::Exact(Slot::Extra),
            Spelling::Unknown if dialect.in_patch && pair.name() == "$patch" => Spelling::Exact(Slot::Extra),
            Spelling::Unknown if dialect.role == Role::Tolerations && pair.name().to_lowercase().contains("second") => {
                Spelling::Near("tolerationSeconds", Slot::Seconds)
            }
            slot => slot,
        };
        let is_removable = matches!(slot, Spelling::Exact(Slot::Value | Slot::Seconds));
        let site = if is_removable { EditSite::of(map, pair).map(Box::new) } else { None };
        let mut name = Datum::of(pair.key);
        if pair.key.is_shared() {
            name.content = None;
        }
        Self { name, value: Datum::of(pair.value), slot, counts: false, site }
    }

    /// A part of `key=value:Effect`.
    pub(super) fn implied(name: &str, slot: Slot, value: Datum) -> Self {
        let name = Datum { span: value.span, text: name.into(), ty: Type::String, content: None };
        Self { name, value, slot: Spelling::Exact(slot), counts: false, site: None }
    }

    /// Its name once a safe fix is applied.
    fn meant_name(&self) -> &str {
        if let Spelling::Restyled(name, _) = self.slot { name } else { &self.name.text }
    }

    /// Takes it out of its entry.
    pub(crate) fn remove(&self) -> Option<Change> {
        self.site.as_deref().copied().map(Change::Remove)
    }

    /// From the start of its name to the end of its value.
    pub(crate) fn span(&self) -> Span {
        self.name.span.to(self.value.span).max(self.name.span)
    }

    /// Whether it is a boolean or a number that would be right in quotes.
    pub(crate) fn only_lacks_quotes(&self) -> bool {
        matches!(self.value.ty, Type::Bool(_) | Type::Integer(_) | Type::Number)
            && match self.slot.certain() {
                Some(Slot::Key) => check_key(&self.value.text).is_ok(),
                Some(Slot::Value) => check_value(&self.value.text).is_ok(),
                _ => false,
            }
    }

    /// Its text, if it is a string that is not a placeholder.
    pub(crate) fn string(&self) -> Option<&str> {
        (self.value.ty == Type::String && !self.value.is_placeholder()).then_some(&self.value.text)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// Its position in its list.
    pub index: usize,
    /// The entry as a whole.
    pub whole: Datum,
    pub fields: Vec<Field>,
    pub draft: Draft,
    /// Where it breaks the constraints that its kind adds.
    pub breaches: Box<[Breach]>,
}

#[derive(Clone, Debug)]
pub(crate) enum Breach {
    /// It lacks the required field of this name.
    Missing(Str),
    /// The field at this position has none of these values.
    NoChoice(usize, Vec<String>),
}

impl Entry {
    pub(super) fn read(index: usize, node: Node, dialect: &Dialect, row: &Row) -> Self {
        let fields = node.pairs().into_iter().map(|pair| Field::read(node, pair, dialect, row)).collect();
        let entry = Self::new(index, Datum::of(node), fields, dialect, matches!(node.ty(), Type::Map | Type::Null));
        Self { breaches: entry.breaches_of(row), ..entry }
    }

    /// One field of `map`, whose others are not known.
    pub(super) fn of_field(map: Node, pair: Pair, dialect: &Dialect) -> Self {
        Self::new(0, Datum::of(map), vec![Field::read(map, pair, dialect, kinds::plain())], dialect, false)
    }

    pub(super) fn has_key_and_effect(&self) -> bool {
        [Slot::Key, Slot::Effect].iter().all(|slot| !self.text(*slot).is_empty())
    }

    fn breaches_of(&self, row: &Row) -> Box<[Breach]> {
        // A field with a typo, or one that is not filled in may be the required one.
        let is_settled = self.fields.iter().all(|field| field.slot.certain().is_some() && !field.name.is_placeholder());
        let lacks = |name: &&String| {
            self.fields.iter().all(|field| field.meant_name() != *name || field.value.ty == Type::Null)
        };
        let mut breaches = Vec::new();
        if is_settled && !self.fields.is_empty() {
            breaches.extend(row.required_fields.iter().filter(lacks).map(|name| Breach::Missing(name.into())));
        }
        for (at, field) in self.fields.iter().enumerate() {
            if let Some((choices, text)) = row.choices.get(field.meant_name()).zip(field.string())
                && choices.iter().all(|choice| choice != text)
            {
                breaches.push(Breach::NoChoice(at, choices.clone()));
            }
        }
        breaches.into()
    }

    /// `is_whole` is false if the fields that are not given may be set elsewhere.
    pub(super) fn new(index: usize, whole: Datum, mut fields: Vec<Field>, dialect: &Dialect, is_whole: bool) -> Self {
        let doubt = |field: &Field| field.slot.correction().map(|(_, certain)| !certain);
        for (_, slot) in dialect.role.fields() {
            let claims = fields.iter_mut().filter(|field| field.slot.likely() == Some(*slot));
            if let Some(field) = claims.min_by_key(|field| doubt(field)) {
                field.counts = true;
            }
        }
        let is_whole = is_whole && !fields.iter().any(|field| field.name.is_placeholder());
        let mut entry = Self { index, whole, fields, draft: Draft::default(), breaches: Box::default() };
        entry.draft = entry.meaning(dialect, is_whole);
        entry
    }

    fn meaning(&self, dialect: &Dialect, is_whole: bool) -> Draft {
        // `None` if not known; `Some(None)` if absent.
        let given = |slot| match self.fields.iter().find(|field| field.counts && field.slot.likely() == Some(slot)) {
            Some(field) => field.slot.certain().map(|_| (field.value.ty != Type::Null).then_some(field)),
            None => is_whole.then_some(None),
        };
        let text = |slot| match given(slot)? {
            Some(field) if field.only_lacks_quotes() => Some(field.value.text.as_str()),
            Some(field) => field.string(),
            None => Some(""),
        };
        let has_stranger = self.fields.iter().any(|field| field.slot == Spelling::Unknown);
        Draft {
            // An unknown field beside no key is most likely the key.
            key: text(Slot::Key).filter(|key| !(key.is_empty() && has_stranger)).map(Str::from),
            value: text(Slot::Value).map(Str::from),
            operator: text(Slot::Operator).and_then(|text| match text {
                "" => Some(Operator::Omitted),
                _ => Spelling::of(text, dialect.operators()).certain(),
            }),
            effect: text(Slot::Effect).and_then(|text| match text {
                "" => Some(None),
                _ => Spelling::of(text, dialect.effects.names()).certain().map(Some),
            }),
            seconds: given(Slot::Seconds).and_then(|field| match field.map(|field| &field.value) {
                None => Some(None),
                Some(Datum { ty: Type::Integer(seconds), .. }) => Some(Some(*seconds)),
                Some(other) => other.quoted_integer().map(Some),
            }),
        }
    }

    /// The field for `slot`, unless it is absent or null.
    pub(crate) fn field(&self, slot: Slot) -> Option<&Field> {
        self.fields
            .iter()
            .find(|field| field.counts && field.slot.certain() == Some(slot) && field.value.ty != Type::Null)
    }

    /// The text of the field for `slot`; empty if there is none.
    pub(crate) fn text(&self, slot: Slot) -> &str {
        self.field(slot).map_or("", |field| &field.value.text)
    }

    /// Where to point for the entry as a whole: its first field, which fits on a line.
    pub(crate) fn head(&self) -> Span {
        let own = self.fields.iter().map(Field::span).find(|span| self.whole.span.contains(*span));
        own.unwrap_or(self.whole.span)
    }

    /// Whether its fields are mostly those of a toleration.
    pub(super) fn looks_right(&self) -> bool {
        let known = self.fields.iter().filter(|field| field.slot != Spelling::Unknown).count();
        known > 0 && 2 * known >= self.fields.len()
    }
}
