//! What makes a run exit 2.

use std::fmt::Display;
use std::path::Path;

/// Why a run, or a part of it, could not be done.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Failure(pub String);

impl Failure {
    pub(crate) fn at(path: &Path, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}
