//! Releases of the scope's own charts that no tool declares: the entries of `charts:`, and a chart that wraps known
//! ones.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::predict;
use super::release::{ChartName, Release};
use crate::build::definition::Build;
use crate::build::environment::Environment;
use crate::build::scope::BuildScope;
use crate::config::Installation;
use crate::extract::Plan;
use crate::source::Source;
use crate::syntax::yaml::Yaml;

pub(crate) fn builds(scope: &BuildScope, earlier: &[Arc<Build>]) -> Vec<Arc<Build>> {
    let mut seen = HashSet::new();
    let with_charts =
        scope.all.facts.iter().map(|facts| &facts.settings).filter(|settings| !settings.releases.is_empty());
    let mut builds = Vec::new();
    for entry in
        with_charts.filter(|settings| seen.insert(Arc::as_ptr(settings))).flat_map(|settings| &settings.releases)
    {
        let key = (&*entry.path, (&entry.name, &entry.namespace, &entry.values, &entry.set));
        builds.extend_from_slice(
            &scope.cached(&scope.all.caches.builds, key, (Vec::new(), ()), |scope| {
                predicted(listed(entry, scope), scope)
            }),
        );
    }
    let releases = earlier.iter().chain(&builds).filter_map(|build| build.release.as_ref());
    let installed: HashSet<_> = releases.filter_map(|release| release.chart.folder.clone()).collect();
    let keys_of_values = LazyCell::new(|| keys_of_loose_values(scope));
    for definition in
        scope.all.facts.iter().filter(|facts| facts.plan == Some(Plan::Wrapper)).map(|facts| &facts.source)
    {
        let Some(folder) = definition.path().parent().filter(|folder| !installed.contains(*folder)) else { continue };
        let input = (vec![definition.clone()], &*keys_of_values);
        let build = |scope: &BuildScope| predicted(wrapper(definition, folder, &keys_of_values, scope), scope);
        builds.extend_from_slice(&scope.cached(&scope.all.caches.builds, (folder, "wrapper"), input, build));
    }
    builds
}

fn predicted(release: Option<Release>, scope: &BuildScope) -> Arc<[Arc<Build>]> {
    release.map(|release| Arc::new(predict::build(release, scope))).into_iter().collect()
}

/// The top keys under which values files have lists, but for the defaults of charts.
fn keys_of_loose_values<'a>(scope: &BuildScope<'a>) -> BTreeSet<&'a str> {
    let is_default = |path: &Path| {
        path.ends_with("values.yaml")
            && path.parent().is_some_and(|folder| scope.walked(&folder.join("Chart.yaml")).is_some())
    };
    let files =
        scope.all.facts.iter().filter(|facts| facts.values().next().is_some() && !is_default(facts.source.path()));
    let lists = files.flat_map(|facts| facts.values()).flat_map(|object| &object.lists);
    lists.filter_map(|list| Some(list.path.split_once('.')?.0)).collect()
}

fn plain(definition: &Source, folder: &Path, name: Option<&str>) -> Option<Release> {
    let own = Yaml::read(definition)?.get("name")?.clone();
    let name = name.map_or(own.clone(), |name| Yaml::string(name).placed(own.place.as_ref()));
    Some(Release {
        is_plain: true,
        ..Release::of_entry("Chart", &name, ChartName::local(folder), Environment::of(definition))
    })
}

fn listed(entry: &Installation, scope: &BuildScope) -> Option<Release> {
    let mut release = plain(&scope.read(&entry.path.join("Chart.yaml"))?, &entry.path, entry.name.as_deref())?;
    release.move_to(entry.namespace.as_deref());
    for file in &entry.values {
        release.values.add_all(scope.documents(file), &crate::source::shown(file).to_string_lossy());
        release.values.files.extend(scope.read(file));
        release.environment.paths.insert(0, file.clone());
    }
    release.values.set_all(&entry.set);
    Some(release)
}

/// Its own values are all that it gets, unless other values look as if they were for it.
fn wrapper(definition: &Source, folder: &Path, keys_of_values: &BTreeSet<&str>, scope: &BuildScope) -> Option<Release> {
    let is_subchart = folder.ancestors().nth(2).is_some_and(|above| scope.is_chart(above));
    if is_subchart || !scope.holds(folder) {
        return None;
    }
    let mut release = plain(definition, folder, None)?;
    let listed = Yaml::read(definition)?;
    let mut mounts =
        listed.items_at("dependencies").iter().filter_map(|own| own.text_at("alias").or_else(|| own.text_at("name")));
    let is_for_it = |name: &str| name != "values.yaml" && name.contains("values") && !name.ends_with(".json");
    if scope.names_in(folder).iter().any(|name| is_for_it(name)) || mounts.any(|mount| keys_of_values.contains(mount)) {
        release.values.add_gap("it is not known with which of the other values files it is installed".into());
    }
    Some(release)
}
