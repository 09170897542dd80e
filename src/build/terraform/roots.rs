//! Which modules are evaluated by themselves, and with which files of values.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::eval::{Given, Inputs, References};
use super::library::Library;
use super::module::{Definition, Module};
use super::table::{TableRow, mentions_placement};
use super::units::{self, Unit};
use crate::source::{Repositories, Source, common_depth, installed_package};
use crate::syntax::hcl::File;

/// One instance of a root module.
#[derive(Clone)]
pub(super) struct Root<'a> {
    /// For a unit of Terragrunt whose module is not at hand, the file of that unit.
    pub module: &'a Module<'a>,
    /// What the table says of the module in that case.
    pub row: Option<TableRow>,
    pub inputs: Inputs<'a>,
    pub given: Given<'a>,
    /// The file of values, or the unit of Terragrunt, that makes this instance.
    pub variant: Option<&'a File>,
    /// What else tells it from other instances.
    pub environment: Option<String>,
    /// The user has chosen another one.
    pub is_left_out: bool,
    /// It has a file of values that is encrypted or ignored. So it is applied, though its variables are not known.
    pub has_hidden_values: bool,
}

impl<'a> Root<'a> {
    pub(super) fn new(module: &'a Module<'a>, inputs: Inputs<'a>, variant: Option<&'a File>) -> Self {
        Self {
            module,
            row: None,
            inputs,
            given: Given::default(),
            variant,
            environment: None,
            is_left_out: false,
            has_hidden_values: false,
        }
    }

    /// Whether it needs values and nothing gives any, as where they are kept in a workspace of HCP Terraform.
    pub(super) fn gets_values_elsewhere(&self) -> bool {
        let is_needed = |block: Definition| {
            block.lacks_default() && self.given.vars.iter().all(|(name, _)| name != block.item.word(1))
        };
        matches!(&self.inputs, Inputs::Files(files) if files.is_empty())
            && self.given.unit.is_none()
            && self.module.definitions().any(is_needed)
    }

    /// The file whose folder and configuration count for it.
    pub(super) fn home(&self) -> &'a Source {
        &self.given.unit.unwrap_or(self.module).files[0].source
    }
}

/// The folders of the modules that have, or call one that has, a block that the table has a use for.
pub(super) fn of_interest<'a>(library: &Library<'a>) -> HashSet<&'a Path> {
    let is_of_use = |definition: Definition| library.row_of(definition).is_some_and(|row| row.applies_to(definition));
    let modules = || library.modules.values();
    let mut folders: HashSet<_> =
        modules().filter(|module| module.definitions().any(is_of_use)).map(|module| module.folder).collect();
    loop {
        let calls_one = |module: &&Module| module.callees.iter().any(|callee| folders.contains(callee.as_path()));
        let callers: Vec<_> = modules().filter(|module| !folders.contains(module.folder)).filter(calls_one).collect();
        if callers.is_empty() {
            return folders;
        }
        folders.extend(callers.iter().map(|module| module.folder));
    }
}

/// `chosen` are the files of `--var-file`.
pub(super) fn find<'a>(
    library: &'a Library<'a>,
    of_interest: &HashSet<&Path>,
    chosen: &[&'a File],
    repositories: &Repositories,
) -> Vec<Root<'a>> {
    let called: HashSet<_> = library
        .modules
        .values()
        .flat_map(|module| module.callees.iter().filter(|callee| *callee != module.folder))
        .map(PathBuf::as_path)
        .collect();
    let modules: Vec<_> = library
        .modules
        .values()
        .filter(|module| !called.contains(module.folder) && installed_package(module.folder).is_none())
        .collect();
    if !modules.iter().any(|module| of_interest.contains(module.folder)) {
        return Vec::new();
    }
    let (automatic, others): (Vec<_>, Vec<_>) =
        library.values.iter().copied().partition(|file| is_automatic(file, library));
    let root_of = |path: &Path| repositories.holding(path).map(|repository| repository.root.as_os_str());
    let mut by_repository = HashMap::<_, (Vec<_>, Vec<_>)>::default();
    modules.iter().for_each(|&module| by_repository.entry(root_of(module.folder)).or_default().0.push(module));
    others.iter().for_each(|&file| by_repository.entry(root_of(file.source.path())).or_default().1.push(file));
    let owners: Vec<_> =
        others.iter().map(|&file| (file, owners_of(file, &by_repository[&root_of(file.source.path())].0))).collect();
    let mut roots = Vec::new();
    for module in modules.into_iter().filter(|module| of_interest.contains(module.folder)) {
        let own = automatic_in(module.folder, &automatic);
        let has_files = !owners.is_empty() || !chosen.is_empty();
        let undeclared = if has_files { module.undeclared_variables() } else { HashSet::default() };
        let is_of_use = |file: &&File| declared_share(file, module) > 0 || count_given(file, &undeclared) > 0;
        let chosen: Vec<_> = chosen.iter().copied().filter(is_of_use).collect();
        let suppliers = suppliers_of(module, &undeclared, &by_repository[&root_of(module.folder)].1);
        let variants = owners.iter().filter(|(file, owners)| {
            owners.contains(&module.folder) || suppliers.iter().any(|supplier| supplier.source == file.source)
        });
        let mut found = instances(module, &own, variants.map(|(file, _)| *file).collect(), &undeclared);
        if let Some(last) = chosen.last() {
            // The other environments are evaluated to know their workloads by.
            let is_other =
                |file: &File| !is_shared(file) && chosen.iter().all(|own| own.source.path() != file.source.path());
            found.retain(|root| root.variant.is_some_and(is_other));
            found.iter_mut().for_each(|root| root.is_left_out = true);
            found.insert(0, Root::new(module, Inputs::Files([&own[..], &chosen].concat()), Some(last)));
        } else if own.is_empty()
            && found.iter().all(|root| root.variant.is_none())
            && is_reusable(module, root_of(module.folder))
        {
            found = vec![Root::new(module, Inputs::Unknown, None)];
        }
        roots.append(&mut found);
    }
    roots
}

/// Whether its caller is elsewhere, so that its defaults say little. It lies under `modules/`, or is a whole repository
/// such as `terraform-aws-cluster` or `aks-module` that needs values and has nowhere to keep a state.
fn is_reusable(module: &Module, repository: Option<&OsStr>) -> bool {
    let has_state = |block: Definition| {
        block.item.word(0) == "terraform" && ["backend", "cloud"].iter().any(|word| block.text().contains(word))
    };
    let is_published = || {
        repository == Some(module.folder.as_os_str())
            && module.folder.file_name().is_some_and(|name| {
                name.to_string_lossy().contains("module") || name.to_string_lossy().starts_with("terraform-")
            })
            && module.definitions().any(Definition::lacks_default)
            && !module.definitions().any(has_state)
    };
    !has_provider(module)
        && (module.folder.ancestors().skip(1).take(2).any(|above| above.ends_with("modules")) || is_published())
}

/// Those of `files` that OpenTofu loads by itself in `folder`, in its order.
pub(super) fn automatic_in<'a>(folder: &Path, files: &[&'a File]) -> Vec<&'a File> {
    let mut own: Vec<_> = files
        .iter()
        .copied()
        .filter(|file| file.source.path().parent() == Some(folder) && has_automatic_name(file))
        .collect();
    own.sort_by_key(|file| name_of(file).contains(".auto.tfvars"));
    own
}

fn instances<'a>(
    module: &'a Module<'a>,
    own: &[&'a File],
    variants: Vec<&'a File>,
    undeclared: &HashSet<&str>,
) -> Vec<Root<'a>> {
    let with = |more: &[&'a File]| Root::new(module, Inputs::Files([own, more].concat()), more.last().copied());
    let has_value = |name: &str| own.iter().flat_map(|file| &file.items).any(|item| item.word(0) == name);
    let is_needed = |name: &str| {
        (module.variable(name).is_some_and(Definition::lacks_default) || undeclared.contains(name)) && !has_value(name)
    };
    // Without a variant it cannot be applied if they give what it needs.
    let needs_variant = variants.iter().flat_map(|file| &file.items).any(|item| is_needed(item.word(0)));
    let (shared, environments): (Vec<_>, Vec<_>) = variants.iter().partition(|file| is_shared(file));
    let mut roots = Vec::from_iter((!needs_variant).then(|| with(&[])));
    if environments.is_empty() && !shared.is_empty() {
        roots.push(with(&shared));
    }
    roots.extend(environments.into_iter().map(|file| with(&[&shared[..], &[file]].concat())));
    roots
}

fn has_provider(module: &Module) -> bool {
    module.definitions().any(|definition| definition.item.word(0) == "provider")
}

fn name_of(file: &File) -> String {
    file.source.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether OpenTofu loads it by itself.
fn is_automatic(file: &File, library: &Library) -> bool {
    let is_run_there = |folder: &Path| {
        library.modules.contains_key(folder)
            || library.configurations.contains_key(folder.join("terragrunt.hcl").as_path())
    };
    has_automatic_name(file) && file.source.path().parent().is_some_and(is_run_there)
}

fn has_automatic_name(file: &File) -> bool {
    name_of(file).starts_with("terraform.tfvars") || name_of(file).contains(".auto.tfvars")
}

/// Whether its name says that it is given beside the file of each environment.
fn is_shared(file: &File) -> bool {
    let name = name_of(file);
    matches!(name.split('.').next(), Some("base" | "common" | "defaults" | "global" | "globals" | "secrets" | "shared"))
}

/// How many in a hundred of the names in `file` are variables of `module`.
fn declared_share(file: &File, module: &Module) -> usize {
    let declared = file.items.iter().filter(|item| module.variable(item.word(0)).is_some());
    (100 * declared.count()).div_ceil(file.items.len().max(1))
}

/// The nearest root modules that declare most of its names.
fn owners_of<'a>(file: &File, modules: &[&Module<'a>]) -> Vec<&'a Path> {
    let nearness = |module: &Module| {
        let shared = common_depth(module.folder, file.source.path());
        (shared, shared == common_depth(module.folder, module.folder))
    };
    let mut modules: Vec<_> = modules.iter().map(|module| (nearness(module), *module)).collect();
    modules.sort_by_key(|(nearness, _)| std::cmp::Reverse(*nearness));
    let mut owners = modules.chunk_by(|one, other| one.0 == other.0).map(|equally_near| {
        let declaring = equally_near.iter().filter(|(_, module)| declared_share(file, module) >= 50);
        declaring.map(|(_, module)| module.folder).collect()
    });
    owners.find(|owners: &Vec<_>| !owners.is_empty()).unwrap_or_default()
}

fn count_given(file: &File, names: &HashSet<&str>) -> usize {
    file.items.iter().filter(|item| names.contains(item.word(0))).count()
}

/// The nearest of `files` that give most of the variables that `module` leaves `undeclared`. Such a file serves many
/// modules, so few of its names are this one's.
fn suppliers_of<'a>(module: &Module, undeclared: &HashSet<&str>, files: &[&'a File]) -> Vec<&'a File> {
    if undeclared.is_empty() {
        return Vec::new();
    }
    let nearness = |file: &File| common_depth(module.folder, file.source.path());
    let mut suppliers = files.to_vec();
    suppliers.retain(|file| 2 * count_given(file, undeclared) >= undeclared.len());
    let nearest = suppliers.iter().map(|file| nearness(file)).max();
    suppliers.retain(|file| Some(nearness(file)) == nearest);
    suppliers
}

/// Lets the units of Terragrunt that run a module take the place of its other instances.
pub(super) fn add_units<'a>(
    roots: &mut Vec<Root<'a>>,
    units: &[(&Unit, Option<&'a Module<'a>>)],
    library: &'a Library<'a>,
    of_interest: &HashSet<&Path>,
    (files, repositories): (&Rc<dyn References + 'a>, &Repositories),
) {
    let mut by_module = BTreeMap::<_, Vec<_>>::new();
    for &(unit, module) in
        units.iter().filter(|(_, module)| module.is_none_or(|module| of_interest.contains(module.folder)))
    {
        let remote = unit.remote_calls().next().filter(|_| module.is_none()).map(|call| call.address.label());
        by_module.entry((module.map(|module| module.folder), remote)).or_default().push(unit);
    }
    for ((folder, _), units) in by_module {
        let (mut added, mut is_any_known) = (Vec::new(), false);
        for unit in &units {
            let configuration = &library.configurations[unit.files[0].as_path()];
            let mentions =
                |path: &PathBuf| mentions_placement(library.configurations[path.as_path()].files[0].source.text());
            let fallback = || TableRow::find("module", "*").filter(|_| unit.files.iter().any(mentions));
            let row = if folder.is_some() { None } else { unit.row().or_else(fallback) };
            if folder.is_none() && row.is_none() {
                continue;
            }
            let module = folder.map_or(configuration, |folder| &library.modules[folder]);
            let mut evaluator = units::evaluator(configuration, library, files.clone());
            is_any_known |= evaluator.unit_inputs().is_some_and(|inputs| inputs.sure_members().is_ok());
            let mut values =
                [module.folder, unit.folder()].map(|folder| automatic_in(folder, &library.values)).concat();
            let named = evaluator.unit_var_files().into_iter();
            values.extend(named.filter_map(|path| library.values.iter().find(|file| file.source.path() == path)));
            let top = repositories.holding(unit.folder()).map_or(Path::new(""), |repository| &repository.root);
            added.push(Root {
                row,
                given: Given { unit: Some(configuration), ..Given::default() },
                environment: unit.environment(&units, top),
                ..Root::new(module, Inputs::Files(values), Some(configuration.files[0]))
            });
        }
        // Inputs that come from a file which only a run can name are most likely those of the files of values.
        let is_of_module = |root: &Root| Some(root.module.folder) == folder;
        let variants = || roots.iter().filter(|root| is_of_module(root) && root.variant.is_some());
        if variants().next().is_none() || is_any_known && !variants().any(|root| root.is_left_out) {
            roots.retain(|root| !is_of_module(root));
            roots.append(&mut added);
        }
    }
}
