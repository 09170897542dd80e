//! Writes [`Yaml`] as a text that knows where each of its pieces came from.

use std::borrow::Cow;
use std::fmt::Write;

use super::{Type, Yaml};
use crate::source::{File, Location, Origins, Source, Span};

pub(crate) fn print<'y>(documents: impl IntoIterator<Item = &'y Yaml>, file: File) -> Source {
    let mut printer = Printer::default();
    for document in documents {
        // Helm takes nothing else on the line of a separator.
        printer.text += "---\n";
        printer.block(document, 0);
    }
    Source::computed(file, printer.text, printer.origins)
}

/// The same for what a tool makes of the file `home`, whose name and configuration it goes by.
pub(crate) fn print_for<'y>(documents: impl IntoIterator<Item = &'y Yaml>, home: &Source) -> Source {
    print(documents, home.file().assembled())
}

#[derive(Default)]
struct Printer {
    text: String,
    origins: Origins<Source>,
}

impl Printer {
    /// It follows a key, a dash or `---`.
    fn block(&mut self, value: &Yaml, indent: usize) {
        if let Some(lines) = lines_of_block(value) {
            self.text += if value.text().ends_with('\n') { " |" } else { " |-" };
            for (line, place) in lines {
                let _ = write!(self.text, "\n{:indent$}  ", "");
                self.push(line, Some(&place));
            }
        } else if value.children().next().is_none() {
            self.text += " ";
            match value.ty() {
                Type::String => self.string(value.text(), value.place.as_ref()),
                Type::Null => self.push("null", value.place.as_ref()),
                Type::List => self.push("[]", value.place.as_ref()),
                Type::Map => self.push("{}", value.place.as_ref()),
                _ => self.push(value.text(), value.place.as_ref()),
            }
        }
        self.text += "\n";
        for item in value.items() {
            self.text += &" ".repeat(indent);
            self.text += "-";
            self.block(item, indent + 2);
        }
        for member in value.members() {
            self.text += &" ".repeat(indent);
            self.string(&member.name, member.key.as_ref());
            self.text += ":";
            self.block(&member.value, indent + 2);
        }
    }

    /// With or without quotes as it was written, so that a fix of the one is a fix of the other.
    fn string(&mut self, text: &str, place: Option<&Location>) {
        if is_word(text) && place.is_none_or(|place| !place.origin().text().starts_with(['"', '\''])) {
            self.push(text, place);
        } else {
            self.push(&format!("\"{}\"", escaped(text, &[])), place);
        }
    }

    fn push(&mut self, text: &str, place: Option<&Location>) {
        let own = Span::new(self.text.len(), self.text.len() + text.len());
        self.text += text;
        if let Some(Location { source, span }) = place.map(Location::origin) {
            self.origins.push(own, &source, span);
        }
    }
}

/// The lines of a string, each with its own place, if it can be printed as the block that it was written as. So a finding
/// in the YAML that it holds leads back to its line.
fn lines_of_block(string: &Yaml) -> Option<Vec<(&str, Location)>> {
    let (text, place) = (string.text(), string.place.as_ref().filter(|_| string.is_block())?);
    let is_plain = text.starts_with(|first: char| !first.is_whitespace())
        && !text.ends_with("\n\n")
        && !text.contains(|character| character != '\n' && is_odd(character));
    let mut written = place.text().lines();
    let with_place = |line| {
        let (own, there): (&str, _) = (line, written.next()?.trim_end());
        let start = there.strip_suffix(own.trim_end())?.len();
        let span = Span::of(&there[start..], place.source.text());
        Some((own, place.source.at(span)))
    };
    if is_plain { text.lines().map(with_place).collect() } else { None }
}

/// Whether it is a string without quotes too, wherever it stands.
pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
        && Type::of_plain(text) == Type::String
}

/// Whether YAML takes it only as an escape.
pub(crate) fn is_odd(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` as it stands between double quotes, in YAML or JSON. The characters in `more` are escaped too.
pub(crate) fn escaped<'t>(text: &'t str, more: &[char]) -> Cow<'t, str> {
    let stands_for_itself =
        |byte: u8| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\' && !more.contains(&byte.into());
    let plain_length = |text: &str| text.bytes().position(|byte| !stands_for_itself(byte)).unwrap_or(text.len());
    let (plain, mut rest) = text.split_at(plain_length(text));
    if rest.is_empty() {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + text.len() / 8);
    escaped += plain;
    while let Some(character) = rest.chars().next() {
        match character {
            '"' | '\\' => escaped.extend(['\\', character]),
            '\n' => escaped += "\\n",
            '\r' => escaped += "\\r",
            '\t' => escaped += "\\t",
            _ if is_odd(character) || more.contains(&character) => {
                _ = write!(escaped, "\\u{:04x}", u32::from(character))
            }
            _ => escaped.push(character),
        }
        let (plain, after) = rest[character.len_utf8()..].split_at(plain_length(&rest[character.len_utf8()..]));
        escaped += plain;
        rest = after;
    }
    escaped.into()
}
