//! The files of one folder, which make a module.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::value::Stop;
use crate::kube::Str;
use crate::source::{Location, absolute, line_start};
use crate::syntax::hcl::{Attribute, Body, File, Item};

/// A top-level block, with its file.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub file: &'a File,
    pub item: &'a Item,
}

impl<'a> Definition<'a> {
    pub(super) fn all_in(file: &'a File) -> impl Iterator<Item = Self> {
        file.items.iter().map(move |item| Self { file, item })
    }

    /// `None` if it is no valid HCL.
    pub(super) fn body(self) -> Option<&'a Body> {
        self.file.body(self.item).ok()
    }

    /// For a block that has no body.
    pub(super) fn why_unreadable(self) -> Stop {
        match self.file.body(self.item) {
            Err(error) if error.is_past_limit() => Stop::past_limit("nesting in HCL"),
            _ => Stop::unknown(&self.address(), "it is not valid HCL"),
        }
    }

    pub(super) fn text(self) -> &'a str {
        self.file.text(self.item)
    }

    pub(super) fn head(self) -> Location {
        self.file.source.at(self.item.head)
    }

    /// What an expression calls it: `aws_eks_cluster.main`, `module.eks`, `var.name`.
    pub(super) fn address(self) -> String {
        let words = &self.item.words;
        match self.item.word(0) {
            _ if self.file.source.file().is_terragrunt() => self.kind_and_name().join("."),
            "resource" => words[1..].join("."),
            "variable" => format!("var.{}", self.item.word(1)),
            _ => words.join("."),
        }
    }

    /// Its resource type or `module`, and its label. A unit of Terragrunt is called after its folder.
    pub(super) fn kind_and_name(self) -> [&'a str; 2] {
        if self.file.source.file().is_terragrunt() {
            return [
                "unit",
                self.file.source.path().iter().nth_back(1).and_then(|name| name.to_str()).unwrap_or_default(),
            ];
        }
        let first = usize::from(!self.is_call());
        [self.item.word(first), self.item.word(first + 1)]
    }

    /// Whether it is a variable that must be given a value.
    pub(super) fn lacks_default(self) -> bool {
        self.item.word(0) == "variable" && self.body().is_some_and(|body| body.get("default").is_none())
    }

    pub(super) fn is_call(self) -> bool {
        self.item.word(0) == "module"
    }

    /// The `source` of a module call. Most calls lead to nothing of ours, and are not parsed for it.
    pub(super) fn source(self) -> Option<&'a str> {
        let text = self.text();
        let is_key = |at: &usize| text[..*at].ends_with([' ', '\t', '\n', '{']);
        let values = memchr::memmem::find_iter(text.as_bytes(), "source").filter(is_key).filter_map(|at| {
            text[at + "source".len()..]
                .trim_start()
                .strip_prefix('=')?
                .trim_start()
                .strip_prefix('"')?
                .split('"')
                .next()
        });
        match values.collect::<Vec<_>>()[..] {
            [only] => Some(only),
            _ => self.body()?.get("source")?.value.as_str(),
        }
    }

    /// The folder of the local module that it calls.
    pub(super) fn callee(self) -> Option<PathBuf> {
        let source = if self.is_call() { self.source()? } else { return None };
        let folder = self.file.source.path().parent()?;
        source.starts_with('.').then(|| absolute(&folder.join(source)))
    }
}

pub(super) struct Module<'a> {
    pub folder: &'a Path,
    /// Those of `override.tf` and its like come last.
    pub files: Vec<&'a File>,
    /// The modules at hand that it calls.
    pub callees: Vec<PathBuf>,
    /// Outside comments. Its NodePools may be anywhere, but it needs a role, a tag or a release.
    pub mentions_karpenter: bool,
    /// A block, and then those that override it.
    by_address: OnceLock<HashMap<String, Vec<Definition<'a>>>>,
    locals: OnceLock<HashMap<&'a Str, (&'a File, &'a Attribute)>>,
}

/// Where `word` stands in `text`, but for lines that are comments.
fn mentions<'t>(text: &'t str, word: &'t str, at_most: usize) -> impl Iterator<Item = usize> + 't {
    let all = memchr::memmem::find_iter(text.as_bytes(), word).take(at_most);
    all.filter(|at| !text[line_start(text, *at)..].trim_start().starts_with(['#', '/']))
}

/// The names that follow `var.`, found without parsing.
fn variables_used_in(text: &str) -> impl Iterator<Item = &str> {
    let is_of_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
    let starts = mentions(text, "var.", 2000).filter(move |at| !text[..*at].ends_with(is_of_name));
    starts.filter_map(move |at| text[at + "var.".len()..].split(|letter| !is_of_name(letter)).next())
}

fn is_override(file: &File) -> bool {
    let name = file.source.path().file_prefix().unwrap_or_default().to_string_lossy();
    name == "override" || name.ends_with("_override")
}

impl<'a> Module<'a> {
    pub(super) fn new(folder: &'a Path, files: &[&'a Arc<File>]) -> Self {
        let name = |file: &File| file.source.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        // OpenTofu reads `a.tofu` in the place of `a.tf`.
        let shadowed: Vec<_> = files
            .iter()
            .map(|file| name(file))
            .filter(|name| name.contains(".tofu"))
            .map(|name| name.replace(".tofu", ".tf"))
            .collect();
        let mut files: Vec<&File> =
            files.iter().map(|file| &***file).filter(|file| !shadowed.contains(&name(file))).collect();
        files.sort_by_key(|file| (is_override(file), file.source.path()));
        let callees = files.iter().flat_map(|file| Definition::all_in(file)).filter_map(Definition::callee).collect();
        let mentions_karpenter =
            files.iter().any(|file| mentions(file.source.text(), "arpenter", 100).next().is_some());
        Self { folder, files, callees, mentions_karpenter, by_address: OnceLock::new(), locals: OnceLock::new() }
    }

    /// Its blocks, but for those that only override others.
    pub(super) fn definitions(&self) -> impl Iterator<Item = Definition<'a>> {
        self.files.iter().filter(|file| !is_override(file)).flat_map(|file| Definition::all_in(file))
    }

    /// The block at an [address](Definition::address), and then those that override it. For Terragrunt, all of a kind.
    pub(super) fn find(&self, address: &str) -> &[Definition<'a>] {
        let index = self.by_address.get_or_init(|| {
            let mut index: HashMap<_, Vec<_>> = HashMap::default();
            for definition in self.files.iter().flat_map(|file| Definition::all_in(file)) {
                let is_terragrunt = definition.file.source.file().is_terragrunt();
                let address = if is_terragrunt { definition.item.word(0).into() } else { definition.address() };
                index.entry(address).or_default().push(definition);
            }
            index
        });
        index.get(address).map_or(&[], Vec::as_slice)
    }

    /// The block that declares a variable.
    pub(super) fn variable(&self, name: &str) -> Option<Definition<'a>> {
        self.find(&["var.", name].concat()).first().copied()
    }

    /// The variables that it uses and does not declare. What runs it adds their blocks, as Terragrunt's `generate` does.
    pub(super) fn undeclared_variables(&self) -> HashSet<&'a str> {
        let mut used: HashSet<_> = self.files.iter().flat_map(|file| variables_used_in(file.source.text())).collect();
        used.retain(|name| !name.is_empty() && self.variable(name).is_none());
        used
    }

    /// Why a local that is not found may be there all the same.
    pub(super) fn unreadable_locals(&self) -> Option<Stop> {
        self.find("locals").iter().find(|block| block.body().is_none()).map(|block| block.why_unreadable())
    }

    pub(super) fn local(&self, name: &str) -> Option<(&'a File, &'a Attribute)> {
        let locals = self.locals.get_or_init(|| {
            let bodies = self.find("locals").iter().filter_map(|block| Some((block.file, block.body()?)));
            bodies.flat_map(|(file, body)| body.attributes.iter().map(move |own| (&own.name, (file, own)))).collect()
        });
        locals.get(&Str::from(name)).copied()
    }
}
