//! Renders a chart again with a marker in each of its tolerations values, to see where it goes and what it breaks.

use std::collections::HashSet;
use std::path::PathBuf;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::chart::{Chart, Setting, is_helper};
use super::origin::Locus;
use super::{Rendered, Rendering, template};
use crate::config::Rule;
use crate::deploy::process;
use crate::extract::Object;
use crate::kube::{Effect, Str, Taint};
use crate::lint::Source;
use crate::rules::{Finding, Subject, inconsistent_tolerations, invalid_yaml};
use crate::source::{Span, shown};
use crate::syntax::yaml::Type;

const MARKER: &str = "taintlint-probe";
/// What a template does wrong. A faulty key or effect may only mean that the marker is not in the chart's shape.
const BREAKS: [Rule; 7] = [
    Rule::MisplacedTolerations,
    Rule::RepeatedKey,
    Rule::WrongType,
    Rule::UnknownField,
    Rule::InvalidYaml,
    Rule::EmptyKeyNeedsExists,
    Rule::ExistsWithValue,
];
/// How many switches are tried, one at a time, for a value that seems to go nowhere.
const MAX_SWITCHES: usize = 24;

pub(super) struct Probe<'a> {
    pub setting: Setting<'a>,
    result: Result<Rendered, process::Error>,
}

impl Probe<'_> {
    /// The objects that the marker turns up in.
    pub(super) fn reached(&self) -> impl Iterator<Item = &Object> {
        self.result
            .iter()
            .flat_map(|it| it.manifest.objects.iter().filter(|object| it.text[object.span.range()].contains(MARKER)))
    }

    pub(super) fn reaches(&self, object: &Object) -> bool {
        self.reached().any(|it| it.template == object.template && it.resource == object.resource)
    }
}

/// Two entries, since some templates break only between entries. A chart whose default is a string gets a string.
fn marker(setting: Setting) -> Value {
    let entries = json!([
        {"key": format!("{MARKER}/one"), "operator": "Equal", "value": "probe", "effect": "NoSchedule"},
        {"key": format!("{MARKER}/two"), "operator": "Exists", "effect": "NoSchedule"},
    ]);
    if setting.value.datum.ty == Type::String {
        serde_yaml::to_string(&entries).unwrap_or_default().into()
    } else {
        entries
    }
}

fn render(chart: &Chart, setting: Setting, others: &[(Setting, Value)]) -> Result<String, process::Error> {
    let mut values = Value::Null;
    for (setting, value) in others.iter().chain([&(setting, marker(setting))]) {
        let slot = setting.value.keys.iter().fold(&mut values, |map, key| {
            if !map.is_object() {
                *map = json!({});
            }
            &mut map[key.as_str()]
        });
        *slot = value.clone();
    }
    crate::deploy::helm::render(chart.release, &chart.family, Some(&values), chart.limit)
}

fn settable<'a>(chart: &Chart<'a>) -> impl Iterator<Item = Setting<'a>> {
    chart.effective.values().copied().filter(|setting| !setting.is_in_list())
}

pub(super) fn all<'a>(chart: &Chart<'a>) -> Vec<Probe<'a>> {
    let takes_marker = |it: &Setting| match (it.value.datum.ty, it.list()) {
        (Type::Bool(_), _) | (_, None) => false,
        // A map with keys of its own, or a list of names, shows that the chart has a shape of its own.
        (Type::Map, Some(list)) => {
            let inside = it.layer.text[list.whole.span.range()].trim_matches(['{', '}', ' ']);
            inside.is_empty() || list.dialect.role.fields().iter().any(|(name, _)| inside.starts_with(name))
        }
        (_, Some(list)) => list.entries.iter().all(|entry| entry.whole.ty != Type::String),
    };
    let lists: Vec<_> = settable(chart).filter(takes_marker).collect();
    let probe = |setting| Probe {
        setting,
        result: render(chart, setting, &[])
            .map(|text| Rendered::new(text, chart.release.namespace.as_deref(), chart.settings)),
    };
    lists.into_par_iter().with_max_len(1).map(probe).collect()
}

/// Adds what the probes show, and the plain rendering with its `known` findings does not.
pub(super) fn judge(chart: &Chart, probes: &[Probe], known: &[Finding], out: &mut Rendering) {
    let key = |finding: &Finding| (finding.rule, finding.template.clone(), finding.resource.clone());
    let seen: HashSet<_> = known.iter().map(key).collect();
    for probe in probes {
        let name = probe.setting.name();
        let found = match &probe.result {
            Ok(rendered) if !rendered.text.contains(MARKER) => {
                out.findings.extend(dropped(chart, probe.setting));
                continue;
            }
            Ok(rendered) => {
                let breaks = chart
                    .findings(rendered)
                    .into_iter()
                    .filter(|it| BREAKS.contains(&it.rule) && !seen.contains(&key(it)));
                breaks.map(|finding| locate(chart, Locus::new(finding, rendered), probe.setting)).collect()
            }
            Err(error) => Vec::from_iter(broken(chart, &error.to_string(), probe.setting)),
        };
        if let Some(error) = probe.result.as_ref().err().filter(|_| found.is_empty()) {
            out.notes.push(format!("{}: could not probe `{name}`: {error}", shown(chart.family.top()).display()));
        }
        for (file, mut finding) in found {
            finding.message = format!("once `{name}` is set: {}", finding.message);
            out.findings.push((file, Finding { subject: Str::default(), fix: None, ..finding }));
        }
    }
    out.findings.extend(hooks_left_out(chart, probes, known));
}

/// How a template of the chart that owns `setting` refers to it, then to each map above it.
fn references(chart: &Chart, setting: Setting) -> (PathBuf, Vec<String>) {
    let keys = &setting.value.keys;
    let owners = chart.family.charts.iter().filter(|it| keys.starts_with(&it.mount) && it.mount.len() < keys.len());
    let owner = owners.max_by_key(|it| it.mount.len());
    let own = &keys[owner.map_or(0, |it| it.mount.len())..];
    let references = (1..=own.len()).rev().map(|count| format!(".Values.{}", own[..count].join(".")));
    (owner.map_or(chart.family.top(), |it| &it.path).join("templates"), references.collect())
}

/// The line of `text` that writes the value out, or else one that mentions it.
fn mention(chart: &Chart, setting: Setting, text: &str) -> Option<Span> {
    let reference = references(chart, setting).1.swap_remove(0);
    [format!("toYaml {reference}"), reference, "olerations".into()]
        .iter()
        .find_map(|clue| template::line_with(text, clue))
}

fn locate(chart: &Chart, locus: Locus, setting: Setting) -> (PathBuf, Finding) {
    let own = chart.template(locus.finding.template.as_deref());
    let by_line =
        chart.line_in_templates(&locus).map(|(file, text, line)| (file, text, template::span_in(&locus, line, text)));
    match by_line
        .or_else(|| own.and_then(|(file, text)| Some((file.as_path(), text.as_str(), mention(chart, setting, text)?))))
    {
        Some((file, text, span)) => (file.to_owned(), locus.moved(span, text)),
        None => chart.near_template(locus),
    }
}

/// Helm parses what it has rendered, and names the template that does not parse.
fn broken(chart: &Chart, error: &str, setting: Setting) -> Option<(PathBuf, Finding)> {
    let (source, cause) = error.split_once("YAML parse error on ")?.1.split_once(": ")?;
    let place = chart
        .template(Some(source))
        .map(|(file, text)| (file.clone(), mention(chart, setting, text).unwrap_or_default()));
    let (file, span) = place.unwrap_or_else(|| (chart.family.top().join("Chart.yaml"), Span::default()));
    let finding =
        invalid_yaml::unreadable(span, cause.rsplit(": ").next().unwrap_or(cause), true).label("renders broken YAML");
    let finding = finding.help("write the list with `toYaml . | nindent N`; `helm template --debug` shows the output");
    Some((file, Finding { template: Some(source.into()), ..finding }))
}

fn dropped(chart: &Chart, setting: Setting) -> Option<(PathBuf, Finding)> {
    let (file, list) = setting.layer.file.clone().zip(setting.list())?;
    let message = format!("`{}` reaches no pod, so setting it does nothing", setting.name());
    let finding = Finding::new(Rule::DroppedTolerations, list.key, message).field(&list.path).label("never rendered");
    let has_pods = chart.rendered.manifest.objects.iter().any(|object| object.workload.is_some());
    let is_fault =
        has_pods && chart.settings.options.is_enabled(Rule::DroppedTolerations) && !is_switched_off(chart, setting);
    is_fault.then(|| (file, finding.help("put it on the pod in a template, or remove the value")))
}

/// Whether the value goes nowhere only because its component is off, or another value takes precedence.
fn is_switched_off(chart: &Chart, setting: Setting) -> bool {
    let keys = &setting.value.keys;
    let is_false = |keys: &[Str]| chart.effective.get(keys).is_some_and(|it| it.value.datum.ty == Type::Bool(false));
    let switch = |depth: usize| {
        ["enabled", "enable", "create", "install", "deploy"].map(|name| [&keys[..depth], &[name.into()]].concat())
    };
    let owners = chart.family.charts.iter().filter(|it| keys.starts_with(&it.mount));
    if (0..keys.len()).flat_map(switch).any(|it| is_false(&it))
        || owners.flat_map(|it| &it.conditions).any(|it| is_false(it))
    {
        return true;
    }

    let (folder, references) = references(chart, setting);
    let mentioning = |reference: &String| {
        let files = chart.templates.iter().filter(|(file, text)| file.starts_with(&folder) && text.contains(reference));
        Some(files.collect::<Vec<_>>()).filter(|files| !files.is_empty())
    };
    let files = references.iter().find_map(mentioning).unwrap_or_default();
    let pods_from = |file: &PathBuf| {
        let objects = chart.rendered.manifest.objects.iter().filter(|object| object.workload.is_some());
        objects.filter(|object| chart.template(object.template.as_deref()).is_some_and(|(its, _)| its == file)).count()
    };
    let is_idle = |(file, text): &(&PathBuf, &String)| pods_from(file) < text.matches(" containers:").count().max(1);
    let mut templates = files.iter().filter(|(file, _)| !is_helper(file)).peekable();
    if templates.peek().is_some() && templates.all(is_idle) {
        return true;
    }

    // A helper that looks the component up by name, or a value that is passed on encoded.
    let component = keys.len().checked_sub(2).map(|at| format!("\"{}\"", keys[at]));
    let mut idle = chart.templates.iter().filter(|it| it.1.contains(" containers:") && is_idle(it));
    let is_encoded = |line: &str| line.contains(&references[0]) && line.contains("b64enc");
    if component
        .is_some_and(|name| idle.any(|(_, text)| text.contains(&name)) && files.iter().all(|(file, _)| is_helper(file)))
        || files.iter().any(|(_, text)| text.lines().any(is_encoded))
    {
        return true;
    }

    let is_relevant = |switch: &Setting| {
        let (name, above) =
            (&switch.value.keys[switch.value.keys.len() - 1], &switch.value.keys[..switch.value.keys.len() - 1]);
        let is_tested = |line: &str| line.contains("if ") && line.contains(&format!(".{name}"));
        keys.starts_with(above) && (files.is_empty() || files.iter().any(|(_, text)| text.lines().any(is_tested)))
    };
    let flip = |it: Setting<'_>| if let Type::Bool(is_on) = it.value.datum.ty { Some(json!(!is_on)) } else { None };
    let mut trials: Vec<_> =
        settable(chart).filter(is_relevant).filter_map(|it| Some(vec![(it, flip(it)?)])).take(MAX_SWITCHES).collect();
    let rivals =
        settable(chart).filter(|it| it.list().is_some_and(|list| !list.entries.is_empty()) && it.value.keys != *keys);
    trials.extend(Some(rivals.map(|it| (it, json!([]))).collect::<Vec<_>>()).filter(|rivals| !rivals.is_empty()));
    trials.par_iter().any(|others| render(chart, setting, others).is_ok_and(|text| text.contains(MARKER)))
}

/// The hooks that no tolerations value reaches, in a chart where some reach other workloads.
fn hooks_left_out(chart: &Chart, probes: &[Probe], known: &[Finding]) -> Vec<(PathBuf, Finding)> {
    let is_lasting = |object: &Object| object.workload.as_ref().is_some_and(|workload| !workload.is_hook);
    let Some(example) = probes.iter().find(|probe| probe.reached().any(is_lasting)) else { return Vec::new() };
    let path = chart.family.top().join("Chart.yaml");
    let (source, manifest) = (Source::named(&path, &chart.rendered.text), &chart.rendered.manifest);
    let (cx, any) = (chart.settings.context(source, manifest), Taint::new(MARKER, Effect::NoSchedule));
    let left_out = (0..manifest.objects.len()).map(|at| Subject::new(&cx, at)).filter(|it| {
        it.workload().is_some_and(|hook| {
            inconsistent_tolerations::is_blocking_hook(hook)
                && !hook.spec.tolerations.iter().any(|it| it.tolerates(&any))
        }) && !probes.iter().any(|probe| {
            probe.reaches(it.object) || probe.result.is_err() && probe.setting.value.keys != example.setting.value.keys
        }) && !known
            .iter()
            .any(|known| known.rule == Rule::InconsistentTolerations && known.resource == it.object.resource)
    });
    let name = example.setting.name();
    let fault = format!(
        "is a hook that no tolerations value reaches, though `{name}` reaches the rest; {}",
        inconsistent_tolerations::HARM
    );
    let finding = |it: Subject| {
        it.on_workload(Rule::InconsistentTolerations, &fault)
            .label("left out")
            .help(format!("give it `{name}` too, or a value of its own"))
    };
    let findings = chart.rendered.silenced(left_out.map(finding).collect(), &path, chart.settings);
    findings.into_iter().map(|finding| locate(chart, Locus::new(finding, &chart.rendered), example.setting)).collect()
}
