//! The input at one moment: its files, what they render to, and the clusters that they describe.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::assembled::{Assembled, Lost};
use super::evaluated::{Evaluating, ReadStream};
use super::input::Input;
use super::scope::discover;
use super::{Outcome, Setup, reading};
use crate::config::Settings;
use crate::deploy::helm::fields_read_by_chart;
use crate::deploy::releases::PatchedPools;
use crate::deploy::{FluxEntry, Overlays};
use crate::extract::{Manifest, Object, mentions_lists};
use crate::model::{Destination, Repository, Roots};
use crate::rules::{Completeness, Finding};
use crate::source::{Location, Source};

#[derive(Clone, Default)]
pub(crate) struct Snapshot {
    /// The configurations all of whose files were asked for.
    pub(super) covered: Vec<Arc<Settings>>,
    /// In the order of their paths.
    pub(super) inputs: Vec<Input>,
    /// The other files of their scope. Of those, only what concerns a pool among the inputs is reported.
    pub(super) neighbours: Vec<Input>,
    /// What Helm and Kustomize have made of the inputs.
    pub(super) rendered: Vec<Input>,
    /// What the Terraform of the scope declares, and what its releases, Flux and Argo CD come to.
    pub(super) evaluated: Vec<Input>,
    pub(super) evaluating: Evaluating,
    /// The findings of evaluating and assembling those, besides the ones in what comes out.
    pub(super) side_findings: Vec<Finding>,
    /// The lists that the known charts of releases lack.
    pub(super) lost_lists: Vec<Lost>,
    /// The objects that are judged as Flux or Argo CD leaves them.
    pub(super) superseded: HashSet<Location>,
    /// The scalars whose variables Flux fills in.
    pub(super) filled: HashSet<Location>,
    pub(super) flux_entries: Arc<[FluxEntry]>,
    pub(super) patched_pools: Vec<PatchedPools>,
    /// The findings of what was rendered, each at the place to edit.
    pub(super) traced: Vec<Finding>,
    pub(super) repository: Repository,
    pub(super) overlays: Arc<Overlays>,
    /// What was read and skipped, and what failed. It has no findings.
    pub(super) loaded: Outcome,
}

impl Snapshot {
    /// Of one text by itself.
    pub(crate) fn of_text(source: &Source, setup: Arc<Setup>) -> Self {
        Self::of_manifest(reading::extract(source, &setup.settings), setup)
    }

    pub(super) fn of_manifest(manifest: Manifest, setup: Arc<Setup>) -> Self {
        let mut snapshot = Self { inputs: vec![Input::new(manifest, setup)], ..Self::default() };
        snapshot.assemble();
        snapshot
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
        let mut next = Self {
            covered: self.covered.clone(),
            inputs: map(&self.inputs, renew),
            neighbours: self.neighbours.clone(),
            evaluating: self.evaluating.clone(),
            repository: self.repository.clone(),
            overlays: self.overlays.clone(),
            loaded: self.loaded.clone(),
            ..Self::default()
        };
        next.evaluate();
        next.assemble();
        if let Some(atlas) = &self.repository.discovered {
            next.discover(atlas.roots.clone());
        }
        next
    }

    /// Takes `new` in the place of the input of its file, and leaves all else as it is.
    pub(super) fn put(&mut self, new: Input) {
        let path = new.manifest.source.path().as_os_str();
        match self.inputs.iter().position(|old| old.manifest.source.path().as_os_str() == path) {
            Some(at) => self.inputs[at] = new,
            None => self.inputs.push(new),
        }
    }

    /// Evaluates the Terraform among its files, and notes what of the inputs is not known.
    pub(super) fn evaluate(&mut self) {
        let files = || self.inputs.iter().chain(&self.neighbours);
        let evaluated = match self.evaluating.run(&Vec::from_iter(files().map(|input| &*input.manifest))) {
            Ok(evaluated) if evaluated.streams.len() + evaluated.unknown.len() + evaluated.findings.len() > 0 => {
                evaluated
            }
            result => return self.loaded.failures.extend(result.err()),
        };
        let (consumed, own): (_, HashSet<_>) =
            (evaluated.consumed(), self.inputs.iter().map(|input| &input.manifest.source).collect());
        for (place, passed) in evaluated.unknown.into_iter().filter(|(place, _)| own.contains(&place.source)) {
            let list =
                if mentions_lists(place.source.text()) { &mut self.loaded.unread } else { &mut self.loaded.passed };
            list.push(passed);
        }
        let setups: HashMap<_, _> = files().map(|input| (&input.manifest.source, &input.setup)).collect();
        let input = |ReadStream { manifest, module, is_applied, code }| Input {
            code: Some(code),
            completeness: if is_applied { Completeness::Complete } else { Completeness::Partial },
            ..Input::new(manifest, setups[&module].clone())
        };
        self.side_findings = evaluated.findings;
        self.loaded.notes.extend(evaluated.limits);
        self.evaluated = evaluated.streams.into_iter().map(input).collect();
        for input in self.inputs.iter_mut().chain(&mut self.neighbours) {
            if input.completeness == Completeness::Complete && consumed.contains(input.manifest.source.path()) {
                (input.completeness, input.is_filled_in) = (Completeness::Superseded, true);
            }
        }
    }

    /// Finds the releases among its files and in their Terraform.
    pub(super) fn assemble(&mut self) {
        let files = self
            .inputs
            .iter()
            .chain(&self.neighbours)
            .filter(|input| !input.is_filled_in || input.manifest.plan.is_some());
        let streams = self.evaluated.iter().filter(|stream| stream.completeness == Completeness::Complete);
        let Assembled { streams, lost, superseded, filled, entries, patched_pools, findings, limits } =
            Assembled::of(&Vec::from_iter(files.chain(streams)), &self.evaluating);
        (self.lost_lists, self.filled, self.flux_entries) = (lost, filled, entries.into());
        self.side_findings.extend(findings);
        self.loaded.notes.extend(limits);
        self.patched_pools = patched_pools;

        let mut layers: HashMap<&Source, &Arc<Setup>> = HashMap::new();
        for stream in &streams {
            layers.extend(stream.manifest.source.origins().map(|source| (source, &stream.setup)));
        }
        let with_lost_lists: HashSet<_> = self.lost_lists.iter().map(|lost| &lost.finding.place.source).collect();
        for input in self.inputs.iter_mut().chain(&mut self.neighbours) {
            let Manifest { source, objects, .. } = &*input.manifest;
            let is_layer = layers.remove(source).is_some() || with_lost_lists.contains(source);
            let is_judged_elsewhere = |object: &&Arc<Object>| {
                is_layer && object.resource.is_none() && object.target.is_none()
                    || superseded.contains(&source.at(object.span))
            };
            input.superseded = objects.iter().filter(is_judged_elsewhere).map(|object| object.span).collect();
        }
        // A finding may stand in a file that has nothing to judge by itself.
        for (source, setup) in layers
            .into_iter()
            .filter(|(source, setup)| source.file().is_written() && !setup.settings.excludes(source.path(), false))
        {
            let is_own = self.evaluating.paths.iter().any(|path| source.path().starts_with(path));
            let files = if is_own { &mut self.inputs } else { &mut self.neighbours };
            files.push(Input::new(Manifest::empty(source.clone(), &setup.settings), setup.clone()));
        }
        self.superseded = superseded;
        self.evaluated.extend(streams);
        let read = self.fields_that_charts_read();
        self.filled.extend(read);
    }

    /// The names of fields in values that are no Kubernetes fields, and that a local chart reads as they are written.
    fn fields_that_charts_read(&self) -> Vec<Location> {
        let (files, mut read) = (&self.evaluating.files, Vec::new());
        for input in self.inputs.iter().chain(&self.neighbours).chain(&self.evaluated) {
            let around = || input.manifest.source.path().ancestors().skip(1).find(|above| files.is_chart(above));
            let chart =
                LazyCell::new(|| input.release().and_then(|release| release.chart.folder.as_deref()).or_else(around));
            read.extend(fields_read_by_chart(&input.manifest, || *chart, files));
        }
        read
    }

    /// Finds the clusters that the pools of its scopes make up.
    pub(super) fn discover(&mut self, roots: Roots) {
        self.repository.discovered =
            Some(discover(roots, self.flux_entries.clone(), &self.scope(), &self.patched_pools));
    }

    /// Its files, those around them and what their Terraform declares, as far as these reach a cluster as they are.
    pub(super) fn scope(&self) -> Vec<&Input> {
        let all =
            self.inputs.iter().chain(&self.neighbours).filter(|input| input.completeness != Completeness::Superseded);
        all.chain(self.evaluated.iter().filter(|stream| stream.completeness == Completeness::Complete)).collect()
    }

    /// The inputs, and what their Terraform declares.
    pub(super) fn scope_of_paths(&self) -> impl Iterator<Item = &Input> {
        self.inputs.iter().chain(self.own_streams())
    }

    /// Those of the evaluated streams that an input has a part in.
    pub(super) fn own_streams(&self) -> impl Iterator<Item = &Input> {
        let own: HashSet<_> = self.manifests().map(|manifest| &manifest.source).collect();
        self.evaluated.iter().filter(move |stream| {
            let head = stream.release().map(|release| &release.head.source);
            stream.manifest.source.origins().chain(head).any(|source| own.contains(source))
                || self.rests_on_paths(stream)
        })
    }

    /// Whether it is of a release that has a layer among the paths, though that may say nothing of placement.
    pub(super) fn rests_on_paths(&self, stream: &Input) -> bool {
        stream.release().is_some_and(|release| self.evaluating.paths.iter().any(|path| release.rests_on(path)))
    }

    pub(crate) fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.inputs.iter().map(|input| &*input.manifest)
    }

    pub(super) fn destination_of(&self, input: &Input) -> Destination {
        self.repository.destination_of(&input.manifest, input.route(), &input.setup.givens)
    }

    /// The files, and the rendered and evaluated streams, whose objects reach a cluster as they are.
    pub(super) fn applied(&self) -> impl Iterator<Item = &Input> {
        self.inputs
            .iter()
            .chain(&self.rendered)
            .chain(self.own_streams())
            .filter(|input| input.completeness == Completeness::Complete)
    }
}

/// One file, as from a hook or an editor, need not wait for threads to start.
pub(super) fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    if items.len() <= 1 { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}

#[cfg(test)]
impl Snapshot {
    /// Of one text of Terraform, as a whole module.
    pub(crate) fn of_module(source: &Source) -> Self {
        let mut snapshot = Self::of_text(source, Arc::default());
        snapshot.evaluate();
        snapshot.assemble();
        snapshot
    }

    /// Whether all that the evaluator has written is valid YAML.
    pub(crate) fn reads_its_own_streams(&self) -> bool {
        let mut unread = self.evaluated.iter().flat_map(|stream| &stream.manifest.unread);
        unread.all(|unread| matches!(unread.obstacle, crate::extract::Obstacle::Template))
    }
}
