//! Reads many files as one whole, for the commands and options that relate objects across files.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Outcome, Settings};
use crate::extract::{Manifest, Reader};
use crate::kube::Node;
use crate::kube::admission::Registry;
use crate::rules::Known;
use crate::source::walk::{File, Found, Walk};
use crate::source::{Failure, Lines, text};

pub(super) struct Loaded {
    pub file: File,
    pub text: String,
    pub manifest: Manifest,
}

impl Loaded {
    /// A failure for each document that matters and could not be read.
    pub(crate) fn unread(&self) -> Vec<Failure> {
        let broken = self.manifest.unread.iter().filter(|it| self.file.is_named || it.is_relevant);
        let broken: Vec<_> = broken.filter_map(|it| Some((it.span, it.cause.as_ref()?))).collect();
        let lines = std::cell::LazyCell::new(|| Lines::new(&self.text));
        let failure = |(span, cause)| {
            let at = lines.region(span).start;
            Failure(format!("{}:{}:{}: not valid YAML: {cause}", self.file.path.display(), at.line, at.column))
        };
        broken.into_iter().map(failure).collect()
    }
}

/// The files under `paths` that are not excluded, in the order of their paths. The outcome says what was left out.
pub(super) fn files(paths: &[PathBuf], walk: &Walk, settings: &Settings) -> (Vec<Loaded>, Outcome) {
    read_all(paths, walk, settings.reader(), |file| !settings.options.excludes(&file.absolute, false))
}

/// The cluster of the settings, and with it what `files` declare. A node that is in both counts once.
pub(super) fn known<'f>(settings: &Settings, files: impl IntoIterator<Item = &'f Loaded>) -> Arc<Known> {
    let mut declared = files.into_iter().flat_map(|file| &file.manifest.objects).flat_map(|it| &it.declares).peekable();
    let whole = settings.cluster.clone().unwrap_or_default();
    if declared.peek().is_none() {
        return whole;
    }
    Arc::new(Known::new(whole.cluster.nodes.clone(), whole.registry.clone(), declared.cloned()))
}

fn read_all(paths: &[PathBuf], walk: &Walk, reader: Reader, keep: impl Fn(&File) -> bool) -> (Vec<Loaded>, Outcome) {
    let (mut files, mut outcome) = (Vec::new(), Outcome::default());
    walk.run(paths, |found| match found {
        Found::File(file) if !keep(&file) => outcome.summary.excluded += 1,
        Found::File(file) if file.is_template && !file.is_named => outcome.summary.templates += 1,
        Found::File(file) => files.push(file),
        Found::Unreadable(_, failure) => outcome.failures.push(failure),
        Found::Dangling(_) => outcome.summary.dangling += 1,
    });
    if outcome.summary.templates > 0 {
        outcome.notes.push("chart templates were skipped: give the output of `helm template` instead".into());
    }
    files.sort_by(|one, other| one.path.cmp(&other.path));
    let load = |file: File| {
        let text = text::read(&file.path)?;
        let manifest = reader.read(&text);
        if text::is_stdin(&file.path) && manifest.documents + manifest.definitions == 0 {
            return Err(super::run::empty_input());
        }
        Ok(Loaded { file, text, manifest })
    };
    let loaded: Vec<_> = files.into_par_iter().map(load).collect();
    (loaded.into_iter().filter_map(|it| it.map_err(|failure| outcome.failures.push(failure)).ok()).collect(), outcome)
}

/// The whole cluster. It must be read whole, or the findings would be about another one.
pub(super) fn cluster(
    paths: &[PathBuf],
    pools: Vec<Node>,
    reader: Reader,
    read: &mut Vec<PathBuf>,
) -> Result<Known, Failure> {
    read.extend_from_slice(paths);
    let (loaded, outcome) = read_all(paths, &Walk { no_ignore: true, ..Walk::default() }, reader, |_| true);
    read.extend(loaded.iter().map(|it| it.file.absolute.clone()));
    if let Some(failure) = outcome.failures.into_iter().chain(loaded.iter().flat_map(Loaded::unread)).next() {
        return Err(Failure(format!("cannot read the cluster: {failure}")));
    }
    let declared: Vec<_> = loaded.into_iter().flat_map(|it| it.manifest.objects).flat_map(|it| it.declares).collect();
    match paths.first().filter(|_| declared.is_empty()) {
        Some(path) => Err(Failure::at(
            path,
            "no nodes here; give the output of `kubectl get nodes -o yaml`, NodePools or eksctl node groups",
        )),
        None => Ok(Known::new(pools, Registry::default(), declared)),
    }
}
