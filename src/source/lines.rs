//! Byte offsets to lines and columns, and back.

use line_index::{LineCol, LineIndex, WideEncoding, WideLineCol};

use super::Span;

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub line: u32,
    pub column: u32,
}

/// The end is the position after the last character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Region {
    pub start: Position,
    pub end: Position,
}

pub(crate) struct Lines<'t> {
    text: &'t str,
    index: LineIndex,
}

impl<'t> Lines<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        // YAML ends a line at a lone carriage return too; the index does not.
        let has_lone_return = memchr::memchr_iter(b'\r', text.as_bytes()).any(|at| !text[at..].starts_with("\r\n"));
        let index = if has_lone_return {
            LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n"))
        } else {
            LineIndex::new(text)
        };
        Self { text, index }
    }

    /// The line and the column, both from 0, in units of `encoding` or else in bytes.
    pub(crate) fn locate(&self, offset: u32, encoding: Option<WideEncoding>) -> (u32, u32) {
        let place = self.index.line_col((self.text.floor_char_boundary(offset as usize) as u32).into());
        let wide = encoding.and_then(|encoding| self.index.to_wide(encoding, place));
        (place.line, wide.map_or(place.col, |wide| wide.col))
    }

    /// The reverse of [`Self::locate`]. A place past the end of its line is taken for that end.
    pub(crate) fn offset(&self, line: u32, col: u32, encoding: Option<WideEncoding>) -> usize {
        let Some(span) = self.line(line) else { return self.text.len() };
        let col = col.min(span.end - span.start);
        let place = encoding.and_then(|encoding| self.index.to_utf8(encoding, WideLineCol { line, col }));
        let place = place.unwrap_or(LineCol { line, col });
        self.text.floor_char_boundary((span.start + place.col).min(span.end) as usize)
    }

    pub(crate) fn line_of(&self, offset: u32) -> u32 {
        self.locate(offset, None).0
    }

    /// A line, counted from 0, without its line break.
    pub(crate) fn line(&self, line: u32) -> Option<Span> {
        let range = self.index.line(line)?;
        let text = &self.text[range.start().into()..range.end().into()];
        Some(Span::of(text.trim_end_matches(['\r', '\n']), self.text))
    }

    pub(crate) fn region(&self, span: Span) -> Region {
        let position = |offset| {
            let (line, column) = self.locate(offset, Some(WideEncoding::Utf32));
            Position { line: line + 1, column: column + 1 }
        };
        Region { start: position(span.start), end: position(span.end) }
    }
}
