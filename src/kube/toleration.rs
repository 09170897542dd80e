//! Tolerations, and what they match.

use std::fmt;

use foldhash::HashMap;

use super::{Effect, Str, Taint};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    /// Matches like `Equal`, but is stored as written, so updates, duplicates and whitelists tell the two apart.
    #[default]
    Omitted,
    Equal,
    Exists,
    Gt,
    Lt,
}

impl Operator {
    /// The first two need no feature gate.
    pub(crate) const NAMES: &[(&str, Self)] =
        &[("Equal", Self::Equal), ("Exists", Self::Exists), ("Gt", Self::Gt), ("Lt", Self::Lt)];

    pub(crate) fn name(self) -> Option<&'static str> {
        Self::NAMES.iter().find(|(_, operator)| *operator == self).map(|(name, _)| *name)
    }

    pub(crate) fn compares(self) -> bool {
        matches!(self, Self::Gt | Self::Lt)
    }

    pub(crate) fn is_equal(self) -> bool {
        matches!(self, Self::Omitted | Self::Equal)
    }
}

/// A valid toleration. An empty key matches every key, and no effect every effect.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Toleration {
    pub key: Str,
    pub operator: Operator,
    pub value: Str,
    pub effect: Option<Effect>,
    pub seconds: Option<i64>,
}

impl Toleration {
    pub(crate) fn exists(key: &str, effect: Effect) -> Self {
        Self { effect: Some(effect), ..Self::of_key(key) }
    }

    /// Of any value and any effect. An empty `key` makes it one of every taint.
    pub(crate) fn of_key(key: &str) -> Self {
        Self { key: key.into(), operator: Operator::Exists, ..Self::default() }
    }

    /// The usual way to tolerate `taint`.
    pub(crate) fn of(taint: &Taint) -> Self {
        let operator = if taint.value.is_empty() { Operator::Exists } else { Operator::Equal };
        Self { operator, value: taint.value.clone(), ..Self::exists(&taint.key, taint.effect) }
    }

    /// Mirrors `ToleratesTaint`. Seconds play no part.
    pub(crate) fn tolerates(&self, taint: &Taint) -> bool {
        self.effect.is_none_or(|effect| effect == taint.effect)
            && (self.key.is_empty() || self.key == taint.key)
            && self.accepts(&taint.value)
    }

    fn accepts(&self, value: &str) -> bool {
        let numbers = || decimal(value).zip(decimal(&self.value));
        match self.operator {
            Operator::Exists => true,
            Operator::Omitted | Operator::Equal => self.value == value,
            Operator::Gt => numbers().is_some_and(|(taint, own)| taint > own),
            Operator::Lt => numbers().is_some_and(|(taint, own)| taint < own),
        }
    }

    /// Whether this matches every taint that `other` matches.
    pub(crate) fn includes(&self, other: &Self) -> bool {
        self.spans_key_and_effect(other)
            && match other.operator {
                Operator::Omitted | Operator::Equal => self.accepts(&other.value),
                _ if self.operator == Operator::Exists => true,
                Operator::Exists => false,
                Operator::Gt | Operator::Lt => {
                    self.operator == other.operator && (self.value == other.value || self.accepts(&other.value))
                }
            }
    }

    /// Mirrors `isSuperset`, by which admission merges lists and checks a whitelist. Unlike [`Self::includes`] it
    /// compares seconds, and `Equal` does not cover an omitted operator.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        let long_enough = self.seconds.is_none_or(|own| other.seconds.is_some_and(|theirs| theirs <= own));
        let same_value = self.operator.is_equal() && other.operator == Operator::Equal && self.value == other.value;
        self == other
            || self.spans_key_and_effect(other) && long_enough && (self.operator == Operator::Exists || same_value)
    }

    fn spans_key_and_effect(&self, other: &Self) -> bool {
        (self.key.is_empty() || self.key == other.key) && (self.effect.is_none() || self.effect == other.effect)
    }

    /// Everything but the seconds: what `MatchToleration` compares.
    pub(crate) fn identity(&self) -> (&str, Operator, &str, Option<Effect>) {
        (&self.key, self.operator, &self.value, self.effect)
    }
}

/// Close to `kubectl taint` syntax, with `*` for any key.
impl fmt::Display for Toleration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.key.is_empty() { "*" } else { &self.key })?;
        match self.operator {
            Operator::Gt => write!(f, ">{}", self.value)?,
            Operator::Lt => write!(f, "<{}", self.value)?,
            _ if self.value.is_empty() => {}
            _ => write!(f, "={}", self.value)?,
        }
        self.effect.map_or(Ok(()), |effect| write!(f, ":{effect}"))
    }
}

/// The canonical 64-bit integer that `Gt` and `Lt` compare: no plus sign, no leading zero, no `-0`.
pub(super) fn decimal(text: &str) -> Option<i64> {
    text.parse::<i64>().ok().filter(|number| number.to_string() == text)
}

/// A list of tolerations, indexed so that asking once for each entry of a long list stays linear.
pub(crate) struct TolerationSet<'a> {
    list: &'a [Toleration],
    /// The first position of each distinct entry, by key and by the one value that it requires, if any.
    buckets: HashMap<(&'a str, Option<&'a str>), Vec<usize>>,
}

impl<'a> TolerationSet<'a> {
    pub(crate) fn new(list: &'a [Toleration]) -> Self {
        let mut buckets: HashMap<_, Vec<_>> = HashMap::default();
        let mut seen = foldhash::HashSet::default();
        for (at, entry) in list.iter().enumerate().filter(|(_, entry)| seen.insert(*entry)) {
            let value = entry.operator.is_equal().then_some(entry.value.as_str());
            buckets.entry((entry.key.as_str(), value)).or_default().push(at);
        }
        Self { list, buckets }
    }

    /// The position of the first entry that passes `test`, among those that can be as wide as `narrow`.
    pub(crate) fn position(&self, narrow: &Toleration, test: impl Fn(usize, &Toleration) -> bool) -> Option<usize> {
        let key = narrow.key.as_str();
        [("", None), (key, None), (key, Some(narrow.value.as_str()))]
            .iter()
            .filter_map(|bucket| self.buckets.get(bucket)?.iter().copied().find(|&at| test(at, &self.list[at])))
            .min()
    }

    /// Whether the entries match every taint that `other` matches.
    pub(crate) fn includes(&self, other: &Toleration) -> bool {
        let by_one = |other: &Toleration| self.position(other, |_, entry| entry.includes(other)).is_some();
        let with = |effect| Toleration { effect: Some(effect), ..other.clone() };
        by_one(other) || other.effect.is_none() && Effect::NAMES.iter().all(|(_, effect)| by_one(&with(*effect)))
    }

    pub(crate) fn tolerates(&self, taint: &Taint) -> bool {
        self.position(&Toleration::of(taint), |_, entry| entry.tolerates(taint)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(operator: Operator, value: &str) -> Toleration {
        Toleration { key: "k".into(), operator, value: value.into(), ..Toleration::default() }
    }

    #[test]
    fn the_taint_is_the_left_operand_of_a_strict_comparison() {
        let taint = |value: &str| Taint { value: value.into(), ..Taint::new("k", Effect::NoSchedule) };
        assert!(with(Operator::Gt, "900").tolerates(&taint("950")));
        assert!(with(Operator::Lt, "900").tolerates(&taint("800")));
        for value in ["900", "0950", "", "1e3"] {
            assert!(!with(Operator::Gt, "900").tolerates(&taint(value)), "{value}");
        }
    }

    #[test]
    fn equal_includes_an_omitted_operator_but_does_not_cover_it() {
        let (equal, omitted) = (with(Operator::Equal, "v"), with(Operator::Omitted, "v"));
        assert!(equal.includes(&omitted) && omitted.covers(&equal));
        assert!(!equal.covers(&omitted));
    }

    #[test]
    fn one_entry_for_each_effect_includes_an_entry_without_one() {
        let each: Vec<_> = Effect::NAMES.iter().map(|(_, effect)| Toleration::exists("k", *effect)).collect();
        assert!(TolerationSet::new(&each).includes(&with(Operator::Exists, "")));
        assert!(!TolerationSet::new(&each[1..]).includes(&with(Operator::Exists, "")));
    }
}
