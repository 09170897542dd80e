//! SARIF 2.1.0, with what GitHub code scanning asks for.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Streamed, fingerprint, message_and_help, repository_path, rule_pages, write_json};
use crate::config::{Rule, Severity};
use crate::rules::{Finding, Safety};
use crate::source::{Location, Region};
use crate::workspace::Outcome;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

#[derive(Serialize)]
struct Log<R> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<R>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<R> {
    tool: Value,
    column_kind: &'static str,
    invocations: Value,
    results: R,
}

pub(super) fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let rules: Vec<_> = Rule::ALL.iter().copied().map(rule).collect();
    let mut notices: Vec<_> =
        outcome.failures.iter().map(|failure| json!({"level": "error", "message": message(&failure.0)})).collect();
    notices.extend(overflow(outcome).map(|text| json!({"level": "warning", "message": message(&text)})));
    let run = Run {
        tool: json!({"driver": {"name": "taintlint", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}}),
        column_kind: "unicodeCodePoints",
        invocations: json!([{"executionSuccessful": outcome.failures.is_empty(), "toolExecutionNotifications": notices}]),
        results: Streamed(|| fingerprint::all(&outcome.findings).map(result)),
    };
    write_json(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] }, out)
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Info { "note" } else { severity.name() }
}

/// In a message, `{0}` is a placeholder and `[text](target)` a link. So braces are doubled (3.11.5), and a bracket that
/// could start a link is escaped.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    let escaped = || text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": if text.contains("](") { escaped() } else { text }})
}

/// What the user should know if there are more results than GitHub takes.
pub(super) fn overflow(outcome: &Outcome) -> Option<String> {
    const MOST: usize = 25_000;
    let count = outcome.findings.len();
    (count > MOST).then(|| format!("GitHub refuses a SARIF file with more than 25,000 results, and this has {count}; use --select or a baseline"))
}

fn rule(rule: Rule) -> Value {
    let page = rule.page();
    let first_paragraph = page.explanation.split("\n\n").next().unwrap_or_default().replace('\n', " ");
    json!({
        "id": rule.name(),
        "name": rule.name(),
        "shortDescription": message(&page.summary),
        "fullDescription": message(first_paragraph.trim()),
        "help": {"text": rule_pages::text(rule), "markdown": rule_pages::markdown(rule)},
        "defaultConfiguration": {"level": level(page.severity)},
        "properties": {"tags": ["kubernetes"]},
    })
}

fn region(Region { start, end }: Region) -> Value {
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

fn artifact(place: &Location) -> Value {
    json!({"uri": utf8_percent_encode(&repository_path(&place.source), ESCAPED).to_string()})
}

fn physical(place: &Location) -> Value {
    json!({"artifactLocation": artifact(place), "region": region(place.region())})
}

fn result((finding, fingerprint): (&Finding, String)) -> Value {
    let mut result = json!({
        "ruleId": finding.rule.name(),
        "ruleIndex": finding.rule as usize,
        "level": level(finding.severity),
        "message": message(&message_and_help(finding)),
        "locations": [{"physicalLocation": physical(&finding.place)}],
        "partialFingerprints": {"taintlint/v1": fingerprint},
    });
    if !finding.related.is_empty() {
        let related = finding.related.iter().zip(1..).map(|(related, id)| {
            json!({"id": id, "physicalLocation": physical(&related.place), "message": message(related.label)})
        });
        result["relatedLocations"] = related.collect();
    }
    if let Some((fix, edit)) = finding.edit() {
        let deleted = region(finding.place.source.at(edit.span).region());
        let replacement = json!({"deletedRegion": deleted, "insertedContent": {"text": edit.text}});
        result["fixes"] = json!([{
            "description": message(&fix.title),
            "artifactChanges": [{"artifactLocation": artifact(&finding.place), "replacements": [replacement]}],
            "properties": {"safe": fix.safety == Safety::Safe},
        }]);
    }
    result
}
