//! Helm charts.

mod chart;
mod command;
mod family;
mod layer;
mod probe;
mod stage;
mod switches;
mod template;
mod trace;

pub(crate) use chart::Chart;
pub(crate) use probe::Probe;
pub(crate) use trace::Breakage;
