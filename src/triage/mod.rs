//! From all that the rules found to what is reported. In this order: suppress, set severity, merge overlaps, apply the
//! baseline.

mod baseline;
mod identity;
mod overlap;
mod run;
mod sheet;
mod suppress;

pub(crate) use baseline::Baseline;
pub(crate) use identity::{Identity, Tally};
pub(crate) use run::{Triaged, run};
pub(crate) use sheet::Sheet;
