//! A file of accepted findings. An entry holds no position and no message, so it survives moved lines and new wording.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Diagnostic;
use crate::rules::Finding;
use crate::source::{self, Failure, text};

const VERSION: u32 = 1;

/// What a finding is recognised by within its file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Identity {
    rule: String,
    /// `Kind/namespace/name`.
    #[serde(skip_serializing_if = "String::is_empty")]
    object: String,
    /// Without positions in lists.
    #[serde(skip_serializing_if = "String::is_empty")]
    field: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    subject: String,
}

impl Identity {
    pub(crate) fn of(finding: &Finding) -> Self {
        let object = finding.resource.as_ref().map(|it| {
            [it.kind.as_str(), it.namespace.as_deref().unwrap_or_default(), it.name.as_deref().unwrap_or_default()]
                .join("/")
        });
        let parts = finding.field.as_deref().unwrap_or_default().split('[');
        let field = parts.map(|part| part.split_once(']').map_or(part, |(_, rest)| rest)).collect::<Vec<_>>().concat();
        Self {
            rule: finding.rule.name().into(),
            object: object.unwrap_or_default(),
            field,
            subject: finding.subject.to_string(),
        }
    }

    pub(crate) fn parts(&self) -> [&str; 4] {
        [&self.rule, &self.object, &self.field, &self.subject]
    }
}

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
    by_path: HashMap<String, HashMap<Identity, usize>>,
}

fn folder_of(file: &Path) -> PathBuf {
    source::absolute(file.parent().unwrap_or(file))
}

impl Baseline {
    pub(super) fn load(file: &Path) -> Result<Self, Failure> {
        let text = text::read(file).map_err(|failure| Failure(format!("{failure}; --write-baseline makes one")))?;
        let invalid = |error| Failure::at(file, format!("not a taintlint baseline: {error}"));
        let Stored::<Option<serde::de::IgnoredAny>> { version, .. } = serde_json::from_str(&text).map_err(invalid)?;
        if version != VERSION {
            return Err(Failure::at(
                file,
                format!("a baseline of version {version}; this taintlint reads version {VERSION}"),
            ));
        }
        let mut by_path: HashMap<_, HashMap<_, usize>> = HashMap::new();
        for entry in serde_json::from_str::<Stored<Vec<Entry>>>(&text).map_err(invalid)?.findings {
            let count = by_path.entry(entry.path).or_default().entry(entry.identity).or_default();
            *count = count.saturating_add(entry.count);
        }
        Ok(Self { folder: folder_of(file), by_path })
    }

    /// Drops from the findings of the file at an absolute `path` those that are accepted, and counts them.
    pub(super) fn remove_known(&self, path: &Path, findings: &mut Vec<Finding>) -> usize {
        let before = findings.len();
        let known =
            (before > 0).then(|| self.by_path.get(&source::slashed(&source::relative(path, &self.folder)))).flatten();
        let mut left = known.cloned().unwrap_or_default();
        findings.retain(|finding| {
            left.get_mut(&Identity::of(finding)).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        });
        before - findings.len()
    }

    pub(crate) fn write(file: &Path, diagnostics: &[Diagnostic]) -> Result<(), Failure> {
        let (folder, mut counts) = (folder_of(file), BTreeMap::new());
        for diagnostic in diagnostics {
            let path = source::slashed(&source::relative(&source::absolute(Path::new(&*diagnostic.path)), &folder));
            *counts.entry((path, Identity::of(&diagnostic.finding))).or_default() += 1;
        }
        let findings: Vec<_> =
            counts.into_iter().map(|((path, identity), count)| Entry { path, identity, count }).collect();
        let write = || {
            let mut json = serde_json::to_vec_pretty(&Stored { version: VERSION, findings })?;
            writeln!(json)?;
            match std::fs::read(file) {
                Ok(old) => text::replace(file, &old, &json),
                Err(_) => std::fs::write(file, json),
            }
        };
        write().map_err(|error| Failure::at(file, format!("cannot write the baseline: {error}")))
    }
}
