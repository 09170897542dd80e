//! Tells the documents that need not be parsed, which most are.

use super::names::{is_list_name, is_of_interest, mentions_lists};
use crate::config::{Settings, kinds};
use crate::syntax::yaml::{self, Document};

/// Whether a document is valid, and reading it would give nothing.
pub(super) fn is_dull(document: &Document, has_kind: bool, settings: &Settings) -> bool {
    let mentions = mentions_lists(document.text);
    let is_wanted = |key: &str, value: &str| match key {
        "kind" => kinds::may_count(&settings.kinds, value, mentions),
        _ if key == "op" || key.starts_with("patches") => mentions,
        // The usual default in a values file.
        _ if value.starts_with("[]") && !has_kind && is_list_name(key) => false,
        _ => is_of_interest(key) || mentions && mentions_lists(key),
    };
    let could_be_any = settings.kinds.iter().any(|row| row.kinds.is_empty() && !row.ignore);
    !could_be_any && (yaml::is_valid_and_unwanted(document.text, is_wanted) || document.is_json_schema())
}
