//! What triage knows of one file.

use super::Baseline;
use crate::extract::Facts;
use crate::rules::Evidence;

pub(crate) struct Sheet<'a> {
    pub facts: &'a Facts,
    pub baseline: Option<&'a Baseline>,
    /// `None` if the rules did not all look at it, so that no suppression in it can be called unused.
    pub evidence: Option<Evidence>,
}
