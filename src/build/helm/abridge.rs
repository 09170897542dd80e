//! Shortens the template of a workload by the blocks that say nothing of where it runs, such as `env:` and the probes.
//! They are most of what a template prints.

use crate::extract;
use crate::source::Source;
use crate::syntax::text::Text;
use crate::syntax::yaml::template::{self, Control, at_margin};

/// An action with one of these may bear on what the rest of its template prints.
const SIDE_EFFECTS: [&str; 9] = ["=", "set ", "erge", "include", "template", "define", "block", "break", "continue"];

/// `None` if nothing can be left out. The key of each block stays, with no value.
pub(super) fn abridged(template: &Source) -> Option<Text> {
    let mut kinds = at_margin(template.text(), "kind").peekable();
    if kinds.peek().is_none() || !kinds.all(extract::has_unread_keys) || template.text().contains('\r') {
        return None;
    }
    let (whole, mut kept) = (Text::of_file(template), Text::default());
    let lines: Vec<_> = whole.raw().split_inclusive('\n').collect();
    let mut rest = &lines[..];
    while let [line, below @ ..] = rest {
        kept.append_part(&whole, line);
        let opens_block = line.trim().strip_suffix(':').is_some_and(extract::is_unread_key) && indent_of(line) > 0;
        rest = &below[opens_block.then(|| length_of_block(below, indent_of(line))).flatten().unwrap_or(0)..];
    }
    (kept.raw().len() < whole.raw().len()).then_some(kept)
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// How many of `lines` are the value of a key at `key_indent`. `None` unless that is plain to see, and the template
/// means the same without them.
fn length_of_block(lines: &[&str], key_indent: usize) -> Option<usize> {
    // A line may be the last if every `if`, `with` and `range` since the key has ended.
    let (mut length, mut printed, mut depth, mut has_left_branch) = (0, 0, 0, false);
    for (at, line) in lines.iter().enumerate() {
        let actions: Vec<_> = template::action_spans(line).into_iter().map(|span| &line[span.range()]).collect();
        if line.matches("{{").count() != actions.len() || actions.iter().any(|action| !action.ends_with("}}")) {
            return None;
        }
        match printed_indent(line, &actions)? {
            Some(indent) if indent > key_indent || indent == key_indent && line.trim_start().starts_with('-') => {
                printed = at + 1;
            }
            Some(_) => return (printed <= length).then_some(length),
            None => {}
        }
        for action in &actions {
            match template::control(action) {
                Some(Control::Open) => depth += 1,
                Some(Control::Else) if depth == 0 => return None,
                Some(Control::End) if depth == 0 => has_left_branch = true,
                Some(Control::End) => depth -= 1,
                _ => {}
            }
        }
        let has_effect = actions.iter().any(|action| SIDE_EFFECTS.iter().any(|word| action.contains(word)));
        if has_effect || extract::mentions_lists(line) || line.contains('&') {
            return None;
        }
        if depth == 0 && !has_left_branch {
            length = at + 1;
        }
    }
    None
}

/// The indentation of what `line` prints. The inner `None` is for one that prints nothing, and the outer if that is not
/// known.
fn printed_indent(line: &str, actions: &[&str]) -> Option<Option<usize>> {
    let content = line.trim();
    match actions {
        [] if content.is_empty() || content.starts_with('#') => Some(None),
        _ if !content.starts_with("{{") => Some(Some(indent_of(line))),
        [only] if *only == content && template::control(only).is_some() => Some(None),
        [only] if *only == content => {
            let (_, width) = only.trim_end_matches("}}").trim_end().rsplit_once("| nindent ")?;
            width.parse().ok().map(Some)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::File;

    #[test]
    fn a_block_is_left_out_only_where_it_plainly_ends_and_has_no_other_effect() {
        let is_left_out = |block: &str| {
            let text = format!("kind: Pod\nspec:\n  env:\n{block}\n  last: a\n");
            let short = abridged(&Source::new(File::piped(), text));
            short.inspect(|short| assert_eq!(short.raw(), "kind: Pod\nspec:\n  env:\n  last: a\n")).is_some()
        };
        for (block, expected) in [
            ("  - name: {{ .a }}\n\n    value: b", true),
            ("  {{- with .a }}\n  {{- toYaml . | nindent 4 }}\n  {{- else }}\n    - a\n  {{- end }}", true),
            ("    - a\n  {{ .b }}", false),
            ("    - {{ $a = 1 }}", false),
            ("    - {{ include \"a\" . }}", false),
            ("    - value: {{ .Values.tolerations }}", false),
            ("    - &a b", false),
            ("  {{- if .a }}\n    - b\n  other: c\n  {{- end }}", false),
        ] {
            assert_eq!(is_left_out(block), expected, "{block}");
        }
    }
}
