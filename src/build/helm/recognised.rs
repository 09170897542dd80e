//! Values files that nothing installs, and whose folder or keys show which chart they are for.

use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};

use super::release::{ChartName, Release};
use super::{local, predict};
use crate::build::definition::Build;
use crate::build::environment::Environment;
use crate::build::scope::BuildScope;
use crate::config::catalogue::{self, KnownWorkload};
use crate::extract::Facts;
use crate::syntax::yaml::Yaml;

/// How many keys of its own a file must have to be a chart's, if that is not in its path.
const KEYS_NEEDED: usize = 3;

/// The top keys that switch or place a workload of only one chart, such as `kubeStateMetrics`, with its name.
static TELLING_KEYS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let mut charts = HashMap::<_, HashSet<_>>::default();
    for row in catalogue::all(&[]) {
        for (key, _) in row.workloads.iter().flat_map(KnownWorkload::paths).filter_map(|path| path.split_once('.')) {
            charts.entry(key).or_default().insert(row.name.as_str());
        }
    }
    charts
        .into_iter()
        .filter(|(_, names)| names.len() == 1)
        .filter_map(|(key, names)| Some((key, names.into_iter().next()?)))
        .collect()
});

pub(crate) fn builds(scope: &BuildScope, earlier: &[Arc<Build>]) -> Vec<Arc<Build>> {
    let is_loose = |facts: &&Arc<Facts>| {
        facts.plan.is_none() && facts.documents == 1 && facts.values().any(|object| !object.components.is_empty())
    };
    let mut files: Vec<_> = scope.all.facts.iter().copied().filter(is_loose).collect();
    let consumed =
        earlier.iter().filter(|_| !files.is_empty()).flat_map(|build| build.consumes.iter().chain(&build.fills_in));
    let consumed: HashSet<_> = consumed.map(|place| &place.source).collect();
    files.retain(|facts| !consumed.contains(&facts.source));
    let of_file = |facts: &Arc<Facts>| {
        let build = |scope: &BuildScope| {
            let file = facts.source.path();
            let release = match file.parent().filter(|folder| scope.walked(&folder.join("Chart.yaml")).is_some()) {
                Some(folder) => local::with_values_file(folder, file, scope),
                None => of_known_chart(facts),
            };
            release.map(|release| Arc::new(predict::build(release, scope))).into_iter().collect()
        };
        scope
            .cached(
                &scope.all.caches.builds,
                (facts.source.path(), "recognised"),
                (vec![facts.source.clone()], ()),
                build,
            )
            .to_vec()
    };
    files.into_iter().flat_map(of_file).collect()
}

fn of_known_chart(facts: &Facts) -> Option<Release> {
    let mut votes = HashMap::<_, usize>::default();
    for chart in facts.values().flat_map(|object| &object.top_keys).filter_map(|key| TELLING_KEYS.get(key.as_str())) {
        *votes.entry(*chart).or_default() += 1;
    }
    let is_in_path =
        |chart: &str| facts.source.path().iter().rev().take(2).any(|name| name.to_string_lossy().contains(chart));
    let mut candidates =
        votes.into_iter().filter(|(chart, count)| *count >= if is_in_path(chart) { 1 } else { KEYS_NEEDED });
    let ((chart, _), None) = (candidates.next()?, candidates.next()) else { return None };
    let values = Yaml::read(&facts.source)?;
    let name = Yaml::string(chart).placed(values.members().first()?.key.as_ref());
    let mut release =
        Release::of_entry("Values", &name, ChartName::remote(chart, None, None), Environment::of(&facts.source));
    release.is_recognised = true;
    release.values.add(&values);
    Some(release)
}
