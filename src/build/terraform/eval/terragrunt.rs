//! The files of Terragrunt: their `locals`, `include` and `inputs`, and the functions that find files. What only a run
//! could tell, such as the outputs of a `dependency`, is unknown.

use std::path::{Path, PathBuf};

use super::state::{Evaluator, Inputs, Instance, Object};
use crate::build::terraform::functions;
use crate::build::terraform::module::{Definition, Module};
use crate::build::terraform::scope::Scope;
use crate::build::terraform::value::{Attempt, Kind, Member, Members, Stop, Value};
use crate::source::{absolute, relative, slashed};
use crate::syntax::hcl::{Attribute, Expr, Form, Part};

/// A file that another includes.
struct Include<'a> {
    block: Definition<'a>,
    instance: Attempt<usize>,
}

impl<'a> Evaluator<'a> {
    /// The instance of a file that is evaluated for the folder `current`, which is its own unless it is included.
    fn configuration(&mut self, module: &'a Module<'a>, current: &'a Path) -> usize {
        let is_it = |one: &Instance<'a>| {
            std::ptr::eq(one.module, module) && matches!(one.inputs, Inputs::Terragrunt(own) if own == current)
        };
        self.instances.iter().position(is_it).unwrap_or_else(|| {
            self.instances.push(Instance { module, inputs: Inputs::Terragrunt(current), memo: Default::default() });
            self.instances.len() - 1
        })
    }

    fn configuration_at(&mut self, path: &Path, current: Option<&'a Path>) -> Attempt<usize> {
        self.spend(10 * self.instances.len())?;
        let all = &self.library.configurations;
        let module = all.get(path).or_else(|| all.get(path.join("terragrunt.hcl").as_path()));
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let module = module.ok_or_else(|| Stop::unknown(&name, "it is no file of the workspace"))?;
        Ok(self.configuration(module, current.unwrap_or(module.folder)))
    }

    /// Set if `instance` is a file of Terragrunt.
    pub(super) fn current_folder(&self, instance: usize) -> Option<&'a Path> {
        if let Inputs::Terragrunt(folder) = self.instances[instance].inputs { Some(folder) } else { None }
    }

    fn unit(&mut self) -> Option<usize> {
        self.given.unit.map(|unit| self.configuration(unit, unit.folder))
    }

    fn setting(&mut self, instance: usize, block: Definition, name: &str) -> Option<Value> {
        let Some(body) = block.body() else { return Some(block.why_unreadable().into()) };
        Some(
            self.part(&body.get(name)?.value, &Scope::new(instance, Some(&block.file.source)))
                .unwrap_or_else(Value::from),
        )
    }

    fn includes(&mut self, instance: usize) -> Vec<Include<'a>> {
        let module = self.module_of(instance);
        let include = |(at, &block): (usize, &Definition<'a>)| {
            let path = self.memoised(instance, &format!("include {at}"), |this| {
                this.setting(instance, block, "path").ok_or(Stop::Error("an `include` has no path"))
            });
            let current = self.current_folder(instance);
            Include {
                block,
                instance: path
                    .string()
                    .and_then(|path| self.configuration_at(&absolute(&module.folder.join(&*path)), current)),
            }
        };
        module.find("include").iter().enumerate().map(include).collect()
    }

    /// The instance of its unit, and then those of the files that are merged into that, the last one first.
    fn unit_layers(&mut self) -> Vec<usize> {
        let Some(unit) = self.unit() else { return Vec::new() };
        let merged = self.includes(unit).into_iter().filter(|include| strategy(include.block) != Some("no_merge"));
        [unit].into_iter().chain(merged.rev().filter_map(|include| include.instance.ok())).collect()
    }

    /// The paths of the files that its unit is made of, its own first.
    pub(crate) fn unit_files(&mut self) -> Vec<&'a Path> {
        self.unit_layers().into_iter().map(|layer| self.module_of(layer).files[0].source.path()).collect()
    }

    /// The `terraform.source` of its unit; several, if that depends on what is not known. `None` if it has none.
    pub(crate) fn unit_sources(&mut self) -> Option<Vec<String>> {
        let (layer, block, source) = self.unit_layers().into_iter().find_map(|layer| {
            let written = |block: &Definition<'a>| Some((layer, *block, block.body()?.get("source")?));
            self.module_of(layer).find("terraform").iter().find_map(written)
        })?;
        Some(self.choices(&source.value, &Scope::new(layer, Some(&block.file.source))))
    }

    fn choices(&mut self, expr: &Expr, scope: &Scope) -> Vec<String> {
        match &expr.form {
            Form::Template(parts) if let [Part::Value(only)] = &parts[..] => self.choices(only, scope),
            Form::Conditional(parts) if self.condition(&parts[0], scope).is_err() => {
                [self.choices(&parts[1], scope), self.choices(&parts[2], scope)].concat()
            }
            _ => {
                self.evaluate(expr, scope).and_then(|source| Ok(source.text()?.raw().to_owned())).into_iter().collect()
            }
        }
    }

    /// The files of values that the `extra_arguments` of its unit name, in their order.
    pub(crate) fn unit_var_files(&mut self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for layer in self.unit_layers().into_iter().rev() {
            for block in self.module_of(layer).find("terraform") {
                let extras = block
                    .body()
                    .into_iter()
                    .flat_map(|body| &body.blocks)
                    .filter(|inner| inner.kind == "extra_arguments");
                let is_of_files = |own: &&Attribute| own.name.ends_with("_var_files") || own.name == "arguments";
                for list in extras.flat_map(|extra| &extra.body.attributes).filter(is_of_files) {
                    let names = self
                        .evaluate(&list.value, &Scope::new(layer, Some(&block.file.source)))
                        .unwrap_or_else(Value::from);
                    let names = names.children().into_iter().filter_map(|name| name.string().ok());
                    let folder = self.current_folder(layer).unwrap_or(Path::new(""));
                    paths.extend(names.map(|name| absolute(&folder.join(name.trim_start_matches("-var-file=")))));
                }
            }
        }
        paths
    }

    /// `None` if no unit of Terragrunt runs its root module.
    pub(crate) fn unit_inputs(&mut self) -> Option<Value> {
        self.unit().map(|unit| self.inputs(unit))
    }

    /// Its unit as the call of a module that only the table knows. It starts at the first of `head`.
    pub(crate) fn unit_call(&mut self, head: &'a [Definition<'a>]) -> usize {
        let inputs = self.unit_inputs();
        self.objects.push(Object {
            definitions: head,
            scope: Scope::new(0, None),
            callee: None,
            arguments: Default::default(),
            inputs,
        });
        self.objects.len() - 1
    }

    /// Those of a file, over those of the files that it includes.
    fn inputs(&mut self, instance: usize) -> Value {
        self.memoised(instance, "inputs", |this| {
            let own = this
                .module_of(instance)
                .find("inputs")
                .first()
                .and_then(|block| this.setting(instance, *block, "inputs"));
            let mut inputs = own.unwrap_or_else(|| Members::new().into());
            for Include { block, instance } in this.includes(instance).into_iter().rev() {
                let below = instance
                    .and_then(|included| this.deeper(|this| Ok(this.inputs(included))))
                    .unwrap_or_else(Value::from);
                this.spend(below.count() + inputs.count())?;
                inputs = match strategy(block) {
                    Some("no_merge") => inputs,
                    Some("deep") => merged_deeply(&below, &inputs)?,
                    _ => functions::call("merge", &[below, inputs])?,
                };
            }
            Ok(inputs)
        })
    }

    /// A file as `include` exposes it, and as `read_terragrunt_config` gives it. Its other parts are unknown.
    fn exposed(&mut self, instance: usize) -> Value {
        self.memoised(instance, "exposed", |this| {
            let blocks = this.module_of(instance).find("locals").iter().filter_map(|block| block.body());
            let names = blocks.flat_map(|body| &body.attributes).map(|local| &local.name);
            let locals: Members = names.map(|name| (name.clone(), this.local(instance, name).into())).collect();
            let others = Value::any_member(&"a part of a Terragrunt file: it is not evaluated".into());
            Ok(Members::from([
                ("locals".into(), Value::from(locals).into()),
                ("inputs".into(), this.inputs(instance).into()),
                others,
            ])
            .into())
        })
    }

    /// What `include.NAME` is in a file of Terragrunt. A block without a label has no such step.
    pub(super) fn included(&mut self, instance: usize, name: &str) -> Attempt {
        let includes = self.includes(instance);
        let include = includes.into_iter().find(|include| [name, ""].contains(&include.block.item.word(1)));
        let Include { block, instance } =
            include.ok_or_else(|| Stop::unknown(&format!("include.{name}"), "it is not defined"))?;
        let whole = self.exposed(instance?);
        if block.item.word(1).is_empty() {
            Ok(whole.get(name)?.cloned().unwrap_or_else(Value::null))
        } else {
            Ok(whole)
        }
    }

    /// `None` if it is no function of Terragrunt, or is called from Terraform.
    pub(super) fn call_of_terragrunt(&mut self, name: &str, arguments: &[Value], scope: &Scope) -> Option<Attempt> {
        let (current, own) = (self.current_folder(scope.instance)?, self.module_of(scope.instance).folder);
        let text =
            |path: &Path| Value::from(if path.as_os_str().is_empty() { ".".into() } else { slashed(path) }.as_str());
        let top =
            || self.files.top_of(current).ok_or_else(|| Stop::unknown(&format!("{name}()"), "it is in no work tree"));
        Some(match (name, arguments) {
            ("get_terragrunt_dir", []) => Ok(text(current)),
            ("get_original_terragrunt_dir", []) => Ok(text(self.given.unit.map_or(current, |unit| unit.folder))),
            ("get_repo_root", []) => top().map(|top| text(&top)),
            ("get_path_to_repo_root", []) => top().map(|top| text(&relative(&top, current))),
            ("get_path_from_repo_root", []) => top().map(|top| text(&relative(current, &top))),
            ("get_parent_terragrunt_dir" | "path_relative_to_include" | "path_relative_from_include", _) => {
                let parent =
                    if own == current { self.parent_folder(scope.instance, arguments.first()) } else { Ok(own) };
                parent.map(|parent| match name {
                    "path_relative_to_include" => text(&relative(current, parent)),
                    "path_relative_from_include" => text(&relative(parent, current)),
                    _ => text(parent),
                })
            }
            ("find_in_parent_folders", _) => self.find_above(current, arguments),
            ("read_terragrunt_config", [path, default @ ..]) => path.string().and_then(|path| {
                let path = absolute(&current.join(&*path));
                match default.first().filter(|_| !self.files.exists(&path)) {
                    Some(default) => Ok(default.clone()),
                    None => self.configuration_at(&path, None).map(|instance| self.exposed(instance)),
                }
            }),
            ("read_tfvars_file", [path]) => {
                path.string().and_then(|name| self.values_at(&absolute(&current.join(&*name)), &name))
            }
            // Like that of a variable, its default is taken to hold.
            ("get_env", [_, default]) => Ok(default.clone()),
            _ => return None,
        })
    }

    /// That of the file which `instance` includes under `label`, or first; or else its own.
    fn parent_folder(&mut self, instance: usize, label: Option<&Value>) -> Attempt<&'a Path> {
        let label = label.map(Value::string).transpose()?;
        let include = self
            .includes(instance)
            .into_iter()
            .find(|include| label.as_ref().is_none_or(|label| label == include.block.item.word(1)));
        Ok(self.module_of(include.map_or(Ok(instance), |include| include.instance)?).folder)
    }

    /// The search starts above `current`, and ends at the top of the repository.
    fn find_above(&mut self, current: &Path, arguments: &[Value]) -> Attempt {
        self.spend(1000)?;
        let name = arguments.first().map_or(Ok("terragrunt.hcl".into()), Value::string)?;
        let mut paths = current.ancestors().skip(1).map(|above| absolute(&above.join(&*name)));
        let found = paths.find(|path| self.files.exists(path)).map(|path| Value::from(slashed(&path).as_str()));
        found.or_else(|| arguments.get(1).cloned()).ok_or(Stop::Error("no folder above has the file"))
    }

    /// A file of values as JSON.
    fn values_at(&mut self, path: &Path, name: &str) -> Attempt {
        let file = self.library.values.iter().find(|file| file.source.path() == path);
        let file = file.ok_or_else(|| Stop::unknown(name, "it is no file of the workspace"))?;
        let values: Members =
            Definition::all_in(file).map(|value| (value.item.word(0).into(), self.given_value(value).into())).collect();
        functions::call("jsonencode", &[values.into()])
    }
}

fn strategy(include: Definition<'_>) -> Option<&str> {
    include.body()?.get("merge_strategy")?.value.as_str()
}

/// Maps merge at any depth, and lists are joined.
fn merged_deeply(below: &Value, over: &Value) -> Attempt {
    match (&below.kind, &over.kind) {
        (Kind::List(_), Kind::List(_)) => functions::call("concat", &[below.clone(), over.clone()]),
        (Kind::Map(old), Kind::Map(new)) => {
            let mut members = functions::call("merge", &[below.clone(), over.clone()])?.members()?.clone();
            for (key, Member { value, .. }) in &mut members {
                if let Some((old, new)) = old.get(key).zip(new.get(key)).filter(|_| value.known().is_ok()) {
                    *value = merged_deeply(&old.value, &new.value)?;
                }
            }
            Ok(over.replaced(members))
        }
        (Kind::Unknown(_), Kind::Map(_)) => functions::call("merge", &[below.clone(), over.clone()]),
        (Kind::Unknown(_), Kind::List(_)) => functions::call("concat", &[below.clone(), over.clone()]),
        _ => Ok(over.clone()),
    }
}
