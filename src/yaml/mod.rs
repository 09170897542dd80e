//! Text to a tree with spans, read as kubectl reads it. The only user of the parser crate.

mod build;
pub(crate) mod edit;
mod scalar;
mod skim;
mod split;
pub(crate) mod template;
mod tree;

pub(crate) use build::{Cause, Error, parse};
pub(crate) use scalar::Type;
pub(crate) use skim::is_valid_and_unwanted;
pub(crate) use split::{Document, split};
pub(crate) use tree::{Node, Pair, Style, Tree};

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Input is limited to far less than 4 GiB, so offsets fit.
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// Where `part`, a slice of `text`, lies in it.
    pub(crate) fn of(part: &str, text: &str) -> Self {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Self::new(start, start + part.len())
    }

    pub(crate) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn to(self, other: Self) -> Self {
        Self { start: self.start, end: other.end.max(self.start) }
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// Where a piece of YAML lies in its file.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    /// It stands there as it is, from this offset.
    At(u32),
    /// It is the decoded content of this scalar, so places inside it cannot be told apart.
    Inside(Span),
}

impl Origin {
    pub(crate) fn locate(self, local: Span) -> Span {
        match self {
            Self::At(offset) => Span { start: local.start + offset, end: local.end + offset },
            Self::Inside(span) => span,
        }
    }

    fn advanced(self, by: u32) -> Self {
        match self {
            Self::At(offset) => Self::At(offset + by),
            inside => inside,
        }
    }
}

/// The start of the line that holds `offset`.
pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

/// The end of the line that holds `offset`, before its line break.
pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at)
}

/// The lines that are not blank, without their indentation.
pub(crate) fn trimmed_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}
