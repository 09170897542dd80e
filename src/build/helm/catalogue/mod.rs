//! What the chart catalogue says of a release.

mod mount;
pub(crate) mod unread;
mod workloads;

pub(crate) use mount::{Mount, mounts};
