//! The lists in a release's values that stand at a path which its known chart lacks.

use crate::build::issue::UnreadList;
use crate::config::catalogue::KnownChart;
use crate::extract::is_list_name;
use crate::extract::path::{join, parent};
use crate::source::Location;
use crate::syntax::yaml::template::has_placeholder;
use crate::syntax::yaml::{Member, Type, Yaml};

/// How many keys may lead to a list for a row to know that its chart lacks it, unless it lies on the way to another.
pub(crate) const KNOWN_DEPTH: usize = 3;

/// Each list with entries that no other list or switch hides, by its path.
pub(crate) fn lists<'y>(values: &'y Yaml, above: &str) -> Vec<(String, &'y Member)> {
    if values.is_false_at("enabled") {
        return Vec::new();
    }
    let mut found = Vec::new();
    for member in values.members().iter().filter(|member| !has_placeholder(&member.name)) {
        let path = || join(above, &member.name);
        if is_list_name(&member.name) && member.value.items().iter().any(|entry| entry.ty() == Type::Map) {
            found.push((path(), member));
        } else if member.value.ty() == Type::Map {
            found.extend(lists(&member.value, &path()));
        }
    }
    found
}

/// The lists under a key such as `controller.tolerations`, at the top of the values.
pub(crate) fn dotted(values: &Yaml, chart: &str) -> Vec<UnreadList> {
    let unread = |list: &Member| {
        Some(UnreadList {
            key: list.key.as_ref()?.origin(),
            entry: first_entry(&list.value)?,
            path: list.name.to_string(),
            chart: chart.into(),
            meant: Vec::new(),
            is_harmless: false,
            is_of_absent_chart: false,
            is_dotted: true,
            other_version: None,
        })
    };
    values.members().iter().filter(|member| member.name.ends_with(".tolerations")).filter_map(unread).collect()
}

pub(crate) fn first_entry(list: &Yaml) -> Option<Location> {
    Some(list.items().first()?.members().first()?.key.as_ref()?.origin())
}

pub(crate) fn lacks(row: &KnownChart, path: &str) -> bool {
    let is_below = |inner: &str, outer: &str| {
        outer.is_empty() || inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'))
    };

    let is_known = path.split('.').count() <= KNOWN_DEPTH || row.lists().any(|list| is_below(list, parent(path)));
    let mut read = row.lists().chain(row.other_lists.iter().map(String::as_str));
    is_known && !read.any(|list| list == path) && !row.open.iter().any(|open| is_below(path, open))
}

/// The paths of the chart that are most like `path`, without those that only stand in for others.
pub(crate) fn meant<'r>(row: &'r KnownChart, path: &str) -> Vec<&'r str> {
    let plain = |key: &str| key.to_lowercase().replace(['-', '_'], "");
    let above =
        |path: &str| -> Vec<_> { path.split('.').rev().skip(1).filter(|key| *key != row.name).map(plain).collect() };
    let likeness = |list: &str| {
        let (own, other) = (above(path), above(list));
        let alike = own.iter().filter(|key| other.iter().any(|its| its.contains(*key) || key.contains(its))).count();
        (alike, own.iter().filter(|key| other.contains(key)).count())
    };
    let usual = row.workloads.iter().filter(|workload| workload.switched_on.is_empty());
    let best = row.lists().map(likeness).max().unwrap_or_default();
    let workloads: Vec<_> =
        if best == (0, 0) && usual.clone().next().is_some() { usual.collect() } else { row.workloads.iter().collect() };
    let mut meant = Vec::new();
    for workload in workloads {
        let list = workload.proper_lists().find(|list| likeness(list) == best);
        meant.extend(list.filter(|list| !meant.contains(list)));
    }
    meant
}
