//! Which charts the files of a run call for, besides those that releases install.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use crate::build::RenderOptions;
use crate::config::{Installation, Settings};
use crate::source::{self, File, Files};

/// A chart is rendered if its `Chart.yaml` is among the files, or one of its templates or its values is named.
fn chart_of<'f>(file: &'f File, files: &Files) -> Option<&'f Path> {
    let mut above = file.path.ancestors().skip(1);
    let is_chart = |folder: &&Path| files.is_chart(folder);
    if file.in_templates && file.is_asked_for() {
        above.find(is_chart)
    } else if file.path.ends_with("Chart.yaml") || file.path.ends_with("values.yaml") && file.is_asked_for() {
        above.next().filter(is_chart)
    } else {
        None
    }
}

/// Each chart that `asked_for` call for: as its entries of `charts:` say, or else with the values of the command line.
pub(crate) fn installations<'f>(
    asked_for: impl Iterator<Item = &'f File>,
    options: &RenderOptions,
    settings_of: &dyn Fn(&Path) -> Arc<Settings>,
    files: &Files,
) -> Vec<Installation> {
    let charts: BTreeSet<_> = asked_for.filter_map(|file| chart_of(file, files)).collect();
    let holds_subcharts =
        |folder: &Path| folder.ends_with("charts") && folder.parent().is_some_and(|top| charts.contains(top));
    let mut all = Vec::new();
    for chart in charts.iter().filter(|chart| !chart.ancestors().any(holds_subcharts)) {
        let mut listed = settings_of(&chart.join("Chart.yaml")).releases.clone();
        listed.retain(|release| release.path == *chart && !options.has_values());
        if listed.is_empty() {
            let values = options.values.iter().map(|path| source::absolute(path)).collect();
            listed.push(Installation {
                path: chart.to_path_buf(),
                values,
                set: options.set.clone(),
                ..Installation::default()
            });
        }
        all.extend(listed.iter().flat_map(|entry| expanded(entry, files)));
    }
    all
}

/// An entry of `charts:` with a pattern among its `values` is a release for each file that fits it.
pub(super) fn expanded(entry: &Installation, files: &Files) -> Vec<Installation> {
    let Some(at) = entry.values.iter().position(|path| path.to_string_lossy().contains('*')) else {
        return vec![entry.clone()];
    };
    let with_file = |file| {
        let mut one = entry.clone();
        one.values[at] = file;
        one
    };
    let all: Vec<_> = files.matching(&entry.values[at]).into_iter().map(with_file).collect();
    if all.is_empty() { vec![entry.clone()] } else { all }
}
