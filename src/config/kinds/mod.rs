//! The kind table: where each kind holds its tolerations and taints.

mod pool;
mod row;
mod table;

pub(crate) use pool::{Addition, ClusterRow, Conditions, PoolRow};
pub(crate) use row::{DeadEnd, Declares, Deploys, Effects, Form, Joined, Row};
pub(crate) use table::{all, for_values, of_group, plain, rows};
