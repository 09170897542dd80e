//! Tells cheaply that a document is valid, so that one with nothing of interest need not be parsed.
//!
//! Most documents in a repository have nothing to do with taints, yet a broken one must be reported. This knows only
//! the plainest block YAML and gives up at anything else, which costs no more than the parse that was due anyway. A
//! fuzz test holds it to the parser.

use super::breaks::has_odd_break;

const MAX_DEPTH: usize = 64;
const MAX_KEY: usize = 256;

/// Whether `text` is sure to parse, and `is_wanted` is false for each key and the text after it.
pub(crate) fn is_valid_and_unwanted(text: &str, is_wanted: impl Fn(&str, &str) -> bool) -> bool {
    is_plain_text(text) && !has_odd_break(text) && skim(text, is_wanted).is_some()
}

/// No tabs, carriage returns or other control characters, and none of the leading bytes of the odder ones.
fn is_plain_text(text: &str) -> bool {
    let is_odd = |byte: u8| (byte < b' ') & (byte != b'\n') | (byte == 0x7f) | (byte == 0xc2) | (byte == 0xef);
    !text.bytes().fold(false, |found, byte| found | is_odd(byte))
}

/// The collections that are open, each with its column and whether it is a list.
#[derive(Default)]
struct Nesting {
    open: Vec<(usize, bool)>,
    /// The last key or dash has no value yet.
    awaits_value: bool,
}

impl Nesting {
    /// Takes a dash or a key in `column`.
    fn enter(&mut self, column: usize, is_item: bool) -> Option<()> {
        let is_inside = |&(outer, is_list): &(usize, bool)| column > outer || column == outer && is_item && !is_list;
        if self.open.last().is_none_or(|outer| self.awaits_value && is_inside(outer)) {
            self.open.push((column, is_item));
        }
        while *self.open.last()? != (column, is_item) {
            self.open.pop().filter(|&(inner, is_list)| inner > column || inner == column && is_list)?;
        }
        self.awaits_value = true;
        (self.open.len() <= MAX_DEPTH).then_some(())
    }
}

fn unindented(line: &str) -> &str {
    &line[line.bytes().take_while(|byte| *byte == b' ').count()..]
}

fn skim(text: &str, is_wanted: impl Fn(&str, &str) -> bool) -> Option<()> {
    let (mut nesting, mut start) = (Nesting::default(), 0);
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    let mut lines = ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end]).peekable();
    while let Some(line) = lines.next() {
        let mut rest = unindented(line);
        if rest.is_empty() || rest.starts_with('#') {
            continue;
        }
        let mut has_entry = false;
        while rest == "-" || rest.starts_with("- ") {
            nesting.enter(line.len() - rest.len(), true)?;
            (rest, has_entry) = (unindented(&rest[1..]), true);
        }
        if let Some((key, value)) = key_and_value(rest) {
            nesting.enter(line.len() - rest.len(), false).filter(|()| !is_wanted(key, value))?;
            (rest, has_entry) = (value, true);
        }
        has_entry.then_some(())?;
        nesting.awaits_value = rest.is_empty() || rest.starts_with('#');
        if matches!(rest, "|" | "|-" | "|+" | ">" | ">-") {
            let indent = |line: &str| line.len() - unindented(line).len();
            let first = lines.next().filter(|first| !unindented(first).is_empty()).map(indent);
            let first = first.filter(|first| nesting.open.last().is_some_and(|(outer, _)| first > outer))?;
            while lines.next_if(|line| indent(line) >= first.min(line.len())).is_some() {}
        } else if !nesting.awaits_value && !is_value(rest) {
            return None;
        }
    }
    Some(())
}

/// The length of the name that `text` starts with.
fn name_length(text: &str) -> usize {
    let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-./".contains(byte)).count();
    if text.starts_with(['-', '.']) { 0 } else { length }
}

fn key_and_value(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = text.split_at(Some(name_length(text)).filter(|length| (1..=MAX_KEY).contains(length))?);
    rest.strip_prefix(':')
        .filter(|value| value.is_empty() || value.starts_with(' '))
        .map(|value| (key, unindented(value)))
}

/// Whether all that is left of a line is one value, and perhaps a comment.
fn is_value(text: &str) -> bool {
    let rest = match text.as_bytes() {
        [b'"' | b'\'', ..] => after_quoted(text),
        [b'[', ..] => after_list(&text[1..]),
        [b'{', b'}', ..] => Some(&text[2..]),
        [b'-' | b':', b'-' | b'0'..=b'9' | b'a'..=b'z', ..] | [b'/' | b'.' | b'_' | b'$' | b'^' | b'(' | b'~', ..] => {
            return is_plain(text);
        }
        _ => return text.starts_with(|first: char| first.is_ascii_alphanumeric()) && is_plain(text),
    };
    rest.is_some_and(|rest| unindented(rest).is_empty() || rest.starts_with(' ') && unindented(rest).starts_with('#'))
}

fn is_plain(text: &str) -> bool {
    let bytes = text.as_bytes();
    let colon = memchr::memchr_iter(b':', bytes).find(|at| bytes.get(at + 1).is_none_or(|next| *next == b' '));
    colon.is_none_or(|at| text[..at].contains(" #"))
}

fn after_quoted(text: &str) -> Option<&str> {
    let (quote, mut rest) = (text.as_bytes()[0], &text[1..]);
    loop {
        let at = memchr::memchr2(quote, if quote == b'"' { b'\\' } else { quote }, rest.as_bytes())?;
        match rest.as_bytes()[at..] {
            [b'\\', b'"' | b'\\' | b'n' | b't', ..] | [b'\'', b'\'', ..] => rest = &rest[at + 2..],
            [b'\\', ..] => return None,
            _ => return Some(&rest[at + 1..]),
        }
    }
}

/// `text` follows the bracket of a list of names and quoted strings.
fn after_list(mut text: &str) -> Option<&str> {
    loop {
        text = unindented(text);
        if let Some(rest) = text.strip_prefix(']') {
            return Some(rest);
        }
        let after_name = || Some(name_length(text)).filter(|length| *length > 0).map(|length| &text[length..]);
        text = unindented(if text.starts_with(['"', '\'']) { after_quoted(text) } else { after_name() }?);
        text = text.strip_prefix(',').or(text.starts_with(']').then_some(text))?;
    }
}
