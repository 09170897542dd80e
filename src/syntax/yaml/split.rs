//! Cuts a text into documents before parsing, as kubectl does, so that one broken document hides no other.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::de::IgnoredAny;

use super::Offset;
use crate::source::{Span, line_end, trimmed_lines};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Document<'t> {
    pub text: &'t str,
    pub(super) offset: Offset,
}

impl<'t> Document<'t> {
    /// The template that `helm template` names in the comments at the top.
    pub(crate) fn helm_source(&self) -> Option<&'t str> {
        let comments = trimmed_lines(self.text).take_while(|line| line.starts_with('#'));
        comments.filter_map(|line| line.strip_prefix("# Source: ")).last()
    }

    /// Its `kind`, found without parsing it as YAML: on a line of its own with no indentation, or in a JSON object.
    pub(crate) fn peek_kind(&self) -> Option<&'t str> {
        static KIND: LazyLock<[Finder; 2]> = LazyLock::new(|| ["\nkind:", "\rkind:"].map(Finder::new));
        #[derive(serde::Deserialize)]
        struct Head<'t> {
            kind: &'t str,
        }
        let text = self.text;
        if text.trim_start().starts_with('{') {
            return serde_json::from_str::<Head>(text).ok().map(|object| object.kind);
        }
        // The last one counts, as where two files were joined without `---`.
        let last = KIND.iter().find_map(|finder| finder.find_iter(text.as_bytes()).last());
        let at = last.map(|at| at + 1).or(text.starts_with("kind:").then_some(0))?;
        let value = text[at + "kind:".len()..line_end(text, at)].split_whitespace().next()?;
        Some(value.trim_matches(['"', '\'']))
    }

    /// Whether it is valid JSON, and a JSON Schema.
    pub(crate) fn is_json_schema(&self) -> bool {
        #[derive(serde::Deserialize)]
        struct Schema {
            #[serde(rename = "$schema")]
            dialect: String,
        }
        let is_json = self.text.trim_start().starts_with('{') && self.text.contains("json-schema.org");
        is_json
            && serde_json::from_str::<Schema>(self.text).is_ok_and(|schema| schema.dialect.contains("json-schema.org"))
    }

    fn part(&self, part: &'t str) -> Self {
        Self { text: part, offset: self.offset.advanced(Span::of(part, self.text).start) }
    }

    /// Its objects, if it is several JSON objects in a row, as `jq` prints them.
    pub(crate) fn json_objects(&self) -> Option<Vec<Self>> {
        let mut stream = serde_json::Deserializer::from_str(self.text).into_iter::<IgnoredAny>();
        let (mut objects, mut start) = (Vec::new(), 0);
        while let Some(value) = stream.next() {
            let object = self.text[start..value.ok().map(|_| stream.byte_offset())?].trim_start();
            objects.push(object.starts_with('{').then(|| self.part(object))?);
            start = stream.byte_offset();
        }
        (objects.len() > 1).then_some(objects)
    }
}

/// The documents of a file that hold more than comments.
pub(crate) fn split(text: &str) -> Vec<Document<'_>> {
    indented(text, 0, Offset::At(0))
}

/// The same for YAML whose every line is indented by `indent`.
pub(super) fn indented(text: &str, indent: usize, offset: Offset) -> Vec<Document<'_>> {
    static DASHES: LazyLock<Finder> = LazyLock::new(|| Finder::new("---"));
    let whole = Document { text, offset };
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in DASHES.find_iter(text.as_bytes()) {
        let Some(before) = at.checked_sub(indent).and_then(|line| text.get(..line)) else { continue };
        let margin = &text[before.len()..at];
        let before = before.strip_suffix('\u{feff}').unwrap_or(before);
        if !(before.is_empty() || before.ends_with(['\n', '\r'])) || !margin.bytes().all(|byte| byte == b' ') {
            continue;
        }
        let rest = &text[at + 3..line_end(text, at)];
        let is_bare = rest.trim().is_empty() || rest.trim().starts_with('#');
        if is_bare || rest.starts_with([' ', '\t']) {
            parts.push(&text[start..before.len().max(start)]);
            start = if is_bare { at + 3 } else { at };
        }
    }
    parts.push(&text[start..]);
    let has_content = |part: &&str| trimmed_lines(part).any(|line| !line.starts_with(['#', '%']));
    parts.into_iter().map(without_bom).filter(has_content).map(|part| whole.part(part)).collect()
}

/// Joining files with `cat` leaves a byte order mark at the top of any document.
fn without_bom(part: &str) -> &str {
    part.trim_start_matches(['\r', '\n']).strip_prefix('\u{feff}').unwrap_or(part)
}
