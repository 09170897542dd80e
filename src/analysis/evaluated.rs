//! Evaluates the Terraform among some files, and reads what it declares as further inputs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::outcome::Passed;
use crate::deploy::terraform::{self, Library, ModuleCode, Standing};
use crate::extract::{self, Declared, Manifest};
use crate::model::Roots;
use crate::rules::{Finding, invalid_yaml};
use crate::source::{Dropped, Failure, Files, Location, Shelf, Source};
use crate::syntax::hcl;

/// What is needed to evaluate, again if a text changes.
#[derive(Clone, Default)]
pub(super) struct Evaluating {
    /// The modules of one scope know nothing of another's.
    pub roots: Roots,
    /// For what is in no scope: nothing outside these folders is read.
    pub bounds: Vec<PathBuf>,
    /// Those of the run, from the root.
    pub paths: Vec<PathBuf>,
    /// The folders that have a kustomization.
    pub kustomizations: Vec<PathBuf>,
    pub dropped: Arc<Dropped>,
    pub takes_ignored: bool,
    pub files: Files,
}

/// What one instance of a root module declares.
pub(super) struct ReadStream {
    pub manifest: Manifest,
    /// A file of its module.
    pub module: Source,
    /// `false` if only how it is written can be judged.
    pub is_applied: bool,
    pub code: ModuleCode,
}

#[derive(Default)]
pub(super) struct Evaluated {
    pub streams: Vec<ReadStream>,
    /// The blocks that may hold a pool or a workload which is not known.
    pub unknown: Vec<(Location, Passed)>,
    /// About the YAML in its strings.
    pub findings: Vec<Finding>,
    pub limits: Vec<String>,
}

impl Evaluating {
    /// The folders that the files of a scope may read others from.
    pub(super) fn bounds_of(&self, root: &Path) -> Vec<PathBuf> {
        if root.as_os_str().is_empty() { self.bounds.clone() } else { vec![root.to_owned()] }
    }

    pub(super) fn shelf(&self, bounds: &[PathBuf]) -> Shelf<'_> {
        Shelf::new(&self.dropped, bounds, self.takes_ignored, &self.files)
    }

    pub(super) fn run(&self, manifests: &[&Manifest]) -> Result<Evaluated, Failure> {
        let settings: HashMap<_, _> =
            manifests.iter().filter(|own| own.hcl.is_some()).map(|own| (&own.source, &own.settings)).collect();
        if settings.is_empty() {
            return Ok(Evaluated::default());
        }
        let chosen = self.var_files(manifests)?;
        let mut by_scope: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for manifest in manifests {
            by_scope.entry(self.roots.split(manifest.source.path()).0).or_default().push(*manifest);
        }
        let (mut streams, mut unknown, mut findings, mut limits) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (root, manifests) in by_scope {
            let library = Library::new(&manifests, self.shelf(&self.bounds_of(root)));
            let evaluation = terraform::evaluate(&library, &chosen);
            streams.extend(evaluation.streams);
            unknown.extend(evaluation.unknown);
            limits.extend(evaluation.limits);
            // A file of YAML speaks for itself.
            let broken = evaluation
                .broken_yaml
                .into_iter()
                .filter(|(place, _)| place.source.file().is_terraform() || place.source.file().is_template());
            findings.extend(broken.map(|(place, cause)| invalid_yaml::check_string(place, &cause)));
        }
        let read = |stream: terraform::ModuleStream| {
            let manifest = extract::read(&stream.source, settings[&stream.module]);
            // A module that is called from elsewhere says little without its arguments, unless it has taints of its
            // own.
            let has_taints = manifest.declared().filter_map(Declared::node).any(|pool| !pool.node.taints.is_empty());
            let is_applied =
                stream.standing == Standing::Applied || stream.standing == Standing::Uncalled && has_taints;
            ReadStream { manifest, module: stream.module, is_applied, code: stream.code }
        };
        let passed =
            |(place, reason): (Location, String)| (place.clone(), Passed { path: place.source.file().name(), reason });
        Ok(Evaluated {
            streams: streams.into_par_iter().map(read).collect(),
            unknown: unknown.into_iter().map(passed).collect(),
            findings,
            limits,
        })
    }

    fn var_files(&self, manifests: &[&Manifest]) -> Result<Vec<Arc<hcl::File>>, Failure> {
        let mut seen = HashSet::new();
        let paths = manifests.iter().filter(|own| own.hcl.is_some()).flat_map(|own| &own.settings.var_files);
        let read = |path: &PathBuf| {
            let known = manifests.iter().find(|own| own.source.path() == path).and_then(|own| own.hcl.clone());
            known.map(Ok).unwrap_or_else(|| {
                let source = self.files.open(path)?;
                Ok(Arc::new(if source.file().is_json() {
                    hcl::File::of_json(&source, true)
                } else {
                    hcl::File::new(&source)
                }))
            })
        };
        paths.filter(|path| seen.insert(*path)).map(read).collect()
    }
}

impl Evaluated {
    /// The other files whose text has gone into what is applied, and is judged there.
    pub(super) fn consumed(&self) -> HashSet<PathBuf> {
        let origins =
            self.streams.iter().filter(|stream| stream.is_applied).flat_map(|stream| stream.manifest.source.origins());
        let sources: HashSet<_> = origins.collect();
        sources
            .into_iter()
            .filter(|source| !source.file().is_terraform())
            .map(|source| source.path().to_owned())
            .collect()
    }
}
