//! What can be told of where a chart's tolerations values go, besides by a probe of each.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::chart::is_helper;
use super::layer::Setting;
use super::probe::{MARKER, put, takes_marker};
use super::{Chart, Probe};
use crate::extract::{List, Object, is_list_name};
use crate::kube::Toleration;

impl Chart {
    /// Whether one of the user's lists may not arrive. It has if its entries are in the output, and can have come
    /// from no other list.
    pub(crate) fn may_lose_a_list(&self) -> bool {
        let set: Vec<_> =
            self.layers.settable().filter_map(|setting| Some((setting, setting.list()?.valid()))).collect();
        let rendered: Vec<_> = self.output.objects.iter().flat_map(|object| &object.lists).map(List::valid).collect();
        let holds = |outer: &[Toleration], inner: &[Toleration]| inner.iter().all(|entry| outer.contains(entry));
        let has_arrived = |(setting, entries): &(Setting, Vec<Toleration>)| {
            let has_twin = set.iter().any(|(other, its)| !other.is(*setting) && holds(its, entries));
            !setting.is_global() && !entries.is_empty() && !has_twin && rendered.iter().any(|list| holds(list, entries))
        };
        set.iter().any(|list| list.0.is_users_list() && !has_arrived(list))
    }

    /// The tolerations values that none of `probes` has seen in a pod for an innocent reason, with that reason.
    pub(crate) fn unprobed(&self, probes: &[Probe], is_blamed: impl Fn(&Probe) -> bool) -> Vec<String> {
        let reason = |setting: Setting| match probes.iter().find(|probe| probe.setting.is(setting)) {
            Some(probe) => {
                (probe.went_nowhere() && !is_blamed(probe)).then_some("its component could not be switched on")
            }
            None if setting.is_in_list() => Some("it stands in a list"),
            None => (!takes_marker(setting)).then_some("it has a shape of its own"),
        };
        let lists = self.layers.effective().filter(|setting| setting.list().is_some() && setting.boolean().is_none());
        lists.filter_map(|setting| Some(format!("`{}` ({})", setting.name(), reason(setting)?))).collect()
    }

    /// Those of `objects` that no value can reach which the probes have not tried.
    pub(crate) fn out_of_reach<'o>(&self, mut objects: Vec<&'o Object>, probes: &[Probe]) -> Vec<&'o Object> {
        // What a template reads from a variable or in a `with` has no path to try.
        let reads_relative = |text: &str| {
            let words = text.split(|next: char| !next.is_alphanumeric() && !matches!(next, '.' | '_' | '"'));
            words.into_iter().any(|word| {
                word.ends_with("olerations\"")
                    || word.contains('.') && word.ends_with("olerations") && !word.contains(".Values.")
            })
        };
        let helpers_may =
            self.templates.values().any(|template| is_helper(template) && reads_relative(template.text()));
        objects.retain(|object| {
            let text = self.template(object.template.as_deref()).map(|template| template.text());
            text.is_some_and(|text| {
                !reads_relative(text) && (!helpers_may || text.contains(" containers:") && !text.contains("oleration"))
            })
        });
        let is_untried = |path: &String| {
            path.rsplit('.').next().is_some_and(is_list_name)
                && probes.iter().all(|probe| probe.setting.name() != *path)
        };
        let untried: BTreeSet<_> = self.referred_values().filter(is_untried).collect();
        if objects.is_empty() || untried.is_empty() {
            return objects;
        }
        let mut values = Value::Null;
        for path in &untried {
            put(&mut values, path.split('.'), json!([{"key": MARKER, "operator": "Exists"}]));
        }
        let Ok(output) = self.command.run(Some(&values)).map(|text| self.read(text)) else { return Vec::new() };
        let reached = output.objects.iter().filter(|other| other.source.text()[other.span.range()].contains(MARKER));
        objects.retain(|object| reached.clone().all(|other| other.resource != object.resource));
        objects
    }
}
