//! A list that replaces another and loses entries. It sees the patches and bases of an overlay, and with `--render`
//! the layers of a chart's values.

use super::finding::Sighting;
use super::{Finding, Fix, Subject, listing};
use crate::build::ReplacedList;
use crate::config::Rule;
use crate::extract::{Facts, List, Write, overwritten};
use crate::kube::{Toleration, TolerationSet};
use crate::syntax::yaml::Type;

/// Compares the patches that stand in one kustomization.
pub(super) fn check_patches(facts: &Facts, out: &mut Vec<Finding>) {
    for (position, list, replaced) in overwritten(facts) {
        let subject = Subject { object: &facts.objects[position], settings: &facts.settings };
        let old: Vec<_> = replaced.iter().flat_map(|list| list.valid()).collect();
        let finding = losing(subject, list, &old, "an earlier patch");
        out.extend(finding.map(|finding| finding.related(replaced.last().map(|list| list.key), "replaced")));
    }
}

/// Judges a list that a build has put in the place of another.
pub(crate) fn check(ReplacedList { facts, object, list, old, whose, rendered }: &ReplacedList) -> Option<Finding> {
    let finding = losing(Subject { object, settings: &facts.settings }, &object.lists[*list], old, whose)?;
    Some(Finding {
        sighting: Some(Sighting { output: facts.clone(), object: rendered.clone(), copy: None }),
        ..finding
    })
}

/// A finding if `list` replaces `old`, the tolerations of `whose`, without saying so, and some are lost.
fn losing(subject: Subject, list: &List, old: &[Toleration], whose: &str) -> Option<Finding> {
    if list.write != Write::Sets || list.whole.ty != Type::List {
        return None;
    }
    let new = list.widest();
    let has = TolerationSet::new(&new);
    let lost: Vec<_> = old.iter().filter(|toleration| !has.includes(toleration)).cloned().collect();
    if lost.is_empty() {
        return None;
    }
    let fault = format!("replaces the whole list of {whose}, so it no longer tolerates {}", listing(&lost));
    let has_timers = lost.iter().any(|toleration| toleration.seconds.is_some());
    let change = if has_timers { None } else { subject.appending(list, &lost) };
    Some(
        subject
            .on_list(Rule::ReplacedTolerations, list, &fault)
            .label("replaces, does not add")
            .help("lists of tolerations are never merged: repeat here the entries that you want to keep")
            .fix(Fix::unsafe_edit("Repeat the lost entries", change))
            .remedy(&list.path, lost),
    )
}
