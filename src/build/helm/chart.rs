//! One release of a chart, and what it renders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::command::Template;
use super::family::{Family, mount_of};
use super::layer::{Author, Setting, ValueFiles};
use super::memo::Memo;
use super::store::ChartFolder;
use super::values::merge;
use super::{output, template};
use crate::build::{Renderer, process};
use crate::config::{Installation, RenderMode};
use crate::extract::{Facts, Object};
use crate::kube::Str;
use crate::source::{Failure, Location, Source, shown};
use crate::syntax::yaml::{Type, Yaml};

pub(super) const LACKS_DEPENDENCIES: &str = "is rendered without its absent dependencies";

pub(crate) struct Chart {
    pub release: Installation,
    pub output: Arc<Facts>,
    pub templates: BTreeMap<PathBuf, Source>,
    /// Its `Chart.yaml`.
    pub(super) definition: Source,
    pub(super) family: Family,
    pub(super) layers: ValueFiles,
    pub(super) command: Template,
    /// Keeps the folder that its archive was unpacked into, for the probes.
    pub(super) unpacked: Option<Arc<ChartFolder>>,
    memo: Memo,
}

impl Chart {
    /// `None` for a library, which renders nothing. `given` are values that stand in no file.
    pub(crate) fn render(
        release: &Installation,
        given: Option<Source>,
        renderer: Renderer,
    ) -> Result<Option<Self>, Failure> {
        let family = Family::load(&release.path, renderer);
        if family.is_library {
            return Ok(None);
        }
        let definition = renderer.files.open(&release.path.join("Chart.yaml"))?;
        let layers = ValueFiles::load(release, given.as_ref(), &family, renderer)?;
        let folder = shown(&release.path);
        let failed = |error: process::Error| {
            let remedy = lack(&family, folder).map(|lack| format!("; it {lack}")).unwrap_or_default();
            Failure::at(folder, format!("{error}{remedy}"))
        };
        let command = Template::new(
            release,
            given.as_ref(),
            super::stage::Unvendored {
                absent: family.absent().map(|member| &*member.path).collect(),
                supplied: &family.supplied,
            },
            renderer.options.skips_schema || family.may_fetch_schema(renderer.files),
            renderer,
        )
        .map_err(failed)?;
        let text = command.run(None).map_err(failed)?;
        let output = output::read(text, definition.path(), release.namespace.as_deref(), renderer.settings);
        let templates = family.templates(renderer.files).collect();
        let memo = renderer.options.memo.clone();
        Ok(Some(Self {
            release: release.clone(),
            output,
            templates,
            definition,
            family,
            layers,
            command,
            unpacked: None,
            memo,
        }))
    }

    /// Renders it again with some `markers`. A chart's environments that give the same workloads with the same lists
    /// are taken to lead a marker the same way, so that they share one run of Helm.
    pub(super) fn render_marked(&self, markers: &serde_json::Value) -> Result<Arc<Facts>, String> {
        let run = || self.command.run(Some(markers)).map_err(|error| error.to_string());
        if self.is_probed() {
            return run().map(|text| self.read(text));
        }
        let shape = |object: &Arc<Object>| {
            let lists = object.lists.iter().map(|list| &object.source.text()[list.whole.span.range()]);
            format!("{:?}", (&object.template, &object.resource, Vec::from_iter(lists)))
        };
        let shapes: String = self.output.objects.iter().map(shape).collect();
        self.memo.answer(format!("{:?} {markers} {shapes}", self.release.path), run).map(|text| self.read(text))
    }

    /// Its defaults, and those that it is given.
    pub(super) fn values_files(&self) -> impl Iterator<Item = &Source> {
        self.layers.all.iter().map(|layer| layer.source()).filter(|source| source.file().is_written())
    }

    /// The files that the user's values come from, each once.
    pub(crate) fn given_files(&self) -> HashSet<&Source> {
        let given = self.layers.all.iter().filter(|layer| layer.author == Author::User).map(|layer| layer.source());
        given.flat_map(|source| source.origins().chain([source])).filter(|source| source.file().is_written()).collect()
    }

    /// The start of its `Chart.yaml`, if `place` is in a dependency from `--chart-dir`, which nobody edits.
    pub(crate) fn in_place_of_supplied(&self, place: &Location) -> Option<Location> {
        self.family
            .supplied
            .iter()
            .any(|(stored, _)| place.source.path().starts_with(stored))
            .then(|| self.definition.start())
    }

    /// Says which dependencies it was rendered without.
    pub(crate) fn note(&self) -> Option<String> {
        let folder = shown(&self.release.path);
        Some(format!("{}: {}", folder.display(), lack(&self.family, folder)?))
    }

    /// Whether `place` is an empty list in the chart's own values.
    pub(crate) fn leaves_open(&self, place: &Location) -> bool {
        let is_empty = |setting: &Setting| setting.list().is_some_and(|list| list.entries.is_empty());
        self.layers
            .editable()
            .filter(is_empty)
            .any(|setting| setting.layer.author == Author::Chart && setting.place().as_ref() == Some(place))
    }

    /// The path of the tolerations value whose key is at `place`.
    pub(crate) fn value_at(&self, place: &Location) -> Option<String> {
        self.layers
            .editable()
            .find(|setting| setting.list().is_some() && setting.place().as_ref() == Some(place))
            .map(Setting::name)
    }

    pub(crate) fn is_probed(&self) -> bool {
        self.output.settings.render_mode == RenderMode::Probed
    }

    pub(crate) fn has_users_values(&self) -> bool {
        !self.release.set.is_empty() || self.layers.all.iter().any(|layer| layer.author == Author::User)
    }

    /// Its own values, with those of its subcharts under their keys.
    pub(super) fn defaults(&self) -> Yaml {
        let mut all = Yaml::fields([]);
        for layer in self.layers.all.iter().filter(|layer| layer.author != Author::User) {
            let own = Yaml::read(layer.source()).unwrap_or_default();
            // Istio keeps them under one hidden key, and lifts them in a template.
            let own = match own.members() {
                [only] if only.name.starts_with('_') => &only.value,
                _ => &own,
            };
            if own.ty() == Type::Map {
                merge(layer.mount.iter().fold(&mut all, |map, key| &mut map.member_mut(key).value), own);
            }
        }
        all
    }

    /// The paths of the values that its templates name in full.
    pub(super) fn referred_values(&self) -> impl Iterator<Item = String> {
        self.templates.iter().flat_map(|(path, template)| {
            let owner = self.family.members.iter().find(|member| path.starts_with(member.path.join("templates")));
            let mount = owner.map_or(String::new(), |owner| owner.mount.iter().map(|key| format!("{key}.")).collect());
            let paths = template::references(template.text())
                .chain(template::indexed(template.text()))
                .map(|path| path.trim_end_matches('.'))
                .filter(|path| !path.starts_with('_') && !path.is_empty());
            paths.map(move |path| if path.starts_with("global.") { path.into() } else { format!("{mount}{path}") })
        })
    }

    /// The quoted words on the lines that compare `reference` with anything.
    pub(super) fn words_compared_with(&self, reference: &str) -> BTreeSet<&str> {
        let lines = self.templates.values().flat_map(|template| template.text().lines());
        let comparisons =
            lines.filter(|line| (line.contains("eq ") || line.contains("ne ")) && template::refers_to(line, reference));
        comparisons.flat_map(|line| line.split('"').skip(1).step_by(2)).collect()
    }

    /// The other values that a template names within a few lines of the one at `path`, where it goes on to fail.
    pub(super) fn values_tested_with(&self, path: &str) -> BTreeSet<String> {
        const LINES: usize = 6;
        let (reference, mut others) = (format!(".Values.{path}"), BTreeSet::new());
        let texts = self.templates.values().map(Source::text);
        for text in texts.filter(|text| text.contains("fail") && template::refers_to(text, &reference)) {
            let lines: Vec<_> = text.lines().collect();
            for at in (0..lines.len()).filter(|at| lines[*at].contains("fail")) {
                let above = &lines[at.saturating_sub(LINES)..=at];
                if above.iter().any(|line| template::refers_to(line, &reference)) {
                    others.extend(above.iter().flat_map(|line| template::references(line)).map(String::from));
                }
            }
        }
        others.remove(path);
        others
    }

    /// Reads the output of another run with more values.
    pub(super) fn read(&self, text: String) -> Arc<Facts> {
        output::read(text, self.definition.path(), self.release.namespace.as_deref(), &self.output.settings)
    }

    /// Whether Helm has rendered anything of the subchart at `mount`, or of one below it.
    pub(super) fn uses(&self, mount: &[Str]) -> bool {
        let sources = self.output.source.text().lines().filter_map(|line| line.strip_prefix("# Source: "));
        sources
            .filter_map(mount_of)
            .any(|(own, _)| own.len() >= mount.len() && own.iter().zip(mount).all(|(own, name)| own == name))
    }

    pub(crate) fn has_pods(&self) -> bool {
        self.output.objects.iter().any(|object| makes_pods(object))
    }

    /// The template that a `# Source:` comment names, unless it is in an archive.
    pub(super) fn template(&self, source: Option<&str>) -> Option<&Source> {
        let (member, path) = self.family.source(source?)?;
        self.templates.get(&member.path.join(path))
    }

    /// The templates folder of the chart that owns `setting`, and how a template there refers to it, then to each map
    /// above it.
    pub(super) fn references(&self, setting: Setting) -> (PathBuf, Vec<String>) {
        let keys = setting.keys();
        let owners = self
            .family
            .members
            .iter()
            .filter(|member| keys.starts_with(&member.mount) && member.mount.len() < keys.len());
        let owner = owners.max_by_key(|member| member.mount.len());
        let own = &keys[owner.map_or(0, |owner| owner.mount.len())..];
        let references = (1..=own.len()).rev().map(|count| format!(".Values.{}", own[..count].join(".")));
        (owner.map_or(&self.release.path, |owner| &owner.path).join("templates"), references.collect())
    }
}

pub(super) fn makes_pods(object: &Object) -> bool {
    !object.workloads.is_empty() || !object.components.is_empty()
}

pub(super) fn is_helper(template: &Source) -> bool {
    template.path().file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_"))
}

fn lack(family: &Family, folder: &Path) -> Option<String> {
    let names = family.absent().map(|member| member.mount.join(".")).collect::<Vec<_>>().join(", ");
    let remedy = format!("run `helm dependency build {}`", folder.display());
    (!names.is_empty()).then(|| format!("{LACKS_DEPENDENCIES} ({names}); {remedy}"))
}
