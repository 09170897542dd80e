//! Finds, in the text of a Helm template, the line that a rendered line came from.

use super::locus::Locus;
use crate::source::{Span, line_end, line_start, trimmed_lines};

/// A line without its list dash and its comment.
fn bare(line: &str) -> &str {
    let line = line.trim_start_matches(['-', ' ']);
    line.split_once(" #").map_or(line, |(code, _)| code).trim_end()
}

/// Whether a template line could render as `rendered`, judged by the text before its first action.
fn could_render(line: &str, rendered: &str) -> bool {
    let (line, rendered) = (bare(line), bare(rendered));
    let literal = line.split_once("{{").map(|(literal, _)| literal.trim_end().trim_end_matches(['"', '\'']).trim_end());
    literal.map_or(line == rendered, |literal| literal.contains(':') && rendered.starts_with(literal))
}

fn content(text: &str) -> Vec<&str> {
    trimmed_lines(text).filter(|line| !line.starts_with('#') && !line.starts_with("{{")).collect()
}

/// The one line of `template` that the finding's line came from.
pub(super) fn line_of<'t>(locus: &Locus, template: &'t str) -> Option<&'t str> {
    let (own, lines) = (locus.line(), content(template));
    let candidates: Vec<_> = (0..lines.len()).filter(|&at| could_render(lines[at], own)).collect();
    let object = locus.object?.span;
    let rendered =
        content(&locus.text[line_start(locus.text, object.start as usize)..line_end(locus.text, object.end as usize)]);
    let position = rendered.iter().position(|line| line.as_ptr() == own.as_ptr())?;
    let twins: Vec<_> = (0..rendered.len()).filter(|&at| bare(rendered[at]) == bare(own)).collect();
    if twins.len() == candidates.len() {
        return twins.iter().position(|at| *at == position).map(|nth| lines[candidates[nth]]);
    }
    let agreeing = |at: usize| {
        let agree = |(line, rendered): &(&&str, &&str)| could_render(line, rendered);
        let before = lines[..at].iter().rev().zip(rendered[..position].iter().rev()).take_while(agree).count();
        (bare(lines[at]) == bare(own), before + lines[at..].iter().zip(&rendered[position..]).take_while(agree).count())
    };
    let best = candidates.iter().map(|&at| agreeing(at)).max()?;
    match candidates.iter().filter(|&&at| agreeing(at) == best).collect::<Vec<_>>()[..] {
        [&only] => Some(lines[only]),
        _ => None,
    }
}

/// The finding's own text in `line`, or else all of the line.
pub(super) fn span_in(locus: &Locus, line: &str, template: &str) -> Span {
    let (own, line) = (&locus.text[locus.span.range()], bare(line));
    let is_key = locus.text[locus.span.end as usize..].starts_with(':');
    let at = if is_key {
        line.find(own)
    } else if line.contains("{{") {
        None
    } else {
        line.rfind(own)
    };
    Span::of(at.map_or(line, |at| &line[at..at + own.len()]), template)
}

/// The keys after each `.Values` in a line.
pub(super) fn references(line: &str) -> impl Iterator<Item = &str> {
    line.split(".Values.")
        .skip(1)
        .filter_map(|rest| rest.split(|next: char| !next.is_alphanumeric() && !matches!(next, '_' | '.')).next())
}

/// The keys in each `index .Values "key"`.
pub(super) fn indexed(text: &str) -> impl Iterator<Item = &str> {
    text.split(".Values \"").skip(1).filter_map(|rest| rest.split('"').next())
}

/// The first line that has `text`.
pub(super) fn line_with(template: &str, text: &str) -> Option<Span> {
    trimmed_lines(template)
        .find(|line| !line.starts_with('#') && line.contains(text))
        .map(|line| Span::of(line, template))
}

/// `.Values.workers` is no reference to `.Values.worker`.
pub(super) fn refers_to(text: &str, reference: &str) -> bool {
    text.split(reference).skip(1).any(|rest| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_'))
}
