//! A value that outlives its tree, so that it can be merged with others and patched. Each part knows its place.

use std::sync::Arc;

use compact_str::CompactString as Str;

use super::template::{has_placeholder, is_encrypted};
use super::tree::steps;
use super::{Document, Node, Style, Type, split};
use crate::source::{Location, Source, Span, line_start};
use crate::syntax::offset::Offset;

/// Cheap to clone. A map with a placeholder for a key may have any other keys.
#[derive(Clone, Debug, Default)]
pub(crate) struct Yaml {
    /// `None` if nobody wrote it.
    pub place: Option<Location>,
    form: Form,
}

#[derive(Clone, Debug, Default)]
enum Form {
    #[default]
    Null,
    Scalar(Str, Type),
    /// A string whose lines stand at its place as they are.
    Lines(Arc<str>),
    /// It is not known. This is the placeholder that it is printed as, which holds the reason.
    Unknown(Str),
    List(Arc<Vec<Yaml>>),
    Map(Arc<Vec<Member>>),
}

/// An entry of a map.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: Str,
    pub key: Option<Location>,
    pub value: Yaml,
}

impl Yaml {
    /// `node` was read from `source`.
    pub(crate) fn of(node: Node, source: &Source) -> Self {
        let member = |pair: super::Pair| Member {
            name: pair.name().into(),
            key: Some(source.at(pair.key.span())),
            value: Self::of(pair.value, source),
        };
        let form = match node.ty() {
            Type::Null => Form::Null,
            Type::List => Form::List(Arc::new(node.items().map(|item| Self::of(item, source)).collect())),
            Type::Map => Form::Map(Arc::new(node.pairs().into_iter().map(member).collect())),
            _ if node.style() == Style::Literal && node.is_replaceable() => Form::Lines(node.text().into()),
            Type::Template => Form::Scalar(node.text().into(), Type::String),
            ty => Form::Scalar(node.text().into(), ty),
        };
        Self { place: Some(source.at(node.span())), form }
    }

    /// All of a file, as one string.
    pub(crate) fn of_file(source: &Source) -> Self {
        Self { place: Some(source.at(Span::new(0, source.text().len()))), form: Form::Lines(source.text().into()) }
    }

    pub(crate) fn string(text: &str) -> Self {
        Form::Scalar(text.into(), Type::String).into()
    }

    /// What `text` is without quotes.
    pub(crate) fn plain(text: &str) -> Self {
        match Type::of_plain(text) {
            Type::Null => Self::default(),
            ty => Form::Scalar(text.into(), ty).into(),
        }
    }

    pub(crate) fn unknown(reason: &str) -> Self {
        Form::Unknown(compact_str::format_compact!("${{unknown: {reason}}}")).into()
    }

    /// A map whose keys nobody wrote. Nulls are left out.
    pub(crate) fn fields<const N: usize>(fields: [(&str, Self); N]) -> Self {
        let present = fields.into_iter().filter(|(_, value)| value.ty() != Type::Null);
        present.map(|(name, value)| Member { name: name.into(), key: None, value }).collect()
    }

    pub(crate) fn placed(self, place: Option<&Location>) -> Self {
        Self { place: place.cloned(), ..self }
    }

    pub(crate) fn ty(&self) -> Type {
        match self.form {
            Form::Null => Type::Null,
            Form::Scalar(_, ty) => ty,
            Form::Lines(_) | Form::Unknown(_) => Type::String,
            Form::List(_) => Type::List,
            Form::Map(_) => Type::Map,
        }
    }

    /// The text of a scalar; empty for anything else.
    pub(crate) fn text(&self) -> &str {
        match &self.form {
            Form::Scalar(text, _) | Form::Unknown(text) => text,
            Form::Lines(text) => text,
            _ => "",
        }
    }

    /// A placeholder that the user has written is not known either.
    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self.form, Form::Unknown(_)) || has_placeholder(self.text())
    }

    /// Whether all of it is one placeholder. An action of Go is none, since a chart may hand that to `tpl`.
    pub(crate) fn is_only_placeholder(&self) -> bool {
        let text = self.text();
        let is_enclosed = |open: &str, close: char| text.starts_with(open) && text.find(close) == Some(text.len() - 1);
        is_enclosed("${", '}') || is_enclosed("$(", ')') || is_encrypted(text) || matches!(self.form, Form::Unknown(_))
    }

    /// Whether it may have members that are not written.
    pub(crate) fn is_open(&self) -> bool {
        self.is_unknown() || self.members().iter().any(|member| has_placeholder(&member.name))
    }

    pub(crate) fn items(&self) -> &[Self] {
        if let Form::List(items) = &self.form { items } else { &[] }
    }

    pub(crate) fn members(&self) -> &[Member] {
        if let Form::Map(members) = &self.form { members } else { &[] }
    }

    pub(crate) fn member(&self, name: &str) -> Option<&Member> {
        self.members().iter().find(|member| member.name == name)
    }

    /// The value of `name`, unless it is null.
    pub(crate) fn get(&self, name: &str) -> Option<&Self> {
        self.member(name).map(|member| &member.value).filter(|value| value.ty() != Type::Null)
    }

    /// The value at a path of keys joined by dots.
    pub(crate) fn at(&self, path: &str) -> Option<&Self> {
        steps(path).try_fold(self, Self::get)
    }

    /// The text of the scalar at `path`, unless it is empty.
    pub(crate) fn text_at(&self, path: &str) -> Option<&str> {
        self.at(path).map(Self::text).filter(|text| !text.is_empty())
    }

    pub(crate) fn items_at(&self, path: &str) -> &[Self] {
        self.at(path).map_or(&[], Self::items)
    }

    pub(crate) fn is_true_at(&self, path: &str) -> bool {
        self.at(path).is_some_and(|value| value.ty() == Type::Bool(true))
    }

    pub(crate) fn is_false_at(&self, path: &str) -> bool {
        self.at(path).is_some_and(|value| value.ty() == Type::Bool(false))
    }

    /// The items of a list, or the values of a map.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().chain(self.members().iter().map(|member| &member.value))
    }

    /// Whether `test` holds for it, or for anything in it.
    pub(crate) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    /// What is no list becomes an empty one.
    pub(crate) fn items_mut(&mut self) -> &mut Vec<Self> {
        if self.ty() != Type::List {
            self.form = Form::List(Arc::default());
        }
        let Form::List(items) = &mut self.form else { unreachable!("it has just been made a list") };
        Arc::make_mut(items)
    }

    /// What is no map becomes an empty one.
    pub(crate) fn members_mut(&mut self) -> &mut Vec<Member> {
        if self.ty() != Type::Map {
            self.form = Form::Map(Arc::default());
        }
        let Form::Map(members) = &mut self.form else { unreachable!("it has just been made a map") };
        Arc::make_mut(members)
    }

    /// The entry of that name, which is added as null if there is none.
    pub(crate) fn member_mut(&mut self, name: &str) -> &mut Member {
        let members = self.members_mut();
        let at = members.iter().position(|member| member.name == name).unwrap_or(members.len());
        if at == members.len() {
            members.push(Member { name: name.into(), key: None, value: Self::default() });
        }
        &mut members[at]
    }

    /// The value at a path of keys joined by dots, with the maps on the way added.
    pub(crate) fn at_mut(&mut self, path: &str) -> &mut Self {
        path.split('.').fold(self, |map, name| &mut map.member_mut(name).value)
    }

    /// Lets it have members that are not written.
    pub(crate) fn open(&mut self) {
        self.member_mut("${others}").value = Self::unknown("it may have other keys");
    }

    /// Calls `change` for it and for everything in it, the innermost first.
    pub(crate) fn visit_mut(&mut self, change: &mut impl FnMut(&mut Self)) {
        match self.ty() {
            Type::List => self.items_mut().iter_mut().for_each(|item| item.visit_mut(change)),
            Type::Map => self.members_mut().iter_mut().for_each(|member| member.value.visit_mut(change)),
            _ => {}
        }
        change(self);
    }

    /// Whether it is a string whose lines stand at its place as they are.
    pub(super) fn is_block(&self) -> bool {
        matches!(self.form, Form::Lines(_))
    }

    /// The documents in a string that holds YAML, at their true lines if it stands as a block.
    pub(super) fn embedded(&self) -> Vec<Document<'_>> {
        match (&self.form, &self.place) {
            (Form::Lines(lines), Some(Location { source, span })) if !lines.trim().is_empty() => {
                let start = line_start(source.text(), span.start as usize);
                let indent = span.start as usize - start;
                split::indented(&source.text()[start..span.end as usize], indent, Offset::At(start as u32))
            }
            (_, Some(place)) => split::indented(self.text(), 0, Offset::Inside(place.span)),
            (_, None) => Vec::new(),
        }
    }
}

impl From<Form> for Yaml {
    fn from(form: Form) -> Self {
        Self { place: None, form }
    }
}

impl From<&serde_json::Value> for Yaml {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value::{Array, Object, String};
        match json {
            String(text) => Self::string(text),
            Array(items) => items.iter().map(Self::from).collect(),
            Object(map) => {
                map.iter().map(|(name, value)| Member { name: name.into(), key: None, value: value.into() }).collect()
            }
            scalar => Self::plain(&scalar.to_string()),
        }
    }
}

impl From<&Yaml> for serde_json::Value {
    fn from(yaml: &Yaml) -> Self {
        match yaml.ty() {
            Type::Null => Self::Null,
            Type::Bool(is_on) => is_on.into(),
            Type::Integer(number) => number.into(),
            Type::List => yaml.items().iter().map(Self::from).collect(),
            Type::Map => {
                yaml.members().iter().map(|member| (member.name.as_str(), Self::from(&member.value))).collect()
            }
            _ => yaml.text().into(),
        }
    }
}

impl FromIterator<Self> for Yaml {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Form::List(Arc::new(items.into_iter().collect())).into()
    }
}

impl FromIterator<Member> for Yaml {
    fn from_iter<I: IntoIterator<Item = Member>>(members: I) -> Self {
        Form::Map(Arc::new(members.into_iter().collect())).into()
    }
}
