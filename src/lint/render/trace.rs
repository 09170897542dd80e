//! The way from a finding in a rendered chart back to the line to edit.

use std::path::{Path, PathBuf};

use super::chart::{Chart, Setting, is_helper};
use super::origin::Locus;
use super::probe::Probe;
use super::template;
use crate::config::Rule;
use crate::kube::Str;
use crate::rules::Finding;
use crate::source::Span;
use crate::syntax::yaml::Type;

/// A place in a values file.
type Place<'a> = (Setting<'a>, Span);

fn in_values(locus: Locus, (setting, span): Place) -> (PathBuf, Finding) {
    (setting.layer.file.clone().unwrap_or_default(), locus.moved(span, &setting.layer.text))
}

/// Whether the marker that was put in `setting` turned up in the finding's object.
fn feeds(setting: Setting, locus: &Locus, probes: &[Probe]) -> bool {
    let probe = probes.iter().find(|probe| std::ptr::eq(probe.setting.value, setting.value));
    locus.object.zip(probe).is_some_and(|(object, probe)| probe.reaches(object))
}

impl Chart<'_> {
    /// The user's values, else the chart's, else the template.
    pub(super) fn trace(&self, locus: Locus, probes: &[Probe]) -> (PathBuf, Finding) {
        let copies: Vec<_> = self.editable().filter_map(|it| Some((it, locus.span_in(it.list()?)?))).collect();
        let workload = locus.object.and_then(|object| object.workload.as_ref());
        let is_selector = workload.is_some_and(|it| it.selecting.iter().any(|(_, span)| *span == locus.finding.span));
        let sure = match locus.finding.rule {
            _ if locus.entry.is_some() => copies.iter().copied().find(|(setting, _)| feeds(*setting, &locus, probes)),
            // These are about a key, which the template writes.
            Rule::MisplacedTolerations
            | Rule::RepeatedKey
            | Rule::UnknownField
            | Rule::InvalidYaml
            | Rule::LegacyTaint => None,
            _ if is_selector => self.selector_behind(&locus),
            _ => self.list_behind(&locus, probes),
        };
        if let Some(place) = sure {
            return in_values(locus, place);
        }
        if let Some(set) = self.flag_behind(&locus) {
            let (file, finding) = self.near_template(locus);
            return (
                file,
                Finding { message: format!("{}; --set {set} gives that value", finding.message), ..finding },
            );
        }
        match (self.line_in_templates(&locus), copies.first()) {
            (Some((file, text, line)), _) => match self.scalar_behind(&locus, line) {
                Some(setting) => in_values(locus, (setting, setting.value.datum.span)),
                None => {
                    let span = template::span_in(&locus, line, text);
                    (file.to_owned(), locus.moved(span, text))
                }
            },
            (None, Some(place)) => in_values(locus, *place),
            (None, None) => self.near_template(locus),
        }
    }

    /// The values that take effect and stand in a file, the user's first.
    fn editable(&self) -> impl Iterator<Item = Setting<'_>> {
        let settings = self.layers.iter().rev().filter(|layer| layer.file.is_some()).flat_map(|layer| layer.settings());
        settings.filter(|it| it.is_in_list() || std::ptr::eq(self.effective[&it.value.keys[..]].value, it.value))
    }

    /// Of the values that reach the object: one that is set, the user's, and then the most particular.
    fn list_behind(&self, locus: &Locus, probes: &[Probe]) -> Option<Place<'_>> {
        let is_to_blame = |it: &Setting| locus.finding.rule != Rule::WrongType || it.value.datum.ty != Type::List;
        let is_empty =
            |it: &Setting| it.list().is_some_and(|list| list.entries.is_empty() && list.whole.text.is_empty());
        let reaching = self.editable().filter(|it| feeds(*it, locus, probes) && is_to_blame(it));
        let setting = reaching.min_by_key(|it| (is_empty(it), !it.layer.is_users, it.value.keys[0] == "global"))?;
        Some((setting, setting.list()?.key))
    }

    /// The value that a line of a `nodeSelector` was copied from.
    fn selector_behind(&self, locus: &Locus) -> Option<Place<'_>> {
        let label = &locus.text[locus.finding.span.range()];
        let mut named = self.editable().filter(|it| it.value.keys.last().is_some_and(|key| key == label));
        named.find(|it| locus.line().contains(it.value.datum.text.as_str())).map(|it| (it, it.value.datum.span))
    }

    /// The `--set` that has the faulty text.
    fn flag_behind(&self, locus: &Locus) -> Option<&String> {
        let ending = format!("={}", locus.field.map(|field| &field.value.text).filter(|text| !text.is_empty())?);
        self.release.set.iter().find(|set| set.split(',').any(|pair| pair.ends_with(&ending)))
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

    /// The finding as a guess: at the line of its template that mentions tolerations, or at the chart.
    pub(super) fn near_template(&self, locus: Locus) -> (PathBuf, Finding) {
        let Some((file, text)) = self.template(locus.finding.template.as_deref()) else {
            return (self.family.top().join("Chart.yaml"), locus.guessed(Span::default(), ""));
        };
        let span =
            template::line_with(text, "olerations").or_else(|| template::line_with(text, "kind:")).unwrap_or_default();
        (file.clone(), locus.guessed(span, text))
    }
}
