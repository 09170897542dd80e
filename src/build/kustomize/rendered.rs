//! `--render` for an overlay. The real Kustomize gives the objects, and the engine says where each part was written.

use std::path::Path;
use std::sync::Arc;

use super::engine::accumulate;
use super::file::{Kustomization, is_yaml};
use super::manifest::{Accumulated, Manifest, ManifestRole};
use super::output::quote_as_kustomize_does;
use super::resources::manifests_in;
use super::{command, guard};
use crate::build::{BuildScope, Note, RenderOptions, RenderRequest, Renderer};
use crate::extract;
use crate::source::{Arrival, Failure, File, Source, shown};
use crate::syntax::yaml::{Member, Type, Yaml};

/// What a folder comes to, with `more` as for [`Kustomization::extended`].
pub(crate) fn build_folder(kustomization: &Kustomization, more: &Yaml, scope: &BuildScope) -> Accumulated {
    // Flux and Argo CD put their components before the folder's own patches, which no run on that folder shows.
    let mut all = match more.get("components").is_none().then(|| rendered(kustomization, scope)).flatten() {
        Some(rendered) => {
            let mut all = Accumulated::clone(&rendered);
            all.apply_kustomization(
                &Kustomization::of_resources(&kustomization.folder, Vec::new()).extended(more),
                &[],
                scope,
            );
            all
        }
        None if more.members().is_empty() => accumulate(kustomization, scope),
        None => accumulate(&kustomization.extended(more), scope),
    };
    let declarations = all.manifests.iter_mut().filter(|manifest| matches!(manifest.role, ManifestRole::Deploys(_)));
    declarations.for_each(|manifest| quote_as_kustomize_does(&mut manifest.body));
    all
}

/// `None` unless the run asks for it.
fn rendered(kustomization: &Kustomization, scope: &BuildScope) -> Option<Arc<Accumulated>> {
    let (request, source) =
        (scope.all.render?, kustomization.source.as_ref().filter(|_| !kustomization.is_component())?);
    let all =
        scope.cached(&scope.all.caches.accumulated, (&kustomization.folder, "rendered"), (Vec::new(), ()), |scope| {
            let mut all = accumulate(kustomization, scope);
            if (request.is_asked_for)(source.path()) || all.listed.iter().any(|path| (request.is_asked_for)(path)) {
                match run(source, kustomization, request, scope) {
                    Ok(text) => take_over(&mut all, text, source, scope),
                    Err(failure)
                        if !(request.is_named)(&kustomization.folder)
                            && lacks_something_from_outside(&failure, &kustomization.folder, scope) =>
                    {
                        scope.note(Note::Remark(format!(
                            "{} is read without Kustomize: {failure}",
                            shown(&kustomization.folder).display()
                        )));
                    }
                    Err(failure) => scope.note(Note::Failed(failure)),
                }
            }
            Arc::new(all)
        });
    all.is_rendered.then_some(all)
}

/// Something to fetch, a plugin or a flag, or a file that is yet to be generated. What lies under `templates` is copied
/// or filled in before it is built.
fn lacks_something_from_outside(Failure(message): &Failure, folder: &Path, scope: &BuildScope) -> bool {
    let causes = [
        guard::FETCHES_CHARTS,
        guard::FETCHES_NOTHING,
        "--enable-helm",
        "--load-restrictor",
        "external plugins disabled",
        "unable to find plugin",
        "loading KV pairs",
    ];
    let root = scope.all.repositories.holding(folder).map_or(folder, |repository| &repository.root);
    let missing =
        message.rsplit_once(": no such file").and_then(|(before, _)| before.rsplit(' ').next()).map(Path::new);
    causes.iter().any(|cause| message.contains(cause))
        || folder.strip_prefix(root).is_ok_and(|below| below.iter().any(|name| name == "templates"))
        || missing.is_some_and(|path| is_generated(path, scope))
}

/// Whether git would ignore a missing file, or a script or a document in or above its folder names it.
fn is_generated(path: &Path, scope: &BuildScope) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let near = path
        .ancestors()
        .skip(1)
        .take_while(|folder| scope.holds(folder))
        .flat_map(|folder| scope.files.children(folder));
    let mut others = near.filter(|(other, _)| !is_yaml(other)).filter_map(|(other, _)| scope.read(&other));
    scope.all.bounds.would_ignore(path, &scope.files)
        || name.contains('.') && others.any(|other| other.text().contains(&*name))
}

fn run(
    source: &Source,
    kustomization: &Kustomization,
    request: &RenderRequest,
    scope: &BuildScope,
) -> Result<String, Failure> {
    let (folder, options) =
        (&kustomization.folder, RenderOptions { is_for_flux: scope.index.has_flux, ..request.options.clone() });
    let renderer = Renderer { options: &options, files: &scope.files, settings: &scope.settings(source.path()) };
    request.progress.found(1);
    let inputs = guard::inputs(folder, renderer);
    let text = inputs.and_then(|inputs| {
        command::build(folder, &inputs, renderer).map_err(|error| {
            let is_restricted = error.to_string().contains("is not in or below");
            let remedy = if is_restricted { "; --load-restrictor repository allows that" } else { "" };
            Failure::at(shown(folder), format!("{error}{remedy}"))
        })
    });
    request.progress.done(1);
    text
}

/// Puts the workloads and pools of `text`, which Kustomize has printed, in the place of the predicted ones.
fn take_over(all: &mut Accumulated, text: String, kustomization: &Source, scope: &BuildScope) {
    scope.note(Note::Rendered(kustomization.file().name()));
    let source = Source::new(File { arrival: Arrival::Rendered, ..kustomization.file().clone() }, text);
    let mut predicted: Vec<_> =
        all.manifests.extract_if(.., |manifest| manifest.role == ManifestRole::Workload).collect();
    all.consumed.extend(predicted.iter().map(|manifest| manifest.written.clone()));
    predicted.iter_mut().for_each(Manifest::load);
    let real = manifests_in(&extract::read(&source, &scope.settings(kustomization.path())), false);
    for mut manifest in real.into_iter().filter(|manifest| manifest.role == ManifestRole::Workload) {
        manifest.load();
        let namesakes = predicted
            .iter()
            .filter(|other| ["kind", "metadata.name"].iter().all(|path| other.text(path) == manifest.text(path)));
        let twin =
            namesakes.min_by_key(|other| other.text("metadata.namespace") != manifest.text("metadata.namespace"));
        let body = with_places(&manifest.body, twin.map(|twin| &twin.body));
        all.manifests.push(match twin {
            Some(twin) => Manifest { body, doubt: None, has_unknown_base: false, ..twin.clone() },
            None => Manifest::new(body, ManifestRole::Workload, kustomization.start()),
        });
    }
    all.is_rendered = true;
}

/// `real` with the places of those parts that are the same in `predicted`, and with no others.
fn with_places(real: &Yaml, predicted: Option<&Yaml>) -> Yaml {
    let place = predicted.and_then(|predicted| predicted.place.as_ref());
    match real.ty() {
        Type::Map => {
            let member = |member: &Member| {
                let twin = predicted.and_then(|predicted| predicted.member(&member.name));
                let value = with_places(&member.value, twin.map(|twin| &twin.value));
                Member { name: member.name.clone(), key: twin.and_then(|twin| twin.key.clone()), value }
            };
            // Kustomize sorts the keys, and an entry starts at the one that was written first.
            let mut members: Vec<_> = real.members().iter().map(member).collect();
            members.sort_by_key(|member| {
                predicted
                    .and_then(|map| map.members().iter().position(|own| own.name == member.name))
                    .unwrap_or(usize::MAX)
            });
            Yaml::from_iter(members).placed(place)
        }
        Type::List => {
            let twins = predicted.map_or(&[][..], Yaml::items);
            real.items()
                .iter()
                .enumerate()
                .map(|(at, item)| with_places(item, twins.get(at)))
                .collect::<Yaml>()
                .placed(place)
        }
        Type::String => Yaml::string(real.text()).placed(place),
        _ => real.clone().placed(place),
    }
}
