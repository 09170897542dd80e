//! Which rule is asked about what.

use std::sync::Arc;

use rayon::prelude::*;

use super::finding::Safety;
use super::inconsistent_tolerations::Peers;
use super::shift::Shift;
use super::{Finding, Subject, WorkloadContext};
use crate::build::Issue;
use crate::clusters::{Cluster, Succession, WorkloadRef};
use crate::config::{Settings, Severity};
use crate::extract::{Facts, OBJECTS_PER_TASK, Object};
use crate::source::Source;
use crate::syntax::yaml::edit::Change;

/// The rules that mirror the API server's validation.
const VALIDATION: &[fn(Subject, &mut Vec<Finding>)] = &[
    super::invalid_effect::check,
    super::seconds_without_noexecute::check,
    super::invalid_operator::check,
    super::invalid_key::check,
    super::invalid_value::check,
    super::empty_key_needs_exists::check,
    super::exists_with_value::check,
    super::wrong_type::check,
    super::unknown_field::check,
    super::misplaced_tolerations::check,
    super::duplicate_entry::check,
];

/// The other rules that need only what is written.
const ON_OBJECT: &[fn(Subject, &mut Vec<Finding>)] = &[
    super::unresolved_placeholder::check,
    super::repeated_key::check,
    super::repeated_toleration::check,
    super::values_shape::check,
    super::ineffective_seconds::check,
    super::startup_taint::check_pool,
    super::ignored_taints::check,
    super::autoscaler_hint::check,
    super::refused_taint::check,
    super::implicit_taint::check,
];

/// The rules that judge what is written by the taints that are known.
const ON_KEYS: &[fn(Subject, &Cluster, &mut Vec<Finding>)] = &[
    super::misspelt_key::check,
    super::legacy_taint::check,
    super::never_matches::check,
    super::unmatched_toleration::check_vocabulary,
    super::autoscaler_hint::check_bootstrap,
];

/// The rules that need all of a workload, since they judge what it leaves out too.
const ON_WORKLOAD: &[fn(&WorkloadContext, &mut Vec<Finding>)] = &[
    super::not_whitelisted::check,
    super::policy::check_required,
    super::blanket_toleration::check,
    super::daemonset_missing_tolerations::check,
    super::startup_taint::check,
    super::selects_untolerated::check,
    super::unschedulable::check,
    super::daemonset_misses_node::check,
    super::daemonset_on_virtual_node::check,
    super::eviction_loop::check,
    super::toleration_without_selector::check,
    super::odd_one_out::check,
];

/// The findings in one file or output that hold in any cluster, before triage. If it `is_named`, any document of it
/// must be valid.
pub(crate) fn check_written(facts: &Facts, is_named: bool) -> Vec<Finding> {
    let mut findings = for_each_object(facts, |subject, found| {
        for check in VALIDATION.iter().chain(ON_OBJECT) {
            check(subject, found);
        }
    });
    super::invalid_yaml::check(facts, is_named, &mut findings);
    super::unresolved_placeholder::check_documents(facts, is_named, &mut findings);
    super::replaced_tolerations::check_patches(facts, &mut findings);
    findings.retain(|finding| facts.settings.is_enabled(finding.rule));
    findings
}

/// How the keys of an object are spelt, which the taints of its cluster bear on. It need not reach that cluster.
pub(crate) fn check_keys(subject: Subject, cluster: &Cluster) -> Vec<Finding> {
    let mut findings = Vec::new();
    ON_KEYS.iter().for_each(|check| check(subject, cluster, &mut findings));
    findings
}

/// The findings of the output of a build in one cluster.
pub(crate) fn check_in(output: &Facts, cluster: &Cluster) -> Vec<Finding> {
    let peers = Peers::new(output);
    let mut findings = for_each_object(output, |subject, found| {
        // What declares a release is judged in the build of that release.
        if subject.object.deploys.is_some() {
            return;
        }
        super::unmatched_toleration::check(subject, cluster, found);
        found.extend(check_keys(subject, cluster));
        for workload in WorkloadRef::all_of(subject.object) {
            let context = WorkloadContext::new(workload, subject.settings, cluster);
            super::policy::check_forbidden(&context, found);
            if !context.workload.is_patch {
                ON_WORKLOAD.iter().for_each(|check| check(&context, found));
                super::inconsistent_tolerations::check(&context, &peers, found);
            }
        }
    });
    findings.retain(|finding| output.settings.is_enabled(finding.rule));
    findings
}

/// What the tool of a build has noticed.
pub(crate) fn check_issue(issue: &Issue) -> Option<Finding> {
    match issue {
        Issue::UnreadList(list) => Some(super::dropped_tolerations::check_known(list)),
        Issue::UnappliedPatch(patch) => Some(super::unapplied_patch::check(patch)),
        Issue::MissingPath(path, object) => Some(super::unapplied_patch::check_path(path, object)),
        Issue::Overwritten(_) => None,
        Issue::UndefinedList { object, key, path, home } => {
            Some(super::misplaced_tolerations::check_defined(object, *key, path, home.as_deref()))
        }
        Issue::ReplacedList(replacement) => super::replaced_tolerations::check(replacement),
        Issue::BrokenYaml(place, cause) => Some(super::invalid_yaml::check_string(place.clone(), cause)),
    }
}

fn for_each_object(facts: &Facts, check: impl Fn(Subject, &mut Vec<Finding>) + Sync) -> Vec<Finding> {
    let check_object = |object: &Arc<Object>| {
        let mut found = Vec::new();
        check(Subject { object, settings: &facts.settings }, &mut found);
        for fix in found.iter_mut().filter_map(|finding| finding.fix.as_mut()) {
            if matches!(&fix.change, Change::Replace(edit) if object.is_in_variable(edit.span)) {
                fix.safety = Safety::Unsafe;
            }
        }
        found
    };
    if facts.objects.len() <= OBJECTS_PER_TASK {
        facts.objects.iter().flat_map(check_object).collect()
    } else {
        facts.objects.par_iter().with_min_len(OBJECTS_PER_TASK).flat_map_iter(check_object).collect()
    }
}

/// A workload in a cluster, before and after a change.
pub(crate) struct Update<'a> {
    pub old: (WorkloadRef<'a>, &'a Cluster),
    pub new: (WorkloadRef<'a>, &'a Cluster),
    /// `None` unless both are whole workloads, as they reach the cluster.
    pub succession: Option<&'a Succession>,
    pub settings: &'a Settings,
}

/// What is wrong with it, and where the workload moves. An update that is refused loses no toleration.
pub(crate) fn check_update(Update { old, new, succession, settings }: Update) -> (Vec<Finding>, Shift) {
    let (old, new) = (WorkloadContext::new(old.0, settings, old.1), WorkloadContext::new(new.0, settings, new.1));
    let shift = succession.map(|succession| Shift::of(&old, &new, succession)).unwrap_or_default();
    let refused =
        super::forbidden_update::check(old.workload, &new).filter(|finding| settings.is_enabled(finding.rule));
    let mut findings = super::lost_placement::check(&shift, &new);
    findings.extend(refused.or_else(|| super::lost_toleration::check(&old, &new, &shift)));
    (findings, shift)
}

/// For a component of values that a change takes away with the last tolerations of its `file`.
pub(crate) fn check_removal(
    old: WorkloadRef,
    cluster: &Cluster,
    settings: &Settings,
    file: &Source,
) -> Option<Finding> {
    super::lost_toleration::check_removed(&WorkloadContext::new(old, settings, cluster), file)
}

/// Whether the API server would refuse the object, whichever rules are enabled.
pub(crate) fn is_refused(subject: Subject) -> bool {
    let mut findings = Vec::new();
    for check in VALIDATION {
        check(subject, &mut findings);
    }
    findings.iter().any(|finding| finding.severity == Severity::Error)
}
