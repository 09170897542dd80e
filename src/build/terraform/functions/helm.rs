//! The values of a `helm_release`: its layers merged, and then each `set`.

use crate::build::helm::{SetStep, steps, unescaped};
use crate::build::terraform::value::{Attempt, Kind, Member, Members, Stop, Value};
use crate::build::terraform::{compare, decode};
use crate::source::Location;
use crate::syntax::text::{Doubt, Text};

/// `layers` are texts of YAML, and `settings` objects with `name`, `value` and `type`.
pub(super) fn values(layers: &[Value], settings: &[Value]) -> Value {
    let mut values = Value::from(Members::new());
    for layer in layers {
        values = match with_layer(&values, layer) {
            Ok(new) => layer.doubt.as_ref().map_or(new.clone(), |reason| opened(&new, reason)),
            Err(stop) => opened(&values, &stop.reason()),
        };
    }
    for setting in settings {
        values = match with_setting(&values, setting) {
            Ok(new) => setting.doubt.as_ref().map_or(new.clone(), |reason| compare::either(&new, &values, reason)),
            Err(stop) => opened(&values, &stop.reason()),
        };
    }
    values
}

/// Anything in `values` may have been changed.
fn opened(values: &Value, reason: &Doubt) -> Value {
    let mut members = values.members().cloned().unwrap_or_default();
    members.extend([Value::any_member(reason)]);
    values.replaced(members)
}

/// Maps merge, and anything else is replaced.
fn merged(base: &Value, over: &Value) -> Value {
    let (Ok(base), Ok(more)) = (base.members(), over.members()) else { return over.clone() };
    let mut members = base.clone();
    for (key, member) in more {
        let value = match (base.get(key), &member.value.doubt) {
            (None, _) => member.value.clone(),
            (Some(old), None) => merged(&old.value, &member.value),
            (Some(old), Some(reason)) => {
                compare::either(&old.value, &merged(&old.value, &member.value.if_present()), reason)
            }
        };
        members.insert(key.clone(), Member { key: member.key.clone(), value });
    }
    over.replaced(members)
}

fn with_layer(values: &Value, layer: &Value) -> Attempt {
    let layer = decode::document(&*layer.text()?)?;
    Ok(if matches!(layer.known()?, Kind::Map(_)) { merged(values, &layer) } else { values.clone() })
}

fn with_setting(values: &Value, setting: &Value) -> Attempt {
    let name = setting.get("name")?.ok_or(Stop::Error("a `set` has no name"))?;
    let is_string =
        setting.get("type")?.is_some_and(|kind| kind.string().is_ok_and(|kind| kind == "string" || kind == "literal"));
    let value = match setting.get("value")? {
        Some(value) if value.items().is_ok() => value.children().into_iter().map(typed).collect(),
        Some(value) if is_string => {
            let is_literal = setting.get("type")?.is_some_and(|kind| kind.string().is_ok_and(|kind| kind == "literal"));
            let read = |text: Text| if is_literal { text.into() } else { without_escapes(text) };
            value.replaced(value.text().map_or_else(Value::from, |text| read(text.into_owned())))
        }
        Some(value) => typed(value),
        None => Value::null(),
    };
    let steps = steps(&name.string()?).ok_or_else(|| Stop::unknown("a `set`", "its name is not read"))?;
    Ok(set(values, &steps, value, &name.place))
}

/// The provider hands Helm a string, which Helm takes for a boolean, a whole number or null where it can.
fn typed(value: &Value) -> Value {
    let Ok(text) = value.exact() else { return value.clone() };
    let number = text.raw().parse::<i64>().ok().filter(|_| text.raw() == "0" || !text.raw().starts_with('0'));
    value.replaced(match (text.raw().to_lowercase().as_str(), number) {
        ("true", _) => true.into(),
        ("false", _) => false.into(),
        ("null", _) => Value::null(),
        (list, _) if list.starts_with('{') => Stop::unknown("a `set`", "its list is not read").into(),
        (_, Some(number)) => decode::integer(number),
        _ => without_escapes(text.into_owned()),
    })
}

fn without_escapes(text: Text) -> Value {
    if text.raw().contains('\\') {
        Text::new(&unescaped(text.raw()), text.place().as_ref()).into()
    } else {
        text.into()
    }
}

fn set(old: &Value, steps: &[SetStep], value: Value, place: &Option<Location>) -> Value {
    let new = match steps {
        [] => return value,
        _ if old.known().is_err() => return old.clone(),
        [SetStep::Key(key), rest @ ..] => {
            let mut members = old.members().cloned().unwrap_or_default();
            let member =
                members.entry(key.into()).or_insert_with(|| Member { key: place.clone(), value: Value::null() });
            member.value = set(&member.value, rest, value, place);
            Value::from(members)
        }
        [SetStep::Index(at), rest @ ..] => {
            let mut items = old.items().unwrap_or_default().to_vec();
            items.resize(items.len().max(at + 1), Value::null());
            items[*at] = set(&items[*at], rest, value, place);
            items.into_iter().collect()
        }
    };
    old.replaced(new).or_at(place.clone())
}
