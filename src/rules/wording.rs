//! The small pieces that messages are made of.

use std::fmt::Display;

use super::{Finding, Fix, Safety};
use crate::clusters::Cluster;
use crate::extract::Datum;
use crate::kube::{Answer, Relation, Requirement, Selector, Taint, Toleration};
use crate::syntax::spelling::{Spelling, clip};
use crate::syntax::yaml::edit::{self, Fields};

/// The user's text in quotes, cut short if it is long.
pub(crate) fn quote(text: &str) -> String {
    format!("{:?}", clip(text, 80))
}

/// `a`, `a and b`, `a, b, c and 4 more`.
pub(crate) fn listing(items: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 4;
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    let more = items.count();
    let last = if more > 0 { format!("{more} more") } else { shown.pop().unwrap_or_default() };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}

/// The labels of `selector` that no node of `cluster` has; or all, if only their combination is wanting.
pub(super) fn asked(selector: &Selector, cluster: &Cluster) -> String {
    let terms = selector.terms.iter().flatten().flat_map(|term| term.labels.iter().chain(&term.names));
    let all: Vec<_> = selector.labels.iter().chain(terms).collect();
    let is_met =
        |label: &Requirement| cluster.nodes().nodes.iter().any(|node| node.meets([label].into_iter()) != Answer::No);
    let unmet: Vec<_> = all.iter().copied().filter(|label| !is_met(label)).collect();
    if all.is_empty() {
        "a name".into()
    } else {
        clip(&listing(if unmet.is_empty() { &all } else { &unmet }.iter().map(|label| requirement(label))), 300).into()
    }
}

/// `disk=ssd`, or `disk NotIn hdd|tape`.
pub(crate) fn requirement(label: &Requirement) -> String {
    match label.relation {
        Relation::In => format!("{}={}", label.key, label.values.join("|")),
        relation => format!("{} {relation:?} {}", label.key, label.values.join("|")).trim_end().to_owned(),
    }
}

/// The entry of a list that tolerates `taint`, as YAML.
pub(crate) fn toleration_yaml(taint: &Taint) -> String {
    edit::block_items(&[fields(&Toleration::of(taint))], 0, 2).join("\n")
}

/// `a, b or c`.
pub(super) fn choices<T>(names: &[(&str, T)]) -> String {
    let names: Vec<_> = names.iter().map(|(name, _)| *name).collect();
    names.split_last().map(|(last, others)| format!("{} or {last}", others.join(", "))).unwrap_or_default()
}

/// What a timer of `seconds` means, after "evicted".
pub(crate) fn duration(seconds: i64) -> String {
    if seconds <= 0 { "at once".into() } else { format!("after {seconds} s") }
}

/// A toleration as it is written in a manifest, without its seconds.
pub(super) fn fields(toleration: &Toleration) -> Fields {
    let all = [
        ("key", toleration.key.as_str()),
        ("operator", toleration.operator.name().unwrap_or_default()),
        ("value", &toleration.value),
        ("effect", toleration.effect.map_or("", |effect| effect.name())),
    ];
    all.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name, value.to_owned())).collect()
}

impl Finding {
    /// Suggests the name that `written` was meant to be, with a fix; or else all of `names`.
    pub(super) fn suggest<T: Copy>(self, written: &Datum, names: &[(&'static str, T)]) -> Self {
        match Spelling::of(&written.text, names).correction() {
            Some((name, is_certain)) => self.rename(written, name, Some(safety(is_certain))),
            None => self.help(format!("use {}", choices(names))),
        }
    }

    /// Suggests `name` in place of `written`. There is a fix only if its `safety` is given.
    pub(super) fn rename(self, written: &Datum, name: &str, safety: Option<Safety>) -> Self {
        let fix = safety.and_then(|safety| Fix::new(safety, format!("Write {name}"), written.reword(name)));
        self.help(format!("did you mean {name}?")).fix(fix)
    }
}

/// A correction is safe if the name that was meant is certain.
pub(super) fn safety(is_certain: bool) -> Safety {
    if is_certain { Safety::Safe } else { Safety::Unsafe }
}
