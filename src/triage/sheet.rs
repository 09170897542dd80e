//! What triage knows of one file.

use super::Baseline;
use crate::extract::Manifest;
use crate::rules::Completeness;
use crate::rules::unused_suppression::Evidence;

pub(crate) struct Sheet<'a> {
    pub manifest: &'a Manifest,
    pub completeness: Completeness,
    pub baseline: Option<&'a Baseline>,
    /// `None` if the rules did not all look at it, so that no suppression in it can be called unused.
    pub evidence: Option<Evidence>,
}
