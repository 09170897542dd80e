//! The rows of `rules/data/terraform.hcl`, which say what resources and popular modules mean.

use std::path::Path;
use std::sync::LazyLock;

use super::module::Definition;
use crate::source::{self, Arrival, Source};
use crate::syntax::hcl::{Attribute, Body, File, Item};

static TABLE: LazyLock<File> = LazyLock::new(|| {
    let file = source::File::new(Path::new("terraform.hcl"), Arrival::Named);
    File::new(&Source::new(file, include_str!("../../../rules/data/terraform.hcl").into()))
});

/// A block of the table.
#[derive(Clone, Copy)]
pub(super) struct TableRow(&'static Item);

impl TableRow {
    /// The first row for a resource, a data source or the call of a module that is not local.
    pub(super) fn of(definition: Definition) -> Option<Self> {
        match definition.item.word(0) {
            kind @ ("resource" | "data") => Self::find(kind, definition.item.word(1)),
            "module" => definition
                .source()
                .filter(|source| !source.starts_with('.'))
                .and_then(|source| Self::find("module", &registry_address(source))),
            _ => None,
        }
    }

    /// A label that ends in `*` is for all that start as it does.
    pub(super) fn find(kind: &str, name: &str) -> Option<Self> {
        let is_for = |label: &str| label.strip_suffix('*').map_or(label == name, |start| name.starts_with(start));
        TABLE
            .items
            .iter()
            .find(|item| item.word(0) == kind && item.words[1..].iter().any(|label| is_for(label)))
            .map(Self)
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
        self.yields().next().is_some()
            && (self.body().get("only_if_mentioned").is_none() || mentions_placement(definition.text()))
    }
}

pub(super) fn mentions_placement(text: &str) -> bool {
    crate::extract::mentions_lists(text)
        || ["nodeSelector", "nodeAffinity", "node-labels"].iter().any(|word| text.contains(word))
}

/// `owner/name/provider//folder`, for an address in a registry or of the repository `terraform-provider-name`.
fn registry_address(source: &str) -> String {
    let source = source.split('?').next().unwrap_or(source).to_lowercase();
    let source = source.rsplit("://").next().unwrap_or_default();
    let (package, folder) = source.split_once("//").unwrap_or((source, ""));
    let steps: Vec<_> = package.trim_end_matches(".git").split(['/', ':']).collect();
    let package = match steps[..] {
        [.., owner, repository] if repository.starts_with("terraform-") && repository.matches('-').count() > 1 => {
            let (provider, name) = repository["terraform-".len()..].split_once('-').unwrap_or_default();
            [owner, name, provider].join("/")
        }
        [host, ref rest @ ..] if host.contains('.') => rest.join("/"),
        _ => steps.join("/"),
    };
    if folder.is_empty() { package } else { format!("{package}//{}", folder.trim_end_matches('/')) }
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

    #[test]
    fn a_module_is_known_by_any_of_its_addresses() {
        for source in [
            "terraform-aws-modules/eks/aws//modules/a",
            "registry.opentofu.org/terraform-aws-modules/eks/aws//modules/a",
            "git::https://github.com/terraform-aws-modules/terraform-aws-eks.git//modules/a?ref=v20.1.0",
            "git@github.com:terraform-aws-modules/terraform-aws-eks//modules/a/",
        ] {
            assert_eq!(registry_address(source), "terraform-aws-modules/eks/aws//modules/a", "{source}");
        }
    }
}
