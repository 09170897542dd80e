//! Taints and tolerations in a text that is not evaluated, such as a script or an admission policy.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::kube::{Str, Toleration};
use crate::source::line_start;
use crate::syntax::yaml::Node;

fn is_of_key(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_./".contains(letter)
}

/// The keys of the taints that `text` has as `key=value:Effect`. `None` if it names no effect, but in a comment, the
/// description of a schema or a command that only asks.
pub(crate) fn loose_taints(text: &str) -> Option<Vec<Str>> {
    static EFFECTS: LazyLock<[Finder; 4]> =
        LazyLock::new(|| ["NoSchedule", "NoExecute", "NO_SCHEDULE", "NO_EXECUTE"].map(Finder::new));
    let mut keys = None;
    for at in EFFECTS.iter().flat_map(|effect| effect.find_iter(text.as_bytes())) {
        let near = &text[text.ceil_char_boundary(at.saturating_sub(400))..at];
        let before = near[line_start(near, near.len())..].trim_start();
        if before.starts_with(['#', '*'])
            || before.starts_with("//")
            || ["description", "grep ", "taintlint "].iter().any(|word| before.contains(word))
            || text[at..].starts_with("NoSchedule, PreferNo")
        {
            continue;
        }
        let spec = before
            .trim_end_matches("Prefer")
            .strip_suffix(':')
            .and_then(|spec| spec.rsplit(|letter| !is_of_key(letter) && letter != '=').next());
        let key = spec
            .and_then(|spec| spec.split('=').find(|part| !part.starts_with('-')))
            .filter(|key| !key.is_empty() && *key != "effect");
        keys.get_or_insert_with(Vec::new).extend(key.map(Str::from));
    }
    keys
}

/// What a mutation of Kyverno or Gatekeeper may add to any pod: each key that it names beside `tolerations`.
pub(super) fn granted(policy: Node, text: &str) -> Vec<Toleration> {
    let mutations: Vec<_> = match policy.text_at("kind") {
        Some("ClusterPolicy" | "Policy") => {
            policy.items_at("spec.rules").filter_map(|rule| rule.get("mutate")).collect()
        }
        Some("MutatingPolicy") => policy.items_at("spec.mutations").collect(),
        Some("Assign" | "ModifySet") => policy.get("spec").into_iter().collect(),
        _ => Vec::new(),
    };
    let texts = mutations
        .into_iter()
        .map(|mutation| &text[mutation.span().range()])
        .filter(|text| text.contains("tolerations"));
    let after_keys = texts
        .flat_map(|text| text.split("key").skip(1))
        .filter_map(|rest| rest.trim_start_matches('"').strip_prefix(':'));
    let keys = after_keys
        .filter_map(|rest| rest.trim_start_matches([' ', '"', '\'']).split(|letter| !is_of_key(letter)).next());
    keys.filter(|key| !key.is_empty()).map(Toleration::of_key).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_names_its_taints() {
        let script = "az aks nodepool add --node-taints=sku=gpu:NoSchedule\nkubectl taint node a example.com/b:NoExecute\n# c=d:NoSchedule";
        assert_eq!(loose_taints(script).unwrap(), ["sku", "example.com/b"]);
        assert_eq!([loose_taints("effect: 'NoSchedule'"), loose_taints("# NoSchedule")], [Some(Vec::new()), None]);
    }
}
