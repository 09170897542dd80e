//! What every run of Helm or Kustomize needs.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::memo::Memo;
use crate::config::{LoadRestrictor, Settings};
use crate::source::Files;

/// What the command line says about rendering.
#[derive(Clone, Debug, Default)]
pub(crate) struct RenderOptions {
    pub values: Vec<PathBuf>,
    pub set: Vec<String>,
    /// For each run of Helm or Kustomize.
    pub limit: Duration,
    /// Let Helm take values that the chart's schema refuses.
    pub skips_schema: bool,
    /// Flux builds the overlays, and lets them load any file of the repository.
    pub is_for_flux: bool,
    pub memo: Memo,
}

impl RenderOptions {
    pub(crate) const USUAL_SECONDS: u32 = 30;

    pub(crate) fn usual() -> Self {
        Self { limit: Duration::from_secs(Self::USUAL_SECONDS.into()), ..Self::default() }
    }

    pub(crate) fn has_values(&self) -> bool {
        !self.values.is_empty() || !self.set.is_empty()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Renderer<'a> {
    pub options: &'a RenderOptions,
    pub files: &'a Files,
    /// Those of the chart or the overlay.
    pub settings: &'a Arc<Settings>,
}

impl Renderer<'_> {
    /// Whether an overlay may load files from outside its own folder.
    pub(super) fn loads_from_repository(self) -> bool {
        self.options.is_for_flux || self.settings.load_restrictor == LoadRestrictor::Repository
    }
}
