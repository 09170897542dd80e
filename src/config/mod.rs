//! The configuration and the flags, and the data of `rules/`, as plain types. No I/O.

mod file;
pub(crate) mod kinds;
mod parse;
mod policy;
mod release;
mod rule;
mod selection;
mod settings;

pub(crate) use file::{Config, FILE_NAME, LoadRestrictor};
pub(crate) use parse::{gate, plugin};
pub(crate) use policy::Policy;
pub(crate) use release::Release;
pub(crate) use rule::{Blame, Judges, Needs, Rule, Severity};
pub(crate) use selection::{Selection, Trial};
pub(crate) use settings::{Flags, GivenCluster, RenderMode, Settings};
