//! Calls of functions.

use super::Evaluator;
use crate::build::terraform::scope::Scope;
use crate::build::terraform::table::{TableRow, mentions_placement};
use crate::build::terraform::value::{Attempt, Kind, Stop, Value};
use crate::build::terraform::{decode, functions};
use crate::syntax::hcl::Expr;
use crate::syntax::text;

impl Evaluator<'_> {
    pub(super) fn call(&mut self, name: &str, written: &[Expr], expands_last: bool, scope: &Scope) -> Attempt {
        match (name, written) {
            ("try", _) => return self.first_that_works(written, scope),
            ("can", [only]) => return self.can(only, scope),
            // A checksum often takes in all that a module has, and nothing that matters here can be told from it.
            ("md5" | "sha1" | "sha256" | "sha512" | "base64sha256" | "base64sha512", _) => {
                return Err(functions::not_evaluated(name));
            }
            _ => {}
        }
        let mut arguments = written.iter().map(|expr| self.part(expr, scope)).collect::<Attempt<Vec<_>>>()?;
        if expands_last && let Some(last) = arguments.pop() {
            arguments.extend_from_slice(if name == "merge" || name == "concat" {
                last.items()?
            } else {
                last.sure_items()?
            });
        }
        self.spend(arguments.iter().map(Value::count).sum())?;
        if let ("lookup", [map, key, ..]) = (name, &arguments[..]) {
            self.note_index(map, key);
        }
        let of_language = if scope.is_table() {
            self.call_of_table(name, &arguments, scope)
        } else {
            self.call_of_terragrunt(name, &arguments, scope)
        };
        let value = of_language
            .or_else(|| self.call_on_files(name, &arguments, scope))
            .unwrap_or_else(|| functions::call(name, &arguments))?;
        self.spend(value.count())?;
        Ok(value)
    }

    fn first_that_works(&mut self, choices: &[Expr], scope: &Scope) -> Attempt {
        let scope = scope.trying();
        let mut results = choices.iter().map(|choice| self.evaluate(choice, &scope));
        results
            .find(|result| !matches!(result, Err(Stop::Error(_))))
            .unwrap_or(Err(Stop::Error("no choice of `try` works")))
    }

    fn can(&mut self, expr: &Expr, scope: &Scope) -> Attempt {
        match self.evaluate(expr, &scope.trying()) {
            Err(Stop::Error(_)) => Ok(false.into()),
            result => result?.known().map(|_| true.into()),
        }
    }

    /// The functions that only the table has, and those that it defines.
    fn call_of_table(&mut self, name: &str, arguments: &[Value], scope: &Scope) -> Option<Attempt> {
        if let ("mentioning_placement", [Value { kind: Kind::Object(object), .. }]) = (name, arguments) {
            return Some(Ok(self.arguments(*object, mentions_placement)));
        }
        if let ("ignores_changes", [Value { kind: Kind::Object(object), .. }, argument]) = (name, arguments) {
            let (argument, definitions) = (argument.string().ok()?, self.objects[*object].definitions);
            let lists = definitions.iter().flat_map(|definition| definition.text().split("ignore_changes").skip(1));
            let mut lists = lists.map(|rest| rest.trim_start_matches([' ', '\t', '=']));
            let covers = |list: &str| {
                list.starts_with("all") || list.split('}').next().is_some_and(|list| list.contains(&*argument))
            };
            return Some(Ok(lists.any(covers).into()));
        }
        let Some(row) = TableRow::find("function", name) else {
            let result = functions::call_of_table(name, arguments)?;
            self.note_broken_yaml(&result, arguments);
            return Some(result);
        };
        let parameters = row.body().get("parameters").map(|names| self.evaluate(&names.value, scope))?;
        let mut scope = scope.clone();
        for (name, value) in parameters.ok()?.items().ok()?.iter().zip(arguments) {
            scope = scope.with(&name.string().ok()?, value.clone());
        }
        let scope = self.with_locals(row, &scope);
        Some(self.evaluate(&row.body().get("result")?.value, &scope))
    }

    /// If `result` says that one of `arguments` is no YAML, finds out where.
    pub(crate) fn note_broken_yaml(&mut self, result: &Attempt, arguments: &[Value]) {
        let reason = match result {
            Ok(values) => values.members().ok().and_then(|members| text::reason_of(members.keys().next_back()?)),
            Err(stop) => Some(stop.clone().reason()),
        };
        if reason.is_some_and(|reason| reason.contains(decode::NO_YAML)) {
            let texts = functions::all(arguments).into_iter().filter_map(|value| Some(value.text().ok()?.into_owned()));
            self.broken_yaml
                .extend(texts.filter(|text| mentions_placement(text.raw())).filter_map(|text| decode::fault(&text)));
        }
    }

    /// `scope` with the `locals` of a row, each of which sees those before it.
    pub(crate) fn with_locals(&mut self, row: TableRow, scope: &Scope) -> Scope {
        row.section("locals").fold(scope.clone(), |scope, local| {
            let value = self.evaluate(&local.value, &scope).unwrap_or_else(Value::from);
            scope.with(&local.name, value)
        })
    }
}
