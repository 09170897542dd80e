//! What a run is asked to read.

use std::path::PathBuf;

use super::with::WithPath;
use crate::build::{Progress, RenderOptions};
use crate::source::Walk;

#[derive(Clone, Default)]
pub(crate) struct Request {
    pub paths: Vec<PathBuf>,
    /// The roots of scopes that are read besides those of the paths.
    pub scopes: Vec<PathBuf>,
    /// What is read too, in place of what `--with` and `with:` name.
    pub with: Option<Vec<WithPath>>,
    pub walk: Walk,
    /// The configuration of this file or folder holds for all. Otherwise each file has its nearest.
    pub configured_by: Option<PathBuf>,
    /// The paths are a scope of their own, as each side of `diff OLD NEW` is.
    pub is_own_scope: bool,
    /// Take the defaults for a configuration that cannot be read, as an editor does.
    pub is_lenient: bool,
    /// Run no program, whatever the flags say.
    pub skips_rendering: bool,
    pub render: RenderOptions,
    /// Log what is done with each file.
    pub verbose: bool,
}

/// For work that nobody watches.
pub(crate) struct Silent;

impl Progress for Silent {
    fn found(&self, _: usize) {}
    fn done(&self, _: usize) {}
}
