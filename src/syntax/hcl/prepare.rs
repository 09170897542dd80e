//! Rewrites the two forms that hcl-edit gets wrong, and keeps every offset.
//!
//! It reads past the end of a heredoc that has no lines, and it compares each key of an object with all before it.

use std::borrow::Cow;

use super::outline::for_each_code_byte;
use crate::source::{Span, line_end};

/// An object with many more items than this is parsed in parts of this many.
const ITEMS_PER_PART: usize = 100;

pub(super) struct Prepared<'t> {
    /// With `""` for each empty heredoc, and nothing in each large object.
    pub text: Cow<'t, str>,
    /// The content of each outermost large object, in parts that hold whole items.
    pub large_objects: Vec<Vec<Span>>,
}

/// An object whose closing brace has not come yet.
struct OpenObject {
    depth: usize,
    items: usize,
    /// Where each part starts.
    cuts: Vec<usize>,
}

pub(super) fn prepare(text: &str) -> Prepared<'_> {
    let mut prepared = Prepared { text: text.into(), large_objects: Vec::new() };
    if text.len() < 8 * ITEMS_PER_PART && !text.contains("<<") {
        return prepared;
    }
    let (mut open, mut heredocs, mut previous) = (Vec::<OpenObject>::new(), Vec::new(), b'\n');
    for_each_code_byte(text, |at, byte, depth| {
        match (byte, open.last_mut()) {
            // After a name or a label, the brace is that of a block.
            (b'{', _) if b"=:([,?>".contains(&previous) && !text[at + 1..].trim_start().starts_with("for ") => {
                open.push(OpenObject { depth, items: 0, cuts: vec![at + 1] });
            }
            (b'\n' | b',', Some(object)) if depth == object.depth + 1 && !b",{".contains(&previous) => {
                object.items += 1;
                object.cuts.extend(object.items.is_multiple_of(ITEMS_PER_PART).then_some(at + 1));
            }
            (b'}', Some(object)) if depth == object.depth => {
                let mut cuts = open.pop().map(|object| object.cuts).unwrap_or_default();
                if cuts.len() > 3 {
                    cuts.push(at);
                    let outside = prepared.large_objects.partition_point(|inner| (inner[0].start as usize) < cuts[0]);
                    prepared.large_objects.truncate(outside);
                    prepared.large_objects.push(cuts.windows(2).map(|pair| Span::new(pair[0], pair[1])).collect());
                }
            }
            (b'<', _) => heredocs.extend(empty_heredoc(text, at)),
            _ => {}
        }
        previous = if byte == b'\n' { previous } else { byte };
    });
    let objects = prepared.large_objects.iter().map(|parts| (parts[0].to(parts[parts.len() - 1]), ""));
    let masks: Vec<_> = heredocs.into_iter().map(|span| (span, "\"\"")).chain(objects).collect();
    if !masks.is_empty() {
        let mut bytes = text.as_bytes().to_vec();
        for (span, start) in masks {
            bytes[span.range()].fill(b' ');
            bytes[span.range()][..start.len()].copy_from_slice(start.as_bytes());
        }
        prepared.text = String::from_utf8_lossy(&bytes).into_owned().into();
    }
    prepared
}

/// All of the heredoc that starts at `at`, if one does and the next line ends it.
fn empty_heredoc(text: &str, at: usize) -> Option<Span> {
    let rest = text[at..].strip_prefix("<<")?;
    let (marker, below) = rest.split_once('\n')?;
    let closing = below[..line_end(below, 0)].trim();
    (!closing.is_empty() && closing == marker.trim_start_matches('-').trim())
        .then(|| Span::new(at, Span::of(closing, text).end as usize))
}
