//! Taints written as for `kubectl taint`: `key=value:Effect`, with a final `-` to remove one.

use std::fmt;
use std::str::FromStr;

use super::validation::{SyntaxError, check_key, check_value};
use super::{Effect, Str, Taint};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SpecError {
    #[error("invalid taint spec: write KEY[=VALUE]:EFFECT, with at most one `=` and one `:`")]
    Shape,
    #[error("invalid taint spec: a taint needs an effect, as in KEY[=VALUE]:NoSchedule")]
    NoEffect,
    #[error("invalid taint effect {0:?}: use NoSchedule, PreferNoSchedule or NoExecute")]
    Effect(Str),
    #[error("invalid taint spec: the key {0}")]
    Key(SyntaxError),
    #[error("invalid taint spec: the value {0}")]
    Value(SyntaxError),
    #[error("duplicated taints with the same key and effect: {0}")]
    Duplicate(Taint),
    #[error("cannot both add and remove the taint {0} in one command")]
    AddedAndRemoved(Taint),
    #[error("taint {0:?} not found, so it cannot be removed")]
    NotFound(Str),
}

/// The key, value and effect of a spec, unchecked.
pub(crate) fn split(spec: &str) -> (&str, Option<&str>, Option<&str>) {
    let (pair, effect) = spec.rsplit_once(':').map_or((spec, None), |(pair, effect)| (pair, Some(effect)));
    pair.split_once('=').map_or((pair, None, effect), |(key, value)| (key, Some(value), effect))
}

/// Mirrors kubectl's `parseTaint`, which lets a bare key through.
pub(crate) fn parse(spec: &str) -> Result<(&str, Option<&str>, Option<Effect>), SpecError> {
    let (key, value, effect) = split(spec);
    if spec.matches(':').count() > 1 || value.is_some_and(|value| value.contains('=')) {
        return Err(SpecError::Shape);
    }
    if value.is_some() && effect.is_none() {
        return Err(SpecError::NoEffect);
    }
    let named = |text: &str| Effect::named(text).ok_or_else(|| SpecError::Effect(text.into()));
    let effect = effect.map(named).transpose()?;
    check_value(value.unwrap_or_default()).map_err(SpecError::Value)?;
    check_key(key).map_err(SpecError::Key)?;
    Ok((key, value, effect))
}

impl FromStr for Taint {
    type Err = SpecError;

    fn from_str(spec: &str) -> Result<Self, SpecError> {
        let (key, value, effect) = parse(spec)?;
        Ok(Self { value: value.unwrap_or_default().into(), ..Self::new(key, effect.ok_or(SpecError::NoEffect)?) })
    }
}

/// One argument of `kubectl taint`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TaintChange {
    Add(Taint),
    /// By key and effect; without an effect, every taint with the key.
    Remove(Str, Option<Effect>),
}

impl fmt::Display for TaintChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Add(taint) => taint.fmt(f),
            Self::Remove(key, Some(effect)) => write!(f, "{key}:{effect}-"),
            Self::Remove(key, None) => write!(f, "{key}-"),
        }
    }
}

impl FromStr for TaintChange {
    type Err = SpecError;

    fn from_str(spec: &str) -> Result<Self, SpecError> {
        match spec.strip_suffix('-') {
            Some(spec) => parse(spec).map(|(key, _, effect)| Self::Remove(key.into(), effect)),
            None => spec.parse().map(Self::Add),
        }
    }
}

impl TaintChange {
    fn displaces(&self, taint: &Taint) -> bool {
        match self {
            Self::Add(added) => added.identity() == taint.identity(),
            Self::Remove(key, effect) => *key == taint.key && effect.is_none_or(|effect| effect == taint.effect),
        }
    }
}

/// Refuses what kubectl refuses in one command. `existing` holds the taints of all the nodes that it is run on.
pub(crate) fn check_changes(changes: &[TaintChange], existing: &[&Taint]) -> Result<(), SpecError> {
    for (at, change) in changes.iter().enumerate() {
        let TaintChange::Add(taint) = change else { continue };
        match changes.iter().enumerate().find(|(other_at, other)| *other_at != at && other.displaces(taint)) {
            Some((_, TaintChange::Add(_))) => return Err(SpecError::Duplicate(taint.clone())),
            Some(_) => return Err(SpecError::AddedAndRemoved(taint.clone())),
            None => {}
        }
    }
    changes.iter().try_for_each(|change| match change {
        TaintChange::Remove(key, _) if !existing.iter().any(|taint| change.displaces(taint)) => {
            Err(SpecError::NotFound(key.clone()))
        }
        _ => Ok(()),
    })
}

/// Changes a node's taints as `kubectl taint --overwrite` does.
pub(crate) fn apply(changes: &[TaintChange], taints: &mut Vec<Taint>) {
    for change in changes {
        taints.retain(|taint| !change.displaces(taint));
        if let TaintChange::Add(taint) = change {
            taints.push(taint.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(specs: &[&str]) -> Vec<TaintChange> {
        specs.iter().map(|spec| spec.parse().unwrap()).collect()
    }

    #[test]
    fn refuses_what_kubectl_refuses() {
        for spec in ["k", "k=v", "k=v-", "k:", "a:b:NoSchedule", "a=b=c:NoSchedule", ":NoSchedule", "k:noschedule"] {
            assert!(spec.parse::<TaintChange>().is_err(), "{spec}");
        }
        let check = |specs| check_changes(&changes(specs), &[]);
        assert!(matches!(check(&["k=a:NoExecute", "k=b:NoExecute"]), Err(SpecError::Duplicate(_))));
        assert!(matches!(check(&["k:NoExecute", "k-"]), Err(SpecError::AddedAndRemoved(_))));
        assert!(matches!(check(&["k-"]), Err(SpecError::NotFound(_))));
        assert_eq!(check(&["k=:NoExecute", "k:NoSchedule"]), Ok(()));
    }

    #[test]
    fn removal_ignores_the_value() {
        let mut taints = vec!["k=a:NoExecute".parse().unwrap(), "k=a:NoSchedule".parse().unwrap()];
        apply(&changes(&["k=other:NoExecute-"]), &mut taints);
        assert_eq!(taints, ["k=a:NoSchedule".parse().unwrap()]);
    }
}
