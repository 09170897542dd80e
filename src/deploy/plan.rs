//! Which charts and overlays there are to render among some files.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::helm::Chart;
use super::kustomize::{self, Kustomization, Overlay};
use super::{RenderOptions, Renderer, Rendering};
use crate::config::{Installation, Settings};
use crate::source::{self, Failure, File, Files};

pub(crate) enum Task {
    Chart(Installation),
    Overlay(PathBuf),
}

impl Task {
    /// `None` for a library chart, which renders nothing.
    pub(crate) fn render(&self, renderer: Renderer) -> Result<Option<Rendering>, Failure> {
        Ok(match self {
            Self::Chart(release) => {
                Chart::render(release, None, renderer)?.map(|chart| Rendering::Chart(Box::new(chart)))
            }
            Self::Overlay(folder) => Some(Rendering::Overlay(Overlay::render(folder, renderer)?)),
        })
    }

    /// Whether it is only a chart's defaults, and that chart is among those that releases have `installed`.
    pub(crate) fn is_made_needless(&self, installed: &HashSet<PathBuf>, settings: &Settings) -> bool {
        let Self::Chart(chart) = self else { return false };
        installed.contains(&chart.path) && settings.releases.iter().all(|entry| entry.path != chart.path)
    }

    /// The values files that it is rendered with, if it is a chart.
    pub(crate) fn values(&self) -> Option<&[PathBuf]> {
        match self {
            Self::Chart(release) => Some(&release.values),
            Self::Overlay(_) => None,
        }
    }
}

/// Each task, with the position in `files` of the one that calls for it. Charts come first.
pub(crate) fn plan(found: &[(&File, &Settings)], options: &RenderOptions, files: &Files) -> Vec<(Task, usize)> {
    let mut tasks = charts(found, options, files);
    tasks.extend(overlays(found, files));
    tasks
}

/// A chart is rendered if its `Chart.yaml` is among the files, or one of its templates or its values is named.
fn chart_of<'f>(file: &'f File, disk: &Files) -> Option<&'f Path> {
    let mut above = file.path.ancestors().skip(1);
    let is_chart = |folder: &&Path| disk.is_chart(folder);
    if file.in_templates && file.is_asked_for() {
        above.find(is_chart)
    } else if file.path.ends_with("Chart.yaml") || file.path.ends_with("values.yaml") && file.is_asked_for() {
        above.next().filter(is_chart)
    } else {
        None
    }
}

fn charts(files: &[(&File, &Settings)], options: &RenderOptions, disk: &Files) -> Vec<(Task, usize)> {
    let found: BTreeMap<_, _> =
        files.iter().enumerate().filter_map(|(at, (file, _))| Some((chart_of(file, disk)?, at))).collect();
    let holds_subcharts =
        |folder: &Path| folder.ends_with("charts") && folder.parent().is_some_and(|top| found.contains_key(top));
    let mut tasks = Vec::new();
    for (folder, &at) in found.iter().filter(|(folder, _)| !folder.ancestors().any(holds_subcharts)) {
        let (_, settings) = files[at];
        let mut releases: Vec<_> =
            settings.releases.iter().filter(|release| release.path == *folder).cloned().collect();
        if releases.is_empty() || options.has_values() {
            let values = options.values.iter().map(|path| source::absolute(path)).collect();
            releases = vec![Installation {
                path: folder.to_path_buf(),
                values,
                set: options.set.clone(),
                ..Installation::default()
            }];
        }
        tasks.extend(releases.into_iter().map(|release| (Task::Chart(release), at)));
    }
    tasks
}

pub(crate) fn is_kustomization(file: &File) -> bool {
    !file.in_templates && kustomize::is_kustomization_name(&file.path)
}

/// The kustomizations that are no part of another.
fn overlays(files: &[(&File, &Settings)], disk: &Files) -> Vec<(Task, usize)> {
    let mut found = BTreeMap::new();
    for (at, (file, _)) in files.iter().enumerate() {
        if is_kustomization(file)
            && let Some(folder) = file.path.parent()
            && let Some(kustomization) = Kustomization::load(folder, disk)
        {
            found.insert(folder, (kustomization, at));
        }
    }
    let used: HashSet<_> = found.values().flat_map(|(kustomization, _)| kustomization.uses()).collect();
    let tops =
        found.iter().filter(|(folder, (kustomization, _))| !kustomization.is_component && !used.contains(*folder));
    tops.map(|(folder, (_, at))| (Task::Overlay(folder.to_path_buf()), *at)).collect()
}
