//! The object that a rule judges, and the findings that it can make about it.

use std::sync::Arc;

use compact_str::format_compact;

use super::{Finding, wording};
use crate::clusters::Cluster;
use crate::config::{Policy, Rule, Settings, Severity, Trial};
use crate::extract::{Entry, Field, List, Object, Shape, Slot, Trust};
use crate::kube::{ControlPlane, Resource, Taint, Toleration, keys};
use crate::source::Span;
use crate::syntax::spelling::clip;
use crate::syntax::yaml::edit::Change;
use crate::syntax::yaml::template::has_placeholder;

#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub object: &'a Arc<Object>,
    pub settings: &'a Settings,
}

impl<'a> Subject<'a> {
    /// A finding whose message is the object's name and then `predicate`.
    pub(super) fn finding(self, rule: Rule, span: Span, path: String, predicate: &str) -> Finding {
        let name = match &self.object.resource {
            Some(resource) => resource.to_string(),
            None => format!("`{}`", path.rfind("olerations").map_or(&path[..], |at| &path[..at + "olerations".len()])),
        };
        let finding = Finding::new(rule, self.object.source.at(span), format!("{} {predicate}", clip(&name, 300)));
        Finding { object: Some(self.object.clone()), template: self.object.template.clone(), ..finding.field(path) }
    }

    /// A finding about a list as a whole, on its key.
    pub(super) fn on_list(self, rule: Rule, list: &List, predicate: &str) -> Finding {
        capped(self.finding(rule, list.key, list.path.clone(), predicate), list)
    }

    /// A finding about an entry as a whole.
    pub(super) fn on_entry(self, rule: Rule, (list, entry): (&List, &Entry), predicate: &str) -> Finding {
        capped(self.finding(rule, entry.head(), list.path_of(entry), predicate), list).culprit(entry.text(Slot::Key))
    }

    /// A finding about the value of a field.
    pub(super) fn on_field(
        self,
        rule: Rule,
        (list, entry): (&List, &Entry),
        field: &Field,
        predicate: &str,
    ) -> Finding {
        let path = format!("{}.{}", list.path_of(entry), clip(&field.name.text, 80));
        let culprit = format_compact!("{}={}", entry.text(Slot::Key), field.value.text);
        capped(self.finding(rule, field.value.span, path, predicate), list).culprit(culprit)
    }

    /// Whether its workspace, its group or its namespace shows that it is for OpenShift.
    pub(super) fn is_on_openshift(self, cluster: &Cluster) -> bool {
        cluster.control_plane == ControlPlane::Master && cluster.taints_with(keys::CONTROL_PLANE).is_empty()
            || self.object.resource.as_ref().is_some_and(|resource| {
                resource.group.ends_with("openshift.io") || resource.namespace_or_default().starts_with("openshift")
            })
    }

    /// Whether its labels show that it is one of the add-ons of EKS.
    pub(super) fn is_on_eks(self) -> bool {
        self.object.labels().iter().flatten().any(|(key, _)| key == "eks.amazonaws.com/component")
    }

    /// `taint` as its cluster has it. OpenShift's control plane has the `control-plane` label, but the `master` taint.
    pub(super) fn localised(self, taint: &Taint, cluster: &Cluster) -> Taint {
        let key =
            if taint.key == keys::CONTROL_PLANE && self.is_on_openshift(cluster) { keys::MASTER } else { &taint.key };
        Taint { key: key.into(), ..taint.clone() }
    }

    /// The team's policies that hold for its workloads.
    pub(super) fn policies(self) -> impl Iterator<Item = &'a Policy> {
        self.settings.policies.iter().filter(move |policy| self.is_under(policy))
    }

    pub(crate) fn is_under(self, policy: &Policy) -> bool {
        let Self { object, settings } = self;
        let trial = object.trial(settings);
        let Some(component) = object.components.first().filter(|component| component.shape == Shape::Values) else {
            return object.workloads.len() + object.components.len() > 0 && policy.holds_for(trial);
        };
        let namespace = component.spec.namespace.clone().filter(|name| !has_placeholder(name));
        let is_judged = !policy.may_exempt_unknown(namespace.is_some());
        let release = object.resource.clone().map(|own| Resource { namespace, ..own });
        is_judged && policy.holds_for(Trial { resource: release.as_ref(), ..trial })
    }

    /// Whether a policy would object to `toleration`, so that no rule should ask for it.
    pub(super) fn forbids(self, toleration: &Toleration) -> bool {
        self.policies().flat_map(|policy| &policy.must_not_tolerate).any(|taint| toleration.tolerates(taint))
    }

    /// Adds `tolerations` to `list`, unless a policy forbids one.
    pub(super) fn appending(self, list: &List, tolerations: &[Toleration]) -> Option<Change> {
        if tolerations.iter().any(|toleration| self.forbids(toleration)) {
            return None;
        }
        Some(Change::Append(list.site?, tolerations.iter().map(wording::fields).collect()))
    }
}

fn capped(finding: Finding, list: &List) -> Finding {
    if list.dialect.trust == Trust::Unverified { finding.at_most(Severity::Warning) } else { finding }
}
