//! One release of a chart: its layers of values, and what it renders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::origin::Locus;
use super::probe::{self, Probe};
use super::{Rendered, Rendering};
use crate::config::Release;
use crate::deploy::helm::Family;
use crate::extract::List;
use crate::extract::values::{Value, Values};
use crate::kube::Str;
use crate::lint::{Settings, Source};
use crate::rules::{self, Finding, Subject, replaced_tolerations};
use crate::source::{Failure, shown, text};

/// A values file.
pub(super) struct Layer {
    /// `None` inside an archive.
    pub file: Option<PathBuf>,
    pub text: String,
    pub values: Values,
    pub is_users: bool,
}

impl Layer {
    pub(super) fn settings(&self) -> impl Iterator<Item = Setting<'_>> {
        self.values.all.iter().map(move |value| Setting { layer: self, value })
    }
}

/// A value, and the file that sets it.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub layer: &'a Layer,
    pub value: &'a Value,
}

impl<'a> Setting<'a> {
    pub(super) fn list(self) -> Option<&'a List> {
        self.layer.values.list(self.value)
    }

    /// Whether it is under an item of a list, where no other file can set it alone.
    pub(super) fn is_in_list(self) -> bool {
        self.value.keys.iter().any(|key| key == "[]")
    }

    pub(super) fn name(self) -> String {
        self.value.keys.join(".")
    }
}

pub(super) struct Chart<'a> {
    pub release: &'a Release,
    pub settings: &'a Settings,
    pub limit: Duration,
    pub family: Family,
    pub rendered: Rendered,
    /// Later ones win.
    pub layers: &'a [Layer],
    /// What each key comes to.
    pub effective: BTreeMap<&'a [Str], Setting<'a>>,
    pub templates: BTreeMap<PathBuf, String>,
}

/// `None` for a library, which renders nothing.
pub(super) fn check(release: &Release, settings: &Settings, limit: Duration) -> Result<Option<Rendering>, Failure> {
    let family = Family::load(&release.path)?;
    if family.is_library {
        return Ok(None);
    }
    let layer = |(file, text): (Option<PathBuf>, String), mount: &[Str], is_users| Layer {
        file,
        values: Values::read(settings.reader(), &text, mount),
        text,
        is_users,
    };
    let mut layers: Vec<_> =
        family.charts.iter().filter_map(|it| Some(layer(it.values(limit)?, &it.mount, false))).collect();
    for file in &release.values {
        layers.push(layer((Some(file.clone()), text::read(shown(file))?), &[], true));
    }
    let output = crate::deploy::helm::render(release, &family, None, limit)
        .map_err(|error| Failure::at(shown(&release.path), error))?;
    let chart = Chart {
        release,
        settings,
        limit,
        rendered: Rendered::new(output, release.namespace.as_deref(), settings),
        layers: &layers,
        effective: layers.iter().flat_map(Layer::settings).map(|it| (&it.value.keys[..], it)).collect(),
        templates: family.charts.iter().flat_map(|chart| chart.templates()).collect(),
        family,
    };
    let findings = chart.findings(&chart.rendered);
    let probes = if settings.options.rendering == crate::config::Rendering::Probed || !findings.is_empty() {
        probe::all(&chart)
    } else {
        Vec::new()
    };
    let mut rendering = Rendering { parts: chart.templates.keys().cloned().collect(), ..Rendering::default() };
    if settings.options.rendering == crate::config::Rendering::Probed {
        probe::judge(&chart, &probes, &findings, &mut rendering);
    }
    let traced = findings.into_iter().map(|finding| chart.trace(Locus::new(finding, &chart.rendered), &probes));
    rendering.findings.splice(..0, traced.chain(chart.replaced(&probes)));
    let with = rules::listing(release.values.iter().map(|file| shown(file).display()));
    for (_, finding) in
        rendering.findings.iter_mut().filter(|(file, _)| !with.is_empty() && !release.values.contains(file))
    {
        finding.message += &format!(" (with {with})");
    }
    Ok(Some(rendering))
}

impl Chart<'_> {
    pub(super) fn findings(&self, rendered: &Rendered) -> Vec<Finding> {
        rendered.findings(&self.family.top().join("Chart.yaml"), self.settings)
    }

    /// The lists of the user's values that replace one of an earlier file and lose entries.
    fn replaced(&self, probes: &[Probe]) -> Vec<(PathBuf, Finding)> {
        let (mut earlier, mut found) = (BTreeMap::new(), Vec::new());
        for setting in self.layers.iter().flat_map(Layer::settings).filter(|it| !it.is_in_list()) {
            let Some(list) = setting.list() else { continue };
            let replaced: Option<(&List, &Layer)> = earlier.insert(&setting.value.keys, (list, setting.layer));
            let Some(((old, old_layer), file)) =
                replaced.zip(setting.layer.file.as_ref().filter(|_| setting.layer.is_users))
            else {
                continue;
            };
            let old: Vec<_> = old.tolerations().map(|(_, toleration)| toleration).collect();
            let whose = old_layer.file.as_deref().map_or("a subchart".into(), |file| shown(file).display().to_string());
            let cx = self.settings.context(Source::named(file, &setting.layer.text), &setting.layer.values.manifest);
            let finding = replaced_tolerations::losing(&Subject::new(&cx, 0), list, &old, &whose);
            let probe = probes.iter().find(|probe| probe.setting.value.keys == setting.value.keys);
            let rendered = probe.and_then(|probe| probe.reached().next()?.resource.clone());
            found.extend(finding.map(|finding| (file.clone(), Finding { object: None, rendered, ..finding })));
        }
        found
    }

    /// The template that a `# Source:` comment names, unless it is in an archive.
    pub(super) fn template(&self, source: Option<&str>) -> Option<(&PathBuf, &String)> {
        let (chart, path) = self.family.source(source?)?;
        self.templates.get_key_value(&chart.path.join(path))
    }
}

pub(super) fn is_helper(template: &Path) -> bool {
    template.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_"))
}
