//! What a text shows of the platform that its cluster runs on, by the rows of `rules/data/platforms.yaml`.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::kube::ControlPlane;
use crate::source::line_start;

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Sign {
    control_plane: ControlPlane,
    words: Vec<String>,
    set_to: Option<String>,
}

static SIGNS: LazyLock<Vec<Sign>> =
    LazyLock::new(|| serde_json::from_str(embedded!("platforms")).expect("a test reads the signs"));

/// The strongest sign in `text`, if it has any.
pub(crate) fn control_plane(text: &str) -> Option<ControlPlane> {
    static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let words = SIGNS.iter().flat_map(|sign| &sign.words);
        // The quickest automaton takes longer to build than a run on one file.
        let mut builder = AhoCorasick::builder();
        builder
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(words)
            .expect("the words are few")
    });
    let mut strongest = None;
    for hit in SEARCH.find_iter(text) {
        let (before, after) = text.split_at(hit.end());
        let is_here = |sign: &&Sign| {
            let value = after.trim_start_matches(['"', '\'', ' ', ':', '=']);
            Some(sign.control_plane) > strongest
                && sign.words.iter().any(|word| before.ends_with(word))
                && sign.set_to.as_ref().is_none_or(|wanted| value.starts_with(wanted))
        };
        if let Some(sign) = SIGNS.iter().find(is_here).filter(|_| !is_in_comment(before)) {
            strongest = Some(sign.control_plane);
        }
    }
    strongest
}

/// Whether the end of `text` is in a comment. Only a little of a long line is looked at.
fn is_in_comment(text: &str) -> bool {
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(500))..];
    let line = text[line_start(text, text.len())..].trim_start();
    line.starts_with('#') || line.starts_with("//") || line.contains(" # ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_is_a_sign() {
        for sign in SIGNS.iter() {
            for word in &sign.words {
                let text = format!("a {word}: {}", sign.set_to.as_deref().unwrap_or("b"));
                assert_eq!(control_plane(&text), Some(sign.control_plane), "{text}");
                assert_eq!(control_plane(&format!("  # {text}")), None);
            }
        }
    }
}
