//! Which of the patches in one kustomization write over which.

use foldhash::HashMap;

use super::{Facts, List, Object, Target, Write};
use crate::source::Span;

/// A list's kustomization and path, and what its target asks for.
type Key<'a> = (Span, &'a str, [Option<&'a str>; 6]);

/// Each list of tolerations in an inline patch that takes the place of earlier ones, with those in their order. Two
/// patches are sure to meet if the target of one asks for nothing that the other's does not.
pub(crate) fn overwritten(facts: &Facts) -> Vec<(usize, &List, Vec<&List>)> {
    let target_of = |object: &Object| object.target.as_ref().map(|target| target.or_own(object.resource.as_ref()));
    let targets: Vec<Option<Target>> = facts.objects.iter().map(|object| target_of(object)).collect();
    // The earlier lists; one that has been replaced is taken out.
    let mut standing: Vec<Option<&List>> = Vec::new();
    // Their positions by their own targets, and by every target that is as wide as theirs or wider.
    let (mut by_target, mut by_wider) = (HashMap::<Key, Vec<usize>>::default(), HashMap::<Key, Vec<usize>>::default());
    let mut found = Vec::new();
    for (position, target) in targets.iter().enumerate() {
        let Some(target) = target else { continue };
        for list in facts.objects[position].pod_lists() {
            let key = |conditions| (target.owner, list.path.as_str(), conditions);
            let (own, wider) = (key(target.conditions()), widenings(target.conditions()));
            if list.write != Write::Adds {
                let mut met = by_wider.remove(&own).unwrap_or_default();
                met.extend(wider.iter().filter_map(|conditions| by_target.remove(&key(*conditions))).flatten());
                met.sort_unstable();
                found.push((position, list, met.into_iter().filter_map(|at| standing[at].take()).collect()));
            }
            if list.write != Write::Edits {
                by_target.entry(own).or_default().push(standing.len());
                for conditions in wider {
                    by_wider.entry(key(conditions)).or_default().push(standing.len());
                }
                standing.push(Some(list));
            }
        }
    }
    found
}

/// `conditions`, and all that are left when some of them are dropped.
fn widenings<const N: usize>(conditions: [Option<&str>; N]) -> Vec<[Option<&str>; N]> {
    let mut all = vec![conditions];
    for at in (0..N).filter(|at| conditions[*at].is_some()) {
        for mut wider in all.clone() {
            wider[at] = None;
            all.push(wider);
        }
    }
    all
}
