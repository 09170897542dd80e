//! Decides the `if` actions of a Go template that only compare values. Nothing is executed.

use crate::source::{Source, Span};
use crate::syntax::yaml::{self, Type, Yaml};

/// How deep the parentheses of a condition may go.
const MAX_DEPTH: usize = 16;

/// A template with only the branches that are taken.
pub(crate) struct Decided {
    pub documents: Vec<Yaml>,
    /// The blocks whose conditions cannot be told.
    pub undecided: Vec<Span>,
}

/// An `if`, `range` or the like, up to the action that is being read.
struct Block {
    start: usize,
    /// Each of its `if` and `else` actions, and whether its own condition holds.
    branches: Vec<(Span, Option<bool>)>,
}

pub(crate) fn decide(source: &Source, context: &Yaml) -> Decided {
    let (mut text, mut open, mut undecided) = (source.text().as_bytes().to_vec(), Vec::<Block>::new(), Vec::new());
    for (span, action) in actions(source.text()) {
        let (word, rest) = action.split_once(' ').unwrap_or((action, ""));
        match (word, open.last_mut()) {
            ("if" | "range" | "with" | "define", _) => {
                let holds = if word == "if" { truth(rest, context) } else { None };
                open.push(Block { start: span.start as usize, branches: vec![(span, holds)] });
            }
            ("else", Some(block)) => {
                let holds = rest.strip_prefix("if ").map_or(rest.is_empty().then_some(true), |own| truth(own, context));
                block.branches.push((span, holds));
            }
            ("end", Some(block)) => {
                let whole = Span::new(block.start, span.end as usize);
                match block.taken(span) {
                    Some(kept) => blank_around(kept, whole, &mut text),
                    None => undecided.push(whole),
                }
                open.pop();
            }
            _ => {}
        }
    }
    let text = String::from_utf8_lossy(&text);
    let documents = yaml::split(&text).iter().filter_map(|document| Yaml::of_document(document, source)).collect();
    Decided { documents, undecided }
}

impl Block {
    /// The text of the branch that is taken, which is empty if none is.
    fn taken(&self, end: Span) -> Option<Span> {
        for (at, (action, holds)) in self.branches.iter().enumerate() {
            if (*holds)? {
                let next = self.branches.get(at + 1).map_or(end, |(next, _)| *next);
                return Some(Span { start: action.end, end: next.start });
            }
        }
        Some(Span { start: end.end, end: end.end })
    }
}

/// Offsets and lines stay as they are.
fn blank_around(kept: Span, whole: Span, text: &mut [u8]) {
    for at in whole.range().filter(|at| !kept.range().contains(at)) {
        if !matches!(text[at], b'\n' | b'\r') {
            text[at] = b' ';
        }
    }
}

/// Each action, and what stands between its braces.
fn actions(text: &str) -> impl Iterator<Item = (Span, &str)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let start = done + text[done..].find("{{")?;
        done = start + 2 + text[start + 2..].find("}}")? + 2;
        Some((Span::new(start, done), text[start + 2..done - 2].trim_matches(['-', ' '])))
    })
}

fn truth(expression: &str, context: &Yaml) -> Option<bool> {
    is_true(&evaluate(expression, context)?)
}

fn is_true(value: &Yaml) -> Option<bool> {
    (!value.is_unknown()).then(|| match value.ty() {
        Type::Bool(is_on) => is_on,
        Type::Null => false,
        Type::String => !value.text().is_empty(),
        Type::List | Type::Map => value.children().next().is_some(),
        _ => value.text() != "0",
    })
}

/// A value, a string, or `eq`, `ne`, `not`, `and` or `or` of those.
pub(crate) fn evaluate(expression: &str, context: &Yaml) -> Option<Yaml> {
    let words = words(expression)?;
    let operand = |word: &&str| match word.as_bytes() {
        [b'(', .., b')'] => evaluate(&word[1..word.len() - 1], context),
        [b'"', .., b'"'] => Some(Yaml::string(&word[1..word.len() - 1])),
        b"true" | b"false" => Some(Yaml::plain(word)),
        [b'.' | b'$', ..] => context.at(word.trim_start_matches(['$', '.'])).filter(|own| !own.is_unknown()).cloned(),
        _ => None,
    };
    let truths = |words: &[&str]| -> Vec<_> { words.iter().map(|word| is_true(&operand(word)?)).collect() };
    let holds = match &words[..] {
        [only] => return operand(only),
        ["not", one] => !is_true(&operand(one)?)?,
        [verb @ ("eq" | "ne"), one, others @ ..] => {
            let (one, others) = (operand(one)?, others.iter().map(operand).collect::<Option<Vec<_>>>()?);
            others.iter().any(|other| other.text() == one.text()) == (*verb == "eq")
        }
        [verb @ ("and" | "or"), operands @ ..] => {
            let (deciding, truths) = (*verb == "or", truths(operands));
            if truths.contains(&Some(deciding)) { deciding } else { (!truths.contains(&None)).then_some(!deciding)? }
        }
        _ => return None,
    };
    Some(Yaml::plain(if holds { "true" } else { "false" }))
}

/// Cuts it at the spaces outside quotes and parentheses.
fn words(expression: &str) -> Option<Vec<&str>> {
    let (mut depth, mut deepest, mut is_quoted) = (0_usize, 0, false);
    let is_gap = |next: char| {
        match next {
            '"' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
        next.is_whitespace() && depth == 0 && !is_quoted
    };
    let words: Vec<_> = expression.split(is_gap).filter(|word| !word.is_empty()).collect();
    (deepest <= MAX_DEPTH && !words.contains(&"|")).then_some(words)
}
