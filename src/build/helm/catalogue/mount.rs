//! The known charts of a release: its own, or its dependencies.

use std::borrow::Cow;
use std::sync::Arc;

use super::unread;
use super::workloads::Known;
use crate::build::definition::{Advice, Fidelity, Output};
use crate::build::helm::local_chart::is_enabled;
use crate::build::helm::release::{ChartName, Release};
use crate::build::helm::store::Store;
use crate::build::helm::values::merge;
use crate::build::issue::UnreadList;
use crate::build::kustomize::{Manifest, ManifestRole, is_placing};
use crate::build::scope::BuildScope;
use crate::config::Settings;
use crate::config::catalogue::{self, KnownChart};
use crate::extract;
use crate::kube::Str;
use crate::syntax::semver::VersionRange;
use crate::syntax::yaml::{self, Type, Yaml};

/// A known chart within a release.
pub(crate) struct Mount<'a> {
    known: Known<'a>,
    chart: ChartName,
    /// The key of its values, if it is a dependency.
    pub key: Option<Str>,
    is_absent: bool,
}

/// The chart of a release if that is known, or else those of its dependencies that are.
pub(crate) fn mounts<'a>(
    release: &Release,
    values: &Yaml,
    scope: &BuildScope,
    settings: &'a Settings,
) -> Vec<Mount<'a>> {
    let known = |chart: &ChartName, values: Yaml| {
        let row =
            catalogue::all(&settings.known_charts).find(|row| row.is(&chart.name, chart.repository.as_deref()))?;
        let is_approximate = release.is_recognised || !holds_for(row, chart);
        let mut row = match &row.each {
            Some(path) => {
                Cow::Owned(row.for_keys(values.at(path)?.members().iter().map(|member| member.name.as_str())))
            }
            None => Cow::Borrowed(row),
        };
        let still_read = row.removed.iter().filter(|(_, range)| may_be_in(range, chart)).map(|(path, _)| path.clone());
        for path in Vec::from_iter(still_read) {
            row.to_mut().open.push(path);
        }
        Some(Known { row, is_approximate, values, has_gaps: !release.values.gaps.is_empty() })
    };
    let Some(folder) = &release.chart.folder else {
        let mount = |known| Mount { known, chart: release.chart.clone(), key: None, is_absent: false };
        return known(&release.chart, values.clone()).map(mount).into_iter().collect();
    };
    let definition = scope.documents(&folder.join("Chart.yaml")).and_then(|mut own| own.pop()).unwrap_or_default();
    let dependency = |listed: &Yaml| {
        let (name, repository) =
            (listed.text_at("name")?, listed.text_at("repository").filter(|own| !own.starts_with("file:"))?);
        let (chart, key) = (
            ChartName::remote(name, Some(repository), listed.text_at("version")),
            listed.text_at("alias").unwrap_or(name),
        );
        // The templates of one that is there as a folder are read.
        if is_enabled(listed, values) != Some(true) || scope.is_chart(&folder.join("charts").join(name)) {
            return None;
        }
        let mut own = values.get(key).cloned().unwrap_or_else(|| Yaml::fields([]));
        if let Some(global) = values.get("global").filter(|_| !own.is_unknown()) {
            merge(own.at_mut("global"), global);
        }
        if values.is_open() {
            own.open();
        }
        let is_supplied =
            || Store::new(&settings.chart_dirs, &scope.files).is_ok_and(|store| store.find(&chart).is_some());
        let is_absent =
            !scope.names_in(&folder.join("charts")).iter().any(|vendored| vendored.starts_with(name)) && !is_supplied();
        Some(Mount { known: known(&chart, own)?, chart, key: Some(key.into()), is_absent })
    };
    definition.items_at("dependencies").iter().filter_map(dependency).collect()
}

/// Whether `row` holds for a version that the release may have.
fn holds_for(row: &KnownChart, chart: &ChartName) -> bool {
    row.versions.as_ref().map_or_else(|| !chart.rules_out(&row.version), |range| may_be_in(range, chart))
}

fn may_be_in(range: &str, chart: &ChartName) -> bool {
    let wanted = chart.version.as_deref().and_then(VersionRange::parse);
    wanted.zip(VersionRange::parse(range)).is_none_or(|(wanted, range)| wanted.overlaps(&range))
}

impl Mount<'_> {
    /// A path of the chart as the release has it.
    fn outer(&self, path: &str) -> String {
        self.key.as_ref().filter(|_| !path.starts_with("global.")).map_or(path.into(), |key| format!("{key}.{path}"))
    }

    pub(crate) fn output(&self, release: &Release, settings: &Arc<Settings>) -> Output {
        let mut metadata =
            Yaml::fields([("namespace", release.namespace.as_deref().map(Yaml::string).unwrap_or_default())]);
        *metadata.at_mut("annotations") = release.identity.at("metadata.annotations").cloned().unwrap_or_default();
        let name = match (release.name().unwrap_or_default(), &self.key) {
            (name, Some(key)) if !name.contains(key.as_str()) => format!("{name}-{key}"),
            (name, _) => name.into(),
        };
        let (mut manifests, mut advice) = (Vec::new(), Vec::new());
        for pods in self.known.pods() {
            let mut object = pods.object(&name, &metadata);
            let kind = object.member_mut("kind");
            (kind.key, kind.value.place) = (Some(release.head.clone()), Some(release.head.clone()));
            let manifest = Manifest::new(object, ManifestRole::Workload, release.head.clone());
            let (list, chart) = (pods.list.map(|path| self.outer(path)), self.chart.name.clone());
            advice.push(Advice {
                kind: manifest.text("kind").into(),
                name: manifest.text("metadata.name").into(),
                chart,
                list,
                replaces_default: pods.replaces_default,
                place: None,
                restated: pods.restated,
            });
            manifests.push(manifest);
        }
        release.patch_by_kind(&mut manifests);
        let documents: Vec<_> = manifests.into_iter().map(opened_if_in_doubt).collect();
        let facts = extract::read(&yaml::print_for(&documents, &release.environment.home), settings);
        let mut output = Output::new(facts, Fidelity::Catalogue);
        (output.advice, output.survives_rendering) = (advice, self.is_absent);
        let (name, seen) = (&self.chart.name, &self.known.row.version);
        output.assumes = match &self.chart.version {
            _ if release.is_recognised => Some(format!("These are all the values of a release of the chart {name}.")),
            Some(version) if self.known.is_approximate => {
                Some(format!("Version {version} of the chart {name} makes this workload as {seen} does."))
            }
            _ => None,
        };
        output
    }

    pub(crate) fn unread(&self) -> Vec<UnreadList> {
        let Known { row, values, .. } = &self.known;
        let lists = unread::lists(values, "");
        // The chart that depends on it may read those too.
        let is_ours = |path: &str| self.key.is_none() || !path.starts_with("global.");
        let unread = |(path, list): &(String, &yaml::Member)| {
            let meant = unread::meant(row, path);
            Some(UnreadList {
                key: list.key.as_ref()?.origin(),
                entry: unread::first_entry(&list.value)?,
                path: self.outer(path),
                chart: self.chart.name.clone(),
                is_harmless: !meant.is_empty() && meant.iter().all(|meant| lists.iter().any(|(path, _)| path == meant)),
                meant: meant.into_iter().map(|path| self.outer(path)).collect(),
                is_of_absent_chart: self.is_absent,
                is_dotted: false,
                other_version: self.known.is_approximate.then(|| row.version.as_str().into()),
            })
        };
        lists.iter().filter(|(path, _)| is_ours(path) && unread::lacks(row, path)).filter_map(unread).collect()
    }

    /// The lists that it would take in place of one at `path`, which is outside its key.
    pub(crate) fn meant(&self, path: &str) -> impl Iterator<Item = String> {
        unread::meant(&self.known.row, path).into_iter().map(|path| self.outer(path))
    }

    /// Takes from the release's `values` the components that the row has spoken for.
    pub(crate) fn remove_from(&self, values: &mut Yaml) {
        fn remove(map: &mut Yaml, above: &str, is_spoken_for: &impl Fn(&str) -> bool) {
            if map.ty() == Type::Map {
                // The pods that a program makes of its configuration are none of the chart's.
                let is_for_program = above.ends_with("singleuser.")
                    || above.ends_with("scheduling.userPods.")
                    || map.get("yamlTemplate").is_some();
                if !is_for_program && is_spoken_for(&format!("{above}tolerations")) {
                    map.members_mut().retain(|member| !is_placing(&member.name) && member.name != "nodeAffinity");
                }
                for member in map.members_mut() {
                    remove(&mut member.value, &format!("{above}{}.", member.name), is_spoken_for);
                }
            }
        }
        let row = &*self.known.row;
        let own = if let Some(key) = &self.key { &mut values.member_mut(key).value } else { values };
        remove(own, "", &|path| row.lists().any(|list| list == path) || unread::lacks(row, path));
    }
}

fn opened_if_in_doubt(Manifest { mut body, doubt, .. }: Manifest) -> Yaml {
    if doubt.is_some() {
        body.visit_mut(&mut |map| {
            if map.get("containers").is_some() {
                map.at_mut("tolerations").items_mut().push(Yaml::unknown("the chart may add more"));
            }
        });
    }
    body
}

impl Release {
    /// The real names and labels of `manifests` are not known. So a patch for some of a kind is sure only if there is one.
    fn patch_by_kind(&self, manifests: &mut [Manifest]) {
        for patch in self.patches.iter().filter(|patch| patch.moves_pods()) {
            let mut chosen: Vec<_> =
                manifests.iter_mut().filter(|manifest| patch.selector.is_for_kind_of(manifest)).collect();
            let is_sure = chosen.len() == 1 || patch.selector.is_for_all();
            for manifest in &mut chosen {
                if is_sure {
                    patch.apply(manifest);
                } else {
                    manifest.doubt = Some("a patch may be for it".into());
                }
            }
        }
    }
}
