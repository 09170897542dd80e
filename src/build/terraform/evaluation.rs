//! The builds of Terraform: one for each instance of each root module of a scope.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::environments;
use super::eval::{Inputs, References};
use super::library::Library;
use super::readers::ModuleCode;
use super::remote::{self, ModuleFinder};
use super::roots::{self, Root};
use super::stream::{self, Written};
use super::table::TableRow;
use super::units::{self, Unit};
use super::value::PAST_LIMIT;
use crate::build::{Build, BuildScope, Environment, Fidelity, Issue, Note, Output, Tool};
use crate::extract::{self, Declared, Facts};
use crate::source::{Arrival, Failure, File, FileKind, Source, Span, shown};
use crate::syntax::hcl;
use crate::syntax::text::Text;

const MAX_WORKSPACES: usize = 100;

impl References for BuildScope<'_> {
    fn read(&self, path: &Path) -> Option<Source> {
        self.read(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.holds(path) || self.all.repositories.holding(path).is_some() && self.files.exists(path)
    }

    fn top_of(&self, path: &Path) -> Option<PathBuf> {
        self.files.work_tree(path).map(Path::to_owned)
    }

    fn files_below(&self, folder: &Path, depth: usize) -> Option<Vec<PathBuf>> {
        let below = self.holds(folder).then(|| self.files.descendants(folder, depth, |inner| self.holds(inner)))?;
        Some(below.into_iter().map(|(path, _)| path).filter(|path| self.kind(path) == Some(FileKind::File)).collect())
    }
}

pub(crate) fn builds(scope: &BuildScope) -> Vec<Arc<Build>> {
    let files: Vec<&Facts> =
        scope.all.facts.iter().filter(|facts| facts.hcl.is_some()).map(|facts| &***facts).collect();
    if files.is_empty() {
        return Vec::new();
    }
    let texts = files.iter().map(|facts| facts.source.clone()).collect();
    let evaluate = |scope: &BuildScope| match var_files(&files, scope) {
        Ok(chosen) => load_and_evaluate(&files, &chosen, scope).into(),
        Err(failure) => {
            scope.note(Note::Failed(failure));
            Arc::default()
        }
    };
    scope.cached(&scope.all.caches.builds, (Path::new(""), "terraform"), (texts, ()), evaluate).to_vec()
}

/// The files of `--var-file`.
fn var_files(files: &[&Facts], scope: &BuildScope) -> Result<Vec<Arc<hcl::File>>, Failure> {
    let mut seen = HashSet::default();
    let read = |path: &PathBuf| {
        if let Some(known) = scope.walked(path).and_then(|walked| walked.facts?.hcl.clone()) {
            return Ok(known);
        }
        let source = scope.files.open(path)?;
        Ok(Arc::new(if source.file().is_json() { hcl::File::of_json(&source, true) } else { hcl::File::new(&source) }))
    };
    files.iter().flat_map(|facts| &facts.settings.var_files).filter(|path| seen.insert(*path)).map(read).collect()
}

/// Finds the remote modules that are at hand, and the units of Terragrunt.
fn load_and_evaluate(files: &[&Facts], chosen: &[Arc<hcl::File>], scope: &BuildScope) -> Vec<Arc<Build>> {
    let units = {
        let is_for_terragrunt =
            |facts: &&Facts| facts.source.file().is_terragrunt() || facts.source.file().holds_variables();
        let library = Library::new(&Vec::from_iter(files.iter().copied().filter(is_for_terragrunt)));
        let references: Rc<dyn References> = Rc::new(scope.clone());
        units::find(&library, &references)
    };
    let installed = remote::installed_modules(files, scope);
    let fetched = remote::files_of(&installed, scope);
    let mut library = Library::new(&Vec::from_iter(files.iter().copied().chain(fetched.iter().map(Arc::as_ref))));
    let calls = library.remote_calls();
    let of_units: Vec<_> = units.iter().flat_map(Unit::remote_calls).collect();
    let finder = ModuleFinder::new(calls.iter().chain(&of_units), &installed, scope);
    calls.iter().for_each(|call| library.link(call, finder.candidates(call)));
    let units: Vec<_> = units.iter().map(|unit| (unit, unit.module(&library, &finder))).collect();
    let of_interest = roots::of_interest(&library);
    let chosen: Vec<_> = chosen.iter().map(Arc::as_ref).collect();
    let mut roots = roots::find(&library, &of_interest, &chosen, &scope.all.repositories);
    let references: Rc<dyn References> = Rc::new(scope.clone());
    roots::add_units(&mut roots, &units, &library, &of_interest, (&references, &scope.all.repositories));
    environments::give_vars(&mut roots, &library, scope);
    evaluate(roots, &library, &of_interest, scope)
}

fn evaluate<'a, 's: 'a>(
    mut roots: Vec<Root<'a>>,
    library: &'a Library<'a>,
    of_interest: &HashSet<&'a Path>,
    scope: &BuildScope<'s>,
) -> Vec<Arc<Build>> {
    for root in roots.iter_mut().filter(|root| root.variant.is_none()) {
        let is_automatic = |name: &String| name == "terraform.tfvars" || name.ends_with(".auto.tfvars");
        let is_read =
            |name: &String| library.values.iter().any(|file| file.source.path() == root.module.folder.join(name));
        // Terraform would read it, so no default is sure.
        if let Some(name) =
            scope.names_in(root.module.folder).into_iter().find(|name| is_automatic(name) && !is_read(name))
        {
            scope.note(Note::Unknown(
                root.module.files[0].source.start(),
                format!("its variables are not known: {name} is ignored or excluded"),
            ));
            (root.inputs, root.has_hidden_values) = (Inputs::Unknown, true);
        }
    }
    let declares_cluster =
        |definition| TableRow::of(definition).is_some_and(|row| row.yields().any(|list| list.name == "clusters"));
    let mut with_karpenter = library
        .modules
        .values()
        .filter(|module| module.mentions_karpenter && !module.definitions().any(declares_cluster));
    let has_loose_karpenter = with_karpenter.next().is_some()
        || roots.iter().all(|root| root.row.is_none() || !root.module.mentions_karpenter)
            && library.configurations.values().any(|module| module.mentions_karpenter);
    let of_root = |root: &Root<'a>| {
        let code = ModuleCode::of(root.module, library);
        let values = if let Inputs::Files(files) = &root.inputs { &files[..] } else { &[] };
        // Any file of Terragrunt may read any other, and any file of values.
        let of_unit = library
            .configurations
            .values()
            .map(|module| module.files[0])
            .chain(library.values.iter().copied())
            .filter(|_| root.given.unit.is_some());
        let texts =
            code.files().chain(values.iter().copied().chain(of_unit).map(|file| &file.source)).cloned().collect();
        let key = (root.module.folder, (root.variant.map(|file| file.source.path()), root.is_left_out));
        let more = (
            has_loose_karpenter,
            (matches!(root.inputs, Inputs::Unknown), root.has_hidden_values),
            &root.environment,
            &root.given.vars,
        );
        scope.cached(&scope.all.caches.builds, key, (texts, more), |scope| {
            let write = |root: &Root<'a>| {
                stream::write(root, library, Rc::new(scope.clone()), of_interest, has_loose_karpenter)
            };
            let first = write(root);
            let assuming = root.assuming_environment(&first);
            let (first, root) = assuming.as_ref().map_or((first, root), |root| (write(root), root));
            let instances = root.in_workspaces(first.workspaces.clone());
            if instances.len() > MAX_WORKSPACES {
                scope.note_limit(root.module.folder, &format!("{MAX_WORKSPACES} workspaces"));
            } else if !instances.is_empty() {
                return instances
                    .iter()
                    .map(|root| Arc::new(build_of(write(root), root, code.clone(), scope)))
                    .collect();
            }
            [Arc::new(build_of(first, root, code, scope))].into()
        })
    };
    let (mut builds, mut seen) = (Vec::new(), HashMap::default());
    for (root, instances) in roots.iter().zip(roots.par_iter().map(of_root).collect::<Vec<_>>()) {
        for build in instances.iter() {
            // A file of values that changes nothing makes no other cluster than the defaults do.
            let has_say = root
                .variant
                .is_some_and(|file| build.outputs.iter().any(|output| output.texts().contains(&file.source)));
            let texts: Vec<_> = build.outputs.iter().map(|output| output.facts.source.text().to_owned()).collect();
            let key = (root.module.folder, texts);
            let (is_first, is_like_defaults) =
                (!seen.contains_key(&key), *seen.entry(key).or_insert(root.variant.is_none()));
            let is_environment = root.given.unit.is_some()
                || !is_like_defaults && build.applied().any(|output| output.facts.has_pools());
            if is_first || is_environment || has_say || instances.len() > 1 || !build.issues.is_empty() {
                builds.push(build.clone());
            }
        }
    }
    builds
}

fn build_of(
    Written { active, dormant, unknown, broken_yaml, .. }: Written,
    root: &Root,
    code: ModuleCode,
    scope: &BuildScope,
) -> Build {
    let reasons = unknown
        .iter()
        .map(|(_, reason)| reason.as_str())
        .chain([active.raw()])
        .filter(|text| text.contains(PAST_LIMIT));
    let limits =
        reasons.flat_map(|text| text.split(PAST_LIMIT).skip(1)).filter_map(|rest| rest.split(['}', '\n']).next());
    BTreeSet::from_iter(limits).into_iter().for_each(|limit| scope.note_limit(root.module.folder, limit));
    unknown.into_iter().for_each(|(place, reason)| scope.note(Note::Unknown(place, reason)));

    let first_file = root.home();
    let read = |text: Text| {
        let facts = (!text.raw().is_empty())
            .then(|| extract::read(&source_of(text, root), &scope.settings(first_file.path())))?;
        for unread in &facts.unread {
            let reason = "a manifest could not be read once it was evaluated".into();
            scope.note(Note::Unknown(facts.source.at(unread.span).origin(), reason));
        }
        Some(Output::new(facts, Fidelity::Evaluated))
    };
    let (mut active, mut dormant) = (read(active), read(dormant));
    // A module that is called from elsewhere says little without its arguments, unless it has taints of its own.
    for output in active.iter_mut().filter(|_| matches!(root.inputs, Inputs::Unknown)) {
        output.is_applied = root.has_hidden_values && !output.facts.has_pools()
            || output.facts.declared().filter_map(Declared::node).any(|pool| !pool.node.taints.is_empty());
    }
    dormant.iter_mut().for_each(|output| output.is_applied = false);

    let mut environment = Environment::of(active.as_ref().map_or(first_file, |output| &output.facts.source));
    environment.folder = Some(root.module.folder.to_owned());
    environment.is_left_out = root.is_left_out;
    environment.paths = root
        .given
        .unit
        .is_none()
        .then_some(root.module.folder)
        .into_iter()
        .chain(root.variant.map(|file| file.source.path()))
        .map(Path::to_owned)
        .collect();
    let mut build =
        Build::new(Tool::Terraform, root.variant.map_or(first_file, |file| &file.source).start(), environment);
    (build.outputs, build.map.terraform) = (active.into_iter().chain(dormant).collect(), Some(code));

    let filled_in: Vec<_> =
        build.applied().flat_map(Output::texts).filter(|file| !file.file().is_terraform()).cloned().collect();
    let objects = filled_in.iter().filter_map(|file| scope.walked(file.path())?.facts).flat_map(|facts| &facts.objects);
    build.consumes = objects.map(|object| object.place()).collect();
    build.fills_in = filled_in.iter().map(|file| file.at(Span::new(0, file.text().len()))).collect();
    // A file of YAML speaks for itself.
    let broken = broken_yaml
        .into_iter()
        .filter(|(place, _)| place.source.file().is_terraform() || place.source.file().is_template());
    build.issues = broken.map(|(place, cause)| Issue::BrokenYaml(place, cause)).collect();
    build
}

/// It has the path of its [home](Root::home), and is shown as its file of values, its unit or else its folder.
fn source_of(text: Text, root: &Root) -> Source {
    let shown = root.variant.map_or(shown(root.module.folder), |file| &file.source.file().shown).to_owned();
    let (path, (text, origins)) = (root.home().path().to_owned(), text.into_parts());
    let environment = root.environment.as_deref().map(Arc::from);
    Source::computed(File { shown, path, arrival: Arrival::Evaluated, in_templates: false, environment }, text, origins)
}
