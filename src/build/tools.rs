//! The list of tools, and the builds of a scope.

use std::sync::Arc;

use foldhash::HashSet;

use super::definition::{Build, Fidelity, Output, Tool};
use super::environment::Environment;
use super::helm::{self, fields_read_by_chart};
use super::scope::{BuildScope, Index};
use super::{definitions, flux, git_source, helmfile, installers, kustomize, loose, templated, terraform};
use crate::extract::Facts;
use crate::source::{Files, Location};

pub(crate) type Builds = Vec<Arc<Build>>;

/// It is given the builds of the tools before it, and of Terraform, whose output may declare anything for them.
type Builder = fn(&BuildScope, &[Arc<Build>]) -> Builds;

const TOOLS: &[Builder] = &[
    flux::builds,
    kustomize::builds,
    loose::builds,
    helmfile::builds,
    installers::builds,
    helm::local::builds,
    helm::recognised::builds,
    templated::builds,
    definitions::builds,
];

/// All the builds of a scope but the plain ones. Afterwards `scope` knows what they declare.
pub(crate) fn all(scope: &mut BuildScope) -> Builds {
    let mut builds = terraform::builds(scope);
    scope.reads_others = !scope.all.repositories.0.is_empty();
    let declared = builds.iter().flat_map(|build| build.applied()).map(|output| &*output.facts);
    let written = scope.all.facts.iter().map(|facts| &***facts);
    let all_facts: Vec<_> = written.chain(declared).collect();
    scope.index = Arc::new(Index::of(all_facts.iter().copied(), kustomize::has_replacements(scope)));
    let aliases = git_source::aliases(&git_source::references(&all_facts, scope), scope);
    scope.index = Arc::new(Arc::unwrap_or_clone(std::mem::take(&mut scope.index)).with_aliases(aliases));
    for tool in TOOLS {
        builds.extend(tool(scope, &builds));
    }
    // An overlay that Argo CD applies is judged only as that applies it.
    let applied = builds.iter().filter(|build| build.tool == Tool::ArgoCd);
    let applied: HashSet<_> = applied.map(|build| build.environment.folder.clone()).collect();
    builds.retain(|build| build.tool != Tool::Kustomize || !applied.contains(&build.environment.folder));
    builds
}

/// The build of those objects of a file that no other build consumes, if there are any.
pub(crate) fn plain(facts: &Arc<Facts>, is_consumed: impl Fn(&Location) -> bool, files: &Files) -> Option<Build> {
    let objects: Vec<_> = facts.objects.iter().filter(|object| !is_consumed(&object.place())).cloned().collect();
    if objects.is_empty() {
        return None;
    }
    let output =
        if objects.len() == facts.objects.len() { facts.clone() } else { Arc::new(facts.with_objects(objects)) };
    let chart = || facts.source.path().ancestors().skip(1).find(|above| files.is_chart(above));
    let mut build = Build::new(Tool::Plain, facts.source.start(), Environment::of(&facts.source));
    build.chart_fields = fields_read_by_chart(&output, chart, files);
    build.outputs.push(Output::new(output, Fidelity::Evaluated));
    Some(build)
}
