//! The pools that a workload gains and loses by a change to it or to its cluster. Taints that come and go do not count.

use std::fmt;
use std::sync::Arc;

use super::{WorkloadContext, listing};
use crate::clusters::{Cluster, Succession};
use crate::extract::DeclaredNode;
use crate::kube::placement::Candidate;
use crate::kube::{ANY_LABEL, Answer, Str, Taint, eviction, well_known};
use crate::source::{Location, Source, Span, trimmed_lines};

#[derive(Clone, Debug, Default)]
pub(crate) struct Shift {
    pub moves: Vec<Move>,
    /// It had a pool, and has none of the known ones left.
    pub is_stranded: bool,
    /// Some pools would take it if they had the label of the pool that it loses. Their labels are not all known.
    pub(super) has_doubtful_pools: bool,
}

/// What changes for a workload on one pool, or on some of its nodes.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub pool: Str,
    /// For a declared pool, that one's name.
    pub nodes: Vec<Str>,
    pub way: Way,
    /// How long a running pod stays, if a new taint evicts it.
    pub evicted_after: Option<i64>,
    /// The line that has changed, as far as that can be told.
    pub place: Location,
    /// The workload asks for these nodes, whatever their unknown labels are.
    pub(super) is_sure: bool,
    /// One of the nodes, as it is now or was last.
    pub(super) sample: Arc<DeclaredNode>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Gained,
    /// These taints keep it out now.
    Blocked(Vec<Taint>),
    /// A label or its selector has changed.
    Unselected,
    /// The pool is no longer there.
    Gone,
    /// It still fits, but tolerates this new taint only for a time.
    Timed(Taint),
    /// The pool is new, and these taints keep it out.
    Missed(Vec<Taint>),
}

impl Move {
    pub(crate) fn is_loss(&self) -> bool {
        matches!(self.way, Way::Blocked(_) | Way::Unselected | Way::Gone)
    }

    /// The file that had the pool, if that is gone.
    pub(crate) fn removed_from(&self) -> Option<&Source> {
        (self.way == Way::Gone).then_some(&self.sample.place.source)
    }

    /// `pool a`, or `node b`, or `nodes c and d`.
    pub(crate) fn target(&self) -> String {
        match (&self.sample.node.launch, &self.nodes[..]) {
            (Some(_), _) => format!("pool {}", self.pool),
            (None, [only]) => format!("node {only}"),
            (None, several) => format!("nodes {}", listing(several)),
        }
    }
}

/// The reason, of which the workload is the subject.
impl fmt::Display for Way {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gained => f.write_str("it fits now"),
            Self::Blocked(taints) | Self::Missed(taints) => write!(f, "it does not tolerate {}", listing(taints)),
            Self::Unselected => f.write_str("the labels and its selector no longer match"),
            Self::Gone => f.write_str("that is removed"),
            Self::Timed(taint) => write!(f, "it tolerates {taint} only for so long"),
        }
    }
}

/// How a pod stands on some nodes that it asks for, or may ask for.
struct Standing<'c> {
    is_sure: bool,
    has_unknown_labels: bool,
    blockers: Vec<&'c Taint>,
    eviction: Option<(i64, &'c Taint)>,
}

/// The standing of a pod on each node of a cluster.
struct Standings<'c> {
    of_groups: Vec<Standing<'c>>,
    group_of: Vec<Option<usize>>,
}

impl<'c> Standings<'c> {
    fn of(candidate: &Candidate, cluster: &'c Cluster) -> Self {
        let known = cluster.nodes();
        let mut all = Self { of_groups: Vec::new(), group_of: vec![None; known.nodes.len()] };
        for group in known.groups(candidate).iter() {
            let node = known.sample(group);
            let Ok(answer) = candidate.selects(node) else { continue };
            let lasting = || node.taints.iter().filter(|taint| !well_known::is_passing(taint));
            let eviction = eviction::evict(&candidate.admitted.tolerations.list, lasting());
            for &at in &group.nodes {
                all.group_of[at] = Some(all.of_groups.len());
            }
            all.of_groups.push(Standing {
                is_sure: answer == Answer::Yes || candidate.pod.selector.names_pool_of(node),
                has_unknown_labels: node.open_labels.contains_key(ANY_LABEL),
                blockers: lasting().filter(|taint| candidate.is_blocked_by(taint)).collect(),
                eviction: eviction.and_then(|eviction| Some((eviction.after?, eviction.taint))),
            });
        }
        all
    }

    fn on(&self, node: Option<usize>) -> Option<&Standing<'c>> {
        Some(&self.of_groups[self.group_of[node?]?])
    }

    fn open_on(&self, node: Option<usize>) -> Option<&Standing<'c>> {
        self.on(node).filter(|standing| standing.blockers.is_empty())
    }
}

impl Shift {
    /// What is not known counts against a move: a loss is from the least that it tolerated to the most that it may.
    pub(super) fn of<'a>(old: &WorkloadContext<'a>, new: &WorkloadContext<'a>, succession: &Succession) -> Self {
        let (Some(old_most), Some(new_most)) = (old.placeable(), new.placeable()) else { return Self::default() };
        let [old_least, new_least] = [old, new].map(|side| Candidate::new(side.pod(), side.admit(side.pod())));
        // Nodes that the user has only now given are not new.
        let is_first_sight = !old.cluster.has_nodes() && new.cluster.is_whole();
        if is_first_sight || succession.is_unchanged && old_least.is_like(&new_least) {
            return Self::default();
        }
        let (was, is) = (Standings::of(&old_least, old.cluster), Standings::of(&new_most, new.cluster));
        let (at_most, at_least) = (Standings::of(&old_most, old.cluster), Standings::of(&new_least, new.cluster));
        let is_open = old.workload.has_open_selector || new.workload.has_open_selector;
        let (mut shift, sides) = (Self::default(), Sides { old, new });
        for &(before, after) in &succession.pairs {
            let (way, standing) = match (was.open_on(before), is.on(after)) {
                (Some(then), None) => (if after.is_some() { Way::Unselected } else { Way::Gone }, then),
                (Some(_), Some(now)) if !now.blockers.is_empty() => (Way::Blocked(owned(&now.blockers)), now),
                (Some(Standing { eviction: None, .. }), Some(now @ Standing { eviction: Some((_, taint)), .. }))
                    if sides.is_new(taint, before) =>
                {
                    (Way::Timed(Taint::clone(taint)), now)
                }
                (None, Some(now)) if at_most.open_on(before).is_none() && at_least.open_on(after).is_some() => {
                    (Way::Gained, now)
                }
                (None, Some(now)) if before.is_none() && !now.blockers.is_empty() && new.pod().is_daemon() => {
                    let was_missed = |&(gone, next): &(_, Option<_>)| {
                        next.is_none() && was.on(gone).is_some_and(|then| then.blockers == now.blockers)
                    };
                    // A pool that has only been given another name was missed before.
                    if succession.pairs.iter().any(was_missed) {
                        continue;
                    }
                    (Way::Missed(owned(&now.blockers)), now)
                }
                _ => continue,
            };
            // Whatever else a selector asks for, a taint keeps it off the pool that its known part names.
            let holds = |one: &Move| {
                !is_open || matches!(one.way, Way::Blocked(_)) && new.pod().selector.names_pool_of(&one.sample.node)
            };
            if let Some(one) = sides.moved(way, standing, (before, after)).filter(holds) {
                shift.add(one);
            }
        }
        let loses_named_pool = shift.moves.iter().any(|one| one.is_loss() && one.is_sure)
            && !shift.moves.iter().any(|one| one.way == Way::Gained)
            && old_least.is_like(&new_least);
        let (doubtful, open): (Vec<_>, Vec<_>) = (is.of_groups.iter().filter(|standing| standing.blockers.is_empty()))
            .partition(|standing| loses_named_pool && standing.has_unknown_labels && !standing.is_sure);
        shift.is_stranded = open.is_empty() && shift.moves.iter().any(Move::is_loss);
        shift.has_doubtful_pools = shift.is_stranded && !doubtful.is_empty();
        shift
    }

    fn add(&mut self, mut new: Move) {
        let is_like = |other: &&mut Move| {
            (&other.pool, &other.way, other.evicted_after) == (&new.pool, &new.way, new.evicted_after)
        };
        match self.moves.iter_mut().find(is_like) {
            Some(other) => other.nodes.append(&mut new.nodes),
            None => self.moves.push(new),
        }
    }
}

fn owned(taints: &[&Taint]) -> Vec<Taint> {
    taints.iter().copied().cloned().collect()
}

struct Sides<'t, 'a> {
    old: &'t WorkloadContext<'a>,
    new: &'t WorkloadContext<'a>,
}

impl Sides<'_, '_> {
    fn is_new(&self, taint: &Taint, before: Option<usize>) -> bool {
        before.is_none_or(|at| !self.old.cluster.nodes().nodes[at].taints.contains(taint))
    }

    /// The line of `pool` that gives another value to a label that the workload asks for. Labels keep no places.
    fn changed_label(&self, pool: &DeclaredNode, before: Option<usize>) -> Option<Location> {
        let (was, start) = (&self.old.cluster.nodes().nodes[before?].labels, pool.place.origin());
        let mut asked =
            self.new.pod().selector.requirements().filter_map(|wanted| pool.node.labels.get_key_value(&wanted.key));
        let (key, value) = asked.find(|(key, value)| was.get(*key) != Some(value))?;
        let text = start.source.text();
        let line = trimmed_lines(&text[start.span.start as usize..])
            .find(|line| line.contains(key.as_str()) && line.contains(value.as_str()))?;
        Some(start.source.at(Span::of(line.trim(), text)))
    }

    /// `None` for a pool that may not exist.
    fn moved(&self, way: Way, standing: &Standing, (before, after): (Option<usize>, Option<usize>)) -> Option<Move> {
        let (cluster, at) = after.map(|at| (self.new.cluster, at)).or(before.map(|at| (self.old.cluster, at)))?;
        let sample = Some(cluster.declared()[at].clone()).filter(|pool| !pool.may_be_absent)?;
        let is_same_selector = self.old.pod().selector == self.new.pod().selector;
        let place = match &way {
            Way::Blocked(taints) | Way::Missed(taints) => {
                taints.iter().find(|taint| self.is_new(taint, before)).map(|taint| sample.place_of(taint))
            }
            Way::Timed(taint) => Some(sample.place_of(taint)),
            Way::Unselected if is_same_selector => {
                Some(self.changed_label(&sample, before).unwrap_or(sample.place.clone()))
            }
            Way::Unselected | Way::Gone => Some(self.new.selector_place()),
            Way::Gained => (before.map(|at| &self.old.cluster.nodes().nodes[at]) != Some(&sample.node))
                .then(|| sample.place.clone()),
        };
        let evicts =
            |(_, taint): &(i64, &Taint)| matches!(way, Way::Blocked(_) | Way::Timed(_)) && self.is_new(taint, before);
        // A node that gets a taint leaves its pool, which is the one that people know.
        let pool = before.map_or_else(|| cluster.nodes().pool_of(at), |at| self.old.cluster.nodes().pool_of(at));
        Some(Move {
            pool: pool.name.clone(),
            nodes: vec![sample.node.name.clone()],
            evicted_after: standing.eviction.filter(evicts).map(|(after, _)| after),
            place: place.unwrap_or_else(|| self.new.workload_ref().place()).origin(),
            is_sure: standing.is_sure,
            way,
            sample,
        })
    }
}
