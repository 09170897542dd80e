//! Fixes as a unified diff.

use super::{Screen, inline, multiline};
use crate::source::Source;

pub(crate) fn unified(old: &Source, new: &Source, screen: Screen) -> String {
    let name = inline(&old.file().name());
    let diff = similar::TextDiff::from_lines(old.text(), new.text()).unified_diff().header(&name, &name).to_string();
    // A patch must keep every byte, so it is made safe only where a terminal would obey some.
    if screen.is_terminal { multiline(&diff.replace("\r\n", "\n")) } else { diff }
}
