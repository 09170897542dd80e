//! A list, an entry or a field of a type that the API server cannot decode.

use super::{Finding, Fix, Subject, quote};
use crate::config::kinds::Form;
use crate::config::{Judges, Rule};
use crate::extract::{Entry, Field, List, Slot, Trust};
use crate::syntax::spelling::clip;
use crate::syntax::yaml::Type;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for list in &subject.object.lists {
        let (noun, ty) = (list.dialect.role.noun(), list.whole.ty);
        if !list.has_right_type && list.dialect.trust != Trust::Lenient && !list.whole.is_placeholder() {
            let wanted = if list.dialect.form == Form::Map { "a map" } else { "a list" };
            let fault = format!("has {} for its {noun}s, which must be {wanted}", ty.describe());
            let help = match list.dialect.form {
                Form::Map => "write each taint as `key: value:Effect`",
                Form::StringList => "put it in brackets: [\"key=value:Effect\"]",
                _ if list.path.contains(".annotations.") => "this annotation must hold a JSON list",
                _ => "start each entry with `- `, or write `[]` for none",
            };
            out.push(subject.on_list(Rule::WrongType, list, &fault).label(format!("not {wanted}")).help(help));
        }
        for entry in &list.entries {
            out.extend(of_entry(subject, list, entry));
            let known = entry.fields.iter().filter(|field| field.counts && !field.value.is_placeholder());
            out.extend(known.filter_map(|field| of_field(subject, (list, entry), field)));
        }
    }
}

fn of_entry(subject: Subject, list: &List, entry: &Entry) -> Option<Finding> {
    let ty = entry.whole.ty;
    let (wanted, is_right) = match list.dialect.form {
        Form::Strings | Form::StringList => ("a string", ty == Type::String),
        Form::Any if ty == Type::String => return None,
        _ => ("a map", matches!(ty, Type::Map | Type::Null) || !entry.fields.is_empty()),
    };
    (!is_right && !entry.whole.is_placeholder()).then(|| {
        let fault = format!("has a {} that is {}, not {wanted}", list.dialect.role.noun(), ty.describe());
        let help = match ty {
            Type::List => "a list has been put inside the list: remove one level of `- `",
            _ if matches!(list.dialect.form, Form::Strings | Form::StringList) => "write it as `key=value:Effect`",
            _ => "write it with fields, as in `- {key: dedicated, value: gpu, effect: NoSchedule}`",
        };
        subject.on_entry(Rule::WrongType, (list, entry), &fault).label(format!("not {wanted}")).help(help)
    })
}

fn of_field(subject: Subject, at: (&List, &Entry), field: &Field) -> Option<Finding> {
    let (slot, value) = (field.slot.certain()?, &field.value);
    let wanted = match (slot, value.ty) {
        (_, Type::Null) | (Slot::Seconds, Type::Integer(_)) => return None,
        (Slot::Seconds, _) => "a whole number",
        (Slot::TimeAdded, _) if chrono::DateTime::parse_from_rfc3339(&value.text).is_err() => "an RFC 3339 time",
        (_, Type::String) => return None,
        _ => "a string",
    };
    let shown = match value.ty {
        Type::List | Type::Map => String::new(),
        Type::String => format!(" {}", quote(&value.text)),
        _ => format!(" `{}`", clip(&value.text, 80)),
    };
    let (noun, found) = (at.0.dialect.role.noun(), value.ty.describe());
    let fault = format!("has a {noun} whose {}{shown} is {found}; it must be {wanted}", field.name.text);
    let finding = subject.on_field(Rule::WrongType, at, field, &fault).label(format!("read as {found}"));
    Some(if field.only_lacks_quotes() {
        // Python spells `true` with a capital.
        let is_of_program = subject.object.source.file().is_program() && matches!(value.ty, Type::Bool(_));
        let quoted = format!("\"{}\"", if is_of_program { value.text.to_lowercase() } else { value.text.clone() });
        // Kustomize reads YAML 1.2, where `yes` is a string, and prints it in quotes.
        let is_plain_json = serde_json::from_str::<serde::de::IgnoredAny>(&value.text).is_ok();
        let judges = if is_plain_json { Judges::Writing } else { Judges::Outcome };
        Finding { judges, ..finding }
            .help(format!("put it in quotes: {quoted}"))
            .fix(Fix::safe_edit("Put it in quotes", value.rewrite(&quoted)))
    } else if slot == Slot::Seconds && value.quoted_integer().is_some() {
        finding.help("remove the quotes").fix(Fix::safe_edit("Remove the quotes", value.rewrite(&value.text)))
    } else if slot == Slot::Seconds {
        finding.help("write the seconds as a 64-bit integer with no unit, such as 300")
    } else {
        finding.help(format!("write {wanted}"))
    })
}
