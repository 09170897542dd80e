//! The manifests that Terraform is given as text, as a part of its stream. The instances of a root module often have
//! the same ones, so each text is converted once.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::value::Attempt;
use super::{decode, encode};
use crate::source::{Location, lock};
use crate::syntax::text::{Doubt, Text};

pub(super) struct Converted {
    pub stream: Text,
    /// How many values it has.
    pub size: usize,
}

/// By the text, with the places that it was written at, and the head of the block that has it.
#[derive(Default)]
pub(super) struct ManifestCache(Mutex<HashMap<(Text, Location), Arc<Converted>>>);

impl ManifestCache {
    /// With a `doubt`, the manifests may not exist.
    pub(super) fn converted(&self, text: &Text, head: &Location, doubt: Option<&Doubt>) -> Attempt<Arc<Converted>> {
        if doubt.is_some() {
            return convert(text, head, doubt);
        }
        let key = (text.clone(), head.clone());
        if let Some(known) = lock(&self.0).get(&key) {
            return Ok(known.clone());
        }
        let converted = convert(text, head, None)?;
        lock(&self.0).insert(key, converted.clone());
        Ok(converted)
    }
}

fn convert(text: &Text, head: &Location, doubt: Option<&Doubt>) -> Attempt<Arc<Converted>> {
    let mut converted = Converted { stream: Text::with_capacity(text.raw().len()), size: 0 };
    for document in super::functions::all(&decode::documents(text)?) {
        if document.known().map(|_| document.members().is_ok())? {
            converted.size += document.count();
            encode::document(&document.doubted(doubt), head, &mut converted.stream);
        }
    }
    Ok(Arc::new(converted))
}
