//! The smallest changes to a text that make a change to its tree. Each gives `None` where it cannot be sure.

use super::{Node, Pair, Style, Type};
use crate::source::{Span, line_end, line_start, trimmed_lines};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub(crate) fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    fn insert(at: usize, text: String) -> Self {
        Self::replace(Span::new(at, at), text)
    }
}

/// What is to change, without the text that it takes to say how.
#[derive(Clone, Debug)]
pub(crate) enum Change {
    Replace(Edit),
    /// Removes an entry of a map.
    Remove(EditSite),
    /// Adds items to the list that is this entry's value.
    Append(EditSite, Vec<Fields>),
    /// Adds a list under a new key to the map that is this entry's value.
    AddList(EditSite, &'static str, Vec<Fields>),
}

impl Change {
    pub(crate) fn replace(span: Span, text: impl Into<String>) -> Self {
        Self::Replace(Edit::replace(span, text))
    }

    pub(crate) fn edit(&self, text: &str) -> Option<Edit> {
        match self {
            Self::Replace(edit) => Some(edit.clone()),
            Self::Remove(site) => site.remove(text),
            Self::Append(site, items) => site.append(text, items),
            Self::AddList(site, key, items) => site.add_list(text, key, items),
        }
    }
}

/// `text` after `edits`, which are in order and do not overlap.
pub(crate) fn apply(text: &str, edits: &[Edit]) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        result.extend([&text[copied..edit.span.start as usize], &edit.text]);
        copied = edit.span.end as usize;
    }
    result + &text[copied..]
}

/// A map's entry as it stands in the text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EditSite {
    pub key: Span,
    pub value: Span,
    ty: Type,
    value_style: Style,
    in_flow: bool,
    /// Where the value's first key starts, if it is a map.
    first_key: u32,
    is_empty: bool,
}

impl EditSite {
    /// `None` if the entry cannot be changed on its own.
    pub(crate) fn of(map: Node, pair: Pair) -> Option<Self> {
        let Pair { key, value, .. } = pair;
        let first_key =
            value.written_pairs().next().filter(|first| !first.is_merged).map(|first| first.key.span().start);
        (!value.is_shared() && key.is_replaceable() && value.is_replaceable()).then(|| Self {
            key: key.span(),
            value: value.span(),
            ty: value.ty(),
            value_style: value.style(),
            in_flow: matches!(map.style(), Style::Flow | Style::Code),
            first_key: first_key.unwrap_or(value.span().start),
            is_empty: value.is_empty(),
        })
    }

    /// Removes the entry from a map that has others. A comment on its line stays.
    fn remove(&self, text: &str) -> Option<Edit> {
        let (start, end) = (self.key.start as usize, self.value.end as usize);
        let after = text[end..].trim_start();
        let up_to = |rest: &str| Some(Edit::replace(Span::new(start, text.len() - rest.len()), ""));
        if matches!(self.value_style, Style::Literal | Style::Folded) || text[start..end].contains('#') {
            return None;
        } else if self.in_flow {
            return match (after.strip_prefix(','), text[..start].trim_end().strip_suffix(',')) {
                (Some(rest), _) => up_to(rest.trim_start()),
                (None, Some(before)) if !has_comment_at_end(before) => {
                    Some(Edit::replace(Span::new(before.len(), end), ""))
                }
                _ => None,
            };
        }
        let (line, line_stop) = (line_start(text, start), line_end(text, end));
        if !text[end..line_stop].trim().is_empty() || !text[line..start].trim().is_empty() {
            // What follows moves up to where the key stood: the comment, or the entry after the one behind a dash.
            return up_to(after);
        }
        let previous_end = line.checked_sub(if text[..line].ends_with("\r\n") { 2 } else { 1 })?;
        Some(Edit::replace(Span::new(previous_end, line_stop), ""))
    }

    /// Appends `items` to the list that is this entry's value.
    fn append(&self, text: &str, items: &[Fields]) -> Option<Edit> {
        let end = self.value.end as usize;
        match self.ty {
            Type::List if self.value_style == Style::Block => {
                let rest = &text[line_end(text, self.key.end as usize)..];
                let first =
                    trimmed_lines(rest).find(|line| !line.starts_with('#')).filter(|line| line.starts_with('-'))?;
                let gap = (first.len() - first[1..].trim_start().len()).max(2);
                let dash = column(text, Span::of(first, text).start);
                Some(after_line(text, end, block_items(items, dash, gap)))
            }
            Type::List if !self.is_empty => {
                let inside = text[..end - 1].trim_end();
                let comma = if inside.ends_with(',') { "" } else { "," };
                let items = format!("{comma} {}", flow_items(items, self.is_json(text)));
                (!has_comment_at_end(&inside[self.value.start as usize..])).then(|| Edit::insert(inside.len(), items))
            }
            Type::List | Type::Null if self.in_flow => {
                let items = format!("[{}]", flow_items(items, self.is_json(text)));
                (self.value.start < self.value.end).then(|| Edit::replace(self.value, items))
            }
            Type::List | Type::Null => {
                let colon = text[..self.value.start as usize].trim_end_matches([' ', '\t']);
                let stop = line_end(text, end);
                let lines = after_line(text, end, block_items(items, column(text, self.key.start) + 2, 2));
                let edit = Edit::replace(Span::new(colon.len(), stop), format!("{}{}", &text[end..stop], lines.text));
                (colon.ends_with(':') && !text[self.value.range()].contains('#')).then_some(edit)
            }
            _ => None,
        }
    }

    /// Adds `key`, holding `items`, at the top of the map that is this entry's value.
    fn add_list(&self, text: &str, key: &str, items: &[Fields]) -> Option<Edit> {
        if self.ty != Type::Map || self.is_empty {
            return None;
        } else if matches!(self.value_style, Style::Flow | Style::Code) {
            let json = self.is_json(text);
            let key = if json { format!("\"{key}\"") } else { key.to_owned() };
            return Some(Edit::insert(self.value.start as usize + 1, format!("{key}: [{}],", flow_items(items, json))));
        }
        let indent = column(text, self.first_key);
        let mut lines = vec![format!("{:indent$}{key}:", "")];
        lines.extend(block_items(items, indent + 2, 2));
        Some(after_line(text, self.key.end as usize, lines))
    }

    fn is_json(&self, text: &str) -> bool {
        self.value_style == Style::Code || text[self.key.range()].starts_with('"')
    }
}

/// The keys and string values of a map to write.
pub(crate) type Fields = Vec<(&'static str, String)>;

/// The lines of a block list whose dashes stand in column `dash`, `gap` columns before the keys.
pub(crate) fn block_items(items: &[Fields], dash: usize, gap: usize) -> Vec<String> {
    let line = |(at, (key, value)): (usize, &(&str, String))| {
        format!("{:dash$}{:gap$}{key}: {}", "", if at == 0 { "-" } else { "" }, scalar(value))
    };
    items.iter().flat_map(|fields| fields.iter().enumerate().map(line)).collect()
}

fn flow_items(items: &[Fields], json: bool) -> String {
    let field = |(key, value): &(&str, String)| {
        if json { format!("\"{key}\": \"{value}\"") } else { format!("{key}: {}", scalar(value)) }
    };
    let item = |fields: &Fields| format!("{{{}}}", fields.iter().map(field).collect::<Vec<_>>().join(", "));
    items.iter().map(item).collect::<Vec<_>>().join(", ")
}

/// A label key or value, which never needs an escape, with quotes if it would not be a string without them.
pub(crate) fn scalar(value: &str) -> String {
    if Type::of_plain(value) == Type::String { value.to_owned() } else { format!("\"{value}\"") }
}

fn column(text: &str, offset: u32) -> usize {
    offset as usize - line_start(text, offset as usize)
}

fn has_comment_at_end(text: &str) -> bool {
    let near = &text[text.ceil_char_boundary(text.len().saturating_sub(1000))..];
    let line = &near[line_start(near, near.len())..];
    line.contains('#') || line.contains("// ")
}

/// The line break that the text has at the line which ends at `end`.
fn newline(text: &str, end: usize) -> &'static str {
    let (before, after) = (&text[..line_start(text, end)], &text[end..]);
    let is_used = |ending: &&str| if after.is_empty() { before.ends_with(ending) } else { after.starts_with(ending) };
    ["\r\n", "\r"].into_iter().find(is_used).unwrap_or("\n")
}

/// Adds `lines` below the line that holds `offset`.
fn after_line(text: &str, offset: usize, lines: Vec<String>) -> Edit {
    let end = line_end(text, offset);
    let newline = newline(text, end);
    Edit::insert(end, lines.iter().flat_map(|line| [newline, line]).collect())
}

/// Adds `line` above the one that holds `offset`, with the same indentation.
pub(crate) fn above_line(text: &str, offset: usize, line: &str) -> Edit {
    let (start, end) = (line_start(text, offset), line_end(text, offset));
    let indent = end - start - text[start..end].trim_start_matches(' ').len();
    Edit::insert(start, format!("{:indent$}{line}{}", "", newline(text, end)))
}
