//! The way from a rendered chart back to the line to edit.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::chart::is_helper;
use super::layer::{Author, Layer, Setting};
use super::locus::{Locus, Trace};
use super::{Chart, Probe, template};
use crate::build::issue::ReplacedList;
use crate::config::Blame;
use crate::kube::Str;
use crate::source::{Location, Source, Span, shown};
use crate::syntax::yaml::Type;

/// A template whose output is not YAML.
pub(crate) struct Breakage {
    pub place: Location,
    pub cause: String,
    /// Helm's `# Source:` path.
    pub template: Arc<str>,
}

/// Whether the marker that was put in `setting` turned up in the object of `locus`.
fn feeds(setting: Setting, locus: &Locus, probes: &[Probe]) -> bool {
    let probe = probes.iter().find(|probe| probe.setting.is(setting));
    locus.object.zip(probe).is_some_and(|(object, probe)| probe.reaches(object))
}

impl Chart {
    /// Notes where the objects of its output and their tolerations were written, for the commands that list workloads.
    /// With a `head`, that stands for each object.
    pub(super) fn note_origins(&self, head: Option<&Location>, outward: impl Fn(Location) -> Location) {
        let mut places = HashMap::default();
        for object in &self.output.objects {
            let traced = |span: Span, path: &str| {
                let place = object.source.at(span);
                let locus = Locus::new(&place, Blame::default(), Some(object), Some(path), object.template.as_deref());
                (span, outward(self.trace_copy(&locus)))
            };
            let head = head.cloned().unwrap_or_else(|| traced(object.kind, "kind").1);
            let heads = object.workloads.iter().chain(&object.components).filter_map(|workload| workload.head);
            places.extend(heads.chain([object.kind]).map(|span| (span, head.clone())));
            for list in object.pod_lists() {
                places.extend([traced(list.key, &list.path)]);
                places.extend(
                    list.entries.iter().map(|entry| traced(entry.head(), &format!("{}[{}]", list.path, entry.index))),
                );
            }
        }
        self.output.source.note_traced(places);
    }

    /// The user's values, else the chart's, else the template.
    pub(crate) fn trace(&self, locus: &Locus, probes: &[Probe]) -> Trace {
        let copy_in = |setting: Setting| Some(setting.layer.source().at(locus.span_in(setting.list()?)?));
        let mut selecting =
            locus.object.iter().flat_map(|object| &object.workloads).flat_map(|workload| &workload.selecting);
        let in_values = if let Some(place) = self.map_behind(locus) {
            Some(place)
        } else if locus.entry.is_some() {
            self.layers.editable().filter(|setting| feeds(*setting, locus, probes)).find_map(copy_in)
        } else if locus.blame == Blame::Key {
            None
        } else if selecting.any(|(_, span)| *span == locus.span) {
            self.selector_behind(locus)
        } else {
            self.list_behind(locus, probes)
        };
        if let Some(place) = in_values {
            return Trace::sure(place);
        }
        if let Some(set) = self.flag_behind(locus) {
            return Trace { set: Some(set.clone()), ..self.near_template(locus) };
        }
        if let Some((source, line)) = self.line_in_templates(locus) {
            let in_template = || source.at(template::span_in(locus, line, source.text()));
            return self.scalar_behind(locus, line).map_or_else(|| Trace::sure(in_template()), Trace::copied);
        }
        self.layers.editable().find_map(copy_in).map_or_else(|| self.near_template(locus), Trace::sure)
    }

    /// The same with no probe, for what the chart hands on to another release.
    pub(crate) fn trace_copy(&self, locus: &Locus) -> Location {
        let of_key = locus.object.and_then(|object| object.lists.iter().find(|list| list.key == locus.span));

        let copy_in = |setting: Setting| match (setting.list()?, of_key) {
            (list, Some(rendered)) => {
                setting.place().filter(|_| setting.has_entries() && list.valid() == rendered.valid())
            }
            (list, None) => Some(setting.layer.source().at(locus.span_in(list)?)),
        };
        self.layers.editable().find_map(copy_in).unwrap_or_else(|| self.trace(locus, &[]).place)
    }

    /// The place in the templates to blame for what shows once `probe` has set its value.
    pub(crate) fn trace_probed(&self, locus: &Locus, probe: &Probe) -> Trace {
        let by_line = self
            .line_in_templates(locus)
            .map(|(source, line)| source.at(template::span_in(locus, line, source.text())));
        let by_mention = || self.mention(probe.setting, self.template(locus.template)?);
        by_line.or_else(by_mention).map_or_else(|| self.near_template(locus), Trace::sure)
    }

    /// Helm parses what it has rendered, and names the template that does not parse.
    pub(crate) fn breakage(&self, probe: &Probe) -> Option<Breakage> {
        let error = probe.output.as_ref().err()?;
        let (name, cause) = error.split_once("YAML parse error on ")?.1.split_once(": ")?;
        let place = match self.template(Some(name)) {
            Some(source) => self.mention(probe.setting, source).unwrap_or_else(|| source.start()),
            None => self.definition.start(),
        };
        Some(Breakage { place, cause: cause.rsplit(": ").next().unwrap_or(cause).into(), template: name.into() })
    }

    /// The lists of the user's values that replace one of an earlier file.
    pub(crate) fn replacements(&self, probes: &[Probe]) -> Vec<ReplacedList> {
        let (mut latest, mut found) = (HashMap::default(), Vec::new());
        for setting in self.layers.all.iter().flat_map(Layer::settings).filter(|setting| !setting.is_in_list()) {
            let Some((position, list)) = setting.value.list.zip(setting.list()) else { continue };
            let Some((old, old_layer)) = latest.insert(setting.keys(), (list, setting.layer)) else { continue };
            if setting.layer.author == Author::User {
                let probe = probes.iter().find(|probe| probe.setting.keys() == setting.keys());
                found.push(ReplacedList {
                    facts: self.output.clone(),
                    object: setting.layer.values.object.clone(),
                    list: position,
                    old: old.valid(),
                    whose: match old_layer.author {
                        Author::Package => "a subchart".into(),
                        _ => shown(old_layer.source().path()).display().to_string(),
                    },
                    rendered: probe.and_then(|probe| probe.reached().next().cloned()),
                });
            }
        }
        found
    }

    /// Of the values that reach the object: one that is set, the user's, and then the most particular.
    fn list_behind(&self, locus: &Locus, probes: &[Probe]) -> Option<Location> {
        let is_to_blame = |setting: Setting| locus.blame != Blame::Type || setting.value.datum.ty != Type::List;
        let is_empty = |setting: &Setting| {
            setting.list().is_some_and(|list| list.entries.is_empty() && list.whole.text.is_empty())
        };
        let reaching = self.layers.editable().filter(|setting| feeds(*setting, locus, probes) && is_to_blame(*setting));
        reaching
            .min_by_key(|setting| (is_empty(setting), setting.layer.author != Author::User, setting.is_global()))?
            .place()
    }

    /// The map in the values that has arrived where a list should be.
    fn map_behind(&self, locus: &Locus) -> Option<Location> {
        let rendered = locus
            .object?
            .lists
            .iter()
            .find(|list| list.whole.ty == Type::Map && list.key.to(list.whole.span).contains(locus.span))?;
        let words = |text: &str| {
            text.split(|next: char| !next.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .map(Str::from)
                .collect::<HashSet<_>>()
        };
        let wanted = words(&locus.text[rendered.whole.span.range()]);
        let is_it = |setting: &Setting| {
            let map = setting.list().map(|list| &list.whole).filter(|whole| whole.ty == Type::Map);
            map.is_some_and(|map| {
                !wanted.is_empty() && words(&setting.layer.source().text()[map.span.range()]).is_superset(&wanted)
            })
        };
        self.layers.editable().find(is_it)?.place()
    }

    /// The value that a line of a `nodeSelector` was copied from.
    fn selector_behind(&self, locus: &Locus) -> Option<Location> {
        let label = &locus.text[locus.span.range()];
        let mut named = self.layers.editable().filter(|setting| setting.keys().last().is_some_and(|key| key == label));
        named.find(|setting| locus.line().contains(setting.value.datum.text.as_str()))?.place()
    }

    /// The `--set` that has the faulty text.
    fn flag_behind(&self, locus: &Locus) -> Option<&String> {
        let ending = format!("={}", locus.field.map(|field| &field.value.text).filter(|text| !text.is_empty())?);
        self.release.set.iter().find(|set| set.split(',').any(|pair| pair.ends_with(&ending)))
    }

    /// The line that `locus` came from, in its template or in a helper.
    fn line_in_templates(&self, locus: &Locus) -> Option<(&Source, &str)> {
        let helpers = self.templates.values().filter(|template| is_helper(template));
        let mut sources = self.template(locus.template).into_iter().chain(helpers);
        sources.find_map(|source| Some((source, template::line_of(locus, source.text())?)))
    }

    /// The value that `effect: {{ .Values.x }}` takes its text from.
    fn scalar_behind(&self, locus: &Locus, line: &str) -> Option<Location> {
        if locus.blame == Blame::Type || !line.contains("{{") {
            return None;
        }
        let (field, (member, _)) = (locus.field?, self.family.source(locus.template?)?);
        let has_text = |setting: &Setting| setting.value.datum.text == field.value.text && setting.is_editable();
        let named = template::references(line).find_map(|keys| {
            let mount = if keys.starts_with("global.") { &[][..] } else { &member.mount };
            self.layers
                .get(&mount.iter().cloned().chain(keys.split('.').map(Str::from)).collect::<Vec<_>>())
                .filter(has_text)
        });
        let only_holder = || match self.layers.effective().filter(has_text).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            _ => None,
        };
        named.or_else(only_holder)?.place()
    }

    /// The line of `source` that writes the value out, or else one that mentions it.
    fn mention(&self, setting: Setting, source: &Source) -> Option<Location> {
        let reference = self.references(setting).1.swap_remove(0);
        first_line_with(source, &[&format!("toYaml {reference}"), &reference, "olerations"]).map(|span| source.at(span))
    }

    /// A guess: the line of its template that mentions tolerations, or the chart.
    fn near_template(&self, locus: &Locus) -> Trace {
        Trace::guess(match self.template(locus.template) {
            Some(source) => source.at(first_line_with(source, &["olerations", "kind:"]).unwrap_or_default()),
            None => self.definition.start(),
        })
    }
}

/// Earlier `clues` count for more.
fn first_line_with(source: &Source, clues: &[&str]) -> Option<Span> {
    clues.iter().find_map(|clue| template::line_with(source.text(), clue))
}
