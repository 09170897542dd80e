//! A workload in a cluster, and the findings that a rule can make about it.

use std::borrow::Cow;
use std::cell::OnceCell;

use foldhash::HashSet;

use super::finding::IGNORE_IT;
use super::{Finding, Fix, Subject, near_miss, wording};
use crate::clusters::{Cluster, WorkloadRef, assumed_tolerations};
use crate::config::{Rule, Settings};
use crate::extract::{Entry, List, Shape, Slot, Workload};
use crate::kube::admission::{self, Admitted, Operation, Origin};
use crate::kube::node_set::Pool;
use crate::kube::placement::Candidate;
use crate::kube::{Answer, Controller, Node, PodSpec, Str, Taint, Toleration};
use crate::source::{Location, Span};
use crate::syntax::spelling::clip;
use crate::syntax::yaml::edit::{self, Change};

/// The label for an entry that [nearly matches](WorkloadContext::entry_with_key_of).
pub(super) const NEARLY: &str = "has the key, but another value or effect";

/// A pool that a workload asks for, or may ask for.
pub(super) struct Reach<'a> {
    pub pool: &'a Pool,
    /// One of its nodes.
    pub node: &'a Node,
    /// Its lasting taints that keep the workload out.
    pub blockers: Vec<&'a Taint>,
    /// It does not depend on a label that is not known.
    pub is_sure: bool,
}

pub(super) struct WorkloadContext<'a> {
    pub subject: Subject<'a>,
    pub workload: &'a Workload,
    pub cluster: &'a Cluster,
    widest: Cow<'a, PodSpec>,
    reach: OnceCell<Option<Vec<Reach<'a>>>>,
}

impl<'a> WorkloadContext<'a> {
    pub(super) fn new(
        WorkloadRef { object, workload }: WorkloadRef<'a>,
        settings: &'a Settings,
        cluster: &'a Cluster,
    ) -> Self {
        let mut widest = workload.widest_spec();
        for (toleration, _) in assumed_tolerations(WorkloadRef { object, workload }, cluster) {
            widest.to_mut().tolerations.push(toleration);
        }
        Self { subject: Subject { object, settings }, workload, cluster, widest, reach: OnceCell::new() }
    }

    pub(super) fn workload_ref(&self) -> WorkloadRef<'a> {
        WorkloadRef { object: self.subject.object, workload: self.workload }
    }

    pub(super) fn head(&self) -> Span {
        self.workload_ref().head_span()
    }

    /// Its pod, with the tolerations that are known and valid.
    pub(super) fn pod(&self) -> &'a PodSpec {
        &self.workload.spec
    }

    pub(super) fn admit(&self, pod: &PodSpec) -> Admitted {
        admission::admit(pod, Operation::Create, &self.subject.settings.features, &self.cluster.registry)
    }

    /// The pod with the most that it can tolerate once it is mended or filled in. A rule that says that a toleration
    /// is missing asks this one, so that it does not repeat what another rule says of a faulty entry.
    pub(super) fn candidate(&self) -> Option<Candidate<'_>> {
        // A RuntimeClass that is not at hand may bring any toleration, though too late for a DaemonSet.
        let is_unknown = |class: &Str| !self.cluster.registry.runtime_classes.contains_key(class);
        let is_open = !self.pod().is_daemon() && self.pod().runtime_class.as_ref().is_some_and(is_unknown);
        (!is_open).then(|| Candidate::new(&self.widest, self.admit(&self.widest)))
    }

    /// The known pools that the workload asks for; `None` if there are no known nodes, or that cannot be told.
    pub(super) fn reach(&self) -> Option<&[Reach<'a>]> {
        self.reach.get_or_init(|| self.survey()).as_deref()
    }

    /// Those of them that it can run on.
    pub(super) fn open_pools(&self) -> impl Iterator<Item = &Reach<'a>> {
        self.reach().into_iter().flatten().filter(|reach| reach.blockers.is_empty())
    }

    /// Its [candidate](Self::candidate), if the scheduler gets to see that.
    pub(super) fn placeable(&self) -> Option<Candidate<'_>> {
        if self.workload.owner.is_some() || self.pod().is_static {
            return None;
        }
        self.candidate().filter(|candidate| !candidate.admitted.is_rejected())
    }

    /// Where it asks for nodes, or else its head.
    pub(super) fn selector_place(&self) -> Location {
        let asking =
            self.workload.selecting.first().and_then(|(_, span)| self.subject.object.source.at(*span).written());
        asking.unwrap_or_else(|| self.workload_ref().head())
    }

    fn survey(&self) -> Option<Vec<Reach<'a>>> {
        if !self.cluster.has_nodes() || self.workload.has_open_selector {
            return None;
        }
        let candidate = self.placeable()?;
        let nodes = self.cluster.nodes();
        let mut reach: Vec<Reach> = Vec::new();
        for group in nodes.groups(&candidate).iter() {
            let (pool, node) = (&nodes.pools[group.pool], nodes.sample(group));
            if reach.last().is_none_or(|last| !std::ptr::eq(last.pool, pool))
                && let Ok(answer) = candidate.selects(node)
            {
                let blockers = pool.taints.iter().filter(|taint| candidate.is_blocked_by(taint)).collect();
                reach.push(Reach { pool, node, blockers, is_sure: answer == Answer::Yes });
            }
        }
        Some(reach)
    }

    /// The entry that one of the workload's tolerations was written as.
    pub(super) fn entry(&self, origin: Origin) -> Option<(&'a List, &'a Entry)> {
        let (Origin::Written(at), Some(list)) = (origin, self.workload_ref().list()) else { return None };
        Some((list, &list.entries[*self.workload.entries.get(at)?]))
    }

    /// A finding about something that the workload lacks, at its place.
    pub(super) fn finding(&self, rule: Rule, predicate: &str) -> Finding {
        let finding =
            self.subject.finding(rule, self.workload_ref().place().span, self.workload.list_path(), predicate);
        let name = match (&self.subject.object.resource, self.workload_ref().component()) {
            (Some(_), None) => return finding,
            (Some(resource), Some(path)) => format!("{resource} ({path})"),
            (None, Some(path)) => format!("{} ({path})", self.workload_ref().identity()),
            (None, None) => self.workload_ref().identity().to_string(),
        };
        Finding { message: format!("{} {predicate}", clip(&name, 300)), ..finding }
    }

    /// Whether its chart may give it tolerations by default that are not known.
    pub(super) fn may_have_default_tolerations(&self) -> bool {
        self.workload.has_unknown_defaults || self.is_of_unknown_kind() && self.pod().tolerations.is_empty()
    }

    /// Whether it may as well be a DaemonSet as not.
    pub(super) fn is_of_unknown_kind(&self) -> bool {
        self.pod().controller == Controller::Unknown
    }

    /// The same, with the YAML to add and a fix that adds it.
    pub(super) fn lacking(&self, rule: Rule, missing: Vec<Toleration>, predicate: &str) -> Finding {
        let list = self.workload_ref().list();
        let items: Vec<_> = missing.iter().map(wording::fields).collect();
        let finding = self
            .finding(rule, predicate)
            .label(if list.is_some() { "not tolerated here" } else { "has no tolerations" })
            .related(self.entry_with_key_of(&missing).map(Entry::head), NEARLY)
            .help(format!("add to its tolerations:\n{}", edit::block_items(&items, 2, 2).join("\n")))
            .fix(Fix::unsafe_edit(format!("Tolerate {}", wording::listing(&missing)), self.adding(&missing)))
            .remedy(self.workload.list_path(), missing);
        if self.workload.has_unknown_defaults && list.is_none() {
            finding.assuming("The base that is not read does not tolerate it either.".into(), IGNORE_IT)
        } else if self.workload.shape == Shape::Values
            && self.workload.title.is_none()
            && list.is_none_or(|list| list.entries.is_empty())
        {
            finding.assuming(
                "The chart does not tolerate it by default.".into(),
                "describe the chart under `known-charts:`",
            )
        } else if self.may_have_default_tolerations() && self.workload.shape == Shape::Operated {
            finding.assuming("What makes its pods does not tolerate it by default.".into(), IGNORE_IT)
        } else {
            finding
        }
    }

    /// Adds to `finding` the place where `pool` gets `taint`.
    pub(super) fn with_taint(&self, finding: Finding, pool: &Pool, taint: &Taint) -> Finding {
        let declared = &self.cluster.declared()[pool.nodes[0]];
        let place = declared.place_of(taint);
        let is_apart = place.source != declared.place.source;
        let finding = Finding { cluster: self.cluster.name.clone(), ..finding }.related_at(place, "the taint");
        let finding = match declared.may_be_absent {
            true => finding.assuming(format!("Some environment has {pool}."), "give its variables with `var-files:`"),
            false => finding,
        };
        if is_apart { finding.related_at(declared.place.clone(), "the pool") } else { finding }
    }

    /// The same for the taints that keep the workload out of some pools, once for each file.
    pub(super) fn with_taints(&self, mut finding: Finding, reaches: Vec<&Reach>) -> Finding {
        let mut files = HashSet::default();
        for Reach { pool, blockers, .. } in reaches {
            if let Some(taint) = blockers.first()
                && files.insert(self.cluster.place_of(pool, taint).source)
            {
                finding = self.with_taint(finding, pool, taint);
            }
        }
        finding
    }

    /// Adds to `finding` a pool from each file that declares its cluster.
    pub(super) fn with_pools(&self, finding: Finding) -> Finding {
        let mut files = HashSet::default();
        let firsts = self.cluster.declared().iter().filter(|pool| files.insert(&pool.place.source));
        let finding = Finding { cluster: self.cluster.name.clone(), ..finding };
        firsts.fold(finding, |finding, pool| finding.related_at(pool.place.clone(), "a pool of the cluster"))
    }

    /// An entry that was perhaps meant to be one of `missing`.
    pub(super) fn entry_with_key_of(&self, missing: &[Toleration]) -> Option<&'a Entry> {
        let has_key =
            |entry: &&Entry| missing.iter().any(|wanted| !wanted.key.is_empty() && wanted.key == entry.text(Slot::Key));
        self.workload_ref().list()?.entries.iter().find(has_key)
    }

    /// An entry whose key is a slip for `key`.
    pub(super) fn entry_one_slip_from(&self, key: &str) -> Option<&'a Entry> {
        self.workload_ref().list()?.entries.iter().find(|entry| near_miss::is_slip(entry.text(Slot::Key), key))
    }

    /// `None` if a misplaced list should be moved instead, or a policy forbids one of them.
    fn adding(&self, tolerations: &[Toleration]) -> Option<Change> {
        if !self.subject.object.strays.is_empty() || tolerations.iter().any(|wanted| self.subject.forbids(wanted)) {
            return None;
        }
        match self.workload_ref().list() {
            // A new list would take the place of the one that is not known.
            None if self.workload.has_unknown_defaults => None,
            Some(list) => self.subject.appending(list, tolerations),
            None => Some(Change::AddList(
                self.workload.site?,
                "tolerations",
                tolerations.iter().map(wording::fields).collect(),
            )),
        }
    }
}
