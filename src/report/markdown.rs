//! GitHub's Markdown, short enough for a comment.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::moves::{self, Group};
use super::summary::{self, counted};
use super::{full_message, inline, standing, workload_name};
use crate::commands::ClusterWorkloads;
use crate::source::Location;
use crate::syntax::spelling::clip;
use crate::workspace::{Moved, Outcome};

/// In bytes. GitHub takes 65,536 characters, and the last line needs some.
const MAX_LENGTH: usize = 65_000;
/// How many characters of one text are shown, so that none crowds the others out.
const MAX_TEXT: usize = 600;
/// How many workloads are named for one harmless move.
const MAX_MOVED: usize = 50;

/// What does not fit is counted.
#[derive(Default)]
struct Comment {
    text: String,
    left_out: usize,
}

impl Comment {
    /// Adds lines that stand for so many `items`, unless there is no room or earlier ones had none.
    fn add(&mut self, lines: &str, items: usize) {
        if self.left_out == 0 && self.text.len() + lines.len() < MAX_LENGTH {
            self.text.extend([lines, "\n"]);
        } else {
            self.left_out += items.max(usize::from(self.left_out == 0));
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.text.as_bytes())?;
        if self.left_out > 0 {
            writeln!(out, "\nLeft out for length: {}. `--format json` has all.", counted(self.left_out, "more item"))?;
        }
        Ok(())
    }
}

/// Text in which nothing is markup, a link or a mention.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for next in inline(&clip(text, MAX_TEXT)).chars() {
        match next {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            // A word joiner.
            '@' | '#' => escaped.extend([&next.to_string(), "&#8288;"]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', next]),
            _ => escaped.push(next),
        }
    }
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}

fn place(place: &Location) -> String {
    plain(&place.to_string())
}

pub(super) fn findings(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let mut comment = Comment::default();
    comment.add(&format!("## taintlint\n\n{}", plain(&summary::line(outcome))), 0);
    for failure in &outcome.failures {
        comment.add(&format!("\n**Failed:** {}", plain(&failure.0)), 1);
    }
    let mut findings = Vec::from_iter(&outcome.findings);
    findings.sort_by_key(|finding| Reverse(finding.severity));
    if !findings.is_empty() {
        comment.add("\n| Severity | Rule | Where | What |\n|---|---|---|---|", 0);
    }
    for finding in findings {
        let elsewhere = finding.related.iter().find(|related| related.place.source != finding.place.source);
        let related =
            elsewhere.map(|related| format!(" (see {}: {})", place(&related.place), related.label)).unwrap_or_default();
        let (severity, message) = (finding.severity.name(), plain(&full_message(finding)));
        comment
            .add(&format!("| {severity} | `{}` | {} | {message}{related} |", finding.rule, place(&finding.place)), 1);
    }
    let mut title = "";
    for Group { title: own, heading, workloads } in moves::groups(outcome) {
        if std::mem::replace(&mut title, own) != own {
            comment.add(&format!("\n### {title}"), 0);
        }
        let line = |moved: &&Moved| format!("- {} in {}\n", plain(&moves::name(moved)), place(&moved.head));
        let mut lines: String = workloads.iter().take(MAX_MOVED).map(line).collect();
        if workloads.len() > MAX_MOVED {
            lines += &format!("- and {} more\n", workloads.len() - MAX_MOVED);
        }
        let count = counted(workloads.len(), "workload");
        comment.add(
            &format!("\n{}:\n<details><summary>{count}</summary>\n\n{lines}\n</details>", plain(&heading)),
            workloads.len(),
        );
    }
    comment.write(out)
}

/// The problems of all clusters come before the other workloads of any.
pub(crate) fn placements(stages: &[ClusterWorkloads], out: &mut dyn Write) -> io::Result<()> {
    let (mut comment, clusters) = (Comment::default(), Vec::from_iter(standing::in_use(stages)));
    comment.add("## taintlint place", 0);
    for are_problems in [true, false] {
        for (cluster, rows) in &clusters {
            let mut chosen = rows.iter().filter(|row| row.is_problem() == are_problems).peekable();
            if chosen.peek().is_some() {
                let (title, what) = (plain(&standing::title(cluster)), if are_problems { ": problems" } else { "" });
                comment.add(&format!("\n### {title}{what}\n\n| Workload | File | Placement |\n|---|---|---|"), 0);
            }
            for row in chosen {
                let (workload_ref, account) = (row.placement.workload_ref(), standing::account(row, cluster));
                let shown = if are_problems { &account[..] } else { &account[..1] };
                let (name, account) = (plain(&workload_name(workload_ref)), plain(&shown.join("; ")));
                comment.add(&format!("| {name} | {} | {account} |", place(&workload_ref.head())), 1);
            }
        }
    }
    comment.write(out)
}
