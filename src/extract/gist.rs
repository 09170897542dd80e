//! What a text may hold, by the words that follow `kind:` in it. Nothing is parsed, so this errs towards yes.

use std::sync::LazyLock;

use super::Plan;
use super::names::kinds_in;
use crate::config::Settings;
use crate::config::kinds::{self, Row};
use crate::source::File;
use crate::syntax::yaml::Document;

/// Whether it may be a ConfigMap or a Secret, from which Flux takes values and variables.
pub(crate) fn may_hold_data(document: &Document) -> bool {
    document.written_kind().map_or_else(|| kinds_in(document.text).any(is_data), |kind| is_data(Some(kind)))
}

fn is_data(kind: Option<&str>) -> bool {
    kind.is_none_or(|kind| matches!(kind, "ConfigMap" | "Secret"))
}

/// What a file is to the workloads of other files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gist {
    Nothing,
    /// See [`may_hold_data`].
    Data,
    /// It may declare nodes, or have something installed or applied.
    Surroundings,
}

impl Gist {
    pub(crate) fn of(file: &File, text: &str, settings: &Settings) -> Self {
        static BUILT_IN: LazyLock<Vec<&Row>> =
            LazyLock::new(|| kinds::all().filter(|row| row.makes_surroundings()).collect());
        if file.is_terraform() || Plan::of(file, text, settings).is_some() {
            return Self::Surroundings;
        }
        let own = || settings.kinds.iter().filter(|row| row.makes_surroundings());
        let surrounds = |kind: &str| {
            let kind = kind.strip_suffix("List").unwrap_or(kind);
            BUILT_IN.iter().copied().chain(own()).any(|row| row.kinds.iter().any(|own| own == kind))
        };
        let of_kind = |kind: Option<&str>| match kind {
            _ if kind.is_none_or(surrounds) => Self::Surroundings,
            _ if is_data(kind) => Self::Data,
            _ => Self::Nothing,
        };
        // Such a row of the user's needs no kind to hold.
        if own().any(|row| row.kinds.is_empty()) {
            return Self::Surroundings;
        }
        kinds_in(text).map(of_kind).max().unwrap_or(Self::Nothing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_is_found_however_it_is_written() {
        for text in ["kind: Secret", "{\"kind\" :\"Secret\"}", "'kind':\n  'Secret'", "kind: *a", "kind: # a\n Secret"]
        {
            assert!(kinds_in(text).any(is_data), "{text}");
        }
        assert!(!kinds_in("kind: SecretStore\nkinds: Secret\nname: a kind Secret").any(is_data));
    }

    #[test]
    fn our_rows_for_surroundings_name_their_kinds() {
        assert!(kinds::all().filter(|row| row.makes_surroundings()).all(|row| !row.kinds.is_empty()));
    }
}
