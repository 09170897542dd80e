//! Names by which a CI system knows a finding again after its lines have moved.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use super::repository_path;
use crate::lint::Diagnostic;
use crate::lint::baseline::Identity;

/// Each diagnostic with a fingerprint that no other has.
pub(super) fn all(diagnostics: &[Diagnostic]) -> impl Iterator<Item = (&Diagnostic, String)> {
    let mut seen: HashMap<_, u64> = HashMap::new();
    diagnostics.iter().map(move |diagnostic| {
        let (path, identity) = (repository_path(diagnostic), Identity::of(&diagnostic.finding));
        let hash = Sha256::new().chain_update(path).chain_update([0]).chain_update(identity.parts().join("\0"));
        let occurrence = seen.entry(hash.clone().finalize()).and_modify(|count| *count += 1).or_default();
        let digest = hash.chain_update(occurrence.to_le_bytes()).finalize();
        (diagnostic, digest[..16].iter().map(|byte| format!("{byte:02x}")).collect())
    })
}
