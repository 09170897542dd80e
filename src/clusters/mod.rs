//! Clusters: which pools make up each (`group.rs`), and which builds go to it (`assign.rs`).

mod assign;
mod cluster;
mod destination;
mod given;
mod group;
mod known;
mod listed;
mod naming;
mod parts;
mod pool_group;
mod region;
mod signs;
mod succession;
mod workload_ref;

pub(crate) use assign::Assigner;
pub(crate) use cluster::{Cluster, Extent};
pub(crate) use destination::{Choice, Destination, Reason};
pub(crate) use given::{Given, Givens};
pub(crate) use known::Clusters;
pub(crate) use region::Roots;
pub(crate) use signs::PlatformSigns;
pub(crate) use succession::{Succession, predecessor};
pub(crate) use workload_ref::WorkloadRef;
