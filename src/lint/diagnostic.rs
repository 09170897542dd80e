//! A finding with its place in lines and columns, which outlives its file's text.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use crate::kube::Resource;
use crate::rules::Finding;
use crate::source::{Lines, Region, Span};

#[derive(Debug)]
pub(crate) struct Diagnostic {
    pub finding: Finding,
    pub path: Arc<str>,
    pub region: Region,
    pub related: Option<Region>,
    /// What its fix replaces.
    pub edited: Option<Region>,
    pub excerpt: Option<Box<Excerpt>>,
}

impl Diagnostic {
    pub(crate) fn all(findings: Vec<Finding>, path: &str, text: &str, with_excerpts: bool) -> Vec<Self> {
        /// Fewer findings than this are not worth sharing between threads.
        const MANY: usize = 256;
        if findings.is_empty() {
            return Vec::new();
        }
        let (lines, path) = (Lines::new(text), Arc::<str>::from(path));
        let locate = |finding: Finding| Self {
            path: path.clone(),
            region: lines.region(finding.span),
            related: finding.related.map(|(span, _)| lines.region(span)),
            edited: finding.fix.as_ref().map(|fix| lines.region(fix.edit.span)),
            excerpt: (with_excerpts && !text.is_empty()).then(|| Box::new(Excerpt::new(&finding, text, &lines))),
            finding,
        };
        if findings.len() < MANY {
            findings.into_iter().map(locate).collect()
        } else {
            findings.into_par_iter().map(locate).collect()
        }
    }

    pub(crate) fn resource(&self) -> Option<&Resource> {
        self.finding.rendered.as_deref().or(self.finding.resource.as_deref())
    }
}

/// The lines around a finding, cut to a width and safe to print.
#[derive(Debug, Default)]
pub(crate) struct Excerpt {
    pub text: String,
    /// The number of the first line, from 0.
    pub first_line: usize,
    /// Ranges of `text`.
    pub primary: Range<usize>,
    pub related: Option<Range<usize>>,
}

impl Excerpt {
    /// The bytes of a line that are shown.
    const WIDTH: usize = 160;
    /// How many lines away the related place may be and still be shown.
    const NEAR: u32 = 8;

    fn new(finding: &Finding, text: &str, lines: &Lines) -> Self {
        let own = lines.line_of(finding.span.start);
        let related = finding.related.map(|(span, _)| (span, lines.line_of(span.start)));
        let related = related.filter(|(_, line)| line.abs_diff(own) <= Self::NEAR);
        let other = related.map_or(own, |(_, line)| line);
        let first = own.min(other).saturating_sub(1);
        let mut excerpt = Self { first_line: first as usize, ..Self::default() };
        for (number, line) in (first..=own.max(other) + 1).map_while(|number| Some((number, lines.line(number)?))) {
            if number > own && line.start as usize == text.len() {
                break;
            }
            let is_long = line.range().len() > Self::WIDTH && number == own;
            let start = if is_long { finding.span.start.saturating_sub(60).max(line.start) } else { line.start };
            let start = text.floor_char_boundary(start.min(line.end) as usize);
            let window = start..text.floor_char_boundary((start + Self::WIDTH).min(line.end as usize));
            excerpt.text += if start > line.start as usize { "…" } else { "" };
            let place = |offset: u32| {
                let end = text.floor_char_boundary((offset as usize).clamp(window.start, window.end));
                excerpt.text.len() + text[start..end].chars().map(|it| printable(it).len_utf8()).sum::<usize>()
            };
            let range = |span: Span| place(span.start)..place(span.end);
            let primary = (number == own).then(|| range(finding.span));
            let shown =
                related.filter(|(span, _)| window.contains(&(span.start as usize))).map(|(span, _)| range(span));
            excerpt.primary = primary.unwrap_or(excerpt.primary);
            excerpt.related = shown.or(excerpt.related);
            excerpt.text.extend(text[window.clone()].chars().map(printable));
            excerpt.text += if window.end < line.end as usize { "…\n" } else { "\n" };
        }
        excerpt
    }
}

/// A character as it is safe to send to a terminal: one that would be obeyed, or would reorder the line, is shown.
pub(crate) fn printable(character: char) -> char {
    match character {
        '\t' => character,
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => character,
    }
}
