//! What an object adds to a cluster.

use std::sync::Arc;

use crate::kube::admission::{Namespace, RuntimeClass};
use crate::kube::{Node, Str, Taint};
use crate::source::{Location, Span};

#[derive(Clone, Debug)]
pub(crate) enum Declared {
    Node(Arc<DeclaredNode>),
    RuntimeClass(Str, RuntimeClass),
    Namespace(Str, Namespace),
}

/// A node or a pool, and where it is written.
#[derive(Debug)]
pub(crate) struct DeclaredNode {
    pub node: Node,
    /// Its name.
    pub place: Location,
    /// Where each of its taints stands in the same file.
    pub taint_spans: Vec<(Taint, Span)>,
    pub home: Home,
}

/// What a node or a pool says about its cluster.
#[derive(Clone, Debug, Default)]
pub(crate) struct Home {
    pub name: Option<Str>,
    /// A provider runs the control plane, out of the reach of any pod.
    pub is_managed: bool,
}

impl DeclaredNode {
    /// Where it gets `taint`: the entry, or else the node itself.
    pub(crate) fn place_of(&self, taint: &Taint) -> Location {
        let written = self.taint_spans.iter().find(|(own, _)| own == taint);
        written.map_or_else(|| self.place.clone(), |(_, span)| self.place.source.at(*span))
    }
}
