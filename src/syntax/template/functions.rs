//! The functions that depend on nothing but their arguments. Any that is not here gives an unknown value.

use std::cmp::Ordering;

use super::collections;
use super::encode::Encoder;
use super::holes::Printed;
use super::strings;
use super::value::{Attempt, Entries, Kind, Value, wrong_type};
use crate::source::File;
use crate::syntax::yaml::Type;

/// `steps` is how many more values may be visited.
pub(super) fn call(name: &str, arguments: &[Value], steps: &mut usize) -> Attempt {
    let integers = || arguments.iter().map(Value::integer).collect::<Attempt<Vec<_>>>();
    let fold = |work: fn(i64, i64) -> Option<i64>| -> Attempt {
        let mut numbers = integers()?.into_iter();
        let first = numbers.next().ok_or_else(wrong_type)?;
        let result: Option<i64> = numbers.try_fold(first, work);
        result.map(Value::from).ok_or_else(|| "a number is out of range".into())
    };
    Ok(match (name, arguments) {
        ("not" | "empty", [value]) => (!value.is_true()?).into(),
        ("default", [fallback, given @ ..]) => first_true(given)?.unwrap_or(fallback).clone(),
        ("coalesce", _) => first_true(arguments)?.cloned().unwrap_or_default(),
        ("ternary", [then, otherwise, condition]) => if condition.is_true()? { then } else { otherwise }.clone(),
        ("any", _) => first_true(arguments)?.is_some().into(),
        ("all", _) => arguments.iter().try_fold(true, |so_far, value| Attempt::Ok(so_far && value.is_true()?))?.into(),
        ("required", [_, value]) if value.is_nil() || value.string().is_ok_and(|text| text.is_empty()) => {
            return Err("its installer gives a value".into());
        }
        ("required", [_, value]) => value.clone(),
        ("eq", [one, others @ ..]) => others
            .iter()
            .try_fold(false, |so_far, other| Attempt::Ok(so_far || collections::equal(one, other, 0, steps)?))?
            .into(),
        ("ne", [one, other]) => (!collections::equal(one, other, 0, steps)?).into(),
        ("lt", [one, other]) => order(one, other)?.is_lt().into(),
        ("le", [one, other]) => order(one, other)?.is_le().into(),
        ("gt", [one, other]) => order(one, other)?.is_gt().into(),
        ("ge", [one, other]) => order(one, other)?.is_ge().into(),
        ("int" | "int64" | "atoi", [value]) => value.integer()?.into(),
        ("float64", [value]) => Kind::Float(value.string()?.parse().unwrap_or(0.0)).into(),
        ("add1", [value]) => value.integer()?.saturating_add(1).into(),
        ("add", _) => fold(i64::checked_add)?,
        ("sub", _) => fold(i64::checked_sub)?,
        ("mul", _) => fold(i64::checked_mul)?,
        ("div", _) => fold(i64::checked_div)?,
        ("mod", _) => fold(i64::checked_rem)?,
        ("max", _) => fold(|one, other| Some(one.max(other)))?,
        ("min", _) => fold(|one, other| Some(one.min(other)))?,
        ("kindOf", [value]) => kind_and_type(value)?[0].into(),
        ("typeOf", [value]) => kind_and_type(value)?[1].into(),
        ("kindIs", [wanted, value]) => (kind_and_type(value)?[0] == wanted.string()?).into(),
        ("typeIs" | "typeIsLike", [wanted, value]) => (kind_and_type(value)?[1] == wanted.string()?).into(),
        ("toYaml" | "toYamlPretty", [value]) => Encoder::yaml(value, steps)?,
        ("toJson" | "toRawJson" | "toPrettyJson", [value]) => Encoder::json(value, steps)?,
        ("fromYaml" | "fromJson" | "fromYamlArray" | "fromJsonArray", [text]) => {
            decode(text, name.ends_with("Array"), steps)?
        }
        _ => match collections::call(name, arguments, steps)? {
            Some(value) => value,
            None => strings::call(name, arguments)?.ok_or_else(|| format!("{name} is not evaluated"))?,
        },
    })
}

fn first_true(values: &[Value]) -> Attempt<Option<&Value>> {
    values.iter().find_map(|value| value.is_true().map(|is_so| is_so.then_some(value)).transpose()).transpose()
}

fn order(one: &Value, other: &Value) -> Attempt<Ordering> {
    let number = |value: &Value| value.string()?.parse::<f64>().map_err(|_| wrong_type());
    match (one.known()?, other.known()?) {
        (Kind::Text(_), Kind::Text(_)) => Ok(one.string()?.cmp(&other.string()?)),
        _ => Ok(number(one)?.total_cmp(&number(other)?)),
    }
}

/// What Go calls them. Helm reads each number of a file as a float.
fn kind_and_type(value: &Value) -> Attempt<[&'static str; 2]> {
    Ok(match value.known()? {
        Kind::Nil | Kind::Unknown(_) => ["invalid", "<nil>"],
        Kind::Bool(_) => ["bool"; 2],
        Kind::Integer(_) if value.place.is_none() => ["int"; 2],
        Kind::Integer(_) | Kind::Float(_) => ["float64"; 2],
        Kind::Text(_) => ["string"; 2],
        Kind::List(_) => ["slice", "[]interface {}"],
        Kind::Map(_) => ["map", "map[string]interface {}"],
    })
}

fn decode(text: &Value, is_list: bool, steps: &mut usize) -> Attempt {
    let text = text.printed();
    *steps = steps.saturating_sub(text.raw().len() / 8);
    let document =
        Printed::of(text.clone().into_owned(), File::computed()).documents().into_iter().next().unwrap_or_default();
    match document.ty() {
        Type::Null if is_list => Ok(Value::from_iter([])),
        Type::Null => Ok(Entries::new().into()),
        Type::List if is_list => Ok(Value::of(&document)),
        Type::Map if !is_list => Ok(Value::of(&document)),
        _ => Err(text.doubt().unwrap_or_else(|| "a text is not the YAML that is asked for".into())),
    }
}
