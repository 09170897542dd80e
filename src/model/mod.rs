//! The repository: clusters, their pools, the workloads that go to them, and where each fact was written.

mod cluster;
mod repository;
mod resident;

pub(crate) use cluster::{Cluster, Extent};
pub(crate) use repository::Repository;
pub(crate) use resident::Resident;
