//! The lists that stand literally in a template, in whichever branch. Each is cut out and read by itself, since the
//! whole need not be YAML. What they say is checked, and nothing is concluded from what they leave out.

use foldhash::HashSet;

use super::dialect::{Dialect, Role, Trust};
use super::entry::Entry;
use super::list::{List, Write};
use super::names::is_list_name;
use super::object::Object;
use crate::config::Settings;
use crate::config::kinds::{self, Effects, Form};
use crate::source::Span;
use crate::syntax::yaml::template::{self, Literal};
use crate::syntax::yaml::{self, Document, Node, Type};

/// `path` is that of the string that holds `document`, if one does.
pub(super) fn read(document: &Document, path: &str, settings: &Settings, object: &mut Object) {
    if !document.is_verbatim() {
        return;
    }
    let (text, mut done) = (document.text, 0);
    for line in text.split_inclusive('\n').filter(|line| line.contains("olerations") || line.contains("aints")) {
        let start = Span::of(line, text).start as usize;
        let Some((name, is_key)) = opener(line).filter(|_| start >= done) else { continue };
        // The key of an item stands behind its dash.
        let margin = line.len() - line.trim_start_matches([' ', '-']).len();
        let body = text[start + line.len()..]
            .split_inclusive('\n')
            .take_while(|next| is_within(next, is_key.then_some(margin)));
        done = start + line.len() + body.map(str::len).sum::<usize>();
        let start = if is_key { start } else { start + line.len() };
        let excerpt = document.part(&text[start..done]);
        let literal = template::literal(&excerpt);
        let Ok(tree) = yaml::parse(&literal.as_ref().map_or(excerpt, Literal::document)) else { continue };
        let Some(root) = tree.root() else { continue };
        let pair = root.items().next().unwrap_or(root).written_pairs().next().filter(|_| is_key);
        let (key, list) = pair.map_or((root.span(), root), |pair| (pair.key.span(), pair.value));
        let actions = literal.as_ref().map_or(&[][..], |literal| &literal.actions);
        object.lists.extend(lists_of(list, (key, super::path::join(path, name)), actions, (settings, object)));
    }
}

/// The name of the list that starts on `line`, and whether that is a key. Or else it is a `define` with that name.
fn opener(line: &str) -> Option<(&str, bool)> {
    let code = line.trim_start_matches([' ', '-']);
    if code.starts_with("{{") {
        return (code.contains("define \"") && code.contains("olerations\"")).then_some(("tolerations", false));
    }
    let name = code.split_once(':')?.0.trim_matches('"');
    let is_of_taints = matches!(name, "taints" | "startupTaints" | "nodeTaints" | "registerWithTaints");
    (is_of_taints || is_list_name(name) && !name.contains([' ', '#', '.'])).then_some((name, true))
}

/// Whether `line` belongs to a list whose key stands at `margin`. One in a `define` ends at the next.
fn is_within(line: &str, margin: Option<usize>) -> bool {
    let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
    let is_action = ["{{", "{%", "{#", "%{", "<%"].iter().any(|opener| content.starts_with(opener))
        && content.ends_with(['}', '>']);
    let is_below = margin.is_none_or(|margin| indent > margin || indent == margin && content.starts_with("- "));
    !content.contains("define \"")
        && !content.starts_with("---")
        && (content.is_empty() || content.starts_with('#') || is_action || is_below)
}

/// The entries of `node` that no block runs through, and a list for each field of the others: their fields may never
/// be printed together.
fn lists_of(
    node: Node,
    (key, path): (Span, String),
    actions: &[Span],
    (settings, object): (&Settings, &Object),
) -> Vec<List> {
    let dialect = match path.ends_with("olerations") {
        true => Dialect::new(Role::Tolerations, Trust::Lenient, settings),
        false => Dialect {
            effects: Effects::Any,
            form: Form::Any,
            ..Dialect::new(Role::Taints, Trust::Unverified, settings)
        },
    };
    let text = object.source.text();
    // An action on a line of its own within an entry, or after it and as far in as its fields, may add or drop one.
    let is_split = |entry: &Entry| {
        let (span, column) = (entry.whole.span, |at: u32| at as usize - crate::source::line_start(text, at as usize));
        let mut near = actions[actions.partition_point(|action| action.end <= span.start)..].iter();
        near.by_ref()
            .take_while(|action| {
                action.start < span.end || text[span.end as usize..action.start as usize].trim().is_empty()
            })
            .any(|action| {
                let is_alone = text[crate::source::line_start(text, action.start as usize)..action.start as usize]
                    .trim()
                    .is_empty();
                is_alone
                    && (action.start < span.end
                        || template::control(&text[action.range()]).is_none()
                            && column(action.start) >= column(span.start))
            })
    };
    let whole = List { is_excerpt: true, repeats: Vec::new(), ..List::of(node, key, path, dialect, kinds::plain()) };
    let (mut entries, mut fields, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
    for (entry, item) in whole.entries.iter().zip(node.items()) {
        let is_of_list = if dialect.role == Role::Tolerations {
            entry.whole.ty == Type::Map && entry.looks_right()
        } else {
            entry.has_key_and_effect()
        };
        if is_of_list && is_split(entry) {
            fields.extend(item.written_pairs().map(|pair| Entry::of_field(item, pair, &dialect)));
        // What stands twice may stand in two branches of a condition.
        } else if is_of_list && entry.draft.toleration().is_none_or(|own| seen.insert(own)) {
            entries.push(entry.clone());
        }
    }
    let of_fields = fields.into_iter().map(|field| List { entries: vec![field], write: Write::Edits, ..whole.clone() });
    of_fields.chain((!entries.is_empty()).then(|| List { entries, ..whole.clone() })).collect()
}
