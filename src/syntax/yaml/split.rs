//! Cuts a text into documents before parsing, as kubectl does, so that one broken document hides no other.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::de::IgnoredAny;

use super::breaks::has_odd_break;
use crate::source::{Span, line_end, trimmed_lines};
use crate::syntax::offset::Offset;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Document<'t> {
    pub text: &'t str,
    pub(super) offset: Offset,
}

impl<'t> Document<'t> {
    /// All of a file, whatever separators it has.
    pub(crate) fn whole(text: &'t str) -> Self {
        Self { text, offset: Offset::At(0) }
    }

    /// A text that stands in its file from `start`, or a copy of that with some parts masked.
    pub(crate) fn at(text: &'t str, start: u32) -> Self {
        Self { text, offset: Offset::At(start) }
    }

    /// The documents in it, whose lines may all be indented.
    pub(crate) fn parts(&self) -> Vec<Self> {
        let indents = self
            .text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(|line| line.len() - line.trim_start_matches(' ').len());
        indented(self.text, indents.min().unwrap_or(0), self.offset)
    }

    /// Whether it stands in its file as it is, and not in a string with escapes.
    pub(crate) fn is_verbatim(&self) -> bool {
        matches!(self.offset, Offset::At(_))
    }

    pub(crate) fn part(&self, part: &'t str) -> Self {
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

static DASHES: LazyLock<Finder> = LazyLock::new(|| Finder::new("---"));

/// Whether `text` has the dashes of a separator anywhere.
pub(crate) fn has_dashes(text: &str) -> bool {
    DASHES.find(text.as_bytes()).is_some()
}

/// The documents of a file that hold more than comments.
pub(crate) fn split(text: &str) -> Vec<Document<'_>> {
    indented(text, 0, Offset::At(0))
}

/// The same for YAML whose every line is indented by `indent`.
pub(super) fn indented(text: &str, indent: usize, offset: Offset) -> Vec<Document<'_>> {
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
    let has_content = |part: &&str| trimmed_lines(part).any(|line| !line.starts_with('#')) || has_odd_break(part);
    parts
        .into_iter()
        .map(without_bom)
        .map(without_directives)
        .filter(has_content)
        .map(|part| whole.part(part))
        .collect()
}

/// Joining files with `cat` leaves a byte order mark at the top of any document.
fn without_bom(part: &str) -> &str {
    part.trim_start_matches(['\r', '\n']).strip_prefix('\u{feff}').unwrap_or(part)
}

/// The directives at the end of a part belong to the next document, and say nothing that matters here.
fn without_directives(mut part: &str) -> &str {
    let lines = part.rsplit(['\n', '\r']).filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    if let Some(first) = lines.take_while(|line| line.starts_with("%YAML ") || line.starts_with("%TAG ")).last() {
        part = &part[..Span::of(first, part).start as usize];
    }
    part
}
