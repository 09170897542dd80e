//! What a release comes to without Helm: the workloads of its known charts, and the components of its other values.

use super::ground::Ground;
use super::layers::merge_maps;
use super::lost::{self, LostList};
use super::mount::{Mount, mounts};
use super::placing::{has_placing, is_placing};
use super::release::Release;
use super::stream::Stream;
use crate::config::Settings;
use crate::source::Location;
use crate::syntax::yaml::{Member, Type, Yaml};

/// All that can be told of a release without Helm.
#[derive(Default)]
pub(crate) struct Account {
    pub streams: Vec<Stream>,
    pub lost: Vec<LostList>,
    /// The first entry of each of its other lists.
    pub heard: Vec<Location>,
}

impl Account {
    pub(crate) fn of(release: &Release, ground: &Ground, settings: &Settings) -> Self {
        let mut values = Yaml::fields([]);
        let defaults = release.chart.folder.as_ref().and_then(|folder| ground.documents(&folder.join("values.yaml")));
        merge_maps(&mut values, defaults.iter().flatten().chain([&release.values.merged]));
        if release.is_plain && !release.values.gaps.is_empty() {
            values.open();
        }

        let (mut account, mut rest) = (Self::default(), values.clone());
        let mounts = mounts(release, &values, ground, settings);
        for mount in &mounts {
            account.streams.push(mount.stream(release));
            account.lost.extend(mount.lost());
            mount.remove_from(&mut rest);
        }
        account.lost.extend(outside_dependencies(release, &values, &mounts, ground));
        let heard =
            lost::lists(&values, "").into_iter().filter(|(path, _)| account.lost.iter().all(|lost| lost.path != *path));
        account.heard = heard.filter_map(|(_, list)| lost::first_entry(&list.value)).collect();

        let is_known = mounts.iter().any(|mount| mount.key.is_none());
        if release.patches.iter().any(|patch| patch.moves_pods()) {
            rest.open();
        }
        let values = if settings.agents.is_empty() { pruned(&rest) } else { rest };
        account.streams.push(Stream::of(&[release.components(values, is_known)], &release.route));
        account
    }
}

/// A chart with no templates of its own reads only what stands under the key of a dependency.
fn outside_dependencies(release: &Release, values: &Yaml, mounts: &[Mount], ground: &Ground) -> Vec<LostList> {
    let Some(folder) = release.chart.folder.as_ref().filter(|_| !mounts.is_empty()) else { return Vec::new() };
    let names_in = |inner: &str| ground.names_in(&folder.join(inner));
    if !names_in("templates").is_empty() {
        return Vec::new();
    }
    let (definition, vendored) = (ground.documents(&folder.join("Chart.yaml")).unwrap_or_default(), names_in("charts"));
    let listed = || definition.iter().flat_map(|own| own.items_at("dependencies"));
    let is_read = |key: &str| {
        let is_unlisted = || listed().all(|own| own.text_at("name") != Some(key));
        key == "global"
            || listed().any(|own| own.text_at("alias").or(own.text_at("name")) == Some(key))
            || is_unlisted() && vendored.iter().any(|name| name.starts_with(key))
    };
    let lists = lost::lists(values, "");
    let lost = |(path, list): &(String, &Member)| {
        let meant: Vec<_> = mounts.iter().flat_map(|mount| mount.meant(path)).collect();
        Some(LostList {
            key: list.key.as_ref()?.origin(),
            entry: lost::first_entry(&list.value)?,
            path: path.clone(),
            chart: release.chart.name.clone(),
            // Who has set one of the dependency's lists knows where they go.
            is_harmless: meant.is_empty() || meant.iter().any(|meant| lists.iter().any(|(path, _)| path == meant)),
            meant,
            is_of_absent_chart: false,
            other_version: None,
        })
    };
    lists.iter().filter(|(path, _)| !path.split('.').next().is_some_and(is_read)).filter_map(lost).collect()
}

/// Without the maps and lists that have nothing to do with placement, which are nearly all.
fn pruned(value: &Yaml) -> Yaml {
    match value.ty() {
        Type::List => value.items().iter().map(pruned).collect::<Yaml>().placed(value.place.as_ref()),
        Type::Map => {
            let mut kept = value.clone();
            kept.members_mut().retain_mut(|member| {
                let is_short = member.value.children().next().is_none() && !member.value.text().contains('\n');
                let is_whole =
                    is_short || is_placing(&member.name) || matches!(member.name.as_str(), "resources" | "global");
                let is_on_the_way = !is_whole && has_placing(&member.value);
                if is_on_the_way {
                    member.value = pruned(&member.value);
                }
                is_whole || is_on_the_way
            });
            kept
        }
        _ => value.clone(),
    }
}

impl Release {
    /// An object that has `values` where components are looked for. With `has_defaults`, the chart may add to them.
    fn components(&self, values: Yaml, has_defaults: bool) -> Yaml {
        let mut object = self.identity.clone();
        *object.at_mut("spec.targetNamespace") = self.namespace.as_deref().map(Yaml::string).unwrap_or_default();
        *object.at_mut("spec.values") = values;
        if has_defaults || !self.values.gaps.is_empty() {
            *object.at_mut("spec.valuesFrom") = Yaml::unknown();
        }
        object
    }
}
