//! Builds a folder as Kustomize would, for those objects that have to do with releases and pods.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use compact_str::format_compact;
use rayon::prelude::*;

use super::cache::Cache;
use super::generator::generate;
use super::ground::Ground;
use super::patch::Patch;
use super::placing::mentions_placing;
use super::record::Record;
use super::unit::{Unit, UnitRole};
use crate::deploy::kustomize::{FILE_NAMES, PATCH_KEYS};
use crate::extract::may_hold_data;
use crate::source::{FileKind, Files, Source, Span, absolute, is_hidden, shown};
use crate::syntax::yaml::template::has_placeholder;
use crate::syntax::yaml::{self, Type, Yaml};

/// How many files and folders one build follows, and how many objects it makes. Bases that share bases multiply.
const MAX_VISITS: usize = 20_000;
const MAX_UNITS: usize = 50_000;
/// With fewer files than this, starting threads costs more than it saves.
const FILES_PER_TASK: usize = 32;

pub(super) struct Assembler<'g> {
    pub ground: &'g Ground<'g>,
    /// Workloads are parsed again only if Flux or Argo CD may change one.
    takes_workloads: bool,
    files: Cache<Arc<[Unit]>>,
    kustomizations: Cache<Option<Yaml>>,
    pub record: Record,
    /// The resources of the present build so far.
    loaded: Vec<PathBuf>,
    /// The present build has a resource that cannot be read, or whose name is not known.
    has_gap: bool,
    /// The folders that are being built, outermost first.
    open: Vec<PathBuf>,
    visits: usize,
}

impl<'g> Assembler<'g> {
    pub(super) fn new(ground: &'g Ground<'g>, takes_workloads: bool) -> Self {
        let (files, kustomizations, record, loaded, open) = Default::default();
        Self { ground, takes_workloads, files, kustomizations, record, loaded, has_gap: false, open, visits: 0 }
    }

    /// One for another thread, which shares what has been read and keeps a record of its own.
    pub(super) fn fork(&self) -> Self {
        let (files, kustomizations) = (self.files.clone(), self.kustomizations.clone());
        Self { files, kustomizations, ..Self::new(self.ground, self.takes_workloads) }
    }

    /// Reads on all threads what the builds would read one by one.
    pub(super) fn read_ahead(&self) {
        if self.ground.kustomizations.len() >= FILES_PER_TASK {
            self.ground.kustomizations.par_iter().for_each(|folder| drop(self.kustomization(folder)));
        }
    }

    pub(super) fn kustomization(&self, folder: &Path) -> Option<Yaml> {
        self.kustomizations.get(folder, || read_kustomization(folder, self.ground))
    }

    /// `more` has further `components` and `patches`, and may set a namespace, a prefix or a suffix. A folder without a
    /// kustomization gives all that is below it, as under Flux.
    pub(super) fn build(&mut self, folder: &Path, more: &Yaml) -> Vec<Unit> {
        let mut own = self.kustomization(folder).unwrap_or_else(|| everything_in(folder, self.ground.files()));
        for key in ["components", "patches"] {
            own.at_mut(key).items_mut().extend_from_slice(more.items_at(key));
        }
        for (key, own_key) in [
            ("targetNamespace", "namespace"),
            ("namespace", "namespace"),
            ("namePrefix", "namePrefix"),
            ("nameSuffix", "nameSuffix"),
        ] {
            if let Some(value) = more.get(key) {
                *own.at_mut(own_key) = value.clone();
            }
        }
        let mut units = Vec::new();
        (self.visits, self.has_gap, self.loaded) = (0, false, Vec::new());
        self.apply(folder, &own, &mut units);
        if self.visits > MAX_VISITS || units.len() > MAX_UNITS {
            let limit = format!("{MAX_VISITS} resources or {MAX_UNITS} objects in a Kustomize build");
            self.ground.note_limit(shown(folder).display(), &limit);
        }
        units
    }

    /// What a folder builds, though it is not known that anything applies it.
    pub(super) fn peek(&mut self, folder: &Path) -> Vec<Unit> {
        let before = (std::mem::take(&mut self.record.built), std::mem::take(&mut self.record.used));
        let units = self.build(folder, &Yaml::default());
        (self.record.built, self.record.used) = before;
        units
    }

    fn apply(&mut self, folder: &Path, own: &Yaml, units: &mut Vec<Unit>) {
        self.record.built.insert(folder.to_owned());
        self.open.push(folder.to_owned());
        for path in paths(own, &["resources", "bases"], folder) {
            self.visits += 1;
            if self.visits > MAX_VISITS || units.len() > MAX_UNITS || self.open.contains(&path) {
                continue;
            }
            let is_file = is_yaml(&path);
            match if is_file { None } else { self.kustomization(&path) } {
                Some(base) => {
                    let mut below = Vec::new();
                    self.apply(&path, &base, &mut below);
                    units.append(&mut below);
                }
                None if self.ground.shelf.is_barren(&path) => {}
                None => {
                    units.extend_from_slice(&self.units_of(&path));
                    self.has_gap |= !is_file || self.ground.shelf.read(&path).is_none();
                    self.loaded.push(path.clone());
                    self.record.used.insert(path);
                }
            }
        }
        generate(own, folder, self.ground, units);
        for path in paths(own, &["components"], folder) {
            self.visits += 1;
            match self.kustomization(&path).filter(|_| self.visits <= MAX_VISITS && !self.open.contains(&path)) {
                Some(component) => self.apply(&path, &component, units),
                None => doubt(units, "a component of its kustomization is not in the repository"),
            }
        }
        for item in PATCH_KEYS.iter().flat_map(|key| own.items_at(key)) {
            for patch in self.patches_of(item, folder) {
                let may_select = |unit: &Unit| {
                    patch.selects(unit) || unit.doubt.is_some() || has_placeholder(unit.text("metadata.name"))
                };
                if let Some(idle) = patch.as_idle()
                    && (self.has_gap || units.iter().any(may_select))
                {
                    self.record.applied.insert(idle.place);
                }
                self.record.patched_pools.extend(patch.patched_pools(&self.loaded));
                let deleted = patch.apply_to_all(units).into_iter().filter(|unit| unit.role == UnitRole::Workload);
                self.record.deleted.extend(deleted.map(|unit| unit.written));
            }
        }
        if self.may_move_pods_otherwise(own, folder) {
            doubt(units, "its kustomization has replacements or transformers, which only Kustomize follows");
        }
        if ["namespace", "namePrefix", "nameSuffix"].iter().any(|key| own.get(key).is_some()) {
            units.iter_mut().for_each(|unit| rename(unit, own));
        }
        self.open.pop();
    }

    pub(super) fn units_of(&self, file: &Path) -> Arc<[Unit]> {
        if self.ground.shelf.is_barren(file) {
            return Arc::default();
        }
        self.files
            .get(file, || self.ground.shelf.read(file).map(|source| self.read(&source)).unwrap_or_default().into())
    }

    fn read(&self, source: &Source) -> Vec<Unit> {
        let manifest = self.ground.manifest_of(source);
        let objects =
            || manifest.iter().flat_map(|manifest| &manifest.objects).filter(|object| object.target.is_none());
        let mut units: Vec<_> = objects().filter_map(|object| Unit::declared(object)).collect();
        let with_pods =
            objects().filter(|object| self.takes_workloads && object.workloads.len() + object.components.len() > 0);
        let workloads: BTreeSet<_> =
            with_pods.filter(|object| object.resource.is_some()).map(|object| object.span).collect();
        if workloads.is_empty() && manifest.is_some_and(|manifest| !manifest.has_data) {
            return units;
        }
        for document in yaml::split(source.text()) {
            let Span { start, end } = document.span();
            if workloads.range(Span { start, end: start }..Span { start: end, end }).next().is_none()
                && !may_hold_data(&document)
            {
                continue;
            }
            let Some(body) = Yaml::of_document(&document, source) else { continue };
            let role = match (body.text_at("kind"), body.place.clone()) {
                (Some("ConfigMap" | "Secret"), Some(place)) => Some((UnitRole::Data, place)),
                (_, place) => {
                    place.filter(|place| workloads.contains(&place.span)).map(|place| (UnitRole::Workload, place))
                }
            };
            units.extend(role.map(|(role, place)| Unit::new(body, role, place)));
        }
        units
    }

    fn patches_of(&mut self, item: &Yaml, folder: &Path) -> Vec<Patch> {
        let is_path = item.ty() == Type::String && !item.text().contains('\n');
        let Some(name) = item.text_at("path").or(is_path.then(|| item.text())) else { return Patch::inline(item) };
        let file = absolute(&folder.join(name));
        let bodies = self.ground.documents(&file).unwrap_or_default();
        self.record.used.insert(file);
        Patch::all(bodies, item)
    }

    fn may_move_pods_otherwise(&self, own: &Yaml, folder: &Path) -> bool {
        let may_move = |value: &Yaml| mentions_placing(value.text());
        ["replacements", "transformers"].iter().flat_map(|key| own.items_at(key)).any(|item| {
            let file = absolute(&folder.join(item.text_at("path").unwrap_or(item.text())));
            let is_folder = item.ty() == Type::String && self.ground.files().is_folder(&file);
            is_folder
                || item.any(&may_move)
                || self.ground.shelf.read(&file).is_some_and(|own| mentions_placing(own.text()))
        })
    }
}

/// The files and folders that a kustomization lists under some `keys`.
pub(super) fn paths(kustomization: &Yaml, keys: &[&str], folder: &Path) -> Vec<PathBuf> {
    keys.iter()
        .flat_map(|key| kustomization.items_at(key))
        .map(|item| absolute(&folder.join(item.text().trim_start_matches("./"))))
        .collect()
}

fn read_kustomization(folder: &Path, ground: &Ground) -> Option<Yaml> {
    let documents = FILE_NAMES.iter().find_map(|name| ground.documents(&folder.join(name)))?;
    Some(documents.into_iter().next().unwrap_or_default())
}

pub(super) fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml")
}

/// The kustomization that Flux makes up. A folder with one of its own is taken whole.
fn everything_in(folder: &Path, files: &Files) -> Yaml {
    let is_base = |folder: &Path| FILE_NAMES.iter().any(|name| files.is_file(&folder.join(name)));
    let below = files.descendants(folder, usize::MAX, |inner| !is_hidden(inner) && !is_base(inner));
    let taken = below.into_iter().filter(|(path, kind)| {
        !is_hidden(path) && if *kind == FileKind::Folder { is_base(path) } else { is_yaml(path) }
    });
    Yaml::fields([("resources", taken.map(|(path, _)| Yaml::string(&path.to_string_lossy())).collect())])
}

fn doubt(units: &mut [Unit], why: &str) {
    for unit in units {
        unit.doubt = Some(why.into());
    }
}

fn rename(unit: &mut Unit, by: &Yaml) {
    let [name, namespace] = unit.name_and_namespace();
    let [prefix, suffix] = ["namePrefix", "nameSuffix"].map(|key| by.text_at(key).unwrap_or_default());
    let new = [format_compact!("{prefix}{name}{suffix}"), by.text_at("namespace").unwrap_or(&namespace).into()];
    for (path, (old, new)) in
        ["metadata.name", "metadata.namespace"].iter().zip([&name, &namespace].into_iter().zip(&new))
    {
        if old != new {
            let slot = unit.body.at_mut(path);
            *slot = Yaml::string(new).placed(slot.place.as_ref());
        }
    }
    if [&name, &namespace] != [&new[0], &new[1]] {
        unit.former.push([name, namespace]);
    }
}
