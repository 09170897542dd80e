//! The rows that taintlint comes with, and which hold for a kind.

use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;
use serde::de::DeserializeOwned;

use super::Row;

fn read<T: DeserializeOwned>(text: &str) -> T {
    serde_json::from_str(text).expect("a test reads the kind table")
}

static BUILT_IN: LazyLock<Vec<Row>> = LazyLock::new(|| read(embedded!("built-in-kinds")));
static TERRAFORM: LazyLock<Vec<Row>> = LazyLock::new(|| read(embedded!("terraform-kinds")));

/// A row for custom resources. Reading all of them would be a tenth of a run on one file, so each waits to be asked
/// for.
struct Custom {
    json: &'static str,
    row: OnceLock<Box<Row>>,
}

impl Custom {
    fn row(&self) -> &Row {
        self.row.get_or_init(|| read(self.json))
    }

    fn group(&self) -> Option<&'static str> {
        self.json.split_once(r#""group":""#)?.1.split('"').next()
    }
}

/// `build.rs` gives each item of a list a line.
static CUSTOM: LazyLock<Vec<Custom>> = LazyLock::new(|| {
    let lines = embedded!("custom-kinds").lines().filter(|line| line.starts_with('{'));
    lines.map(|line| Custom { json: line.trim_end_matches(','), row: OnceLock::new() }).collect()
});

static CUSTOM_BY_DOMAIN: LazyLock<HashMap<Option<&str>, Vec<&Custom>>> = LazyLock::new(|| {
    let mut index: HashMap<_, Vec<_>> = HashMap::default();
    for custom in CUSTOM.iter() {
        index.entry(custom.group().map(domain)).or_default().push(custom);
    }
    index
});

/// The last two labels of a group, which a pattern for it has too.
fn domain(group: &str) -> &str {
    let mut dots = group.bytes().enumerate().rev().filter(|(_, byte)| *byte == b'.');
    dots.nth(1).map_or(group, |(dot, _)| &group[dot + 1..])
}

/// The rows for a kind, and whether it is built into Kubernetes. The user's rows take the place of ours.
pub(crate) fn rows<'a>(own: &'a [Row], group: Option<&str>, kind: &str) -> (Vec<&'a Row>, bool) {
    let matching = |table: &'a [Row]| {
        let rows: Vec<_> = table.iter().filter(|row| row.matches(group, kind)).collect();
        (!rows.is_empty()).then_some(rows)
    };
    if group.is_some_and(|group| group.ends_with(".terraform")) {
        return (matching(&TERRAFORM).unwrap_or_default(), false);
    }
    let built_in = || matching(&BUILT_IN).map(|rows| (rows, true));
    let found = matching(own).map(|rows| (rows, false)).or_else(built_in);
    found.unwrap_or_else(|| {
        let candidates = CUSTOM_BY_DOMAIN.get(&group.map(domain)).into_iter().flatten().map(|custom| custom.row());
        (candidates.filter(|row| row.matches(group, kind)).collect(), false)
    })
}

/// Our own rows for what users write.
pub(crate) fn all<'a>() -> impl Iterator<Item = &'a Row> {
    BUILT_IN.iter().chain(CUSTOM.iter().map(Custom::row))
}

/// Our own rows for a group of custom resources.
pub(crate) fn of_group(group: &str) -> impl Iterator<Item = &'static Row> {
    CUSTOM.iter().filter(move |custom| custom.group() == Some(group)).map(Custom::row)
}

/// The rows for any map in values or other configuration that has one of their `kinds` as a key.
pub(crate) fn for_values() -> impl Iterator<Item = &'static Row> {
    static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| read(embedded!("values-kinds")));
    ROWS.iter()
}

/// The row for a list that no row leads to.
pub(crate) fn plain() -> &'static Row {
    static PLAIN: LazyLock<Row> = LazyLock::new(Row::default);
    &PLAIN
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_custom_row_has_a_line_that_shows_its_group() {
        assert_eq!(CUSTOM.len(), read::<Vec<Row>>(embedded!("custom-kinds")).len());
        for custom in CUSTOM.iter() {
            assert_eq!(custom.group(), custom.row().group.as_deref());
        }
    }
}
