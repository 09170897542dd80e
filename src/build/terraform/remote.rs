//! Finds the modules whose source is no path: in a clone of the workspace, or where `terraform init` has put them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use super::address::{Address, RemoteCall};
use super::module::Definition;
use super::table::TableRow;
use crate::build::git_source::{self, Reference};
use crate::build::scope::{Aliases, BuildScope};
use crate::extract::Facts;
use crate::source::{absolute, common_depth, installed_package};

/// The list in `.terraform/modules/modules.json`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Manifest {
    modules: Vec<InstalledModule>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct InstalledModule {
    /// The labels of the calls that lead to it, with dots between them.
    key: String,
    source: String,
    dir: PathBuf,
}

/// The modules that have been fetched for those of `files`, but for the ones that the table knows.
pub(super) fn installed_modules(files: &[&Facts], scope: &BuildScope) -> Vec<InstalledModule> {
    let (mut installed, folders) =
        (Vec::new(), BTreeSet::from_iter(files.iter().filter_map(|facts| facts.source.path().parent())));
    for folder in folders.into_iter().filter(|folder| scope.files.is_folder(&folder.join(".terraform"))) {
        let text = scope.read(&folder.join(".terraform/modules/modules.json"));
        let Some(Manifest { mut modules }) = text.and_then(|text| serde_json::from_str(text.text()).ok()) else {
            continue;
        };
        let known: Vec<_> = modules
            .extract_if(.., |module| TableRow::of_module(&module.source).is_some())
            .map(|module| module.key + ".")
            .collect();
        modules.retain(|module| !known.iter().any(|start| module.key.starts_with(start)));
        installed.extend(
            modules.into_iter().map(|module| InstalledModule { dir: absolute(&folder.join(&module.dir)), ..module }),
        );
    }
    installed.retain(|module| installed_package(&module.dir).is_some() && scope.holds(&module.dir));
    installed
}

pub(super) fn files_of(installed: &[InstalledModule], scope: &BuildScope) -> Vec<Arc<Facts>> {
    let folders = BTreeSet::from_iter(installed.iter().map(|module| &module.dir));
    let paths = folders.into_iter().flat_map(|folder| scope.files.children(folder)).map(|(path, _)| path);
    let is_code = |path: &PathBuf| {
        [".tf", ".tofu", ".tf.json", ".tofu.json"].iter().any(|end| path.to_string_lossy().ends_with(end))
    };
    paths.filter(is_code).filter_map(|path| scope.read(&path)).map(|source| scope.facts_of(&source)).collect()
}

pub(super) struct ModuleFinder<'a> {
    scope: &'a BuildScope<'a>,
    installed: &'a [InstalledModule],
    aliases: Aliases,
}

impl<'a> ModuleFinder<'a> {
    pub(super) fn new<'c>(
        calls: impl Iterator<Item = &'c RemoteCall<'c>>,
        installed: &'a [InstalledModule],
        scope: &'a BuildScope<'a>,
    ) -> Self {
        // The top of a repository exists in any, so it says nothing.
        let telling = calls.filter(|call| !call.address.is_in_registry && !call.address.folder.is_empty());
        let references = telling.map(|RemoteCall { address, file, .. }| Reference {
            repository: address.repository.clone(),
            path: &address.folder,
            file,
        });
        Self { scope, installed, aliases: git_source::aliases(&Vec::from_iter(references), scope) }
    }

    /// The folders that may have its module. A clone comes first, since that is where it is changed.
    pub(super) fn candidates(&self, RemoteCall { address, label, file }: &RemoteCall) -> impl Iterator<Item = PathBuf> {
        let clone = self.scope.repository_called(address.repository.clone(), &self.aliases, file);
        let fetched = self.installed.iter().filter(|module| Address::of(&module.source).as_ref() == Some(address));
        let fetched = fetched
            .max_by_key(|module| (common_depth(&module.dir, file), module.key.rsplit('.').next() == Some(label)));
        clone
            .map(|clone| absolute(&clone.root.join(&address.folder)))
            .into_iter()
            .chain(fetched.map(|module| module.dir.clone()))
    }
}

/// The version that each call in `file` asks for, by the call's address, where only the module's own code tells what
/// it declares.
pub(crate) fn module_versions(file: &crate::syntax::hcl::File) -> impl Iterator<Item = (String, String)> {
    Definition::all_in(file).filter(|definition| definition.is_call()).filter_map(|call| {
        let source = call.source().filter(|source| TableRow::of_module(source).is_none())?;
        let revision = Address::of(source)?.revision;
        let version = revision.or_else(|| Some(call.body()?.get("version")?.value.as_str()?.to_owned()))?;
        Some((call.address(), version))
    })
}
