//! What `--output` and `--write-baseline` may write over.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::source::{Arrival, Failure, Files, Source, absolute, write};
use crate::triage::Baseline;

/// The text that writing to `path` would destroy. A pipe, a device and an empty file have none.
fn at_stake(path: &Path) -> Option<Result<Source, Failure>> {
    let files = Files::default();
    let text = files.is_file(&absolute(path)).then(|| files.open(path))?;
    (!text.as_ref().is_ok_and(|source| source.to_bytes().is_empty())).then_some(text)
}

/// Refuses `output` if the run took it for input. An earlier report that lay in the way of the walk is no input.
pub(super) fn check_output(output: &Path, files: &Files) -> Result<(), Failure> {
    let is_input = files.has_read(output) || files.file(output, Arrival::Named).in_templates;
    if is_input && at_stake(output).is_some_and(|old| !old.is_ok_and(|old| is_report(old.text()))) {
        return Err(Failure::at(output, "it is an input of this run, so --output does not write over it"));
    }
    Ok(())
}

/// Whether `text` is in one of our JSON formats.
fn is_report(text: &str) -> bool {
    let Ok(json) = serde_json::from_str::<Value>(text) else { return false };
    let has = |key| json.get(key).is_some();
    has("version") && (has("findings") && has("summary") || has("workloads") || has("runs"))
        || json.as_array().is_some_and(|issues| issues.iter().all(|issue| issue.get("check_name").is_some()))
}

/// Writes a baseline, but over nothing other than a baseline.
pub(super) fn write_baseline(path: &Path, text: &str) -> Result<(), Failure> {
    let written = match at_stake(path).transpose()? {
        Some(old) if Baseline::parse(&old).is_err() => {
            return Err(Failure::at(
                path,
                "it is not a baseline, so it is left as it is; name another file, or delete it",
            ));
        }
        Some(old) => write::replace(path, &old.to_bytes(), text.as_bytes()),
        None => fs::write(path, text),
    };
    written.map_err(|error| Failure::at(path, format!("cannot write the baseline: {error}")))
}
