//! Which keys and texts speak of tolerations or taints.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::syntax::spelling;

/// `tolerations`, `defaultTolerations`, `web_tolerations` and the like.
pub(crate) fn is_list_name(name: &str) -> bool {
    name.strip_suffix("olerations").is_some_and(|start| {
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

/// Whether a sweep could find anything at a key of this name.
pub(super) fn is_of_interest(name: &str) -> bool {
    is_list_name(name) || name.starts_with(['t', 'T', 'n']) && (resembles_tolerations(name) || resembles_taints(name))
}

/// Whether a text that could not be parsed looks like a Kubernetes object, or mentions tolerations or taints.
pub(crate) fn is_relevant(text: &str) -> bool {
    text.contains("apiVersion") && text.contains("kind") || mentions_lists(text)
}

/// Whether a text has the word toleration or taint, but for a maintainer or a constraint.
pub(super) fn mentions_lists(text: &str) -> bool {
    static FINDERS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["oleration", "aint"].map(Finder::new));
    let is_taint = |at: usize| {
        text[..at].ends_with('T')
            || text[..at].strip_suffix('t').is_some_and(|before| !before.ends_with(char::is_lowercase))
    };
    FINDERS[0].find(text.as_bytes()).is_some() || FINDERS[1].find_iter(text.as_bytes()).any(is_taint)
}
