//! What each command makes of a snapshot. Nothing here prints.

pub(crate) mod check;
pub(crate) mod diff;
pub(crate) mod evict;
pub(crate) mod fix;
pub(crate) mod inventory;
pub(crate) mod place;
mod simulation;

pub(crate) use simulation::{ClusterWorkloads, Simulation, doubts, together};
