//! What has been evaluated so far, and how much more may be.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;

use crate::build::terraform::library::Library;
use crate::build::terraform::module::{Definition, Module};
use crate::build::terraform::scope::Scope;
use crate::build::terraform::value::{Attempt, MAX_VALUES, Stop, Value};
use crate::kube::Str;
use crate::source::{Location, Source};
use crate::syntax::hcl::File;

/// For one instance of a root module. A step is one expression, or one value that a function goes through.
const MAX_STEPS: usize = 5_000_000;
/// How deep expressions and references may nest between them.
const MAX_DEPTH: usize = 160;
/// How deep one value may nest.
const MAX_NESTING: usize = 50;

pub(crate) struct Evaluator<'a> {
    pub library: &'a Library<'a>,
    /// The other files that it may read.
    pub(super) files: Rc<dyn References + 'a>,
    pub(super) instances: Vec<Instance<'a>>,
    pub(super) objects: Vec<Object<'a>>,
    /// The taints that the type of a variable had no attribute for, each with that variable's name.
    pub dropped_taints: Vec<(Str, Value)>,
    /// Where a manifest or a layer of values stops being YAML, and why.
    pub broken_yaml: Vec<(Location, String)>,
    pub switches: Switches,
    pub given: Given<'a>,
    /// The keys of the maps that `terraform.workspace` has indexed while it was not known.
    pub workspaces: BTreeSet<Str>,
    steps: usize,
    depth: usize,
}

/// What a run of the root module has besides its files of values.
#[derive(Clone, Default)]
pub(crate) struct Given<'a> {
    /// `--var` and `vars:`.
    pub vars: Vec<(String, String)>,
    pub workspace: Option<Str>,
    /// The one of `vars` that is only assumed.
    pub assumed: Option<&'static str>,
    /// The file of Terragrunt that runs it.
    pub unit: Option<&'a Module<'a>>,
}

/// The files that `file()` and its like may read.
pub(crate) trait References {
    fn read(&self, path: &Path) -> Option<Source>;

    /// Whether the workspace has anything there, even if it may not be read.
    fn exists(&self, path: &Path) -> bool;

    /// The top of the git work tree that holds `path`.
    fn top_of(&self, path: &Path) -> Option<PathBuf>;
    /// The files at most `depth` levels below `folder`. `None` if that may not be read.
    fn files_below(&self, folder: &Path, depth: usize) -> Option<Vec<PathBuf>>;
}

/// A switch is a variable of the root module that is given no value, and is `false` by default.
#[derive(Default)]
pub(crate) struct Switches {
    /// They are taken to be unknown, which shows what they would turn on.
    pub are_open: bool,
    pub was_one_read: bool,
}

/// A module with the values of its variables.
pub(super) struct Instance<'a> {
    pub module: &'a Module<'a>,
    pub inputs: Inputs<'a>,
    /// By address. `None` while it is being evaluated.
    pub memo: HashMap<String, Option<Value>>,
}

/// Where the values of variables come from.
#[derive(Clone)]
pub(crate) enum Inputs<'a> {
    /// The last of these that has one, or else the default.
    Files(Vec<&'a File>),
    /// A call that is not in the scope.
    Unknown,
    /// The call that is the object of this number.
    Call(usize),
    /// A file of Terragrunt has none. It is evaluated for this folder.
    Terragrunt(&'a Path),
}

/// One instance of a resource, a data source or a module call.
pub(super) struct Object<'a> {
    /// Its block, and then those that override it.
    pub definitions: &'a [Definition<'a>],
    /// With `each` or `count`.
    pub scope: Scope,
    /// The instance of the local module that it calls, once there is one.
    pub callee: Option<usize>,
    /// The arguments that have been evaluated.
    pub arguments: HashMap<Str, Value>,
    /// For a unit of Terragrunt, all its arguments.
    pub inputs: Option<Value>,
}

impl<'a> Evaluator<'a> {
    /// The root module is instance 0.
    pub(crate) fn new(
        library: &'a Library<'a>,
        files: Rc<dyn References + 'a>,
        module: &'a Module<'a>,
        inputs: Inputs<'a>,
    ) -> Self {
        let instances = vec![Instance { module, inputs, memo: HashMap::default() }];
        Self {
            library,
            files,
            instances,
            objects: Vec::new(),
            dropped_taints: Vec::new(),
            broken_yaml: Vec::new(),
            switches: Switches::default(),
            given: Given::default(),
            workspaces: BTreeSet::new(),
            steps: 0,
            depth: 0,
        }
    }

    pub(crate) fn with(self, given: Given<'a>) -> Self {
        Self { given, ..self }
    }

    pub(crate) fn module_of(&self, instance: usize) -> &'a Module<'a> {
        self.instances[instance].module
    }

    pub(super) fn root_folder(&self) -> &'a Path {
        self.module_of(0).folder
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.steps > MAX_STEPS
    }

    pub(crate) fn spend(&mut self, steps: usize) -> Attempt<()> {
        self.steps += steps;
        if self.is_spent() { Err(Stop::past_limit(&format!("{MAX_STEPS} steps"))) } else { Ok(()) }
    }

    /// Does `work` one level deeper, and refuses a result that is too large.
    pub(crate) fn deeper(&mut self, work: impl FnOnce(&mut Self) -> Attempt) -> Attempt {
        self.spend(1)?;
        if self.depth >= MAX_DEPTH {
            return Err(Stop::past_limit(&format!("{MAX_DEPTH} levels of expressions and references")));
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        match result? {
            value if value.count() > MAX_VALUES => Err(Stop::too_large()),
            value if value.depth() > MAX_NESTING => Err(Stop::past_limit(&format!("{MAX_NESTING} levels in a value"))),
            value => Ok(value),
        }
    }

    /// What has this address in an instance. It is evaluated once, and what fails in it is unknown to its users.
    pub(super) fn memoised(
        &mut self,
        instance: usize,
        address: &str,
        work: impl FnOnce(&mut Self) -> Attempt,
    ) -> Value {
        match self.instances[instance].memo.get(address) {
            Some(Some(known)) => return known.clone(),
            Some(None) => return Stop::unknown(address, "it depends on itself").into(),
            None => self.instances[instance].memo.insert(address.into(), None),
        };
        let value = work(self).unwrap_or_else(Value::from);
        self.instances[instance].memo.insert(address.into(), Some(value.clone()));
        value
    }
}
