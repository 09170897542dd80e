//! Helm: releases with their layers of values, what can be predicted of them, and the real `helm template`.

mod catalogue;
mod chart;
mod command;
mod describe;
mod family;
mod fields;
mod handover;
mod layer;
pub(crate) mod local;
mod locus;
mod memo;
mod output;
mod plan;
pub(crate) mod predict;
mod probe;
mod reach;
mod release;
mod render;
mod stage;
mod store;
mod switches;
mod template;
mod trace;
mod values;

pub(crate) use chart::Chart;
pub(crate) use describe::describe;
pub(crate) use fields::fields_read_by_chart;
pub(crate) use locus::{Locus, Trace};
pub(crate) use memo::Memo;
pub(crate) use plan::installations;
pub(crate) use probe::Probe;
pub(crate) use release::{ChartName, Release, by_alias};
pub(crate) use render::ChartRenderer;
pub(crate) use store::ChartFolder;
pub(crate) use trace::Breakage;
pub(crate) use values::{Layers, SetStep, merge, merge_maps, steps};
