//! What a name in an expression stands for: a variable, a local, a resource or a module.

use crate::syntax::text;
use std::rc::Rc;

use super::{Evaluator, Inputs};
use crate::build::terraform::convert;
use crate::build::terraform::module::Definition;
use crate::build::terraform::scope::Scope;
use crate::build::terraform::table::TableRow;
use crate::build::terraform::value::{Attempt, Kind, Stop, Type, Value};
use crate::source::{self, Source, relative, slashed};
use crate::syntax::hcl::{self, Expr, Form, Step};

const ANY_WORKSPACE: &str = "terraform.workspace: it is chosen for each run";

impl Evaluator<'_> {
    /// `name`, and what `steps` lead to from there.
    pub(super) fn reference(&mut self, name: &str, steps: &[Step], scope: &Scope) -> Attempt {
        if let Some(bound) = scope.get(name) {
            return self.follow(bound.clone(), steps, scope);
        }
        let length = if matches!(name, "data" | "resource") { 2 } else { 1 };
        let attributes = steps.iter().take(length).map_while(|step| match step {
            Step::Attribute(name) => Some(name.as_str()),
            Step::Index(index) if matches!(index.form, Form::Template(_)) => index.as_str(),
            _ => None,
        });
        let words: Vec<_> = [name].into_iter().chain(attributes).collect();
        let (address, instance) = (words.strip_prefix(&["resource"]).unwrap_or(&words).join("."), scope.instance);
        let is_terragrunt = self.current_folder(instance).is_some();
        let value = match words[..] {
            ["var", name] => self.memoised(instance, &address, |this| this.variable(instance, name, &address)),
            ["local", name] => self.local(instance, name),
            ["include", name] if is_terragrunt => self.included(instance, name)?,
            ["dependency", _] if is_terragrunt => return Err(Stop::unknown(&address, "it is known only once applied")),
            ["terraform" | "tofu", "workspace"] => match &self.given.workspace {
                Some(name) => name.as_str().into(),
                None => Stop::Unknown(ANY_WORKSPACE.into()).into(),
            },
            ["path", "root"] => ".".into(),
            ["path", "cwd"] => slashed(self.root_folder()).as_str().into(),
            ["path", "module"] => {
                let path = slashed(&relative(self.module_of(instance).folder, self.root_folder()));
                if path.is_empty() { ".".into() } else { path.as_str().into() }
            }
            ["terraform" | "tofu", _] => return Err(Stop::unknown(&address, "it is chosen for each run")),
            ["data", kind, _] if TableRow::find("data", kind).is_none() => {
                return Err(Stop::unknown(&address, "it is a data source"));
            }
            _ if words.len() > length => self.instances_of(instance, &address),
            _ => return Err(Stop::unknown(&address, "it is not defined")),
        };
        self.follow(value, &steps[length..], scope)
    }

    /// Notes the workspaces that a map is for, if `key` is the one that is not known.
    pub(super) fn note_index(&mut self, map: &Value, key: &Value) {
        if let (Kind::Unknown(reason), Ok(members)) = (&key.kind, map.members())
            && **reason == *ANY_WORKSPACE
        {
            self.workspaces.extend(members.keys().filter(|key| !text::has_hole(key)).cloned());
        }
    }

    pub(super) fn local(&mut self, instance: usize, name: &str) -> Value {
        let (module, address) = (self.module_of(instance), format!("local.{name}"));
        self.memoised(instance, &address, |this| {
            let absence = || module.unreadable_locals().unwrap_or_else(|| Stop::unknown(&address, "it is not defined"));
            let (file, local) = module.local(name).ok_or_else(absence)?;
            this.part(&local.value, &Scope::new(instance, Some(&file.source)))
        })
    }

    /// What `--var` gives. It is a string, unless the type of its variable is `any` or that of a collection.
    fn flag_value(&mut self, name: &str, wanted: Option<&Expr>) -> Option<Value> {
        let (_, text) = self.given.vars.iter().find(|(own, _)| own == name)?;
        if wanted.is_none_or(|wanted| matches!(wanted.as_str(), Some("string" | "number" | "bool"))) {
            return Some(text.as_str().into());
        }
        let file = hcl::File::new(&Source::new(source::File::piped(), format!("value = {text}\n")));
        let attribute = Definition::all_in(&file).next().and_then(|value| value.body()?.attributes.first());
        let value = attribute.map(|attribute| self.part(&attribute.value, &Scope::new(0, None)));
        Some(
            value
                .unwrap_or_else(|| Err(Stop::unknown(&format!("--var {name}"), "it is not valid HCL")))
                .unwrap_or_else(Value::from),
        )
    }

    fn variable(&mut self, instance: usize, name: &str, address: &str) -> Attempt {
        let blocks = self.module_of(instance).find(address);
        if let Some(block) = blocks.iter().find(|block| block.body().is_none()) {
            return Err(block.why_unreadable());
        }
        let setting = |key: &str| {
            let found = blocks.iter().rev().find_map(|block| Some((block.file, block.body()?.get(key)?)));
            found.map(|(file, attribute)| (&attribute.value, Scope::new(instance, Some(&file.source))))
        };
        let is_on = |key| setting(key).is_some_and(|(expr, _)| matches!(expr.form, Form::Bool(true)));
        if is_on("sensitive") || is_on("ephemeral") {
            return Err(Stop::sensitive(address));
        }
        let given = match self.instances[instance].inputs.clone() {
            _ if instance == 0
                && let Some(value) = self.flag_value(name, setting("type").map(|(wanted, _)| wanted)) =>
            {
                Some(value)
            }
            Inputs::Unknown | Inputs::Terragrunt(_) => {
                return Err(Stop::unknown(address, "nothing in the workspace calls its module"));
            }
            Inputs::Call(call) => self.argument(call, name),
            // Terragrunt hands its inputs over in the environment, which counts for less than any file.
            Inputs::Files(files) => {
                match files.into_iter().rev().flat_map(Definition::all_in).find(|value| value.item.word(0) == name) {
                    Some(value) => Some(self.given_value(value)),
                    None => self.unit_inputs().map_or(Ok(None), |inputs| inputs.get(name).map(Option::<&_>::cloned))?,
                }
            }
        };
        let takes_null = !setting("nullable").is_some_and(|(expr, _)| matches!(expr.form, Form::Bool(false)));
        let value = match (given.filter(|value| takes_null || !value.is_null()), setting("default")) {
            (Some(value), _) => value,
            (None, Some((default, scope))) => {
                if instance == 0 && matches!(default.form, Form::Bool(false)) {
                    self.switches.was_one_read = true;
                    if self.switches.are_open {
                        return Err(Stop::unknown(address, "it may be turned on"));
                    }
                }
                self.part(default, &scope)?
            }
            (None, None) => return Err(Stop::unknown(address, "it has no value")),
        };
        self.spend(value.count())?;
        let wanted = setting("type").map_or(Type::Any, |(written, scope)| self.type_of(written, &scope));
        self.dropped_taints
            .extend(convert::dropped_taints(&value, &wanted).into_iter().map(|taints| (name.into(), taints)));
        Ok(convert::convert(&value, &wanted))
    }

    /// An attribute of a file of values.
    pub(super) fn given_value(&mut self, written: Definition) -> Value {
        let attribute = written.body().and_then(|body| body.attributes.first());
        let value = attribute.map(|attribute| self.part(&attribute.value, &Scope::new(0, Some(&written.file.source))));
        value.unwrap_or_else(|| Err(written.why_unreadable())).unwrap_or_else(Value::from)
    }

    fn type_of(&mut self, written: &Expr, scope: &Scope) -> Type {
        let Form::Call { name, arguments, .. } = &written.form else {
            return match written.as_str() {
                Some("string") => Type::String,
                Some("number") => Type::Number,
                Some("bool") => Type::Bool,
                _ => Type::Any,
            };
        };
        match (name.as_str(), arguments.first().map(|inner| (inner, &inner.form))) {
            ("list", Some((item, _))) => Type::List(Rc::new(self.type_of(item, scope))),
            ("set", Some((item, _))) => Type::Set(Rc::new(self.type_of(item, scope))),
            ("map", Some((item, _))) => Type::Map(Rc::new(self.type_of(item, scope))),
            ("optional", Some((inner, _))) => self.type_of(inner, scope),
            ("tuple", Some((_, Form::List(items)))) => {
                Type::Tuple(items.iter().map(|item| self.type_of(item, scope)).collect())
            }
            ("object", Some((_, Form::Object(members)))) => {
                let attribute = |(key, written): &(Expr, Expr)| {
                    (
                        key.as_str().unwrap_or_default().into(),
                        self.type_of(written, scope),
                        self.default_of(written, scope),
                    )
                };
                Type::Object(members.iter().map(attribute).collect())
            }
            _ => Type::Any,
        }
    }

    /// `None` unless the type is `optional(…)`.
    fn default_of(&mut self, written: &Expr, scope: &Scope) -> Option<Value> {
        let Form::Call { name, arguments, .. } = &written.form else { return None };
        let default = arguments.get(1).map_or(Ok(Value::null()), |default| self.part(default, scope));
        (name == "optional").then(|| default.unwrap_or_else(Value::from))
    }
}
