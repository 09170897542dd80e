//! A [`Tree`] of a value that was put together from one file: a literal in a program, a command, or a document with the
//! YAML in its strings unfolded. Its nodes stand at the places of the value, so it is read like any document.

use std::borrow::Cow;

use super::tree::{Kind, Record};
use super::{Style, Tree, Type, Yaml};
use crate::source::{Location, Source, Span};
use crate::syntax::offset::Offset;

impl<'t> Tree<'t> {
    /// With `takes_json`, the brackets of `source` take entries in the form of JSON, so that a fix can add some.
    pub(crate) fn of_value(value: &Yaml, source: &'t Source, takes_json: bool) -> Self {
        let (records, links, decoded, aliased, trails) = Default::default();
        let (text, offset) = (Cow::Borrowed(source.text()), Offset::At(0));
        let tree = Tree { text, offset, records, links, decoded, aliased, roots: vec![0], trails, template: None };
        let mut builder = Builder { tree, source, takes_json };
        builder.value(value, Span::default());
        builder.tree
    }
}

struct Builder<'t> {
    tree: Tree<'t>,
    source: &'t Source,
    takes_json: bool,
}

impl Builder<'_> {
    fn span_of(&self, place: Option<&Location>) -> Option<Span> {
        place.filter(|place| place.source == *self.source).map(|place| place.span)
    }

    /// What nobody wrote stands at `outer`.
    fn value(&mut self, value: &Yaml, outer: Span) -> u32 {
        let own = self.span_of(value.place.as_ref());
        let kind = match value.ty() {
            Type::List => Kind::List,
            Type::Map => Kind::Map,
            Type::String => return self.scalar(value.text(), Kind::String, own, outer),
            _ => return self.scalar(value.text(), Kind::Untyped, own, outer),
        };
        let (id, span) = (self.tree.records.len(), own.unwrap_or(outer));
        let is_literal = own.is_some() && self.source.text()[span.range()].starts_with(['[', '{']);
        let is_marked = !(is_literal && self.takes_json);
        self.tree.records.push(Record { span, content: span, kind, style: Style::Code, is_decoded: false, is_marked });
        let mut links: Vec<_> = value.items().iter().map(|item| self.value(item, span)).collect();
        for member in value.members() {
            let key = self.span_of(member.key.as_ref());
            let key_id = self.scalar(&member.name, Kind::String, key, span);
            let value_id = self.value(&member.value, key.unwrap_or(span));
            // A constant stands elsewhere than its key, so the entry cannot be edited as a whole.
            let [key, value] = [key_id, value_id].map(|id| self.tree.records[id as usize].span);
            let between = self.source.text().get(key.end as usize..value.start as usize);
            self.tree.records[key_id as usize].is_marked |= !matches!(between.map(str::trim_ascii), Some(":" | "="));
            links.extend([key_id, value_id]);
        }
        self.tree.records[id].content = Span::new(self.tree.links.len(), self.tree.links.len() + links.len());
        self.tree.links.append(&mut links);
        id as u32
    }

    fn scalar(&mut self, text: &str, kind: Kind, own: Option<Span>, outer: Span) -> u32 {
        let (span, whole) = (own.unwrap_or(outer), self.source.text());
        let written = &whole[span.range()];
        let is_quoted = written.len() > 1 && written.starts_with(['"', '\'', '`']) && written.ends_with(&written[..1]);
        let inside = if is_quoted { &written[1..written.len() - 1] } else { written };
        let is_decoded = own.is_none() || inside != text;
        let content = if is_decoded {
            self.tree.decoded.push_str(text);
            Span::new(self.tree.decoded.len() - text.len(), self.tree.decoded.len())
        } else {
            Span::of(inside, whole)
        };
        let style = if is_quoted { Style::Quoted } else { Style::Plain };
        self.tree.records.push(Record { span, content, kind, style, is_decoded, is_marked: own.is_none() });
        self.tree.records.len() as u32 - 1
    }
}
