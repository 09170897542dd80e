//! Renders the strings of a document that has been read already, as Argo CD does, and Helmfile for a release.

use std::sync::Arc;

use super::eval::Reader;
use super::holes::Printed;
use super::parse::Template;
use super::value::Value;
use crate::source::File;
use crate::syntax::text::{self, Text};
use crate::syntax::yaml::{Member, Type, Yaml};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Go,
    /// An action is the name of a parameter, with dots between the keys that lead to it.
    Names,
}

impl Reader<'_> {
    /// Renders each string and key in `document` with `data`.
    pub(crate) fn fill(&mut self, document: &mut Yaml, data: &Yaml, syntax: Syntax) {
        let data =
            Value::of(&if syntax == Syntax::Names { flattened(data, "").into_iter().collect() } else { data.clone() });
        document.visit_mut(&mut |value| {
            if value.text().contains("{{") {
                *value = self.filled(value, &data, syntax);
            } else if value.members().iter().any(|member| member.name.contains("{{")) {
                for member in value.members_mut() {
                    member.name = self.filled(&Yaml::string(&member.name), &data, syntax).text().into();
                }
            }
        });
    }

    fn filled(&mut self, scalar: &Yaml, data: &Value, syntax: Syntax) -> Yaml {
        let written = Text::of_scalar(scalar);
        let template = if syntax == Syntax::Go { Template::of(written) } else { Template::of_names(written) };
        let text = self.render(&Arc::new(template), data);
        if text.raw().trim_end().contains('\n') {
            return Yaml::of_file(&Printed::of(text, File::computed()).source);
        }
        let (shown, place) = (text::revealed(text.raw()), text.place().or_else(|| scalar.place.clone()));
        // Without quotes it is no YAML, so the template is rendered before it is read.
        let is_bare =
            scalar.place.as_ref().is_some_and(|place| place.text().starts_with("{{") && place.text() == scalar.text());
        match Yaml::of_printed(&shown, place.as_ref()) {
            read if is_bare && !matches!(read.ty(), Type::String | Type::List | Type::Map) => {
                read.placed(scalar.place.as_ref())
            }
            read if is_bare => read,
            _ => Yaml::string(&shown).placed(place.as_ref()),
        }
    }
}

/// Each scalar below `value`, under the names that lead to it. An item goes by `list.0`.
fn flattened(value: &Yaml, name: &str) -> Vec<Member> {
    let below = |step: &str| if name.is_empty() { step.to_owned() } else { format!("{name}.{step}") };
    match value.ty() {
        Type::Map => value.members().iter().flat_map(|member| flattened(&member.value, &below(&member.name))).collect(),
        Type::List => {
            value.items().iter().enumerate().flat_map(|(at, item)| flattened(item, &below(&at.to_string()))).collect()
        }
        _ => vec![Member { name: name.into(), key: None, value: value.clone() }],
    }
}
