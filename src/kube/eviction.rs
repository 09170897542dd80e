//! When the taint eviction controller deletes a running pod.

use super::{Effect, Taint, Toleration, TolerationSet, admission};

const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// The most seconds that fit in a Go `time.Duration`.
pub(crate) const MAX_SECONDS: i64 = i64::MAX / NANOS_PER_SECOND;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Eviction<'a> {
    /// Seconds from when the controller notices the taints; `None` for never.
    pub after: Option<i64>,
    /// The taint that decides.
    pub taint: &'a Taint,
    /// The position of the toleration that decides, if one matches.
    pub toleration: Option<usize>,
}

/// Mirrors `GetMatchingTolerations` and `getMinTolerationTime`: for each `NoExecute` taint only the first matching
/// toleration counts, and across taints the shortest wins. `None` if no taint is `NoExecute`.
pub(crate) fn evict<'a>(
    tolerations: &[Toleration],
    taints: impl IntoIterator<Item = &'a Taint>,
) -> Option<Eviction<'a>> {
    let outcomes = taints.into_iter().filter(|taint| taint.effect == Effect::NoExecute).map(|taint| {
        let toleration = tolerations.iter().position(|toleration| toleration.tolerates(taint));
        let after = toleration.map_or(Some(0), |at| tolerations[at].seconds);
        Eviction { after, taint, toleration }
    });
    let soonest = outcomes
        .min_by_key(|outcome| (outcome.after.map_or(i64::MAX, |after| after.max(0)), outcome.toleration.is_some()))?;
    Some(Eviction { after: soonest.after.and_then(timer), ..soonest })
}

/// The wait that the controller makes of `seconds`. The product wraps round, and a negative one means never.
pub(crate) fn timer(seconds: i64) -> Option<i64> {
    let nanos = seconds.max(0).wrapping_mul(NANOS_PER_SECOND);
    (nanos >= 0).then_some(nanos / NANOS_PER_SECOND)
}

/// What decides how long a pod stays under the `NoExecute` taints that one of its written tolerations matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decider {
    /// The toleration itself, or an earlier one with the same seconds.
    Itself,
    /// The toleration at this position, which matches first.
    Earlier(usize),
    /// The DaemonSet controller, which overwrites the toleration that matches first with one that has no limit.
    Controller,
}

/// The timers of one written list of tolerations.
pub(crate) struct Timers<'a> {
    list: &'a [Toleration],
    set: TolerationSet<'a>,
    is_daemon: bool,
}

impl<'a> Timers<'a> {
    pub(crate) fn new(list: &'a [Toleration], is_daemon: bool) -> Self {
        Self { list, set: TolerationSet::new(list), is_daemon }
    }

    /// Whether the DaemonSet controller puts an entry of its own in the place of the one at `at`.
    pub(crate) fn is_overwritten(&self, at: usize) -> bool {
        self.is_daemon && admission::daemon_tolerations(false).any(|added| added.identity() == self.list[at].identity())
    }

    /// What decides for the toleration at `at`, and after how many seconds the pod then goes; `None` for never.
    pub(crate) fn decide(&self, at: usize) -> (Decider, Option<i64>) {
        let evicting = Toleration { effect: Some(Effect::NoExecute), ..self.list[at].clone() };
        let first = self.set.position(&evicting, |_, other| other.includes(&evicting)).unwrap_or(at);
        if self.is_overwritten(first) {
            return (Decider::Controller, None);
        }
        let seconds = self.list[first].seconds;
        let decider = if seconds == evicting.seconds { Decider::Itself } else { Decider::Earlier(first) };
        (decider, seconds.and_then(timer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_timers_wrap_round() {
        assert_eq!(timer(MAX_SECONDS), Some(MAX_SECONDS));
        assert_eq!(timer(MAX_SECONDS + 1), None);
        assert_eq!(timer(18_446_744_074), Some(0));
        assert_eq!(timer(i64::MAX), None);
        assert_eq!(timer(-5), Some(0));
    }
}
