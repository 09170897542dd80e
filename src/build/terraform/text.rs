//! A string that knows where its pieces were written, and of which some may be unknown.

use std::ops::Range;
use std::rc::Rc;

use crate::source::{Location, Origins, Source, Span};
use crate::syntax::spelling::clip;

/// What is not known and why, as in `var.zone: it has no value`.
pub(super) type Doubt = Rc<str>;

/// An unknown piece is a hole: its reason, with each character moved up to this range of private use. So it goes
/// through joining, indenting and a YAML parser like any word.
const HOLES: Range<u32> = 0xF0000..0xF0080;

const MAYBE: char = '\u{F0001}';

#[derive(Clone, Debug, Default)]
pub(super) struct Text {
    string: String,
    origins: Origins<Source>,
    /// It says all that matters here, but the true string may differ.
    pub is_approximate: bool,
}

fn in_hole(character: char) -> bool {
    HOLES.contains(&u32::from(character))
}

pub(super) fn has_hole(text: &str) -> bool {
    !text.is_ascii() && text.contains(in_hole)
}

pub(super) fn hole(reason: &str) -> String {
    let ascii = clip(reason, 200).chars().map(|own| if own.is_ascii_graphic() { own } else { ' ' }).collect::<String>();
    ascii.chars().filter_map(|own| char::from_u32(HOLES.start + u32::from(own))).collect()
}

/// In encoded text, what follows the key of a member that may be absent. As a key by itself, it says that of its map.
pub(super) fn maybe(reason: &str) -> String {
    format!("{MAYBE}{}", hole(reason))
}

/// A key without what [`maybe`] adds, and the reason in that.
pub(super) fn split_maybe(key: &str) -> (&str, Option<Doubt>) {
    key.split_once(MAYBE).map_or((key, None), |(name, rest)| (name, reason_of(rest)))
}

/// The reason of the first hole.
pub(super) fn reason_of(text: &str) -> Option<Doubt> {
    let run = text.chars().skip_while(|own| !in_hole(*own)).take_while(|own| in_hole(*own));
    let reason: String = run.filter_map(|own| char::from_u32(u32::from(own) - HOLES.start)).collect();
    (!reason.is_empty()).then(|| reason.into())
}

pub(super) fn is_only_hole(text: &str) -> bool {
    !text.is_empty() && text.chars().all(in_hole)
}

/// With a placeholder for each hole. One that is only a part of the text says what is unknown, but not why.
pub(super) fn revealed(text: &str) -> String {
    let (mut shown, mut rest) = (String::new(), text);
    while let Some((start, reason)) = rest.find(in_hole).zip(reason_of(rest)) {
        let what = if is_only_hole(text) { &reason } else { reason.split(": ").next().unwrap_or_default() };
        shown.extend([&rest[..start], "${", what, "}"]);
        rest = rest[start..].trim_start_matches(in_hole);
    }
    shown + rest
}

impl Text {
    pub(super) fn new(string: &str, place: Option<&Location>) -> Self {
        let mut text = Self::default();
        text.push(string, place);
        text
    }

    /// With its holes.
    pub(super) fn raw(&self) -> &str {
        &self.string
    }

    /// Set unless it is known to the letter.
    pub(super) fn doubt(&self) -> Option<Doubt> {
        let of_hole = if has_hole(&self.string) { reason_of(&self.string) } else { None };
        of_hole.or_else(|| self.is_approximate.then(|| "a computed text: it is known only in part".into()))
    }

    pub(super) fn push(&mut self, string: &str, place: Option<&Location>) {
        let start = self.string.len();
        self.string += string;
        if let Some(place) = place {
            self.origins.push(Span::new(start, self.string.len()), place.source.clone(), place.span);
        }
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.append_part(other, other.raw());
    }

    /// `part` is a slice of `other`.
    pub(super) fn append_part(&mut self, other: &Self, part: &str) {
        if !part.is_empty() {
            self.origins.append(&other.origins, Span::of(part, other.raw()), self.string.len() as u32);
        }
        self.string += part;
        self.is_approximate |= other.is_approximate;
    }

    /// `part` is a slice of it.
    pub(super) fn slice(&self, part: &str) -> Self {
        let mut slice = Self::default();
        slice.append_part(self, part);
        slice
    }

    pub(super) fn locate(&self, span: Span) -> Option<Location> {
        self.origins.locate(span).map(|(source, span)| source.at(span))
    }

    /// Where it starts.
    pub(super) fn place(&self) -> Option<Location> {
        self.locate(Span::new(0, self.string.len()))
    }

    /// The same, where some pieces come from a computed text.
    pub(super) fn at_origins(&self) -> Self {
        let mut origins = Origins::default();
        for (own, source, there) in self.origins.pieces() {
            let origin = source.at(there).origin();
            origins.push(own, origin.source, origin.span);
        }
        Self { origins, ..self.clone() }
    }

    pub(super) fn into_parts(self) -> (String, Origins<Source>) {
        (self.string, self.origins)
    }
}
