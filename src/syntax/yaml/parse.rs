//! A document to a [`Tree`]: as JSON, by the quick reader, or else by the parser.

use std::borrow::Cow;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StructureStyle, Tag};

use super::build::{Builder, Cause};
use super::cursor::Scalar;
use super::json::{self, Token};
use super::scan::{Sink, scan};
use super::split::split;
use super::tree::{Kind, Style, Tree};
use super::{Document, breaks};
use crate::source::{Span, line_start};

#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub cause: Cause,
    pub span: Span,
}

pub(crate) fn parse<'t>(document: &Document<'t>) -> Result<Tree<'t>, Error> {
    if json::is_object(document.text) {
        return read_json(document);
    }
    read_quickly(document).map_or_else(|| read_thoroughly(document), Ok)
}

/// With the parser.
pub(super) fn read_thoroughly<'t>(document: &Document<'t>) -> Result<Tree<'t>, Error> {
    if !breaks::has_odd_break(document.text) {
        return read_events(document);
    }
    let quoted: Vec<_> =
        scalars(document.text).into_iter().filter(|(_, style)| *style == Style::Quoted).map(|(span, _)| span).collect();
    let plain = breaks::plain(document.text, &quoted);
    let Tree { offset, records, links, decoded, aliased, roots, trails, template, .. } =
        read_events(&Document { text: &plain, ..*document })?;
    Ok(Tree { text: Cow::Owned(plain), offset, records, links, decoded, aliased, roots, trails, template })
}

/// Where the scalars of a text stand, as far as it parses.
pub(super) fn scalars(text: &str) -> Vec<(Span, Style)> {
    let scalar = |(event, span): (Event, granit_parser::Span)| match event {
        Event::Scalar { style, .. } => {
            span.byte_range().map(|range| (Span::new(range.start, range.end), style_of(style)))
        }
        _ => None,
    };
    Parser::new_from_str(text).map_while(Result::ok).filter_map(scalar).collect()
}

fn style_of(style: ScalarStyle) -> Style {
    match style {
        ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => Style::Quoted,
        ScalarStyle::Literal { .. } => Style::Literal,
        ScalarStyle::Folded { .. } => Style::Folded,
        _ => Style::Plain,
    }
}

fn kind_of(tag: &Tag) -> Kind {
    if matches!(tag.core_suffix(), Some("int" | "float" | "bool" | "null")) { Kind::Untyped } else { Kind::String }
}

/// The documents of a text that can be read.
pub(crate) fn trees(text: &str) -> impl Iterator<Item = Tree<'_>> {
    split(text).into_iter().filter_map(|document| parse(&document).ok())
}

/// The first of `documents`, if there is one and it can be read.
pub(crate) fn parse_first<'t>(documents: &[Document<'t>]) -> Option<Tree<'t>> {
    parse(documents.first()?).ok()
}

fn cause(error: &ScanError, text: &str) -> Cause {
    // Text from a web page often has these, and nobody can see them.
    let has_odd_space = || {
        text.lines()
            .take(error.marker().line())
            .any(|line| line.contains(":\u{a0}") || line.trim_start_matches([' ', '-']).starts_with('\u{a0}'))
    };
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => Cause::TooDeep,
        _ if has_odd_space() => {
            Cause::Syntax(format!("{}; a no-break space (U+00A0) stands here or above", error.info()))
        }
        _ => Cause::Syntax(error.info()),
    }
}

/// The character that the parser stopped at, or the last one if it ran off the end.
fn error_span(error: &ScanError, text: &str) -> Span {
    let last = text.trim_end().len().saturating_sub(1);
    let start = text.floor_char_boundary(error.marker().byte_offset().unwrap_or(0).min(last));
    Span::new(start, text.ceil_char_boundary(start + 1))
}

fn events(text: &str) -> impl Iterator<Item = Result<(Event<'_>, granit_parser::Span), ScanError>> {
    Parser::new_from_str_with_options(text, granit_parser::options! { block_scalar_eof_without_line_feed: true })
}

fn read_events<'t>(document: &Document<'t>) -> Result<Tree<'t>, Error> {
    let (Document { text, offset }, mut builder) = (*document, Builder::new(document));
    let fail = |cause, span| Error { cause, span: offset.locate(span) };
    let layout = |style| if style == StructureStyle::Flow { Style::Flow } else { Style::Block };
    for event in events(text) {
        let (event, span) = event.map_err(|error| fail(cause(&error, text), error_span(&error, text)))?;
        let span = span.byte_range().map_or(Span::default(), |range| Span::new(range.start, range.end));
        let taken = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                builder.scalar(&value, style_of(style), tag.as_deref().map(kind_of), span, anchor_id)
            }
            Event::SequenceStart { style, anchor_id, .. } => builder.open(Kind::List, layout(style), anchor_id, span),
            Event::MappingStart { style, anchor_id, .. } => builder.open(Kind::Map, layout(style), anchor_id, span),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => builder.close(span),
            Event::Alias { anchor_id, .. } => builder.alias(anchor_id, span),
            _ => Ok(()),
        };
        taken.map_err(|cause| fail(cause, span))?;
    }
    Ok(builder.into_tree())
}

fn read_json<'t>(document: &Document<'t>) -> Result<Tree<'t>, Error> {
    let mut builder = Builder::new(document);
    for (token, span) in json::tokens(document.text) {
        let taken = match token {
            Token::OpenMap => builder.open(Kind::Map, Style::Flow, 0, span),
            Token::OpenList => builder.open(Kind::List, Style::Flow, 0, span),
            Token::Close => builder.close(span),
            Token::String(value) => builder.scalar(&value, Style::Quoted, None, span, 0),
            Token::Word(word) => builder.scalar(&Cow::Borrowed(word), Style::Plain, None, span, 0),
        };
        taken.map_err(|cause| Error { cause, span: document.offset.locate(span) })?;
    }
    Ok(builder.into_tree())
}

pub(super) fn read_quickly<'t>(document: &Document<'t>) -> Option<Tree<'t>> {
    let mut builder = Builder::new(document);
    scan(document.text, &mut builder).map(|()| builder.into_tree())
}

impl Sink for Builder<'_> {
    fn open(&mut self, kind: Kind, style: Style, anchor: usize, span: Span) -> Option<()> {
        self.open(kind, style, anchor, span).ok()
    }

    fn close(&mut self, span: Span) -> Option<()> {
        self.close(span).ok()
    }

    fn key(&mut self, key: Scalar) -> Option<()> {
        self.value(key, 0)
    }

    fn value(&mut self, value: Scalar, anchor: usize) -> Option<()> {
        let text =
            value.verbatim(self.text).map(Cow::Borrowed).or_else(|| decoded(value, self.text).map(Cow::Owned))?;
        self.scalar(&text, value.style, value.is_tagged.then_some(Kind::String), value.span, anchor).ok()
    }

    fn alias(&mut self, anchor: usize, span: Span) -> Option<()> {
        self.alias(anchor, span).ok()
    }
}

fn decoded(scalar: Scalar, text: &str) -> Option<String> {
    let written = &text[scalar.start as usize..scalar.span.end as usize];
    if scalar.style != Style::Literal {
        // Folding and escapes are rare enough to be left to the parser.
        return events(written).find_map(|event| match event {
            Ok((Event::Scalar { value, .. }, _)) => Some(value.into_owned()),
            _ => None,
        });
    }
    let indent = scalar.span.start as usize - line_start(text, scalar.span.start as usize);
    let mut value = String::with_capacity(written.len());
    let mut breaks = memchr::memchr_iter(b'\n', written.as_bytes()).peekable();
    while let Some(above) = breaks.next() {
        let end = breaks.peek().copied().unwrap_or(written.len());
        value.push_str(&written[(above + 1 + indent).min(end)..(end + 1).min(written.len())]);
    }
    if !written.starts_with("|+") {
        let keeps_break = value.ends_with('\n') && !written.starts_with("|-");
        value.truncate(value.trim_end_matches('\n').len() + usize::from(keeps_break));
    }
    Some(value)
}

/// Whether the quick reader takes a document. It panics if the parser has something else to say.
#[cfg(test)]
pub(crate) fn compare_readers(document: &Document) -> bool {
    let is_skimmed = super::is_valid_and_unwanted(document.text, |_| false, |_, _| false);
    let Some(quick) = read_quickly(document) else {
        assert!(!is_skimmed);
        return false;
    };
    let thorough = read_thoroughly(document).unwrap();
    for (quick_record, record) in quick.records.iter().zip(&thorough.records) {
        assert_eq!(quick_record, record);
    }
    assert_eq!(quick.decoded, thorough.decoded);
    assert_eq!((quick.links, quick.aliased, quick.roots), (thorough.links, thorough.aliased, thorough.roots));
    assert_eq!(thorough.template, None);
    true
}
