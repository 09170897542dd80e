//! A file of accepted findings. An entry holds no position and no message, so it survives moved lines and new wording.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::{Identity, Tally};
use crate::rules::Finding;
use crate::source::{self, Arrival, Failure, Source};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Entry {
    /// Relative to the baseline file.
    path: String,
    #[serde(flatten)]
    identity: Identity,
    count: usize,
}

#[derive(Serialize, Deserialize)]
struct Stored<F> {
    version: u32,
    findings: F,
}

#[derive(Debug)]
pub(crate) struct Baseline {
    folder: PathBuf,
    by_path: HashMap<String, Tally>,
}

fn folder_of(file: &Path) -> PathBuf {
    source::absolute(file.parent().unwrap_or(file))
}

/// An absolute path as a baseline in `folder` stores it.
fn stored_path(path: &Path, folder: &Path) -> String {
    source::slashed(&source::relative(path, folder))
}

impl Baseline {
    pub(crate) fn parse(source: &Source) -> Result<Self, Failure> {
        let fail = |cause: String| Failure::at(&source.file().shown, cause);
        let invalid = |error| fail(format!("not a taintlint baseline: {error}"));
        let Stored::<Option<IgnoredAny>> { version, .. } = serde_json::from_str(source.text()).map_err(invalid)?;
        if version != VERSION {
            return Err(fail(format!("a baseline of version {version}; this taintlint reads version {VERSION}")));
        }
        let mut by_path: HashMap<_, Tally> = HashMap::default();
        for entry in serde_json::from_str::<Stored<Vec<Entry>>>(source.text()).map_err(invalid)?.findings {
            by_path.entry(entry.path).or_default().add(entry.identity, entry.count);
        }
        Ok(Self { folder: folder_of(source.path()), by_path })
    }

    /// The text of the baseline at `file` that accepts `findings`.
    pub(crate) fn print(file: &Path, findings: &[Finding]) -> String {
        let (folder, mut counts) = (folder_of(file), BTreeMap::new());
        for finding in findings.iter().flat_map(|finding| finding.joined.iter().chain([finding])) {
            *counts.entry((stored_path(finding.place.source.path(), &folder), Identity::of(finding))).or_default() += 1;
        }
        let findings: Vec<_> =
            counts.into_iter().map(|((path, identity), count)| Entry { path, identity, count }).collect();
        serde_json::to_string_pretty(&Stored { version: VERSION, findings }).expect("strings and numbers are JSON")
            + "\n"
    }

    /// Takes out of the findings of the file at an absolute `path` those that are accepted.
    pub(super) fn take_accepted(&self, path: &Path, findings: &mut Vec<Finding>) -> Vec<Finding> {
        let Some(mut accepted) = self.by_path.get(&stored_path(path, &self.folder)).cloned() else { return Vec::new() };
        let mut taken: Vec<_> = findings.extract_if(.., |finding| accepted.take(&Identity::of(finding))).collect();
        // The way to a list is another in the file than in what a tool makes of it, and an entry may hold either.
        let mut left = accepted.map(Identity::within_list);
        let is_of_a_release = |finding: &Finding| {
            finding.final_object().is_some_and(|object| object.source.file().arrival == Arrival::Assembled)
        };
        let is_of_a_build = |finding: &Finding| finding.sighting.is_some();
        taken.extend(
            findings
                .extract_if(.., |finding| is_of_a_build(finding) && left.take(&Identity::of(finding).within_list())),
        );
        // Terraform has no written object, so an entry may name the release or one of its workloads.
        let mut left = left.map(Identity::without_object);
        let is_of_terraform =
            |finding: &Finding| finding.place.source.file().is_terraform() && is_of_a_release(finding);
        taken.extend(findings.extract_if(.., |finding| {
            is_of_terraform(finding) && left.take(&Identity::of(finding).within_list().without_object())
        }));
        taken
    }
}
