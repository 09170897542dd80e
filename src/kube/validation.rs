//! What the API server refuses in a toleration or a taint.

use super::toleration::decimal;
use super::{Effect, Operator, Str, Taint, Toleration};

/// Why a key or a value is not well formed. It reads on from "it".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SyntaxError {
    #[error("has more than one `/`")]
    Slashes,
    #[error("has a prefix that is not a lower-case DNS name")]
    Prefix,
    #[error("has a prefix of more than 253 characters")]
    PrefixLength,
    #[error("has no name")]
    Empty,
    #[error("is longer than 63 characters")]
    Length,
    #[error("contains {0:?}")]
    Character(char),
    #[error("does not start and end with a letter or a digit")]
    Ends,
    #[error("is not a plain 64-bit integer")]
    NotInteger,
}

/// Mirrors `IsQualifiedName`.
pub(crate) fn check_key(key: &str) -> Result<(), SyntaxError> {
    let Some((prefix, name)) = key.split_once('/') else { return check_name(key) };
    let is_label = |label: &str| {
        !label.is_empty()
            && !label.starts_with('-')
            && !label.ends_with('-')
            && label.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    if name.contains('/') {
        Err(SyntaxError::Slashes)
    } else if !prefix.split('.').all(is_label) {
        Err(SyntaxError::Prefix)
    } else if prefix.len() > 253 {
        Err(SyntaxError::PrefixLength)
    } else {
        check_name(name)
    }
}

/// Mirrors `IsValidLabelValue`.
pub(crate) fn check_value(value: &str) -> Result<(), SyntaxError> {
    if value.is_empty() { Ok(()) } else { check_name(value) }
}

fn check_name(name: &str) -> Result<(), SyntaxError> {
    const INNER: [char; 3] = ['-', '_', '.'];
    if name.is_empty() {
        Err(SyntaxError::Empty)
    } else if let Some(bad) = name.chars().find(|c| !c.is_ascii_alphanumeric() && !INNER.contains(c)) {
        Err(SyntaxError::Character(bad))
    } else if name.starts_with(INNER) || name.ends_with(INNER) {
        Err(SyntaxError::Ends)
    } else if name.len() > 63 {
        Err(SyntaxError::Length)
    } else {
        Ok(())
    }
}

/// A toleration or a taint before validation. A field is `None` when its content is not known, and no check blames
/// one field for what another may hold.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub key: Option<Str>,
    pub operator: Option<Operator>,
    pub value: Option<Str>,
    pub effect: Option<Option<Effect>>,
    pub seconds: Option<Option<i64>>,
}

impl Draft {
    pub(crate) fn key_error(&self) -> Option<SyntaxError> {
        check_key(self.key.as_ref().filter(|key| !key.is_empty())?).err()
    }

    pub(crate) fn value_error(&self) -> Option<SyntaxError> {
        let value = self.value.as_ref()?;
        match self.operator? {
            Operator::Omitted | Operator::Equal => check_value(value).err(),
            Operator::Gt | Operator::Lt => decimal(value).is_none().then_some(SyntaxError::NotInteger),
            Operator::Exists => None,
        }
    }

    pub(crate) fn lacks_key(&self) -> bool {
        self.key.as_ref().is_some_and(|key| key.is_empty())
    }

    pub(crate) fn empty_key_needs_exists(&self) -> bool {
        self.lacks_key() && self.operator.is_some_and(|operator| operator != Operator::Exists)
    }

    pub(crate) fn exists_with_value(&self) -> bool {
        self.operator == Some(Operator::Exists) && self.value.as_ref().is_some_and(|value| !value.is_empty())
    }

    /// The API comment says that such seconds are ignored; the server refuses them, with an empty effect too.
    pub(crate) fn seconds_without_no_execute(&self) -> bool {
        self.seconds.flatten().is_some() && self.effect.is_some_and(|effect| effect != Some(Effect::NoExecute))
    }

    /// The toleration, if all of it is known and valid.
    pub(crate) fn toleration(&self) -> Option<Toleration> {
        let invalid = self.key_error().or(self.value_error()).is_some()
            || self.empty_key_needs_exists()
            || self.exists_with_value()
            || self.seconds_without_no_execute();
        let toleration = Toleration {
            key: self.key.clone()?,
            operator: self.operator?,
            value: self.value.clone()?,
            effect: self.effect?,
            seconds: self.seconds?,
        };
        (!invalid).then_some(toleration)
    }

    /// The most that this can tolerate once it is mended or filled in.
    pub(crate) fn widest(&self) -> Toleration {
        self.toleration().unwrap_or_else(|| Toleration {
            key: if self.key_error().is_some() { Str::default() } else { self.key.clone().unwrap_or_default() },
            operator: Operator::Exists,
            effect: if self.seconds_without_no_execute() { None } else { self.effect.flatten() },
            ..Toleration::default()
        })
    }

    /// The taint, if all of it is known and valid.
    pub(crate) fn taint(&self) -> Option<Taint> {
        let taint = Taint { key: self.key.clone()?, value: self.value.clone()?, effect: self.effect?? };
        check_key(&taint.key).and(check_value(&taint.value)).ok().map(|()| taint)
    }
}
