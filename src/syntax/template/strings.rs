//! The functions of Sprig on strings. Those that only cut and join keep the places of the pieces, and the holes.

use regex_lite::Regex;

use super::encode::quote;
use super::value::{Attempt, Kind, MAX_BYTES, Value};
use crate::syntax::semver::{self, VersionRange};
use crate::syntax::text::{self, Text};
use crate::syntax::yaml::Yaml;

/// `None` if it is none of these.
pub(super) fn call(name: &str, arguments: &[Value]) -> Attempt<Option<Value>> {
    let cut = |value: &Value, part: &dyn Fn(&str) -> &str| {
        let text = value.printed();
        match (part(text.raw()), &value.kind) {
            (part, Kind::Text(_)) if part.len() == text.raw().len() => value.kind.clone().into(),
            (part, _) => Value::from(text.slice(part)),
        }
    };
    let changed = |value: &Value, change: &dyn Fn(&str) -> String| {
        Attempt::Ok(Value::from(Text::new(&change(&value.string()?), value.printed().place().as_ref())))
    };
    let all = |values: &[Value]| {
        Vec::from_iter(values.iter().filter(|value| !value.is_nil()).map(|value| value.printed().into_owned()))
    };
    Ok(Some(match (name, arguments) {
        ("toString", [value]) if value.is_nil() => "<nil>".into(),
        ("toString", [value]) => value.printed().into_owned().into(),
        ("print", _) => joined("", all(arguments))?,
        ("println", _) => joined(
            "",
            [vec![joined(" ", all(arguments))?.printed().into_owned()], vec![Text::new("\n", None)]].concat(),
        )?,
        ("cat", _) => joined(" ", all(arguments))?,
        ("quote", _) => joined(" ", all(arguments).iter().map(quote))?,
        ("squote", [value]) if !value.is_nil() => joined("", all(&["'".into(), value.clone(), "'".into()]))?,
        ("squote", _) => "".into(),
        ("printf", [pattern, values @ ..]) => format(&pattern.printed(), values)?.into(),
        ("join", [separator, list]) => {
            joined(&separator.string()?, all(list.items().unwrap_or(std::slice::from_ref(list))))?
        }
        ("indent" | "nindent", [width, value]) => {
            let width =
                usize::try_from(width.integer()?).ok().filter(|width| *width < 1000).ok_or("an indent is too wide")?;
            indented(&value.printed(), width, name == "nindent")?.into()
        }
        ("repeat", [count, value]) => {
            joined("", (0..count.integer()?.min(10_000)).map(|_| value.printed().into_owned()))?
        }
        ("trim", [value]) => cut(value, &|text| text.trim()),
        ("trimAll", [letters, value]) => {
            let letters = letters.string()?;
            cut(value, &|text| text.trim_matches(|letter| letters.contains(letter)))
        }
        ("trimPrefix" | "trimSuffix", [part, value]) => {
            let part = part.string()?;
            cut(value, &|text| {
                if name == "trimPrefix" { text.strip_prefix(&*part) } else { text.strip_suffix(&*part) }.unwrap_or(text)
            })
        }
        ("trunc", [_, value]) if value.string().is_err() => value.clone(),
        ("trunc", [length, value]) => {
            let length = length.integer()?;
            let size = length.unsigned_abs() as usize;
            cut(value, &|text| {
                if length < 0 {
                    &text[text.ceil_char_boundary(text.len().saturating_sub(size))..]
                } else {
                    &text[..text.floor_char_boundary(size)]
                }
            })
        }
        ("substr", [start, end, value]) => {
            let (start, end, _) = (
                start.integer()?.max(0) as usize,
                usize::try_from(end.integer()?).unwrap_or(usize::MAX),
                value.string()?,
            );
            cut(value, &|text| text.get(start..end.min(text.len())).unwrap_or_default())
        }
        ("base", [value]) => cut(value, &|text| text.trim_end_matches('/').rsplit('/').next().unwrap_or(text)),
        ("dir", [value]) => changed(value, &|text| text.rsplit_once('/').map_or(".", |(folder, _)| folder).into())?,
        ("replace", [old, new, value]) => {
            let (text, old) = (value.printed(), old.string()?);
            joined(&new.string()?, text.raw().split(&*old).map(|part| text.slice(part)))?
        }
        ("splitList" | "split", [separator, value]) => {
            let (separator, text, _) = (separator.string()?, value.printed(), value.string()?);
            let parts = text.raw().split(&*separator).map(|part| Value::from(text.slice(part)));
            let numbered = |all: Value, (at, part)| all.with(&format!("_{at}"), part);
            if name == "split" {
                parts.enumerate().fold(Value::of(&Yaml::fields([])), numbered)
            } else {
                parts.collect()
            }
        }
        ("upper", [value]) => changed(value, &str::to_uppercase)?,
        ("lower", [value]) => changed(value, &str::to_lowercase)?,
        ("nospace", [value]) => changed(value, &|text| text.split_whitespace().collect())?,
        ("title", [value]) => changed(value, &|text| text.split_inclusive([' ', '-']).map(capitalised).collect())?,
        ("camelcase", [value]) => changed(value, &|text| text.split(['_', '-', ' ']).map(capitalised).collect())?,
        ("kebabcase", [value]) => changed(value, &|text| separated(text, '-'))?,
        ("snakecase", [value]) => changed(value, &|text| separated(text, '_'))?,
        ("contains", [part, value]) => {
            (value.printed().raw().contains(&*part.string()?) || value.string().map(|_| false)?).into()
        }
        ("hasPrefix", [part, value]) => value.string()?.starts_with(&*part.string()?).into(),
        ("hasSuffix", [part, value]) => value.string()?.ends_with(&*part.string()?).into(),
        ("regexMatch", [pattern, value]) => regex(pattern)?.is_match(&value.string()?).into(),
        ("regexFind", [pattern, value]) => {
            regex(pattern)?.find(&value.string()?).map_or("", |found| found.as_str()).into()
        }
        ("regexFindAll", [pattern, value, count]) => {
            let count = usize::try_from(count.integer()?).unwrap_or(usize::MAX);
            regex(pattern)?.find_iter(&value.string()?).take(count).map(|found| found.as_str().into()).collect()
        }
        ("regexSplit", [pattern, value, count]) => regex(pattern)?
            .splitn(&value.string()?, usize::try_from(count.integer()?).unwrap_or(usize::MAX))
            .map(Value::from)
            .collect(),
        ("regexReplaceAll" | "regexReplaceAllLiteral", [pattern, value, new]) => {
            let (pattern, new) = (regex(pattern)?, new.string()?);
            let new = if name == "regexReplaceAll" { new.into() } else { new.replace('$', "$$") };
            let is_small = (value.printed().raw().len() + 1).saturating_mul(new.len() + 1) < MAX_BYTES;
            changed(is_small.then_some(value).ok_or("a text is too long")?, &|text| {
                pattern.replace_all(text, &*new).into()
            })?
        }
        ("semverCompare", [range, version]) => {
            let both = VersionRange::parse(&range.string()?).zip(semver::version(&version.string()?));
            both.map(|(range, version)| range.contains(version)).ok_or("a version cannot be read")?.into()
        }
        ("semver", [version]) => {
            let numbers = semver::version(&version.string()?).ok_or("a version cannot be read")?;
            let named = ["Major", "Minor", "Patch"].into_iter().zip(numbers);
            named.fold(Value::of(&Yaml::fields([])), |all, (name, number)| all.with(name, (number as i64).into()))
        }
        _ => return Ok(None),
    }))
}

fn joined(separator: &str, parts: impl IntoIterator<Item = Text>) -> Attempt {
    let mut all = Text::default();
    for (at, part) in parts.into_iter().enumerate() {
        all.push(if at == 0 { "" } else { separator }, None);
        all.append(&part);
        if all.raw().len() > MAX_BYTES {
            return Err("a text is too long".into());
        }
    }
    Ok(all.into())
}

fn indented(text: &Text, width: usize, starts_line: bool) -> Attempt<Text> {
    let lines = memchr::memchr_iter(b'\n', text.raw().as_bytes()).count() + 1;
    let length = Some(text.raw().len() + lines * width).filter(|length| *length <= MAX_BYTES);
    let mut out = Text::with_capacity(length.ok_or("a text is too long")? + 1);
    for (at, line) in text.raw().split('\n').enumerate() {
        out.push(if at > 0 || starts_line { "\n" } else { "" }, None);
        out.push_spaces(width);
        out.append_part(text, line);
    }
    Ok(out)
}

fn capitalised(word: &str) -> String {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
}

/// `nodeAgent` as `node-agent`.
fn separated(text: &str, separator: char) -> String {
    let mut words = String::new();
    for (letter, before) in text.chars().zip([' '].into_iter().chain(text.chars())) {
        words.extend((letter.is_uppercase() && before.is_lowercase()).then_some(separator));
        words.extend(if "-_ ".contains(letter) { separator } else { letter }.to_lowercase());
    }
    words
}

fn regex(pattern: &Value) -> Attempt<Regex> {
    let pattern = Some(pattern.string()?).filter(|pattern| pattern.len() <= 500);
    pattern.and_then(|pattern| Regex::new(&pattern).ok()).ok_or_else(|| "a regular expression is not evaluated".into())
}

/// With the plain verbs. Any other is a hole.
fn format(pattern: &Text, values: &[Value]) -> Attempt<Text> {
    let (mut out, mut rest, mut values) = (Text::default(), pattern.raw(), values.iter());
    while let Some((before, after)) = rest.split_once('%') {
        out.append_part(pattern, before);
        let length =
            after.find(|letter: char| letter.is_ascii_alphabetic() || letter == '%').ok_or("a format is not valid")?
                + 1;
        match (&after[..length], if after.starts_with('%') { None } else { values.next() }) {
            ("%", _) => out.push("%", None),
            ("v", Some(Value { kind: Kind::Nil, .. })) => out.push("<nil>", None),
            ("s" | "v" | "d" | "t", Some(value)) => out.append(&value.printed()),
            ("q", Some(value)) => out.append(&quote(&value.printed())),
            _ => out.push(&text::hole("a format is not evaluated"), None),
        }
        rest = &after[length..];
    }
    out.append_part(pattern, rest);
    Ok(out)
}
