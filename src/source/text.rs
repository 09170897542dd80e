//! One text, and places in it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use foldhash::HashMap;

use super::lines::{LineTable, Lines, Region};
use super::{File, Origins, Span};

/// A text as it was read, whether from the disk, a pipe, an editor or a renderer. It never changes and is cheap to
/// clone. Two are equal only if they are the same reading.
#[derive(Clone)]
pub(crate) struct Source(Arc<Content>);

struct Content {
    file: File,
    text: String,
    stored: Stored,
    lines: OnceLock<LineTable>,
    /// Empty unless it was computed from other texts.
    origins: Origins<Source>,
    /// Where some places in it were written, if Helm or Kustomize made it.
    traced: OnceLock<HashMap<Span, Location>>,
}

/// How a text was stored as bytes.
#[derive(Clone)]
enum Stored {
    Utf8,
    /// After a byte order mark.
    Marked(&'static Encoding),
    /// As these bytes, of which some were not valid and have been replaced, as kubectl replaces them.
    Lossy(Arc<[u8]>),
}

impl Source {
    pub(crate) fn new(file: File, text: String) -> Self {
        Self::stored_as(file, text, Stored::Utf8)
    }

    fn stored_as(file: File, text: String, stored: Stored) -> Self {
        Self::of_parts(file, text, stored, Origins::default())
    }

    pub(crate) fn computed(file: File, text: String, origins: Origins<Source>) -> Self {
        Self::of_parts(file, text, Stored::Utf8, origins)
    }

    fn of_parts(file: File, text: String, stored: Stored, origins: Origins<Source>) -> Self {
        Self(Arc::new(Content { file, text, stored, lines: OnceLock::new(), origins, traced: OnceLock::new() }))
    }

    /// Gives some of its places an [origin](Location::origin) in another text. Only the first call counts.
    pub(crate) fn note_traced(&self, places: HashMap<Span, Location>) {
        self.0.traced.get_or_init(|| places.into_iter().filter(|(_, place)| place.source != *self).collect());
    }

    /// The texts that it was computed from, some of them several times.
    pub(crate) fn origins(&self) -> impl Iterator<Item = &Self> {
        self.0.origins.sources().iter()
    }

    pub(crate) fn pieces(&self) -> &Origins<Source> {
        &self.0.origins
    }

    /// Where in it any of the text at `place` stands as it was written.
    pub(crate) fn copies_of(&self, place: &Location) -> impl Iterator<Item = Span> {
        let meets = |there: Span| there.start < place.span.end && place.span.start < there.end;
        let pieces =
            self.0.origins.pieces().filter(move |(_, source, there)| **source == place.source && meets(*there));
        pieces
            .filter(|(own, source, there)| self.text()[own.range()] == source.text()[there.range()])
            .map(|(own, ..)| own)
    }

    /// UTF-8, or what a byte order mark says.
    pub(crate) fn decode(file: File, bytes: &[u8]) -> Self {
        Self::decode_if(&file, bytes, |_| true).expect("any text is wanted")
    }

    /// The same, but a text that is not wanted is not copied.
    pub(super) fn decode_if(file: &File, bytes: &[u8], is_wanted: impl FnOnce(&str) -> bool) -> Option<Self> {
        let (text, _, is_lossy) = UTF_8.decode(bytes);
        let stored = match Encoding::for_bom(bytes) {
            _ if is_lossy => Stored::Lossy(bytes.into()),
            Some((encoding, _)) => Stored::Marked(encoding),
            None => Stored::Utf8,
        };
        is_wanted(&text).then(|| Self::stored_as(file.clone(), text.into_owned(), stored))
    }

    /// Another text for the same file, to be stored in the same way.
    pub(crate) fn edited(&self, text: String) -> Self {
        let stored = if self.is_lossy() { Stored::Utf8 } else { self.0.stored.clone() };
        Self::stored_as(self.file().clone(), text, stored)
    }

    /// The same text as that of `file`, which may be another name of its own file.
    pub(super) fn named(self, file: &File) -> Self {
        if self.path().as_os_str() == file.path.as_os_str() {
            return self;
        }
        Self::stored_as(file.clone(), self.text().to_owned(), self.0.stored.clone())
    }

    /// Whether storing an edited text would also change bytes that were not edited.
    pub(crate) fn is_lossy(&self) -> bool {
        matches!(self.0.stored, Stored::Lossy(_))
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let marked = || ["\u{feff}", self.text()].concat();
        match &self.0.stored {
            Stored::Utf8 => self.text().into(),
            Stored::Lossy(bytes) => bytes.to_vec(),
            Stored::Marked(form) if *form == UTF_16LE => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Stored::Marked(form) if *form == UTF_16BE => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Stored::Marked(_) => marked().into(),
        }
    }

    pub(crate) fn file(&self) -> &File {
        &self.0.file
    }

    /// From the root.
    pub(crate) fn path(&self) -> &Path {
        &self.0.file.path
    }

    pub(crate) fn text(&self) -> &str {
        &self.0.text
    }

    pub(crate) fn is_binary(&self) -> bool {
        is_binary(self.text())
    }

    pub(crate) fn lines(&self) -> Lines<'_> {
        self.0.lines.get_or_init(|| LineTable::new(self.text())).over(self.text())
    }

    pub(crate) fn at(&self, span: Span) -> Location {
        Location { source: self.clone(), span }
    }

    /// The place for what is about the file as a whole.
    pub(crate) fn start(&self) -> Location {
        self.at(Span::default())
    }
}

pub(crate) fn is_binary(text: &str) -> bool {
    memchr::memchr(0, &text.as_bytes()[..text.len().min(8192)]).is_some()
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Source {}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file().shown.fmt(f)
    }
}

/// A place: a file and a span. It holds the very text that the span was measured in, so it cannot be applied to
/// another version of the file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    pub source: Source,
    pub span: Span,
}

impl Location {
    pub(crate) fn text(&self) -> &str {
        &self.source.text()[self.span.range()]
    }

    /// Where it was written, if it is in a computed text or has been traced; or else itself.
    pub(crate) fn origin(&self) -> Self {
        let place =
            self.source.0.origins.locate(self.span).map_or_else(|| self.clone(), |(source, span)| source.at(span));
        place.source.0.traced.get().and_then(|traced| traced.get(&place.span)).cloned().unwrap_or(place)
    }

    /// Its [origin](Self::origin), if that is in a text which a person wrote.
    pub(crate) fn written(&self) -> Option<Self> {
        Some(self.origin()).filter(|origin| origin.source.file().is_written())
    }

    pub(crate) fn region(&self) -> Region {
        self.source.lines().region(self.span)
    }
}

/// `path:line`.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.file().name(), self.region().start.line)
    }
}
