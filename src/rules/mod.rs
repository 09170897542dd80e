//! One small file a rule: manifests in, findings out. No I/O, no printing.

mod context;
mod finding;
mod near_miss;
mod subject;
mod wording;

mod blanket_toleration;
mod daemonset_misses_node;
mod daemonset_missing_tolerations;
mod daemonset_on_virtual_node;
mod duplicate_entry;
mod empty_key_needs_exists;
mod eviction_loop;
mod exists_with_value;
pub(crate) mod forbidden_update;
pub(crate) mod inconsistent_tolerations;
mod ineffective_seconds;
mod invalid_effect;
mod invalid_key;
mod invalid_operator;
mod invalid_value;
pub(crate) mod invalid_yaml;
mod legacy_taint;
pub(crate) mod lost_toleration;
mod misplaced_tolerations;
mod misspelt_key;
mod never_matches;
mod not_whitelisted;
pub(crate) mod policy;
mod repeated_key;
pub(crate) mod replaced_tolerations;
mod seconds_without_noexecute;
mod selects_untolerated;
mod startup_taint;
mod toleration_without_selector;
mod unknown_field;
mod unresolved_placeholder;
mod unschedulable;
mod values_shape;
mod wrong_type;

pub(crate) use context::{Context, Known};
pub(crate) use finding::Finding;
pub(crate) use subject::Subject;
pub(crate) use wording::{clip, duration, listing, quote};

use rayon::prelude::*;

use crate::config::Severity;
use crate::extract::BATCH;
use crate::kube::TolerationSet;

type Check = fn(&Subject, &mut Vec<Finding>);

/// The rules that mirror the API server's validation.
const VALIDATION: &[Check] = &[
    invalid_effect::check,
    seconds_without_noexecute::check,
    invalid_operator::check,
    invalid_key::check,
    invalid_value::check,
    empty_key_needs_exists::check,
    exists_with_value::check,
    wrong_type::check,
    unknown_field::check,
    misplaced_tolerations::check,
    duplicate_entry::check,
];

/// The other rules that judge one object. Where several would ask for the same tolerations, the earliest speaks.
const OTHERS: &[Check] = &[
    unresolved_placeholder::check,
    repeated_key::check,
    values_shape::check,
    not_whitelisted::check,
    policy::check,
    blanket_toleration::check,
    ineffective_seconds::check,
    misspelt_key::check,
    daemonset_missing_tolerations::check,
    legacy_taint::check,
    never_matches::check,
    startup_taint::check,
    selects_untolerated::check,
    unschedulable::check,
    inconsistent_tolerations::check,
    daemonset_misses_node::check,
    daemonset_on_virtual_node::check,
    eviction_loop::check,
    toleration_without_selector::check,
];

/// The findings of the enabled rules in one file or stream.
pub(crate) fn check(cx: &Context) -> Vec<Finding> {
    let count = cx.manifest.objects.len();
    let of_object = |at| check_object(&Subject::new(cx, at));
    let mut findings: Vec<_> = if count <= BATCH {
        (0..count).flat_map(of_object).collect()
    } else {
        (0..count).into_par_iter().with_min_len(BATCH).flat_map_iter(of_object).collect()
    };
    invalid_yaml::check(cx, &mut findings);
    replaced_tolerations::check(cx, &mut findings);
    findings.retain(|finding| cx.options.is_enabled(finding.rule));
    findings
}

/// Whether the API server would refuse the object, whichever rules are enabled.
pub(crate) fn is_refused(it: &Subject) -> bool {
    let mut findings = Vec::new();
    VALIDATION.iter().for_each(|check| check(it, &mut findings));
    findings.iter().any(|finding| finding.severity == Severity::Error)
}

/// One fault gives one finding: one whose remedy an earlier rule has asked for already is dropped.
fn check_object(it: &Subject) -> Vec<Finding> {
    let (mut findings, mut asked) = (Vec::new(), Vec::new());
    for check in VALIDATION.iter().chain(OTHERS) {
        let mut found = Vec::new();
        check(it, &mut found);
        if found.is_empty() {
            continue;
        }
        let set = TolerationSet::new(&asked);
        found.retain(|finding| it.cx.options.is_enabled(finding.rule) && !finding.is_ended_by(&set));
        asked.extend(found.iter().flat_map(|finding| finding.remedy.iter().cloned()));
        findings.append(&mut found);
    }
    findings
}
