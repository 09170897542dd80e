//! Puts nodes together to a [`Tree`], with aliases, merge keys and the limits on both.

use std::borrow::Cow;
use std::cell::OnceCell;

use foldhash::HashSet;

use super::Document;
use super::tree::{Kind, MERGED, Record, Style, Tree};
use crate::source::Span;

/// How deep collections may nest, through aliases too.
const MAX_DEPTH: usize = 250;
/// How many nodes aliases may add to a document.
const MAX_ALIASED_NODES: usize = 1_000_000;
/// How many times its written size a document may grow through aliases. kubectl stops at about the same ratio.
const MAX_ALIAS_RATIO: usize = 100;
/// How much text aliases may add to a document. The API server takes no object of more than 3 MiB.
const MAX_ALIASED_MEBIBYTES: usize = 16;
/// How many nodes a document may have. A dump of nodes has about 50,000 in each megabyte.
const MAX_NODES: usize = 20_000_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Cause {
    #[error("{0}")]
    Syntax(String),
    #[error("collections are nested more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error(
        "aliases expand to more than {MAX_ALIAS_RATIO} times the document, {MAX_ALIASED_NODES} nodes or {MAX_ALIASED_MEBIBYTES} MiB"
    )]
    TooManyAliases,
    #[error("the document has more than {MAX_NODES} nodes")]
    TooLarge,
}

/// The size and height of a node with its aliases expanded.
#[derive(Clone, Copy)]
struct Bulk {
    nodes: usize,
    bytes: usize,
    height: usize,
}

struct Open {
    id: u32,
    anchor: usize,
    /// Where its children start in `Builder::pending`.
    first_child: usize,
    nodes_before: usize,
    /// The text of its scalars so far.
    bytes: usize,
    height: usize,
    has_odd_key: bool,
}

pub(super) struct Builder<'t> {
    pub text: &'t str,
    tree: Tree<'t>,
    open: Vec<Open>,
    pending: Vec<u32>,
    /// By the parser's anchor number; `None` until the anchored node is complete.
    anchors: Vec<Option<(u32, Bulk)>>,
    aliased_nodes: usize,
    aliased_bytes: usize,
    /// Where the last thing that was written ends.
    end: u32,
}

impl<'t> Builder<'t> {
    pub(super) fn new(document: &Document<'t>) -> Self {
        let Document { text, offset } = *document;
        let guess = (text.len() / 12).min(2048);
        let tree = Tree {
            text: Cow::Borrowed(text),
            offset,
            records: Vec::with_capacity(guess),
            links: Vec::with_capacity(guess),
            decoded: String::new(),
            aliased: HashSet::default(),
            roots: Vec::new(),
            trails: OnceCell::new(),
            template: None,
        };
        let (open, pending) = (Vec::with_capacity(16), Vec::with_capacity(64));
        Self { text, tree, open, pending, anchors: Vec::new(), aliased_nodes: 0, aliased_bytes: 0, end: 0 }
    }

    pub(super) fn into_tree(self) -> Tree<'t> {
        Tree { roots: self.pending, ..self.tree }
    }

    /// Something is written at `span` that is left out of the tree.
    pub(super) fn pass_over(&mut self, span: Span) {
        self.end = self.end.max(span.start + self.text[span.range()].trim_ascii_end().len() as u32);
    }

    fn push(&mut self, record: Record) -> Result<u32, Cause> {
        if self.tree.records.len() == MAX_NODES {
            return Err(Cause::TooLarge);
        }
        self.tree.records.push(record);
        Ok(self.tree.records.len() as u32 - 1)
    }

    #[expect(clippy::ptr_arg, reason = "a borrowed value is a slice of the text, and is stored as a range of it")]
    /// `tag` is the kind that its tag gives it.
    pub(super) fn scalar(
        &mut self,
        value: &Cow<str>,
        style: Style,
        tag: Option<Kind>,
        mut span: Span,
        anchor: usize,
    ) -> Result<(), Cause> {
        let text = self.text;
        let omitted = style == Style::Plain && span.start == span.end;
        if omitted && text.as_bytes().get(span.start as usize) == Some(&b':') {
            span = Span { start: span.start + 1, end: span.start + 1 };
        } else if matches!(style, Style::Literal | Style::Folded) {
            span.end = span.start + text.get(span.range()).unwrap_or_default().trim_ascii_end().len() as u32;
        }
        let kind = tag.unwrap_or(if style == Style::Plain { Kind::Untyped } else { Kind::String });
        let (content, is_decoded) = match value {
            _ if omitted => (span, false),
            Cow::Borrowed(part) if text.as_bytes().as_ptr_range().contains(&part.as_ptr()) => {
                (Span::of(part, text), false)
            }
            _ => {
                let start = self.tree.decoded.len();
                self.tree.decoded.push_str(value);
                (Span::new(start, self.tree.decoded.len()), true)
            }
        };
        self.end = span.end;
        let id =
            self.push(Record { span, content, kind, style, is_decoded, is_marked: tag.is_some() || anchor != 0 })?;
        self.finish(id, anchor, Bulk { nodes: 1, bytes: value.len(), height: 0 });
        Ok(())
    }

    pub(super) fn open(&mut self, kind: Kind, style: Style, anchor: usize, span: Span) -> Result<(), Cause> {
        if self.open.len() >= MAX_DEPTH {
            return Err(Cause::TooDeep);
        }
        let nodes_before = self.tree.records.len() + self.aliased_nodes;
        let id = self.push(Record { span, content: span, kind, style, is_decoded: false, is_marked: anchor != 0 })?;
        self.open.push(Open {
            id,
            anchor,
            first_child: self.pending.len(),
            nodes_before,
            bytes: 0,
            height: 0,
            has_odd_key: false,
        });
        Ok(())
    }

    pub(super) fn close(&mut self, span: Span) -> Result<(), Cause> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let mut record = self.tree.records[open.id as usize];
        if record.style == Style::Flow && span.start < span.end {
            self.end = span.end;
        }
        record.span.end = self.end.max(record.span.start);
        let start = self.tree.links.len();
        if !open.has_odd_key {
            self.tree.links.extend_from_slice(&self.pending[open.first_child..]);
        } else if self.tree.text[record.span.range()].starts_with("{{") && record.style == Style::Flow {
            record.kind = Kind::Template;
            self.tree.template.get_or_insert(self.tree.offset.locate(record.span));
        } else {
            self.link_with_merges(open.first_child)?;
        }
        self.pending.truncate(open.first_child);
        record.content = Span::new(start, self.tree.links.len());
        self.tree.records[open.id as usize] = record;
        let nodes = self.tree.records.len() + self.aliased_nodes - open.nodes_before;
        self.finish(open.id, open.anchor, Bulk { nodes, bytes: open.bytes, height: open.height + 1 });
        Ok(())
    }

    /// As in kubectl, merged entries override the keys before `<<`, and of several maps the first wins.
    fn link_with_merges(&mut self, first_child: usize) -> Result<(), Cause> {
        let tree = &self.tree;
        let mut links = Vec::new();
        for pair in self.pending[first_child..].chunks_exact(2) {
            if matches!(tree.records[pair[0] as usize].kind, Kind::List | Kind::Map) {
                return Err(Cause::Syntax("a map or a list is used as a key".into()));
            } else if !self.is_merge_key(pair[0]) {
                links.extend(pair);
                continue;
            }
            let is_list = tree.records[pair[1] as usize].kind == Kind::List;
            for &map in if is_list { tree.links_of(pair[1], Kind::List) } else { &pair[1..] }.iter().rev() {
                if !matches!(tree.records[map as usize].kind, Kind::Map | Kind::Template) {
                    return Err(Cause::Syntax("`<<` needs a map or a list of maps".into()));
                }
                links
                    .extend(tree.links_of(map, Kind::Map).chunks_exact(2).flat_map(|pair| [pair[0] | MERGED, pair[1]]));
            }
        }
        self.tree.links.extend(links);
        Ok(())
    }

    fn is_merge_key(&self, id: u32) -> bool {
        let record = &self.tree.records[id as usize];
        record.kind == Kind::Untyped && record.content.end - record.content.start == 2 && self.tree.text_of(id) == "<<"
    }

    pub(super) fn alias(&mut self, anchor: usize, span: Span) -> Result<(), Cause> {
        let known = self.anchors.get(anchor).copied().flatten();
        let (id, bulk) = known.ok_or_else(|| Cause::Syntax("an alias refers to a node that contains it".into()))?;
        self.aliased_nodes += bulk.nodes;
        self.aliased_bytes += bulk.bytes;
        let most_nodes = MAX_ALIASED_NODES.min(self.tree.records.len().max(100) * MAX_ALIAS_RATIO);
        let most_bytes = (MAX_ALIASED_MEBIBYTES << 20).min(self.text.len().saturating_mul(MAX_ALIAS_RATIO));
        if self.aliased_nodes > most_nodes || self.aliased_bytes > most_bytes {
            return Err(Cause::TooManyAliases);
        } else if self.open.len() + bulk.height > MAX_DEPTH {
            return Err(Cause::TooDeep);
        }
        self.tree.aliased.insert(id);
        self.end = span.end;
        self.finish(id, 0, bulk);
        Ok(())
    }

    /// Hands a complete node to its parent.
    fn finish(&mut self, id: u32, anchor: usize, bulk: Bulk) {
        if anchor != 0 {
            self.anchors.resize(self.anchors.len().max(anchor + 1), None);
            self.anchors[anchor] = Some((id, bulk));
        }
        let is_odd = bulk.height > 0 || self.is_merge_key(id);
        if let Some(parent) = self.open.last_mut() {
            parent.bytes += bulk.bytes;
            parent.height = parent.height.max(bulk.height);
            let is_key = (self.pending.len() - parent.first_child).is_multiple_of(2);
            parent.has_odd_key |= is_odd && is_key && self.tree.records[parent.id as usize].kind == Kind::Map;
        }
        self.pending.push(id);
    }
}
