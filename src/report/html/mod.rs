//! One page with a table of workloads by pools for each cluster. It needs nothing from outside.

mod matrix;
mod page;
mod verdict;

pub(crate) use page::write;
