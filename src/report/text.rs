//! Users' text as it is safe to show.

use crate::syntax::secrets::without_credentials;

/// A character as it is safe to send to a terminal: one that would be obeyed, or would reorder the line, is shown.
pub(super) fn printable(character: char) -> char {
    match character {
        '\t' => character,
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => character,
    }
}

/// Text on one line, with no password in a URL, and nothing in it that a terminal or a CI runner would obey.
pub(crate) fn inline(text: &str) -> String {
    let text = without_credentials(text);
    let is_plain = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    let text = if is_plain { text.into_owned() } else { text.chars().map(printable).collect() };
    if text.contains("::") || text.contains("##") { without_commands(&text) } else { text }
}

/// GitHub obeys `::error::` at the start of a line, which is where wrapping may put any word. It obeys `##[error]`
/// anywhere, as Azure Pipelines does `##vso[`.
fn without_commands(text: &str) -> String {
    let words = text.split_inclusive(char::is_whitespace);
    let words = words.map(|word| word.strip_prefix("::").map_or(word.into(), |rest| format!("\u{2236}:{rest}")));
    words.collect::<String>().replace("##[", "#\u{ff03}[").replace("##vso[", "#\u{ff03}vso[")
}

/// The same, but for its line breaks.
pub(crate) fn multiline(text: &str) -> String {
    text.split('\n').map(inline).collect::<Vec<_>>().join("\n")
}

/// How many columns of a terminal `text` takes.
pub(super) fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { textwrap::core::display_width(text) }
}

/// `text` with spaces after it, up to so many `columns`.
pub(super) fn padded(text: &str, columns: usize) -> String {
    format!("{text}{:1$}", "", columns.saturating_sub(width(text)))
}

/// What the text is shown on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Screen {
    pub color: bool,
    pub is_terminal: bool,
    /// In columns.
    pub width: usize,
}

impl Screen {
    /// `text` after `indent`, on as many lines as it takes. The later ones are indented further.
    pub(super) fn wrap(self, text: &str, indent: &str) -> String {
        let further = format!("{indent}    ");
        let options = textwrap::Options::new(self.width).initial_indent(indent).subsequent_indent(&further);
        textwrap::fill(
            text,
            options
                .word_separator(textwrap::WordSeparator::AsciiSpace)
                .word_splitter(textwrap::WordSplitter::NoHyphenation),
        )
    }

    /// `text` in the style of an SGR code, if there is colour.
    pub(super) fn paint(self, code: &str, text: &str) -> String {
        if self.color { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }
}
