//! A file whose top-level items are parsed when they are first needed.

use std::sync::OnceLock;

use super::{Block, Body, Error, json, outline, parse};
use crate::kube::Str;
use crate::source::{Source, Span};

#[derive(Debug)]
pub(crate) struct File {
    pub source: Source,
    pub items: Vec<Item>,
}

/// A top-level block; or an attribute, which is taken as a body that holds only that.
#[derive(Debug)]
pub(crate) struct Item {
    /// The kind and the labels of a block, or the name of an attribute.
    pub words: Vec<Str>,
    /// Where those stand.
    pub head: Span,
    pub span: Span,
    body: OnceLock<Result<Body, Error>>,
}

impl File {
    pub(crate) fn new(source: &Source) -> Self {
        let text = source.text();
        let item = |span: Span| {
            let (words, head) = outline::head(&text[span.range()]);
            let words = words.into_iter().map(Str::from).collect();
            Item { words, head: Span::of(head, text), span, body: OnceLock::new() }
        };
        Self { source: source.clone(), items: outline::items(text).into_iter().map(item).collect() }
    }

    /// With `is_values`, it holds the values of variables, and no blocks or templates.
    pub(crate) fn of_json(source: &Source, is_values: bool) -> Self {
        let item = |(block, span): (Block, Span)| {
            let words = [block.kind].into_iter().chain(block.labels).collect();
            Item { words, head: block.head, span, body: OnceLock::from(Ok(block.body)) }
        };
        let items = match json::blocks(source.text(), is_values) {
            Ok(blocks) => blocks.into_iter().map(item).collect(),
            Err(error) => {
                let span = Span::new(0, source.text().len());
                vec![Item { words: Vec::new(), head: error.span, span, body: OnceLock::from(Err(error)) }]
            }
        };
        Self { source: source.clone(), items }
    }

    /// `item` is one of its own.
    pub(crate) fn body<'f>(&self, item: &'f Item) -> Result<&'f Body, &'f Error> {
        item.body.get_or_init(|| parse::item(self.source.text(), item.span)).as_ref()
    }

    pub(crate) fn text(&self, item: &Item) -> &str {
        &self.source.text()[item.span.range()]
    }
}

impl Item {
    /// Its kind or name for 0, and then its labels; empty if it has no such word.
    pub(crate) fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", Str::as_str)
    }
}
