//! What the overlays of a scope do to their bases, as far as that can be told without Kustomize.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::builder::{Builder, Purpose};
use crate::config::Settings;
use crate::deploy::plan::{self, Task};
use crate::deploy::{RenderOptions, Renderer};
use crate::extract::Object;
use crate::kube::Resource;
use crate::source::{File, Sources};

/// They are followed only when a finding depends on them.
#[derive(Default)]
pub(crate) struct Overlays {
    kustomizations: Vec<(File, Arc<Settings>)>,
    sources: Arc<Sources>,
    survey: OnceLock<Survey>,
}

#[derive(Default)]
struct Survey {
    /// The bases and the patches.
    files: HashSet<PathBuf>,
    amended: HashSet<(PathBuf, Option<Resource>)>,
}

impl Overlays {
    pub(crate) fn new(kustomizations: Vec<(File, Arc<Settings>)>, sources: Arc<Sources>) -> Self {
        Self { kustomizations, sources, survey: OnceLock::new() }
    }

    /// Whether `object` reaches a cluster through Kustomize.
    pub(crate) fn read(&self, object: &Object) -> bool {
        object.target.is_some() || self.survey().files.contains(object.source.path())
    }

    /// Whether a patch changes what `object` tolerates or selects.
    pub(crate) fn amend(&self, object: &Object) -> bool {
        self.survey().amended.contains(&(object.source.path().to_owned(), object.resource.clone()))
    }

    fn survey(&self) -> &Survey {
        if let Some(known) = self.survey.get() {
            return known;
        }
        // Reading a large file shares out work, and a thread that waits for that may come here again. So no lock is held.
        let survey = self.follow();
        self.survey.get_or_init(|| survey)
    }

    fn follow(&self) -> Survey {
        let (mut survey, options) = (Survey::default(), RenderOptions::default());
        let files: Vec<_> = self.kustomizations.iter().map(|(file, settings)| (file, &**settings)).collect();
        for (task, at) in plan::overlays(&files, &self.sources) {
            let Task::Overlay(folder) = task else { continue };
            let renderer = Renderer { options: &options, sources: &self.sources, settings: &self.kustomizations[at].1 };
            let (mut builder, mut items) = (Builder::new(renderer, Purpose::Survey), Vec::new());
            if builder.apply(&folder, &mut items).is_ok() {
                let amended = items.iter().filter(|item| item.patches.iter().any(|patch| moves_pods(patch)));
                survey
                    .amended
                    .extend(amended.map(|item| (item.base.source.path().to_owned(), item.base.resource.clone())));
                survey.files.extend(builder.files.into_keys());
            }
        }
        survey
    }
}

fn moves_pods(patch: &Object) -> bool {
    patch.pod_lists().next().is_some() || patch.workloads.iter().any(|workload| !workload.selecting.is_empty())
}
