//! Text that a template engine, Flux or `envsubst` has yet to fill in.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Document, Error, Offset, parse};
use crate::source::{Span, line_end, line_start, trimmed_lines};

const OPENERS: [&str; 5] = ["{{", "{%", "<%", "${", "$("];

/// Whether a scalar holds `{{ x }}`, `${VAR}`, `$(params.x)`, `$VAR` or the like.
pub(crate) fn has_placeholder(text: &str) -> bool {
    let is_variable = |rest: &str| rest.bytes().take_while(|b| b.is_ascii_uppercase() || *b == b'_').count() > 1;
    text.contains(['{', '<', '$'])
        && (OPENERS.iter().any(|opener| text.contains(opener)) || text.split('$').skip(1).any(is_variable))
}

/// The template syntax that is the reason why `document` does not parse, if it is.
///
/// Braces in a string, as in an alerting rule, are no excuse for a fault elsewhere. So the syntax is blamed only if
/// it stands where the parser stopped, or if the document parses without it.
pub(crate) fn blame(document: &Document, error: &Error) -> Option<Span> {
    static ACTION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?s)\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|\$\{[^\n}]*\}").expect("the pattern is valid"));
    let text = document.text;
    if !OPENERS.iter().any(|opener| text.contains(opener)) {
        return None;
    }
    let stop = match document.offset {
        Offset::At(offset) => (error.span.start - offset) as usize,
        Offset::Inside(_) => 0,
    };
    let stop_line = Span::new(line_start(text, stop), line_end(text, stop));
    let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
    let (mut first, mut at_stop) = (None, None);
    for action in ACTION.find_iter(text) {
        let span = Span::new(action.start(), action.end());
        let gap = &text[copied..action.start()];
        let line = gap.rsplit(['\n', '\r']).next().unwrap_or_default();
        let opens_line = line.trim().is_empty() && (copied == 0 || line.len() < gap.len() || masked.ends_with(' '));
        let is_key = text[action.end()..].starts_with(|next: char| !next.is_whitespace() && next != '{');
        masked.push_str(gap);
        masked.push(if opens_line && !is_key { ' ' } else { 'x' });
        copied = action.end();
        if !line.trim_start().starts_with('#') {
            first.get_or_insert(span);
            at_stop = at_stop.or((span.start < stop_line.end && stop_line.start < span.end).then_some(span));
        }
    }
    masked.push_str(&text[copied..]);
    let parses = || trimmed_lines(&masked).next().is_none() || parse(&Document { text: &masked, ..*document }).is_ok();
    at_stop.or_else(|| first.filter(|_| parses())).map(|span| document.offset.locate(span))
}
