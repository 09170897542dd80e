//! One file of a snapshot, or one stream that was made of some.

use std::collections::HashSet;
use std::sync::Arc;

use super::Setup;
use crate::deploy::releases::{Advice, Release, Route, Seen};
use crate::deploy::terraform::ModuleCode;
use crate::extract::{Manifest, Object};
use crate::model::Resident;
use crate::rules::Completeness;
use crate::source::Span;

/// A file that has something to judge.
#[derive(Clone)]
pub(super) struct Input {
    pub manifest: Arc<Manifest>,
    pub setup: Arc<Setup>,
    pub completeness: Completeness,
    /// Those of its objects that are judged as Flux, Argo CD or a post-renderer leaves them.
    pub superseded: HashSet<Span>,
    /// Terraform or Helmfile reads it, and fills in its placeholders.
    pub is_filled_in: bool,
    /// Set if it is what a release, Flux or Argo CD makes of other files.
    pub making: Option<Arc<Making>>,
    /// Set if Terraform has a part in it.
    pub code: Option<ModuleCode>,
}

#[derive(Clone)]
pub(super) struct Making {
    pub route: Route,
    pub release: Option<Arc<Release>>,
    pub seen: Seen,
    pub advice: Vec<Advice>,
    /// Rendering its release does not show it.
    pub is_of_absent_chart: bool,
}

impl Input {
    pub(super) fn new(manifest: impl Into<Arc<Manifest>>, setup: Arc<Setup>) -> Self {
        let (manifest, completeness) = (manifest.into(), Completeness::Complete);
        Self {
            manifest,
            setup,
            completeness,
            superseded: HashSet::new(),
            is_filled_in: false,
            making: None,
            code: None,
        }
    }

    pub(super) fn completeness_of(&self, object: &Object) -> Completeness {
        if self.superseded.contains(&object.span) { Completeness::Superseded } else { self.completeness }
    }

    /// The workloads that are no patches, and are not judged elsewhere.
    pub(super) fn residents(&self) -> impl Iterator<Item = Resident<'_>> {
        Resident::whole_in(&self.manifest).filter(|resident| !self.superseded.contains(&resident.object.span))
    }

    pub(super) fn seen(&self) -> Option<Seen> {
        self.making.as_ref().map(|making| making.seen)
    }

    pub(super) fn route(&self) -> Option<&Route> {
        self.making.as_ref().map(|making| &making.route)
    }

    pub(super) fn release(&self) -> Option<&Arc<Release>> {
        self.making.as_ref()?.release.as_ref()
    }
}
