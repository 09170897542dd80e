//! Keys that were meant to hold tolerations or taints.

use super::Datum;
use crate::config::kinds::DeadEnd;
use crate::kube::Toleration;

/// A key that is not what, or not where, it should be.
#[derive(Clone, Debug)]
pub(crate) struct Stray {
    pub name: Datum,
    pub path: String,
    pub kind: StrayKind,
    /// Whether it can be given the right name without repeating a key.
    pub is_renamable: bool,
    /// Its value, if that is a list of tolerations: what the pod was meant to tolerate.
    pub meant: Vec<Toleration>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum StrayKind {
    /// The right name at the wrong depth; this is the right path.
    Misplaced(String),
    /// The same in a custom resource, whose operator may be of a version that has it.
    Astray(String),
    /// A near miss of this name, and whether it is that name beyond doubt.
    Misnamed(&'static str, bool),
    /// Tolerations on a node, or taints on a pod; this is what the kind has.
    Swapped(&'static str),
    /// A field of an entry, beside its list.
    Outdented,
    /// A near miss of `tolerations` where the names are up to the owner.
    Misspelt,
}

/// Taints at a place from where they never reach a node.
#[derive(Clone, Debug)]
pub(crate) struct IgnoredTaints {
    pub name: Datum,
    pub path: String,
    pub dead_end: DeadEnd,
    /// Whether it can be given the right name without repeating a key.
    pub is_renamable: bool,
}
