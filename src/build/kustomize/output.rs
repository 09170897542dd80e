//! Makes a build of what the engine has accumulated.

use std::sync::Arc;

use foldhash::HashMap;

use super::manifest::{Accumulated, Manifest, ManifestRole};
use crate::build::definition::Tool;
use crate::build::{Build, BuildScope, Fidelity, Note, Output};
use crate::extract::{self, Declared, Facts, Object, is_list_name};
use crate::kube::Str;
use crate::syntax::yaml::{self, Type, Yaml};

impl Accumulated {
    /// Gives `build` an output for each file that its workloads and pools come from.
    pub(crate) fn fill(&self, build: &mut Build, scope: &BuildScope) {
        let (mut files, mut positions) = (Vec::<Vec<&Manifest>>::new(), HashMap::default());
        for manifest in self.manifests.iter().filter(|manifest| manifest.role == ManifestRole::Workload) {
            let at = *positions.entry(&manifest.written.source).or_insert(files.len());
            files.resize_with(files.len().max(at + 1), Vec::new);
            files[at].push(manifest);
            build.consumes.push(manifest.written.clone());
        }
        let fidelity = if self.is_rendered { Fidelity::Rendered } else { Fidelity::Evaluated };
        for manifests in files {
            let mut output = Output::new(facts_of(&manifests, build, scope), fidelity);
            output.layers = manifests
                .iter()
                .flat_map(|manifest| &manifest.layers)
                .chain(&build.environment.kustomization)
                .cloned()
                .collect();
            build.outputs.push(output);
        }
        build.consumes.extend_from_slice(&self.consumed);
        (build.listed, build.issues, build.uses) = (self.listed.clone(), self.issues.clone(), self.applied.clone());
    }
}

/// The objects that `manifests`, which were written in one file, have become.
fn facts_of(manifests: &[&Manifest], build: &Build, scope: &BuildScope) -> Facts {
    let overlay = &build.environment.kustomization;
    let mut facts = scope.facts_of(&manifests[0].written.source).with_objects(Vec::new());
    // Of two configurations, the one further down says more of these objects.
    let of_overlay = overlay.as_ref().map(|kustomization| scope.settings(kustomization.path()));
    if let Some(settings) = of_overlay.filter(|settings| !facts.settings.lies_within(settings.folder())) {
        facts.settings = settings;
    }
    // Argo CD applies a folder that has no kustomization as it is.
    let goes_through_kustomize = overlay.is_some() || build.tool == Tool::Flux;
    for &manifest in manifests {
        let mut objects = match &manifest.unchanged {
            Some(unchanged) if !needs_reading(manifest, &unchanged.object, goes_through_kustomize) => {
                vec![renamed(manifest, &unchanged.object)]
            }
            _ => read(manifest, &facts, goes_through_kustomize),
        };
        if let Some(doubt) = &manifest.doubt {
            if objects.iter().any(|object| object.workloads.len() + object.components.len() > 0) {
                scope.note(Note::Unknown(
                    manifest.written.clone(),
                    format!("{}/{} is not known: {doubt}", manifest.text("kind"), manifest.text("metadata.name")),
                ));
            }
            objects.retain(|object| !object.declares.is_empty());
            objects
                .iter_mut()
                .flat_map(|object| &mut object.declares)
                .for_each(|declared| forget_pool(declared, doubt));
        }
        facts.objects.extend(objects.into_iter().map(|object| Arc::new(Object { overlay: overlay.clone(), ..object })));
    }
    facts
}

fn forget_pool(declared: &mut Declared, doubt: &str) {
    if let Declared::Node(pool) = declared {
        let pool = Arc::make_mut(pool);
        pool.node.taints.clear();
        pool.doubt_all(doubt);
    }
}

/// Whether an object that no patch has changed still comes out otherwise than it was extracted.
fn needs_reading(manifest: &Manifest, object: &Object, goes_through_kustomize: bool) -> bool {
    let is_renamed = object.resource.as_ref().and_then(|resource| resource.name.as_deref())
        != manifest.body.text_at("metadata.name");
    let mut values = object.entries().flat_map(|(_, entry)| &entry.fields).map(|field| &field.value);
    is_renamed && !object.declares.is_empty()
        || manifest.body.at("metadata.annotations").is_some()
        || goes_through_kustomize && values.any(|value| is_string_to_kustomize(value.ty, &value.text))
}

/// Kustomize reads YAML 1.2, where `yes` is a string, and prints it in quotes.
fn is_string_to_kustomize(ty: Type, text: &str) -> bool {
    matches!(ty, Type::Bool(_)) && !["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Does that to the tolerations and taints in `body`.
pub(crate) fn quote_as_kustomize_does(body: &mut Yaml) {
    if !body.any(&|value| is_string_to_kustomize(value.ty(), value.text())) {
        return;
    }
    body.visit_mut(&mut |map| {
        let has_list = map.members().iter().any(|member| is_list_name(&member.name) || member.name.ends_with("aints"));
        for member in if has_list { &mut map.members_mut()[..] } else { &mut [] } {
            member.value.visit_mut(&mut |value| {
                if is_string_to_kustomize(value.ty(), value.text()) {
                    *value = Yaml::string(value.text()).placed(value.place.as_ref());
                }
            });
        }
    });
}

fn renamed(manifest: &Manifest, object: &Object) -> Object {
    let mut object = object.clone();
    let [name, namespace] =
        ["metadata.name", "metadata.namespace"].map(|path| manifest.body.text_at(path).map(Str::from));
    let added = manifest.body.at("metadata.labels").map_or(&[][..], Yaml::members);
    for workload in object.workloads.iter_mut().chain(&mut object.components) {
        workload.spec.namespace = namespace.clone().or(workload.spec.namespace.take());
        let kept = workload.labels[0].iter().filter(|(key, _)| added.iter().all(|label| label.name != key)).cloned();
        workload.labels[0] =
            kept.chain(added.iter().map(|label| (label.name.clone(), label.value.text().into()))).collect();
    }
    if let Some(resource) = &mut object.resource {
        (resource.name, resource.namespace) = (name, namespace);
    }
    object
}

/// Prints it and extracts it again.
fn read(manifest: &Manifest, file: &Facts, goes_through_kustomize: bool) -> Vec<Object> {
    let mut manifest = manifest.clone();
    manifest.load();
    if goes_through_kustomize {
        quote_as_kustomize_does(&mut manifest.body);
    }
    let printed = extract::read(&yaml::print_for([&manifest.body], &file.source), &file.settings);
    let mut objects: Vec<_> = printed.objects.into_iter().map(Arc::unwrap_or_clone).collect();
    if manifest.has_unknown_base {
        // A patch that only appends an entry leaves the base's list in place.
        let sets_list = manifest.body.any(&|map| map.member("tolerations").is_some_and(|list| list.key.is_some()));
        for workload in objects.iter_mut().flat_map(|object| object.workloads.iter_mut().chain(&mut object.components))
        {
            workload.has_open_selector |= workload.selecting.is_empty();
            workload.has_unknown_defaults = true;
            // Most agents come with a toleration of everything.
            if workload.spec.is_daemon() && !sets_list {
                workload.may_tolerate_anything();
            }
        }
    }
    objects
}
