//! An entry of a state's `releases`.

use std::path::Path;

use super::state::{State, join};
use crate::build::environment::Environment;
use crate::build::helm::{ChartName, Release, by_alias};
use crate::build::kustomize::Patch;
use crate::build::scope::BuildScope;
use crate::extract::Plan;
use crate::kube::Str;
use crate::source::RepositoryName;
use crate::syntax::yaml::{Type, Yaml};

/// How many templates may inherit from each other in a row, which also ends a ring.
const MAX_INHERITANCE: usize = 5;

impl State<'_> {
    /// `None` if it is not installed.
    pub(super) fn release(&self, written: &Yaml, mut context: Yaml) -> Option<Release> {
        let mut entry = self.with_templates(&self.with_default_templates(written), 0);
        let mut labels = entry.get("labels").cloned().unwrap_or_else(|| Yaml::fields([]));
        join(&mut labels, self.body.get("commonLabels").unwrap_or(&Yaml::default()));
        *context.at_mut("Release.Labels") = labels;
        for (key, path) in [("name", "Release.Name"), ("namespace", "Release.Namespace"), ("chart", "Release.Chart")] {
            let mut value = entry.get(key).cloned().unwrap_or_else(|| Yaml::string(""));
            self.fill(&mut value, &context);
            *context.at_mut(path) = value;
        }
        // A map among the `values` is the chart's to render.
        let is_as_written = |name: &str| name == "values" && self.file.file().is_template();
        for member in entry.members_mut().iter_mut().filter(|member| !is_as_written(&member.name)) {
            self.fill(&mut member.value, &context);
        }
        let is_installed = is_installed(&entry, &context);
        if is_installed == Some(false) {
            return None;
        }
        let environment = Environment { cluster: self.cluster(&entry, &context), ..Environment::of(self.file) };
        let mut release = Release::of_entry("Release", entry.get("name")?, self.chart(&entry)?, environment);
        release.move_to(entry.text_at("namespace"));
        self.add_values(&entry, &context, &mut release);
        self.add_patches(&entry, &context, &mut release);
        if is_installed.is_none() || self.is_conditional(written) {
            release.values.add_gap("it depends on a condition that is not known".into());
        }
        Some(release)
    }

    fn with_default_templates(&self, written: &Yaml) -> Yaml {
        let (mut entry, defaults) = (written.clone(), self.body.get("defaultInherit"));
        let names = defaults
            .into_iter()
            .flat_map(|names| names.items().iter().chain([names]))
            .filter(|name| !name.text().is_empty());
        let is_listed =
            |name: &Yaml| written.items_at("inherit").iter().any(|item| item.text_at("template") == Some(name.text()));
        let items = names.filter(|name| !is_listed(name)).map(|name| Yaml::fields([("template", name.clone())]));
        entry.at_mut("inherit").items_mut().splice(..0, items);
        entry
    }

    /// An entry over the templates that it inherits from.
    fn with_templates(&self, written: &Yaml, depth: usize) -> Yaml {
        let mut entry = Yaml::fields([]);
        for item in written.items_at("inherit").iter().take(if depth < MAX_INHERITANCE { 10 } else { 0 }) {
            let Some(template) = item.text_at("template").and_then(|name| self.body.get("templates")?.get(name)) else {
                continue;
            };
            let mut template = self.with_templates(template, depth + 1);
            template
                .members_mut()
                .retain(|member| item.items_at("except").iter().all(|name| name.text() != member.name));
            join(&mut entry, &template);
        }
        join(&mut entry, written);
        entry.members_mut().retain(|member| member.name != "inherit");
        entry
    }

    fn is_conditional(&self, entry: &Yaml) -> bool {
        let is_undecided = |value: &Yaml| {
            let is_on = |line: &crate::source::Location| {
                value.place.as_ref().is_some_and(|own| line.source == own.source && line.span.contains(own.span))
            };
            self.undecided.iter().any(is_on)
        };
        ["name", "chart", "installed", "values", "set"]
            .iter()
            .filter_map(|key| entry.get(key))
            .any(|own| own.any(&is_undecided))
    }

    fn cluster(&self, entry: &Yaml, context: &Yaml) -> Option<Str> {
        let mut by_default = self.body.at("helmDefaults.kubeContext").cloned().unwrap_or_default();
        self.fill(&mut by_default, context);
        let names = [
            entry.get("kubeContext"),
            context.at("Environment.KubeContext"),
            Some(&by_default),
            context.at("Environment.Name"),
        ];
        let mut known = names.into_iter().flatten().filter(|name| !name.is_unknown()).map(Yaml::text);
        known.find(|name| !matches!(*name, "" | "default")).map(Str::from)
    }

    fn chart(&self, entry: &Yaml) -> Option<ChartName> {
        let (chart, version) = (entry.text_at("chart")?, entry.text_at("version"));
        let folder = self.path_of(chart);
        if self.scope.is_chart(&folder) {
            return Some(ChartName::local(&folder));
        }
        let Some((alias, name)) =
            chart.split_once('/').filter(|_| !chart.contains("://") && !chart.starts_with(['.', '/']))
        else {
            return Some(ChartName::remote(chart, None, version));
        };
        let repository = self.body.items_at("repositories").iter().find(|own| own.text_at("name") == Some(alias));
        let scheme = if repository.is_some_and(|own| own.is_true_at("oci")) { "oci://" } else { "" };
        let address = repository.and_then(|own| own.text_at("url")).map(|address| format!("{scheme}{address}"));
        let remote = ChartName::remote(name, address.as_deref().or_else(|| by_alias(alias)), version);
        Some(published_from(&remote, self.scope).unwrap_or(remote))
    }

    fn add_values(&self, entry: &Yaml, context: &Yaml, release: &mut Release) {
        let handler = entry.text_at("missingFileHandler").or_else(|| self.body.text_at("missingFileHandler"));
        for (key, item) in ["valuesTemplate", "values", "secrets"]
            .into_iter()
            .flat_map(|key| entry.items_at(key).iter().map(move |item| (key, item)))
        {
            match self.layers(item, context) {
                None if handler.is_some_and(|handler| handler != "Error")
                    && !self.filled(item, context).is_unknown()
                    && !item.text().contains('*') => {}
                layers if key == "secrets" => release.values.add_secrets(layers, item.text()),
                layers => release.values.add_all(layers, item.text()),
            }
            if item.ty() == Type::String {
                let file = self.path_of(self.filled(item, context).text());
                release.values.files.extend(self.scope.read(&file));
                release.environment.paths.insert(1, file);
            }
        }
        for (key, is_string) in [("setTemplate", false), ("set", false), ("setString", true)] {
            for item in entry.items_at(key) {
                let Some(name) = item.get("name") else { continue };
                let value = item
                    .get("value")
                    .or_else(|| item.get("values"))
                    .cloned()
                    .unwrap_or_else(|| Yaml::unknown("it comes from a file"));
                release.values.set(name.text(), name.place.as_ref(), &value, is_string);
            }
        }
        if entry.is_open() {
            release.values.add_gap("a template writes a part of it".into());
        }
    }

    fn add_patches(&self, entry: &Yaml, context: &Yaml, release: &mut Release) {
        for item in ["strategicMergePatches", "jsonPatches"].iter().flat_map(|key| entry.items_at(key)) {
            let documents =
                self.layers(item, context).unwrap_or_else(|| vec![Yaml::unknown("its file is not in the repository")]);
            release.patches.extend(documents.iter().flat_map(Patch::inline));
        }
        if entry
            .get("transformers")
            .or_else(|| entry.get("postRenderer"))
            .or_else(|| self.body.at("helmDefaults.postRenderer"))
            .is_some()
        {
            release.patches.push(Patch::unknown());
        }
    }
}

/// `None` if that is not known. A `condition` names a switch of the environment, which is off unless it is true.
fn is_installed(entry: &Yaml, context: &Yaml) -> Option<bool> {
    let either = |key: &str| entry.get(&format!("{key}Template")).or_else(|| entry.get(key));
    let truth = |value: &Yaml| (!value.is_unknown()).then(|| Yaml::plain(value.text().trim()).ty() == Type::Bool(true));
    let condition = either("condition").filter(|condition| !condition.text().is_empty()).map(|condition| {
        let Some(path) = condition.text().strip_suffix(".enabled") else { return truth(condition) };
        // Helmfile fails without the map, so that comes from elsewhere.
        match context.at(&format!("Values.{path}")) {
            Some(map) => map.get("enabled").map_or(Some(false), truth),
            None => Some(true),
        }
    });
    let answers = [either("installed").map(truth), condition].map(|answer| answer.unwrap_or(Some(true)));
    if answers.contains(&Some(false)) { Some(false) } else { answers[0].and(answers[1]) }
}

/// The chart of this name in the workspace, if the address of its repository names the clone that holds that.
fn published_from(chart: &ChartName, scope: &BuildScope) -> Option<ChartName> {
    let address = chart.repository.as_deref()?.trim_end_matches('/');
    let name = RepositoryName::of_url(&address.replace(".github.io/", "/"))?;
    let charts = scope.all.facts.iter().filter(|facts| facts.plan == Some(Plan::Chart));
    let mut namesakes =
        charts.filter_map(|facts| facts.source.path().parent()).filter(|folder| folder.ends_with(&*chart.name));
    let is_in_clone = |folder: &&Path| {
        scope
            .repository_called(name.clone(), &scope.index.aliases, folder)
            .is_some_and(|clone| folder.starts_with(&clone.root))
    };
    namesakes.find(is_in_clone).map(ChartName::local)
}
