//! Which known name a written one was meant to be.

use std::borrow::Cow;

use super::secrets::without_credentials;

/// Longer text is no attempt at any of our names, and comparing it would be slow.
const MAX_LENGTH: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling<T> {
    Exact(T),
    /// The same word in another letter case or style, such as `NO_SCHEDULE`.
    Restyled(&'static str, T),
    /// A guess at a typo.
    Near(&'static str, T),
    Unknown,
}

impl<T: Copy> Spelling<T> {
    pub(crate) fn of(text: &str, names: &[(&'static str, T)]) -> Self {
        if let Some((_, meaning)) = names.iter().find(|(name, _)| *name == text) {
            return Self::Exact(*meaning);
        }
        match closest(text, names, |(name, _)| name) {
            Some((0, (name, meaning))) => Self::Restyled(name, *meaning),
            Some((_, (name, meaning))) => Self::Near(name, *meaning),
            None => Self::Unknown,
        }
    }

    /// What it means beyond doubt.
    pub(crate) fn certain(self) -> Option<T> {
        match self {
            Self::Exact(meaning) | Self::Restyled(_, meaning) => Some(meaning),
            Self::Near(..) | Self::Unknown => None,
        }
    }

    pub(crate) fn likely(self) -> Option<T> {
        if let Self::Near(_, meaning) = self { Some(meaning) } else { self.certain() }
    }

    /// The name to write instead, and whether that is certain.
    pub(crate) fn correction(self) -> Option<(&'static str, bool)> {
        match self {
            Self::Restyled(name, _) => Some((name, true)),
            Self::Near(name, _) => Some((name, false)),
            Self::Exact(_) | Self::Unknown => None,
        }
    }
}

/// The number of typing errors between two names, letter case and word separators aside.
pub(crate) fn distance(one: &str, other: &str) -> usize {
    let plain = |text: &str| text.replace(['_', '-', ' ', '\t', '\n'], "").to_lowercase();
    if one.len().max(other.len()) > MAX_LENGTH { usize::MAX } else { strsim::osa_distance(&plain(one), &plain(other)) }
}

fn closest<'n, N>(text: &str, names: &'n [N], name: impl Fn(&N) -> &str) -> Option<(usize, &'n N)> {
    let scored = names.iter().map(|candidate| (distance(text, name(candidate)), candidate));
    scored.filter(|(distance, candidate)| *distance <= name(candidate).len() / 3).min_by_key(|(distance, _)| *distance)
}

/// An error message for a name that is none of `names`.
pub(crate) fn unknown(what: &str, text: &str, names: &[&str]) -> String {
    match closest(text, names, |name| name) {
        Some((_, name)) => format!("unknown {what} `{text}`; did you mean `{name}`?"),
        None => format!("unknown {what} `{text}`; expected one of {}", names.join(", ")),
    }
}

/// The meaning of `text`, or a message that suggests the nearest name.
pub(crate) fn look_up<T: Copy>(what: &str, text: &str, names: &[(&str, T)]) -> Result<T, String> {
    let found = names.iter().find(|(name, _)| *name == text).map(|(_, meaning)| *meaning);
    found.ok_or_else(|| unknown(what, text, &names.iter().map(|(name, _)| *name).collect::<Vec<_>>()))
}

/// At most `most` characters of `text`.
pub(crate) fn clip(text: &str, most: usize) -> Cow<'_, str> {
    let text = without_credentials(text);
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text,
    }
}
