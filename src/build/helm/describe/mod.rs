//! `taintlint describe-chart`: finds the facts of a catalogue row by rendering a chart with many values.

mod candidates;
mod lab;
mod row;
mod switches;

pub(crate) use row::describe;
