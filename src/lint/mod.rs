//! Configuration, the parallel run, suppression, baselines and fixes.

pub(crate) mod baseline;
mod diagnostic;
pub(crate) mod diff;
mod engine;
pub(crate) mod fix;
mod load;
mod outcome;
pub(crate) mod render;
pub(crate) mod run;
mod settings;
pub(crate) mod simulate;
pub(crate) mod suppress;

pub(crate) use diagnostic::{Diagnostic, Excerpt, printable};
pub(crate) use engine::{Source, check_text};
pub(crate) use outcome::{Outcome, Summary};
pub(crate) use settings::{Settings, Workspace};
