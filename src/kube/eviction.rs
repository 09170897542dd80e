//! When the taint eviction controller deletes a running pod.

use super::{Effect, Taint, Toleration};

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
    let soonest =
        outcomes.min_by_key(|it| (it.after.map_or(i64::MAX, |after| after.max(0)), it.toleration.is_some()))?;
    Some(Eviction { after: soonest.after.and_then(timer), ..soonest })
}

/// The wait that the controller makes of `seconds`. The product wraps round, and a negative one means never.
pub(crate) fn timer(seconds: i64) -> Option<i64> {
    let nanos = seconds.max(0).wrapping_mul(NANOS_PER_SECOND);
    (nanos >= 0).then_some(nanos / NANOS_PER_SECOND)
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
