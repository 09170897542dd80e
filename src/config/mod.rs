//! The configuration and the flags, and the data of `rules/`, as plain types. No I/O.

pub(crate) mod catalogue;
mod file;
mod installation;
pub(crate) mod kinds;
mod parse;
mod policy;
mod rule;
mod selection;
mod settings;

pub(crate) use file::{Config, FILE_NAME, LoadRestrictor};
pub(crate) use installation::Installation;
pub(crate) use parse::{gate, plugin};
pub(crate) use policy::Policy;
pub(crate) use rule::{Blame, Judges, Needs, Rule, Severity};
pub(crate) use selection::{Selection, Trial};
pub(crate) use settings::{Flags, GivenCluster, ListedCluster, RenderMode, Settings};
