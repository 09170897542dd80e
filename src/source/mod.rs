//! Where text comes from, and places in it.

mod failure;
mod lines;
mod paths;
mod patterns;
mod span;
pub(crate) mod text;
pub(crate) mod walk;

pub(crate) use failure::Failure;
pub(crate) use lines::{Lines, Region};
pub(crate) use paths::{absolute, relative, shown, slashed};
pub(crate) use patterns::Paths;
pub(crate) use span::{Span, line_end, line_start, trimmed_lines};
