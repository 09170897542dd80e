//! The object that a rule judges, and the findings that it can make about it.

use std::borrow::Cow;
use std::cell::OnceCell;

use compact_str::format_compact;

use super::wording::{self, clip};
use super::{Context, Finding, policy};
use crate::config::{Rule, Severity};
use crate::extract::{Entry, Field, List, Object, Slot, Trust, Workload};
use crate::kube::admission::Origin;
use crate::kube::node_set::Pool;
use crate::kube::placement::Candidate;
use crate::kube::{Node, PodSpec, Str, Taint, Toleration};
use crate::source::Span;
use crate::syntax::yaml::edit::{self, Edit};

/// A pool that a workload asks for.
pub(crate) struct Reach<'a> {
    pub pool: &'a Pool,
    /// One of its nodes.
    pub node: &'a Node,
    /// Its lasting taints that keep the workload out.
    pub blockers: Vec<&'a Taint>,
}

pub(crate) struct Subject<'a> {
    pub cx: &'a Context<'a>,
    pub object: &'a Object,
    index: usize,
    widest: OnceCell<Cow<'a, PodSpec>>,
    reach: OnceCell<Option<Vec<Reach<'a>>>>,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(cx: &'a Context<'a>, index: usize) -> Self {
        Self { cx, object: &cx.manifest.objects[index], index, widest: OnceCell::new(), reach: OnceCell::new() }
    }

    /// The workload, unless it is a patch, where what is left out proves nothing.
    pub(crate) fn workload(&self) -> Option<&'a Workload> {
        self.object.workload.as_deref().filter(|workload| !workload.is_fragment)
    }

    /// The pod with the most that it can tolerate once it is mended or filled in. A rule that says that a toleration
    /// is missing asks this one, so that it does not repeat what another rule says of a faulty entry.
    pub(crate) fn candidate(&self) -> Option<Candidate<'_>> {
        let workload = self.workload()?;
        let pod = self.widest.get_or_init(|| workload.widest_spec());
        // A RuntimeClass that is not at hand may bring any toleration, though too late for a DaemonSet.
        let is_unknown = |class: &Str| !self.cx.registry().runtime_classes.contains_key(class);
        let is_open = !pod.is_daemon() && pod.runtime_class.as_ref().is_some_and(is_unknown);
        (!is_open).then(|| Candidate::new(pod, self.cx.admit(pod)))
    }

    /// The known pools that the workload asks for; `None` if there are no known nodes, or that cannot be told.
    pub(crate) fn reach(&self) -> Option<&[Reach<'a>]> {
        let survey = || {
            let workload = self.workload().filter(|it| !it.has_open_selector && it.owner.is_none())?;
            let cluster =
                Some(&self.cx.known().cluster).filter(|it| !it.nodes.is_empty() && !workload.spec.is_static)?;
            let candidate = self.candidate().filter(|candidate| !candidate.admitted.is_rejected())?;
            let mut reach: Vec<Reach> = Vec::new();
            for group in cluster.groups(&candidate).iter() {
                let (pool, node) = (&cluster.pools[group.pool], cluster.sample(group));
                if reach.last().is_none_or(|last| !std::ptr::eq(last.pool, pool)) && candidate.selects(node).is_ok() {
                    let blockers = pool.taints.iter().filter(|taint| candidate.is_blocked_by(taint)).collect();
                    reach.push(Reach { pool, node, blockers });
                }
            }
            Some(reach)
        };
        self.reach.get_or_init(survey).as_deref()
    }

    /// The entry that one of the workload's tolerations was written as.
    pub(crate) fn entry(&self, origin: Origin) -> Option<(&'a List, &'a Entry)> {
        let (Origin::Written(at), Some(list)) = (origin, self.object.pod_list()) else { return None };
        Some((list, &list.entries[self.object.workload.as_ref()?.entries[at]]))
    }

    /// A finding whose message is the object's name and then `predicate`.
    pub(crate) fn finding(&self, rule: Rule, span: Span, path: String, predicate: &str) -> Finding {
        let name = match &self.object.resource {
            Some(resource) => resource.to_string(),
            None => format!("`{}`", path.rfind("olerations").map_or(&path[..], |at| &path[..at + "olerations".len()])),
        };
        let finding = Finding::new(rule, span, format!("{} {predicate}", clip(&name, 300))).field(path);
        let (resource, template) = (self.object.resource.clone(), self.object.template.clone());
        Finding { object: Some(self.index), resource, template, ..finding }
    }

    /// A finding about a list as a whole, at `span`.
    pub(crate) fn on_list(&self, rule: Rule, list: &List, span: Span, predicate: &str) -> Finding {
        capped(self.finding(rule, span, list.path.clone(), predicate), list)
    }

    /// A finding about an entry as a whole.
    pub(crate) fn on_entry(&self, rule: Rule, (list, entry): (&List, &Entry), predicate: &str) -> Finding {
        capped(self.finding(rule, entry.head(), list.path_of(entry), predicate), list).subject(entry.text(Slot::Key))
    }

    /// A finding about the value of a field.
    pub(crate) fn on_field(
        &self,
        rule: Rule,
        (list, entry): (&List, &Entry),
        field: &Field,
        predicate: &str,
    ) -> Finding {
        let path = format!("{}.{}", list.path_of(entry), clip(&field.name.text, 80));
        let subject = format_compact!("{}={}", entry.text(Slot::Key), field.value.text);
        capped(self.finding(rule, field.value.span, path, predicate), list).subject(subject)
    }

    /// A finding about something that the workload lacks: on its `tolerations` key, or else on its kind.
    pub(crate) fn on_workload(&self, rule: Rule, predicate: &str) -> Finding {
        let span = self.object.pod_list().map_or(self.object.kind, |list| list.key);
        let pod = self.object.workload.as_ref().map_or("", |workload| &workload.path);
        self.finding(rule, span, format!("{pod}.tolerations"), predicate)
    }

    /// The edit that adds `tolerations` to `list`, or else a list of them to the pod. `None` if a policy forbids one.
    pub(super) fn adding(&self, list: Option<&List>, tolerations: &[Toleration]) -> Option<Edit> {
        let items: Vec<_> = tolerations.iter().map(wording::fields).collect();
        match list {
            _ if tolerations.iter().any(|toleration| policy::forbids(self, toleration)) => None,
            Some(list) => list.site?.append(self.cx.text, &items),
            None => self.workload()?.site?.add_list(self.cx.text, "tolerations", &items),
        }
    }

    /// A finding [on the workload](Self::on_workload), with the YAML to add and a fix that adds it.
    pub(crate) fn lacking(&self, rule: Rule, missing: Vec<Toleration>, predicate: &str) -> Finding {
        let items: Vec<_> = missing.iter().map(wording::fields).collect();
        let list = self.object.pod_list();
        let edit = self.adding(list, &missing).filter(|_| self.object.strays.is_empty());
        let near = list
            .iter()
            .flat_map(|list| &list.entries)
            .find(|entry| missing.iter().any(|wanted| !wanted.key.is_empty() && wanted.key == entry.text(Slot::Key)));
        let title = format!("Tolerate {}", wording::listing(&missing));
        self.on_workload(rule, predicate)
            .label(if list.is_some() { "not tolerated here" } else { "has no tolerations" })
            .related(near.map(Entry::head), "has the key, but another value or effect")
            .help(format!("add to its tolerations:\n{}", edit::block_items(&items, 2, 2).join("\n")))
            .fix(false, title, edit)
            .remedy(missing)
    }
}

fn capped(finding: Finding, list: &List) -> Finding {
    if list.dialect.trust == Trust::Unverified { finding.at_most(Severity::Warning) } else { finding }
}
