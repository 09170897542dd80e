//! A workload with its identity and its place.

use std::borrow::Cow;
use std::sync::Arc;

use crate::extract::{Facts, List, Object, Shape, Workload};
use crate::kube::Resource;
use crate::source::{Arrival, Location, Span};

#[derive(Clone, Copy)]
pub(crate) struct WorkloadRef<'a> {
    pub object: &'a Arc<Object>,
    pub workload: &'a Workload,
}

impl<'a> WorkloadRef<'a> {
    pub(crate) fn all_of(object: &'a Arc<Object>) -> impl Iterator<Item = Self> {
        object.workloads.iter().chain(&object.components).map(move |workload| Self { object, workload })
    }

    pub(crate) fn all_in(facts: &'a Facts) -> impl Iterator<Item = Self> {
        facts.objects.iter().flat_map(Self::all_of)
    }

    /// Those that are no patches.
    pub(crate) fn whole_in(facts: &'a Facts) -> impl Iterator<Item = Self> {
        Self::all_in(facts).filter(|workload_ref| !workload_ref.workload.is_patch)
    }

    /// What its object is known by. A values file is of the kind `Values`, and has its own name or that of its folder.
    pub(crate) fn identity(self) -> Cow<'a, Resource> {
        let of_values = || {
            let path = self.object.source.path();
            let name = path.file_prefix().filter(|name| *name != "values").or_else(|| path.parent()?.file_name());
            let name = name.map(|name| name.to_string_lossy().into());
            Cow::Owned(Resource { kind: "Values".into(), name, ..Resource::default() })
        };
        self.object.resource.as_ref().map_or_else(of_values, Cow::Borrowed)
    }

    /// Its title, or its path within its object, unless it is the whole of that.
    pub(crate) fn component(self) -> Option<&'a str> {
        if let Some(title) = &self.workload.title {
            return Some(title);
        }
        let is_release =
            self.workload.shape == Shape::Values && self.object.source.file().arrival == Arrival::Assembled;
        let path = if is_release { self.workload.path.trim_start_matches("spec.") } else { &self.workload.path };
        (self.workload.shape != Shape::Pod && !path.is_empty()).then_some(path)
    }

    pub(crate) fn head_span(self) -> Span {
        self.workload.head.unwrap_or(self.object.kind)
    }

    /// Where the user has written its start.
    pub(crate) fn head(self) -> Location {
        let source = &self.object.source;
        source.at(self.head_span()).written().unwrap_or_else(|| source.at(self.object.kind).origin())
    }

    /// Where a toleration that it lacks would go: its `tolerations` key, or else its head.
    pub(crate) fn place(self) -> Location {
        self.object.source.at(self.list().map_or(self.head_span(), |list| list.key))
    }

    /// Its own list of tolerations.
    pub(crate) fn list(self) -> Option<&'a List> {
        self.object.list_of(self.workload)
    }
}
