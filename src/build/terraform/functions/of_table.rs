//! The functions that only `rules/data/terraform.hcl` has. That file describes them.

use compact_str::CompactString as Str;

use super::collections::{first_with, flatten, is_filled};
use super::{helm, user_data};
use crate::build::terraform::convert;
use crate::build::terraform::decode;
use crate::build::terraform::value::Type;
use crate::build::terraform::value::{Attempt, Kind, Member, Members, Stop, Value};

/// `None` if it is none of these. Any other function gives null for a first argument that is null.
pub(crate) fn call(name: &str, arguments: &[Value]) -> Option<Attempt> {
    Some(match (name, arguments) {
        ("all", _) => Ok(all(arguments).into_iter().collect()),
        ("first", _) => match first_with(arguments, is_filled) {
            Err(Stop::Error(_)) => Ok(Value::null()),
            result => result,
        },
        ("any", _) => all(arguments).first().map_or(Ok(false.into()), |first| match &first.doubt {
            Some(reason) => Err(Stop::Unknown(reason.clone())),
            None => Ok(true.into()),
        }),
        ("at", [cause, value]) => Ok(value.clone().at(cause.place.clone().or(value.place.clone()))),
        ("known", [value, fallback]) => Ok(if value.exact().is_ok() { value } else { fallback }.clone()),
        ("member", [map, key]) => member(map, key),
        ("string", [value]) if value.children().is_empty() => Ok(convert::convert(value, &Type::String)),
        ("string", [value]) => Ok(value.clone()),
        ("known_as", [name]) => name.text().map(|text| {
            let mut text = text.into_owned();
            text.is_approximate = true;
            text.into()
        }),
        ("documents", [text]) if !text.is_null() => {
            text.text().and_then(|text| decode::documents(&text)).map(Value::from_iter)
        }
        ("helm_values", [layers, settings]) => {
            Ok(helm::values(&all(std::slice::from_ref(layers)), &all(std::slice::from_ref(settings))))
        }
        ("named_lists", [arguments, ending]) => {
            ending.string().map(|ending| named_lists(arguments, &ending).into_iter().collect())
        }
        ("kubelet", _) => Ok(user_data::kubelet(arguments)),
        (_, [first, ..]) if !matches!(name, "merge" | "concat") && matches!(first.kind, Kind::Null) => {
            Ok(Value::null())
        }
        _ => return None,
    })
}

/// `{ ENDING = LIST }` for each list at any depth whose name has the `ending`.
fn named_lists(value: &Value, ending: &str) -> Vec<Value> {
    let Kind::Map(members) = &value.kind else {
        return value.children().into_iter().flat_map(|item| named_lists(item, ending)).collect();
    };
    let of_member = |(name, member): (&Str, &Member)| match member.value.kind {
        Kind::List(_) if name.ends_with(ending) => vec![Members::from([(ending.into(), member.clone())]).into()],
        _ => named_lists(&member.value, ending),
    };
    members.iter().flat_map(of_member).collect()
}

fn member(map: &Value, key: &Value) -> Attempt {
    let (Kind::Map(members), key) = (&map.kind, key.string()?) else { return Ok(Value::null()) };
    let member = members.get(&key).filter(|member| member.value.doubt.is_none());
    Ok(member.map_or_else(Value::null, |member| member.value.clone().at(member.key.clone())))
}

/// The items of lists at any depth, and what is no list, but for null.
pub(crate) fn all(values: &[Value]) -> Vec<Value> {
    flatten(values).into_iter().filter(|value| !value.is_null()).collect()
}
