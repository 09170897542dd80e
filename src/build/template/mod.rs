//! What can be filled in of Go templates without executing them.

mod actions;
mod budget;
mod conditions;

pub(crate) use actions::fill;
pub(crate) use budget::Budget;
pub(crate) use conditions::{Decided, decide};
