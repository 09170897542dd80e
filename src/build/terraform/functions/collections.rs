//! The functions on lists, sets and maps.

use crate::syntax::text;
use std::rc::Rc;

use crate::build::terraform::value::{Attempt, Kind, MAX_VALUES, Member, Members, Stop, Type, Value};
use crate::build::terraform::{compare, convert};

const NO_SUCH: Stop = Stop::Error("a collection has no such element");

/// `None` if it is none of these.
pub(super) fn call(name: &str, arguments: &[Value]) -> Attempt<Option<Value>> {
    Ok(Some(match (name, arguments) {
        ("merge", _) => merge(arguments)?,
        // Lists get one type, but not beside a tuple.
        ("concat", [first, ..]) if arguments.iter().all(|list| list.declared.is_some()) => {
            let lists = convert::unify(arguments.to_vec());
            Value { declared: first.declared.clone(), ..convert::unify(concat(&lists)?).into_iter().collect() }
        }
        ("concat", _) => concat(arguments)?.into_iter().collect(),
        ("flatten", [list]) => flatten(list.items()?).into_iter().collect(),
        ("lookup", [map, key, default @ ..]) => {
            let default = || default.first().map(|default| convert::as_element(default, map));
            map.get(&key.string()?)?.cloned().or_else(default).ok_or(NO_SUCH)?
        }
        ("length", [value]) => length(value)?.into(),
        ("keys", [map]) => sorted(map)?.into_iter().map(|(key, value)| key.doubted(value.doubt.as_ref())).collect(),
        ("values", [map]) => sorted(map)?.into_iter().map(|(_, value)| value).collect(),
        ("zipmap", [keys, values]) => zipmap(keys.sure_items()?, values.sure_items()?)?,
        ("contains", [list, wanted]) => contains(list.items()?, wanted)?.into(),
        ("coalesce", _) => coalesce(arguments)?,
        ("coalescelist", _) => first_with(arguments, |list| Ok(!list.is_null() && !list.sure_items()?.is_empty()))?,
        ("compact", [list]) => compact(list.items()?)?,
        ("distinct", [list]) => distinct(convert::unify(list.sure_items()?.to_vec()))?,
        ("element", [list, index]) => {
            let (items, index) = (list.sure_items()?, index.integer()?);
            items[index.checked_rem_euclid(items.len() as i64).ok_or(NO_SUCH)? as usize].clone()
        }
        ("one", [list]) => match list.sure_items()? {
            [] => Value::null(),
            [only] => only.clone(),
            _ => return Err(Stop::Error("`one` has several")),
        },
        ("slice", [list, start, end]) => {
            let range = start.integer()? as usize..end.integer()? as usize;
            list.sure_items()?.get(range).ok_or(NO_SUCH)?.iter().cloned().collect()
        }
        ("reverse", [list]) => list.sure_items()?.iter().rev().cloned().collect(),
        ("sort", [list]) => {
            let mut texts =
                list.sure_items()?.iter().map(|item| Ok(item.exact()?.into_owned())).collect::<Attempt<Vec<_>>>()?;
            texts.sort_by(|one, other| one.raw().cmp(other.raw()));
            texts.into_iter().map(Value::from).collect()
        }
        ("setunion", _) => compare::into_set(convert::unify(concat(arguments)?)),
        ("range", [end]) => range(0, end.integer()?)?,
        ("range", [start, end]) => range(start.integer()?, end.integer()?)?,
        ("alltrue", [list]) => (!contains(&booleans(list)?, &false.into())?).into(),
        ("anytrue", [list]) => contains(&booleans(list)?, &true.into())?.into(),
        ("min" | "max", [_, ..]) => {
            let numbers = arguments.iter().map(Value::number).collect::<Attempt<Vec<_>>>()?.into_iter();
            Kind::Number(numbers.reduce(if name == "min" { f64::min } else { f64::max }).unwrap_or_default()).into()
        }
        _ => return Ok(None),
    }))
}

/// An unknown map may replace any member before it. A key that is only partly known is taken for a new one.
pub(super) fn merge(maps: &[Value]) -> Attempt {
    let mut merged = Members::new();
    for map in maps.iter().filter(|map| !map.is_null()) {
        let members = match map.members() {
            Err(Stop::Unknown(reason)) => &Members::from([Value::any_member(&reason)]),
            members => members?,
        };
        if let Some(reason) = members.keys().find(|key| text::is_only_hole(key)).and_then(|key| text::reason_of(key)) {
            for Member { value, .. } in merged.values_mut() {
                *value = value.replaced(Kind::Unknown(reason.clone()));
            }
        }
        for (key, member) in members {
            let value = member.value.clone().doubted(map.doubt.as_ref());
            let value = match (merged.get(key), &value.doubt) {
                (Some(old), Some(reason)) => compare::either(&old.value, &value.if_present(), reason),
                _ => value,
            };
            merged.insert(key.clone(), Member { key: member.key.clone(), value });
        }
    }
    // Maps of strings make another, and anything else an object.
    let is_of_strings = |map: &Value| match map.declared.as_deref() {
        Some(Type::Map(item)) => matches!(
            (&**item, map.children().first().map(|first| &first.kind)),
            (Type::String, _) | (Type::Any, Some(Kind::Text(_)))
        ),
        _ => false,
    };
    let declared =
        (!maps.is_empty() && maps.iter().all(is_of_strings)).then(|| Rc::new(Type::Map(Rc::new(Type::String))));
    Ok(Value { declared, ..merged.into() })
}

fn concat(lists: &[Value]) -> Attempt<Vec<Value>> {
    let mut all = Vec::new();
    for list in lists {
        match list.items() {
            Err(Stop::Unknown(reason)) => all.push(Value::any_more(&reason).at(list.place.clone())),
            items => all.extend(items?.iter().map(|item| item.clone().doubted(list.doubt.as_ref()))),
        }
    }
    Ok(all)
}

/// An unknown item may be a list of any length.
pub(super) fn flatten(items: &[Value]) -> Vec<Value> {
    let flat = items.iter().flat_map(|item| match &item.kind {
        Kind::List(inner) | Kind::Set(inner) => {
            flatten(inner).into_iter().map(|own| own.doubted(item.doubt.as_ref())).collect()
        }
        Kind::Unknown(reason) => vec![item.clone().doubted(Some(reason))],
        _ => vec![item.clone()],
    });
    flat.collect()
}

fn length(value: &Value) -> Attempt<usize> {
    match value.known()? {
        Kind::Text(_) => super::strings::ascii(value).map(|text| text.raw().len()),
        Kind::Map(_) => Ok(value.sure_members()?.len()),
        _ => Ok(value.sure_items()?.len()),
    }
}

/// The keys and values of a map. One whose key is not known may stand anywhere among them.
fn sorted(map: &Value) -> Attempt<Vec<(Value, Value)>> {
    let doubt = map.members()?.keys().find_map(|key| text::reason_of(key));
    let any_more = doubt.map(|reason| (Stop::Unknown(reason.clone()).into(), Value::any_more(&reason)));
    Ok(any_more.into_iter().chain(map.elements()?).collect())
}

fn zipmap(keys: &[Value], values: &[Value]) -> Attempt {
    if keys.len() != values.len() {
        return Err(Stop::Error("`zipmap` has lists of two lengths"));
    }
    let member =
        |(key, value): (&Value, &Value)| Ok((key.string()?, Member { key: key.place.clone(), value: value.clone() }));
    Ok(keys.iter().zip(values).map(member).collect::<Attempt<Members>>()?.into())
}

fn contains(items: &[Value], wanted: &Value) -> Attempt<bool> {
    let mut answer = Ok(false);
    for item in items {
        match (compare::same(item, wanted), &item.doubt) {
            (Ok(true), None) => return Ok(true),
            (Ok(true), Some(reason)) => answer = Err(Stop::Unknown(reason.clone())),
            (Ok(false), _) => {}
            (unknown, _) => answer = unknown,
        }
    }
    answer
}

fn booleans(list: &Value) -> Attempt<Vec<Value>> {
    let boolean =
        |item: &Value| if item.is_null() { item.replaced(false) } else { convert::convert(item, &Type::Bool) };
    Ok(list.items()?.iter().map(boolean).collect())
}

pub(super) fn first_with(values: &[Value], test: impl Fn(&Value) -> Attempt<bool>) -> Attempt {
    for value in values {
        if test(value)? {
            return Ok(value.clone());
        }
    }
    Err(NO_SUCH)
}

/// Whether it is neither null nor an empty string.
pub(super) fn is_filled(value: &Value) -> Attempt<bool> {
    Ok(matches!(value.kind, Kind::Object(_)) || !value.is_null() && !compare::equal(value, &"".into())?)
}

fn coalesce(values: &[Value]) -> Attempt {
    first_with(&convert::unify(values.to_vec()), is_filled)
}

fn compact(items: &[Value]) -> Attempt {
    let kept = items.iter().filter_map(|item| match is_filled(item) {
        Ok(is_filled) => is_filled.then(|| convert::convert(item, &Type::String)),
        Err(stop) => Some(item.clone().doubted(Some(&stop.reason()))),
    });
    Ok(kept.collect())
}

fn distinct(items: Vec<Value>) -> Attempt {
    if items.len().saturating_mul(items.iter().map(Value::count).sum()) > 10 * MAX_VALUES {
        return Err(Stop::too_large());
    }
    let mut kept: Vec<Value> = Vec::new();
    for item in items {
        let mut is_new = true;
        for earlier in &kept {
            is_new &= !compare::equal(earlier, &item)?;
        }
        kept.extend(is_new.then_some(item));
    }
    Ok(kept.into_iter().collect())
}

/// OpenTofu allows 1,024 numbers.
fn range(start: i64, end: i64) -> Attempt {
    let step = (end - start).signum();
    let count = Some((end - start).abs()).filter(|count| *count <= 1024).ok_or(Stop::Error("a range is too long"))?;
    Ok((0..count).map(|at| Kind::Number((start + at * step) as f64).into()).collect())
}
