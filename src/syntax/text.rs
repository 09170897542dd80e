//! A string that knows where its pieces were written, and of which some may be unknown.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use super::yaml::Yaml;
use crate::source::{Location, Origins, Source, Span};
use crate::syntax::spelling::clip;

/// What is not known and why, as in `var.zone: it has no value`.
pub(crate) type Doubt = Rc<str>;

/// An unknown piece is a hole: its reason, with each character moved up to this range of private use. So it goes
/// through joining, indenting and a YAML parser like any word.
const HOLES: Range<u32> = 0xF0000..0xF0080;

const MAYBE: char = '\u{F0001}';

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Text {
    string: String,
    origins: Origins<Source>,
    /// It says all that matters here, but the true string may differ.
    pub is_approximate: bool,
}

pub(crate) fn in_hole(character: char) -> bool {
    HOLES.contains(&u32::from(character))
}

pub(crate) fn has_hole(text: &str) -> bool {
    !text.is_ascii() && text.contains(in_hole)
}

pub(crate) fn hole(reason: &str) -> String {
    let ascii = clip(reason, 200).chars().map(|own| if own.is_ascii_graphic() { own } else { ' ' }).collect::<String>();
    ascii.chars().filter_map(|own| char::from_u32(HOLES.start + u32::from(own))).collect()
}

/// In encoded text, what follows the key of a member that may be absent. As a key by itself, it says that of its map.
pub(crate) fn maybe(reason: &str) -> String {
    format!("{MAYBE}{}", hole(reason))
}

/// A key without what [`maybe`] adds, and the reason in that.
pub(crate) fn split_maybe(key: &str) -> (&str, Option<Doubt>) {
    key.split_once(MAYBE).map_or((key, None), |(name, rest)| (name, reason_of(rest)))
}

/// The reason of the first hole.
pub(crate) fn reason_of(text: &str) -> Option<Doubt> {
    if text.is_ascii() {
        return None;
    }
    let run = text.chars().skip_while(|own| !in_hole(*own)).take_while(|own| in_hole(*own));
    let reason: String =
        run.filter(|own| *own != MAYBE).filter_map(|own| char::from_u32(u32::from(own) - HOLES.start)).collect();
    (!reason.is_empty()).then(|| reason.into())
}

pub(crate) fn is_only_hole(text: &str) -> bool {
    !text.is_empty() && text.chars().all(in_hole)
}

/// With a placeholder for each hole. One that is only a part of the text says what is unknown, but not why.
pub(crate) fn revealed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let (mut shown, mut rest) = (String::new(), text);
    while let Some((start, reason)) = rest.find(in_hole).zip(reason_of(rest)) {
        let what = if is_only_hole(text) { &reason } else { reason.split(": ").next().unwrap_or_default() };
        shown.extend([&rest[..start], "${", what, "}"]);
        rest = rest[start..].trim_start_matches(in_hole);
    }
    (shown + rest).into()
}

/// Where one `line` of a string's value stands in `written`, the rest of that string as it is written. Only quotes or
/// indentation come before it, so it is not looked for further on.
pub(crate) fn find_line<'w>(line: &str, written: &'w str) -> Option<&'w str> {
    const MAX_MARGIN: usize = 200;
    let Some(last) = line.as_bytes().last() else { return Some(&written[..0]) };
    let mut windows = written.as_bytes().windows(line.len()).take(MAX_MARGIN);
    let start = windows.position(|window| window.last() == Some(last) && window == line.as_bytes())?;
    Some(&written[start..start + line.len()])
}

impl Text {
    pub(crate) fn new(string: &str, place: Option<&Location>) -> Self {
        let mut text = Self::default();
        text.push(string, place);
        text
    }

    /// An empty one that need not grow before it has about `bytes`.
    pub(crate) fn with_capacity(bytes: usize) -> Self {
        let mut text = Self { string: String::with_capacity(bytes), ..Self::default() };
        text.origins.reserve(bytes / 16);
        text
    }

    pub(crate) fn of_file(file: &Source) -> Self {
        Self::new(file.text(), Some(&file.at(Span::new(0, file.text().len()))))
    }

    /// A string of YAML. Each line of a block keeps its own place.
    pub(crate) fn of_scalar(scalar: &Yaml) -> Self {
        Self::of_lines(scalar, true)
    }

    /// Without `is_traced`, the places of a computed text stay in that text.
    pub(crate) fn of_lines(scalar: &Yaml, is_traced: bool) -> Self {
        let has_parts = scalar.text().contains('\n') || scalar.text().contains('{') && scalar.text().contains("{{");
        let Some(place) = scalar.place.as_ref().filter(|_| has_parts) else {
            return Self::new(scalar.text(), scalar.place.as_ref().map(Location::origin).as_ref());
        };
        let (mut text, mut written) = (Self::default(), place.text());
        for line in scalar.text().split_inclusive('\n') {
            let content = line.trim_end_matches('\n');
            let found = find_line(content, written);
            let own = found.map(|found| place.source.at(Span::of(found, place.source.text())));
            match own.as_ref().filter(|own| is_traced && own.source.file().is_computed()) {
                Some(own) => text.append_computed(own),
                None => text.push(content, Some(own.as_ref().unwrap_or(place))),
            }
            text.push(&line[content.len()..], None);
            written = found.map_or("", |found| &written[Span::of(found, written).end as usize..]);
        }
        text
    }

    /// Adds a part of a computed text, with the places that its pieces come from.
    pub(crate) fn append_computed(&mut self, part: &Location) {
        self.origins.append(part.source.pieces(), part.span, self.string.len() as u32);
        self.string += part.text();
    }

    /// With its holes.
    pub(crate) fn raw(&self) -> &str {
        &self.string
    }

    /// Set unless it is known to the letter.
    pub(crate) fn doubt(&self) -> Option<Doubt> {
        let of_hole = if has_hole(&self.string) { reason_of(&self.string) } else { None };
        of_hole.or_else(|| self.is_approximate.then(|| "a computed text: it is known only in part".into()))
    }

    pub(crate) fn push(&mut self, string: &str, place: Option<&Location>) {
        let start = self.string.len();
        self.string += string;
        if let Some(place) = place {
            self.origins.push(Span::new(start, self.string.len()), &place.source, place.span);
        }
    }

    pub(crate) fn push_spaces(&mut self, count: usize) {
        const SPACES: &str = "                                ";
        self.string.extend(std::iter::repeat_n(SPACES, count / SPACES.len()));
        self.string += &SPACES[..count % SPACES.len()];
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.append_part(other, other.raw());
    }

    /// `part` is a slice of `other`.
    pub(crate) fn append_part(&mut self, other: &Self, part: &str) {
        if !part.is_empty() {
            self.origins.append(&other.origins, Span::of(part, other.raw()), self.string.len() as u32);
        }
        self.string += part;
        self.is_approximate |= other.is_approximate;
    }

    /// `part` is a slice of it.
    pub(crate) fn slice(&self, part: &str) -> Self {
        let mut slice = Self::default();
        slice.append_part(self, part);
        slice
    }

    pub(crate) fn locate(&self, span: Span) -> Option<Location> {
        self.origins.locate(span).map(|(source, span)| source.at(span))
    }

    /// Where it starts.
    pub(crate) fn place(&self) -> Option<Location> {
        self.locate(Span::new(0, self.string.len()))
    }

    /// Whether any of `part`, a slice of it, was written somewhere.
    pub(crate) fn has_place(&self, part: &str) -> bool {
        !part.is_empty() && self.origins.locate(Span::of(part, self.raw())).is_some()
    }

    /// Where `part`, a slice of it, starts.
    pub(crate) fn place_of(&self, part: &str) -> Option<Location> {
        if part.is_empty() { None } else { self.locate(Span::of(part, self.raw())) }
    }

    /// The same text, with each piece that comes from a computed text traced to where it was written.
    pub(crate) fn at_origins(&self) -> Self {
        let mut origins = Origins::default();
        for (own, source, there) in self.origins.pieces() {
            let origin = source.at(there).origin();
            origins.push(own, &origin.source, origin.span);
        }
        Self { origins, ..self.clone() }
    }

    pub(crate) fn into_parts(self) -> (String, Origins<Source>) {
        (self.string, self.origins)
    }
}
