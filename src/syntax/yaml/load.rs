//! Reads documents as [`Yaml`].

use super::owned::Yaml;
use super::parse::parse;
use super::scalar::Type;
use super::split::{Document, split};
use crate::source::{Location, Source};

impl Yaml {
    /// The values of the documents in a string. One that cannot be read is unknown.
    pub(crate) fn documents(&self) -> Vec<Self> {
        if self.is_only_placeholder() {
            return vec![self.clone()];
        }
        let Some(Location { source, .. }) = &self.place else { return vec![Self::unknown("it is in no file")] };
        self.embedded().iter().filter_map(|document| Self::of_document(document, source)).collect()
    }

    /// What YAML reads where a template or a substitution has printed `text` without quotes.
    pub(crate) fn of_printed(text: &str, place: Option<&Location>) -> Self {
        let plain = Self::plain(text).placed(place);
        let parsed = if text.starts_with(['[', '{', '"', '\'']) { plain.documents().pop() } else { None };
        parsed.filter(|parsed| parsed.ty() != Type::Null).unwrap_or(plain)
    }

    /// The last document of a file that is meant to have one.
    pub(crate) fn read(source: &Source) -> Option<Self> {
        Self::of_file(source).documents().pop()
    }

    /// The documents of a file. One that cannot be read is unknown.
    pub(crate) fn all_in(source: &Source) -> Vec<Self> {
        if source.is_binary() {
            return vec![Self::unknown("its file is binary")];
        }
        split(source.text()).iter().filter_map(|document| Self::of_document(document, source)).collect()
    }

    /// `None` if it is empty.
    pub(crate) fn of_document(document: &Document, source: &Source) -> Option<Self> {
        match parse(document) {
            Ok(tree) => tree.root().map(|root| Self::of(root, source)),
            Err(_) => Some(Self::unknown("it is not valid YAML")),
        }
    }
}
