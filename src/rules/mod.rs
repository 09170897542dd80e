//! One small file a rule, over a file's facts or over a cluster. No text, no I/O.

mod context;
mod finding;
mod near_miss;
mod run;
mod subject;
mod wording;

mod autoscaler_hint;
mod blanket_toleration;
mod daemonset_misses_node;
pub(crate) mod daemonset_missing_tolerations;
mod daemonset_on_virtual_node;
pub(crate) mod dropped_tolerations;
mod duplicate_entry;
mod empty_key_needs_exists;
mod eviction_loop;
mod exists_with_value;
mod forbidden_update;
mod ignored_taints;
mod implicit_taint;
pub(crate) mod inconsistent_tolerations;
mod ineffective_seconds;
mod invalid_effect;
mod invalid_key;
mod invalid_operator;
mod invalid_value;
pub(crate) mod invalid_yaml;
mod legacy_taint;
mod lost_placement;
mod lost_toleration;
mod misplaced_tolerations;
mod misspelt_key;
mod never_matches;
mod not_whitelisted;
mod odd_one_out;
mod policy;
mod refused_taint;
mod repeated_key;
mod repeated_toleration;
pub(crate) mod replaced_tolerations;
mod seconds_without_noexecute;
mod selects_untolerated;
mod shift;
mod startup_taint;
mod toleration_without_selector;
pub(crate) mod unapplied_patch;
pub(crate) mod unjudged;
mod unknown_field;
mod unmatched_toleration;
mod unresolved_placeholder;
mod unschedulable;
mod unused_suppression;
mod values_shape;
mod wrong_type;

use context::WorkloadContext;
pub(crate) use finding::{Finding, Fix, IGNORE_IT, Related, Safety, Sighting};
pub(crate) use run::{
    Update, check_in, check_issue, check_keys, check_removal, check_update, check_written, is_refused,
};
pub(crate) use shift::{Move, Way};
pub(crate) use subject::Subject;
pub(crate) use unjudged::UnjudgedList;
pub(crate) use unused_suppression::{Evidence, check as check_suppressions};
use wording::quote;
pub(crate) use wording::{duration, listing, requirement, toleration_yaml};
