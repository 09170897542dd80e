//! Values to YAML and JSON, with the places of their scalars.

use super::value::{Kind, Member, Value};
use crate::kube::Str;
use crate::source::Location;
use crate::syntax::text::{self, Doubt, Text};
use crate::syntax::yaml::{escaped, is_odd};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// For `yamlencode` and `jsonencode`.
    Function,
    /// To be checked. What is unknown becomes a placeholder, and members that are null are left out.
    Stream,
}

struct Writer<'t> {
    out: &'t mut Text,
    purpose: Purpose,
}

/// It means what OpenTofu's means, in another layout.
pub(super) fn yaml(value: &Value) -> Text {
    let mut out = Text::default();
    Writer { out: &mut out, purpose: Purpose::Function }.block(value, 0, None);
    out.is_approximate = true;
    out
}

pub(super) fn json(value: &Value) -> Text {
    let mut out = Text::default();
    Writer { out: &mut out, purpose: Purpose::Function }.flow(value, None);
    out
}

/// Adds a YAML document to `out`. What has no place of its own is at `head`.
pub(super) fn document(value: &Value, head: &Location, out: &mut Text) {
    out.push("---\n", None);
    Writer { out, purpose: Purpose::Stream }.block(value, 0, Some(head));
}

/// Its own place, or else that of the first thing in it that has one.
fn place_of(value: &Value) -> Option<&Location> {
    value.place.as_ref().or_else(|| match &value.kind {
        Kind::Map(members) => members.values().find_map(|member| place_of(&member.value)),
        _ => value.items().ok()?.iter().find_map(place_of),
    })
}

/// What may be absent is marked, so that decoding the text finds that again.
fn marked_parts(value: &Value) -> Vec<(Option<Value>, Value)> {
    let Kind::Map(members) = &value.kind else {
        let item = |item: &Value| match (&item.doubt, &item.kind) {
            (None, _) | (_, Kind::Map(_)) => (None, item.clone()),
            (Some(reason), _) => (None, item.replaced(Kind::Unknown(reason.clone()))),
        };
        return value.children().into_iter().map(item).collect();
    };
    let member = |(key, member): (&Str, &Member)| {
        let mark = member.value.doubt.as_deref().map(text::maybe).unwrap_or_default();
        (Some(member.key_value(&format!("{key}{mark}"))), member.value.if_present())
    };
    let own_mark = value.doubt.as_deref().map(|reason| (Some(text::maybe(reason).as_str().into()), Value::null()));
    members.iter().map(member).chain(own_mark).collect()
}

/// In the order that they were written. A map that may be absent gets an unknown key besides, and such a scalar is
/// unknown.
fn opened_parts(value: &Value) -> Vec<(Option<Value>, Value)> {
    let settle = |part: &Value, doubt: Option<&Doubt>| match (part.doubt.as_ref().or(doubt), &part.kind) {
        (Some(reason), Kind::Map(_) | Kind::List(_) | Kind::Set(_)) => part.clone().doubted(Some(reason)),
        (Some(reason), _) => part.replaced(Kind::Unknown(reason.clone())),
        (None, _) => part.clone(),
    };
    let Kind::Map(members) = &value.kind else {
        return value.children().into_iter().map(|item| (None, settle(item, value.doubt.as_ref()))).collect();
    };
    let more = value.doubt.as_ref().map(Value::any_member).filter(|(key, _)| !members.contains_key(key));
    let all = members.iter().chain(more.as_ref().map(|(key, member)| (key, member)));
    let kept = all.filter(|(_, member)| !member.value.is_null());
    let mut parts: Vec<_> =
        kept.map(|(key, member)| (Some(member.key_value(key)), settle(&member.value, None))).collect();
    parts.sort_by_cached_key(|(_, part)| place_of(part).map_or(u32::MAX, |place| place.span.start));
    parts
}

impl Writer<'_> {
    /// The keys and values of a map, or the items of a list.
    fn parts(&self, value: &Value) -> Vec<(Option<Value>, Value)> {
        match self.purpose {
            Purpose::Function => marked_parts(value),
            Purpose::Stream => opened_parts(value),
        }
    }

    fn block(&mut self, value: &Value, indent: usize, outer: Option<&Location>) {
        let (parts, outer) = (self.parts(value), place_of(value).or(outer));
        // It follows a key or a dash, unless it is at the top.
        self.out.push(
            if indent == 0 {
                ""
            } else if parts.is_empty() {
                " "
            } else {
                "\n"
            },
            None,
        );
        if parts.is_empty() {
            self.flow(value, outer);
            return self.out.push("\n", None);
        }
        for (key, part) in &parts {
            let place = place_of(part).or(outer);
            self.out.push_spaces(indent);
            match key {
                Some(key) => {
                    self.flow(key, place);
                    self.out.push(":", None);
                }
                None => self.out.push("-", place),
            }
            match &part.kind {
                Kind::Text(text) if is_plain_lines(text.raw()) => self.lines(text, indent + 2, place),
                _ => {
                    self.block(part, indent + 2, key.as_ref().and_then(place_of).or(outer));
                }
            }
        }
    }

    /// As a `|` block, in which any YAML keeps its places.
    fn lines(&mut self, text: &Text, indent: usize, place: Option<&Location>) {
        self.out.push(" |\n", None);
        for line in text.raw().split_inclusive('\n') {
            self.out.push_spaces(indent);
            self.content(text, line, place);
        }
    }

    /// Adds a `part` of `text`.
    fn content(&mut self, text: &Text, part: &str, outer: Option<&Location>) {
        if self.purpose == Purpose::Stream && text::has_hole(part) {
            self.out.push(&text::revealed(part), text.place_of(part).as_ref().or(outer));
        } else if text.has_place(part) {
            self.out.append_part(text, part);
        } else {
            self.out.push(part, outer);
        }
        self.out.is_approximate |= text.is_approximate;
    }

    fn flow(&mut self, value: &Value, outer: Option<&Location>) {
        let place = value.place.as_ref().or(outer);
        let [open, close] = match &value.kind {
            Kind::Null => return self.out.push("null", place),
            Kind::Bool(_) | Kind::Number(_) => return self.out.push(value.text().unwrap_or_default().raw(), place),
            Kind::Text(_) | Kind::Unknown(_) | Kind::Object(_) => {
                return self.string(&value.text_or_hole().unwrap_or_default(), place);
            }
            Kind::Map(_) => ["{", "}"],
            Kind::List(_) | Kind::Set(_) => ["[", "]"],
        };
        self.out.push(open, place);
        for (at, (key, part)) in self.parts(value).iter().enumerate() {
            self.out.push(if at == 0 { "" } else { "," }, None);
            if let Some(key) = key {
                self.flow(key, place_of(part).or(place));
                self.out.push(":", None);
            }
            self.flow(part, place);
        }
        self.out.push(close, place);
    }

    fn string(&mut self, text: &Text, place: Option<&Location>) {
        let shown = if self.purpose == Purpose::Stream { text::revealed(text.raw()) } else { text.raw().into() };
        // As Go's encoder does.
        let escaped = escaped(&shown, if self.purpose == Purpose::Function { &['<', '>', '&'] } else { &[] });
        self.out.push("\"", place);
        if escaped == text.raw() {
            self.content(text, text.raw(), place);
        } else {
            self.out.push(&escaped, place);
            self.out.is_approximate |= text.is_approximate;
        }
        self.out.push("\"", place);
    }
}

/// Whether a `|` block can hold it as it is.
fn is_plain_lines(text: &str) -> bool {
    let is_trimmed = text.strip_suffix('\n').is_some_and(|rest| !rest.is_empty() && rest.trim() == rest);
    is_trimmed && text.chars().all(|own| own == '\n' || !is_odd(own))
}
