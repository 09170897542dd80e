//! The units of Terragrunt, and the module that each runs.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashSet;

use super::address::{self, Address, RemoteCall};
use super::eval::{Evaluator, Given, Inputs, References};
use super::library::Library;
use super::module::Module;
use super::remote::ModuleFinder;
use super::table::TableRow;
use crate::source::absolute;

pub(super) struct Unit {
    /// Its `terragrunt.hcl`, and the files that this includes.
    pub files: Vec<PathBuf>,
    /// Several, if it depends on what is not known. Without a `source`, it runs its own folder.
    pub sources: Vec<String>,
}

pub(super) fn evaluator<'a>(
    unit: &'a Module<'a>,
    library: &'a Library<'a>,
    files: Rc<dyn References + 'a>,
) -> Evaluator<'a> {
    Evaluator::new(library, files, unit, Inputs::Terragrunt(unit.folder))
        .with(Given { unit: Some(unit), ..Given::default() })
}

/// Each `terragrunt.hcl` that no other includes, and that does not have `skip = true`.
pub(super) fn find<'a>(library: &'a Library<'a>, files: &Rc<dyn References + 'a>) -> Vec<Unit> {
    let is_skipped = |module: &Module| {
        module.find("skip").iter().any(|skip| skip.text().split('=').nth(1).is_some_and(|value| value.trim() == "true"))
    };
    let candidates =
        library.configurations.iter().filter(|(path, module)| path.ends_with("terragrunt.hcl") && !is_skipped(module));
    let read = |(_, module)| {
        let mut evaluator = evaluator(module, library, files.clone());
        let files = evaluator.unit_files().into_iter().map(Path::to_owned).collect();
        Unit { files, sources: evaluator.unit_sources().unwrap_or_else(|| vec![".".into()]) }
    };
    let mut units: Vec<_> = candidates.map(read).collect();
    let included: HashSet<_> = units.iter().flat_map(|unit| unit.files[1..].to_vec()).collect();
    units.retain(|unit| !included.contains(&unit.files[0]));
    units
}

impl Unit {
    pub(super) fn folder(&self) -> &Path {
        self.files[0].parent().unwrap_or(&self.files[0])
    }

    pub(super) fn remote_calls(&self) -> impl Iterator<Item = RemoteCall<'_>> {
        self.sources
            .iter()
            .filter_map(|source| Some(RemoteCall { address: Address::of(source)?, label: "", file: &self.files[0] }))
    }

    /// The row of the table that knows its module.
    pub(super) fn row(&self) -> Option<TableRow> {
        self.sources.iter().find_map(|source| TableRow::of_module(source))
    }

    /// The module that it runs, if that is at hand.
    pub(super) fn module<'a>(&self, library: &'a Library<'a>, finder: &ModuleFinder) -> Option<&'a Module<'a>> {
        let local = self
            .sources
            .iter()
            .filter(|source| address::is_local(source))
            .map(|source| absolute(&self.folder().join(source)));
        let remote = self
            .remote_calls()
            .filter(|_| self.row().is_none())
            .flat_map(|call| Vec::from_iter(finder.candidates(&call)));
        local.chain(remote).find_map(|folder| library.modules.get(folder.as_path()))
    }

    /// The names of the folders that tell it from the `others` that run the same module, such as `prod/eu` for
    /// `live/prod/eu/eks`. For the only one, those that are common names of environments.
    pub(super) fn environment(&self, others: &[&Self], root: &Path) -> Option<String> {
        let is_telling = |name: &&str| match others {
            [] | [_] => ["dev", "prod", "production", "qa", "staging", "stg", "uat"].contains(name),
            _ => !others.iter().all(|other| other.folder().iter().any(|own| own == *name)),
        };
        let names: Vec<_> =
            self.folder().strip_prefix(root).ok()?.iter().filter_map(|name| name.to_str()).filter(is_telling).collect();
        (!names.is_empty()).then(|| names.join("/"))
    }
}
