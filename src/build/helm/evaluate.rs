//! What the templates of a chart in the workspace make of the values of a release, without Helm.

use std::sync::{Arc, LazyLock};

use foldhash::HashSet;
use memchr::memmem;

use super::chart_files::rows_of;
use super::local_chart::{LocalChart, is_enabled};
use super::release::Release;
use crate::build::definition::{Advice, Fidelity, Output};
use crate::build::issue::{Issue, Note};
use crate::build::scope::BuildScope;
use crate::config::Settings;
use crate::extract::{self, Facts, Object};
use crate::source::{Arrival, File, Location, Source, absolute};
use crate::syntax::template::{ListRead, Printed, Reader, Surroundings, Template, Value};
use crate::syntax::text::{self, Text};
use crate::syntax::yaml::template::at_margin;
use crate::syntax::yaml::{Member, Yaml};

/// What a chart is told without `kube-version:`.
const KUBERNETES: (u32, u32) = (1, 34);

const SOURCE: &str = "# Source: ";

static SEPARATOR: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("\n---"));

#[derive(Default)]
pub(super) struct Evaluation {
    pub outputs: Vec<Output>,
    pub pools: Option<Arc<Facts>>,
    pub declarations: Option<Arc<Facts>>,
    /// The templates that were rendered.
    pub templates: Vec<Source>,
    /// The paths of the lists that the templates of its workloads have looked for.
    pub paths_read: HashSet<String>,
    /// It has templates, and no whole object of theirs is unknown.
    pub is_complete: bool,
    pub issues: Vec<Issue>,
}

/// The documents so far, by what they are.
struct Evaluator<'a> {
    reader: Reader<'a>,
    release: &'a Release,
    settings: &'a Settings,
    /// Nothing in the values, and no patch, needs the whole of a workload.
    may_abridge: bool,
    pools: Text,
    declarations: Text,
    others: Text,
    /// For each document of `others`.
    lists_read: Vec<Vec<ListRead>>,
    templates: Vec<Source>,
    has_unknown_object: bool,
}

struct ChartFiles<'a> {
    chart: &'a LocalChart,
    scope: &'a BuildScope<'a>,
    settings: &'a Settings,
}

impl Surroundings for ChartFiles<'_> {
    fn template(&self, name: &str) -> Option<Arc<Template>> {
        let by_path =
            || self.chart.templates.iter().find(|own| name.split_once('/').is_some_and(|(_, path)| path == own.path));
        self.chart.defining(name).or_else(by_path).map(|template| template.parsed().clone())
    }

    fn file(&self, path: &str) -> Option<Source> {
        let path = absolute(&self.chart.folder.join(path));
        path.starts_with(&self.chart.folder).then(|| self.scope.read(&path))?
    }

    /// A cluster has the stable versions of the groups of Kubernetes itself.
    fn has_api(&self, name: &str) -> bool {
        let mut steps = name.split('/');
        let (group, version) = (steps.next().unwrap_or_default(), steps.next().unwrap_or_default());
        let is_built_in = !group.contains('.') || group.ends_with(".k8s.io");
        group == "v1"
            || is_built_in && matches!(version, "v1" | "v2")
            || self.settings.api_versions.iter().any(|own| own == name)
    }
}

/// `values` are those that `chart` has [coalesced](LocalChart::values).
pub(super) fn evaluate(chart: &LocalChart, values: &Yaml, release: &Release, scope: &BuildScope) -> Evaluation {
    let settings = scope.settings(release.environment.home.path());
    let files = ChartFiles { chart, scope, settings: &settings };
    let (pools, declarations, others, lists_read, templates) = Default::default();
    let mut evaluator = Evaluator {
        reader: Reader::new(&files),
        release,
        settings: &settings,
        may_abridge: release.patches.is_empty() && extract::may_omit_unread_keys(values, &settings),
        pools,
        declarations,
        others,
        lists_read,
        templates,
        has_unknown_object: false,
    };
    let name = chart.definition.text_at("name").unwrap_or(&release.chart.name);
    evaluator.chart(chart, values, (name, ""));
    evaluator.reader.passed_limit().iter().for_each(|limit| scope.note_limit(&chart.folder, limit));

    let home = release.environment.home.file().assembled();
    let mut broken = Vec::new();
    let mut read = |text: &mut Text, file: File| {
        let text = std::mem::take(text);
        let mut facts = (!text.raw().is_empty()).then(|| extract::read(&Printed::of(text, file).source, &settings))?;
        let unread = std::mem::take(&mut facts.unread).into_iter().filter(|unread| !unread.is_template());
        broken.extend(unread.map(|unread| (facts.source.at(unread.span), unread.obstacle.to_string())));
        Some(facts)
    };
    let mut evaluation = Evaluation {
        pools: read(&mut evaluator.pools, home.clone()).map(Arc::new),
        declarations: read(&mut evaluator.declarations, File { arrival: Arrival::Evaluated, ..home.clone() })
            .map(Arc::new),
        ..Evaluation::default()
    };
    if let Some(facts) = read(&mut evaluator.others, home) {
        evaluator.add_workloads(facts, &mut evaluation);
    }
    if let Some(pools) = &evaluation.pools {
        let mut output = Output::new(pools.clone(), Fidelity::Evaluated);
        output.survives_rendering = true;
        evaluation.outputs.push(output);
    }
    evaluation.is_complete = !evaluator.templates.is_empty() && !evaluator.has_unknown_object && broken.is_empty();
    for (place, cause) in broken {
        match list_that_breaks(&place).filter(|_| release.values.gaps.is_empty()) {
            Some(key) => evaluation.issues.push(Issue::BrokenYaml(key, cause)),
            None => scope.note(Note::Unknown(
                release.head.clone(),
                "the output of a template could not be read as YAML; use --render".into(),
            )),
        }
    }
    Evaluation { templates: evaluator.templates, ..evaluation }
}

/// The key in a template, if the output stops being YAML at its list of tolerations, with nothing unknown near it that
/// may be to blame.
fn list_that_breaks(place: &Location) -> Option<Location> {
    let text = place.source.text();
    let (before, after) = text.split_at(crate::source::line_end(text, place.span.start as usize));
    let near: Vec<_> = before.lines().rev().take(8).chain(after.lines().take(2)).collect();
    let key = near.iter().find_map(|line| line.matches("tolerations").next())?;
    place
        .source
        .at(crate::source::Span::of(key, text))
        .written()
        .filter(|_| near.iter().all(|line| !line.contains("$(")))
}

impl Evaluator<'_> {
    /// `name` is what a `# Source:` comment calls `chart`, and `path` is that of its values in the release's.
    fn chart(&mut self, chart: &LocalChart, values: &Yaml, (name, path): (&str, &str)) {
        let context = Value::of(&self.context(chart, name)).with("Values", Value::of_values(values, path));
        for dependency in &chart.dependencies {
            if let (Some(inner), Some(own)) = (&dependency.chart, values.get(&dependency.key))
                && is_enabled(&dependency.listed, values) == Some(true)
            {
                let key = &dependency.key;
                self.chart(inner, own, (&format!("{name}/charts/{key}"), &format!("{path}{key}.")));
            }
        }
        // Helm goes backwards, which shows where one template changes the values of another.
        let mut rendered = Vec::new();
        for template in chart.templates.iter().rev().filter(|template| template.is_wanted) {
            let file = format!("{name}/{}", template.path);
            let about =
                Yaml::fields([("Name", Yaml::string(&file)), ("BasePath", Yaml::string(&format!("{name}/templates")))]);
            let parsed = if self.may_abridge { template.abridged() } else { template.parsed() };
            let text = self.reader.render(parsed, &context.clone().with("Template", Value::of(&about)));
            rendered.push((file, text, std::mem::take(&mut self.reader.lists_read)));
            self.templates.push(template.source.clone());
        }
        for (file, text, lists_read) in rendered.into_iter().rev() {
            self.add_documents(&file, &text, lists_read);
        }
    }

    fn context(&self, chart: &LocalChart, name: &str) -> Yaml {
        let capitalised = |member: &Member| {
            let name = match member.name.as_str() {
                "apiVersion" => "APIVersion".into(),
                name => name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect(),
            };
            let value =
                if member.value.text().is_empty() { member.value.clone() } else { Yaml::string(member.value.text()) };
            Member { name, key: None, value }
        };
        let mut context = Yaml::fields([
            ("Chart", chart.definition.members().iter().map(capitalised).collect()),
            ("Files", Yaml::fields([])),
        ]);
        let (major, minor) =
            self.settings.features.version.as_ref().map_or(KUBERNETES, |version| (version.major, version.minor));
        let version = format!("v{major}.{minor}.0");
        for (path, value) in [
            ("Chart.Name", Yaml::string(name.rsplit('/').next().unwrap_or(name))),
            ("Release.Name", Yaml::string(&self.release.helm_name)),
            ("Release.Namespace", Yaml::string(self.release.namespace.as_deref().unwrap_or("default"))),
            ("Release.Service", Yaml::string("Helm")),
            ("Release.IsInstall", Yaml::plain("true")),
            ("Release.IsUpgrade", Yaml::plain("false")),
            ("Release.Revision", Yaml::plain("1")),
            ("Capabilities.KubeVersion.Version", Yaml::string(&version)),
            ("Capabilities.KubeVersion.GitVersion", Yaml::string(&version)),
            ("Capabilities.KubeVersion.Major", Yaml::string(&major.to_string())),
            ("Capabilities.KubeVersion.Minor", Yaml::string(&minor.to_string())),
            ("Capabilities.HelmVersion.Version", Yaml::string("v3.19.0")),
            ("Capabilities.APIVersions", Yaml::fields([])),
            ("Subcharts", Yaml::unknown("a subchart is read")),
        ] {
            *context.at_mut(path) = value;
        }
        context
    }

    fn add_documents(&mut self, file: &str, text: &Text, mut lists_read: Vec<ListRead>) {
        let (mut documents, mut rest) = (Vec::new(), text.raw().strip_prefix("---").unwrap_or(text.raw()));
        while let Some(end) = SEPARATOR.find(rest.as_bytes()) {
            documents.push(&rest[..end]);
            rest = &rest[end + SEPARATOR.needle().len()..];
        }
        documents.push(rest);
        documents.retain(|document| !document.trim().is_empty());
        for (at, document) in documents.iter().enumerate() {
            let own = lists_read.extract_if(.., |list| list.document <= at || at + 1 == documents.len()).collect();
            let rows = rows_of(document, &self.settings.kinds);
            let kind = at_margin(document, "kind").next();
            self.has_unknown_object |= kind.map_or_else(|| text::has_hole(document), text::has_hole);
            let out = if !document.contains("kind") {
                continue;
            } else if rows.iter().any(|row| row.deploys.is_some()) {
                &mut self.declarations
            } else if rows.iter().any(|row| !row.pools.is_empty() || row.cluster.is_some()) {
                &mut self.pools
            } else {
                self.lists_read.push(own);
                &mut self.others
            };
            out.push(&format!("\n---\n{SOURCE}{file}\n"), None);
            out.append_part(text, document);
        }
        [&mut self.declarations, &mut self.pools, &mut self.others]
            .into_iter()
            .filter(|out| !out.raw().is_empty())
            .for_each(|out| out.push("\n", None));
    }

    fn add_workloads(&self, mut facts: Facts, evaluation: &mut Evaluation) {
        let starts: Vec<_> = memmem::find_iter(facts.source.text().as_bytes(), &format!("\n---\n{SOURCE}")).collect();
        let mut advice = Vec::new();
        facts.objects.retain(|object| object.resource.is_some());
        for object in
            facts.objects.iter_mut().filter_map(Arc::get_mut).filter(|object| super::chart::makes_pods(object))
        {
            let position = starts.partition_point(|start| *start <= object.span.start as usize);
            let read = self.lists_read.get(position.wrapping_sub(1)).map_or(&[][..], Vec::as_slice);
            evaluation.paths_read.extend(read.iter().map(|list| list.path.clone()));
            advice.extend(self.advice(object, read));
            self.allow_for_unknown_values(object, read);
        }
        super::output::put_in_namespace(&mut facts, self.release.namespace.as_deref());
        for mut output in self.release.post_rendered(&Arc::new(facts), Fidelity::Evaluated) {
            output.advice.clone_from(&advice);
            evaluation.outputs.push(output);
        }
    }

    fn is_users(&self, key: &Location) -> bool {
        self.release.values.files.contains(&key.source) || key.source == self.release.head.source
    }

    /// The list that the user has set is the one to add to. Any other is set in the release.
    fn advice(&self, object: &Object, read: &[ListRead]) -> Option<Advice> {
        let rank = |list: &&ListRead| {
            (!list.key.as_ref().is_some_and(|key| self.is_users(key)), list.path.contains("global."))
        };
        let (list, resource) = (read.iter().min_by_key(rank)?, object.resource.as_ref()?);
        let last_file = self.release.values.files.last().filter(|_| self.release.is_plain).map(Source::start);
        let key = list.key.clone().filter(|key| self.is_users(key) || self.release.is_plain && last_file.is_none());
        Some(Advice {
            kind: resource.kind.clone(),
            name: resource.name.clone()?,
            chart: self.release.chart.name.clone(),
            list: Some(list.path.clone()),
            replaces_default: false,
            restated: Vec::new(),
            place: key.or(last_file).or_else(|| (!self.release.is_plain).then(|| self.release.head.clone())),
        })
    }

    /// A layer that is not known, or whoever installs the chart, may give tolerations to a workload that takes some.
    fn allow_for_unknown_values(&self, object: &mut Object, read: &[ListRead]) {
        let is_set = read.iter().any(|list| list.key.as_ref().is_some_and(|key| self.is_users(key)));
        for workload in
            object.workloads.iter_mut().chain(&mut object.components).filter(|_| !read.is_empty() && !is_set)
        {
            let is_empty_default =
                self.release.is_hypothetical && workload.spec.tolerations.is_empty() && !workload.spec.is_aimed();
            if is_empty_default || !self.release.values.gaps.is_empty() {
                workload.may_tolerate_anything();
            }
        }
    }
}
