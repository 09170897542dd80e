//! The limits on how much a few lines may expand to, and the notes of a run that meets one.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::ground::Ground;
use crate::source::shown;

/// For the variables of one Flux entry folder, or the actions of one ApplicationSet or Helmfile state.
const MAX_SUBSTITUTED_MEBIBYTES: usize = 16;

/// How much text substitution may still add.
#[derive(Default)]
pub(super) struct Budget(AtomicUsize);

impl Budget {
    /// Whether there is room for so many more `bytes`.
    pub(super) fn allows(&self, bytes: usize) -> bool {
        self.0.fetch_add(bytes, Relaxed) + bytes <= MAX_SUBSTITUTED_MEBIBYTES << 20
    }

    /// Has the user told, if something was refused. `path` is what the budget was for.
    pub(super) fn report(&self, path: &std::path::Path, ground: &Ground) {
        if !self.allows(0) {
            let limit = format!("{MAX_SUBSTITUTED_MEBIBYTES} MiB of substituted text");
            ground.note_limit(shown(path).display(), &limit);
        }
    }
}
