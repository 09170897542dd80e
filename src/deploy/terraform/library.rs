//! All that the evaluator may read: the modules of the scope, and other files within it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::module::Module;
use crate::extract::Manifest;
use crate::source::{self, Arrival, Source, Sources};
use crate::syntax::hcl::{self, File, Part};

pub(crate) struct Library<'a> {
    pub(super) modules: BTreeMap<&'a Path, Module<'a>>,
    /// The files of values, in the order of their paths.
    pub(super) values: Vec<&'a File>,
    /// What the run has read already.
    known: HashMap<&'a Path, &'a Source>,
    /// The real folders that nothing outside of is read.
    bounds: Vec<PathBuf>,
    sources: &'a Sources,
    /// What has been read besides, so that every instance gets the same text.
    opened: Mutex<HashMap<PathBuf, Source>>,
    templates: Mutex<HashMap<Source, Option<Arc<[Part]>>>>,
}

impl<'a> Library<'a> {
    pub(crate) fn new(manifests: &[&'a Manifest], bounds: &[PathBuf], sources: &'a Sources) -> Self {
        let (mut by_folder, mut values) = (BTreeMap::<_, Vec<&Arc<File>>>::new(), Vec::new());
        for file in manifests.iter().filter_map(|manifest| manifest.hcl.as_ref()) {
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
            known: manifests.iter().map(|manifest| (manifest.source.path(), &manifest.source)).collect(),
            bounds: bounds.iter().filter_map(|folder| folder.canonicalize().ok()).collect(),
            sources,
            opened: Mutex::default(),
            templates: Mutex::default(),
        }
    }

    /// Whether something exists at `path`, and lies in the scope once links are followed.
    pub(super) fn holds(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.bounds.iter().any(|bound| real.starts_with(bound)))
    }

    /// `None` if it is no file of the scope.
    pub(super) fn read(&self, path: &Path) -> Option<Source> {
        if let Some(known) = self.known.get(path) {
            return Some(Source::clone(known));
        }
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if !opened.contains_key(path) && self.holds(path) && path.is_file() {
            let file = source::File {
                shown: source::shown(path).to_owned(),
                path: path.to_owned(),
                arrival: Arrival::Walked,
                in_templates: false,
            };
            opened.insert(path.to_owned(), self.sources.read(&file).ok()?);
        }
        opened.get(path).cloned()
    }

    /// `None` if it is no valid template.
    pub(super) fn template(&self, file: &Source) -> Option<Arc<[Part]>> {
        let mut templates = self.templates.lock().unwrap_or_else(PoisonError::into_inner);
        templates.entry(file.clone()).or_insert_with(|| hcl::parse_template(file.text()).ok().map(Arc::from)).clone()
    }
}
