//! The line breaks of YAML 1.1 that later versions, and so the parser, take for ordinary characters. To kubectl they
//! end a comment or a plain scalar.

use crate::source::Span;

const ODD_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

fn positions(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(0xc2, 0xe2, text.as_bytes()).filter(|at| text[*at..].starts_with(ODD_BREAKS))
}

pub(super) fn has_odd_break(text: &str) -> bool {
    positions(text).next().is_some()
}

/// `text` with blanks and a line feed in the place of each odd break outside `quoted`. Offsets stay the same.
pub(super) fn plain(text: &str, quoted: &[Span]) -> String {
    let mut plain = text.to_owned();
    for at in positions(text) {
        let around = quoted[..quoted.partition_point(|span| span.start as usize <= at)].last();
        if !around.is_some_and(|span| span.range().contains(&at)) {
            let blanks = if text[at..].starts_with('\u{85}') { " \n" } else { "  \n" };
            plain.replace_range(at..at + blanks.len(), blanks);
        }
    }
    plain
}
