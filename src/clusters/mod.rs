//! Clusters: which pools make up each (`group.rs`), and which builds go to it (`assign.rs`).

mod assign;
mod assumed;
mod cluster;
mod destination;
mod evidence;
mod given;
mod group;
mod known;
mod listed;
mod naming;
mod parts;
mod pool_group;
mod region;
mod siblings;
mod signs;
mod succession;
mod witnesses;
mod workload_ref;

pub(crate) use assign::Assigner;
pub(crate) use assumed::assumed_tolerations;
pub(crate) use cluster::{Cluster, Extent};
pub(crate) use destination::{Certainty, Choice, Destination, Reason};
pub(crate) use given::{Given, Givens};
pub(crate) use known::Clusters;
pub(crate) use region::Roots;
pub(crate) use signs::PlatformSigns;
pub(crate) use succession::{Succession, predecessor};
pub(crate) use witnesses::{Likeness, Peer, Witnesses};
pub(crate) use workload_ref::WorkloadRef;
