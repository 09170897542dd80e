//! A quick reader of the YAML that nearly everybody writes.
//!
//! It gives up, with `None`, at anything rare and at any fault, and then the parser has the word. A fuzz test holds it
//! to the parser: whatever it takes, the parser takes too, and makes the same tree of.

use super::breaks::has_odd_break;
use super::cursor::{Cursor, Scalar};
use super::tree::{Kind, Style};
use crate::source::Span;

const MAX_DEPTH: usize = 64;
const MAX_KEY_BYTES: u32 = 256;

/// Takes the nodes of a document as they come. `None` ends the reading. Anchors count from 1, and 0 is none.
pub(super) trait Sink {
    fn open(&mut self, kind: Kind, style: Style, anchor: usize, span: Span) -> Option<()>;
    fn close(&mut self, span: Span) -> Option<()>;
    fn key(&mut self, key: Scalar) -> Option<()>;
    fn value(&mut self, value: Scalar, anchor: usize) -> Option<()>;
    fn alias(&mut self, anchor: usize, span: Span) -> Option<()>;
}

/// Reads a document that is one map or one list.
pub(super) fn scan(text: &str, sink: &mut impl Sink) -> Option<()> {
    if !has_only_usual_characters(text) {
        return None;
    }
    let mut scanner = Scanner { cursor: Cursor::new(text), sink, anchors: Vec::new(), depth: 0 };
    scanner.cursor.find_content();
    if scanner.cursor.is_at_dash() {
        scanner.list(0, false)?;
    } else {
        let key = scanner.cursor.scalar_in_block(0)?;
        scanner.map(key, 0)?;
    }
    scanner.cursor.column().is_none().then_some(())
}

/// No carriage returns, control characters or byte order marks.
fn has_only_usual_characters(text: &str) -> bool {
    let is_control = |byte: u8| (byte < b' ') & (byte != b'\n') & (byte != b'\t') | (byte == 0x7f);
    let is_odd = |own: char| matches!(own, '\u{80}'..='\u{9f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    // Without an early exit, the compiler vectorises the loop.
    !text.bytes().fold(false, |found, byte| found | is_control(byte))
        && !memchr::memchr2_iter(0xc2, 0xef, text.as_bytes()).any(|at| text[at..].starts_with(is_odd))
        && !has_odd_break(text)
}

/// What a value stands behind.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lead {
    Key,
    Dash,
}

/// In block style, each method leaves the cursor at the next content.
struct Scanner<'t, 's, S> {
    cursor: Cursor<'t>,
    sink: &'s mut S,
    anchors: Vec<&'t str>,
    depth: usize,
}

impl<S: Sink> Scanner<'_, '_, S> {
    fn open(&mut self, kind: Kind, style: Style, anchor: usize, span: Span) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_DEPTH).then_some(())?;
        self.sink.open(kind, style, anchor, span)
    }

    fn close(&mut self, span: Span) -> Option<()> {
        self.depth -= 1;
        self.sink.close(span)
    }

    /// The cursor is at the end of its first `key`.
    fn map(&mut self, mut key: Scalar, anchor: usize) -> Option<()> {
        let column = self.cursor.column_of(key)?;
        self.open(Kind::Map, Style::Block, anchor, Span { start: key.start, end: key.start })?;
        loop {
            self.key(key)?;
            self.value(Lead::Key, column)?;
            match self.cursor.column() {
                Some(next) if next == column => key = self.cursor.scalar_in_block(column)?,
                Some(next) if next > column => return None,
                _ => return self.close(Span::default()),
            }
        }
    }

    /// Takes the colon too.
    fn key(&mut self, key: Scalar) -> Option<()> {
        let is_simple = key.is_verbatim && key.span.end - key.span.start <= MAX_KEY_BYTES;
        (is_simple && self.cursor.is_at_colon()).then_some(())?;
        self.cursor.step();
        self.sink.key(key)
    }

    /// The cursor is at its first dash. It `is_flush` if that stands right under its key.
    fn list(&mut self, anchor: usize, is_flush: bool) -> Option<()> {
        let column = self.cursor.column()?;
        let start = self.cursor.start_of_list(is_flush)?;
        self.open(Kind::List, Style::Block, anchor, start)?;
        while self.cursor.column() == Some(column) && self.cursor.is_at_dash() {
            self.cursor.step();
            self.value(Lead::Dash, column)?;
        }
        self.cursor.column().is_none_or(|next| next <= column).then_some(())?;
        self.close(Span::default())
    }

    /// What follows a key or a dash that stands in the column `outer`.
    fn value(&mut self, lead: Lead, outer: usize) -> Option<()> {
        let behind_lead = self.cursor.here();
        self.cursor.skip_spaces();
        let anchor = self.anchor()?;
        let has_own_line = self.cursor.end_line().is_some();
        if has_own_line && self.cursor.column().is_none_or(|column| column <= outer) {
            if lead == Lead::Key && self.cursor.column() == Some(outer) && self.cursor.is_at_dash() {
                return self.list(anchor, true);
            }
            (lead == Lead::Key && anchor == 0).then_some(())?;
            return self.sink.value(Scalar::omitted(behind_lead), 0);
        }
        let may_be_block = has_own_line || lead == Lead::Dash && anchor == 0;
        match self.cursor.byte() {
            b'-' if self.cursor.is_at_dash() => return may_be_block.then(|| self.list(anchor, false))?,
            b'|' | b'>' if !has_own_line => {
                let block = self.cursor.block_scalar(outer)?;
                return self.sink.value(block, anchor);
            }
            b'!' if !has_own_line && self.cursor.is_at_binary() => {
                let block = self.cursor.binary(outer)?;
                return self.sink.value(block, anchor);
            }
            b'[' | b'{' => self.flow_collection(anchor, outer)?,
            b'*' if anchor == 0 => self.alias()?,
            _ => {
                let scalar = self.cursor.scalar_in_block(outer)?;
                if self.cursor.is_at_colon() {
                    return may_be_block.then(|| self.map(scalar, anchor))?;
                }
                let scalar = self.cursor.finish_scalar(scalar, outer)?;
                return self.sink.value(scalar, anchor);
            }
        }
        self.cursor.end_line()
    }

    fn anchor(&mut self) -> Option<usize> {
        if self.cursor.byte() != b'&' {
            return Some(0);
        }
        self.anchors.push(self.cursor.name()?.0);
        self.cursor.is_at_blank().then_some(())?;
        self.cursor.skip_spaces();
        // Each alias searches all anchors.
        (self.anchors.len() <= 1000).then_some(self.anchors.len())
    }

    fn alias(&mut self) -> Option<()> {
        let (name, span) = self.cursor.name()?;
        self.sink.alias(self.anchors.iter().rposition(|anchor| *anchor == name)? + 1, span)
    }

    /// The cursor is at its opening bracket, and ends behind the closing one.
    fn flow_collection(&mut self, anchor: usize, outer: usize) -> Option<()> {
        let (kind, closing) = if self.cursor.byte() == b'[' { (Kind::List, b']') } else { (Kind::Map, b'}') };
        let bracket = self.cursor.step();
        self.open(kind, Style::Flow, anchor, bracket)?;
        self.cursor.skip_in_flow(outer)?;
        while self.cursor.byte() != closing {
            if kind == Kind::Map {
                let key = self.cursor.scalar_in_flow(outer)?;
                self.key(key)?;
                self.cursor.skip_in_flow(outer)?;
            }
            self.value_in_flow(outer)?;
            self.cursor.skip_in_flow(outer)?;
            if self.cursor.byte() != closing {
                (self.cursor.byte() == b',').then_some(())?;
                self.cursor.step();
                self.cursor.skip_in_flow(outer)?;
            }
        }
        let bracket = self.cursor.step();
        self.close(bracket)
    }

    fn value_in_flow(&mut self, outer: usize) -> Option<()> {
        match self.cursor.byte() {
            b'[' | b'{' => self.flow_collection(0, outer),
            b'*' => self.alias(),
            _ => {
                let scalar = self.cursor.scalar_in_flow(outer)?;
                self.sink.value(scalar, 0)
            }
        }
    }
}
