//! A pod, or the template of some pods.

use std::borrow::Cow;

use super::List;
use crate::kube::update::JobState;
use crate::kube::{PodSpec, Str, Toleration};
use crate::source::Span;
use crate::syntax::yaml::edit::EditSite;

/// What a pod does for its node, by the folders that it mounts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Duty {
    DevicePlugin,
    Network,
    Storage,
}

impl Duty {
    pub(super) const ALL: [Self; 3] = [Self::DevicePlugin, Self::Network, Self::Storage];

    /// What the path of such a folder holds.
    pub(crate) fn folder(self) -> &'static str {
        match self {
            Self::DevicePlugin => "device-plugins",
            Self::Network => "cni/net.d",
            Self::Storage => "plugins_registry",
        }
    }
}

/// How a workload is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    /// As the whole pod spec of its object.
    #[default]
    Pod,
    /// As a part of an operator's resource.
    Operated,
    /// As a component of Helm values.
    Values,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Workload {
    pub shape: Shape,
    /// Where to point for it, if not at the kind of its object.
    pub head: Option<Span>,
    /// Its tolerations are those that are known and valid.
    pub spec: PodSpec,
    /// The most that it can tolerate once it is mended or filled in, where that is more than `spec` has.
    pub widest: Option<Vec<Toleration>>,
    /// The path of its pod spec.
    pub path: String,
    /// What it is called, if not by its path: `Jenkins agent linux`.
    pub title: Option<Str>,
    /// The key of its list, if that is not `tolerations`.
    pub list_name: Option<Str>,
    /// The address or the name of its cluster, if that is another than the one in which what makes it runs.
    pub server: Option<Str>,
    /// Its tolerations, in its object's lists.
    pub list: Option<usize>,
    /// For each of `spec`'s tolerations, its position in that list's entries. Any further ones come from other lists.
    pub entries: Vec<usize>,
    /// Its pod spec, where a `tolerations` key can be added.
    pub site: Option<EditSite>,
    /// The object's own labels, then its pods'.
    pub labels: [Box<[(Str, Str)]>; 2],
    /// Where it asks for each node label.
    pub selecting: Vec<(Str, Span)>,
    pub prefers_nodes: bool,
    /// Its choice of nodes holds a placeholder, or has a shape of a chart's own.
    pub has_open_selector: bool,
    /// It is a patch, so what it leaves out proves nothing.
    pub is_patch: bool,
    /// It is known only by what is laid over a base that is elsewhere, and that base may have tolerations too.
    pub has_unknown_defaults: bool,
    pub duty: Option<Duty>,
    pub priority_class: Str,
    /// It is a Pod that a controller made.
    pub owner: Option<Str>,
    /// It runs at a step of a Helm or Argo CD release.
    pub is_hook: bool,
    /// It runs for `helm test`.
    pub is_test: bool,
    /// Set for a `batch` Job.
    pub job: Option<JobState>,
}

impl Workload {
    /// The path of its list of tolerations, whether or not it has one.
    pub(crate) fn list_path(&self) -> String {
        super::path::join(&self.path, self.list_name.as_deref().unwrap_or("tolerations"))
    }

    /// Gives it the tolerations of another list too.
    pub(in crate::extract) fn inherit(&mut self, list: &List) {
        if self.widest.is_some() || !list.is_certain() {
            self.widest = Some([&self.widest_spec().tolerations[..], &list.widest()].concat());
        }
        self.spec.tolerations.extend(list.valid());
    }

    /// Has it choose its nodes as `other` does.
    pub(super) fn take_selector(&mut self, other: Self) {
        (self.spec.selector, self.selecting) = (other.spec.selector, other.selecting);
        self.has_open_selector = other.has_open_selector;
    }

    /// Whether nothing unknown or faulty has a say in its tolerations or its selector.
    pub(crate) fn is_fully_known(&self) -> bool {
        self.widest.is_none() && !self.has_open_selector
    }

    /// Its tolerations are not known.
    pub(crate) fn may_tolerate_anything(&mut self) {
        self.widest = Some(vec![Toleration::of_key("")]);
    }

    /// Its pod, with the [widest](Self::widest) tolerations.
    pub(crate) fn widest_spec(&self) -> Cow<'_, PodSpec> {
        let widened = |widest: &Vec<_>| Cow::Owned(PodSpec { tolerations: widest.clone(), ..self.spec.clone() });
        self.widest.as_ref().map_or(Cow::Borrowed(&self.spec), widened)
    }
}
