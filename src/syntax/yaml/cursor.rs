//! The lines and scalars of a text, for [`scan`](super::scan). As there, `None` is giving up.
//!
//! `outer` is the column of the key or dash that a value belongs to. All lines of the value stand further right.

use super::tree::Style;
use crate::source::Span;
use crate::syntax::bytes::{byte_table, leading_spaces};

/// A scalar as it is written.
#[derive(Clone, Copy)]
pub(super) struct Scalar {
    /// With its quotes, and without the header of a block.
    pub span: Span,
    pub style: Style,
    /// Its value is its text, between the quotes if it has any.
    pub is_verbatim: bool,
    /// Where it starts, with the header of a block or the tag of a key.
    pub start: u32,
    /// It follows a tag that makes a string of it.
    pub is_tagged: bool,
}

impl Scalar {
    fn new(start: usize, end: usize, style: Style, is_verbatim: bool) -> Self {
        Self { span: Span::new(start, end), style, is_verbatim, start: start as u32, is_tagged: false }
    }

    /// The null behind a colon.
    pub(super) fn omitted(at: usize) -> Self {
        Self::new(at, at, Style::Plain, true)
    }

    pub(super) fn verbatim(self, text: &str) -> Option<&str> {
        let quote = usize::from(self.style == Style::Quoted);
        self.is_verbatim.then(|| &text[self.span.start as usize + quote..self.span.end as usize - quote])
    }
}

/// What no plain scalar starts with.
const INDICATORS: [bool; 256] = byte_table(b"\0\n\t ,[]{}#&*!|>'\"%@`?");
/// What may end a plain scalar.
const STOPS_IN_BLOCK: [bool; 256] = byte_table(b"\n\t:#");
const STOPS_IN_FLOW: [bool; 256] = byte_table(b"\n\t:#,[]{}");

pub(super) struct Cursor<'t> {
    text: &'t str,
    at: usize,
    /// Where the line of `at` starts.
    line: usize,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, at: 0, line: 0 }
    }

    pub(super) fn here(&self) -> usize {
        self.at
    }

    /// 0 past the end.
    fn byte_at(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    pub(super) fn byte(&self) -> u8 {
        self.byte_at(self.at)
    }

    fn rest(&self) -> &'t [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// Goes past one byte, and says where that was.
    pub(super) fn step(&mut self) -> Span {
        self.at += 1;
        Span::new(self.at - 1, self.at)
    }

    /// `None` at the end of the text.
    pub(super) fn column(&self) -> Option<usize> {
        (self.at < self.text.len()).then_some(self.at - self.line)
    }

    /// `None` unless it starts on this line.
    pub(super) fn column_of(&self, scalar: Scalar) -> Option<usize> {
        (scalar.start as usize).checked_sub(self.line)
    }

    fn is_blank_at(&self, at: usize) -> bool {
        matches!(self.byte_at(at), b' ' | b'\n' | 0)
    }

    pub(super) fn is_at_blank(&self) -> bool {
        self.is_blank_at(self.at)
    }

    pub(super) fn is_at_dash(&self) -> bool {
        self.byte() == b'-' && self.is_blank_at(self.at + 1)
    }

    pub(super) fn is_at_colon(&self) -> bool {
        self.byte() == b':' && self.is_blank_at(self.at + 1)
    }

    /// Where the parser has a list start whose first dash is here: at that, or behind it if it stands under its key.
    pub(super) fn start_of_list(&self, is_flush: bool) -> Option<Span> {
        let spaces = self.rest()[1..].iter().take_while(|byte| **byte == b' ').count();
        let start = if is_flush { self.at + 1 + spaces } else { self.at };
        (self.byte_at(start) != b'#').then(|| Span::new(start, start))
    }

    pub(super) fn skip_spaces(&mut self) {
        self.at += leading_spaces(self.rest());
    }

    /// To the first byte of the next line that is no space.
    fn next_line(&mut self) {
        self.at = if self.byte() == b'\n' {
            self.at + 1
        } else {
            memchr::memchr(b'\n', self.rest()).map_or(self.text.len(), |end| self.at + end + 1)
        };
        self.line = self.at;
        self.skip_spaces();
    }

    /// Past blank lines and comments.
    pub(super) fn find_content(&mut self) {
        self.skip_spaces();
        while matches!(self.byte(), b'\n' | b'#') {
            self.next_line();
        }
    }

    /// To the next content, unless more than a comment is left on this line.
    pub(super) fn end_line(&mut self) -> Option<()> {
        self.skip_spaces();
        let is_comment = self.byte() == b'#' && self.byte_at(self.at - 1) == b' ';
        (is_comment || self.is_at_blank()).then(|| self.find_content())
    }

    pub(super) fn skip_in_flow(&mut self, outer: usize) -> Option<()> {
        let has_ended_line = self.end_line().is_some();
        (!has_ended_line || self.column()? > outer).then_some(())
    }

    /// That of the anchor or alias that starts here, and the span of both it and the sign.
    pub(super) fn name(&mut self) -> Option<(&'t str, Span)> {
        let sign = self.step();
        self.at += self.rest().iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).count();
        let name = &self.text[sign.end as usize..self.at];
        (!name.is_empty()).then_some((name, Span::new(sign.start as usize, self.at)))
    }

    /// Of a plain one, only the first line.
    pub(super) fn scalar_in_block(&mut self, outer: usize) -> Option<Scalar> {
        self.scalar(&STOPS_IN_BLOCK, outer)
    }

    pub(super) fn scalar_in_flow(&mut self, outer: usize) -> Option<Scalar> {
        self.scalar(&STOPS_IN_FLOW, outer)
    }

    fn scalar(&mut self, stops: &[bool; 256], outer: usize) -> Option<Scalar> {
        let is_stop = |byte: u8| byte == b' ' || stops[usize::from(byte)];
        match *self.rest() {
            [b'"' | b'\'', ..] => self.quoted(outer),
            // yq writes each merge key so.
            [b'!', ..] if self.rest().starts_with(b"!!merge <<: ") && self.byte_at(self.at.wrapping_sub(1)) == b' ' => {
                let start = self.at as u32;
                self.at += "!!merge <<".len();
                Some(Scalar { start, is_tagged: true, ..Scalar::new(self.at - 2, self.at, Style::Plain, true) })
            }
            [] | [b'-' | b':'] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => None,
            [b'-' | b':', next, ..] if is_stop(next) => None,
            [first, ..] if INDICATORS[usize::from(first)] => None,
            _ => {
                let start = self.at;
                self.plain_line(stops)?;
                Some(Scalar::new(start, self.at, Style::Plain, true))
            }
        }
    }

    /// To the end of what a plain scalar has on this line.
    fn plain_line(&mut self, stops: &[bool; 256]) -> Option<()> {
        loop {
            self.at += self.rest().iter().take_while(|byte| !stops[usize::from(**byte)]).count();
            let goes_on = match self.byte() {
                b':' if self.is_at_colon() => false,
                b':' => {
                    let next = self.byte_at(self.at + 1);
                    (next == b':' || !stops[usize::from(next)]).then_some(true)?
                }
                b'#' => self.byte_at(self.at - 1) != b' ',
                _ => false,
            };
            if !goes_on {
                break;
            }
            self.at += 1;
        }
        while self.byte_at(self.at - 1) == b' ' {
            self.at -= 1;
        }
        Some(())
    }

    /// Takes the further lines of a plain scalar, and goes to the next content.
    pub(super) fn finish_scalar(&mut self, mut scalar: Scalar, outer: usize) -> Option<Scalar> {
        loop {
            self.end_line()?;
            if self.column().is_none_or(|column| column <= outer) {
                return Some(scalar);
            }
            let is_after_comment = self.text[scalar.span.end as usize..self.at].contains('#');
            if scalar.style != Style::Plain || is_after_comment || matches!(self.byte(), b':' | b'\t') {
                return None;
            }
            self.plain_line(&STOPS_IN_BLOCK)?;
            (scalar.span.end, scalar.is_verbatim) = (self.at as u32, false);
        }
    }

    fn quoted(&mut self, outer: usize) -> Option<Scalar> {
        let (start, quote, mut is_verbatim) = (self.at, self.byte(), true);
        let escape = if quote == b'"' { b'\\' } else { quote };
        self.at += 1;
        loop {
            self.at += self.rest().iter().position(|byte| *byte == quote || *byte == escape || *byte == b'\n')?;
            match *self.rest() {
                [b'\n', ..] => {
                    self.next_line();
                    (self.byte() == b'\n' || self.column()? > outer && self.byte() != b'\t').then_some(())?;
                }
                [b'\\', b'\n', ..] => self.at += 1,
                [b'\\', b'"' | b'\\' | b'/' | b' ' | b'n' | b'r' | b't', ..] | [b'\'', b'\'', ..] => self.at += 2,
                [b'\\', ..] => return None,
                _ => return Some(Scalar::new(start, self.step().end as usize, Style::Quoted, is_verbatim)),
            }
            is_verbatim = false;
        }
    }

    /// A block that follows `!!binary`, as Python writes bytes.
    pub(super) fn binary(&mut self, outer: usize) -> Option<Scalar> {
        self.at += "!!binary ".len();
        Some(Scalar { is_tagged: true, ..self.block_scalar(outer)? })
    }

    pub(super) fn is_at_binary(&self) -> bool {
        self.rest().starts_with(b"!!binary |")
    }

    /// The cursor is at its `|` or `>`, and goes to the next content.
    pub(super) fn block_scalar(&mut self, outer: usize) -> Option<Scalar> {
        let style = if self.byte() == b'|' { Style::Literal } else { Style::Folded };
        let header = self.step();
        self.at += usize::from(matches!(self.byte(), b'-' | b'+'));
        self.is_at_blank().then(|| self.skip_spaces())?;
        matches!(self.byte(), b'\n' | b'#').then(|| self.next_line())?;
        while self.byte() == b'\n' && self.at == self.line {
            self.next_line();
        }
        let (start, indent) = (self.at, self.column()?);
        if indent <= outer || matches!(self.byte(), b'\n' | b'\t') {
            return None;
        }
        while self.column().is_some_and(|column| column >= indent || self.byte() == b'\n') {
            self.next_line();
        }
        let end = self.line;
        let ends_in_spaces = self.column().is_none() && end < self.text.len();
        (!ends_in_spaces).then_some(())?;
        self.find_content();
        Some(Scalar { start: header.start, ..Scalar::new(start, end, style, false) })
    }
}
