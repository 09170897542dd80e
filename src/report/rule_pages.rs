//! What the files in `rules/` say: for `rules`, `explain`, SARIF and `docs/rules.md`.

use std::io::{self, Write};

use serde_json::json;

use super::write_json;
use crate::config::Rule;

fn examples(rule: Rule) -> impl Iterator<Item = (&'static str, &'static str)> {
    let page = rule.page();
    let all = [
        ("With the configuration", page.config.as_ref()),
        ("Before", page.before.as_ref()),
        ("Bad", Some(&page.bad)),
        ("Good", Some(&page.good)),
    ];
    all.into_iter().filter_map(|(title, text)| Some((title, text?.as_str())))
}

pub(crate) fn text(rule: Rule) -> String {
    let page = rule.page();
    let indented = |text: &str| text.lines().map(|line| format!("    {line}\n")).collect::<String>();
    let examples: String = examples(rule).map(|(title, text)| format!("\n{title}:\n\n{}", indented(text))).collect();
    format!("{rule} ({})\n\n{}.\n\n{}{examples}", page.severity.name(), page.summary, page.explanation)
}

pub(super) fn markdown(rule: Rule) -> String {
    let language = if rule.page().bad.starts_with("resource ") { "hcl" } else { "yaml" };
    let examples: String =
        examples(rule).map(|(title, text)| format!("\n{title}:\n\n```{language}\n{text}```\n")).collect();
    format!("{}{examples}", rule.page().explanation)
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub(crate) enum RuleListing {
    /// One line a rule
    #[default]
    Human,
    /// For programs
    Json,
    /// Every rule in full
    Markdown,
}

pub(crate) fn list(listing: RuleListing, out: &mut dyn Write) -> io::Result<()> {
    let rules = || Rule::ALL.iter().map(|rule| (*rule, rule.page().severity.name(), &rule.page().summary));
    match listing {
        RuleListing::Human => {
            rules().try_for_each(|(rule, severity, summary)| writeln!(out, "{rule:30} {severity:8} {summary}"))
        }
        RuleListing::Json => {
            let rules: Vec<_> = rules()
                .map(|(rule, severity, summary)| json!({"name": rule.name(), "severity": severity, "summary": summary}))
                .collect();
            write_json(&json!({"version": 1, "rules": rules}), out)
        }
        RuleListing::Markdown => {
            writeln!(out, "# Rules\n\n<!-- Made from rules/ by `taintlint rules --format markdown`. -->\n")?;
            writeln!(
                out,
                "An `error` is refused by Kubernetes, a `warning` is accepted and will hurt, and `info` is advice.\n"
            )?;
            writeln!(out, "| Rule | Severity | Finds |\n|---|---|---|")?;
            rules().try_for_each(|(rule, severity, summary)| {
                writeln!(out, "| [`{rule}`](#{rule}) | {severity} | {summary} |")
            })?;
            rules().try_for_each(|(rule, ..)| write!(out, "\n## {rule}\n\n{}", markdown(rule)))
        }
    }
}
