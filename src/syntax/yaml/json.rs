//! JSON, which kubectl reads with a JSON decoder. That takes more than YAML does: raw control characters above 0x1f,
//! surrogate pairs, very long keys, and a line break before a colon.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use crate::source::Span;

pub(super) enum Token<'t> {
    OpenMap,
    OpenList,
    Close,
    String(Cow<'t, str>),
    /// A number, a boolean or null.
    Word(&'t str),
}

pub(super) fn is_object(text: &str) -> bool {
    text.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// The tokens of valid JSON.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Span)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        let (token, length) = match rest.as_bytes().first()? {
            b'{' => (Token::OpenMap, 1),
            b'[' => (Token::OpenList, 1),
            b'}' | b']' => (Token::Close, 1),
            b'"' => {
                let length = string_length(rest)?;
                (Token::String(decoded(&rest[..length])), length)
            }
            _ => {
                let length = rest.find([' ', '\t', '\r', '\n', ',', '}', ']'])?;
                (Token::Word(&rest[..length]), length)
            }
        };
        let span = Span::of(&rest[..length], text);
        rest = &rest[length..];
        Some((token, span))
    })
}

fn string_length(text: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', text.as_bytes().get(at..)?)?;
        if text.as_bytes()[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// One with half a surrogate pair stays as it is written.
fn decoded(quoted: &str) -> Cow<'_, str> {
    let inside = Cow::Borrowed(&quoted[1..quoted.len() - 1]);
    if inside.contains('\\') { serde_json::from_str::<String>(quoted).map_or(inside, Cow::Owned) } else { inside }
}
