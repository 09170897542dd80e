//! A list that replaces another and loses entries. Within one file it sees only the patches of a kustomization;
//! `--render` shows it bases and charts too.

use super::{Context, Finding, Subject, listing};
use crate::config::Rule;
use crate::extract::{List, Object, Target, Write};
use crate::kube::{Toleration, TolerationSet};
use crate::syntax::yaml::Type;

pub(super) fn check(cx: &Context, out: &mut Vec<Finding>) {
    let mut earlier: Vec<(Target, &List)> = Vec::new();
    for (at, object) in cx.manifest.objects.iter().enumerate() {
        let Some(target) = target(object) else { continue };
        for list in object.lists.iter().filter(|list| list.dialect.is_for_pods()) {
            let hits = |(other, its): &mut (Target, &List)| its.path == list.path && other.overlaps(&target);
            let replaced: Vec<_> = earlier.extract_if(.., |it| list.write != Write::Adds && hits(it)).collect();
            let old: Vec<_> = replaced.iter().flat_map(|(_, list)| list.tolerations()).map(|(_, it)| it).collect();
            let finding = losing(&Subject::new(cx, at), list, &old, "an earlier patch");
            out.extend(finding.map(|it| it.related(replaced.last().map(|(_, list)| list.key), "replaced")));
            if list.write != Write::Edits {
                earlier.push((target.clone(), list));
            }
        }
    }
}

fn target(object: &Object) -> Option<Target> {
    Some(object.target.as_ref()?.or_own(object.resource.as_deref()))
}

/// A finding if `list` replaces `old`, the tolerations of `whose`, without saying so, and some are lost.
pub(crate) fn losing(it: &Subject, list: &List, old: &[Toleration], whose: &str) -> Option<Finding> {
    let new = (list.write == Write::Sets && list.whole.ty == Type::List).then(|| list.widest())?;
    let has = TolerationSet::new(&new);
    let lost: Vec<_> = old.iter().filter(|toleration| !has.includes(toleration)).cloned().collect();
    (!lost.is_empty()).then(|| {
        let fault = format!("replaces the whole list of {whose}, so it no longer tolerates {}", listing(&lost));
        let edit = it.adding(Some(list), &lost).filter(|_| lost.iter().all(|toleration| toleration.seconds.is_none()));
        it.on_list(Rule::ReplacedTolerations, list, list.key, &fault)
            .label("replaces, does not add")
            .help("lists of tolerations are never merged: repeat here the entries that you want to keep")
            .fix(false, "Repeat the lost entries", edit)
            .remedy(lost)
    })
}
