//! One Kustomize overlay: which base and which patches make each object, and the way back from a rendered finding.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use compact_str::format_compact;
use regex_lite::Regex;

use super::origin::{Locus, is_same};
use super::{Rendered, Rendering};
use crate::deploy::kustomize::{self, Kustomization, Patch};
use crate::extract::{List, Manifest, Object, Target, Write};
use crate::kube::{Resource, Str, Toleration};
use crate::lint::{Settings, Source};
use crate::rules::{Finding, Subject, replaced_tolerations};
use crate::source::{Failure, Span, shown, text};

struct Loaded {
    path: PathBuf,
    text: String,
    manifest: Manifest,
}

/// An object of a base, or a patch.
#[derive(Clone)]
struct Layer(Rc<Loaded>, usize);

impl Layer {
    fn object(&self) -> &Object {
        &self.0.manifest.objects[self.1]
    }
}

/// An object on its way through the kustomizations.
struct Item {
    /// Each name and namespace that it has had, the present one last. A patch may use any.
    identities: Vec<Resource>,
    /// Its base, then its patches.
    layers: Vec<Layer>,
}

impl Item {
    fn is_selected_by(&self, target: &Target) -> bool {
        let fits = |pattern: &Option<Str>, text: Option<&str>| {
            pattern.as_ref().is_none_or(|it| {
                Regex::new(&format!("^(?:{it})$")).is_ok_and(|it| it.is_match(text.unwrap_or_default()))
            })
        };
        let labels = self.layers[0].object().workload.as_ref().map(|workload| &workload.labels[0]);
        let has_label = |term: &str| {
            let wanted = term.split_once('=').map(|(key, value)| (key.trim(), value.trim_matches(['=', ' '])));
            labels.into_iter().flatten().any(|(key, value)| wanted == Some((key, value)))
        };
        // A selector that cannot be evaluated here selects nothing, so no loss is ever claimed on a guess.
        target.annotation_selector.is_none()
            && target.label_selector.as_ref().is_none_or(|selector| selector.split(',').all(has_label))
            && self.identities.iter().any(|it| {
                fits(&target.group, Some(&it.group))
                    && fits(&target.kind, Some(&it.kind))
                    && fits(&target.name, it.name.as_deref())
            })
            && self.identities.iter().any(|it| fits(&target.namespace, it.namespace.as_deref().or(Some("default"))))
    }

    /// What its list at `path` holds by now, and the file that last set it. Empty once an edit makes that unsure.
    fn tolerations(&self, path: &str) -> (Vec<Toleration>, &Path) {
        let (mut all, mut file) = (Vec::new(), self.layers[0].0.path.as_path());
        for layer in &self.layers {
            for list in layer.object().lists.iter().filter(|list| list.path == path) {
                if list.write != Write::Adds {
                    (all, file) = (Vec::new(), &layer.0.path);
                }
                all.extend(list.tolerations().filter(|_| list.write != Write::Edits).map(|(_, toleration)| toleration));
            }
        }
        (all, file)
    }
}

struct Builder<'a> {
    settings: &'a Settings,
    files: HashMap<PathBuf, Rc<Loaded>>,
    /// The kustomizations that are being read, outermost first.
    open: Vec<PathBuf>,
    patches: Vec<Layer>,
    findings: Vec<(PathBuf, Finding)>,
}

pub(super) fn check(folder: &Path, settings: &Settings, limit: Duration) -> Result<Rendering, Failure> {
    let mut builder =
        Builder { settings, files: HashMap::new(), open: Vec::new(), patches: Vec::new(), findings: Vec::new() };
    let mut items = Vec::new();
    let top = builder.apply(folder, &mut items)?;
    let output = kustomize::build(folder, limit).map_err(|error| Failure::at(shown(folder), error))?;
    let rendered = Rendered::new(output, None, settings);
    for finding in rendered.findings(&top, settings) {
        let locus = Locus::new(finding, &rendered);
        let traced = match trace(&locus, &items, &builder.patches) {
            Some((layer, span)) => {
                // A baseline knows it by the object in the file, as it does without rendering.
                let resource = layer.object().resource.clone();
                (layer.0.path.clone(), Finding { resource, ..locus.moved(span, &layer.0.text) })
            }
            None => (top.clone(), locus.guessed(Span::default(), "")),
        };
        builder.findings.push(traced);
    }
    Ok(Rendering { findings: builder.findings, parts: builder.files.into_keys().collect(), notes: Vec::new() })
}

impl Builder<'_> {
    fn layers(&mut self, path: &Path) -> Vec<Layer> {
        let reader = self.settings.reader();
        let file = self.files.entry(path.to_owned()).or_insert_with(|| {
            // Kustomize will say what is wrong with a file that cannot be read.
            let text = text::read(path).unwrap_or_default();
            Rc::new(Loaded { path: path.to_owned(), manifest: reader.read(&text), text })
        });
        (0..file.manifest.objects.len()).map(|at| Layer(file.clone(), at)).collect()
    }

    /// Applies the kustomization in `folder` to `items`, and returns its file.
    fn apply(&mut self, folder: &Path, items: &mut Vec<Item>) -> Result<PathBuf, Failure> {
        let own = Kustomization::load(folder).ok_or_else(|| Failure::at(shown(folder), "has no kustomization.yaml"))?;
        let real = folder.canonicalize().map_err(|error| Failure::at(shown(folder), error))?;
        if let Some(obstacle) =
            own.obstacle.or(self.open.contains(&real).then(|| Failure::at(shown(&own.file), "includes itself")))
        {
            return Err(obstacle);
        }
        self.open.push(real);
        for path in own.resources.iter().chain(own.plugins.iter().filter(|path| path.is_dir())) {
            if path.is_dir() {
                let mut below = Vec::new();
                self.apply(path, &mut below)?;
                items.append(&mut below);
            } else {
                let item = |layer: Layer| {
                    Some(Item { identities: vec![layer.object().resource.as_deref()?.clone()], layers: vec![layer] })
                };
                items.extend(
                    self.layers(path).into_iter().filter(|layer| layer.object().target.is_none()).filter_map(item),
                );
            }
        }
        for component in &own.components {
            self.apply(component, items)?;
        }
        for patch in &own.patches {
            let (path, given) = match patch {
                Patch::Inline(_) => (&own.file, None),
                Patch::File(path, target) => (path, Some(target)),
            };
            for layer in self.layers(path) {
                let start = layer.object().span.start as usize;
                let is_this = !matches!(patch, Patch::Inline(span) if !span.range().contains(&start));
                if let Some(target) = given.or(layer.object().target.as_deref()).filter(|_| is_this) {
                    let target = target.or_own(layer.object().resource.as_deref());
                    items
                        .iter_mut()
                        .filter(|item| item.is_selected_by(&target))
                        .for_each(|item| self.patch(item, &layer));
                    self.patches.push(layer);
                }
            }
        }
        for item in items.iter_mut() {
            let mut next = item.identities[item.identities.len() - 1].clone();
            next.name = next.name.map(|name| format_compact!("{}{name}{}", own.prefix, own.suffix));
            next.namespace = own.namespace.clone().or(next.namespace);
            item.identities.push(next);
        }
        self.open.pop();
        Ok(own.file)
    }

    fn patch(&mut self, item: &mut Item, layer: &Layer) {
        let file = &layer.0;
        let cx = self.settings.context(Source::named(&file.path, &file.text), &file.manifest);
        for list in layer.object().lists.iter().filter(|list| list.dialect.is_for_pods()) {
            let (old, whose) = item.tolerations(&list.path);
            let rendered = item.identities.last().cloned().unwrap_or_default();
            let whose = if whose == file.path {
                "an earlier patch".to_owned()
            } else {
                format!("{rendered} in {}", shown(whose).display())
            };
            let finding = replaced_tolerations::losing(&Subject::new(&cx, layer.1), list, &old, &whose);
            self.findings
                .extend(finding.map(|it| (file.path.clone(), Finding { rendered: Some(rendered.into()), ..it })));
        }
        item.layers.push(layer.clone());
    }
}

/// The last patch that wrote what the finding is about, or else the base.
fn trace<'a>(locus: &Locus, items: &'a [Item], patches: &'a [Layer]) -> Option<(&'a Layer, Span)> {
    let (object, path) = (locus.object?, locus.finding.field.as_deref()?);
    let resource = object.resource.as_deref()?;
    let is_named = |it: &Resource| (&it.kind, &it.name) == (&resource.kind, &resource.name);
    let item = items.iter().find(|item| item.identities.last() == Some(resource));
    let item = item.or_else(|| items.iter().find(|item| item.identities.last().is_some_and(is_named)));
    let in_list = |list: &List| match locus.entry {
        Some(_) if list.write == Write::Edits => {
            let has_field = |entry: &&crate::extract::Entry| {
                entry.fields.iter().any(|it| locus.field.is_some_and(|own| is_same(own, it)))
            };
            list.entries.iter().find(has_field).map(|entry| locus.span_of(entry))
        }
        Some(_) => locus.span_in(list),
        None => (list.path == path && matches!(list.write, Write::Sets | Write::Replaces)).then_some(list.key),
    };
    let in_layer = |layer: &'a Layer| {
        let stray = layer.object().strays.iter().find(|stray| stray.path == path).map(|stray| stray.name.span);
        let annotation = layer
            .object()
            .workload
            .iter()
            .flat_map(|it| &it.alpha_annotations)
            .find(|key| path.ends_with(key.text.as_str()));
        Some((
            layer,
            stray.or(annotation.map(|key| key.span)).or_else(|| layer.object().lists.iter().find_map(in_list))?,
        ))
    };
    let is_absence = locus.entry.is_none()
        && object.workload.as_ref().is_some_and(|it| path.strip_suffix(".tolerations") == Some(&it.path));
    let own = item.and_then(|item| item.layers.iter().rev().find_map(in_layer));
    match item {
        Some(item) if is_absence => own.or(Some((&item.layers[0], item.layers[0].object().kind))),
        // The patch may select by something that is not evaluated here.
        _ => own.or_else(|| patches.iter().rev().find_map(in_layer)),
    }
}
