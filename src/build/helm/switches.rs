//! The innocent reasons why a tolerations value may reach no pod. Most are guesses from the chart's text.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::chart::{is_helper, makes_pods};
use super::layer::Setting;
use super::template::refers_to;
use super::{Chart, Probe};
use crate::kube::Str;
use crate::source::Source;
use crate::syntax::yaml::Type;

/// How many switches are tried, one at a time.
const MAX_SWITCHES: usize = 24;

impl<'a> Probe<'a> {
    /// The same probe under other values, if it went nowhere and those make it show.
    pub(crate) fn woken(self, chart: &'a Chart) -> Self {
        let woken = if self.went_nowhere() { Inquiry::new(chart, self.setting).under_other_values() } else { None };
        woken.unwrap_or(self)
    }

    /// The same probe with each switch flipped that decides what follows the list in a template. Text that is meant
    /// for an earlier key may run on from the list.
    pub(crate) fn with_other_sequels(&self, chart: &'a Chart) -> Vec<Self> {
        let inquiry = Inquiry::new(chart, self.setting);
        let conditions: Vec<_> =
            inquiry.users.iter().filter_map(|user| next_condition(user.text(), &inquiry.reference)).collect();
        let is_tested = |switch: &Setting| {
            let reference = chart.references(*switch).1.swap_remove(0);
            conditions.iter().any(|line| refers_to(line, &reference))
        };
        let switches = chart.layers.settable().filter(|switch| switch.boolean().is_some() && is_tested(switch));
        let flipped =
            switches.map(|switch| Self::with(chart, self.setting, &[(switch, json!(switch.boolean() == Some(false)))]));
        flipped.filter(|probe| probe.output.is_ok()).collect()
    }

    /// Whether the value goes nowhere only because its component is off, or another value takes precedence.
    pub(crate) fn is_switched_off(&self, chart: &Chart) -> bool {
        let inquiry = Inquiry::new(chart, self.setting);
        inquiry.is_under_false_switch()
            || inquiry.is_in_unused_subchart()
            || self.setting.is_global() && chart.family.absent().next().is_some()
            || chart.release.set.iter().any(|set| set.contains(&format!("{}=", self.setting.name())))
            || inquiry.has_only_idle_templates()
            || inquiry.is_looked_up_by_name()
            || inquiry.is_passed_on_encoded()
            || !chart.is_probed() && inquiry.under_other_values().is_some()
    }
}

/// The `if` that follows the last use of `reference`, with no key of the template's own between them.
fn next_condition<'t>(template: &'t str, reference: &str) -> Option<&'t str> {
    let rest = template[template.rfind(reference)?..].lines().skip(1).map(str::trim);
    let mut actions =
        rest.take_while(|line| line.is_empty() || line.starts_with("{{") || line.starts_with("tolerations:"));
    actions.find(|line| line.contains("if "))
}

struct Inquiry<'a> {
    chart: &'a Chart,
    setting: Setting<'a>,
    /// How a template refers to the value.
    reference: String,
    /// The templates that refer to it, or else to the nearest map above it.
    users: Vec<&'a Source>,
}

impl<'a> Inquiry<'a> {
    fn new(chart: &'a Chart, setting: Setting<'a>) -> Self {
        let (folder, mut references) = chart.references(setting);
        let mentioning = |reference: &String| -> Vec<_> {
            let own =
                chart.templates.iter().filter(|(path, _)| path.starts_with(&folder)).map(|(_, template)| template);
            own.filter(|template| refers_to(template.text(), reference)).collect()
        };
        let users = references.iter().map(mentioning).find(|users| !users.is_empty()).unwrap_or_default();
        Self { chart, setting, reference: references.swap_remove(0), users }
    }

    /// As with `worker.enabled: false` for `worker.tolerations`.
    fn is_under_false_switch(&self) -> bool {
        self.false_switches().next().is_some()
    }

    fn false_switches(&self) -> impl Iterator<Item = Setting<'a>> {
        let (keys, names) = (self.setting.keys(), ["enabled", "enable", "create", "install", "deploy"]);
        let paths =
            (0..keys.len()).flat_map(move |depth| names.map(|name| [&keys[..depth], &[Str::from(name)]].concat()));
        paths.filter_map(|path| self.chart.layers.get(&path)).filter(|switch| switch.boolean() == Some(false))
    }

    /// Helm may leave one out for its condition, its tags or `.helmignore`.
    fn is_in_unused_subchart(&self) -> bool {
        let mut owners =
            self.chart.family.members.iter().filter(|member| self.setting.keys().starts_with(&member.mount));
        owners.any(|owner| !owner.mount.is_empty() && !self.chart.uses(&owner.mount))
    }

    /// Whether a template renders fewer pods than it has specs for.
    fn is_idle(&self, template: &Source) -> bool {
        let workloads = self.chart.output.objects.iter().filter(|object| makes_pods(object));
        let rendered = workloads.filter(|object| self.chart.template(object.template.as_deref()) == Some(template));
        rendered.count() < template.text().matches(" containers:").count().max(1)
    }

    fn has_only_idle_templates(&self) -> bool {
        // A template that only uses the map above it, as for an alerting rule, would not bring it to a pod either.
        let may_use_it = |text: &str| {
            refers_to(text, &self.reference) || text.contains(" containers:") || text.contains("olerations")
        };
        let mut templates =
            self.users.iter().filter(|template| !is_helper(template) && may_use_it(template.text())).peekable();
        templates.peek().is_some() && templates.all(|template| self.is_idle(template))
    }

    /// An idle template hands the component's name to a helper, which finds the value by that.
    fn is_looked_up_by_name(&self) -> bool {
        let [.., component, _] = self.setting.keys() else { return false };
        let has_name = |text: &str| text.contains(" containers:") && text.contains(&format!("\"{component}\""));
        self.users.iter().all(|template| is_helper(template))
            && self.chart.templates.values().any(|template| has_name(template.text()) && self.is_idle(template))
    }

    fn is_passed_on_encoded(&self) -> bool {
        self.lines().any(|line| line.contains(&self.reference) && line.contains("b64enc"))
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        self.users.iter().flat_map(|template| template.text().lines())
    }

    /// The first condition of each template that uses it.
    fn guards(&self) -> impl Iterator<Item = &str> {
        self.users.iter().filter_map(|template| template.text().lines().find(|line| line.contains("if ")))
    }

    /// As `shape: cron` for `cron.tolerations`, where a template compares `shape` with that name.
    fn choices(&self) -> Vec<Vec<(Setting<'a>, Value)>> {
        let mut trials = Vec::new();
        for choice in self.chart.layers.settable().filter(|other| other.value.datum.ty == Type::String) {
            let reference = self.chart.references(choice).1.swap_remove(0);
            let names = self.chart.words_compared_with(&reference);
            let is_ours = |name: &&str| self.setting.keys().iter().any(|key| key.eq_ignore_ascii_case(name));
            trials.extend(names.into_iter().filter(is_ours).map(|name| vec![(choice, json!(name))]));
        }
        trials
    }

    /// The experiment: switches its component on, flips each nearby boolean that a template tests, makes each choice,
    /// and empties the other lists.
    fn under_other_values(&self) -> Option<Probe<'a>> {
        let is_nearby = |switch: &Setting| {
            let Some((name, above)) = switch.keys().split_last() else { return false };
            let is_tested = |line: &str| line.contains("if ") && line.contains(&format!(".{name}"));
            let guards_user = || {
                switch.boolean() == Some(false)
                    && self.guards().any(|line| refers_to(line, &format!(".Values.{}", switch.name())))
            };
            self.setting.keys().starts_with(above) && (self.users.is_empty() || self.lines().any(is_tested))
                || guards_user()
        };
        let flipped = |switch: Setting<'a>| Some(vec![(switch, json!(!switch.boolean()?))]);
        let mut trials: Vec<_> =
            self.chart.layers.settable().filter(is_nearby).filter_map(flipped).take(MAX_SWITCHES).collect();

        let is_rival = |other: &Setting| !other.is(self.setting) && other.has_entries();
        let emptied: Vec<_> = self.chart.layers.settable().filter(is_rival).map(|rival| (rival, json!([]))).collect();
        trials.extend(self.choices());
        if !emptied.is_empty() {
            trials.push(emptied);
        }
        let on: Vec<_> = self.false_switches().map(|switch| (switch, json!(true))).collect();
        trials.splice(..0, (!on.is_empty()).then_some(on));
        let shows =
            |probe: &Probe| probe.output.is_ok() && !probe.went_nowhere() || self.chart.breakage(probe).is_some();
        trials.par_iter().map(|others| Probe::with(self.chart, self.setting, others)).find_first(shows)
    }
}
