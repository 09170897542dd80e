//! Whether a file is read at all, and what it says.

use std::sync::Arc;

use super::Skipped;
use crate::config::Settings;
use crate::extract::{self, Facts, Obstacle, Plan};
use crate::source::{Arrival, Failure, File, Files, ReadError, Source, is_binary};

/// `None` for JSON or a template that the walk merely met and that is nothing of ours. `look` is shown the text then.
pub(crate) fn read_if(
    file: &File,
    settings: &Arc<Settings>,
    files: &Files,
    look: impl FnOnce(&str),
) -> Result<Option<Facts>, Failure> {
    let may_be_ours = |text: &str| {
        if file.is_json() && !file.is_terraform() {
            is_binary(text)
                || text.contains("apiVersion")
                || extract::mentions_lists(text)
                || Plan::of(file, text).is_some()
        } else {
            !file.is_template()
                || extract::mentions_lists(text)
                || ["kind: DaemonSet", "nodeSelector:", "nodeAffinity:"].iter().any(|word| text.contains(word))
                || Plan::of(file, text).is_some()
        }
    };
    let is_wanted = |text: &str| {
        let is_wanted = file.is_asked_for() || may_be_ours(text);
        if !is_wanted {
            look(text);
        }
        is_wanted
    };
    match files.read_if(file, is_wanted) {
        Ok(source) => Ok(source.map(|source| extract::read(&source, settings))),
        Err(ReadError::TooLarge) => Ok(Some(too_large(file.clone(), settings))),
        Err(error) => Err(Failure::at(&file.shown, error)),
    }
}

/// Set if a document of the file cannot be read, and cannot bear on placement either.
pub(crate) fn skipped(facts: &Facts, is_named: bool) -> Option<Skipped> {
    let file = facts.source.file();
    let reason = match &facts.unread.iter().find(|unread| !unread.matters(is_named))?.obstacle {
        Obstacle::Template => "it is a template".into(),
        cause => format!("it is not valid YAML ({cause})"),
    };
    Some(Skipped { path: file.name(), reason: format!("{reason}, in a part with no taints or tolerations") })
}

pub(crate) fn too_large(file: File, settings: &Arc<Settings>) -> Facts {
    extract::refuse(&Source::new(file, String::new()), ReadError::TooLarge.to_string(), settings)
}

/// A pipe that gives nothing is no clean input.
pub(crate) const EMPTY_PIPE: &str = "standard input holds no documents; did the command before the pipe fail?";

pub(crate) fn empty_pipe(facts: &Facts) -> Option<Failure> {
    let holds_nothing = facts.documents + facts.definitions + facts.unread.len() == 0;
    (facts.source.file().arrival == Arrival::Piped && holds_nothing).then(|| Failure(EMPTY_PIPE.into()))
}

/// Whether nothing in it is [broken].
pub(crate) fn is_readable(source: &Source) -> bool {
    !is_broken(&extract::read(source, &Arc::default()))
}

/// Whether any of its documents cannot be read, for another reason than being a template.
pub(crate) fn is_broken(facts: &Facts) -> bool {
    facts.unread.iter().any(|unread| unread.matters(true) && !unread.is_template())
}

/// A failure for each document that matters and is broken, for the commands that have no findings to say so with.
pub(crate) fn failures(facts: &Facts, is_named: bool) -> impl Iterator<Item = Failure> {
    let broken = facts.unread.iter().filter(move |unread| unread.matters(is_named) && !unread.is_template());
    broken.map(|unread| {
        let place = facts.source.at(unread.span);
        let language = facts.language();
        Failure(format!("{place}:{}: not valid {language}: {}", place.region().start.column, unread.obstacle))
    })
}

/// Set if a document of the file that mentions taints or tolerations could not be read.
pub(crate) fn unread(facts: &Facts, is_named: bool) -> Option<Skipped> {
    let (source, unread) = (&facts.source, facts.relevant_unread(is_named).next()?);
    let reason = match &unread.obstacle {
        Obstacle::File(cause) => cause.clone(),
        _ if !extract::mentions_lists(source.text()) => return None,
        Obstacle::Template => "it is a template, of which only the literal parts are read".into(),
        Obstacle::Hcl(cause) => format!("it is not valid HCL: {cause}"),
        Obstacle::Yaml(cause) => format!("it is not valid YAML: {cause}"),
    };
    Some(Skipped { path: source.file().name(), reason })
}
