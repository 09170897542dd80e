//! What the cluster autoscaler is told about the nodes of a pool that has none.

use crate::kube::{Str, Taint};
use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Hint {
    pub span: Span,
    pub path: String,
    /// The tag's value, or one item of the annotation.
    pub text: Str,
    pub claim: Claim,
}

#[derive(Clone, Debug)]
pub(crate) enum Claim {
    /// The autoscaler cannot parse it. This is the form that it takes.
    Unreadable(&'static str),
    Taint {
        taint: Taint,
        /// The path of the map that holds the pool's own taints.
        pool: String,
        /// The pool's nodes may get other taints from somewhere else, such as a bootstrap script.
        has_other_source: bool,
    },
    Label {
        key: Str,
        /// What the pool itself sets the label to, and where.
        own: Option<(Str, Span)>,
    },
}
