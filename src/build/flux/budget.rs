//! The limit on how much text a few variables may expand to.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::build::scope::BuildScope;

/// For the variables of one Flux entry folder.
const MAX_SUBSTITUTED_MEBIBYTES: usize = 16;

/// How much text substitution may still add.
#[derive(Default)]
pub(crate) struct Budget(AtomicUsize);

impl Budget {
    /// Whether there is room for so many more `bytes`.
    pub(crate) fn allows(&self, bytes: usize) -> bool {
        self.0.fetch_add(bytes, Relaxed) + bytes <= MAX_SUBSTITUTED_MEBIBYTES << 20
    }

    /// Has the user told, if something was refused. `path` is what the budget was for.
    pub(crate) fn report(&self, path: &std::path::Path, scope: &BuildScope) {
        if !self.allows(0) {
            let limit = format!("{MAX_SUBSTITUTED_MEBIBYTES} MiB of substituted text");
            scope.note_limit(path, &limit);
        }
    }
}
