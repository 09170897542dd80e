//! All that one file or stream says about taints and tolerations.

use std::sync::Arc;

use compact_str::CompactString as Str;

use super::{Declared, Object, Plan, Suppression};
use crate::config::Settings;
use crate::kube::ControlPlane;
use crate::source::{Source, Span};
use crate::syntax::hcl;
use crate::syntax::yaml::Cause;

#[derive(Debug)]
pub(crate) struct Facts {
    pub source: Source,
    /// What it was read under.
    pub settings: Arc<Settings>,
    /// The objects and values documents that have anything to check.
    pub objects: Vec<Arc<Object>>,
    pub unread: Vec<Unread>,
    /// Set for Terraform, whose objects show only when its module is evaluated.
    pub hcl: Option<Arc<hcl::File>>,
    /// Set if the file as a whole says which charts are installed.
    pub plan: Option<Plan>,
    /// Its ignore comments.
    pub comments: Vec<Suppression>,
    /// See [`may_hold_data`](super::may_hold_data).
    pub has_data: bool,
    /// What it shows of its platform.
    pub control_plane: Option<ControlPlane>,
    /// The documents that were parsed, or found to be broken.
    pub documents: usize,
    /// CustomResourceDefinitions, which are passed over.
    pub definitions: usize,
    /// Their API groups, where a glance tells.
    pub defined_groups: Vec<Str>,
}

/// A document or a file that kubectl could not read as it stands.
#[derive(Debug)]
pub(crate) struct Unread {
    pub span: Span,
    pub obstacle: Obstacle,
    pub relevance: Relevance,
    /// Helm's `# Source:` path.
    pub template: Option<Arc<str>>,
}

/// Whether it matters that a document cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relevance {
    /// It is a template of a script, say, or JSON that is no manifest.
    None,
    /// Only if the user asks about this very file.
    IfNamed,
    /// It mentions taints or tolerations, or is a DaemonSet.
    Placement,
}

impl Unread {
    pub(crate) fn matters(&self, is_named: bool) -> bool {
        self.relevance == Relevance::Placement || self.relevance == Relevance::IfNamed && is_named
    }

    pub(crate) fn is_template(&self) -> bool {
        matches!(self.obstacle, Obstacle::Template)
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Obstacle {
    #[error("it is a template")]
    Template,
    #[error("{0}")]
    Yaml(Cause),
    #[error("{0}")]
    Hcl(String),
    /// The file holds no text to read, or is a program whose literals cannot be read.
    #[error("{0}")]
    File(String),
}

impl Facts {
    /// One that says nothing.
    pub(crate) fn empty(source: Source, settings: &Arc<Settings>) -> Self {
        Self {
            source,
            settings: settings.clone(),
            objects: Vec::new(),
            unread: Vec::new(),
            hcl: None,
            plan: None,
            comments: Vec::new(),
            has_data: false,
            control_plane: None,
            documents: 0,
            definitions: 0,
            defined_groups: Vec::new(),
        }
    }

    /// Other objects in the name of the same file.
    pub(crate) fn with_objects(&self, objects: Vec<Arc<Object>>) -> Self {
        Self { objects, control_plane: self.control_plane, ..Self::empty(self.source.clone(), &self.settings) }
    }

    /// Its documents that are no Kubernetes objects and no patches. A file of objects is taken to have none, so that
    /// each of its many releases need not look.
    pub(crate) fn values(&self) -> impl Iterator<Item = &Arc<Object>> {
        let is_values = |object: &&Arc<Object>| object.resource.is_none() && object.target.is_none();
        self.objects.iter().take_while(|object| object.deploys.is_none()).filter(is_values)
    }

    /// The object that `span` lies in.
    pub(crate) fn object_at(&self, span: Span) -> Option<&Arc<Object>> {
        self.objects.iter().find(|object| object.span.contains(span))
    }

    /// Whether no rule could have anything to say of it.
    pub(crate) fn is_empty(&self) -> bool {
        self.objects.is_empty()
            && self.unread.is_empty()
            && self.comments.is_empty()
            && self.hcl.is_none()
            && self.plan.is_none()
    }

    /// The documents that could not be read, if that matters.
    pub(crate) fn relevant_unread(&self, is_named: bool) -> impl Iterator<Item = &Unread> {
        self.unread.iter().filter(move |unread| unread.matters(is_named))
    }

    pub(crate) fn language(&self) -> &'static str {
        if self.hcl.is_some() { "HCL" } else { "YAML" }
    }

    /// Its comments, then the annotations of its objects.
    pub(crate) fn suppressions(&self) -> impl Iterator<Item = &Suppression> {
        self.comments.iter().chain(self.objects.iter().filter_map(|object| object.ignores.as_deref()))
    }

    pub(crate) fn declared(&self) -> impl Iterator<Item = &Declared> {
        self.objects.iter().flat_map(|object| &object.declares)
    }

    /// Whether it declares a node or a pool.
    pub(crate) fn has_pools(&self) -> bool {
        self.declared().any(|declared| declared.node().is_some())
    }

    /// Whether it has anything installed or applied.
    pub(crate) fn deploys(&self) -> bool {
        self.plan.is_some() || self.objects.iter().any(|object| object.deploys.is_some())
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.objects.append(&mut other.objects);
        self.unread.append(&mut other.unread);
        self.has_data |= other.has_data;
        self.control_plane = self.control_plane.max(other.control_plane);
        self.documents += other.documents;
        self.definitions += other.definitions;
        self.defined_groups.append(&mut other.defined_groups);
    }
}
