//! One parsed document. Nodes lie in flat arrays, and an alias is a second link to the node of its anchor.

use std::borrow::Cow;
use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::{Document, Type, split};
use crate::source::{Span, line_start};
use crate::syntax::offset::Offset;

/// How a node is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Plain,
    Quoted,
    /// A `|` block.
    Literal,
    /// A `>` block.
    Folded,
    /// A collection laid out by indentation.
    Block,
    /// A collection in brackets.
    Flow,
    /// A collection in another language.
    Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A scalar whose text decides its type.
    Untyped,
    String,
    List,
    Map,
    Template,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Record {
    pub span: Span,
    /// A range of the text or of `Tree::decoded` for a scalar, and of `Tree::links` for a collection.
    pub content: Span,
    pub kind: Kind,
    pub style: Style,
    pub is_decoded: bool,
    /// It has a tag or an anchor.
    pub is_marked: bool,
}

/// Set on the link to a key that came through `<<`.
pub(super) const MERGED: u32 = 1 << 31;

pub(crate) struct Tree<'t> {
    /// With its odd line breaks made plain, if it has any.
    pub(super) text: Cow<'t, str>,
    pub(super) offset: Offset,
    pub(super) records: Vec<Record>,
    pub(super) links: Vec<u32>,
    /// Scalars that differ from their source text.
    pub(super) decoded: String,
    /// Nodes that an alias refers to.
    pub(super) aliased: HashSet<u32>,
    pub(super) roots: Vec<u32>,
    /// See [`Tree::blaze`].
    pub(super) trails: OnceCell<Vec<bool>>,
    /// The first [`Type::Template`] node.
    pub template: Option<Span>,
}

impl Tree<'_> {
    /// There are several only where `...` ends a document.
    pub(crate) fn roots(&self) -> impl Iterator<Item = Node<'_>> {
        let shared = matches!(self.offset, Offset::Inside(_));
        self.roots.iter().map(move |&id| Node { tree: self, id, shared }).filter(|root| !root.is_null())
    }

    /// The root of a text that is expected to have one.
    pub(crate) fn root(&self) -> Option<Node<'_>> {
        self.roots().next()
    }

    /// The scalars that are quoted or in a block, and so may hold what looks like a comment.
    pub(crate) fn strings(&self) -> impl Iterator<Item = (Span, Style)> {
        let strings =
            self.records.iter().filter(|record| matches!(record.style, Style::Quoted | Style::Literal | Style::Folded));
        strings.map(|record| (self.offset.locate(record.span), record.style))
    }

    /// Whether any scalar that is a value passes `test`: far quicker than a walk.
    pub(crate) fn has_value(&self, test: impl Fn(&str) -> bool) -> bool {
        (0..self.records.len() as u32).any(|id| {
            let values = self.links_of(id, Kind::Map).iter().skip(1).step_by(2);
            values.chain(self.links_of(id, Kind::List)).any(|value| test(self.text_of(*value)))
        })
    }

    /// Calls `is_sought` for each key, and blazes the trails to those that are, for [`Node::is_on_trail`].
    pub(crate) fn blaze(&self, mut is_sought: impl FnMut(&str) -> bool) {
        let mut trails = vec![false; self.records.len()];
        // A node comes before what it holds, unless that is an alias.
        for id in (0..self.records.len() as u32).rev() {
            let leads_there = |link: u32| link < id || trails[link as usize];
            let mut is_on_trail = self.links_of(id, Kind::List).iter().any(|item| leads_there(*item));
            for pair in self.links_of(id, Kind::Map).chunks_exact(2) {
                is_on_trail |= is_sought(self.text_of(pair[0] & !MERGED)) || leads_there(pair[1]);
            }
            trails[id as usize] = is_on_trail;
        }
        self.trails.get_or_init(|| trails);
    }

    pub(super) fn text_of(&self, id: u32) -> &str {
        let record = &self.records[id as usize];
        match record.kind {
            Kind::Untyped | Kind::String if record.is_decoded => &self.decoded[record.content.range()],
            Kind::Untyped | Kind::String => &self.text[record.content.range()],
            Kind::Template => &self.text[record.span.range()],
            Kind::List | Kind::Map => "",
        }
    }

    /// The links of a node of this kind; none for any other.
    pub(super) fn links_of(&self, id: u32, kind: Kind) -> &[u32] {
        let record = &self.records[id as usize];
        if record.kind == kind { &self.links[record.content.range()] } else { &[] }
    }
}

/// The keys of a path. On texts this short, `str::split` takes longer to set up than to search.
pub(super) fn steps(path: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(path);
    std::iter::from_fn(move || {
        let path = rest?;
        let dot = path.bytes().position(|byte| byte == b'.');
        rest = dot.map(|dot| &path[dot + 1..]);
        Some(&path[..dot.unwrap_or(path.len())])
    })
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    tree: &'t Tree<'t>,
    id: u32,
    shared: bool,
}

/// An entry of a map.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'t> {
    pub key: Node<'t>,
    pub value: Node<'t>,
    /// It came through `<<`.
    pub is_merged: bool,
}

impl<'t> Pair<'t> {
    pub(crate) fn name(self) -> &'t str {
        self.key.text()
    }
}

impl<'t> Node<'t> {
    fn record(self) -> &'t Record {
        &self.tree.records[self.id as usize]
    }

    fn child(self, id: u32, shared: bool) -> Self {
        let aliased = self.tree.records[id as usize].is_marked && self.tree.aliased.contains(&id);
        Self { tree: self.tree, id, shared: self.shared || shared || aliased }
    }

    /// Whether a key that has been [sought](Tree::blaze) may lie below it, so that a search has to go in.
    pub(crate) fn is_on_trail(self) -> bool {
        self.tree.trails.get().is_none_or(|trails| trails[self.id as usize])
    }

    pub(crate) fn span(self) -> Span {
        self.tree.offset.locate(self.record().span)
    }

    /// The span of `part`, a slice of [`Self::text`]; `None` unless the text stands in the file as it is.
    pub(crate) fn span_of(self, part: &str) -> Option<Span> {
        let verbatim = !self.record().is_decoded && matches!(self.tree.offset, Offset::At(_));
        verbatim.then(|| self.tree.offset.locate(Span::of(part, &self.tree.text)))
    }

    pub(crate) fn style(self) -> Style {
        self.record().style
    }

    /// Whether its span holds just this node, so that other text can stand there without changing anything else.
    pub(crate) fn is_replaceable(self) -> bool {
        !self.record().is_marked && matches!(self.tree.offset, Offset::At(_))
    }

    /// Whether adding to it or removing from it would show elsewhere too, or cannot be done in the file's text.
    pub(crate) fn is_shared(self) -> bool {
        self.shared
    }

    pub(crate) fn ty(self) -> Type {
        match self.record().kind {
            Kind::Untyped => Type::of_plain(self.text()),
            Kind::String => Type::String,
            Kind::List => Type::List,
            Kind::Map => Type::Map,
            Kind::Template => Type::Template,
        }
    }

    pub(crate) fn is_null(self) -> bool {
        let record = self.record();
        record.kind == Kind::Untyped && record.content.range().len() <= "null".len() && self.ty() == Type::Null
    }

    pub(crate) fn is_map(self) -> bool {
        self.record().kind == Kind::Map
    }

    pub(crate) fn is_list(self) -> bool {
        self.record().kind == Kind::List
    }

    /// The text of a scalar of any type; empty for a collection.
    pub(crate) fn text(self) -> &'t str {
        self.tree.text_of(self.id)
    }

    /// The items of a list; none for anything else.
    pub(crate) fn items(self) -> impl ExactSizeIterator<Item = Self> + use<'t> {
        self.tree.links_of(self.id, Kind::List).iter().map(move |&id| self.child(id, false))
    }

    /// The entries of a map as they are written, repeated keys included; none for anything else.
    pub(crate) fn written_pairs(self) -> impl DoubleEndedIterator<Item = Pair<'t>> + ExactSizeIterator + use<'t> {
        self.tree.links_of(self.id, Kind::Map).chunks_exact(2).map(move |links| self.linked(links))
    }

    fn linked(self, links: &[u32]) -> Pair<'t> {
        let is_merged = links[0] & MERGED != 0;
        Pair { key: self.child(links[0] & !MERGED, is_merged), value: self.child(links[1], is_merged), is_merged }
    }

    /// The entries of a map that count: of a repeated key, the last.
    pub(crate) fn pairs(self) -> Vec<Pair<'t>> {
        const FEW: usize = 48;
        let mut pairs: Vec<Pair> = self.written_pairs().collect();
        let length = |pair: &Pair| pair.key.record().content.range().len();
        let is_repeated = |(at, pair): (usize, &Pair)| {
            pairs[..at].iter().any(|earlier| length(earlier) == length(pair) && earlier.name() == pair.name())
        };
        if pairs.len() > FEW || pairs.iter().enumerate().any(is_repeated) {
            let mut seen = HashSet::default();
            pairs.reverse();
            pairs.retain(|pair| seen.insert(pair.name()));
            pairs.reverse();
        }
        pairs
    }

    /// For each key that is written more than once, where it stands.
    pub(crate) fn repeated_keys(self) -> HashMap<&'t str, Vec<Span>> {
        let mut keys: HashMap<_, Vec<_>> = HashMap::default();
        for pair in self.written_pairs().filter(|pair| !pair.is_merged) {
            keys.entry(pair.name()).or_default().push(pair.key.span());
        }
        keys.retain(|_, spans| spans.len() > 1);
        keys
    }

    pub(crate) fn pair(self, key: &str) -> Option<Pair<'t>> {
        let links = self.tree.links_of(self.id, Kind::Map).chunks_exact(2);
        let has_key = |links: &&[u32]| {
            let id = links[0] & !MERGED;
            self.tree.records[id as usize].content.range().len() == key.len() && self.tree.text_of(id) == key
        };
        links.rev().find(has_key).map(|links| self.linked(links))
    }

    /// Whether it has neither items nor entries.
    pub(crate) fn is_empty(self) -> bool {
        self.items().len() + self.written_pairs().len() == 0
    }

    /// The value of `key`, unless it is null: Kubernetes treats a null field as an absent one.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.pair(key).map(|pair| pair.value).filter(|value| !value.is_null())
    }

    /// The value at a path of keys joined by dots.
    pub(crate) fn at(self, path: &str) -> Option<Self> {
        steps(path).try_fold(self, Self::get)
    }

    /// The text of the scalar at `path`, unless it is empty.
    pub(crate) fn text_at(self, path: &str) -> Option<&'t str> {
        self.at(path).map(Self::text).filter(|text| !text.is_empty())
    }

    pub(crate) fn items_at(self, path: &str) -> impl Iterator<Item = Self> + use<'t> {
        self.at(path).into_iter().flat_map(Self::items)
    }

    pub(crate) fn is_true_at(self, path: &str) -> bool {
        self.at(path).is_some_and(|value| value.ty() == Type::Bool(true))
    }

    /// The documents in a string that holds YAML. Those of a `|` block are read in place, at their true lines.
    pub(crate) fn embedded(self) -> Vec<Document<'t>> {
        let (record, tree) = (self.record(), self.tree);
        if record.style == Style::Literal && !self.text().trim().is_empty() {
            let start = line_start(&tree.text, record.span.start as usize);
            let indent = record.span.start as usize - start;
            return split::indented(
                &tree.text[start..record.span.end as usize],
                indent,
                tree.offset.advanced(start as u32),
            );
        }
        let offset = self.span_of(self.text()).map_or(Offset::Inside(self.span()), |span| Offset::At(span.start));
        // A quoted string is not edited inside, where a quote would end it.
        split::indented(
            self.text(),
            0,
            if record.style == Style::Quoted { Offset::Inside(self.span()) } else { offset },
        )
    }
}
