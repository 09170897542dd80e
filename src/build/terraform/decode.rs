//! YAML and JSON to values, with the places where their scalars were written.

use std::borrow::Cow;

use chrono::NaiveDate;

use super::value::{Attempt, Kind, MAX_VALUES, Member, Members, Stop, Value};
use crate::source::{Location, Span};
use crate::syntax::text::{self, Text};
use crate::syntax::yaml::{self, Node, Style, Type};

pub(super) const NO_YAML: &str = "it is not valid YAML";

/// Who reads a plain scalar. They differ on `010`, `1_000` and dates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    /// kubectl and Helm.
    Kubernetes,
    /// `yamldecode`.
    Terraform,
}

/// One value for each document that is not empty.
pub(super) fn documents(text: &Text) -> Attempt<Vec<Value>> {
    documents_as(text, Dialect::Kubernetes)
}

fn documents_as(text: &Text, dialect: Dialect) -> Attempt<Vec<Value>> {
    let text = with_lone_holes_as_keys(text);
    let mut values = Vec::new();
    for document in yaml::split(text.raw()) {
        let invalid = |error: yaml::Error| {
            Stop::Unknown(text.doubt().unwrap_or_else(|| format!("its text: {NO_YAML}: {}", error.cause).into()))
        };
        let (tree, mut budget) = (yaml::parse(&document).map_err(invalid)?, MAX_VALUES);
        for root in tree.roots() {
            values.push(value_of(root, (&text, dialect), &mut budget, 0)?);
        }
    }
    Ok(values)
}

/// Where a text that is known to the letter stops being YAML, and why.
pub(super) fn fault(text: &Text) -> Option<(Location, String)> {
    let error = yaml::split(text.raw()).iter().find_map(|document| yaml::parse(document).err())?;
    let place = text.locate(error.span).or_else(|| text.place())?;
    text.doubt().is_none().then(|| (place, error.cause.to_string()))
}

/// The only document, or null if there is none.
pub(super) fn document(text: &Text) -> Attempt {
    document_as(text, Dialect::Kubernetes)
}

pub(super) fn document_as(text: &Text, dialect: Dialect) -> Attempt {
    match &documents_as(text, dialect)?[..] {
        [] => Ok(Value::null()),
        [only] => Ok(only.clone()),
        _ => Err(Stop::Error("a text has several documents")),
    }
}

/// A hole that has a line to itself may be any lines. It becomes a key, or beside the items of a list an item.
fn with_lone_holes_as_keys(text: &Text) -> Cow<'_, Text> {
    let is_lone = |line: &str| text::is_only_hole(line.trim());
    if text.raw().is_ascii() || is_lone(text.raw()) || !text.raw().lines().any(is_lone) {
        return Cow::Borrowed(text);
    }
    let (mut out, mut lines) = (Text::default(), text.raw().split_inclusive('\n').peekable());
    // For each level of indentation that is open: its width, and whether it holds items.
    let mut levels: Vec<(usize, bool)> = Vec::new();
    while let Some(line) = lines.next() {
        let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
        if content.is_empty() || content.starts_with('#') {
            out.append_part(text, line);
            continue;
        }
        levels.retain(|(width, _)| *width <= indent);
        let follows_item = levels.last() == Some(&(indent, true));
        if text::is_only_hole(content) {
            let precedes_item = lines
                .peek()
                .and_then(|next| next.strip_prefix(&line[..indent]))
                .is_some_and(|next| next.starts_with("- "));
            let new = if follows_item || precedes_item {
                format!("- {content}\n")
            } else {
                format!("{content}: {content}\n")
            };
            out.push(&[&line[..indent], &new].concat(), text.place_of(content).as_ref());
        } else {
            levels.retain(|(width, _)| *width < indent);
            levels.push((indent, content.starts_with("- ") || content == "-"));
            out.append_part(text, line);
        }
    }
    Cow::Owned(out)
}

pub(super) fn integer(number: i64) -> Value {
    if number.unsigned_abs() < 1 << 50 {
        Kind::Number(number as f64).into()
    } else {
        Stop::unknown("a number", "it is not a small whole one").into()
    }
}

/// What `yamldecode` makes of a plain scalar, where that is not what Kubernetes does.
fn decoded_by_terraform(node: Node, text: &Text) -> Option<Value> {
    let plain = Some(node.text()).filter(|_| node.style() == Style::Plain)?;
    let is_odd_integer = plain.contains('_')
        || ["0b", "0B", "0O", "0X", "-0x", "+0x", "-0o", "+0o", "-0b", "+0b"]
            .iter()
            .any(|start| plain.starts_with(start));
    let is_date = plain.get(..5).is_some_and(|year| year.ends_with('-') && year[..4].parse::<u16>().is_ok());
    match node.ty() {
        Type::Integer(_) | Type::Number if is_odd_integer => Some(string_of(node, text).into()),
        Type::Integer(_) => plain.parse().ok().map(integer),
        Type::String if is_date => match NaiveDate::parse_and_remainder(plain, "%Y-%m-%d").ok()? {
            (date, "") => Some(format!("{date}T00:00:00Z").as_str().into()),
            (_, time) => time.contains(':').then(|| Stop::unknown("a time", "its form may change").into()),
        },
        _ => None,
    }
}

fn value_of(node: Node, (text, dialect): (&Text, Dialect), budget: &mut usize, depth: usize) -> Attempt {
    *budget = budget.checked_sub(1).filter(|_| depth < 50).ok_or_else(Stop::too_large)?;
    let place = text.locate(node.span());
    let value: Value = match node.ty() {
        _ if dialect == Dialect::Terraform
            && let Some(value) = decoded_by_terraform(node, text) =>
        {
            value
        }
        Type::Null => Value::null(),
        Type::Bool(value) => value.into(),
        Type::Integer(number) => integer(number),
        Type::Number => node.text().parse().map_or_else(
            |_| Stop::unknown("a number", "it has an odd form").into(),
            |number| Kind::Number(number).into(),
        ),
        Type::List => {
            // An unknown item may have been written as several.
            let item = |item| {
                value_of(item, (text, dialect), budget, depth + 1).map(|value| match &value.kind {
                    Kind::Unknown(reason) => value.clone().doubted(Some(reason)),
                    _ => value,
                })
            };
            node.items().map(item).collect::<Attempt>()?
        }
        Type::Map => {
            let (mut members, mut own_doubt) = (Members::new(), None);
            for pair in node.pairs() {
                match text::split_maybe(pair.name()) {
                    ("", Some(reason)) => own_doubt = Some(reason),
                    (name, doubt) => {
                        let value = value_of(pair.value, (text, dialect), budget, depth + 1)?.doubted(doubt.as_ref());
                        members.insert(name.into(), Member { key: text.locate(pair.key.span()), value });
                    }
                }
            }
            Value::from(members).doubted(own_doubt.as_ref())
        }
        Type::String | Type::Template => {
            match Some(node.text().trim()).filter(|own| text::is_only_hole(own)).and_then(text::reason_of) {
                Some(reason) => Stop::Unknown(reason).into(),
                None => string_of(node, text).into(),
            }
        }
    };
    Ok(value.at(place))
}

/// Each line of a block keeps its own place.
fn string_of(node: Node, text: &Text) -> Text {
    let mut string = Text::default();
    let mut written = text.raw().get(node.span().range()).unwrap_or_default();
    for line in node.text().split_inclusive('\n') {
        let content = line.trim_end_matches('\n');
        match text::find_line(content, written) {
            Some(found) => {
                string.append_part(text, found);
                string.push(&line[content.len()..], None);
                written = &written[Span::of(found, written).end as usize..];
            }
            None => {
                string.push(line, text.locate(node.span()).as_ref());
                written = "";
            }
        }
    }
    string.is_approximate = false;
    string
}
