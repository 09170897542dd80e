//! Cuts a file into its top-level blocks and attributes without parsing them, since most are never needed.

use memchr::memmem;

use crate::source::{Span, line_end};
use crate::syntax::bytes::{byte_table, leading_spaces};

/// What the scan is inside of.
#[derive(Clone, Copy)]
enum Context<'t> {
    Brackets,
    Quotes,
    /// With the word that ends it.
    Heredoc(&'t str),
}

/// For each byte, whether it is one of a name or a number, or else a blank.
const IS_OF_WORDS: [bool; 256] = byte_table(b" _-.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");

/// Calls `visit` for each byte of code but blanks, with its offset and the number of brackets and strings around it. Of
/// a run of words and of a string or a heredoc it sees the first byte, and it sees the code in interpolations.
pub(super) fn for_each_code_byte(text: &str, mut visit: impl FnMut(usize, u8, usize)) {
    let (bytes, mut at, mut open) = (text.as_bytes(), 0, Vec::new());
    let words_at = |at: usize| bytes[at..].iter().take_while(|byte| IS_OF_WORDS[usize::from(**byte)]).count();
    while let Some(&byte) = bytes.get(at) {
        let (here, next) = (at, bytes.get(at + 1).copied().unwrap_or_default());
        at += 1;
        if let Some(context @ (Context::Quotes | Context::Heredoc(_))) = open.last().copied() {
            match (context, byte, next) {
                (Context::Quotes, b'\\', _) | (_, b'$', b'$') | (_, b'%', b'%') => at += 1,
                (_, b'$' | b'%', b'{') => {
                    open.push(Context::Brackets);
                    at += 1;
                }
                (Context::Quotes, b'"' | b'\n', _) => _ = open.pop(),
                (Context::Heredoc(word), b'\n', _) if text[at..line_end(text, at)].trim() == word => _ = open.pop(),
                _ => at += words_at(at),
            }
            continue;
        }
        match (byte, next) {
            (b' ' | b'\t' | b'\r', _) => at += leading_spaces(&bytes[at..]),
            (b'#', _) | (b'/', b'/') => at = line_end(text, here),
            (b'/', b'*') => {
                at = memmem::find(&bytes[here + 2..], b"*/").map_or(bytes.len(), |distance| here + distance + 4)
            }
            (b'}' | b']' | b')', _) => {
                open.pop();
                visit(here, byte, open.len());
            }
            _ => {
                visit(here, byte, open.len());
                match (byte, next) {
                    (b'"', _) => open.push(Context::Quotes),
                    (b'{' | b'[' | b'(', _) => open.push(Context::Brackets),
                    (b'<', b'<') => {
                        at = line_end(text, here);
                        open.push(Context::Heredoc(text[here + 2..at].trim_start_matches('-').trim()));
                    }
                    _ if IS_OF_WORDS[usize::from(byte)] => at += words_at(at),
                    _ => {}
                }
            }
        }
    }
}

/// Each item ends at the first line break outside all brackets. One that is not closed takes the rest of the text.
pub(super) fn items(text: &str) -> Vec<Span> {
    let (mut items, mut start) = (Vec::new(), None);
    for_each_code_byte(text, |at, byte, depth| match (byte, depth) {
        (b'\n', 0) => items.extend(start.take().map(|start| Span::new(start, at + 1))),
        _ => _ = start.get_or_insert(at),
    });
    items.extend(start.map(|start| Span::new(start, text.len())));
    items
}

/// The words before an item's `{` or `=`, without their quotes, and the text from the first to the last.
pub(super) fn head(item: &str) -> (Vec<&str>, &str) {
    let (mut words, mut rest, mut end) = (Vec::new(), item, 0);
    loop {
        rest = rest.trim_start_matches([' ', '\t']);
        if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").map_or("", |(_, after)| after);
            continue;
        }
        let (word, after) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or_default(),
            None => rest.split_at(rest.find([' ', '\t', '\r', '\n', '"', '{', '=', '/', '#']).unwrap_or(rest.len())),
        };
        if word.is_empty() {
            return (words, &item[..end]);
        }
        words.push(word);
        (rest, end) = (after, item.len() - after.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_comments_and_heredocs_do_not_count() {
        let first = "a \"b\" {\r\n  x = \"}${f(\"{\")}$${\" # }\n  y = <<-EOT\n}\nc {\n  EOT\n  /* } */\n}\n";
        let text = format!("// c {{\n{first}\n/*\nd {{}}\n*/\ne = [\n1]");
        let found: Vec<_> = items(&text).into_iter().map(|span| &text[span.range()]).collect();
        assert_eq!(found, [first, "e = [\n1]"]);
    }

    #[test]
    fn a_comment_in_a_head_is_no_label() {
        for text in ["a /* x */ \"b\" c {}", "a/* { = \n */b/**/\"c\"{}", "a b \"c\" /* x */ {}"] {
            assert_eq!(head(text).0, ["a", "b", "c"], "{text}");
        }
    }
}
