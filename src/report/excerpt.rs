//! The lines around a place, cut to a width and safe to print. What may be a secret is left out.

use std::ops::Range;

use super::text::printable;
use crate::source::{Location, Span};
use crate::syntax::secrets::{looks_secret, without_credentials};

/// The bytes of a line that are shown.
const WIDTH: usize = 160;
/// How many lines away another place may be and still be shown.
const NEAR: u32 = 8;

#[derive(Debug, Default)]
pub(super) struct Excerpt {
    pub text: String,
    /// The number of the first line, from 0.
    pub first_line: usize,
    /// Ranges of `text`.
    pub primary: Range<usize>,
    /// One for each of the other places; `None` if it is not shown.
    pub others: Vec<Option<Range<usize>>>,
}

impl Excerpt {
    /// `list` is the list at fault, where that is known.
    pub(super) fn new(place: &Location, others: &[&Location], list: Option<Span>, is_confidential: bool) -> Self {
        let (text, lines) = (place.source.text(), place.source.lines());
        let own = lines.line_of(place.span.start);
        let line_if_near = |other: &&Location| {
            (other.source == place.source)
                .then(|| lines.line_of(other.span.start))
                .filter(|line| line.abs_diff(own) <= NEAR)
        };
        let near: Vec<_> = others.iter().map(line_if_near).collect();
        let shown = || near.iter().flatten().copied().chain([own]);
        let (first, last) = (shown().min().unwrap_or(own).saturating_sub(1), shown().max().unwrap_or(own) + 1);

        let mut excerpt = Self { first_line: first as usize, others: vec![None; others.len()], ..Self::default() };
        for (number, line) in (first..=last).map_while(|number| Some((number, lines.line(number)?))) {
            if number > own && line.start as usize == text.len() {
                break;
            }
            let labelled =
                others.iter().zip(&near).find(|(_, line)| **line == Some(number)).map(|(other, _)| other.span);
            let labelled = (number == own).then_some(place.span).or(labelled);
            let content = Span::of(text[line.range()].trim_start_matches([' ', '-']).trim_end(), text);
            let is_of_list = list.is_some_and(|list| list.contains(content));
            let part = match labelled {
                _ if is_of_list || !is_confidential && !looks_secret(&text[line.range()]) => line,
                Some(span) => field_around(span, line, text),
                None => Span { end: line.start, ..line },
            };
            let is_long = part.range().len() > WIDTH && number == own;
            let start = if is_long { place.span.start.saturating_sub(60).max(part.start) } else { part.start };
            let start = text.floor_char_boundary(start.min(part.end) as usize);
            let window = start..text.floor_char_boundary((start + WIDTH).min(part.end as usize));
            excerpt.text += if start > line.start as usize { "…" } else { "" };
            let before = excerpt.text.len();
            let range = |span: Span| {
                let [start, end] = [span.start, span.end].map(|offset| {
                    let end = text.floor_char_boundary((offset as usize).clamp(window.start, window.end));
                    before + text[start..end].chars().map(|character| printable(character).len_utf8()).sum::<usize>()
                });
                start..end
            };
            if number == own {
                excerpt.primary = range(place.span);
            }
            for (at, other) in others.iter().enumerate() {
                if near[at].is_some() && window.contains(&(other.span.start as usize)) {
                    excerpt.others[at] = Some(range(other.span));
                }
            }
            excerpt.text.extend(without_credentials(&text[window.clone()]).chars().map(printable));
            let length = excerpt.text.len();
            for range in excerpt.others.iter_mut().flatten().chain([&mut excerpt.primary]) {
                *range = excerpt.text.floor_char_boundary(range.start.min(length))
                    ..excerpt.text.floor_char_boundary(range.end.min(length));
            }
            excerpt.text += if window.end < line.end as usize { "…\n" } else { "\n" };
        }
        excerpt
    }
}

/// The one key and value of `line` that `span` starts in.
pub(super) fn field_around(span: Span, line: Span, text: &str) -> Span {
    let at = span.start.clamp(line.start, line.end) as usize;
    let end = span.end.clamp(line.start, line.end) as usize;
    let start = text[line.start as usize..at]
        .rfind([',', '{', '['])
        .map_or(line.start as usize, |before| line.start as usize + before + 1);
    let end = text[end..line.end as usize]
        .find([',', '{', '[', '}', ']', '#'])
        .map_or(line.end as usize, |after| end + after);
    Span::new(start, end)
}
