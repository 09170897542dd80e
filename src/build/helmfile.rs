//! The releases of a Helmfile state, once for each of its environments. The file is read, and never executed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::definition::Build;
use super::environment::Environment;
use super::helm::{ChartName, Release, by_alias, merge, merge_maps, predict};
use super::kustomize::Patch;
use super::scope::BuildScope;
use super::template::{Budget, Decided, decide, fill};
use crate::extract::Plan;
use crate::kube::Str;
use crate::source::{Source, Span, absolute};
use crate::syntax::yaml::{Type, Yaml};

pub(crate) fn builds(scope: &BuildScope, _: &[Arc<Build>]) -> Vec<Arc<Build>> {
    let files: Vec<_> =
        scope.all.facts.iter().filter(|facts| facts.plan == Some(Plan::Helmfile)).map(|facts| &facts.source).collect();
    let bases_of = |file: &&Source| {
        scope.cached(&scope.all.caches.folders, (file.path(), "bases"), (vec![Source::clone(file)], ()), |scope| {
            let mut bases = HashSet::new();
            State::read(file, &Yaml::default(), scope, &mut bases);
            bases.into_iter().collect()
        })
    };
    let bases: HashSet<_> = files.iter().flat_map(|file| bases_of(file).to_vec()).collect();
    let of_file = |file: &&Source| {
        scope.cached(&scope.all.caches.builds, (file.path(), "helmfile"), (vec![Source::clone(file)], ()), |scope| {
            let releases =
                State::read(file, &Yaml::default(), scope, &mut HashSet::new()).map(|state| state.releases());
            releases.into_iter().flatten().map(|release| Arc::new(predict::build(release, scope))).collect()
        })
    };
    files.par_iter().filter(|file| !bases.contains(file.path())).flat_map_iter(|file| of_file(file).to_vec()).collect()
}

struct State<'a> {
    file: &'a Source,
    folder: &'a Path,
    body: Yaml,
    /// The parts of `file` that stand under a condition that cannot be told.
    undecided: Vec<Span>,
    scope: &'a BuildScope<'a>,
    budget: Arc<Budget>,
}

impl<'a> State<'a> {
    /// As it is under `context`. Adds the files that it is based on to `bases`.
    fn read(file: &'a Source, context: &Yaml, scope: &'a BuildScope<'a>, bases: &mut HashSet<PathBuf>) -> Option<Self> {
        let (folder, mut body) = (file.path().parent()?, Yaml::fields([]));
        let Decided { documents, undecided } = decide(file, context);
        for part in documents {
            let own: Vec<_> = part.items_at("bases").iter().map(|base| absolute(&folder.join(base.text()))).collect();
            let below: Vec<_> = own.iter().filter_map(|base| scope.documents(base)).flatten().collect();
            merge_maps(&mut body, below.iter().chain([&part]));
            bases.extend(own);
        }
        Some(Self { file, folder, body, undecided, scope, budget: Arc::<Budget>::default() })
    }

    fn releases(&self) -> Vec<Release> {
        let (mut all, nothing) = (Vec::new(), Yaml::default());
        let environments = self.body.get("environments").map_or(&[][..], Yaml::members);
        let named = environments.iter().map(|environment| (environment.name.as_str(), &environment.value));
        for (name, environment) in named.chain(environments.is_empty().then_some(("default", &nothing))) {
            let context = self.context(name, environment);
            let again = || Self::read(self.file, &context, self.scope, &mut HashSet::new());
            let decided = if self.undecided.is_empty() {
                None
            } else {
                again().map(|state| Self { budget: self.budget.clone(), ..state })
            };
            let state = decided.as_ref().unwrap_or(self);
            all.extend(
                state.body.items_at("releases").iter().filter_map(|entry| state.release(entry, context.clone())),
            );
        }
        self.budget.report(self.file.path(), self.scope);
        all
    }

    /// What the templates see in one environment.
    fn context(&self, name: &str, environment: &Yaml) -> Yaml {
        let mut context = Yaml::fields([]);
        *context.at_mut("Environment.Name") = Yaml::string(name);
        *context.at_mut("Environment.KubeContext") = environment.get("kubeContext").cloned().unwrap_or_default();
        let mut values = Yaml::fields([]);
        for item in self.body.items_at("values").iter().chain(environment.items_at("values")) {
            merge_maps(&mut values, &self.layers(item, &context).unwrap_or_default());
        }
        for path in ["Values", "StateValues", "Environment.Values"] {
            *context.at_mut(path) = values.clone();
        }
        context
    }

    /// The documents of an item that is a map or names a file. `None` if there is no such file.
    fn layers(&self, item: &Yaml, context: &Yaml) -> Option<Vec<Yaml>> {
        let mut item = item.clone();
        fill(&mut item, context, &self.budget);
        if item.ty() != Type::String {
            return Some(vec![item]);
        }
        let path = absolute(&self.folder.join(item.text()));
        if !item.text().ends_with(".gotmpl") {
            return self.scope.documents(&path);
        }
        let mut documents = decide(&self.scope.read(&path)?, context).documents;
        for document in &mut documents {
            fill(document, context, &self.budget);
        }
        Some(documents)
    }

    /// `None` if it is not installed.
    fn release(&self, written: &Yaml, mut context: Yaml) -> Option<Release> {
        let mut entry = Yaml::fields([]);
        let templates = written
            .items_at("inherit")
            .iter()
            .filter_map(|item| self.body.get("templates")?.get(item.text_at("template")?));
        let templates: Vec<_> = templates.collect();
        templates.iter().chain([&written]).for_each(|layer| merge(&mut entry, layer));
        // The values of a template lie under those of the release.
        *entry.at_mut("values") =
            templates.iter().chain([&written]).flat_map(|layer| layer.items_at("values")).cloned().collect();
        for (key, path) in [("name", "Release.Name"), ("namespace", "Release.Namespace"), ("labels", "Release.Labels")]
        {
            *context.at_mut(path) = entry.get(key).cloned().unwrap_or_default();
        }
        fill(&mut entry, &context, &self.budget);
        let is_switched_off = |path: &str| context.is_false_at(&format!("Values.{path}"));
        if entry.is_false_at("installed") || entry.text_at("condition").is_some_and(is_switched_off) {
            return None;
        }
        let environment = Environment { cluster: self.cluster(&entry, &context), ..Environment::of(self.file) };
        let mut release = Release::of_entry("Release", entry.get("name")?, self.chart(&entry)?, environment);
        release.move_to(entry.text_at("namespace"));
        self.add_values(&entry, &context, &mut release);
        self.add_patches(&entry, &context, &mut release);
        if self.is_conditional(written) || entry.get("installed").is_some_and(Yaml::is_unknown) {
            release.values.add_gap("it depends on a condition that is not known".into());
        }
        Some(release)
    }

    fn is_conditional(&self, entry: &Yaml) -> bool {
        let is_undecided = |value: &Yaml| {
            let place = value.place.as_ref().filter(|place| place.source == *self.file);
            place.is_some_and(|place| self.undecided.iter().any(|block| block.contains(place.span)))
        };
        ["name", "chart", "installed", "values", "set"]
            .iter()
            .filter_map(|key| entry.get(key))
            .any(|own| own.any(&is_undecided))
    }

    fn cluster(&self, entry: &Yaml, context: &Yaml) -> Option<Str> {
        let mut by_default = self.body.at("helmDefaults.kubeContext").cloned().unwrap_or_default();
        fill(&mut by_default, context, &self.budget);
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
        let folder = absolute(&self.folder.join(chart));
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
        Some(ChartName::remote(name, address.as_deref().or_else(|| by_alias(alias)), version))
    }

    fn add_values(&self, entry: &Yaml, context: &Yaml, release: &mut Release) {
        let handler = entry.text_at("missingFileHandler").or_else(|| self.body.text_at("missingFileHandler"));
        for (key, item) in ["valuesTemplate", "values", "secrets"]
            .into_iter()
            .flat_map(|key| entry.items_at(key).iter().map(move |item| (key, item)))
        {
            match self.layers(item, context) {
                None if handler.is_some_and(|handler| handler != "Error")
                    && !item.is_unknown()
                    && !item.text().contains('*') => {}
                layers if key == "secrets" => release.values.add_secrets(layers, item.text()),
                layers => release.values.add_all(layers, item.text()),
            }
            if item.ty() == Type::String {
                let file = absolute(&self.folder.join(item.text()));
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
