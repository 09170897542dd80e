//! One release of a chart: its layers of values, and the way from a rendered finding back through them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::origin::Locus;
use super::probe::{self, Probe};
use super::{Rendered, Rendering, template};
use crate::input::helm::{Family, Release};
use crate::input::{Failure, shown, text};
use crate::kube::Str;
use crate::lint::{Settings, Source};
use crate::manifest::List;
use crate::manifest::values::{Value, Values};
use crate::rules::{self, Finding, Rule, Subject, replaced_tolerations};
use crate::yaml::{Span, Type};

/// A values file.
pub(super) struct Layer {
    /// `None` inside an archive.
    pub file: Option<PathBuf>,
    pub text: String,
    pub values: Values,
    is_users: bool,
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
    let output = release.render(&family, None, limit).map_err(|error| Failure::at(shown(&release.path), error))?;
    let settings_of = |layer| settings_of(layer).map(|setting| (&setting.value.keys[..], setting));
    let chart = Chart {
        release,
        settings,
        limit,
        rendered: Rendered::new(output, release.namespace.as_deref(), settings),
        layers: &layers,
        effective: layers.iter().flat_map(settings_of).collect(),
        templates: family.charts.iter().flat_map(|chart| chart.templates()).collect(),
        family,
    };
    let findings = chart.findings(&chart.rendered);
    let probes = if settings.flags.probe || !findings.is_empty() { probe::all(&chart) } else { Vec::new() };
    let mut rendering = Rendering { parts: chart.templates.keys().cloned().collect(), ..Rendering::default() };
    if settings.flags.probe {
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

fn settings_of(layer: &Layer) -> impl Iterator<Item = Setting<'_>> {
    layer.values.all.iter().map(move |value| Setting { layer, value })
}

impl Chart<'_> {
    pub(super) fn findings(&self, rendered: &Rendered) -> Vec<Finding> {
        rendered.findings(&self.family.top().join("Chart.yaml"), self.settings)
    }

    /// The lists of the user's values that replace one of an earlier file and lose entries.
    fn replaced(&self, probes: &[Probe]) -> Vec<(PathBuf, Finding)> {
        let (mut earlier, mut found) = (BTreeMap::new(), Vec::new());
        for setting in self.layers.iter().flat_map(settings_of).filter(|it| !it.value.keys.contains(&"[]".into())) {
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

    /// The user's values, else the chart's, else the template.
    fn trace(&self, locus: Locus, probes: &[Probe]) -> (PathBuf, Finding) {
        let feeds = |setting: &Setting| {
            let probe = probes.iter().find(|probe| std::ptr::eq(probe.setting.value, setting.value));
            locus.object.zip(probe).is_some_and(|(object, probe)| probe.reaches(object))
        };
        let lists = || {
            self.layers.iter().rev().flat_map(settings_of).filter(|it| it.list().is_some() && it.layer.file.is_some())
        };
        let is_effective = |it: &Setting| {
            it.value.keys.contains(&"[]".into()) || std::ptr::eq(self.effective[&it.value.keys[..]].value, it.value)
        };
        let copies: Vec<_> =
            lists().filter(is_effective).filter_map(|it| Some((it, locus.span_in(it.list()?)?))).collect();
        let is_structural = matches!(
            locus.finding.rule,
            Rule::MisplacedTolerations | Rule::RepeatedKey | Rule::UnknownField | Rule::InvalidYaml | Rule::LegacyTaint
        );
        let workload = locus.object.and_then(|object| object.workload.as_ref());
        let is_selector = workload.is_some_and(|it| it.selecting.iter().any(|(_, span)| *span == locus.finding.span));
        let fed = match locus.entry {
            Some(_) => copies.iter().copied().find(|(setting, _)| feeds(setting)),
            None if is_structural => None,
            None if is_selector => {
                let label = &locus.text[locus.finding.span.range()];
                let is_line = |it: &Setting| {
                    it.value.keys.last().is_some_and(|key| key == label)
                        && locus.line().contains(it.value.datum.text.as_str())
                };
                let mut set =
                    self.layers.iter().rev().filter(|it| it.file.is_some()).flat_map(settings_of).filter(is_effective);
                set.find(is_line).map(|it| (it, it.value.datum.span))
            }
            None => {
                // Of several values that reach the object, one that is set, and of those the most particular.
                let rank = |it: &Setting| {
                    (
                        it.list().is_some_and(|list| list.entries.is_empty() && list.whole.text.is_empty()),
                        !it.layer.is_users,
                        it.name().starts_with("global"),
                    )
                };
                let is_to_blame =
                    |it: &Setting| locus.finding.rule != Rule::WrongType || it.value.datum.ty != Type::List;
                lists().filter(feeds).filter(is_to_blame).min_by_key(rank).and_then(|it| Some((it, it.list()?.key)))
            }
        };
        let in_values = |locus: Locus, (setting, span): (Setting, Span)| {
            (setting.layer.file.clone().unwrap_or_default(), locus.moved(span, &setting.layer.text))
        };
        if let Some(place) = fed {
            return in_values(locus, place);
        }
        let written = locus.field.map(|field| field.value.text.as_str()).filter(|text| !text.is_empty());
        let by_flag = written.and_then(|text| {
            self.release.set.iter().find(|set| set.split(',').any(|it| it.ends_with(&format!("={text}"))))
        });
        match (self.line_in_templates(&locus), &copies[..]) {
            (Some((file, text, line)), _) if by_flag.is_none() => match self.scalar_behind(&locus, line) {
                Some(setting) => in_values(locus, (setting, setting.value.datum.span)),
                None => {
                    let span = template::span_in(&locus, line, text);
                    (file.to_owned(), locus.moved(span, text))
                }
            },
            (None, [place, ..]) if by_flag.is_none() => in_values(locus, *place),
            _ => {
                let (file, mut finding) = self.near_template(locus, "olerations");
                if let Some(set) = by_flag {
                    finding.message += &format!("; --set {set} gives that value");
                }
                (file, finding)
            }
        }
    }

    /// The line that a finding came from, in its template or in a helper.
    pub(super) fn line_in_templates(&self, locus: &Locus) -> Option<(&Path, &str, &str)> {
        let helpers = self.templates.iter().filter(|(file, _)| is_helper(file));
        let mut files = self.template(locus.finding.template.as_deref()).into_iter().chain(helpers);
        files.find_map(|(file, text)| Some((file.as_path(), text.as_str(), template::line_of(locus, text)?)))
    }

    /// The value that `effect: {{ .Values.x }}` takes its text from. Quotes are the template's to add.
    fn scalar_behind(&self, locus: &Locus, line: &str) -> Option<Setting<'_>> {
        let field = locus.field.filter(|_| locus.finding.rule != Rule::WrongType && line.contains("{{"))?;
        let (chart, _) = self.family.source(locus.finding.template.as_deref()?)?;
        let has_text = |it: &Setting| it.value.datum.text == field.value.text && it.layer.file.is_some();
        let named = template::references(line).find_map(|keys| {
            let mount = chart.mount.iter().filter(|_| !keys.starts_with("global.")).cloned();
            self.effective
                .get(&mount.chain(keys.split('.').map(Str::from)).collect::<Vec<_>>()[..])
                .copied()
                .filter(has_text)
        });
        let mut holders = self.effective.values().copied().filter(has_text);
        named.or_else(|| holders.next().filter(|_| holders.next().is_none()))
    }

    /// The finding as a guess: at the line of its template that has `clue`, or at the chart.
    pub(super) fn near_template(&self, locus: Locus, clue: &str) -> (PathBuf, Finding) {
        let Some((file, text)) = self.template(locus.finding.template.as_deref()) else {
            return (self.family.top().join("Chart.yaml"), locus.guessed(Span::default(), ""));
        };
        let span = template::line_with(text, clue).or_else(|| template::line_with(text, "kind:")).unwrap_or_default();
        (file.clone(), locus.guessed(span, text))
    }
}

pub(super) fn is_helper(template: &Path) -> bool {
    template.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_"))
}
