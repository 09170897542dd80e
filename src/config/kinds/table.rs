//! The rows that taintlint comes with, and which hold for a kind.

use std::sync::LazyLock;

use super::Row;

fn table(text: &str) -> Vec<Row> {
    serde_json::from_str(text).expect("a test reads the kind table")
}

static BUILT_IN: LazyLock<Vec<Row>> = LazyLock::new(|| table(embedded!("built-in-kinds")));
static CUSTOM: LazyLock<Vec<Row>> = LazyLock::new(|| table(embedded!("custom-kinds")));

static TERRAFORM: LazyLock<Vec<Row>> = LazyLock::new(|| table(embedded!("terraform-kinds")));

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
    found.unwrap_or_else(|| (matching(&CUSTOM).unwrap_or_default(), false))
}

/// Our own rows for what users write.
pub(crate) fn all<'a>() -> impl Iterator<Item = &'a Row> {
    BUILT_IN.iter().chain(CUSTOM.iter())
}

/// The row for a list that no row leads to.
pub(crate) fn plain() -> &'static Row {
    static PLAIN: LazyLock<Row> = LazyLock::new(Row::default);
    &PLAIN
}
