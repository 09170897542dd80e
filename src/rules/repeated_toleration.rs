//! The same toleration twice in a list that somebody wrote. Where a kind forbids that, it is `duplicate-entry`.

use foldhash::HashMap;

use super::{Finding, Subject};
use crate::config::Rule;
use crate::extract::{Entry, List, Slot};
use crate::kube::{Operator, Toleration};
use crate::source::Arrival;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for list in subject.object.pod_lists().filter(|list| !list.dialect.unique && is_written(subject, list)) {
        let mut seen = HashMap::default();
        for (entry, toleration) in list.tolerations().filter(|(entry, _)| has_only_usual_fields(entry)) {
            let operator = if toleration.operator == Operator::Omitted { Operator::Equal } else { toleration.operator };
            let (first_index, first) =
                *seen.entry(Toleration { operator, ..toleration.clone() }).or_insert((entry.index, entry.head()));
            if first_index != entry.index {
                let fault = format!("has the toleration {toleration} twice");
                let finding = subject.on_entry(Rule::RepeatedToleration, (list, entry), &fault).label("the same again");
                out.push(
                    finding
                        .related(Some(first), "first here")
                        .help("remove it, or change it to the taint that was meant"),
                );
            }
        }
    }
}

/// A chart may append the user's list to its own, and a controller adds to that of its pods.
fn is_written(subject: Subject, list: &List) -> bool {
    let object = subject.object;
    let is_rendered = object.template.is_some() || object.source.file().arrival == Arrival::Rendered;
    !is_rendered && object.workload_of(list).is_none_or(|workload| workload.owner.is_none())
}

/// Any other field may be what tells two entries apart.
fn has_only_usual_fields(entry: &Entry) -> bool {
    !entry.fields.is_empty()
        && entry.fields.iter().all(|field| field.slot.certain().is_some_and(|slot| slot != Slot::Extra))
}
