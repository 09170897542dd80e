//! Where the pieces of a computed text were written.

use super::Span;

/// `T` stands for a text that a piece comes from.
#[derive(Clone, Debug)]
pub(crate) struct Origins<T>(Vec<Piece<T>>);

#[derive(Clone, Debug)]
struct Piece<T> {
    own: Span,
    text: T,
    /// If it is as long as `own`, the piece stands there as it is.
    there: Span,
}

impl<T> Default for Origins<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Piece<T> {
    /// Where `part` of it was written.
    fn narrowed(&self, part: Span) -> Span {
        if self.own.range().len() != self.there.range().len() {
            return self.there;
        }
        let [start, end] =
            [part.start, part.end].map(|at| at.clamp(self.own.start, self.own.end) - self.own.start + self.there.start);
        Span { start, end }
    }
}

impl<T: Clone + PartialEq> Origins<T> {
    /// Pieces are added in their order.
    pub(crate) fn push(&mut self, own: Span, text: T, there: Span) {
        if own.start < own.end {
            self.0.push(Piece { own, text, there });
        }
    }

    /// Adds the pieces of `other` that lie in its `part`, which now starts at `offset`.
    pub(crate) fn append(&mut self, other: &Self, part: Span, offset: u32) {
        for piece in other.from(part.start).iter().take_while(|piece| piece.own.start < part.end) {
            let [start, end] = [piece.own.start.max(part.start), piece.own.end.min(part.end)];
            let own = Span { start: start - part.start + offset, end: end - part.start + offset };
            self.push(own, piece.text.clone(), piece.narrowed(part));
        }
    }

    /// The pieces that end after `offset`.
    fn from(&self, offset: u32) -> &[Piece<T>] {
        &self.0[self.0.partition_point(|piece| piece.own.end <= offset)..]
    }

    /// Where the first piece in `span` was written; and as far as its last, if that follows closely there.
    pub(crate) fn locate(&self, span: Span) -> Option<(&T, Span)> {
        const CLOSE: u32 = 200;
        let pieces = self.from(span.start);
        let within = &pieces[..pieces.partition_point(|piece| piece.own.start < span.end.max(span.start + 1))];
        let (first, last) = (within.first()?, within.last()?);
        let (start, end) = (first.narrowed(span), last.narrowed(span));
        let follows = first.text == last.text && (start.end..start.end + CLOSE).contains(&end.end);
        Some((&first.text, if follows { start.to(end) } else { start }))
    }

    /// Each piece, and the place that it comes from.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Span, &T, Span)> {
        self.0.iter().map(|piece| (piece.own, &piece.text, piece.there))
    }
}
