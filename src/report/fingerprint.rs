//! Names by which a CI system knows a finding again after its lines have moved.

use foldhash::HashMap;
use sha2::{Digest, Sha256};

use super::repository_path;
use crate::rules::Finding;
use crate::triage::Identity;

/// Each finding with a fingerprint that no other has.
pub(super) fn all(findings: &[Finding]) -> impl Iterator<Item = (&Finding, String)> {
    let mut seen: HashMap<_, u64> = HashMap::default();
    findings.iter().map(move |finding| {
        let (path, identity) = (repository_path(&finding.place.source), Identity::of(finding));
        let hash = Sha256::new().chain_update(path).chain_update([0]).chain_update(identity.parts().join("\0"));
        let occurrence = seen.entry(hash.clone().finalize()).and_modify(|count| *count += 1).or_default();
        let digest = hash.chain_update(occurrence.to_le_bytes()).finalize();
        (finding, digest[..16].iter().map(|byte| format!("{byte:02x}")).collect())
    })
}
