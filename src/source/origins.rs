//! Where the pieces of a computed text were written.

use smallvec::SmallVec;

use super::Span;

/// `T` stands for a text that a piece comes from.
///
/// Texts are cut and joined all the time, and most have one piece. So the first piece needs no allocation, and a piece
/// has only the number of its source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Origins<T> {
    sources: SmallVec<[T; 2]>,
    pieces: SmallVec<[Piece; 1]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Piece {
    own: Span,
    /// A position in `sources`.
    source: u32,
    /// If it is as long as `own`, the piece stands there as it is.
    there: Span,
}

impl Piece {
    /// Where `part` of it was written.
    fn narrowed(&self, part: Span) -> Span {
        if self.own.end - self.own.start != self.there.end.wrapping_sub(self.there.start) {
            return self.there;
        }
        let moved = |at: u32| at.min(self.own.end).saturating_sub(self.own.start) + self.there.start;
        Span { start: moved(part.start), end: moved(part.end) }
    }
}

impl<T> Default for Origins<T> {
    fn default() -> Self {
        Self { sources: SmallVec::new(), pieces: SmallVec::new() }
    }
}

impl<T: Clone + PartialEq> Origins<T> {
    /// Pieces are added in their order.
    pub(crate) fn push(&mut self, own: Span, source: &T, there: Span) {
        if own.start < own.end {
            let source = self.number_of(source);
            self.pieces.push(Piece { own, source, there });
        }
    }

    pub(crate) fn reserve(&mut self, pieces: usize) {
        self.pieces.reserve(pieces);
    }

    /// Only the latest are searched, so that a text from thousands of files costs no more. An older one is listed again.
    fn number_of(&mut self, source: &T) -> u32 {
        let age = self.sources.iter().rev().take(8).position(|known| known == source);
        if age.is_none() {
            self.sources.push(source.clone());
        }
        (self.sources.len() - 1 - age.unwrap_or(0)) as u32
    }

    /// Adds the pieces of `other` that lie in its `part`, which now starts at `offset`.
    pub(crate) fn append(&mut self, other: &Self, part: Span, offset: u32) {
        // The number of the last source in `other`, and here.
        let mut numbers = (u32::MAX, 0);
        for piece in other.from(part.start).iter().take_while(|piece| piece.own.start < part.end) {
            let [start, end] = [piece.own.start.max(part.start), piece.own.end.min(part.end)];
            if start < end {
                if piece.source != numbers.0 {
                    numbers = (piece.source, self.number_of(other.source_of(piece)));
                }
                let own = Span { start: start - part.start + offset, end: end - part.start + offset };
                self.pieces.push(Piece { own, source: numbers.1, there: piece.narrowed(part) });
            }
        }
    }

    fn source_of(&self, piece: &Piece) -> &T {
        &self.sources[piece.source as usize]
    }

    /// The pieces that end after `offset`.
    fn from(&self, offset: u32) -> &[Piece] {
        &self.pieces[if offset == 0 { 0 } else { self.pieces.partition_point(|piece| piece.own.end <= offset) }..]
    }

    /// Where the first piece in `span` was written; and as far as its last, if that follows closely there.
    pub(crate) fn locate(&self, span: Span) -> Option<(&T, Span)> {
        const CLOSE: u32 = 200;
        let (pieces, limit) = (self.from(span.start), span.end.max(span.start + 1));
        let starts_within = |piece: &Piece| piece.own.start < limit;
        let first = pieces.first().filter(|first| starts_within(first))?;
        let count = if pieces.get(1).is_some_and(starts_within) { pieces.partition_point(starts_within) } else { 1 };
        let last = &pieces[count - 1];
        let (source, start, end) = (self.source_of(first), first.narrowed(span), last.narrowed(span));
        let follows = source == self.source_of(last) && (start.end..start.end + CLOSE).contains(&end.end);
        Some((source, if follows { start.to(end) } else { start }))
    }

    /// Each piece, and the place that it comes from.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Span, &T, Span)> {
        self.pieces.iter().map(|piece| (piece.own, self.source_of(piece), piece.there))
    }

    /// The texts that the pieces come from. One may be there several times.
    pub(crate) fn sources(&self) -> &[T] {
        &self.sources
    }
}
