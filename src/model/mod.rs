//! The repository: clusters, their pools, the workloads that go to them, and where each fact was written.

mod atlas;
mod cluster;
mod repository;
mod resident;

pub(crate) use atlas::{Atlas, Destination};
pub(crate) use cluster::{Cluster, Extent};
pub(crate) use repository::{Repository, looks_around};
pub(crate) use resident::Resident;
