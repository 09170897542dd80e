//! Who reads a literal. Changing one is safe only if it goes to a single place.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::library::Library;
use super::module::{Definition, Module};
use crate::source::{Location, Source, Span, installed_package};
use crate::syntax::hcl::File;

/// A chain of references that is longer than this may be a loop.
const MAX_STEPS: usize = 20;

/// The files of a root module and of the modules that it calls.
#[derive(Clone, Default)]
pub(crate) struct ModuleCode(Arc<Modules>);

#[derive(Default)]
struct Modules {
    root: PathBuf,
    by_folder: BTreeMap<PathBuf, Vec<Source>>,
    /// For each package that `terraform init` has fetched, the user's own block that leads to it.
    calls: HashMap<PathBuf, Location>,
}

impl ModuleCode {
    pub(super) fn of<'a>(root: &Module<'a>, library: &Library<'a>) -> Self {
        let (mut by_folder, mut calls, mut waiting) = (BTreeMap::new(), HashMap::default(), vec![(root, None)]);
        while let Some((module, call)) = waiting.pop() {
            let sources = module.files.iter().map(|file| file.source.clone()).collect();
            if by_folder.insert(module.folder.to_owned(), sources).is_some() {
                continue;
            }
            let fetched_by: Option<(&Path, Location)> = installed_package(module.folder).zip(call);
            for definition in module.definitions().filter(|_| !module.callees.is_empty()) {
                let call = || fetched_by.as_ref().map_or_else(|| definition.head(), |(_, call)| call.clone());
                waiting.extend(library.callee(definition).map(|callee| (callee, Some(call()))));
            }
            calls.extend(fetched_by.map(|(package, call)| (package.to_owned(), call)));
        }
        Self(Arc::new(Modules { root: root.folder.to_owned(), by_folder, calls }))
    }

    /// What stands in a fetched module is not the user's to edit, so the call of that takes its place.
    pub(crate) fn editable(&self, place: &Location) -> Option<&Location> {
        if self.0.calls.is_empty() { None } else { self.0.calls.get(installed_package(place.source.path())?) }
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Source> {
        self.0.by_folder.values().flatten()
    }

    /// Whether the literal at `place` reaches one resource or remote module, and nothing else: each variable and local
    /// on its way is used once. A `validation`, an output and a second resource all count as a use.
    pub(crate) fn has_one_reader(&self, place: &Location) -> bool {
        let mut place = place.clone();
        for _ in 0..MAX_STEPS {
            let (file, folder) = (File::new(&place.source), place.source.path().parent().unwrap_or(Path::new("")));
            let Some(block) = Definition::all_in(&file).find(|block| block.item.span.contains(place.span)) else {
                break;
            };
            let attributes = block.body().into_iter().flat_map(|body| &body.attributes);
            let attribute =
                attributes.filter(|own| own.value.span.contains(place.span)).map(|own| own.name.as_str()).next();
            let (folder, name) = match (block.item.word(0), block.callee(), attribute) {
                _ if place.source.file().is_json() || repeats_an_element(block.text()) => break,
                // A file of values in another folder may serve other modules too.
                (name, ..) if place.source.file().holds_variables() && folder.starts_with(&self.0.root) => {
                    (self.0.root.clone(), format!("var.{name}"))
                }
                ("variable", ..) => (folder.to_owned(), block.address()),
                ("locals", _, Some(name)) => (folder.to_owned(), format!("local.{name}")),
                ("module", Some(callee), Some(name)) => (callee, format!("var.{name}")),
                ("resource", ..) | ("module", None, _) => return true,
                _ => break,
            };
            let mut uses =
                self.0.by_folder.get(&folder).into_iter().flatten().flat_map(|source| uses_of(&name, source));
            let (Some(only), None) = (uses.next(), uses.next()) else { break };
            place = only;
        }
        false
    }
}

fn is_of_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-')
}

fn uses_of<'a>(name: &'a str, source: &'a Source) -> impl Iterator<Item = Location> + 'a {
    let text = source.text();
    let spans = text.match_indices(name).map(|(at, _)| Span::new(at, at + name.len()));
    spans.filter(|span| !text[span.end as usize..].starts_with(is_of_name)).map(|span| source.at(span))
}

/// Whether a block uses twice what a loop gives it of a taint or a toleration, as `taint.value.effect` for the taint
/// and for a tag.
fn repeats_an_element(block: &str) -> bool {
    let is_of_list = |path: &&str| {
        path.contains('.') && ["effect", "operator", "taints", "olerations"].iter().any(|word| path.ends_with(word))
    };
    let mut paths: Vec<_> = block.split(|letter| !is_of_name(letter) && letter != '.').filter(is_of_list).collect();
    paths.sort_unstable();
    paths.windows(2).any(|pair| pair[0] == pair[1])
}
