//! A well-known key with an effect or a value that it never has. It is silent if the list tolerates the real taint
//! anyway, or a known node has the odd one.

use std::cell::LazyCell;

use super::{Finding, Fix, Subject, listing, quote};
use crate::clusters::Cluster;
use crate::config::Rule;
use crate::extract::Slot;
use crate::kube::{Effect, Taint, Toleration, TolerationSet, keys, well_known};

pub(super) fn check(subject: Subject, cluster: &Cluster, out: &mut Vec<Finding>) {
    for list in subject.object.pod_lists() {
        let widest = LazyCell::new(|| list.widest());
        let has = LazyCell::new(|| TolerationSet::new(&widest));
        for (entry, own) in list.tolerations().filter(|(_, own)| !own.key.is_empty()) {
            let Some(known) = well_known::find(&own.key) else { continue };
            let Some(effects) = &known.effects else { continue };
            let odd_effect = own.effect.filter(|effect| !effects.contains(effect));
            let has_odd_value =
                own.operator.is_equal() && known.values.as_ref().is_some_and(|values| !values.contains(&own.value));
            let value = known.values.iter().flatten().next().cloned().unwrap_or_default();
            let meant =
                effects.iter().filter(|effect| odd_effect.is_some() || own.effect.is_none_or(|own| own == **effect));
            let real: Vec<_> =
                meant.map(|effect| Taint { value: value.clone(), ..Taint::new(&own.key, *effect) }).collect();
            let is_covered =
                |taint: &Taint| has.includes(&Toleration::of(taint)) || !has_odd_value && has.tolerates(taint);
            if odd_effect.is_none() && !has_odd_value
                || real.iter().any(is_covered)
                || cluster.taints_with(&own.key).iter().any(|taint| own.tolerates(taint))
            {
                continue;
            }
            let (slot, oddity, help) = match odd_effect {
                Some(effect) => (Slot::Effect, format!("the effect {effect}"), format!("use {}", listing(effects))),
                None if own.value.is_empty() => (Slot::Key, "an empty value".into(), "use operator Exists".into()),
                None => {
                    (Slot::Value, format!("the value {}", quote(&own.value)), "use operator Exists and no value".into())
                }
            };
            let hides_default = matches!(own.key.as_str(), keys::NOT_READY | keys::UNREACHABLE)
                && own.effect.is_none_or(|effect| effect == Effect::NoExecute);
            let harm = if hides_default { ", yet it displaces the default 300 s" } else { "" };
            let fault =
                format!("tolerates {} with {oddity}, which that taint never has, so it matches nothing{harm}", own.key);
            let Some(field) = entry.field(slot) else { continue };
            let has_one_cure = slot == Slot::Effect && effects.len() == 1 && own.seconds.is_none();
            let change = if has_one_cure { field.value.reword(effects[0].name()) } else { None };
            out.push(
                subject
                    .on_field(Rule::NeverMatches, (list, entry), field, &fault)
                    .label("never matches")
                    .help(help)
                    .fix(Fix::unsafe_edit(format!("Write {}", effects[0]), change))
                    .remedy(&list.path, vec![Toleration::of_key(&own.key)]),
            );
        }
    }
}
