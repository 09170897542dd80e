//! Evaluates the Terraform among some files, and reads what it declares as further inputs.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::outcome::Passed;
use crate::deploy::terraform::{self, Library, Standing};
use crate::extract::{self, Declared, Manifest};
use crate::source::{Failure, Location, Source, Sources};
use crate::syntax::hcl;

/// What is needed to evaluate, again if a text changes.
#[derive(Clone, Default)]
pub(super) struct Evaluating {
    /// Nothing outside these folders is read.
    pub bounds: Vec<PathBuf>,
    pub sources: Arc<Sources>,
}

/// What one instance of a root module declares.
pub(super) struct Stream {
    pub manifest: Manifest,
    /// A file of its module.
    pub module: Source,
    /// `false` if only how it is written can be judged.
    pub is_applied: bool,
}

#[derive(Default)]
pub(super) struct Evaluated {
    pub streams: Vec<Stream>,
    /// The blocks that may hold a pool or a workload which is not known.
    pub unknown: Vec<(Location, Passed)>,
}

impl Evaluating {
    pub(super) fn run(&self, manifests: &[&Manifest]) -> Result<Evaluated, Failure> {
        let settings: HashMap<_, _> =
            manifests.iter().filter(|own| own.hcl.is_some()).map(|own| (&own.source, &own.settings)).collect();
        if settings.is_empty() {
            return Ok(Evaluated::default());
        }
        let chosen = self.var_files(manifests)?;
        let library = Library::new(manifests, &self.bounds, &self.sources);
        let evaluation = terraform::evaluate(&library, &chosen);
        let read = |stream: terraform::Stream| {
            let manifest = extract::read(&stream.source, settings[&stream.module]);
            // A module that is called from elsewhere says little without its arguments, unless it has taints of its own.
            let has_taints = manifest.declared().filter_map(Declared::node).any(|pool| !pool.node.taints.is_empty());
            let is_applied =
                stream.standing == Standing::Applied || stream.standing == Standing::Uncalled && has_taints;
            Stream { manifest, module: stream.module, is_applied }
        };
        let passed =
            |(place, reason): (Location, String)| (place.clone(), Passed { path: place.source.file().name(), reason });
        Ok(Evaluated {
            streams: evaluation.streams.into_par_iter().map(read).collect(),
            unknown: evaluation.unknown.into_iter().map(passed).collect(),
        })
    }

    fn var_files(&self, manifests: &[&Manifest]) -> Result<Vec<Arc<hcl::File>>, Failure> {
        let mut seen = HashSet::new();
        let paths = manifests.iter().filter(|own| own.hcl.is_some()).flat_map(|own| &own.settings.var_files);
        let read = |path: &PathBuf| {
            let known = manifests.iter().find(|own| own.source.path() == path).and_then(|own| own.hcl.clone());
            known.map(Ok).unwrap_or_else(|| {
                let source = self.sources.open(path)?;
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
        let sources: HashSet<_> = origins.map(|(source, _)| source).collect();
        sources
            .into_iter()
            .filter(|source| !source.file().is_terraform())
            .map(|source| source.path().to_owned())
            .collect()
    }
}
