//! SARIF 2.1.0, with what GitHub code scanning asks for.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Streamed, fingerprint, message_and_help, repository_path, rule_pages, write_json};
use crate::config::{Rule, Severity};
use crate::lint::{Diagnostic, Outcome};
use crate::source::Region;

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
    let failures: Vec<_> =
        outcome.failures.iter().map(|it| json!({"level": "error", "message": message(&it.0)})).collect();
    let run = Run {
        tool: json!({"driver": {"name": "taintlint", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}}),
        column_kind: "unicodeCodePoints",
        invocations: json!([{"executionSuccessful": failures.is_empty(), "toolExecutionNotifications": failures}]),
        results: Streamed(|| fingerprint::all(&outcome.diagnostics).map(result)),
    };
    write_json(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] }, out)
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Info { "note" } else { severity.name() }
}

/// In a message, `[text](target)` is a link, so a bracket that could start one is escaped.
fn message(text: &str) -> Value {
    let escaped = || text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": if text.contains("](") { escaped() } else { text.to_owned() }})
}

fn rule(rule: Rule) -> Value {
    let page = rule.page();
    let first_paragraph = page.explanation.split("\n\n").next().unwrap_or_default().replace('\n', " ");
    json!({
        "id": rule.name(),
        "name": rule.name(),
        "shortDescription": {"text": page.summary},
        "fullDescription": {"text": first_paragraph.trim()},
        "help": {"text": rule_pages::text(rule), "markdown": rule_pages::markdown(rule)},
        "defaultConfiguration": {"level": level(page.severity)},
        "properties": {"tags": ["kubernetes"]},
    })
}

fn region(Region { start, end }: Region) -> Value {
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

fn result((diagnostic, fingerprint): (&Diagnostic, String)) -> Value {
    let finding = &diagnostic.finding;
    let file = json!({"uri": utf8_percent_encode(&repository_path(diagnostic), ESCAPED).to_string()});
    let place = |at| json!({"artifactLocation": file, "region": region(at)});
    let mut result = json!({
        "ruleId": finding.rule.name(),
        "ruleIndex": finding.rule as usize,
        "level": level(finding.severity),
        "message": message(&message_and_help(diagnostic)),
        "locations": [{"physicalLocation": place(diagnostic.region)}],
        "partialFingerprints": {"taintlint/v1": fingerprint},
    });
    if let Some(((_, label), at)) = finding.related.zip(diagnostic.related) {
        result["relatedLocations"] = json!([{"id": 1, "physicalLocation": place(at), "message": {"text": label}}]);
    }
    if let Some((fix, at)) = finding.fix.as_ref().zip(diagnostic.edited) {
        let replacement = json!({"deletedRegion": region(at), "insertedContent": {"text": fix.edit.text}});
        result["fixes"] = json!([{
            "description": {"text": fix.title},
            "artifactChanges": [{"artifactLocation": file, "replacements": [replacement]}],
            "properties": {"safe": fix.is_safe},
        }]);
    }
    result
}
