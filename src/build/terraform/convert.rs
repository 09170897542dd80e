//! Conversions between types: for a variable's `type`, and for values that must have one type between them.

use std::rc::Rc;

use super::compare;
use super::value::{Attempt, Kind, Member, Members, Stop, Type, Value};
use crate::kube::Str;

/// What cannot be converted is unknown.
pub(super) fn convert(value: &Value, wanted: &Type) -> Value {
    value.replaced(try_convert(value, wanted).unwrap_or_else(Value::from))
}

pub(super) fn try_convert(value: &Value, wanted: &Type) -> Attempt {
    let each = |values: Vec<&Value>, wanted: &Type| {
        let converted: Vec<_> = values.into_iter().map(|value| convert(value, wanted)).collect();
        if matches!(wanted, Type::String | Type::Number | Type::Bool) { converted } else { unify(converted) }
    };
    let converted = match wanted {
        Type::Any => return Ok(value.clone()),
        _ if value.is_null() => value.clone(),
        Type::String => value.text()?.into_owned().into(),
        Type::Number => Kind::Number(value.number()?).into(),
        Type::Bool => value.boolean()?.into(),
        Type::List(item) => each(value.items()?.iter().collect(), item).into_iter().collect(),
        Type::Set(item) => compare::into_set(each(value.items()?.iter().collect(), item)),
        Type::Map(item) => with_values(value.members()?, each(value.children(), item)),
        Type::Tuple(types) => {
            value.sure_items()?.iter().zip(types.iter()).map(|(item, wanted)| convert(item, wanted)).collect()
        }
        Type::Object(attributes) => {
            let mut members = Members::new();
            for (name, wanted, default) in attributes.iter() {
                let own = match (value.get(name), default) {
                    (Ok(Some(own)), _) if !own.is_null() => own.clone(),
                    (Ok(_), Some(default)) => default.clone(),
                    (Ok(own), None) => own.ok_or(Stop::Error("an object lacks an attribute"))?.clone(),
                    (Err(stop), _) => stop.into(),
                };
                let key = value.members()?.get(name).and_then(|member| member.key.clone());
                members.insert(name.clone(), Member { key, value: convert(&own, wanted) });
            }
            members.into()
        }
    };
    let shows_no_type = converted.is_null() || matches!(wanted, Type::List(_) | Type::Set(_) | Type::Map(_));
    Ok(Value { declared: shows_no_type.then(|| Rc::new(wanted.clone())), ..converted })
}

/// `value` with strings for its numbers and booleans, wherever `wanted` has a string.
fn stringified(value: &Value, wanted: &Type) -> Value {
    let each = |wanted| value.children().into_iter().map(|own| stringified(own, wanted)).collect::<Vec<_>>();
    match (wanted, &value.kind) {
        (Type::String, Kind::Bool(_) | Kind::Number(_)) => convert(value, wanted),
        (Type::List(item) | Type::Set(item), Kind::List(_)) => value.replaced(Value::from_iter(each(item))),
        (Type::Map(item), Kind::Map(members)) => value.replaced(with_values(members, each(item))),
        (Type::Object(attributes), Kind::Map(members)) => {
            let of_member = |(key, member): (&Str, &Member)| {
                let wanted =
                    attributes.iter().find(|(name, ..)| name == key).map_or(&Type::Any, |(_, wanted, _)| wanted);
                stringified(&member.value, wanted)
            };
            value.replaced(with_values(members, members.iter().map(of_member).collect()))
        }
        _ => value.clone(),
    }
}

/// The default of a `lookup`, which takes the type of the elements of a map. An object has no such type.
pub(super) fn as_element(default: &Value, map: &Value) -> Value {
    let Some(Type::Map(item)) = map.declared.as_deref() else { return default.clone() };
    match (&**item, map.children().first().map(|first| &first.kind)) {
        (Type::Number, _) | (Type::Any, Some(Kind::Number(_))) => convert(default, &Type::Number),
        (Type::Bool, _) | (Type::Any, Some(Kind::Bool(_))) => convert(default, &Type::Bool),
        _ => {
            unify([stringified(default, item)].into_iter().chain(map.children().into_iter().take(1).cloned()).collect())
                .swap_remove(0)
        }
    }
}

fn with_values(members: &Members, values: Vec<Value>) -> Value {
    let renewed =
        members.iter().zip(values).map(|((key, old), value)| (key.clone(), Member { key: old.key.clone(), value }));
    renewed.collect::<Members>().into()
}

/// Gives `values` one type. Numbers and booleans that stand beside strings become strings, at any depth, and
/// beside what is unknown they may.
pub(super) fn unify(mut values: Vec<Value>) -> Vec<Value> {
    // A null or an empty collection has its say by its declared type.
    let empty = values.iter().filter(|value| value.count() == 1).find_map(|value| value.declared.clone());
    if let Some(wanted) = empty {
        values = values
            .iter()
            .map(|value| {
                if value.count() == 1 && value.declared.is_some() { value.clone() } else { stringified(value, &wanted) }
            })
            .collect();
    }
    let is_primitive = |value: &Value| matches!(value.kind, Kind::Bool(_) | Kind::Number(_));
    if values.iter().any(|value| matches!(value.kind, Kind::Text(_))) {
        return values
            .into_iter()
            .map(|own| if is_primitive(&own) { convert(&own, &Type::String) } else { own })
            .collect();
    }
    if let Some(unknown) = values.iter().find(|value| matches!(value.kind, Kind::Unknown(_))).cloned()
        && values.iter().any(is_primitive)
    {
        return values
            .iter()
            .map(|own| if is_primitive(own) { own.replaced(unknown.clone()) } else { own.clone() })
            .collect();
    }
    let shape = |value: &Value| match &value.kind {
        Kind::Map(members) => Some((members.len(), members.keys().cloned().collect())),
        Kind::List(items) | Kind::Set(items) => Some((items.len(), Vec::new())),
        _ => None,
    };
    let shapes: Vec<_> = values.iter().filter_map(shape).collect();
    if shapes.len() < 2 {
        return values;
    }
    // Collections of one shape keep a type for each position. Others get one type for all that they hold.
    let columns = if shapes.iter().all(|shape| *shape == shapes[0]) { shapes[0].0.max(1) } else { 1 };
    let cells: Vec<_> = values.iter().flat_map(Value::children).collect();
    let column = |at| unify(cells.iter().copied().skip(at).step_by(columns).cloned().collect()).into_iter();
    let mut unified: Vec<_> = (0..columns).map(column).collect();
    let mut cells = (0..columns).cycle().map_while(|at| unified[at].next());
    let mut rebuild = |value: &Value| {
        let own: Vec<_> = cells.by_ref().take(value.children().len()).collect();
        value.replaced(match &value.kind {
            Kind::Map(members) => with_values(members, own),
            Kind::List(_) => own.into_iter().collect(),
            Kind::Set(_) => compare::into_set(own),
            _ => value.clone(),
        })
    };
    values.iter().map(&mut rebuild).collect()
}

/// The attributes called `taint` or `taints` that converting `value` drops, each at its key.
pub(super) fn dropped_taints(value: &Value, wanted: &Type) -> Vec<Value> {
    match (wanted, &value.kind) {
        (Type::List(item) | Type::Set(item) | Type::Map(item), _) => {
            value.children().into_iter().flat_map(|own| dropped_taints(own, item)).collect()
        }
        (Type::Object(attributes), Kind::Map(members)) => {
            let of_member = |(key, member): (&Str, &Member)| match attributes.iter().find(|(name, ..)| name == key) {
                Some((_, wanted, _)) => dropped_taints(&member.value, wanted),
                None if matches!(key.as_str(), "taint" | "taints" | "node_taints") => {
                    vec![member.value.clone().at(member.key.clone())]
                }
                None => Vec::new(),
            };
            members.iter().flat_map(of_member).collect()
        }
        _ => Vec::new(),
    }
}
