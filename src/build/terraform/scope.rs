//! Where an expression stands, and the names that are bound there.

use std::rc::Rc;

use super::value::Value;
use crate::kube::Str;
use crate::source::{Location, Source, Span};

#[derive(Clone)]
pub(super) struct Scope {
    /// The number of its module instance.
    pub instance: usize,
    /// `None` in our own table, where what is absent is null and null is passed over.
    pub source: Option<Source>,
    /// An error is to reach a `try` or a `can`. Elsewhere it only makes its part of a collection unknown.
    pub is_trying: bool,
    bindings: Option<Rc<Binding>>,
}

struct Binding {
    name: Str,
    value: Value,
    outer: Option<Rc<Binding>>,
}

impl Scope {
    pub(super) fn new(instance: usize, source: Option<&Source>) -> Self {
        Self { instance, source: source.cloned(), is_trying: false, bindings: None }
    }

    pub(super) fn is_table(&self) -> bool {
        self.source.is_none()
    }

    pub(super) fn place(&self, span: Span) -> Option<Location> {
        self.source.as_ref().map(|source| source.at(span))
    }

    pub(super) fn with(&self, name: &str, value: Value) -> Self {
        let binding = Binding { name: name.into(), value, outer: self.bindings.clone() };
        Self { bindings: Some(Rc::new(binding)), ..self.clone() }
    }

    /// For one round of a `for`.
    pub(super) fn with_element(&self, key_name: Option<&Str>, name: &str, (key, value): &(Value, Value)) -> Self {
        let scope = self.with(name, value.if_present());
        key_name.map_or(scope.clone(), |key_name| scope.with(key_name, key.clone()))
    }

    pub(super) fn in_file(&self, source: &Source) -> Self {
        Self { source: Some(source.clone()), ..self.clone() }
    }

    pub(super) fn trying(&self) -> Self {
        Self { is_trying: true, ..self.clone() }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Value> {
        let mut bindings = std::iter::successors(self.bindings.as_deref(), |binding| binding.outer.as_deref());
        bindings.find(|binding| binding.name == name).map(|binding| &binding.value)
    }
}
