//! What a name in an expression stands for: a variable, a local, a resource or a module.

use super::{Evaluator, Inputs};
use crate::build::terraform::convert::{self, Type};
use crate::build::terraform::module::Definition;
use crate::build::terraform::scope::Scope;
use crate::build::terraform::table::TableRow;
use crate::build::terraform::value::{Attempt, Stop, Value};
use crate::source::{relative, slashed};
use crate::syntax::hcl::{Expr, Form, Step};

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
        let value = match words[..] {
            ["var", name] => self.memoised(instance, &address, |this| this.variable(instance, name, &address)),
            ["local", name] => self.memoised(instance, &address, |this| this.local(instance, name, &address)),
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

    fn local(&mut self, instance: usize, name: &str, address: &str) -> Attempt {
        let module = self.module_of(instance);
        let absence = || module.unreadable_locals().unwrap_or_else(|| Stop::unknown(address, "it is not defined"));
        let (file, local) = module.local(name).ok_or_else(absence)?;
        self.part(&local.value, &Scope::new(instance, Some(&file.source)))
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
            Inputs::Unknown => return Err(Stop::unknown(address, "nothing in the scope calls its module")),
            Inputs::Call(call) => self.argument(call, name),
            Inputs::Files(files) => {
                let mut all = files.into_iter().rev().flat_map(Definition::all_in);
                all.find(|value| value.item.word(0) == name).map(|value| self.given_value(value))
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
    fn given_value(&mut self, written: Definition) -> Value {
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
            ("list", Some((item, _))) => Type::List(Box::new(self.type_of(item, scope))),
            ("set", Some((item, _))) => Type::Set(Box::new(self.type_of(item, scope))),
            ("map", Some((item, _))) => Type::Map(Box::new(self.type_of(item, scope))),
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
