//! Whether a document may be a ConfigMap or a Secret. Nothing is parsed, so this errs towards yes.

use super::names::kinds_in;
use crate::syntax::yaml::Document;

/// Whether it may be a ConfigMap or a Secret, from which Flux takes values and variables.
pub(crate) fn may_hold_data(document: &Document) -> bool {
    document.written_kind().map_or_else(|| kinds_in(document.text).any(is_data), |kind| is_data(Some(kind)))
}

fn is_data(kind: Option<&str>) -> bool {
    kind.is_none_or(|kind| matches!(kind, "ConfigMap" | "Secret"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_is_found_however_it_is_written() {
        for text in ["kind: Secret", "{\"kind\" :\"Secret\"}", "'kind':\n  'Secret'", "kind: *a", "kind: # a\n Secret"]
        {
            assert!(kinds_in(text).any(is_data), "{text}");
        }
        assert!(!kinds_in("kind: SecretStore\nkinds: Secret\nname: a kind Secret").any(is_data));
    }
}
