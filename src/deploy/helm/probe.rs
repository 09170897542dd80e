//! Renders a chart again with a marker in each of its tolerations values, to see where that goes and what it breaks.

use std::sync::Arc;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::Chart;
use super::layer::Setting;
use crate::deploy::process;
use crate::extract::{Manifest, Object};
use crate::syntax::yaml::Type;

pub(super) const MARKER: &str = "taintlint-probe";

pub(crate) struct Probe<'a> {
    pub setting: Setting<'a>,
    /// Why Helm failed, if it did.
    pub output: Result<Arc<Manifest>, String>,
}

impl<'a> Probe<'a> {
    pub(crate) fn all(chart: &'a Chart) -> Vec<Self> {
        Self::of(chart, |_| true)
    }

    /// Only of the values that are `wanted`.
    pub(crate) fn of(chart: &'a Chart, wanted: impl Fn(Setting) -> bool) -> Vec<Self> {
        let settings = chart.layers.settable().filter(|setting| wanted(*setting) && takes_marker(*setting));
        let settings: Vec<_> = settings.collect();
        let probe = |setting| {
            let output = render(chart, setting, &[]).map(|text| chart.read(text));
            Self { setting, output: output.map_err(|error| error.to_string()) }
        };
        settings.into_par_iter().with_max_len(1).map(probe).collect()
    }

    /// The objects that the marker turns up in.
    pub(crate) fn reached(&self) -> impl Iterator<Item = &Arc<Object>> {
        let objects = self.output.iter().flat_map(|output| &output.objects);
        objects.filter(|object| object.source.text()[object.span.range()].contains(MARKER))
    }

    /// Whether it turns up in what `object` of another rendering has become.
    pub(crate) fn reaches(&self, object: &Object) -> bool {
        self.reached().any(|reached| reached.template == object.template && reached.resource == object.resource)
    }

    /// Whether the chart rendered, with no trace of the marker.
    pub(crate) fn went_nowhere(&self) -> bool {
        self.output.as_ref().is_ok_and(|output| !output.source.text().contains(MARKER))
    }
}

/// A map with keys of its own, or a list of names, shows that the chart has a shape of its own for the value.
fn takes_marker(setting: Setting) -> bool {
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
        {"key": format!("{MARKER}/one"), "operator": "Equal", "value": "probe", "effect": "NoSchedule"},
        {"key": format!("{MARKER}/two"), "operator": "Exists", "effect": "NoSchedule"},
    ]);
    if setting.value.datum.ty == Type::String {
        serde_yaml::to_string(&entries).unwrap_or_default().into()
    } else {
        entries
    }
}

/// Renders with the marker in `setting`, and with `others` set too.
pub(super) fn render(chart: &Chart, setting: Setting, others: &[(Setting, Value)]) -> Result<String, process::Error> {
    let mut values = Value::Null;
    for (setting, value) in others.iter().chain([&(setting, marker(setting))]) {
        let mut slot = &mut values;
        for key in setting.keys() {
            if !slot.is_object() {
                *slot = json!({});
            }
            slot = &mut slot[key.as_str()];
        }
        *slot = value.clone();
    }
    chart.command.run(Some(&values))
}
