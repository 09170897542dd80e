//! Releases of the scope's own charts that no tool declares: the entries of `charts:`, and a chart that wraps known
//! ones.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::ground::Ground;
use super::release::{ChartName, Release, Route};
use crate::config::Installation;
use crate::extract::{List, Plan};
use crate::source::Source;
use crate::syntax::yaml::Yaml;

/// `others` are the releases that have been found so far.
pub(super) fn releases(ground: &Ground, others: &[Release]) -> Vec<Release> {
    let mut seen = HashSet::new();
    let settings =
        ground.manifests.iter().map(|manifest| &manifest.settings).filter(|own| seen.insert(Arc::as_ptr(own)));
    let mut releases: Vec<_> =
        settings.flat_map(|own| &own.releases).filter_map(|entry| listed(entry, ground)).collect();

    let installed: HashSet<_> =
        others.iter().chain(&releases).filter_map(|release| release.chart.folder.clone()).collect();
    for manifest in ground.manifests.iter().filter(|manifest| manifest.plan == Some(Plan::Wrapper)) {
        let Some(folder) = manifest.source.path().parent() else { continue };
        let is_subchart = folder.ancestors().nth(2).is_some_and(|above| ground.is_chart(above));
        if !installed.contains(folder) && !is_subchart && ground.shelf.holds(folder) {
            releases.extend(wrapper(&manifest.source, folder, ground));
        }
    }
    releases
}

fn plain(definition: &Source, folder: &Path, name: Option<&str>) -> Option<Release> {
    let own = Yaml::read(definition)?.get("name")?.clone();
    let name = name.map_or(own.clone(), |name| Yaml::string(name).placed(own.place.as_ref()));
    Some(Release {
        is_plain: true,
        ..Release::of_entry("Chart", &name, ChartName::local(folder), Route::of(definition))
    })
}

fn listed(entry: &Installation, ground: &Ground) -> Option<Release> {
    let mut release = plain(&ground.shelf.read(&entry.path.join("Chart.yaml"))?, &entry.path, entry.name.as_deref())?;
    release.move_to(entry.namespace.as_deref());
    for file in &entry.values {
        release.values.add_all(ground.documents(file), &crate::source::shown(file).to_string_lossy());
        release.route.paths.insert(0, file.clone());
    }
    release.values.set_all(&entry.set);
    Some(release)
}

/// Its own values are all that it gets, unless other values look as if they were for it.
fn wrapper(definition: &Source, folder: &Path, ground: &Ground) -> Option<Release> {
    let mut release = plain(definition, folder, None)?;
    let listed = Yaml::read(definition)?;
    let mounts =
        listed.items_at("dependencies").iter().filter_map(|own| own.text_at("alias").or_else(|| own.text_at("name")));
    let starts: Vec<_> = mounts.map(|mount| format!("{mount}.")).collect();
    let is_for_a_mount = |list: &List| starts.iter().any(|start| list.path.starts_with(start));
    let is_default =
        |path: &Path| path.ends_with("values.yaml") && path.parent().is_some_and(|above| ground.is_chart(above));
    let mut others = ground.manifests.iter().flat_map(|other| &other.objects);
    let is_for_it = |name: &str| name != "values.yaml" && name.contains("values") && !name.ends_with(".json");
    if ground.names_in(folder).iter().any(|name| is_for_it(name))
        || others.any(|other| {
            other.resource.is_none() && other.lists.iter().any(is_for_a_mount) && !is_default(other.source.path())
        })
    {
        release.values.add_gap("it is not known with which of the other values files it is installed".into());
    }
    Some(release)
}
