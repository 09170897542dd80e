//! A key or an annotation that has been retired. OpenShift still sets `master`, which this can tell only from a known
//! node or the object's namespace or group.

use std::cell::LazyCell;

use super::{Finding, Subject};
use crate::config::Rule;
use crate::extract::{Declared, List, Slot, Write};
use crate::kube::{Effect, Operator, Toleration, TolerationSet, well_known};

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    it.object.lists.iter().filter(|list| list.dialect.is_for_pods()).for_each(|list| check_keys(it, list, out));

    let of_nodes = it.object.declares.iter().filter_map(|declared| match declared {
        Declared::AlphaAnnotation(key) => Some(key),
        _ => None,
    });
    for key in it.object.workload.iter().flat_map(|workload| &workload.alpha_annotations).chain(of_nodes) {
        let name = key.text.rsplit('/').next().unwrap_or_default();
        let fault = format!("has the annotation {}, which no longer does anything", key.text);
        let finding = it.finding(Rule::LegacyTaint, key.span, format!("metadata.annotations.{}", key.text), &fault);
        let field = if name == "critical-pod" { "priorityClassName" } else { name };
        out.push(finding.label("ignored").help(format!("use {field} in the spec")));
    }
}

fn check_keys(it: &Subject, list: &List, out: &mut Vec<Finding>) {
    let on_openshift = it.object.resource.as_ref().is_some_and(|resource| {
        resource.group.ends_with("openshift.io")
            || resource.namespace.as_ref().is_some_and(|it| it.starts_with("openshift"))
    });
    let widest = LazyCell::new(|| list.widest());
    let has = LazyCell::new(|| TolerationSet::new(&widest));
    for entry in &list.entries {
        let Some(field) = entry.field(Slot::Key) else { continue };
        let Some(old) = well_known::find(&field.value.text) else { continue };
        let Some(new) = old.successor.as_ref().filter(|_| it.cx.known().taints_with(&old.key).is_empty()) else {
            continue;
        };
        let finding = |fault: &str| it.on_field(Rule::LegacyTaint, (list, entry), field, fault).label("retired");
        let wanted = Toleration::exists(new, Effect::NoSchedule);
        let with = |value: &str| Toleration { operator: Operator::Equal, value: value.into(), ..wanted.clone() };
        if old.gone {
            let finding = finding(&format!("tolerates {}, which Kubernetes no longer sets", old.key));
            out.push(finding.help(format!("remove the entry, or use {new}")));
        } else if !on_openshift
            && matches!(list.write, Write::Sets | Write::Replaces)
            && !["", entry.text(Slot::Value)].into_iter().any(|value| has.includes(&with(value)))
        {
            let edit = it.adding(Some(list), std::slice::from_ref(&wanted));
            out.push(
                finding(&format!("tolerates {} but not {new}, which has taken its place", old.key))
                    .help(format!("tolerate {wanted} too"))
                    .fix(false, format!("Tolerate {wanted}"), edit)
                    .remedy(vec![wanted]),
            );
        }
    }
}
