//! What can be told for sure of a document without parsing it.

use std::sync::LazyLock;

use foldhash::HashMap;
use memchr::memmem::Finder;
use serde::de::IgnoredAny;

use super::Document;
use super::breaks::has_odd_break;
use crate::source::{line_end, trimmed_lines};

impl<'t> Document<'t> {
    /// The template that `helm template` names in the comments at the top.
    pub(crate) fn helm_source(&self) -> Option<&'t str> {
        let comments = trimmed_lines(self.text).take_while(|line| line.starts_with('#'));
        comments.filter_map(|line| line.strip_prefix("# Source: ")).last()
    }

    /// The kind that starts a line, if one does.
    pub(crate) fn written_kind(&self) -> Option<&'t str> {
        static KIND: LazyLock<Finder> = LazyLock::new(|| Finder::new("\nkind: "));
        let text = self.text;
        let start = if text.starts_with("kind: ") { 0 } else { KIND.find(text.as_bytes())? + 1 };
        let kind = text[start + "kind: ".len()..line_end(text, start)].trim_ascii();
        kind.bytes().all(|byte| byte.is_ascii_alphanumeric()).then_some(kind)
    }

    /// Whether it is one object of this kind and can hold no other: all that starts a line is one of the usual keys of
    /// an object, each once. So it is no two objects with a mistyped separator, and no merge overrides its kind.
    pub(crate) fn is_only(&self, kind: &str) -> bool {
        #[derive(serde::Deserialize)]
        struct Head<'t> {
            kind: &'t str,
        }
        let text = self.text;
        if text.trim_start().starts_with('{') {
            return text.contains(kind) && serde_json::from_str::<Head>(text).is_ok_and(|head| head.kind == kind);
        }
        let mut unseen = vec!["apiVersion", "kind", "metadata", "spec", "status"];
        for start in unindented_lines(text) {
            let line = &text[start..line_end(text, start)];
            if line.starts_with('#') {
                continue;
            }
            let Some((key, value)) = line.split_once(':') else { return false };
            let Some(at) = unseen.iter().position(|unseen| *unseen == key) else { return false };
            let is_first = unseen.len() == 5;
            let is_wrong_kind =
                key == "kind" && value.split(" #").next().unwrap_or(value).trim().trim_matches(['"', '\'']) != kind;
            if is_wrong_kind || is_first && trimmed_lines(&text[..start]).any(|line| !line.starts_with('#')) {
                return false;
            }
            unseen.swap_remove(at);
        }
        !unseen.contains(&"kind") && !has_odd_break(text)
    }

    /// The keys at its top, if it is valid JSON and names a JSON Schema dialect.
    pub(crate) fn json_schema_keys(&self) -> Option<Vec<String>> {
        if !self.text.trim_start().starts_with('{') || !self.text.contains("json-schema.org") {
            return None;
        }
        let top = serde_json::from_str::<HashMap<String, IgnoredAny>>(self.text).ok()?;
        top.contains_key("$schema").then(|| top.into_keys().collect())
    }
}

/// Where the lines start that are neither blank nor indented. They are few, so blocks of bytes are ruled out first, in
/// a loop that the compiler vectorises.
fn unindented_lines(text: &str) -> impl Iterator<Item = usize> {
    const BLOCK: usize = 128;
    let is_break = |byte: u8| (byte == b'\n') | (byte == b'\r');
    let starts_line = move |(before, byte): (&u8, &u8)| is_break(*before) & !is_break(*byte) & (*byte != b' ');
    let bytes = text.as_bytes();
    let blocks = bytes.chunks(BLOCK).zip(bytes.get(1..).unwrap_or_default().chunks(BLOCK)).enumerate();
    let likely = blocks.filter(move |(_, (before, own))| {
        let Some((before, own)) = before.first_chunk::<BLOCK>().zip(own.first_chunk::<BLOCK>()) else { return true };
        // This takes in a blank line too, and is quicker for that.
        let pairs = before.iter().zip(own);
        pairs.fold(0, |any, (before, byte)| any | u8::from((*before <= b'\r') & (*byte != b' '))) != 0
    });
    let later = likely.flat_map(move |(block, (before, own))| {
        before
            .iter()
            .zip(own)
            .enumerate()
            .filter(move |(_, pair)| starts_line(*pair))
            .map(move |(at, _)| block * BLOCK + at + 1)
    });
    bytes.first().filter(|first| starts_line((&b'\n', first))).map(|_| 0).into_iter().chain(later)
}
