//! Which keys and texts speak of tolerations or taints.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::source::{line_end, line_start};
use crate::syntax::spelling;

/// The words by which a text shows that it chooses nodes.
const SELECTING: [&str; 3] = ["nodeSelector", "nodeAffinity", "node_selector"];

/// Keys under which a string only repeats or describes something else.
pub(super) const ECHOES: [&str; 5] =
    ["kubectl.kubernetes.io/last-applied-configuration", "managedFields", "openAPIV3Schema", "description", "status"];

/// Whether a key of this name makes a component of its map, even with no tolerations.
pub(crate) fn is_selecting(name: &str) -> bool {
    name == "affinity" || SELECTING.contains(&name)
}

/// Whether a text has a word by which pods choose nodes.
pub(super) fn mentions_selector(text: &str) -> bool {
    static NODE: LazyLock<Finder> = LazyLock::new(|| Finder::new("node"));
    NODE.find_iter(text.as_bytes()).any(|at| SELECTING.iter().any(|word| text[at..].starts_with(word)))
}

/// Whether a string may be configuration that says where pods run.
pub(crate) fn may_hold_placement(string: &str) -> bool {
    string.len() > "tolerations: []".len()
        && string.contains([':', '='])
        && (may_hold_list(string) || mentions_selector(string))
}

/// `tolerations`, `defaultTolerations`, `web_tolerations`, `CSI_PLUGIN_TOLERATIONS` and the like.
pub(crate) fn is_list_name(name: &str) -> bool {
    name.ends_with("_TOLERATIONS")
        || name.strip_suffix("olerations").is_some_and(|start| {
            start.strip_suffix('t').is_some_and(|start| start.is_empty() || start.ends_with(['_', '-']))
                || start.strip_suffix('T').is_some_and(|start| !start.is_empty())
        })
}

pub(super) fn resembles_tolerations(name: &str) -> bool {
    (8..=14).contains(&name.len())
        && name.starts_with(['t', 'T'])
        && name.as_bytes()[1..4].iter().any(|letter| letter.eq_ignore_ascii_case(&b'l'))
        && spelling::distance(name, "tolerations") <= if name.to_lowercase().starts_with("toler") { 4 } else { 2 }
}

pub(super) fn resembles_taints(name: &str) -> bool {
    ["taints", "taint", "tains", "tiants", "taintss", "nodeTaints"].iter().any(|near| near.eq_ignore_ascii_case(name))
}

/// `taints`, `startupTaints`, `extra_taints` and the like.
pub(super) fn is_taints_name(name: &str) -> bool {
    name == "taints" || name.ends_with("Taints") && name.starts_with(char::is_lowercase) || name.ends_with("_taints")
}

/// Whether a sweep could find anything at a key of this name.
pub(super) fn is_of_interest(name: &str) -> bool {
    resembles_a_list(name) || is_taints_name(name)
}

/// Whether it is, or is like, the name that a built-in kind has for its tolerations or taints.
pub(super) fn resembles_a_list(name: &str) -> bool {
    is_list_name(name) || name.starts_with(['t', 'T', 'n']) && (resembles_tolerations(name) || resembles_taints(name))
}

/// Whether a string may be YAML with a list of tolerations. No other is read as such, or kept from pruning.
pub(super) fn may_hold_list(string: &str) -> bool {
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new("olerations"));
    FINDER.find(string.as_bytes()).is_some()
}

/// Whether a text that could not be parsed mentions tolerations or taints, or is a DaemonSet.
pub(super) fn may_bear_on_placement(text: &str) -> bool {
    mentions_lists(text) || kinds_in(text).any(|kind| kind == Some("DaemonSet"))
}

/// Whether a text that could not be parsed looks like a Kubernetes object. Azure's templates have an `apiVersion` too.
pub(super) fn looks_like_manifest(text: &str) -> bool {
    text.contains("apiVersion") && !text.contains("\"$schema\"")
}

/// The value of each key `kind`, or `None` where it takes the parser to tell.
pub(super) fn kinds_in(text: &str) -> impl Iterator<Item = Option<&str>> {
    static KIND: LazyLock<Finder> = LazyLock::new(|| Finder::new("kind"));
    KIND.find_iter(text.as_bytes()).filter_map(|at| {
        let behind_key = text[at + "kind".len()..].trim_start_matches(['"', '\'']).trim_ascii_start();
        let value = behind_key.strip_prefix(':')?.trim_ascii_start().trim_start_matches(['"', '\'']);
        let word = &value[..value.bytes().take_while(u8::is_ascii_alphanumeric).count()];
        Some((!value.starts_with(['*', '&', '!', '|', '>', '#'])).then_some(word))
    })
}

/// Whether a text has the word toleration or taint on a line that is no comment. A maintainer, a constraint and this
/// program's own name do not count.
pub(crate) fn mentions_lists(text: &str) -> bool {
    static FINDERS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["oleration", "aint"].map(Finder::new));
    let is_taint = |at: usize| {
        let starts_word = text[..at].strip_suffix('t').is_some_and(|before| !before.ends_with(char::is_lowercase));
        (starts_word || text[..at].ends_with('T')) && !text[at..].starts_with("aintlint")
    };
    let has = |finder: &Finder, counts: &dyn Fn(usize) -> bool| {
        let mut from = 0;
        while let Some(at) = finder.find(&text.as_bytes()[from..]).map(|distance| from + distance) {
            if !counts(at) {
                from = at + 1;
            } else if text[line_start(text, at)..].trim_start().starts_with('#') {
                from = line_end(text, at);
            } else {
                return true;
            }
        }
        false
    };
    has(&FINDERS[0], &|_| true) || has(&FINDERS[1], &is_taint)
}
