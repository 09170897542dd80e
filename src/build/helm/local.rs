//! Releases of the scope's own charts that no object declares: the entries of `charts:`, those of an app of apps, and
//! the charts that nothing installs.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::local_chart::LocalChart;
use super::predict;
use super::release::{ChartName, Release};
use crate::build::definition::Build;
use crate::build::environment::Environment;
use crate::build::scope::BuildScope;
use crate::config::Installation;
use crate::extract::{Object, Plan, may_hold_placement};
use crate::source::Source;
use crate::syntax::yaml::Yaml;

const UNKNOWN_LAYERS: &str = "it is not known with which of the other values files it is installed";

pub(crate) fn builds(scope: &BuildScope, earlier: &[Arc<Build>]) -> Vec<Arc<Build>> {
    let mut seen = HashSet::default();
    let with_charts =
        scope.all.facts.iter().map(|facts| &facts.settings).filter(|settings| !settings.releases.is_empty());
    let mut builds = Vec::new();
    for entry in
        with_charts.filter(|settings| seen.insert(Arc::as_ptr(settings))).flat_map(|settings| &settings.releases)
    {
        let key = (&*entry.path, (&entry.name, &entry.namespace, &entry.values, &entry.set));
        builds.extend_from_slice(&scope.cached(&scope.all.caches.builds, key, (Vec::new(), ()), |scope| {
            let entries = super::plan::expanded(entry, &scope.files);
            let releases = entries.par_iter().filter_map(|entry| listed(entry, scope));
            releases.map(|release| Arc::new(predict::build(release, scope))).collect::<Vec<_>>().into()
        }));
    }
    // With `--render`, Helm's output says what an app of apps declares.
    let nested = |outer: &[Arc<Build>]| -> Vec<_> {
        let outer = outer.par_iter().filter(|build| build.declarations.is_some() && scope.all.render.is_none());
        outer.flat_map_iter(|build| super::nested::builds(build, scope)).collect()
    };
    builds.extend([nested(earlier), nested(&builds)].concat());

    let definitions = scope.all.facts.iter().filter(|facts| facts.plan == Some(Plan::Chart)).map(|facts| &facts.source);
    let definitions: Vec<_> =
        definitions.filter(|definition| definition.path().parent().is_some_and(|folder| scope.holds(folder))).collect();
    if definitions.is_empty() {
        return builds;
    }
    let charts: Vec<_> = definitions
        .into_par_iter()
        .filter_map(|own| Some((own, LocalChart::at(own.path().parent()?, scope))))
        .collect();
    let subcharts: HashSet<_> =
        charts.iter().flat_map(|(_, chart)| chart.subcharts()).map(|chart| &chart.folder).collect();
    let placed_elsewhere = paths_of_loose_values(scope);
    // An app of apps goes first, since it may install the others.
    for is_outer in [true, false] {
        let releases = earlier.iter().chain(&builds).filter_map(|build| build.release.as_ref());
        let installed: HashSet<_> = releases.filter_map(|release| release.chart.folder.clone()).collect();
        let is_due = |(_, chart): &&(&Source, Arc<LocalChart>)| {
            chart.may_declare_releases() == is_outer
                && !installed.contains(&chart.folder)
                && !subcharts.contains(&chart.folder)
        };
        let of_chart = |(definition, chart): &(&Source, Arc<LocalChart>)| {
            let build = |scope: &BuildScope| {
                let releases = uninstalled(definition, &LocalChart::at(&chart.folder, scope), &placed_elsewhere, scope);
                releases
                    .into_par_iter()
                    .map(|release| Arc::new(predict::build(release, scope)))
                    .collect::<Vec<_>>()
                    .into()
            };
            let input = (vec![Source::clone(definition)], &placed_elsewhere);
            scope.cached(&scope.all.caches.builds, (&chart.folder, "uninstalled"), input, build).to_vec()
        };
        let own: Vec<_> = charts.par_iter().filter(is_due).flat_map_iter(of_chart).collect();
        builds.extend(nested(&own).into_iter().chain(own));
    }
    builds
}

/// The paths at which values files place pods, but for the files in the folder of a chart.
fn paths_of_loose_values<'a>(scope: &BuildScope<'a>) -> BTreeSet<&'a str> {
    let is_default =
        |path: &Path| path.parent().is_some_and(|folder| scope.walked(&folder.join("Chart.yaml")).is_some());
    let files =
        scope.all.facts.iter().filter(|facts| facts.values().next().is_some() && !is_default(facts.source.path()));
    let paths = |object: &'a Arc<Object>| {
        object.lists.iter().map(|list| list.parent()).chain(object.components.iter().map(|pod| pod.path.as_str()))
    };
    files.flat_map(|facts| facts.values()).flat_map(paths).filter(|path| !path.contains('[')).collect()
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
    entry.values.iter().for_each(|file| add_file(file, &mut release, scope));
    release.values.set_all(&entry.set);
    Some(release)
}

fn add_file(file: &Path, release: &mut Release, scope: &BuildScope) {
    release.values.add_all(scope.documents(file), &crate::source::shown(file).to_string_lossy());
    release.values.files.extend(scope.read(file));
    release.environment.paths.insert(0, file.to_owned());
}

/// A chart that nothing installs is a release with each `values-ENVIRONMENT.yaml` beside it, or else with its own values.
fn uninstalled(
    definition: &Source,
    chart: &LocalChart,
    placed_elsewhere: &BTreeSet<&str>,
    scope: &BuildScope,
) -> Vec<Release> {
    let is_empty = chart.dependencies.is_empty() && chart.templates.iter().all(|template| !template.is_wanted);
    let Some(mut release) = plain(definition, &chart.folder, None).filter(|_| !is_empty) else { return Vec::new() };
    release.is_hypothetical = true;
    // Some environment installs it with each of the other files, so what those place is not known.
    let is_of_dependency = |path: &&&str| chart.dependencies.iter().any(|own| path.split('.').next() == Some(&own.key));
    for path in placed_elsewhere.iter().filter(is_of_dependency) {
        let map = release.values.merged.at_mut(path);
        for key in ["tolerations", "nodeSelector"] {
            *map.at_mut(key) = Yaml::unknown("another values file may set it");
        }
    }
    let names = other_values_files(&chart.folder, scope);
    if !names.iter().all(|name| is_of_environment(name)) {
        release.values.add_gap(UNKNOWN_LAYERS.into());
        return vec![release];
    }
    let with_file = |name: &String| {
        let mut release = release.clone();
        add_file(&chart.folder.join(name), &mut release, scope);
        release
    };
    if names.is_empty() { vec![release] } else { names.iter().map(with_file).collect() }
}

/// The release of the chart in `folder` with one of its other values files.
pub(super) fn with_values_file(folder: &Path, file: &Path, scope: &BuildScope) -> Option<Release> {
    let names = other_values_files(folder, scope);
    names.iter().find(|name| file.ends_with(name))?;
    let mut release = plain(&scope.read(&folder.join("Chart.yaml"))?, folder, None)?;
    release.is_hypothetical = true;
    if !names.iter().all(|name| is_of_environment(name)) {
        release.values.add_gap(UNKNOWN_LAYERS.into());
    }
    add_file(file, &mut release, scope);
    Some(release)
}

/// The names of those beside `values.yaml`.
fn other_values_files(folder: &Path, scope: &BuildScope) -> Vec<String> {
    let is_values = |name: &String| {
        let is_secret = name.contains("secret")
            && !scope.read(&folder.join(name)).is_some_and(|file| may_hold_placement(file.text()));
        name != "values.yaml"
            && name.contains("values")
            && !name.ends_with(".json")
            && !name.contains("schema")
            && !is_secret
    };
    scope.names_in(folder).into_iter().filter(is_values).collect()
}

/// Whether a values file is used alone, by its name, and not as one layer of several.
fn is_of_environment(name: &str) -> bool {
    let layers = ["common", "base", "default", "global", "shared", "secret", "override"];
    (name.ends_with(".yaml") || name.ends_with(".yml")) && !layers.iter().any(|word| name.contains(word))
}
