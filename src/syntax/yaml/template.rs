//! Text that a template engine, Flux, `envsubst` or SOPS has yet to fill in.

use super::{Document, Error, Style, parse};
use crate::source::{Span, line_end, line_start, trimmed_lines};
use crate::syntax::offset::Offset;

/// How an action opens and closes: GitHub and Backstage, Go and Jinja, ERB, Terraform and the shell.
const BRACKETS: [(&str, &str); 7] =
    [("{# ", "#}"), ("${{", "}}"), ("{{", "}}"), ("{%", "%}"), ("<%", "%>"), ("${", "}"), ("%{", "}")];
/// How far back on its line the context of an action is looked for.
const CONTEXT: usize = 256;

/// Whether a scalar holds `{{ x }}`, `${VAR}`, `$(params.x)`, `$VAR` or the like, or is encrypted.
pub(crate) fn has_placeholder(text: &str) -> bool {
    let is_variable =
        |rest: &str| rest.bytes().take_while(|byte| byte.is_ascii_uppercase() || *byte == b'_').count() > 1;
    is_encrypted(text)
        || tokens(text).next().is_some()
        || memchr::memchr3(b'{', b'<', b'$', text.as_bytes()).is_some()
            && (BRACKETS.iter().any(|(opener, _)| text.contains(opener))
                || text.split('$').skip(1).any(|rest| rest.starts_with('(') || is_variable(rest)))
}

/// The words that an installer or `sed` replaces: `<NAME>` and `%NAME%`, in upper case.
fn tokens(text: &str) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'<', b'%', bytes).filter_map(move |start| {
        let is_of_name = |byte: &&u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || b"_-".contains(byte);
        let name = &bytes[start + 1..][..bytes[start + 1..].iter().take_while(is_of_name).count()];
        let (end, closer) = (start + 1 + name.len(), if bytes[start] == b'<' { b'>' } else { b'%' });
        // In a URL, `%C3%A9` is no token.
        let is_name = name.len() > 2 && name[0].is_ascii_uppercase();
        (is_name && bytes.get(end) == Some(&closer)).then(|| Span::new(start, end + 1))
    })
}

/// Whether a scalar is what SOPS leaves of a value.
pub(crate) fn is_encrypted(text: &str) -> bool {
    text.starts_with("ENC[") && text.ends_with(']')
}

struct Action {
    span: Span,
    /// What stands before it on its line, without the indentation.
    before: Span,
}

impl Action {
    fn is_comment(&self, text: &str) -> bool {
        let before = &text[self.before.range()];
        before.starts_with('#') || before.contains(" #")
    }

    /// Whether it may write YAML structure, and not only a part of a scalar. No mask can stand for that.
    fn may_be_structure(&self, text: &str) -> bool {
        let (own, before) = (&text[self.span.range()], text[self.before.range()].trim_end());
        let is_quoted = ['"', '\''].iter().any(|quote| before.matches(*quote).count() % 2 == 1);
        let is_variable = own.starts_with("${") && !own.contains('(') || !own.contains(['{', ' ']);
        before.is_empty() && !is_part_of_word(self.span, text)
            || before.ends_with([':', '-', '[', ',']) && !is_quoted && !is_variable
    }
}

fn is_part_of_word(span: Span, text: &str) -> bool {
    text[span.end as usize..].starts_with(|next: char| !next.is_whitespace() && !matches!(next, '{' | '%' | '<'))
}

/// The actions of a text, in one pass over it.
fn actions(text: &str) -> Vec<Action> {
    // For each kind of bracket, the next closer. One that is still ahead is not searched for again.
    let (mut closers, mut tokens) = ([0; BRACKETS.len()], tokens(text).peekable());
    let (mut found, mut done, mut line) = (Vec::new(), 0, Span::default());
    for at in memchr::memchr3_iter(b'{', b'%', b'<', text.as_bytes()) {
        let opening = |start: usize| {
            let kind =
                BRACKETS.iter().position(|(opener, _)| text.as_bytes()[start..].starts_with(opener.as_bytes()))?;
            (start >= done).then_some((start, kind))
        };
        let (start, end) = if let Some((start, kind)) = opening(at.saturating_sub(1)).or_else(|| opening(at)) {
            let (inside, closer) = (start + 2, BRACKETS[kind].1);
            if closers[kind] < inside {
                closers[kind] = text[inside..].find(closer).map_or(usize::MAX, |distance| inside + distance);
            }
            (start, closers[kind].checked_add(closer.len()))
        } else {
            while tokens.next_if(|token| (token.start as usize) < at.max(done)).is_some() {}
            (at, tokens.next_if(|token| token.start as usize == at).map(|token| token.end as usize))
        };
        let Some(end) = end else { continue };
        if start >= line.end as usize {
            line = Span::new(line_start(text, start), line_end(text, start));
        }
        let from = text.ceil_char_boundary(start.saturating_sub(CONTEXT).max(line.start as usize));
        let before = Span::of(text[from..start].trim_start(), text);
        let action = Action { span: Span::new(start, end), before };
        // Brackets in two strings on different lines are no pair.
        if action.span.end <= line.end || action.may_be_structure(text) {
            done = action.span.end as usize;
            found.push(action);
        }
    }
    found
}

/// The value of `key` on each line of `text` that has it at the margin.
pub(crate) fn at_margin<'t>(text: &'t str, key: &'t str) -> impl Iterator<Item = &'t str> {
    text.lines().filter_map(move |line| {
        Some(line.strip_prefix(key)?.strip_prefix(':')?.split(" #").next()?.trim().trim_matches(['"', '\'']))
    })
}

/// Where the actions of a text stand.
pub(crate) fn action_spans(text: &str) -> Vec<Span> {
    actions(text).iter().map(|action| action.span).collect()
}

/// Whether `text` goes from one branch of a template into another.
pub(crate) fn has_else(text: &str) -> bool {
    let mut depth = 0;
    action_spans(text).into_iter().filter_map(|span| control(&text[span.range()])).any(|control| {
        depth += i32::from(control == Control::Open) - i32::from(control == Control::End);
        control == Control::Else && depth <= 0
    })
}

/// What an action does that prints nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Control {
    Open,
    Else,
    End,
    /// It is a comment, or sets a variable.
    Other,
}

/// `None` for an action that prints something.
pub(crate) fn control(action: &str) -> Option<Control> {
    let inside = action.trim_start_matches(['{', '%', '<', '~', '-', '+', ' ']);
    let is_statement = action.starts_with("{%") || action.starts_with("%{");
    Some(match inside.split([' ', '}', '-', '%', '(', '~']).next()? {
        _ if action.starts_with('$') => return None,
        "if" | "range" | "with" | "define" | "block" | "for" | "unless" => Control::Open,
        "else" | "elif" | "elsif" => Control::Else,
        "end" | "endif" | "endfor" | "endblock" | "endwith" => Control::End,
        "include" => return None,
        _ if is_statement || inside.starts_with(['/', '#']) || inside.starts_with('$') && inside.contains("= ") => {
            Control::Other
        }
        _ => return None,
    })
}

/// `text` with a word in the place of each action, or blanks if it has its line to itself. Offsets stay the same.
fn masked(text: &str, actions: &[Action]) -> String {
    let (mut masked, mut copied, mut is_line_blank) = (String::with_capacity(text.len()), 0, false);
    for Action { span, before } in actions {
        let gap = &text[copied..span.start as usize];
        is_line_blank = (before.range().is_empty() || is_line_blank && gap.trim_matches(' ').is_empty())
            && !is_part_of_word(*span, text);
        masked.push_str(gap);
        // A token such as `<XXX>` is a plain scalar, and a placeholder too.
        let length = span.range().len();
        masked += &if is_line_blank { " ".repeat(length) } else { format!("<{}>", "X".repeat(length - 2)) };
        copied = span.end as usize;
    }
    masked + &text[copied..]
}

/// A template without its actions.
pub(crate) struct Literal {
    /// Everything stands where it does in the template.
    text: String,
    offset: Offset,
    /// Where the actions stood in the file, in their order.
    pub actions: Vec<Span>,
}

impl Literal {
    pub(crate) fn document(&self) -> Document<'_> {
        Document { text: &self.text, offset: self.offset }
    }
}

/// `None` if `document` has no action, or stands in a string whose offsets are not those of the file.
pub(crate) fn literal(document: &Document) -> Option<Literal> {
    let mut actions = actions(document.text);
    actions.retain(|action| !action.is_comment(document.text));
    (!actions.is_empty() && matches!(document.offset, Offset::At(_))).then(|| Literal {
        text: masked(document.text, &actions),
        offset: document.offset,
        actions: actions.iter().map(|action| document.offset.locate(action.span)).collect(),
    })
}

/// The template syntax that is the reason why `document` does not parse, if it is.
///
/// Braces in a string, as in an alerting rule or a shell command, excuse no fault. So the syntax is blamed only if the
/// parser gets further without it, or if it had passed some that may write structure.
pub(crate) fn blame(document: &Document, error: &Error) -> Option<Span> {
    let text = document.text;
    let mut actions = actions(text);
    actions.retain(|action| !action.is_comment(text));
    let first = actions.first()?;
    let stop_in =
        |text: &str| parse(&Document { text, offset: Offset::At(0) }).err().map(|error| error.span.start as usize);
    let stop = match document.offset {
        Offset::At(offset) => (error.span.start - offset) as usize,
        Offset::Inside(_) => stop_in(text)?,
    };
    let stop_line = Span::new(line_start(text, stop), line_end(text, stop));
    let reached = &actions[..actions.partition_point(|action| action.span.start < stop_line.end)];
    let at_stop = reached.iter().find(|action| stop_line.start < action.span.end);

    let masked = masked(text, &actions);
    let gets_further =
        trimmed_lines(&masked).next().is_none() || stop_in(&masked).is_none_or(|new| new > stop_line.end as usize);
    let culprit = if gets_further {
        at_stop.unwrap_or(first)
    } else {
        let scalars = parse::scalars(text);
        let is_text = |action: &Action| {
            let begun = &scalars[..scalars.partition_point(|(scalar, _)| scalar.start <= action.span.start)];
            // What starts with `${` is a plain scalar to the parser, whatever it will write.
            begun.last().is_some_and(|(scalar, style)| {
                scalar.contains(action.span) && (*style != Style::Plain || scalar.start < action.span.start)
            })
        };
        reached.iter().rev().find(|action| action.may_be_structure(text) && !is_text(action))?
    };
    Some(document.offset.locate(culprit.span))
}
