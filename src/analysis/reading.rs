//! Whether a file is read at all, and what it says.

use std::sync::Arc;

use super::Passed;
use crate::config::Settings;
use crate::extract::{self, Manifest, Obstacle, Plan};
use crate::source::{Arrival, Failure, File, Files, ReadError, Source, is_binary};

/// Whether a text is a chart's template that only Helm can read. One that the user names is checked if it has no
/// actions.
pub(crate) fn is_left_to_helm(source: &Source) -> bool {
    source.file().in_templates && (!source.file().is_asked_for() || source.text().contains("{{"))
}

/// Of a template, only the comments are read.
pub(super) fn extract(source: &Source, settings: &Arc<Settings>) -> Manifest {
    if is_left_to_helm(source) { extract::read_comments(source, settings) } else { extract::read(source, settings) }
}

/// `None` if its text is not wanted, and for JSON or a template that the walk merely met and that is nothing of ours.
pub(super) fn read_if(
    file: &File,
    settings: &Arc<Settings>,
    files: &Files,
    is_wanted: impl FnOnce(&str) -> bool,
) -> Result<Option<Manifest>, Failure> {
    let may_be_ours = |text: &str| {
        if file.is_json() && !file.is_terraform() {
            is_binary(text)
                || text.contains("apiVersion")
                || extract::mentions_lists(text)
                || Plan::of(file, text, settings).is_some()
        } else {
            !file.is_template() || extract::mentions_lists(text) || Plan::of(file, text, settings).is_some()
        }
    };
    match files.read_if(file, |text| is_wanted(text) && (file.is_asked_for() || may_be_ours(text))) {
        Ok(source) => Ok(source.map(|source| extract(&source, settings))),
        Err(ReadError::TooLarge) => Ok(Some(too_large(file.clone(), settings))),
        Err(error) => Err(Failure::at(&file.shown, error)),
    }
}

/// Set if a document of the file cannot be read, and cannot bear on placement either.
pub(super) fn skipped(manifest: &Manifest) -> Option<Passed> {
    let (file, is_named) = (manifest.source.file(), manifest.source.file().is_asked_for());
    let reason = match &manifest.unread.iter().find(|unread| !unread.matters(is_named))?.obstacle {
        Obstacle::Template => "it is a template".into(),
        cause => format!("it is not valid YAML ({cause})"),
    };
    Some(Passed { path: file.name(), reason: format!("{reason}, in a part with no taints or tolerations") })
}

pub(super) fn too_large(file: File, settings: &Arc<Settings>) -> Manifest {
    extract::refuse(&Source::new(file, String::new()), ReadError::TooLarge.to_string(), settings)
}

/// A pipe that gives nothing is no clean input.
pub(super) fn empty_pipe(manifest: &Manifest) -> Option<Failure> {
    (manifest.source.file().arrival == Arrival::Piped && holds_nothing(manifest))
        .then(|| Failure("standard input holds no documents; did the command before the pipe fail?".into()))
}

pub(super) fn holds_nothing(manifest: &Manifest) -> bool {
    manifest.documents + manifest.definitions + manifest.unread.len() == 0
}

/// Whether nothing in it is [broken].
pub(crate) fn is_readable(source: &Source) -> bool {
    !is_broken(&extract::read(source, &Arc::default()))
}

/// Whether any of its documents cannot be read, for another reason than being a template.
pub(super) fn is_broken(manifest: &Manifest) -> bool {
    manifest.unread.iter().any(|unread| unread.matters(true) && !unread.is_template())
}

/// A failure for each document that matters and is broken, for the commands that have no findings to say so with.
pub(super) fn broken(manifest: &Manifest) -> impl Iterator<Item = Failure> {
    failures(manifest, manifest.source.file().is_asked_for())
}

pub(super) fn failures(manifest: &Manifest, is_named: bool) -> impl Iterator<Item = Failure> {
    let broken = manifest.unread.iter().filter(move |unread| unread.matters(is_named) && !unread.is_template());
    broken.map(|unread| {
        let place = manifest.source.at(unread.span);
        let language = manifest.language();
        Failure(format!("{place}:{}: not valid {language}: {}", place.region().start.column, unread.obstacle))
    })
}

/// Set if a document of the file that mentions taints or tolerations could not be read.
pub(super) fn passed(manifest: &Manifest) -> Option<Passed> {
    let (source, unread) = (&manifest.source, manifest.relevant_unread().next()?);
    let reason = match &unread.obstacle {
        Obstacle::File(cause) => cause.clone(),
        _ if !extract::mentions_lists(source.text()) => return None,
        Obstacle::Template => "it is a template, of which only the literal parts are read".into(),
        Obstacle::Hcl(cause) => format!("it is not valid HCL: {cause}"),
        Obstacle::Yaml(cause) => format!("it is not valid YAML: {cause}"),
    };
    Some(Passed { path: source.file().name(), reason })
}
