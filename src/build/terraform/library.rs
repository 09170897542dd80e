//! The modules of a scope, its files of values, and its files of Terragrunt.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::address::{Address, RemoteCall};
use super::manifests::ManifestCache;
use super::module::{Definition, Module};
use super::table::TableRow;
use crate::extract::Facts;
use crate::source::{Source, lock};
use crate::syntax::hcl::{self, File, Part};

pub(crate) struct Library<'a> {
    pub(super) modules: BTreeMap<&'a Path, Module<'a>>,
    /// The files of values, in the order of their paths.
    pub(super) values: Vec<&'a File>,
    /// Each file of Terragrunt as a module of its own, by its path.
    pub(super) configurations: BTreeMap<&'a Path, Module<'a>>,
    /// The folder of each remote module that is at hand, by the file and the label of its call.
    remote: HashMap<(&'a Path, &'a str), PathBuf>,
    templates: Mutex<HashMap<Source, Option<Arc<[Part]>>>>,
    pub(super) manifests: ManifestCache,
}

impl<'a> Library<'a> {
    pub(crate) fn new(all_facts: &[&'a Facts]) -> Self {
        let (mut by_folder, mut values) = (BTreeMap::<_, Vec<&Arc<File>>>::new(), Vec::new());
        let mut configurations = BTreeMap::new();
        for file in all_facts.iter().filter_map(|facts| facts.hcl.as_ref()) {
            let Some(folder) = file.source.path().parent() else { continue };
            if file.source.file().holds_variables() {
                values.push(&**file);
            } else if file.source.file().is_terragrunt() {
                configurations.insert(file.source.path(), Module::new(folder, &[file]));
            } else {
                by_folder.entry(folder).or_default().push(file);
            }
        }
        values.sort_by_key(|file| file.source.path());
        Self {
            modules: by_folder.into_iter().map(|(folder, files)| (folder, Module::new(folder, &files))).collect(),
            values,
            configurations,
            remote: HashMap::default(),
            templates: Mutex::default(),
            manifests: ManifestCache::default(),
        }
    }

    /// The calls of the remote modules that the table has no row for.
    pub(super) fn remote_calls(&self) -> Vec<RemoteCall<'a>> {
        let calls = self.modules.values().flat_map(Module::definitions).filter(|definition| definition.is_call());
        let remote = |call: Definition<'a>| {
            let source = call.source().filter(|source| TableRow::of_module(source).is_none())?;
            Some(RemoteCall { address: Address::of(source)?, label: call.item.word(1), file: call.file.source.path() })
        };
        calls.filter_map(remote).collect()
    }

    /// Lets `call` lead to the first of `candidates` that is another module.
    pub(super) fn link(&mut self, call: &RemoteCall<'a>, mut candidates: impl Iterator<Item = PathBuf>) {
        let caller = call.file.parent().unwrap_or(call.file);
        if let Some(folder) = candidates.find(|folder| folder != caller && self.modules.contains_key(folder.as_path()))
        {
            self.modules.entry(caller).and_modify(|module| module.callees.push(folder.clone()));
            self.remote.insert((call.file, call.label), folder);
        }
    }

    /// The module that a block calls, if that is at hand.
    pub(super) fn callee(&self, definition: Definition) -> Option<&Module<'a>> {
        let key = (definition.file.source.path(), definition.item.word(1));
        let remote = || self.remote.get(&key).filter(|_| definition.is_call()).cloned();
        self.modules.get(definition.callee().or_else(remote)?.as_path())
    }

    /// Whether a block calls a module that is not at hand.
    pub(super) fn lacks_callee(&self, definition: Definition) -> bool {
        definition.is_call() && self.callee(definition).is_none()
    }

    /// All the modules that are not at hand, and that the table does not know, have one row.
    pub(super) fn row_of(&self, definition: Definition) -> Option<TableRow> {
        TableRow::of(definition).or_else(|| self.lacks_callee(definition).then(|| TableRow::find("module", "*"))?)
    }

    /// `None` if it is no valid template.
    pub(super) fn template(&self, file: &Source) -> Option<Arc<[Part]>> {
        let mut templates = lock(&self.templates);
        templates.entry(file.clone()).or_insert_with(|| hcl::parse_template(file.text()).ok().map(Arc::from)).clone()
    }
}
