//! A toleration that matches no known taint, and differs from one in a single field. In a whole cluster, one that
//! is near none is advice.

use std::cell::LazyCell;

use super::finding::Safety;
use super::{Finding, Fix, Subject, near_miss, quote};
use crate::clusters::Cluster;
use crate::config::{Judges, Rule, Severity};
use crate::extract::{Entry, List, Slot, Write};
use crate::kube::{Taint, Toleration, TolerationSet, well_known};
use crate::source::Location;
use crate::syntax::yaml::edit::Change;

pub(super) fn check(subject: Subject, cluster: &Cluster, out: &mut Vec<Finding>) {
    if !cluster.has_nodes() || cluster.has_unknown_taints() {
        return;
    }
    for list in subject.object.pod_lists().filter(|list| list.write != Write::Edits) {
        let widest = LazyCell::new(|| list.widest());
        let has = LazyCell::new(|| TolerationSet::new(&widest));
        for (entry, own) in list.tolerations().filter(|(_, own)| !own.key.is_empty()) {
            if cluster.taints_with(&own.key).iter().any(|taint| own.tolerates(taint)) {
                continue;
            }
            let is_meant =
                |slot, taint: &Taint| slot == Slot::Key && cluster.witnesses.are_both_in_use(&own.key, &taint.key);
            let mut near = cluster.taints().iter().filter_map(|taint| Some((difference(&own, taint)?, taint)));
            let Some((slot, taint)) = near.find(|(slot, taint)| !has.tolerates(taint) && !is_meant(*slot, taint))
            else {
                let is_twin = cluster
                    .taints()
                    .iter()
                    .any(|taint| near_miss::is_slip(&own.key, &taint.key) && is_meant(Slot::Key, taint));
                out.extend(idle(subject, cluster, (list, entry), &own).filter(|_| !is_twin));
                continue;
            };
            let Some(place) = cluster.first_place_of(taint) else { continue };
            let finding = near_miss_of(subject, (list, entry, &own), slot, (taint, place));
            out.extend(finding.map(|finding| Finding { cluster: cluster.name.clone(), ..finding }));
        }
    }
}

/// The toleration `own` would match `taint`, which stands at `place`, but for its field `slot`.
fn near_miss_of(
    subject: Subject,
    (list, entry, own): (&List, &Entry, &Toleration),
    slot: Slot,
    (taint, place): (&Taint, Location),
) -> Option<Finding> {
    let field = entry.field(slot).or(entry.field(Slot::Key))?;
    let (how, help) = match slot {
        Slot::Value if own.value.is_empty() => {
            ("it lacks the value of".into(), "add the value, or use operator Exists".into())
        }
        Slot::Effect => ("it has another effect than".into(), format!("use {}", taint.effect)),
        Slot::Key => (format!("{} is one slip from", quote(&own.key)), format!("did you mean {}?", taint.key)),
        _ => (format!("{} is one slip from", quote(&own.value)), format!("did you mean {}?", taint.value)),
    };
    let whence = if place.source == subject.object.source { String::new() } else { format!(", {place}") };
    let fault = format!("has a toleration that matches no known taint: {how} {taint}{whence}");
    let finding =
        subject.on_field(Rule::UnmatchedToleration, (list, entry), field, &fault).label("matches nothing").help(help);
    let fix = Fix::unsafe_edit(format!("Tolerate {taint}"), correction(entry, slot, taint));
    Some(finding.related_at(place, "the taint").fix(fix).remedy(&list.path, vec![Toleration::of(taint)]))
}

/// With no pools: the workspace has just one taint with the key, and the value is missing or a slip.
fn check_values(subject: Subject, cluster: &Cluster, list: &List, out: &mut Vec<Finding>) {
    for (entry, own) in list.tolerations().filter(|_| !cluster.has_nodes() && list.write != Write::Edits) {
        let Some((taint, place)) = cluster.witnesses.only_taint(&own.key) else { continue };
        if !own.tolerates(taint)
            && difference(&own, taint) == Some(Slot::Value)
            && !TolerationSet::new(&list.widest()).tolerates(taint)
        {
            out.extend(near_miss_of(subject, (list, entry, &own), Slot::Value, (taint, place.clone())));
        }
    }
}

/// A slip from a key that the scope uses, or a well-known one, whatever the cluster.
pub(super) fn check_vocabulary(subject: Subject, cluster: &Cluster, out: &mut Vec<Finding>) {
    let witnesses = &cluster.witnesses;
    for list in subject.object.pod_lists() {
        check_values(subject, cluster, list, out);
        for entry in list.entries.iter().filter(|entry| entry.draft.key_error().is_none()) {
            let Some((field, key)) = entry.field(Slot::Key).zip(entry.draft.key.as_ref()) else { continue };
            if well_known::find(key).is_some() || !cluster.taints_with(key).is_empty() || witnesses.is_established(key)
            {
                continue;
            }
            let own = witnesses.vocabulary().map(|(key, known)| (key, known.example.as_ref()));
            let mut near = own
                .chain(well_known::ALL.iter().map(|known| (&known.key, None)))
                .filter(|(meant, _)| *meant != key && near_miss::is_slip(key, meant));
            let Some((meant, example)) = near.next() else { continue };
            let has_both = list.entries.iter().any(|other| other.text(Slot::Key) == meant);
            // A slip for a well-known key may be `misspelt-key`.
            // A list may have a key once for each value, and lack just this one.
            let is_missed = |(taint, _): &(Taint, Location)| {
                entry.text(Slot::Value) == taint.value && !TolerationSet::new(&list.widest()).tolerates(taint)
            };
            let is_meant =
                (has_both || witnesses.are_both_in_use(key, meant)) && !witnesses.taints_with(meant).any(is_missed);
            if is_meant || near_miss::near(key).is_some() {
                continue;
            }
            let fault =
                format!("has a toleration that matches no known taint: {} is one slip from {meant}", quote(key));
            let finding =
                subject.on_field(Rule::UnmatchedToleration, (list, entry), field, &fault).label("matches nothing");
            // It is a slip also where no build shows it: in a branch that is off, or a patch for a remote base.
            let finding = Finding { judges: Judges::Writing, ..finding }
                .rename(&field.value, meant, Some(Safety::Unsafe))
                .remedy(&list.path, vec![Toleration::of_key(meant)]);
            out.push(
                example.into_iter().fold(finding, |finding, place| finding.related_at(place.clone(), "the key in use")),
            );
        }
    }
}

/// Anything may set a well-known taint for a while.
fn idle(subject: Subject, cluster: &Cluster, at: (&List, &Entry), own: &Toleration) -> Option<Finding> {
    if !cluster.is_whole() || well_known::find(&own.key).is_some() || near_miss::near(&own.key).is_some() {
        return None;
    }
    let fault = format!("tolerates {own}, which no node of the cluster has");
    let finding = subject.on_entry(Rule::UnmatchedToleration, at, &fault).at_most(Severity::Info);
    let finding = finding.label("matches nothing").help("remove it, unless something sets that taint later");
    Some(Finding { cluster: cluster.name.clone(), ..finding })
}

/// The one field that keeps `own` from matching `taint`, if that looks like a mistake.
fn difference(own: &Toleration, taint: &Taint) -> Option<Slot> {
    let matches_with = |fixed: Toleration| fixed.tolerates(taint);
    if own.key != taint.key {
        // A slip for a well-known key is `misspelt-key`.
        let is_slip = near_miss::is_slip(&own.key, &taint.key)
            && well_known::find(&own.key).is_none()
            && near_miss::near(&own.key).is_none();
        (is_slip && matches_with(Toleration { key: taint.key.clone(), ..own.clone() })).then_some(Slot::Key)
    } else if matches_with(Toleration { effect: None, ..own.clone() }) {
        Some(Slot::Effect)
    } else {
        let is_slip = own.operator.is_equal() && (own.value.is_empty() || near_miss::is_slip(&own.value, &taint.value));
        (is_slip && matches_with(Toleration { value: taint.value.clone(), ..own.clone() })).then_some(Slot::Value)
    }
}

fn correction(entry: &Entry, slot: Slot, taint: &Taint) -> Option<Change> {
    let value = &entry.field(slot)?.value;
    match slot {
        Slot::Key => value.reword(&taint.key),
        // Seconds go only with NoExecute.
        Slot::Effect => value.reword(taint.effect.name()).filter(|_| entry.field(Slot::Seconds).is_none()),
        _ => value.rewrite(&format!("\"{}\"", taint.value)),
    }
}
