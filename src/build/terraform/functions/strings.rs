//! The functions on strings. Those that only cut and join keep the places of the pieces.

use std::borrow::Cow;

use regex_lite::Regex;

use crate::build::terraform::value::{Attempt, MAX_BYTES, Stop, Value};
use crate::source::slashed;
use crate::syntax::text::{self, Text};

/// `None` if it is none of these.
pub(super) fn call(name: &str, arguments: &[Value]) -> Attempt<Option<Value>> {
    let cut = |text: Cow<Text>, part: &dyn Fn(&str) -> &str| Value::from(text.slice(part(text.raw())));
    // The result is not what was written, so it has the place as a whole and no fix can be carried there.
    let changed =
        |value: &Value, change: fn(&str) -> String| Ok::<_, Stop>(value.replaced(change(ascii(value)?.raw()).as_str()));
    Ok(Some(match (name, arguments) {
        ("format", [pattern, values @ ..]) => format(&*pattern.exact()?, values)?.into(),
        ("join", [separator, list]) => {
            let items = list.sure_items()?.iter().map(|item| item.text_or_hole().map(Cow::into_owned));
            join(&*separator.text_or_hole()?, items.collect::<Attempt<_>>()?)?.into()
        }
        ("split", [separator, value]) => {
            let (separator, text) = (separator.string()?, value.exact()?);
            if separator.is_empty() {
                return Ok(None);
            }
            text.raw().split(separator.as_str()).map(|part| text.slice(part).into()).collect()
        }
        ("replace", [value, old, new]) => replace(value, &old.string()?, &*new.text_or_hole()?)?.into(),
        ("indent", [width, value]) => {
            let width =
                usize::try_from(width.integer()?).ok().filter(|width| *width < 1000).ok_or_else(Stop::too_large)?;
            let text = value.text()?;
            let lines = text.raw().split('\n').map(|line| text.slice(line)).collect();
            join(&Text::new(&format!("\n{:width$}", ""), None), lines)?.into()
        }
        ("lower", [value]) => changed(value, str::to_lowercase)?,
        ("upper", [value]) => changed(value, str::to_uppercase)?,
        ("trimspace", [value]) => cut(value.text()?, &|text| text.trim()),
        ("chomp", [value]) => cut(value.text()?, &|text| text.trim_end_matches(['\r', '\n'])),
        ("trimprefix", [value, start]) => {
            let start = start.string()?;
            cut(if starts_with(value, &start)? { value.text()? } else { value.exact()? }, &|text| {
                text.strip_prefix(start.as_str()).unwrap_or(text)
            })
        }
        ("trimsuffix", [value, end]) => {
            let end = end.string()?;
            cut(value.exact()?, &|text| text.strip_suffix(end.as_str()).unwrap_or(text))
        }
        ("basename", [value]) if !value.string()?.ends_with('/') && !value.string()?.is_empty() => {
            cut(value.exact()?, &|text| text.rsplit('/').next().unwrap_or(text))
        }
        ("dirname", [value]) if !value.string()?.contains('\\') => {
            let path = value.string()?;
            let folder = path.rfind('/').map_or(".", |end| &path[..=end]);
            value.replaced(slashed(&path_clean::clean(folder)).as_str())
        }
        ("substr", [value, start, length]) => {
            let (Ok(start), length) = (usize::try_from(start.integer()?), length.integer()?) else { return Ok(None) };
            let length = usize::try_from(length).unwrap_or(usize::MAX);
            cut(ascii(value)?, &|text| &text[start.min(text.len())..start.saturating_add(length).min(text.len())])
        }
        ("startswith", [value, start]) => starts_with(value, &start.string()?)?.into(),
        ("endswith", [value, end]) => value.string()?.ends_with(end.string()?.as_str()).into(),
        ("strcontains", [value, part]) => value.string()?.contains(part.string()?.as_str()).into(),
        ("regex" | "regexall", [pattern, value]) => {
            let (pattern, text) = (regex(&pattern.string()?)?, ascii(value)?);
            if pattern.captures_len() > 1 || pattern.is_match("") {
                return Ok(None);
            }
            let mut found = pattern.find_iter(text.raw()).map(|found| Value::from(text.slice(found.as_str())));
            if name == "regexall" {
                found.collect()
            } else {
                found.next().ok_or(Stop::Error("a pattern does not match"))?
            }
        }
        _ => return Ok(None),
    }))
}

/// OpenTofu counts what a reader would see as one character, which only for ASCII is plain.
pub(super) fn ascii(value: &Value) -> Attempt<Cow<'_, Text>> {
    let text = value.exact()?;
    if text.raw().is_ascii() && !text.raw().contains('\r') {
        Ok(text)
    } else {
        Err(Stop::unknown("a text", "it is not plain ASCII"))
    }
}

/// What stands before a hole may be enough to tell.
fn starts_with(value: &Value, start: &str) -> Attempt<bool> {
    let text = value.text()?;
    let known = text.raw().split(|own: char| !own.is_ascii()).next().unwrap_or_default();
    if !text.is_approximate && (known.len() >= start.len() || !start.starts_with(known)) {
        return Ok(known.starts_with(start));
    }
    Ok(value.string()?.starts_with(start))
}

fn regex(pattern: &str) -> Attempt<Regex> {
    let compiled = if pattern.len() <= 200 { Regex::new(pattern).ok() } else { None };
    compiled.ok_or_else(|| Stop::unknown("a regular expression", "it is not evaluated"))
}

fn join(separator: &Text, parts: Vec<Text>) -> Attempt<Text> {
    let mut joined = Text::default();
    for (at, part) in parts.iter().enumerate() {
        if at > 0 {
            joined.append(separator);
        }
        joined.append(part);
        if joined.raw().len() > MAX_BYTES {
            return Err(Stop::too_large());
        }
    }
    Ok(joined)
}

/// Between slashes, `old` is a regular expression.
fn replace(value: &Value, old: &str, new: &Text) -> Attempt<Text> {
    let text = value.text()?;
    let pattern = old.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')).map(regex).transpose()?;
    let parts: Vec<_> = match &pattern {
        Some(pattern) if !new.raw().contains('$') && !pattern.is_match("") && text.doubt().is_none() => {
            pattern.split(text.raw()).collect()
        }
        None if !old.is_empty() => text.raw().split(old).collect(),
        _ => return Err(Stop::unknown("replace()", "this form is not evaluated")),
    };
    join(new, parts.into_iter().map(|part| text.slice(part)).collect())
}

/// Only with the plain verbs `%s`, `%d` and `%v`.
fn format(pattern: &Text, values: &[Value]) -> Attempt<Text> {
    let (mut out, mut rest, mut values) = (Text::default(), pattern.raw(), values.iter());
    while let Some((before, after)) = rest.split_once('%') {
        out.append_part(pattern, before);
        let verb = after.chars().next().unwrap_or_default();
        match (verb, if verb == '%' { None } else { values.next() }) {
            ('%', _) => out.push("%", None),
            ('s' | 'v', Some(value))
                if value.text_or_hole().is_ok()
                    && (verb == 's'
                        || value.number().is_err()
                        || value.integer().is_ok_and(|number| number.abs() < 100_000)) =>
            {
                out.append(&*value.text_or_hole()?);
            }
            ('d', Some(value)) => match value.integer() {
                Err(Stop::Unknown(reason)) => out.push(&text::hole(&reason), value.place.as_ref()),
                number => out.push(&number?.to_string(), value.place.as_ref()),
            },
            _ => return Err(Stop::unknown("format()", "this form is not evaluated")),
        }
        rest = &after[1..];
    }
    out.append_part(pattern, rest);
    if values.next().is_some() { Err(Stop::Error("`format` has too many arguments")) } else { Ok(out) }
}
