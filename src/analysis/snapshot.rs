//! The input at one moment: its files, what they render to, and the clusters that they describe.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::input::Input;
use super::{Outcome, Setup, reading};
use crate::extract::Manifest;
use crate::model::{Cluster, Repository};
use crate::rules::{self, Completeness, Evidence, Finding};
use crate::source::Source;
use crate::triage::{self, Sheet, Triaged};

pub(crate) struct Snapshot {
    /// In the order of their paths.
    pub(super) inputs: Vec<Input>,
    /// The findings of what was rendered, each at the place to edit.
    pub(super) traced: Vec<Finding>,
    pub(super) repository: Repository,
    /// What was read and skipped, and what failed. It has no findings.
    pub(super) loaded: Outcome,
}

impl Snapshot {
    /// Of one text by itself.
    pub(crate) fn of_text(source: &Source, setup: Arc<Setup>) -> Self {
        Self::of_manifest(reading::extract(source, &setup.settings), setup)
    }

    pub(super) fn of_manifest(manifest: Manifest, setup: Arc<Setup>) -> Self {
        let inputs = vec![Input::new(manifest, setup)];
        Self { inputs, traced: Vec::new(), repository: Repository::FileByFile, loaded: Outcome::default() }
    }

    /// The same files, some of them with another text. What was rendered from the old texts is dropped.
    pub(super) fn with_texts<'s>(&self, texts: impl Iterator<Item = &'s Source>) -> Self {
        let texts: HashMap<_, _> = texts.map(|source| (source.path(), source)).collect();
        let renew = |old: &Input| match texts.get(old.manifest.source.path()) {
            Some(source) if **source != old.manifest.source => {
                Input { manifest: Arc::new(reading::extract(source, &old.setup.settings)), ..old.clone() }
            }
            _ => old.clone(),
        };
        let (repository, loaded) = (self.repository.clone(), self.loaded.clone());
        Self { inputs: map(&self.inputs, renew), traced: Vec::new(), repository, loaded }
    }

    pub(crate) fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.inputs.iter().map(|input| &*input.manifest)
    }

    /// What a text of the snapshot says, and the cluster that it goes to.
    pub(crate) fn look_up(&self, source: &Source) -> Option<(&Manifest, Cluster)> {
        let input = self.inputs.iter().find(|input| input.manifest.source == *source)?;
        Some((&input.manifest, self.cluster_of(&input.manifest, &input.setup)))
    }

    pub(super) fn cluster_of(&self, manifest: &Manifest, setup: &Setup) -> Cluster {
        self.repository.cluster_of(manifest, setup.cluster.as_ref())
    }

    /// Runs the rules, and says what is to be reported.
    pub(crate) fn check(&self) -> Outcome {
        let judged = map(&self.inputs, |input| {
            let cluster = self.cluster_of(&input.manifest, &input.setup);
            (rules::check(&input.manifest, &cluster, input.completeness), evidence(input, &cluster))
        });
        let (own, evidence): (Vec<_>, Vec<_>) = judged.into_iter().unzip();
        self.outcome(self.triage(own.into_iter().flatten().chain(self.traced.iter().cloned()).collect(), &evidence))
    }

    /// `evidence` is that of each input, where there is any.
    pub(super) fn triage(&self, findings: Vec<Finding>, evidence: &[Option<Evidence>]) -> Triaged {
        let sheets = self.inputs.iter().enumerate().map(|(at, input)| Sheet {
            manifest: &input.manifest,
            completeness: input.completeness,
            baseline: input.setup.baseline.as_deref(),
            evidence: evidence.get(at).copied().flatten(),
        });
        triage::run(findings, &sheets.collect::<Vec<_>>())
    }

    pub(super) fn outcome(&self, triaged: Triaged) -> Outcome {
        let mut outcome = Outcome { findings: triaged.findings, ..self.loaded.clone() };
        (outcome.summary.suppressed, outcome.summary.baselined) = (triaged.suppressed, triaged.accepted.len());
        outcome
    }
}

fn evidence(input: &Input, cluster: &Cluster) -> Option<Evidence> {
    let has_objects = input.completeness == Completeness::Complete
        && input.manifest.objects.iter().any(|object| object.resource.is_some());
    (!reading::is_left_to_helm(&input.manifest.source))
        .then(|| Evidence { has_objects, has_nodes: cluster.has_nodes() })
}

/// One file, as from a hook or an editor, need not wait for threads to start.
fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    if items.len() <= 1 { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}
