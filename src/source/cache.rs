//! Results that are reused while the files that they were computed from are unchanged.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Arc, RwLock};

use foldhash::HashMap;

use super::files::Files;
use super::locks::{read, write};
use super::reads::{ReadSet, Version};

/// `I` is whatever a result depends on besides its key and the files that it reads.
pub(crate) struct Cache<K, V, I = ()>(RwLock<HashMap<K, Arc<Cached<V, I>>>>);

struct Cached<V, I> {
    value: V,
    input: I,
    reads: ReadSet,
    version: Version,
}

impl<K, V, I> Default for Cache<K, V, I> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Hash + Eq, V: Clone, I: PartialEq> Cache<K, V, I> {
    /// `compute` must read through the handle that it is given. No thread waits for another, so two may both compute;
    /// they then return the same value.
    pub(crate) fn get<Q>(&self, key: &Q, input: I, files: &Files, compute: impl FnOnce(&Files) -> V) -> V
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        let holds =
            |cached: &&Arc<Cached<V, I>>| cached.input == input && !files.has_changed(&cached.reads, cached.version);
        if let Some(cached) = read(&self.0).get(key).filter(holds) {
            files.depend_on(&cached.reads);
            return cached.value.clone();
        }
        let (version, recording) = (files.version(), files.recording());
        let (value, reads) = (compute(&recording), recording.take_reads());
        files.depend_on(&reads);
        let mut entries = write(&self.0);
        if let Some(other) = entries.get(key).filter(holds) {
            return other.value.clone();
        }
        entries.insert(key.to_owned(), Arc::new(Cached { value: value.clone(), input, reads, version }));
        value
    }
}
