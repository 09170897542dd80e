//! One file of a snapshot.

use std::sync::Arc;

use super::Setup;
use crate::extract::Manifest;
use crate::rules::Completeness;

/// A file that has something to judge.
#[derive(Clone)]
pub(super) struct Input {
    pub manifest: Arc<Manifest>,
    pub setup: Arc<Setup>,
    pub completeness: Completeness,
    /// Terraform reads it, and fills in its placeholders.
    pub is_filled_in: bool,
}

impl Input {
    pub(super) fn new(manifest: Manifest, setup: Arc<Setup>) -> Self {
        Self { manifest: Arc::new(manifest), setup, completeness: Completeness::Complete, is_filled_in: false }
    }
}
