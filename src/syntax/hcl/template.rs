//! The white space of templates: what `~` strips, and the indentation of a `<<-` heredoc.

use hcl_edit::template::Strip;

use super::{Expr, Literal, Part};
use crate::kube::Str;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Quoted,
    /// A heredoc or a file. Each line is a token of its own, so a `~` strips no further than that.
    Lines,
    /// The same, after `<<-`.
    Indented,
}

pub(super) enum Token {
    Literal(Literal),
    Value(Expr),
    If(Expr),
    Else,
    For(Option<Str>, Str, Expr),
    End,
}

/// Each token comes with its `~` marks.
pub(super) fn assemble(marked: Vec<(Token, Strip)>, layout: Layout) -> Vec<Part> {
    let (mut tokens, marks): (Vec<_>, Vec<_>) = marked.into_iter().unzip();
    for (at, token) in tokens.iter_mut().enumerate() {
        let Token::Literal(literal) = token else { continue };
        if at > 0 && marks[at - 1].strip_end() {
            cut(literal, literal.text.len() - literal.text.trim_start().len(), 0);
        }
        if marks.get(at + 1).is_some_and(|mark| mark.strip_start()) {
            cut(literal, 0, literal.text.len() - literal.text.trim_end().len());
        }
    }
    if layout == Layout::Indented {
        dedent(&mut tokens);
    }
    nest(&mut tokens.into_iter()).0
}

/// Takes some bytes of white space off the two ends.
fn cut(literal: &mut Literal, front: usize, back: usize) {
    if literal.span.range().len() == literal.text.len() {
        literal.span.start += front as u32;
        literal.span.end -= back as u32;
    }
    literal.text = literal.text[front..literal.text.len() - back].into();
}

/// Takes the least indentation off each line that is not blank.
fn dedent(tokens: &mut [Token]) {
    let (mut starts, mut least, mut is_line_start) = (Vec::new(), usize::MAX, true);
    for token in tokens {
        let Token::Literal(literal) = token else {
            least = if std::mem::take(&mut is_line_start) { 0 } else { least };
            continue;
        };
        let ends_line = literal.text.ends_with('\n');
        if is_line_start && !(ends_line && literal.text.trim().is_empty()) {
            least = least.min(literal.text.len() - literal.text.trim_start_matches([' ', '\t']).len());
            starts.push(literal);
        }
        is_line_start = ends_line;
    }
    for literal in starts {
        cut(literal, least, 0);
    }
}

/// The parts up to the end of a directive, and whether that is an `else`.
fn nest(tokens: &mut impl Iterator<Item = Token>) -> (Vec<Part>, bool) {
    let mut parts = Vec::new();
    while let Some(token) = tokens.next() {
        parts.push(match token {
            Token::Literal(literal) => Part::Literal(literal),
            Token::Value(value) => Part::Value(value),
            Token::If(condition) => {
                let (then, has_else) = nest(tokens);
                Part::If { condition, then, otherwise: if has_else { nest(tokens).0 } else { Vec::new() } }
            }
            Token::For(key_name, name, collection) => Part::For { key_name, name, collection, parts: nest(tokens).0 },
            Token::Else => return (parts, true),
            Token::End => break,
        });
    }
    (parts, false)
}
