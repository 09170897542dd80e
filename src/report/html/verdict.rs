//! Whether a workload runs on a pool, as a cell shows it. Many cells share one verdict.

use foldhash::HashMap;
use serde::Serialize;

use crate::commands::place::{Fit, Placement};
use crate::kube::Node;
use crate::kube::node_set::Pool;
use crate::kube::placement::Refusal;
use crate::report::{inline, standing};
use crate::rules::{Move, Way, duration, requirement};
use crate::source::Location;

/// A sentence, and where what it speaks of is written.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Line {
    text: String,
    place: Option<String>,
}

pub(super) fn line(text: &str, place: Option<&Location>) -> Line {
    let place = place.filter(|place| place.source.file().is_written());
    Line { text: inline(text), place: place.map(|place| inline(&place.to_string())) }
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Verdict {
    /// The class that gives it its look.
    state: &'static str,
    text: String,
    sentence: String,
    /// The key of the label that the pool lacks.
    key: Option<String>,
    /// What a `diff` has found, in a word and in a sentence.
    change: Option<(&'static str, Line)>,
}

impl Verdict {
    /// `node` is one of `pool`.
    pub(super) fn of(placement: &Placement, fit: &Fit, (pool, node): (&Pool, &Node), change: Option<&Move>) -> Self {
        let unmet = fit.refusal.filter(|refusal| refusal.is_by_selector()).and_then(|_| placement.unmet_label(node));
        let why = match (fit.refusal, unmet) {
            (_, Some(label)) => format!("it selects {}", requirement(label)),
            (Some(Refusal::Taint(_)), _) => "it does not tolerate a taint".into(),
            (refusal, _) => refusal.map(|refusal| refusal.to_string()).unwrap_or_default(),
        };
        let (state, text, sentence) = match (fit.refusal, placement.stay(&pool.taints)) {
            (Some(refusal), _) if fit.fitting == 0 => {
                let (state, text) = match refusal {
                    _ if refusal.is_by_selector() => ("unselected", "not selected"),
                    Refusal::Taint(_) => ("blocked", "taint"),
                    _ => ("blocked", "no"),
                };
                (state, text.into(), format!("It does not run here: {why}."))
            }
            (_, Some(seconds)) => (
                "partly",
                format!("for {} s", seconds.max(0)),
                format!("It starts here, and is evicted {}.", duration(seconds)),
            ),
            (Some(_), None) => (
                "partly",
                standing::answer(fit),
                format!("It runs on {} of {} nodes. On the others: {why}.", fit.fitting, fit.total),
            ),
            (None, None) => ("runs", standing::answer(fit), "It runs here.".into()),
        };
        let change = change.map(|change| (word_for(change), line(&changed(change), Some(&change.place))));
        Self { state, text, sentence: inline(&sentence), key: unmet.map(|label| inline(&label.key)), change }
    }
}

#[derive(Default)]
pub(super) struct Verdicts(HashMap<Verdict, usize>);

impl Verdicts {
    pub(super) fn position(&mut self, verdict: Verdict) -> usize {
        let next = self.0.len();
        *self.0.entry(verdict).or_insert(next)
    }

    pub(super) fn into_list(self) -> Vec<Verdict> {
        let mut all = Vec::from_iter(self.0);
        all.sort_by_key(|(_, position)| *position);
        all.into_iter().map(|(verdict, _)| verdict).collect()
    }
}

fn word_for(change: &Move) -> &'static str {
    match change.way {
        _ if change.evicted_after.is_some() => "evicted",
        Way::Gained => "gained",
        Way::Missed(_) => "new gap",
        _ => "lost",
    }
}

fn changed(change: &Move) -> String {
    match (&change.way, change.evicted_after) {
        (Way::Gained, _) => "With this change it gains the pool".into(),
        (way @ Way::Missed(_), _) => format!("It is absent from this new pool, since {way}"),
        (way, Some(after)) => format!("This change evicts it {}, since {way}", duration(after)),
        (way, None) => format!("With this change it loses the pool, since {way}"),
    }
}
