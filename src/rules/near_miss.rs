//! Which key or value of a taint a written one is a slip for.

use crate::kube::well_known::{self, WellKnown};
use crate::syntax::spelling::distance;

/// Whether `written` is `meant` but for its letter case or one slip. Short words and numbered ones, such as `cpu` and
/// `gpu` or `pool-1` and `pool-2`, differ that little on purpose.
pub(super) fn is_slip(written: &str, meant: &str) -> bool {
    fn last_word(text: &str) -> &str {
        text.rsplit(['/', '-', '_', '.']).next().unwrap_or(text)
    }
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let differs_in_a_short_word = || {
        let (own, its) = (last_word(written), last_word(meant));
        // In a long key, a letter that is left out or two that are swapped make no other word.
        let is_mistyped = meant.len() >= 8
            && (its.len() > 2 || meant.ends_with(&format!("/{its}")) && its.len() > own.len())
            && (own.len() < its.len() || own.len() == its.len() && its.chars().all(|letter| own.contains(letter)));
        own != its && its.len() < 5 && !is_mistyped
    };
    written.eq_ignore_ascii_case(meant)
        || meant.len() >= 5
            && written.len().abs_diff(meant.len()) <= 1
            && !differs_in_a_short_word()
            && digits(written) == digits(meant)
            && distance(written, meant) <= 1
}

/// The well-known key that `key` is a slip for. People invent keys under the same prefixes, so the prefix or the name
/// must be right, and the shorter the other is, the less it may differ.
pub(super) fn near(key: &str) -> Option<&'static WellKnown> {
    fn parts(key: &str) -> (&str, &str) {
        key.bytes().position(|byte| byte == b'/').map_or(("", key), |at| (&key[..at], &key[at + 1..]))
    }
    if well_known::find(key).is_some() {
        return None;
    }
    let (prefix, name) = parts(key);
    let slips = |known: &WellKnown| {
        let (its_prefix, its_name) = parts(&known.key);
        let is_numbered = key.strip_prefix(known.key.as_str()).is_some_and(|rest| rest.ends_with(char::is_numeric));
        let within = |one: &str, other: &str, lengths: [usize; 2]| {
            let allowed = lengths.iter().filter(|length| other.len() >= **length).count();
            (one.len().abs_diff(other.len()) <= 3).then(|| distance(one, other)).filter(|slips| *slips <= allowed)
        };
        if its_name.len() < 3 || is_numbered {
            None
        } else if prefix.eq_ignore_ascii_case(its_prefix) {
            within(name, its_name, [6, 10])
        } else if name.eq_ignore_ascii_case(its_name) {
            let is_reserved = |prefix: &str| prefix.ends_with("kubernetes.io") || prefix.ends_with(".k8s.io");
            let has_wrong_prefix = is_reserved(prefix) && is_reserved(its_prefix) && name.len() >= 9;
            within(prefix, its_prefix, [10, 16]).or(has_wrong_prefix.then_some(3))
        } else {
            None
        }
    };
    let candidates = well_known::ALL.iter().filter_map(|known| Some((slips(known)?, known)));
    candidates.min_by_key(|(slips, _)| *slips).map(|(_, known)| known)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_told_from_inventions() {
        for (key, meant) in [
            ("noderole.kubernetes.io/control-plane", "node-role.kubernetes.io/control-plane"),
            ("node.kubernetes.io/control-plane", "node-role.kubernetes.io/control-plane"),
            ("node.kubernetes.io/notready", "node.kubernetes.io/not-ready"),
            ("node.kubernetes.io/unreachabel", "node.kubernetes.io/unreachable"),
            ("CriticalAddonOnly", "CriticalAddonsOnly"),
            ("criticaladdonsonly", "CriticalAddonsOnly"),
            ("nvida.com/gpu", "nvidia.com/gpu"),
        ] {
            assert_eq!(near(key).map(|known| known.key.as_str()), Some(meant), "{key}");
        }
        for key in [
            "node-role.kubernetes.io/controlplane",
            "node-role.kubernetes.io/postgres",
            "node-role.kubernetes.io/edge",
            "node-role.kubernetes.io/master-2",
            "fsx.csi.aws.com/agent-not-ready",
            "nvidia.com/vgpu",
            "google.com/gpu",
            "OS",
        ] {
            assert!(near(key).is_none(), "{key}");
        }
    }
}
