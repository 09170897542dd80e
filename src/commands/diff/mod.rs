//! `taintlint diff`: whether Kubernetes takes a change, and where it moves the workloads.

mod compare;
mod errors;
mod limits;
mod pairing;
mod past;
mod side;
mod updates;

pub(crate) use compare::{Comparison, of_paths, with_base};
