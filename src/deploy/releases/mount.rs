//! The known charts of a release: its own, or its dependencies.

use super::ground::Ground;
use super::known::Known;
use super::layers::merge;
use super::lost::{self, LostList};
use super::placing::is_placing;
use super::release::{ChartName, Release};
use super::stream::{Advice, Seen, Stream};
use super::unit::{Unit, UnitRole};
use crate::config::{Settings, catalogue};
use crate::kube::Str;
use crate::syntax::yaml::{self, Type, Yaml};

/// A known chart within a release.
pub(super) struct Mount<'a> {
    known: Known<'a>,
    chart: ChartName,
    /// The key of its values, if it is a dependency.
    pub key: Option<Str>,
    is_absent: bool,
}

/// The chart of a release if that is known, or else those of its dependencies that are.
pub(super) fn mounts<'a>(release: &Release, values: &Yaml, ground: &Ground, settings: &'a Settings) -> Vec<Mount<'a>> {
    let known = |chart: &ChartName, values| {
        let row =
            catalogue::all(&settings.known_charts).find(|row| row.is(&chart.name, chart.repository.as_deref()))?;
        Some(Known { row, values, has_gaps: !release.values.gaps.is_empty() })
    };
    let Some(folder) = &release.chart.folder else {
        let mount = |known| Mount { known, chart: release.chart.clone(), key: None, is_absent: false };
        return known(&release.chart, values.clone()).map(mount).into_iter().collect();
    };
    let definition = ground.documents(&folder.join("Chart.yaml")).and_then(|mut own| own.pop()).unwrap_or_default();
    let dependency = |listed: &Yaml| {
        let (name, repository) =
            (listed.text_at("name")?, listed.text_at("repository").filter(|own| !own.starts_with("file:"))?);
        let (chart, key) = (
            ChartName::remote(name, Some(repository), listed.text_at("version")),
            listed.text_at("alias").unwrap_or(name),
        );
        let conditions = listed.text_at("condition").unwrap_or_default().split(',').map(str::trim);
        let tags = listed.items_at("tags").iter().filter_map(|tag| values.get("tags")?.get(tag.text()));
        let switch = conditions.filter_map(|path| values.at(path)).chain(tags).next();
        if switch.is_some_and(|switch| switch.ty() != Type::Bool(true)) {
            return None;
        }
        let mut own = values.get(key).cloned().unwrap_or_else(|| Yaml::fields([]));
        if let Some(global) = values.get("global").filter(|_| !own.is_unknown()) {
            merge(own.at_mut("global"), global);
        }
        if values.is_open() {
            own.open();
        }
        let is_absent = !ground.names_in(&folder.join("charts")).iter().any(|vendored| vendored.starts_with(name));
        Some(Mount { known: known(&chart, own)?, chart, key: Some(key.into()), is_absent })
    };
    definition.items_at("dependencies").iter().filter_map(dependency).collect()
}

impl Mount<'_> {
    /// A path of the chart as the release has it.
    fn outer(&self, path: &str) -> String {
        self.key.as_ref().filter(|_| !path.starts_with("global.")).map_or(path.into(), |key| format!("{key}.{path}"))
    }

    pub(super) fn stream(&self, release: &Release) -> Stream {
        let mut metadata =
            Yaml::fields([("namespace", release.namespace.as_deref().map(Yaml::string).unwrap_or_default())]);
        *metadata.at_mut("annotations") = release.identity.at("metadata.annotations").cloned().unwrap_or_default();
        let name = match (release.name().unwrap_or_default(), &self.key) {
            (name, Some(key)) if !name.contains(key.as_str()) => format!("{name}-{key}"),
            (name, _) => name.into(),
        };
        let (mut units, mut advice) = (Vec::new(), Vec::new());
        for pods in self.known.pods() {
            let mut object = pods.object(&name, &metadata);
            let kind = object.member_mut("kind");
            (kind.key, kind.value.place) = (Some(release.head.clone()), Some(release.head.clone()));
            let unit = Unit::new(object, UnitRole::Workload, release.head.clone());
            let (list, chart) = (pods.list.map(|path| self.outer(path)), self.chart.name.clone());
            advice.push(Advice {
                kind: unit.text("kind").into(),
                name: unit.text("metadata.name").into(),
                chart,
                list,
                replaces_default: pods.replaces_default,
            });
            units.push(unit);
        }
        release.patch_by_kind(&mut units);
        let documents: Vec<_> = units.into_iter().map(opened_if_in_doubt).collect();
        Stream {
            seen: Seen::Catalogue,
            advice,
            is_of_absent_chart: self.is_absent,
            ..Stream::of(&documents, &release.route)
        }
    }

    pub(super) fn lost(&self) -> Vec<LostList> {
        let Known { row, values, .. } = &self.known;
        let lists = lost::lists(values, "");
        // The chart that depends on it may read those too.
        let is_ours = |path: &str| self.key.is_none() || !path.starts_with("global.");
        let lost = |(path, list): &(String, &yaml::Member)| {
            let meant = lost::meant(row, path);
            Some(LostList {
                key: list.key.as_ref()?.origin(),
                entry: lost::first_entry(&list.value)?,
                path: self.outer(path),
                chart: self.chart.name.clone(),
                is_harmless: !meant.is_empty() && meant.iter().all(|meant| lists.iter().any(|(path, _)| path == meant)),
                meant: meant.into_iter().map(|path| self.outer(path)).collect(),
                is_of_absent_chart: self.is_absent,
                other_version: self.chart.rules_out(&row.version).then(|| row.version.as_str().into()),
            })
        };
        lists.iter().filter(|(path, _)| is_ours(path) && lost::lacks(row, path)).filter_map(lost).collect()
    }

    /// The lists that it would take in place of one at `path`, which is outside its key.
    pub(super) fn meant(&self, path: &str) -> impl Iterator<Item = String> {
        lost::meant(self.known.row, path).into_iter().map(|path| self.outer(path))
    }

    /// Takes from the release's `values` the components that the row has spoken for.
    pub(super) fn remove_from(&self, values: &mut Yaml) {
        fn remove(map: &mut Yaml, above: &str, is_spoken_for: &impl Fn(&str) -> bool) {
            if map.ty() == Type::Map {
                if is_spoken_for(&format!("{above}tolerations")) {
                    map.members_mut().retain(|member| !is_placing(&member.name));
                }
                for member in map.members_mut() {
                    remove(&mut member.value, &format!("{above}{}.", member.name), is_spoken_for);
                }
            }
        }
        let row = self.known.row;
        let own = if let Some(key) = &self.key { &mut values.member_mut(key).value } else { values };
        remove(own, "", &|path| row.lists().any(|list| list == path) || lost::lacks(row, path));
    }
}

fn opened_if_in_doubt(Unit { mut body, doubt, .. }: Unit) -> Yaml {
    if doubt.is_some() {
        body.visit_mut(&mut |map| {
            if map.get("containers").is_some() {
                map.at_mut("tolerations").items_mut().push(Yaml::unknown());
            }
        });
    }
    body
}

impl Release {
    /// The real names and labels of `units` are not known. So a patch for some of a kind is sure only if there is one.
    fn patch_by_kind(&self, units: &mut [Unit]) {
        for patch in self.patches.iter().filter(|patch| patch.moves_pods()) {
            let mut chosen: Vec<_> = units.iter_mut().filter(|unit| patch.is_for_kind_of(unit)).collect();
            let is_sure = chosen.len() == 1 || patch.is_for_all();
            for unit in &mut chosen {
                if is_sure {
                    patch.apply(unit);
                } else {
                    unit.doubt = Some("a patch may be for it".into());
                }
            }
        }
    }
}
