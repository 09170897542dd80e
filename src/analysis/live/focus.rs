//! Puts together again only the releases that one file has a part in, so that typing in it waits for no others.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::analysis::Snapshot;
use crate::analysis::evaluated::Evaluating;
use crate::analysis::input::Input;
use crate::config::kinds::Deploys;
use crate::kube::Str;
use crate::source::{Location, Source};

/// The part of a scope that the releases of one file are made of.
pub(super) struct Focus {
    pub file: PathBuf,
    /// The files that declare those releases.
    homes: HashSet<PathBuf>,
    part: Snapshot,
    /// See [`rivals`](crate::deploy::releases::Route::rivals). Only the whole scope shows them.
    rivals: Arc<[Str]>,
}

impl Focus {
    /// `None` unless that part, when tried, gives the file the very streams that the `whole` does.
    pub(super) fn on(file: &Path, whole: &Snapshot) -> Option<Self> {
        let has_part = |stream: &&Input| stream.manifest.source.origins().any(|source| is_at(source, file));
        let routes = whole.evaluated.iter().filter(has_part).filter_map(Input::route);
        let homes: HashSet<_> = routes.map(|route| route.home.path()).chain([file]).map(Path::to_owned).collect();
        let streams: Vec<_> = whole.evaluated.iter().filter(|stream| starts_in(stream, &homes)).collect();

        let own_paths = streams.iter().filter_map(|stream| stream.route()).flat_map(|route| &route.paths);
        let origins = streams.iter().flat_map(|stream| stream.manifest.source.origins()).map(Source::path);
        let own: HashSet<&OsStr> =
            own_paths.chain(&homes).map(|path| path.as_os_str()).chain(origins.map(Path::as_os_str)).collect();
        let on_any_route: HashSet<&OsStr> = whole
            .evaluated
            .iter()
            .filter_map(Input::route)
            .flat_map(|route| &route.paths)
            .map(|path| path.as_os_str())
            .collect();
        let is_under_flux = streams.iter().filter_map(|stream| stream.route()).any(|route| route.entry.is_some());
        let is_needed = |input: &&Input| {
            let path = input.manifest.source.path().as_os_str();
            own.contains(path)
                || has_any(input, Deploys::FluxSource)
                || is_under_flux && has_any(input, Deploys::FluxKustomization) && !on_any_route.contains(path)
        };
        let folders: HashSet<_> = own.iter().filter_map(|path| Path::new(path).parent()).collect();
        let kustomizations = whole.evaluating.kustomizations.iter().filter(|folder| folders.contains(folder.as_path()));
        let part = Snapshot {
            inputs: whole.inputs.iter().filter(is_needed).cloned().collect(),
            evaluating: Evaluating { kustomizations: kustomizations.cloned().collect(), ..whole.evaluating.clone() },
            ..Snapshot::default()
        };
        let rivals =
            whole.evaluated.iter().find_map(Input::route).map(|route| route.rivals.clone()).unwrap_or_default();
        let focus = Self { file: file.to_owned(), homes, part, rivals };
        let trial = focus.assembled();
        let tried = trial.evaluated.iter().filter(|stream| starts_in(stream, &focus.homes));
        tried.map(gist).eq(streams.into_iter().map(gist)).then_some(focus)
    }

    fn assembled(&self) -> Snapshot {
        let mut part = self.part.clone();
        part.assemble();
        part
    }

    /// Gives the `whole` what comes of the `new` text of the file.
    pub(super) fn edit(&mut self, new: Input, whole: &mut Snapshot) {
        self.part.evaluating.files.hold(new.manifest.source.clone());
        self.part.put(new);
        let Snapshot { inputs, evaluated, lost_lists, superseded, filled, .. } = self.assembled();
        self.part.evaluating.files.take_trail();

        whole.evaluated.retain(|stream| !starts_in(stream, &self.homes));
        for mut stream in evaluated.into_iter().filter(|stream| starts_in(stream, &self.homes)) {
            if let Some(making) = &mut stream.making {
                Arc::make_mut(making).route.rivals = self.rivals.clone();
            }
            whole.evaluated.push(stream);
        }

        let is_here = |place: &Location| is_at(&place.source, &self.file);
        whole.lost_lists.retain(|lost| !is_here(&lost.finding.place));
        whole.lost_lists.extend(lost_lists.into_iter().filter(|lost| is_here(&lost.finding.place)));
        whole.side_findings.retain(|finding| !is_here(&finding.place));
        for (all, own) in [(&mut whole.superseded, superseded), (&mut whole.filled, filled)] {
            all.retain(|place| !is_here(place));
            all.extend(own.into_iter().filter(is_here));
        }
        for input in inputs.into_iter().filter(|input| is_at(&input.manifest.source, &self.file)) {
            whole.put(input);
        }
    }
}

/// Whether it declares something of that sort.
pub(super) fn has_any(input: &Input, sort: Deploys) -> bool {
    input.manifest.objects.iter().filter_map(|object| object.deploys.as_deref()).any(|(own, _)| *own == sort)
}

fn is_at(source: &Source, file: &Path) -> bool {
    source.path().as_os_str() == file
}

fn starts_in(stream: &Input, homes: &HashSet<PathBuf>) -> bool {
    stream.route().is_some_and(|route| homes.contains(route.home.path()))
}

/// What a stream says, and where it goes.
fn gist(stream: &Input) -> impl PartialEq {
    (stream.manifest.source.text(), stream.route().map(|route| (&route.paths, &route.entry, &route.cluster)))
}
