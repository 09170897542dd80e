//! What triage knows of one file.

use super::Baseline;
use crate::config::Judges;
use crate::extract::Manifest;
use crate::rules::{Completeness, Evidence, Finding};

pub(crate) struct Sheet<'a> {
    pub manifest: &'a Manifest,
    pub completeness: Completeness,
    pub baseline: Option<&'a Baseline>,
    /// `None` if the rules did not all look at it, so that no suppression in it can be called unused.
    pub evidence: Option<Evidence>,
}

impl Sheet<'_> {
    /// In a base or a patch, a verdict on what a workload ends up with stands only if the rendered one bears it out.
    pub(super) fn awaits_confirmation(&self, finding: &Finding) -> bool {
        self.completeness == Completeness::Partial && finding.judges == Judges::Outcome && finding.sighting.is_none()
    }
}
