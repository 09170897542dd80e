//! `toYaml` and `toJson`. What they print means what Go's does, and keeps the places of its scalars.

use super::value::{Attempt, Kind, Value};
use crate::source::Location;
use crate::syntax::text::{self, Text};
use crate::syntax::yaml::{self, Type};

/// A map may hold itself.
const MAX_DEPTH: usize = 60;

pub(super) struct Encoder<'a> {
    out: Text,
    /// How many more values it may write.
    steps: &'a mut usize,
}

impl Encoder<'_> {
    pub(super) fn yaml(value: &Value, steps: &mut usize) -> Attempt {
        let mut encoder = Encoder { out: Text::with_capacity(256), steps };
        encoder.block(value, 0, 0)?;
        Ok(encoder.out.into())
    }

    pub(super) fn json(value: &Value, steps: &mut usize) -> Attempt {
        let mut encoder = Encoder { out: Text::with_capacity(256), steps };
        encoder.flow(value, 0)?;
        Ok(encoder.out.into())
    }

    fn step(&mut self, depth: usize) -> Attempt<()> {
        let rest =
            self.steps.checked_sub(1).filter(|_| depth < MAX_DEPTH && self.out.raw().len() < super::value::MAX_BYTES);
        *self.steps = rest.ok_or("a value is too large")?;
        Ok(())
    }

    fn new_line(&mut self, indent: usize) {
        self.out.push("\n", None);
        self.out.push_spaces(indent);
    }

    /// Its first line is written where the text ends, and the others at `indent`.
    fn block(&mut self, value: &Value, indent: usize, depth: usize) -> Attempt<()> {
        self.step(depth)?;
        match &value.kind {
            Kind::List(items) if !items.is_empty() => {
                for (at, item) in items.iter().enumerate() {
                    if at > 0 {
                        self.new_line(indent);
                    }
                    self.out.push("- ", None);
                    self.block(item, indent + 2, depth + 1)?;
                }
            }
            Kind::Map(map) if !map.entries().borrow().is_empty() => {
                for (at, (name, entry)) in map.entries().borrow().iter().enumerate() {
                    if at > 0 {
                        self.new_line(indent);
                    }
                    match &entry.key {
                        Some(key) if key.text() == name && is_plain(name) => self.out.push(name, Some(key)),
                        key => self.scalar(&Text::new(name, key.as_ref()), key.as_ref(), indent),
                    }
                    self.out.push(":", None);
                    let inner = if matches!(entry.value.kind, Kind::List(_)) { indent } else { indent + 2 };
                    match &entry.value.kind {
                        Kind::List(_) | Kind::Map(_) if entry.value.is_true() != Ok(false) => self.new_line(inner),
                        _ => self.out.push(" ", None),
                    }
                    self.block(&entry.value, inner, depth + 1)?;
                }
            }
            Kind::Text(text) => self.scalar(text, value.place.as_ref(), indent.max(2)),
            Kind::Unknown(_) => self.out.append(&value.printed()),
            _ => self.flow(value, depth)?,
        }
        Ok(())
    }

    /// In the quotes that it was written in, so that a fix of the one is a fix of the other.
    fn scalar(&mut self, text: &Text, place: Option<&Location>, indent: usize) {
        let raw = text.raw();
        let is_as_written = |written: &str| {
            written.len() == raw.len() + 2
                && written.starts_with(['"', '\''])
                && written.get(1..=raw.len()) == Some(raw)
        };
        if let Some(place) = place.filter(|place| is_as_written(place.text()) && !raw.contains("{{")) {
            self.out.push(place.text(), Some(place));
        } else if is_plain(raw) {
            self.out.append(text);
        } else if !raw.contains(yaml::is_odd) {
            self.quoted("'", text, &raw.replace('\'', "''"));
        } else if raw.starts_with([' ', '\n']) || raw.contains(|letter| letter != '\n' && yaml::is_odd(letter)) {
            self.quoted("\"", text, &yaml::escaped(raw, &[]));
        } else {
            self.out.push(if raw.ends_with('\n') { "|" } else { "|-" }, None);
            for line in raw.lines() {
                self.new_line(indent);
                self.out.append_part(text, line);
            }
        }
    }

    fn quoted(&mut self, quote: &str, text: &Text, escaped: &str) {
        self.out.push(quote, None);
        if escaped == text.raw() {
            self.out.append(text)
        } else {
            self.out.push(escaped, text.place().as_ref())
        }
        self.out.push(quote, None);
    }

    fn flow(&mut self, value: &Value, depth: usize) -> Attempt<()> {
        self.step(depth)?;
        match &value.kind {
            Kind::Nil => self.out.push("null", value.place.as_ref()),
            Kind::Text(_) | Kind::Unknown(_) => self.out.append(&quote(&value.printed())),
            Kind::List(items) => {
                self.out.push("[", value.place.as_ref());
                for (at, item) in items.iter().enumerate() {
                    self.out.push(if at == 0 { "" } else { "," }, None);
                    self.flow(item, depth + 1)?;
                }
                self.out.push("]", None);
            }
            Kind::Map(map) => {
                self.out.push("{", value.place.as_ref().filter(|_| value.is_true() == Ok(false)));
                for (at, (name, entry)) in map.entries().borrow().iter().enumerate() {
                    self.out.push(if at == 0 { "" } else { "," }, None);
                    self.out.append(&quote(&Text::new(name, entry.key.as_ref())));
                    self.out.push(":", None);
                    self.flow(&entry.value, depth + 1)?;
                }
                self.out.push("}", None);
            }
            _ => self.out.append(&value.printed()),
        }
        Ok(())
    }
}

/// In double quotes.
pub(super) fn quote(text: &Text) -> Text {
    let (mut quoted, escaped) = (Text::new("\"", None), yaml::escaped(text.raw(), &[]));
    if escaped == text.raw() {
        quoted.append(text)
    } else {
        quoted.push(&escaped, text.place().as_ref())
    }
    quoted.push("\"", None);
    quoted
}

/// Whether it is the same string without quotes.
fn is_plain(text: &str) -> bool {
    let starts_well =
        text.starts_with(|first: char| first.is_alphanumeric() || "/._$(".contains(first)) || text::is_only_hole(text);
    starts_well
        && Type::of_plain(text) == Type::String
        && !text.ends_with([' ', ':'])
        && !text.as_bytes().windows(2).any(|pair| matches!(pair, b": " | b" #"))
        && (text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(yaml::is_odd))
}
