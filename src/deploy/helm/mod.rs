//! Helm charts.

mod chart;
mod command;
mod describe;
mod family;
mod fields;
mod layer;
mod probe;
mod reach;
mod stage;
mod store;
mod switches;
mod template;
mod trace;

pub(crate) use chart::Chart;
pub(crate) use describe::describe;
pub(crate) use fields::fields_read_by_chart;
pub(crate) use probe::Probe;
pub(crate) use store::{ChartFolder, Store};
pub(crate) use trace::Breakage;
