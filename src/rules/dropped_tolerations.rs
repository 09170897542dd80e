//! A chart's tolerations value that reaches no pod. A value whose component is merely switched off is not blamed.

use super::Finding;
use crate::config::Rule;
use crate::deploy::helm::{Chart, Probe};

pub(crate) fn check(chart: &Chart, probe: &Probe) -> Option<Finding> {
    let (place, list) = (probe.setting.place()?, probe.setting.list()?);
    // The last question renders the chart many times, so it is asked only if the answer counts.
    let is_dropped = probe.went_nowhere()
        && chart.has_pods()
        && chart.output.settings.is_enabled(Rule::DroppedTolerations)
        && !probe.is_switched_off(chart);
    is_dropped.then(|| {
        let message = format!("`{}` reaches no pod, so setting it does nothing", probe.setting.name());
        Finding::new(Rule::DroppedTolerations, place, message)
            .field(&list.path)
            .label("never rendered")
            .help("put it on the pod in a template, or remove the value")
    })
}
