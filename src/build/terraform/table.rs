//! The rows of `rules/data/terraform.hcl`, which say what resources and popular modules mean.

use std::path::Path;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::address::Address;
use super::module::Definition;
use crate::source::{self, Arrival, Source};
use crate::syntax::hcl::{Attribute, Body, File, Item};

static TABLE: LazyLock<File> = LazyLock::new(|| {
    let file = source::File::new(Path::new("terraform.hcl"), Arrival::Named);
    File::new(&Source::new(file, include_str!("../../../rules/data/terraform.hcl").into()))
});

/// For each kind of block, each label with its row, in their order.
static LABELS: LazyLock<HashMap<&str, Vec<(&str, TableRow)>>> = LazyLock::new(|| {
    let mut labels = HashMap::<_, Vec<_>>::default();
    for item in &TABLE.items {
        labels.entry(item.word(0)).or_default().extend((1..item.words.len()).map(|at| (item.word(at), TableRow(item))));
    }
    labels
});

/// A block of the table.
#[derive(Clone, Copy)]
pub(super) struct TableRow(&'static Item);

impl TableRow {
    /// The first row for a resource, a data source or the call of a module that is not local.
    pub(super) fn of(definition: Definition) -> Option<Self> {
        match definition.item.word(0) {
            kind @ ("resource" | "data") => Self::find(kind, definition.item.word(1)),
            "module" => Self::of_module(definition.source()?),
            _ => None,
        }
    }

    /// The row of its own that a module with this source has.
    pub(super) fn of_module(source: &str) -> Option<Self> {
        Self::find("module", &Address::of(source)?.label()).filter(|row| !row.is_fallback())
    }

    /// A label that ends in `*` is for all that start as it does.
    pub(super) fn find(kind: &str, name: &str) -> Option<Self> {
        let is_for = |label: &str| label.strip_suffix('*').map_or(label == name, |start| name.starts_with(start));
        LABELS.get(kind)?.iter().find(|(label, _)| is_for(label)).map(|(_, row)| *row)
    }

    pub(super) fn body(self) -> &'static Body {
        TABLE.body(self.0).expect("a test reads every row")
    }

    /// The attributes of one of its blocks.
    pub(super) fn section(self, kind: &'static str) -> impl Iterator<Item = &'static Attribute> {
        self.body().blocks.iter().filter(move |block| block.kind == kind).flat_map(|block| &block.body.attributes)
    }

    pub(super) fn yields(self) -> impl Iterator<Item = &'static Attribute> {
        self.section("yields")
    }

    /// Whether it is the one for all the modules that have no other.
    pub(super) fn is_fallback(self) -> bool {
        self.0.word(1) == "*"
    }

    /// Whether it is worth evaluating `definition` by it.
    pub(super) fn applies_to(self, definition: Definition) -> bool {
        let is_mentioned = |what: &Attribute| {
            what.value
                .as_str()
                .map_or_else(|| mentions_placement(definition.text()), |word| definition.text().contains(word))
        };
        self.yields().next().is_some() && self.body().get("only_if_mentioned").is_none_or(is_mentioned)
    }
}

pub(super) fn mentions_placement(text: &str) -> bool {
    crate::extract::mentions_lists(text)
        || ["nodeSelector", "nodeAffinity", "node-labels"].iter().any(|word| text.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_valid() {
        assert!(TABLE.items.len() > 20);
        for item in &TABLE.items {
            assert!(TABLE.body(item).is_ok(), "{:?}: {:?}", item.words, TABLE.body(item));
        }
    }
}
