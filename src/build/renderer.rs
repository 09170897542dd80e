//! What every run of Helm or Kustomize needs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::helm::Memo;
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

/// Told of work as it is found and as it is done.
pub(crate) trait Progress: Sync {
    fn found(&self, count: usize);
    fn done(&self, count: usize);
}

/// What a run wants rendered. Helm and Kustomize take long, so they run only for what its paths have a part in.
pub(crate) struct RenderRequest<'a> {
    pub options: &'a RenderOptions,
    pub is_asked_for: &'a (dyn Fn(&Path) -> bool + Sync),
    /// Whether a path of the run is this folder, or lies in it.
    pub is_named: &'a (dyn Fn(&Path) -> bool + Sync),
    pub progress: &'a dyn Progress,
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
    pub(crate) fn loads_from_repository(self) -> bool {
        self.options.is_for_flux || self.settings.load_restrictor == LoadRestrictor::Repository
    }
}
