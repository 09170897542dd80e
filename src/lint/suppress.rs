//! `# taintlint: ignore[rule] reason`, its whole-file form, and the annotation that does the same for an object.

use std::collections::HashMap;

use crate::config::Rule;
use crate::extract::Manifest;
use crate::rules::{Finding, clip};
use crate::source::{Lines, Span};
use crate::syntax::yaml::{self, Style};

const MARKER: &str = "taintlint:";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Scope {
    /// The findings that start on the line with this span.
    Line(Span),
    File,
    Object(usize),
}

#[derive(Debug)]
pub(crate) struct Suppression {
    span: Span,
    scope: Scope,
    /// The rules that it names, each with whether it has hidden a finding. `None` stands for every rule.
    rules: Vec<(Option<Rule>, bool)>,
    /// What is wrong with how it is written.
    fault: Option<String>,
}

/// The comment that hides `rule` on the line below it.
pub(crate) fn comment(rule: Rule) -> String {
    format!("# {MARKER} ignore[{rule}]")
}

impl Suppression {
    fn new(span: Span, scope: Scope, names: &str) -> Self {
        let mut suppression = Self { span, scope, rules: Vec::new(), fault: None };
        for name in names.split([',', ' ', '\t', '\n']).filter(|name| !name.is_empty()) {
            match clip(name, 80).parse() {
                _ if matches!(name, "all" | "*") => suppression.rules.push((None, false)),
                Ok(rule) => suppression.rules.push((Some(rule), false)),
                Err(fault) => suppression.fault = Some(fault),
            }
        }
        if suppression.rules.is_empty() {
            suppression.fault.get_or_insert_with(|| "it names no rule".into());
        }
        suppression
    }

    /// `directive` is what follows the marker, to the end of the line.
    fn parse(directive: &str, start: u32, text: &str, line: Span) -> Self {
        let directive = directive.trim_start();
        let word = directive.split(['[', ' ', '\t']).next().unwrap_or_default();
        let list = directive[word.len()..].trim_start().strip_prefix('[').map(|rest| rest.split_once(']'));
        let span = |last: &str, more| Span { start, end: Span::of(last, text).end + more };
        let scope = if word == "ignore-file" { Scope::File } else { Scope::Line(line) };
        match (word, list) {
            ("ignore" | "ignore-file", Some(Some((names, _)))) => Self::new(span(names, 1), scope, names),
            _ => {
                let fault = Some("write `ignore[RULE]` or `ignore-file[RULE]`".into());
                Self { span: span(word, 0), scope, rules: Vec::new(), fault }
            }
        }
    }

    /// A finding if it is faulty, or names a rule that `can_judge` and hides nothing of it.
    pub(super) fn unused(&self, can_judge: &dyn Fn(Rule) -> bool) -> Option<Finding> {
        let idle = self.rules.iter().filter_map(|(rule, is_used)| rule.filter(|rule| !is_used && can_judge(*rule)));
        let idle: Vec<_> = idle.filter(|rule| *rule != Rule::UnusedSuppression).map(Rule::name).collect();
        let message = match &self.fault {
            Some(fault) => format!("this suppression hides nothing: {fault}"),
            None if idle.is_empty() => return None,
            None => format!("this suppression hides no finding of {}", idle.join(" or ")),
        };
        let finding = Finding::new(Rule::UnusedSuppression, self.span, message).subject(idle.join(","));
        Some(finding.label("unused").help("remove it, or put it on the line of the finding or the one above"))
    }
}

pub(super) fn annotations(manifest: &Manifest) -> impl Iterator<Item = Suppression> {
    let annotated = manifest.objects.iter().enumerate().filter_map(|(at, object)| Some((at, object.ignores.as_ref()?)));
    annotated.map(|(at, value)| Suppression::new(value.span, Scope::Object(at), &value.text))
}

pub(super) fn comments(text: &str) -> Vec<Suppression> {
    let markers: Vec<_> = memchr::memmem::find_iter(text.as_bytes(), MARKER).collect();
    let hash = |&at: &usize| text[..at].trim_end_matches([' ', '\t']).strip_suffix('#').map(|before| (before, at));
    let is_apart =
        |(before, _): &(&str, usize)| before.trim_end_matches('#').chars().next_back().is_none_or(char::is_whitespace);
    let mut candidates = markers.iter().filter_map(hash).filter(is_apart).peekable();
    if candidates.peek().is_none() {
        return Vec::new();
    }
    let (lines, strings) = (Lines::new(text), strings(text));
    let is_content = |line: &Span| text[line.range()].trim_start().starts_with(|first| first != '#');
    let (mut found, mut target) = (Vec::new(), Span::default());
    for (before, at) in candidates {
        let string = strings[..strings.partition_point(|(span, _)| span.start as usize <= at)].last();
        let style = string.filter(|(span, _)| span.range().contains(&at)).map(|(_, style)| *style);
        let number = lines.line_of(at as u32);
        let Some(line) = lines.line(number).filter(|_| style != Some(Style::Quoted)) else { continue };
        if target.end < line.end {
            target = (number..)
                .map_while(|number| lines.line(number))
                .find(is_content)
                .unwrap_or(Span::new(text.len(), text.len()));
        }
        let end = text.floor_char_boundary((line.end as usize).min(at + 2000));
        let mut suppression = Suppression::parse(&text[at + MARKER.len()..end], before.len() as u32, text, target);
        // A block may hold YAML that is checked, or any other text: its comments reach no further than a line.
        if style.is_none() || suppression.scope != Scope::File && suppression.fault.is_none() {
            suppression.rules.iter_mut().for_each(|(_, is_used)| *is_used = style.is_some());
            found.push(suppression);
        }
    }
    found
}

/// The quoted and block scalars of the documents that have a marker, in order.
fn strings(text: &str) -> Vec<(Span, Style)> {
    let documents = yaml::split(text).into_iter().filter(|document| document.text.contains(MARKER));
    documents
        .filter_map(|document| yaml::parse(&document).ok())
        .flat_map(|tree| tree.strings().collect::<Vec<_>>())
        .collect()
}

/// Drops the findings that a suppression hides, and notes its use.
pub(super) fn apply(suppressions: &mut [Suppression], findings: &mut Vec<Finding>) {
    if suppressions.is_empty() {
        return;
    }
    let mut by_scope: HashMap<_, Vec<_>> = HashMap::new();
    suppressions.iter().enumerate().for_each(|(at, it)| by_scope.entry(it.scope).or_default().push(at));
    let lines: Vec<_> =
        suppressions.iter().filter_map(|it| if let Scope::Line(line) = it.scope { Some(line) } else { None }).collect();
    findings.retain(|finding| {
        let line = lines.get(lines.partition_point(|line| line.end < finding.span.start));
        let line = line.filter(|line| line.start <= finding.span.start).map(|line| Scope::Line(*line));
        let mut is_hidden = false;
        for scope in [Some(Scope::File), line, finding.object.map(Scope::Object)].into_iter().flatten() {
            for &at in by_scope.get(&scope).into_iter().flatten() {
                for (_, is_used) in
                    suppressions[at].rules.iter_mut().filter(|(rule, _)| rule.is_none_or(|it| it == finding.rule))
                {
                    (*is_used, is_hidden) = (true, true);
                }
            }
        }
        !is_hidden
    });
}
