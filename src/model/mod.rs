//! The repository: clusters, their pools, the workloads that go to them, and where each fact was written.

mod atlas;
mod cluster;
mod destination;
mod given;
mod grouping;
mod naming;
mod parts;
mod region;
mod repository;
mod resident;
mod signs;
mod site;
mod succession;

pub(crate) use atlas::Atlas;
pub(crate) use cluster::{Cluster, Extent};
pub(crate) use destination::{Choice, Destination, Reason};
pub(crate) use given::{Given, Givens};
pub(crate) use region::Roots;
pub(crate) use repository::{Repository, is_in_scope};
pub(crate) use resident::Resident;
pub(crate) use signs::PlatformSigns;
pub(crate) use succession::{Succession, predecessor};
