//! From paths to findings. A [`Workspace`] loads a [`Snapshot`], which does not change. A [`PathSelection`] says which
//! of its findings are wanted.

mod charts;
mod check;
mod configurations;
mod coverage;
mod file;
mod given;
mod load;
mod outcome;
mod overlays;
pub(crate) mod reading;
mod relocate;
mod request;
mod scopes;
mod selection;
mod snapshot;
mod summary;
pub(crate) mod verdict;
mod with;

pub(crate) use check::leads_to;
pub(crate) use configurations::Setup;
pub(crate) use load::Workspace;
pub(crate) use outcome::{Counts, Moved, Outcome, Skipped};
pub(crate) use request::{Request, Silent};
pub(crate) use selection::PathSelection;
pub(crate) use snapshot::{BuildOutput, Snapshot};
