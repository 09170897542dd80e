//! Renders a chart again with a marker in each of its tolerations values, to see where that goes and what it breaks.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::Chart;
use super::layer::Setting;
use crate::extract::{Facts, Object, Slot};
use crate::kube::Str;
use crate::syntax::yaml::Type;

pub(super) const MARKER: &str = "taintlint-probe";

/// The fields that the two marker entries have, besides their keys.
const FIELDS: [&[(&str, &str)]; 2] = [
    &[("value", "probe"), ("effect", "NoSchedule")],
    &[("operator", "Exists"), ("effect", "NoExecute"), ("tolerationSeconds", "60")],
];

pub(crate) struct Probe<'a> {
    pub setting: Setting<'a>,
    /// Why Helm failed, if it did.
    pub output: Result<Arc<Facts>, String>,
    /// The other values that it took for the marker to show.
    pub switches: Vec<String>,
}

impl<'a> Probe<'a> {
    /// One rendering for each value.
    pub(crate) fn all(chart: &'a Chart) -> Vec<Self> {
        let probe = |setting| Self::with(chart, setting, &[]);
        settings(chart, |_| true).into_par_iter().with_max_len(1).map(probe).collect()
    }

    /// One rendering for all the values that are `wanted`, unless that fails. One of them may hide another.
    pub(crate) fn together(chart: &'a Chart, wanted: impl Fn(Setting) -> bool) -> Vec<Self> {
        let all = settings(chart, wanted);
        let Some((&first, others)) = all.split_first() else { return Vec::new() };
        let others: Vec<_> = others.iter().map(|&other| (other, marker(other))).collect();
        match Self::with(chart, first, &others).output {
            Err(_) if !others.is_empty() => {
                all.into_par_iter().map(|setting| Self::with(chart, setting, &[])).collect()
            }
            output => {
                all.into_iter().map(|setting| Self { setting, output: output.clone(), switches: Vec::new() }).collect()
            }
        }
    }

    /// Renders with the marker in `setting`, and with `others` set too.
    pub(super) fn with(chart: &Chart, setting: Setting<'a>, others: &[(Setting, Value)]) -> Self {
        let mut values = Value::Null;
        for (setting, value) in others.iter().chain([&(setting, marker(setting))]) {
            put(&mut values, setting.keys().iter().map(Str::as_str), value.clone());
        }
        let output = chart.render_marked(&values);
        Self {
            setting,
            output,
            switches: others.iter().map(|(other, value)| format!("{}: {value}", other.name())).collect(),
        }
    }

    /// The objects that the marker turns up in.
    pub(crate) fn reached(&self) -> impl Iterator<Item = &Arc<Object>> {
        let (objects, mark) = (self.output.iter().flat_map(|output| &output.objects), mark(self.setting));
        objects.filter(move |object| object.source.text()[object.span.range()].contains(&mark))
    }

    /// The fields that the entries no longer have in some pod.
    pub(crate) fn lost_fields(&self) -> BTreeSet<&'static str> {
        let (mark, mut lost) = (mark(self.setting), BTreeSet::new());
        for (_, entry) in
            self.reached().filter(|object| !object.workloads.is_empty()).flat_map(|object| object.entries())
        {
            let number = entry.text(Slot::Key).strip_prefix(&mark).and_then(|rest| rest.parse::<usize>().ok());
            let has = |(name, text): &&(&str, &str)| {
                entry.fields.iter().any(|field| field.name.text == name && field.value.text == text)
            };
            lost.extend(
                number
                    .and_then(|at| FIELDS.get(at))
                    .into_iter()
                    .copied()
                    .flatten()
                    .filter(|field| !has(field))
                    .map(|(name, _)| *name),
            );
        }
        lost
    }

    /// Whether it turns up in what `object` of another rendering has become.
    pub(crate) fn reaches(&self, object: &Object) -> bool {
        self.reached().any(|reached| reached.template == object.template && reached.resource == object.resource)
    }

    /// As `worker.tolerations` is for a Deployment `shop-worker`.
    pub(crate) fn is_named_for(&self, object: &Object) -> bool {
        let [.., component, _] = self.setting.keys() else { return false };
        let name = object.resource.as_ref().and_then(|resource| resource.name.as_ref());
        name.is_some_and(|name| name.replace('-', "").contains(&component.to_lowercase().replace(['-', '_'], "")))
    }

    /// Whether the chart rendered, with no trace of the marker.
    pub(crate) fn went_nowhere(&self) -> bool {
        let is_test = |object: &Arc<Object>| object.workloads.iter().any(|workload| workload.is_test);
        let reaches_only_tests = self.reached().next().is_some() && self.reached().all(is_test);
        reaches_only_tests && !self.setting.name().to_lowercase().contains("test")
            || self.output.as_ref().is_ok_and(|output| !output.source.text().contains(&mark(self.setting)))
    }
}

fn settings(chart: &Chart, wanted: impl Fn(Setting) -> bool) -> Vec<Setting<'_>> {
    chart.layers.settable().filter(|setting| wanted(*setting) && takes_marker(*setting)).collect()
}

/// What the keys of its marker start with. It is a valid prefix, and differs from that of any other value.
fn mark(setting: Setting) -> String {
    let mut hasher = DefaultHasher::new();
    setting.keys().hash(&mut hasher);
    format!("{MARKER}-{:08x}/", hasher.finish() as u32)
}

/// A map with keys of its own, or a list of names, shows that the chart has a shape of its own for the value.
pub(super) fn takes_marker(setting: Setting) -> bool {
    let Some(list) = setting.list() else { return false };
    match list.whole.ty {
        Type::Bool(_) => false,
        Type::Map => {
            let inside = setting.layer.source().text()[list.whole.span.range()].trim_matches(['{', '}', ' ']);
            inside.is_empty() || list.dialect.role.fields().iter().any(|(name, _)| inside.starts_with(name))
        }
        _ => list.entries.iter().all(|entry| entry.whole.ty != Type::String),
    }
}

/// Two entries, since some templates break only between entries. A chart whose default is a string gets a string.
fn marker(setting: Setting) -> Value {
    let entries = json!([
        {"key": mark(setting) + "0", "operator": "Equal", "value": "probe", "effect": "NoSchedule"},
        {"key": mark(setting) + "1", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 60},
    ]);
    if setting.value.datum.ty == Type::String {
        serde_yaml::to_string(&entries).unwrap_or_default().into()
    } else {
        entries
    }
}

/// Sets the value that `keys` lead to.
pub(super) fn put<'k>(values: &mut Value, keys: impl Iterator<Item = &'k str>, value: Value) {
    let mut slot = values;
    for key in keys {
        if !slot.is_object() {
            *slot = json!({});
        }
        slot = &mut slot[key];
    }
    *slot = value;
}
