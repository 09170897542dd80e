//! Kubernetes semantics as pure functions on plain types. No YAML, no I/O.

pub(crate) mod admission;
pub(crate) mod autoscaler;
pub(crate) mod eviction;
mod features;
pub(crate) mod keys;
pub(crate) mod machine;
mod node;
pub(crate) mod node_set;
pub(crate) mod placement;
mod pod;
mod requirement;
mod resource;
pub(crate) mod restrictions;
mod selector;
mod taint;
pub(crate) mod taint_spec;
mod toleration;
pub(crate) mod update;
pub(crate) mod validation;
pub(crate) mod well_known;

pub(crate) use features::{ControlPlane, Features, Gate, Platform, Plugin, Version};
pub(crate) use node::{ANY_LABEL, Answer, Node};
pub(crate) use pod::{Controller, PodSpec, is_extended_resource};
pub(crate) use requirement::{Labels, Relation, Requirement};
pub(crate) use resource::Resource;
pub(crate) use selector::{Selector, Term};
pub(crate) use taint::{Effect, Taint};
pub(crate) use toleration::{Operator, Toleration, TolerationSet};

/// Keys, values and names are short, so most of them need no allocation.
pub(crate) type Str = compact_str::CompactString;
