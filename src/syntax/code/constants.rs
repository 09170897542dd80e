//! What the names of a program stand for, as far as its own file says so beyond doubt.

use foldhash::{HashMap, HashSet};

use super::parse::{Expr, Form};
use crate::source::Span;

/// The methods that change a list or a map.
const CHANGING: [&str; 11] =
    ["append", "extend", "insert", "pop", "push", "remove", "setdefault", "shift", "splice", "unshift", "update"];

/// The functions that change their first argument.
const MERGING: [&str; 4] = ["Object.assign", "_.assign", "_.merge", "_.set"];

#[derive(Default)]
pub(super) struct Constants<'p> {
    /// For each name, the scopes that bind it, and to what.
    bindings: HashMap<&'p str, Vec<(Span, Option<&'p Expr>)>>,
    /// The names whose values something changes.
    changed: HashSet<&'p str>,
    /// What is given to plain functions, as in `add_gpu(pod.spec)`.
    arguments: Vec<&'p Expr>,
    /// Whether something sets the tolerations of a value that is no constant, such as a parameter.
    sets_unknown_list: bool,
}

impl<'p> Constants<'p> {
    pub(super) fn of(program: &'p Expr, text: &'p str) -> Self {
        let mut constants = Self::default();
        constants.collect(program, program.span, text);
        if constants.sets_unknown_list {
            for argument in std::mem::take(&mut constants.arguments) {
                constants.change(argument, text);
            }
        }
        constants
    }

    fn collect(&mut self, expr: &'p Expr, scope: Span, text: &'p str) {
        match (expr.form, &expr.parts[..]) {
            (Form::Binding, [name, value]) if name.form == Form::Name => {
                self.bindings.entry(&text[name.span.range()]).or_default().push((scope, Some(value)));
            }
            (Form::Binding, [pattern, ..]) => self.bind_unknown(pattern, scope, text),
            (Form::Change, [target, ..]) => self.change(target, text),
            (Form::Call, [Expr { form: Form::Index, parts, .. }, ..])
                if parts.last().is_some_and(|method| CHANGING.contains(&&text[method.span.range()])) =>
            {
                self.change(&parts[0], text);
            }
            (Form::Call, [callee, target, ..]) if MERGING.contains(&&text[callee.span.range()]) => {
                self.change(target, text)
            }
            (Form::Call, [callee, arguments @ ..])
                if callee.form == Form::Name && text[callee.span.range()].starts_with(char::is_lowercase) =>
            {
                self.arguments.extend(arguments);
            }
            _ => {}
        }
        let is_scope = matches!(expr.form, Form::Scope | Form::Map | Form::Comprehension);
        for part in &expr.parts {
            self.collect(part, if is_scope { expr.span } else { scope }, text);
        }
    }

    fn bind_unknown(&mut self, pattern: &'p Expr, scope: Span, text: &'p str) {
        if pattern.form == Form::Name {
            self.bindings.entry(&text[pattern.span.range()]).or_default().push((scope, None));
        }
        pattern.parts.iter().for_each(|part| self.bind_unknown(part, scope, text));
    }

    fn change(&mut self, target: &'p Expr, text: &'p str) {
        let mut root = target;
        while let (Form::Index, Some(inner)) = (root.form, root.parts.first()) {
            root = inner;
        }
        if root.form == Form::Name {
            let name = &text[root.span.range()];
            self.changed.insert(name);
            self.sets_unknown_list |= text[root.span.end as usize..target.span.end as usize].contains("olerations")
                && self.value(name, root.span).is_none();
        }
    }

    /// The value of `name` where it is used at `place`, if the innermost scope that binds it does so once.
    pub(super) fn value(&self, name: &str, place: Span) -> Option<&'p Expr> {
        let in_sight = || self.bindings.get(name).into_iter().flatten().filter(|(scope, _)| scope.contains(place));
        let (innermost, value) = in_sight().min_by_key(|(scope, _)| scope.range().len())?;
        value.filter(|_| in_sight().filter(|(scope, _)| scope == innermost).count() == 1)
    }

    pub(super) fn is_changed(&self, name: &str) -> bool {
        self.changed.contains(name)
    }
}
