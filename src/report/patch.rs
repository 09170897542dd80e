//! Fixes as a unified diff, for `patch -p0` or `git apply -p0`.

use std::path::{Component, Path};

use super::{Screen, multiline};
use crate::source::{self, Arrival, Source};
use crate::syntax::secrets::{looks_secret, may_hold_secrets};

pub(crate) fn unified(old: &Source, new: &Source, screen: Screen) -> String {
    let name = header_name(name_of(old));
    // To `patch`, a byte order mark is a part of the first line.
    let may_hold_secrets = may_hold_secrets(old);
    let [old, new] =
        [old, new].map(|source| String::from_utf8(source.to_bytes()).unwrap_or_else(|_| source.text().into()));
    let lines = similar::TextDiff::from_lines(&old, &new);
    let with_context = |radius| lines.unified_diff().context_radius(radius).header(&name, &name).to_string();
    let usual = with_context(3);
    let shows_secret = may_hold_secrets || usual.lines().any(|line| line.starts_with(' ') && looks_secret(line));
    let diff = if shows_secret { with_context(0) } else { usual };
    // A patch must keep every byte, so it is made safe only where a terminal would obey some.
    if screen.is_terminal { multiline(&diff.replace("\r\n", "\n").replace('\r', "\n")) } else { diff }
}

/// Why `patch` will not apply the diff of this file, if it will not.
pub(crate) fn obstacle(old: &Source) -> Option<&'static str> {
    let name = name_of(old);
    if String::from_utf8(old.to_bytes()).is_err() {
        Some("it is UTF-16")
    } else if old.text().matches('\r').count() > old.text().matches("\r\n").count() {
        Some("it has lines that end in a carriage return alone")
    } else if name.is_absolute() || name.components().any(|part| part == Component::ParentDir) {
        Some("it is not below the working folder")
    } else if old.file().arrival != Arrival::Piped && name.ancestors().any(Path::is_symlink) {
        Some("it is reached through a link")
    } else {
        None
    }
}

fn name_of(file: &Source) -> &Path {
    source::shown(file.path())
}

/// As git writes it: in quotes with octal escapes if it has odd bytes, and ended by a tab if it has a space.
fn header_name(path: &Path) -> String {
    let name = source::slashed(path);
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
    if name.as_bytes().iter().all(is_plain) {
        return if name.contains(' ') { name + "\t" } else { name };
    }
    let bytes = if cfg!(unix) { path.as_os_str().as_encoded_bytes() } else { name.as_bytes() };
    let escape = |byte: &u8| if is_plain(byte) { char::from(*byte).to_string() } else { format!("\\{byte:03o}") };
    format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
}
