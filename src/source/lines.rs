//! Byte offsets to lines and columns, and back.

use super::Span;
use super::span::line_start;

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

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColumnUnit {
    Byte,
    Utf16,
    Character,
}

impl ColumnUnit {
    fn count(self, bytes: &[u8]) -> u32 {
        let starts = || bytes.iter().filter(|byte| !matches!(byte, 0x80..=0xbf)).count();
        let count = match self {
            Self::Byte => bytes.len(),
            Self::Character => starts(),
            // A character of four bytes takes two units.
            Self::Utf16 => starts() + bytes.iter().filter(|byte| **byte >= 0xf0).count(),
        };
        count as u32
    }
}

/// Units are counted ahead for each block of this many bytes, so that a column costs the same on a line of any length.
const BLOCK: usize = 512;

pub(super) struct LineTable {
    starts: Vec<u32>,
    /// How many of each unit stand before each block. Empty for ASCII.
    counts: Vec<[u32; 3]>,
}

impl LineTable {
    /// As in YAML and in the Language Server Protocol, a lone carriage return ends a line too.
    pub(super) fn new(text: &str) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).filter(|at| !text[*at..].starts_with("\r\n"));
        let starts = [0].into_iter().chain(ends.map(|at| at as u32 + 1)).collect();
        let mut counts = Vec::new();
        if !text.is_ascii() {
            counts.push([0; 3]);
            for block in text.as_bytes().chunks(BLOCK) {
                let before = counts[counts.len() - 1];
                counts.push(
                    [ColumnUnit::Byte, ColumnUnit::Utf16, ColumnUnit::Character]
                        .map(|unit| before[unit as usize] + unit.count(block)),
                );
            }
        }
        Self { starts, counts }
    }

    pub(super) fn over<'t>(&'t self, text: &'t str) -> Lines<'t> {
        Lines { text, table: self }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Lines<'t> {
    text: &'t str,
    table: &'t LineTable,
}

impl Lines<'_> {
    /// The line that holds `offset`, from 0.
    pub(crate) fn line_of(self, offset: u32) -> u32 {
        self.table.starts.partition_point(|start| *start <= offset) as u32 - 1
    }

    /// A line, counted from 0, without its line break.
    pub(crate) fn line(self, line: u32) -> Option<Span> {
        let start = *self.table.starts.get(line as usize)? as usize;
        let end = self.table.starts.get(line as usize + 1).map_or(self.text.len(), |next| *next as usize);
        Some(Span::of(self.text[start..end].trim_end_matches(['\r', '\n']), self.text))
    }

    fn units_before(self, offset: usize, unit: ColumnUnit) -> u32 {
        match self.table.counts.get(offset / BLOCK) {
            Some(counts) => counts[unit as usize] + unit.count(&self.text.as_bytes()[offset - offset % BLOCK..offset]),
            None => offset as u32,
        }
    }

    /// The line and the column, both from 0.
    pub(crate) fn locate(self, offset: u32, unit: ColumnUnit) -> (u32, u32) {
        let offset = self.text.floor_char_boundary(offset as usize);
        let line = self.line_of(offset as u32);
        let start = self.table.starts[line as usize] as usize;
        (line, self.units_before(offset, unit) - self.units_before(start, unit))
    }

    /// The reverse of [`Self::locate`]. A place past the end of its line is taken for that end.
    pub(crate) fn offset(self, line: u32, column: u32, unit: ColumnUnit) -> usize {
        let Some(span) = self.line(line) else { return self.text.len() };
        let mut passed = 0;
        for (at, character) in self.text[span.range()].char_indices() {
            passed += unit.count(character.encode_utf8(&mut [0; 4]).as_bytes());
            if passed > column {
                return span.start as usize + at;
            }
        }
        span.end as usize
    }

    pub(crate) fn region(self, span: Span) -> Region {
        let position = |offset| {
            let (line, column) = self.locate(offset, ColumnUnit::Character);
            Position { line: line + 1, column: column + 1 }
        };
        Region { start: position(span.start), end: position(span.end) }
    }
}

/// Where the line of `offset` starts; or the first of the lines that go on to it with a backslash, as those of a command do.
pub(crate) fn command_start(text: &str, offset: usize) -> usize {
    let mut start = line_start(text, offset);
    while text[..start].trim_end_matches(['\r', '\n']).ends_with(['\\', '`']) {
        start = line_start(text, text[..start].trim_end_matches(['\r', '\n']).len());
    }
    start
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_right_across_blocks_and_lead_back() {
        let long = "aé😀".repeat(BLOCK);
        let text = format!("x\r\ny\r{long}\n");
        let table = LineTable::new(&text);
        for (at, _) in long.char_indices() {
            let before = &long[..at];
            for (unit, column) in [
                (ColumnUnit::Byte, at),
                (ColumnUnit::Utf16, before.encode_utf16().count()),
                (ColumnUnit::Character, before.chars().count()),
            ] {
                assert_eq!(table.over(&text).locate(5 + at as u32, unit), (2, column as u32));
                assert_eq!(table.over(&text).offset(2, column as u32, unit), 5 + at);
            }
        }
    }
}
