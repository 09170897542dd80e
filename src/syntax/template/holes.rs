//! Keeps the output of a template readable as YAML where parts of it are unknown.

use crate::source::{File, Source, Span};
use crate::syntax::text::{self, Doubt, Text};
use crate::syntax::yaml::{self, Type, Yaml};

/// It ends a line that may not be there.
const DOUBTFUL: char = '\u{F0100}';

/// Whether a key of this name says where pods run.
pub(crate) fn is_placing(name: &str) -> bool {
    name.ends_with("olerations") || matches!(name, "nodeSelector" | "affinity")
}

fn indent_of(line: &str) -> usize {
    line.bytes().take_while(|byte| *byte == b' ').count()
}

fn has_content(line: &&str) -> bool {
    line.trim_start().starts_with(|first| first != '#')
}

fn is_item(line: &str) -> bool {
    line.trim_start().strip_prefix('-').is_some_and(|rest| rest.starts_with(' ') || rest.trim().is_empty())
}

/// Whether `text` is only entries of a list, each of which starts with its key and has more to it.
fn is_keyed_items(text: &str) -> bool {
    let lines: Vec<_> = text.lines().filter(has_content).collect();
    let is_entry = |entry: &[&str]| {
        entry.len() > 1
            && entry[0].trim_start().starts_with("- key: ")
            && entry[1..].iter().all(|line| indent_of(line) > indent_of(entry[0]) && line.contains(": "))
    };
    lines.chunk_by(|_, next| !is_item(next)).all(is_entry)
}

/// Adds one of two `branches` to `out`. Lines that say nothing of placement are taken as they may be, so that the YAML
/// around them can still be read. Anything else is a hole, at the indentation of what it stands for.
pub(super) fn either(branches: [Text; 2], reason: &Doubt, assumes_objects: bool, out: &mut Text) {
    let Some(first) = branches.iter().find(|branch| branch.raw().lines().any(|line| has_content(&line))) else {
        return out.append(&branches[0]);
    };
    let (written, hole) = (first.raw(), text::hole(reason));
    let content = written.trim();
    let (before, after) =
        (&written[..written.len() - written.trim_start().len()], &written[written.trim_end().len()..]);
    let line_so_far = out.raw().rsplit('\n').next().unwrap_or_default();
    let starts_line = before.contains('\n') || line_so_far.trim().is_empty();
    let is_object = |branch: &Text| {
        branch.raw().lines().any(|line| line.starts_with("kind:")) && branch.raw().contains("metadata:")
    };
    let matters = |branch: &Text| {
        ["olerations", "aints", "nodeSelector", "odeAffinity", "effect:", "operator:"]
            .iter()
            .any(|word| branch.raw().contains(word))
            || branch.raw().lines().any(|line| line.starts_with("kind:") || line.starts_with("---"))
    };
    if branches[0].raw() == branches[1].raw() || assumes_objects && is_object(first) {
        out.append(first);
    } else if !starts_line || !content.contains(':') && !is_item(content) {
        out.push(&[before, &hole, after].concat(), first.place().as_ref());
    } else if !branches.iter().any(matters) || branches[1].raw().trim().is_empty() && is_keyed_items(written) {
        for line in written.split_inclusive('\n') {
            let end = line.trim_end().len();
            out.append_part(first, &line[..end]);
            out.push(&format!("{}{}", if end > 0 { DOUBTFUL.to_string() } else { String::new() }, &line[end..]), None);
        }
    } else {
        // The first line of a branch may go on from the blanks before it.
        let whole = branches
            .each_ref()
            .map(|branch| [if line_so_far.trim().is_empty() { line_so_far } else { "" }, branch.raw()].concat());
        let outermost = whole
            .iter()
            .flat_map(|branch| branch.lines())
            .filter(has_content)
            .min_by_key(|line| indent_of(line))
            .unwrap_or_default();
        let separator = if branches.iter().any(is_object) { "\n---\n" } else { "" };
        let (margin, dash) = (&outermost[..indent_of(outermost)], if is_item(outermost) { "- " } else { "" });
        out.push(&[separator, "\n", margin, dash, &hole, separator, after].concat(), first.place().as_ref());
    }
}

/// The output of a template as YAML, with a placeholder for each hole.
pub(crate) struct Printed {
    pub source: Source,
    /// The lines that may not be there.
    pub doubtful: Vec<Span>,
}

impl Printed {
    pub(crate) fn of(text: Text, file: File) -> Self {
        let (settled, doubtful) = if text.raw().is_ascii() { (text, Vec::new()) } else { settle(&text) };
        let (string, origins) = settled.into_parts();
        Self { source: Source::computed(file, string, origins), doubtful }
    }

    /// One that cannot be read is unknown.
    pub(crate) fn documents(&self) -> Vec<Yaml> {
        yaml::split(self.source.text())
            .iter()
            .filter_map(|document| Yaml::of_document(document, &self.source))
            .collect()
    }
}

/// A line that other lines may stand under.
struct Level<'t> {
    indent: usize,
    is_item: bool,
    /// The line without its indentation. It is empty for a hole, and for the level of a dash.
    content: &'t str,
}

impl<'t> Level<'t> {
    fn key(&self) -> &'t str {
        key_and_value(self.content).0
    }

    /// Closes the levels that a line ends. `content` follows its `indent`.
    fn close(levels: &mut Vec<Self>, indent: usize, content: &str) {
        let is_of_item = is_item(content);
        levels.retain(|level| level.indent < indent || is_of_item && level.indent == indent && !level.is_item);
    }

    fn open(levels: &mut Vec<Self>, indent: usize, content: &'t str) {
        let is_of_item = is_item(content);
        levels.extend(is_of_item.then_some(Level { indent, is_item: true, content: "" }));
        levels.push(Level { indent: if is_of_item { indent + 2 } else { indent }, is_item: false, content });
    }
}

fn key_and_value(line: &str) -> (&str, &str) {
    let content = line.trim().trim_end_matches(DOUBTFUL);
    let (key, value) =
        content.trim_start_matches(['-', ' ']).split_once(": ").unwrap_or((content.trim_end_matches(':'), ""));
    (key.trim_start_matches(['-', ' ']).trim_matches(['"', '\'']), value)
}

/// A hole that has a line to itself may be any lines. Beside others it becomes one more item, or a key that stands for any.
/// Of a line that may not be there, no switch and nothing about placement is relied on.
fn settle(text: &Text) -> (Text, Vec<Span>) {
    let (mut out, mut doubtful, mut levels) = (Text::with_capacity(text.raw().len()), Vec::new(), Vec::<Level>::new());
    let lines: Vec<_> = text.raw().split_inclusive('\n').collect();
    // The lines with nothing unknown in them are copied many at a time.
    let mut copied = 0;
    for (at, line) in lines.iter().enumerate() {
        let mut indent = indent_of(line);
        let unindented = &line[indent..];
        if unindented.is_ascii() {
            if has_content(&unindented) {
                Level::close(&mut levels, indent, unindented);
                Level::open(&mut levels, indent, unindented);
            }
            continue;
        }
        let span = Span::of(line, text.raw()).range();
        out.append_part(text, &text.raw()[std::mem::replace(&mut copied, span.end)..span.start]);
        if !has_content(line) {
            reveal(text, line, &mut out);
            continue;
        }
        let (content, start) = (line.trim().trim_end_matches(DOUBTFUL), out.raw().len());
        let is_lone = |line: &str| text::is_only_hole(line.trim().trim_end_matches(DOUBTFUL));
        let following =
            || lines[at + 1..].iter().copied().filter(has_content).take(50).take_while(|next| !next.starts_with("---"));
        let ((key, value), place) = (key_and_value(line), text.place_of(content));
        if is_lone(line) {
            let next = following().find(|next| !is_lone(next));
            indent = indent.max(next.map_or(0, indent_of));
            levels.retain(|level| level.indent <= indent);
            let before = levels.last().filter(|level| level.indent == indent && !level.key().ends_with("olerations"));
            let is_in_tolerations = levels
                .iter()
                .rfind(|level| !level.key().is_empty())
                .is_some_and(|level| level.indent < indent && level.key().ends_with("olerations"));
            let after = following().next().filter(|next| is_lone(next) || indent_of(next) == indent);
            let is_in_list = levels.last().is_some_and(|level| level.indent == indent && level.is_item)
                || next.is_some_and(|next| indent_of(next) == indent && is_item(next));
            let hole = placeholder(content);
            let written = match before.is_some()
                || after.is_some()
                || levels.last().is_some_and(|level| level.indent == indent)
            {
                _ if is_in_list || is_in_tolerations && after.is_none_or(is_lone) => format!("- {hole}"),
                true => format!("{hole}: {hole}"),
                false => hole,
            };
            out.push(&format!("{:indent$}{written}\n", ""), place.as_ref());
            levels.pop_if(|level| level.indent == indent && level.key().is_empty());
            levels.push(Level { indent, is_item: is_in_list, content: "" });
            continue;
        }
        let is_of_item = is_item(line);
        Level::close(&mut levels, indent, unindented);
        let is_doubtful = line.contains(DOUBTFUL);
        let places = || {
            levels
                .iter()
                .any(|level| is_placing(level.key()) || level.key().ends_with("aints") || level.key() == "nodeLabels")
        };
        let has_children = text::is_only_hole(value.trim())
            && following()
                .next()
                .is_some_and(|next| !is_lone(next) && indent_of(next) > indent + 2 * usize::from(is_of_item));
        // An entry that may not be there can still tolerate no other key than its own.
        let is_known_key = key == "key"
            && levels.iter().any(|level| level.key().ends_with("olerations"))
            && following().next().is_some_and(|next| indent_of(next) > indent);
        let is_relied_on = is_doubtful && is_known_key;
        let is_doubtful = is_doubtful && !is_relied_on;
        if has_children
            || is_doubtful && !value.is_empty() && (matches!(Type::of_plain(value), Type::Bool(_)) || places())
        {
            reveal(text, &line[..Span::of(value, line).start as usize], &mut out);
            out.push(if has_children { "\n" } else { "$(a condition is not known)\n" }, place.as_ref());
        } else if is_doubtful && is_of_item && !content.ends_with(':') && places() {
            out.push(&format!("{:indent$}- $(a condition is not known)\n", ""), place.as_ref());
        } else {
            reveal(text, line, &mut out);
        }
        doubtful.extend(is_doubtful.then(|| Span::new(start, out.raw().len())));
        Level::open(&mut levels, indent, unindented);
    }
    out.append_part(text, &text.raw()[copied..]);
    (out, doubtful)
}

/// A form that YAML takes for text wherever it stands.
fn placeholder(hole: &str) -> String {
    let reason = text::reason_of(hole).unwrap_or_default();
    format!("$({})", reason.replace(|letter: char| !letter.is_alphanumeric() && !" ._-/".contains(letter), ""))
}

/// Adds a `part` of `text`, with a placeholder for each hole.
fn reveal(text: &Text, part: &str, out: &mut Text) {
    let is_special = |letter: char| letter == DOUBTFUL || text::in_hole(letter);
    let mut rest = part;
    while let Some(start) = (!rest.is_ascii()).then(|| rest.find(is_special)).flatten() {
        let (hole, after) =
            rest[start..].split_at(rest[start..].find(|letter| !is_special(letter)).unwrap_or(rest.len() - start));
        out.append_part(text, &rest[..start]);
        if text::has_hole(hole) {
            out.push(&placeholder(hole), text.place_of(hole).as_ref());
        }
        rest = after;
    }
    out.append_part(text, rest);
}
