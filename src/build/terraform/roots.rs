//! Which modules are evaluated by themselves, and with which files of values.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::eval::Inputs;
use super::library::Library;
use super::module::{Definition, Module};
use crate::source::common_depth;
use crate::syntax::hcl::File;

/// One instance of a root module.
pub(super) struct Root<'a> {
    pub module: &'a Module<'a>,
    pub inputs: Inputs<'a>,
    /// The file of values that makes this instance.
    pub variant: Option<&'a File>,
}

impl Root<'_> {
    /// Whether it needs values and no file gives any, as where they are kept in a workspace of HCP Terraform.
    pub(super) fn gets_values_elsewhere(&self) -> bool {
        matches!(&self.inputs, Inputs::Files(files) if files.is_empty())
            && self.module.definitions().any(Definition::lacks_default)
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
pub(super) fn find<'a>(library: &'a Library<'a>, of_interest: &HashSet<&Path>, chosen: &[&'a File]) -> Vec<Root<'a>> {
    let called: HashSet<_> = library
        .modules
        .values()
        .flat_map(|module| module.callees.iter().filter(|callee| *callee != module.folder))
        .map(PathBuf::as_path)
        .collect();
    let modules: Vec<_> = library.modules.values().filter(|module| !called.contains(module.folder)).collect();
    if !modules.iter().any(|module| of_interest.contains(module.folder)) {
        return Vec::new();
    }
    let (automatic, others): (Vec<_>, Vec<_>) =
        library.values.iter().copied().partition(|file| is_automatic(file, library));
    let owners: Vec<_> = others.iter().map(|&file| (file, owners_of(file, &modules))).collect();
    let mut roots = Vec::new();
    for module in modules.into_iter().filter(|module| of_interest.contains(module.folder)) {
        let mut own: Vec<_> =
            automatic.iter().copied().filter(|file| file.source.path().parent() == Some(module.folder)).collect();
        own.sort_by_key(|file| !name_of(file).starts_with("terraform."));
        let has_files = !owners.is_empty() || !chosen.is_empty();
        let undeclared = if has_files { module.undeclared_variables() } else { HashSet::new() };
        let is_of_use = |file: &&File| declared_share(file, module) > 0 || count_given(file, &undeclared) > 0;
        let chosen: Vec<_> = chosen.iter().copied().filter(is_of_use).collect();
        let suppliers = suppliers_of(module, &undeclared, &others);
        let variants = owners.iter().filter(|(file, owners)| {
            owners.contains(&module.folder) || suppliers.iter().any(|supplier| supplier.source == file.source)
        });
        roots.extend(instances(module, &own, &chosen, variants.map(|(file, _)| *file).collect(), &undeclared));
    }
    roots
}

fn instances<'a>(
    module: &'a Module<'a>,
    own: &[&'a File],
    chosen: &[&'a File],
    variants: Vec<&'a File>,
    undeclared: &HashSet<&str>,
) -> Vec<Root<'a>> {
    let with =
        |more: &[&'a File]| Root { module, inputs: Inputs::Files([own, more].concat()), variant: more.last().copied() };
    if !chosen.is_empty() {
        return vec![with(chosen)];
    }
    // Its caller is elsewhere, so its defaults say little.
    let is_reusable = module.folder.ancestors().skip(1).take(2).any(|above| above.ends_with("modules"));
    if is_reusable && own.is_empty() && variants.is_empty() && !has_provider(module) {
        return vec![Root { module, inputs: Inputs::Unknown, variant: None }];
    }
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
    let name = name_of(file);
    let is_in_module = file.source.path().parent().is_some_and(|folder| library.modules.contains_key(folder));
    is_in_module && (name.starts_with("terraform.tfvars") || name.contains(".auto.tfvars"))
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
        (shared, file.source.path().starts_with(module.folder))
    };
    let mut modules = modules.to_vec();
    modules.sort_by_key(|module| std::cmp::Reverse(nearness(module)));
    let equally_near = modules.chunk_by(|one, other| nearness(one) == nearness(other));
    let mut owners = equally_near.map(|near| {
        near.iter().filter(|module| declared_share(file, module) >= 50).map(|module| module.folder).collect()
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
