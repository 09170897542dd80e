//! The releases of a Helmfile state, once for each of its environments. The file is read, and never executed.

mod release;
mod state;

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use self::state::State;
use super::definition::Build;
use super::helm::predict;
use super::scope::BuildScope;
use crate::build::helm::Release;
use crate::extract::Plan;
use crate::source::{Source, Span};
use crate::syntax::yaml::Yaml;

pub(crate) fn builds(scope: &BuildScope, _: &[Arc<Build>]) -> Vec<Arc<Build>> {
    let files: Vec<_> =
        scope.all.facts.iter().filter(|facts| facts.plan == Some(Plan::Helmfile)).map(|facts| &facts.source).collect();
    let parts_of = |file: &&Source| {
        scope.cached(&scope.all.caches.folders, (file.path(), "bases"), (vec![Source::clone(file)], ()), |scope| {
            let nothing = Yaml::default();
            let state = State::read(file, None, &nothing, scope);
            let nested = state.nested().into_iter().map(|(file, _)| file.path().to_owned());
            nested.chain(state.bases.iter().cloned()).collect::<Arc<[PathBuf]>>()
        })
    };
    let parts: HashSet<_> = files.par_iter().flat_map_iter(|file| parts_of(file).to_vec()).collect();
    let of_file = |file: &&Source| {
        scope.cached(&scope.all.caches.builds, (file.path(), "helmfile"), (vec![Source::clone(file)], ()), |scope| {
            let releases = state::releases(file, scope).into_iter();
            releases.map(|release| Arc::new(build_of(release, scope))).collect()
        })
    };
    files.par_iter().filter(|file| !parts.contains(file.path())).flat_map_iter(|file| of_file(file).to_vec()).collect()
}

/// A template that has been rendered with nothing left in doubt is no longer an unread one.
fn build_of(release: Release, scope: &BuildScope) -> Build {
    let files = release.values.files.iter().filter(|file| file.file().is_template()).chain([&release.environment.home]);
    let is_known = !release.may_be_placed_otherwise();
    let fills_in = files.filter(|_| is_known).map(|file| file.at(Span::new(0, file.text().len()))).collect();
    let mut build = predict::build(release, scope);
    build.fills_in = fills_in;
    build
}
