//! Builds a tree without the insides of the maps and lists that nothing reads. Those are only skimmed, and stand in the
//! tree as empty ones of their true extent.

use super::Document;
use super::build::Builder;
use super::cursor::Scalar;
use super::scan::{Sink, scan};
use super::tree::{Kind, Style, Tree};
use crate::source::Span;

/// What may be left out of an object that is a document, or one of its `items`.
#[derive(Clone, Copy)]
pub(crate) struct Pruning {
    /// Whether it holds for the objects of a kind.
    pub is_for_kind: fn(&str) -> bool,
    /// Whether nothing reads what is below a key, as long as none of that is wanted.
    pub is_unread: fn(&str) -> bool,
    pub is_wanted_key: fn(&str) -> bool,
    /// Of a value as it is written.
    pub is_wanted_value: fn(&str) -> bool,
}

/// `None` if something that is wanted lies where nothing was expected, or the quick reader gives up.
pub(crate) fn parse_pruned<'t>(document: &Document<'t>, pruning: Pruning) -> Option<Tree<'t>> {
    let mut pruner = Pruner {
        builder: Builder::new(document),
        pruning,
        depth: 0,
        key: "",
        is_in_items: false,
        object: None,
        cut: None,
    };
    scan(document.text, &mut pruner).map(|()| pruner.builder.into_tree())
}

/// That of the maps in `items`.
const ITEM_DEPTH: usize = 3;

struct Pruner<'t> {
    builder: Builder<'t>,
    pruning: Pruning,
    /// How many maps and lists are open.
    depth: usize,
    /// The one whose value is next.
    key: &'t str,
    is_in_items: bool,
    /// The depth of the open object that is pruned.
    object: Option<usize>,
    /// The depth of the open map or list that is left empty.
    cut: Option<usize>,
}

impl Sink for Pruner<'_> {
    fn open(&mut self, kind: Kind, style: Style, anchor: usize, span: Span) -> Option<()> {
        self.depth += 1;
        let key = std::mem::take(&mut self.key);
        if self.cut.is_some() {
            return Some(());
        } else if self.object.is_some() && anchor == 0 && (self.pruning.is_unread)(key) {
            self.cut = Some(self.depth);
        }
        Sink::open(&mut self.builder, kind, style, anchor, span)
    }

    fn close(&mut self, span: Span) -> Option<()> {
        let depth = self.depth;
        self.depth -= 1;
        self.object.take_if(|object| *object == depth);
        self.cut.take_if(|cut| *cut == depth);
        if self.cut.is_some() {
            self.builder.pass_over(span);
            return Some(());
        }
        Sink::close(&mut self.builder, span)
    }

    fn key(&mut self, key: Scalar) -> Option<()> {
        self.key = key.verbatim(self.builder.text)?;
        if self.depth == 1 {
            self.is_in_items = self.key == "items";
        }
        // Either could make the object one of another kind.
        let changes_kind = self.object == Some(self.depth) && matches!(self.key, "kind" | "<<");
        match self.cut {
            _ if changes_kind => None,
            Some(_) => (self.key != "<<" && !(self.pruning.is_wanted_key)(self.key)).then_some(()),
            None => self.builder.key(key),
        }
    }

    fn value(&mut self, value: Scalar, anchor: usize) -> Option<()> {
        let (key, text) = (std::mem::take(&mut self.key), self.builder.text);
        if self.cut.is_some() {
            self.builder.pass_over(value.span);
            return (!(self.pruning.is_wanted_value)(&text[value.span.range()])).then_some(());
        }
        let is_of_object = self.depth == 1 || self.depth == ITEM_DEPTH && self.is_in_items;
        if key == "kind" && is_of_object && value.verbatim(text).is_some_and(self.pruning.is_for_kind) {
            self.object.get_or_insert(self.depth);
        }
        self.builder.value(value, anchor)
    }

    fn alias(&mut self, _: usize, _: Span) -> Option<()> {
        // It may show a pruned part somewhere else.
        None
    }
}
