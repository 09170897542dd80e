//! One file's facts: its lists of tolerations and taints, its workloads and its pools, each with its place. Driven by
//! the kind table.

mod component;
mod datum;
mod declared;
mod dialect;
mod document;
mod entry;
mod file;
mod hint;
mod interest;
mod json_patch;
mod list;
mod loose;
mod manifest;
mod metadata;
mod names;
mod node_config;
mod nodes;
mod object;
mod patch_order;
mod path;
mod pod;
mod selector;
mod stray;
mod suppression;
mod sweep;
mod target;
mod values;
mod workload;

pub(crate) use datum::Datum;
pub(crate) use declared::{Declared, DeclaredNode, Home};
pub(crate) use dialect::{Dialect, Role, Slot, Trust};
pub(crate) use entry::{Breach, Entry, Field};
pub(crate) use file::{OBJECTS_PER_TASK, read, read_comments, refuse};
pub(crate) use hint::{Claim, Hint};
pub(crate) use list::{List, Write};
pub(crate) use manifest::{Manifest, Obstacle, Unread};
pub(crate) use names::{is_list_name, is_relevant, mentions_lists};
pub(crate) use object::Object;
pub(crate) use patch_order::overwritten;
pub(crate) use stray::{IgnoredTaints, Stray, StrayKind};
pub(crate) use suppression::{Cover, Suppression};
pub(crate) use target::Target;
pub(crate) use values::{Value, Values};
pub(crate) use workload::{Duty, Workload};
