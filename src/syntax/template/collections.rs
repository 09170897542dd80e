//! The functions of Go and Sprig on lists and maps.

use std::rc::Rc;

use super::value::{Attempt, Dictionary, Entries, Entry, Kind, Value, wrong_type};
use crate::syntax::text;

/// How deep maps are merged, copied and compared. A map may hold itself.
const MAX_DEPTH: usize = 40;

const MAX_ITEMS: usize = 100_000;

/// `None` if it is none of these. `steps` is how many more values may be visited.
pub(super) fn call(name: &str, arguments: &[Value], steps: &mut usize) -> Attempt<Option<Value>> {
    let any_items = |list: &Value| list.items().map_or_else(|reason| vec![Value::unknown(reason)], <[_]>::to_vec);
    let made = match (name, arguments) {
        ("list" | "tuple", _) => arguments.iter().cloned().collect(),
        ("dict", _) => {
            let entry = |pair: &[Value]| {
                let key = pair[0].printed();
                (key.raw().into(), Entry { key: key.place(), value: pair.get(1).cloned().unwrap_or_else(|| "".into()) })
            };
            arguments.chunks(2).map(entry).collect::<Entries>().into()
        }
        ("len", [value]) => Value::from(match value.known()? {
            Kind::Text(_) => value.string()?.len(),
            Kind::Map(map) => map.doubt().map_or_else(|| Ok(map.entries().borrow().len()), Err)?,
            _ => value.sure_items()?.len(),
        } as i64),
        ("concat", _) => arguments.iter().flat_map(any_items).collect(),
        ("append" | "push", [list, item]) => any_items(list).into_iter().chain([item.clone()]).collect(),
        ("prepend", [list, item]) => [item.clone()].into_iter().chain(any_items(list)).collect(),
        ("first", [list]) => list.items()?.first().cloned().unwrap_or_default(),
        ("last", [list]) => list.items()?.last().cloned().unwrap_or_default(),
        ("rest", [list]) => list.sure_items()?.iter().skip(1).cloned().collect(),
        ("initial", [list]) => list.sure_items()?.iter().rev().skip(1).rev().cloned().collect(),
        ("reverse", [list]) => list.items()?.iter().rev().cloned().collect(),
        ("compact", [list]) => list.items()?.iter().filter(|item| item.is_true() != Ok(false)).cloned().collect(),
        ("slice", [list, bounds @ ..]) => {
            let (items, bound) = (list.sure_items()?, |at: usize| bounds.get(at).map(Value::integer).transpose());
            let range = bound(0)?.unwrap_or(0) as usize..bound(1)?.map_or(items.len(), |end| end as usize);
            items.get(range).ok_or("an index is out of range")?.iter().cloned().collect()
        }
        ("has", [wanted, list]) => has(list.items()?, wanted, steps)?.into(),
        ("without", [list, unwanted @ ..]) => {
            list.items()?.iter().filter(|item| has(unwanted, item, steps) != Ok(true)).cloned().collect()
        }
        ("uniq", [list]) => {
            let mut kept = Vec::new();
            for item in list.items()? {
                kept.extend((has(&kept, item, steps) != Ok(true)).then(|| item.clone()));
            }
            kept.into_iter().collect()
        }
        ("sortAlpha" | "toStrings", [list]) => {
            let mut texts: Vec<_> = list.sure_items()?.iter().map(|item| item.printed().into_owned()).collect();
            if name == "sortAlpha" {
                texts.sort_by(|one, other| one.raw().cmp(other.raw()));
            }
            texts.into_iter().map(Value::from).collect()
        }
        ("until", [end]) => (0..end.integer()?).take(MAX_ITEMS).map(Value::from).collect(),
        ("untilStep", [start, end, step]) => {
            let step =
                usize::try_from(step.integer()?).ok().filter(|step| *step > 0).ok_or("a range runs backwards")?;
            (start.integer()?..end.integer()?).step_by(step).take(MAX_ITEMS).map(Value::from).collect()
        }
        ("hasKey", [map, key]) => {
            let (map, key) = (map.map()?, key.string()?);
            (map.entries().borrow().contains_key(&key) || map.doubt().map_or(Ok(false), Err)?).into()
        }
        ("keys", _) => {
            let key =
                |(name, entry): (crate::kube::Str, Entry)| Value::from(text::Text::new(&name, entry.key.as_ref()));
            let of_map = |map: &Value| map.map()?.doubt().map_or_else(|| map.entries(), Err);
            arguments.iter().map(of_map).collect::<Attempt<Vec<_>>>()?.into_iter().flatten().map(key).collect()
        }
        ("values", [map]) => map.entries()?.into_values().map(|entry| entry.value).collect(),
        ("pick" | "omit", [map, keys @ ..]) => {
            let (keys, mut entries) = (keys.iter().map(Value::string).collect::<Attempt<Vec<_>>>()?, map.entries()?);
            entries.retain(|key, _| key.starts_with("${") || keys.contains(key) == (name == "pick"));
            entries.into()
        }
        ("pluck", [key, maps @ ..]) => {
            let key = key.string()?;
            maps.iter()
                .filter_map(|map| map.map().map_or_else(|reason| Some(Value::unknown(reason)), |map| map.get(&key)))
                .collect()
        }
        ("unset", [map, key]) => {
            let key = key.string()?;
            map.map()?.entries().borrow_mut().remove(&key);
            map.clone()
        }
        ("merge" | "mergeOverwrite", [target, sources @ ..]) => {
            let into = target.map()?;
            for source in sources {
                match source.map() {
                    Ok(source) => merge(&into, &source, name == "mergeOverwrite", (0, steps))?,
                    Err(reason) => into.set("${others}", Value::unknown(reason)),
                }
            }
            Kind::Map(into).into()
        }
        ("deepCopy", [value]) => copy(value, 0, steps)?,
        ("deepEqual", [one, other]) => equal(one, other, 0, steps)?.into(),
        _ => return Ok(None),
    };
    spend(made.items().map_or(0, <[_]>::len), 0, steps)?;
    Ok(Some(made))
}

fn spend(count: usize, depth: usize, steps: &mut usize) -> Attempt<()> {
    *steps = steps.saturating_sub(count);
    if *steps == 0 || depth > MAX_DEPTH { Err("a value is too large".into()) } else { Ok(()) }
}

fn has(items: &[Value], wanted: &Value, steps: &mut usize) -> Attempt<bool> {
    let mut answer = Ok(false);
    for item in items {
        match equal(item, wanted, 0, steps) {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            unknown => answer = unknown,
        }
    }
    answer
}

pub(super) fn equal(one: &Value, other: &Value, depth: usize, steps: &mut usize) -> Attempt<bool> {
    spend(1, depth, steps)?;
    let mut all_equal = |pairs: Vec<(&Value, &Value)>| {
        pairs
            .into_iter()
            .try_fold(true, |so_far, (one, other)| Attempt::Ok(so_far && equal(one, other, depth + 1, steps)?))
    };
    match (one.known()?, other.known()?) {
        (Kind::Nil, Kind::Nil) => Ok(true),
        (Kind::Bool(one), Kind::Bool(other)) => Ok(one == other),
        (Kind::Integer(_) | Kind::Float(_), Kind::Integer(_) | Kind::Float(_)) => Ok(one.string()? == other.string()?),
        // What is known of one may be enough, as in `ne $name ""`.
        (Kind::Text(own), Kind::Text(its)) if own.raw().is_empty() || its.raw().is_empty() => {
            Ok(one.is_true()? == other.is_true()?)
        }
        (Kind::Text(_), Kind::Text(_)) => Ok(one.string()? == other.string()?),
        (Kind::List(_), Kind::List(_)) => {
            let (one, other) = (one.sure_items()?, other.sure_items()?);
            Ok(one.len() == other.len() && all_equal(one.iter().zip(other).collect())?)
        }
        (Kind::Map(_), Kind::Map(_)) => {
            let (one, other) = (one.entries()?, other.entries()?);
            Ok(one.keys().eq(other.keys())
                && all_equal(
                    one.values().zip(other.values()).map(|(one, other)| (&one.value, &other.value)).collect(),
                )?)
        }
        _ => Ok(false),
    }
}

/// As mergo does. Without `overwrites`, only what is empty in `target` is replaced.
fn merge(
    target: &Rc<Dictionary>,
    source: &Rc<Dictionary>,
    overwrites: bool,
    (depth, steps): (usize, &mut usize),
) -> Attempt<()> {
    let entries = source.entries().borrow().clone();
    spend(entries.len(), depth, steps)?;
    for (key, new) in entries {
        let old = target.entries().borrow().get(&key).map(|entry| entry.value.clone());
        let value = match (old.as_ref().map(|old| (&old.kind, old.is_true())), &new.value.kind) {
            (Some((Kind::Map(inner), _)), Kind::Map(more)) => {
                merge(inner, more, overwrites, (depth + 1, steps))?;
                continue;
            }
            (None | Some((_, Ok(false))), _) => new.value,
            _ if overwrites => new.value,
            _ => continue,
        };
        target.entries().borrow_mut().insert(key, Entry { value, ..new });
    }
    Ok(())
}

fn copy(value: &Value, depth: usize, steps: &mut usize) -> Attempt {
    spend(1, depth, steps)?;
    let kind = match &value.kind {
        Kind::List(items) => Kind::List(items.iter().map(|item| copy(item, depth + 1, steps)).collect::<Attempt<_>>()?),
        Kind::Map(map) => Kind::Map(Rc::new(map.copied(|inner| copy(inner, depth + 1, steps))?)),
        other => other.clone(),
    };
    Ok(Value { kind, place: value.place.clone() })
}

/// `index` with one key.
pub(super) fn item(list: &Value, position: &Value) -> Attempt {
    let position = usize::try_from(position.integer()?).map_err(|_| wrong_type())?;
    let before = list.items()?.get(..=position).ok_or("an index is out of range")?;
    before.iter().try_fold(Value::default(), |_, item| item.known().map(|_| item.clone()))
}
