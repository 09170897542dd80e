//! What two values have in common.

use std::cmp::Ordering;

use super::encode;
use super::value::{Attempt, Kind, Member, Members, Stop, Value};
use crate::syntax::text::{self, Doubt};

/// Whether they hold the same, whatever the types of their collections.
pub(super) fn equal(one: &Value, other: &Value) -> Attempt<bool> {
    let all_equal = |pairs: &mut dyn Iterator<Item = (&Value, &Value)>| {
        let mut answer = Ok(true);
        for (one, other) in pairs {
            match equal(one, other) {
                Ok(false) => return Ok(false),
                Ok(true) => {}
                unknown => answer = unknown,
            }
        }
        answer
    };
    match (one.known()?, other.known()?) {
        (Kind::Null, Kind::Null) => Ok(true),
        (Kind::Bool(one), Kind::Bool(other)) => Ok(one == other),
        (Kind::Number(one), Kind::Number(other)) => Ok(one == other),
        (Kind::Text(_), Kind::Text(_)) => {
            // What is known of one may be enough, as in `name != ""`.
            let differs = |known: &Value, partial: &Value| {
                let (known, partial) = (known.exact().ok()?, partial.text().ok()?);
                let start = partial.raw().split(|own: char| !own.is_ascii()).next()?;
                Some(!known.raw().starts_with(start) && (known.raw().is_empty() || !partial.is_approximate))
            };
            if differs(one, other) == Some(true) || differs(other, one) == Some(true) {
                return Ok(false);
            }
            Ok(one.exact()?.raw() == other.exact()?.raw())
        }
        (Kind::List(_) | Kind::Set(_), Kind::List(_) | Kind::Set(_)) => {
            let (one, other) = (one.sure_items()?, other.sure_items()?);
            Ok(one.len() == other.len() && all_equal(&mut one.iter().zip(other))?)
        }
        (Kind::Map(_), Kind::Map(_)) => {
            let has_same_keys = one.sure_members()?.keys().eq(other.sure_members()?.keys());
            Ok(has_same_keys && all_equal(&mut one.children().into_iter().zip(other.children()))?)
        }
        _ => Ok(false),
    }
}

/// The `==` of the language. It tells a list from a tuple, which these values do not.
pub(super) fn same(one: &Value, other: &Value) -> Attempt<bool> {
    match (equal(one, other)?, &one.kind) {
        (true, Kind::List(_) | Kind::Set(_) | Kind::Map(_)) => {
            Err(Stop::Unknown("two collections: their types may differ".into()))
        }
        (answer, _) => Ok(answer),
    }
}

/// What is known of a value that is one of two, for `reason`.
pub(super) fn either(one: &Value, other: &Value, reason: &Doubt) -> Value {
    let maybe = |value: &Value| value.clone().doubted(Some(reason));
    let joined = match (&one.kind, &other.kind) {
        _ if equal(one, other).is_ok_and(|is_equal| is_equal) => one.clone(),
        (Kind::List(own) | Kind::Set(own), Kind::List(more) | Kind::Set(more)) => {
            own.iter().chain(more.iter()).map(maybe).collect()
        }
        (Kind::Map(own), Kind::Map(more)) => {
            let member = |key, member: &Member| match own.get(key).zip(more.get(key)) {
                Some((one, other)) => Member { value: either(&one.value, &other.value, reason), ..member.clone() },
                None => Member { value: maybe(&member.value), ..member.clone() },
            };
            let only_theirs = more.iter().filter(|(key, _)| !own.contains_key(*key));
            own.iter().chain(only_theirs).map(|(key, its)| (key.clone(), member(key, its))).collect::<Members>().into()
        }
        _ => Stop::Unknown(reason.clone()).into(),
    };
    joined.doubted(one.doubt.as_ref().or(other.doubt.as_ref())).or_at(one.place.clone())
}

/// The items of a set. An unknown one may be the same as another, and come anywhere among them.
pub(super) fn into_set(items: Vec<Value>) -> Value {
    let is_among_others = items.len() > 1;
    let with_key = |item: Value| match &item.kind {
        Kind::Unknown(reason) => ((0, 0.0, reason.to_string()), item.clone().doubted(Some(reason))),
        Kind::Number(number) => ((1, *number, String::new()), item),
        Kind::Text(text) => match text::reason_of(text.raw()) {
            Some(reason) if is_among_others => ((0, 0.0, text.raw().to_owned()), item.doubted(Some(&reason))),
            _ => ((1, 0.0, text.raw().to_owned()), item),
        },
        Kind::Null => ((2, 0.0, String::new()), item),
        _ => ((1, 0.0, encode::json(&item.if_present()).raw().to_owned()), item),
    };
    let mut items: Vec<_> = items.into_iter().map(with_key).collect();
    items.sort_by(|(one, own), (other, its)| {
        one.partial_cmp(other).unwrap_or(Ordering::Equal).then(own.doubt.is_some().cmp(&its.doubt.is_some()))
    });
    items.dedup_by(|(one, _), (other, _)| one == other);
    Kind::Set(items.into_iter().map(|(_, item)| item).collect()).into()
}
