//! A workload with its identity and its place.

use std::sync::Arc;

use crate::extract::{List, Manifest, Object, Workload};
use crate::kube::Resource;
use crate::source::Location;

#[derive(Clone, Copy)]
pub(crate) struct Resident<'a> {
    pub object: &'a Arc<Object>,
    pub workload: &'a Workload,
}

impl<'a> Resident<'a> {
    pub(crate) fn all_of(object: &'a Arc<Object>) -> impl Iterator<Item = Self> {
        object.workloads.iter().map(move |workload| Self { object, workload })
    }

    pub(crate) fn all_in(manifest: &'a Manifest) -> impl Iterator<Item = Self> {
        manifest.objects.iter().flat_map(Self::all_of)
    }

    /// What it is known by in a cluster.
    pub(crate) fn identity(self) -> Option<&'a Resource> {
        self.object.resource.as_ref()
    }

    /// Where a toleration that it lacks would go: its `tolerations` key, or else its kind.
    pub(crate) fn place(self) -> Location {
        self.object.source.at(self.list().map_or(self.object.kind, |list| list.key))
    }

    /// Its own list of tolerations.
    pub(crate) fn list(self) -> Option<&'a List> {
        self.object.list_of(self.workload)
    }
}
