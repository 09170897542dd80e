//! The modules of a scope, and its files of values.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::module::{Definition, Module};
use super::table::TableRow;
use crate::extract::Facts;
use crate::source::{Source, lock};
use crate::syntax::hcl::{self, File, Part};

pub(crate) struct Library<'a> {
    pub(super) modules: BTreeMap<&'a Path, Module<'a>>,
    /// The files of values, in the order of their paths.
    pub(super) values: Vec<&'a File>,
    templates: Mutex<HashMap<Source, Option<Arc<[Part]>>>>,
}

impl<'a> Library<'a> {
    pub(crate) fn new(all_facts: &[&'a Facts]) -> Self {
        let (mut by_folder, mut values) = (BTreeMap::<_, Vec<&Arc<File>>>::new(), Vec::new());
        for file in all_facts.iter().filter_map(|facts| facts.hcl.as_ref()) {
            if file.source.file().holds_variables() {
                values.push(&**file);
            } else if let Some(folder) = file.source.path().parent() {
                by_folder.entry(folder).or_default().push(file);
            }
        }
        values.sort_by_key(|file| file.source.path());
        Self {
            modules: by_folder.into_iter().map(|(folder, files)| (folder, Module::new(folder, &files))).collect(),
            values,
            templates: Mutex::default(),
        }
    }

    /// Whether a block calls a module that is remote, or is not there.
    pub(super) fn lacks_callee(&self, definition: Definition) -> bool {
        definition.is_call() && definition.callee().is_none_or(|folder| !self.modules.contains_key(folder.as_path()))
    }

    /// A local module that is not there counts as any other that is not known.
    pub(super) fn row_of(&self, definition: Definition) -> Option<TableRow> {
        TableRow::of(definition).or_else(|| self.lacks_callee(definition).then(|| TableRow::find("module", "*"))?)
    }

    /// `None` if it is no valid template.
    pub(super) fn template(&self, file: &Source) -> Option<Arc<[Part]>> {
        let mut templates = lock(&self.templates);
        templates.entry(file.clone()).or_insert_with(|| hcl::parse_template(file.text()).ok().map(Arc::from)).clone()
    }
}
