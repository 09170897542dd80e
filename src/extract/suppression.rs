//! `# taintlint: ignore[rule] reason`, its whole-file form, and the annotation that does the same for an object.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::config::Rule;
use crate::source::{File, Source, Span};
use crate::syntax::spelling::clip;
use crate::syntax::yaml::{self, Node, Style};

const MARKER: &str = "taintlint:";
/// How much of a line is read for a directive.
const MAX_DIRECTIVE: usize = 2000;

/// The findings that a suppression is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cover {
    /// Those that start on this line, counted from 0.
    Line(u32),
    File,
    /// Those of the object whose annotation stands here.
    Object(Span),
}

#[derive(Clone, Debug)]
pub(crate) struct Suppression {
    pub span: Span,
    pub cover: Cover,
    /// `None` stands for every rule.
    pub rules: Vec<Option<Rule>>,
    /// What is wrong with how it is written.
    pub fault: Option<String>,
    /// It stands in a block of text, which need not be YAML that is checked.
    pub in_block: bool,
}

impl Suppression {
    /// The comment that hides `rule` on the line below it.
    pub(crate) fn comment(rule: Rule, file: &File) -> String {
        format!("{} {MARKER} ignore[{rule}]", file.comment_marks()[0])
    }

    pub(super) fn of_annotation(value: Node) -> Self {
        Self::new(value.span(), Cover::Object(value.span()), value.text())
    }

    fn new(span: Span, cover: Cover, names: &str) -> Self {
        let mut suppression = Self { span, cover, rules: Vec::new(), fault: None, in_block: false };
        for name in names.split([',', ' ', '\t', '\n']).filter(|name| !name.is_empty()) {
            match clip(name, 80).parse() {
                _ if matches!(name, "all" | "*") => suppression.rules.push(None),
                Ok(rule) => suppression.rules.push(Some(rule)),
                Err(fault) => suppression.fault = Some(fault),
            }
        }
        if suppression.rules.is_empty() {
            suppression.fault.get_or_insert_with(|| "it names no rule".into());
        }
        suppression
    }

    /// `directive` is the slice of `text` after the marker of the comment at `start`, which is meant for `line`.
    fn parse(directive: &str, start: u32, text: &str, line: u32) -> Self {
        let directive = directive.trim_start();
        let word = directive.split(['[', ' ', '\t']).next().unwrap_or_default();
        let list = directive[word.len()..].trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let cover = if word == "ignore-file" { Cover::File } else { Cover::Line(line) };
        match (word, list) {
            ("ignore" | "ignore-file", Some((names, _))) => {
                Self::new(Span { start, end: Span::of(names, text).end + 1 }, cover, names)
            }
            _ => Self {
                fault: Some("write `ignore[RULE]` or `ignore-file[RULE]`".into()),
                ..Self::new(Span { start, end: Span::of(word, text).end }, cover, "")
            },
        }
    }
}

/// The ignore comments of a text.
pub(super) fn comments(source: &Source) -> Vec<Suppression> {
    let (text, marks) = (source.text(), source.file().comment_marks());
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(MARKER));
    let markers = FINDER.find_iter(text.as_bytes());
    let candidates: Vec<_> = markers.filter_map(|at| Some((comment_start(text, at, marks)?, at))).collect();
    if candidates.is_empty() {
        return Vec::new();
    }
    let is_yaml = !source.file().is_terraform() && !source.file().is_code();
    let (lines, strings) = (source.lines(), if is_yaml { strings(text) } else { Vec::new() });
    let is_content = |line: Span| {
        let line = text[line.range()].trim_start();
        !line.is_empty() && !marks.iter().any(|mark| line.starts_with(mark))
    };
    let (mut found, mut target) = (Vec::new(), 0);
    for (start, at) in candidates {
        let string = strings[..strings.partition_point(|(span, _)| span.start as usize <= at)].last();
        let style = string.filter(|(span, _)| span.range().contains(&at)).map(|(_, style)| *style);
        if style == Some(Style::Quoted) {
            continue;
        }
        let number = lines.line_of(at as u32);
        target = target.max(number);
        while lines.line(target).is_some_and(|line| !is_content(line)) {
            target += 1;
        }
        let line_end = lines.line(number).map_or(text.len(), |line| line.end as usize);
        let directive = &text[at + MARKER.len()..text.floor_char_boundary(line_end.min(at + MAX_DIRECTIVE))];
        let suppression =
            Suppression { in_block: style.is_some(), ..Suppression::parse(directive, start, text, target) };
        // A block may hold any text, so its comments reach no further than a line.
        if !suppression.in_block || suppression.cover != Cover::File && suppression.fault.is_none() {
            found.push(suppression);
        }
    }
    found
}

/// Where the comment starts, if the marker at `at` is the first word of a comment.
fn comment_start(text: &str, at: usize, marks: &[&str]) -> Option<u32> {
    let before = text[..at].trim_end_matches([' ', '\t']);
    let starts_word = |before: &&str| before.trim_end_matches('#').chars().next_back().is_none_or(char::is_whitespace);
    marks.iter().filter_map(|mark| before.strip_suffix(mark)).find(starts_word).map(|before| before.len() as u32)
}

/// The quoted and block scalars of the documents that have a marker, in order.
fn strings(text: &str) -> Vec<(Span, Style)> {
    let documents = yaml::split(text).into_iter().filter(|document| document.text.contains(MARKER));
    let trees = documents.filter_map(|document| yaml::parse(&document).ok());
    trees.flat_map(|tree| tree.strings().collect::<Vec<_>>()).collect()
}
