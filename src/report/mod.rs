//! One file an output format.

mod concise;
mod fingerprint;
mod github;
mod gitlab;
mod human;
mod json;
mod junit;
pub(crate) mod placement;
pub(crate) mod rule_pages;
mod sarif;
pub(crate) mod summary;
pub(crate) mod timeline;

use std::io::{self, Write};
use std::path::Path;

use crate::kube::Resource;
use crate::lint::{Diagnostic, Outcome, printable};
use crate::source;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// With the source lines and help
    #[default]
    Human,
    /// One line a finding
    Concise,
    /// For programs
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// GitHub workflow annotations
    Github,
    /// GitLab Code Quality
    Gitlab,
    /// JUnit XML
    Junit,
}

/// What the text is shown on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Screen {
    pub color: bool,
    pub is_terminal: bool,
}

impl Screen {
    /// `text` in the style of an SGR code, if there is colour.
    fn paint(self, code: &str, text: &str) -> String {
        if self.color { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }
}

pub(crate) fn write(format: Format, outcome: &Outcome, screen: Screen, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Human => human::write(outcome, screen, out),
        Format::Concise => concise::write(outcome, screen, out),
        Format::Json => json::write(outcome, out),
        Format::Sarif => sarif::write(outcome, out),
        Format::Github => github::write(outcome, out),
        Format::Gitlab => gitlab::write(outcome, out),
        Format::Junit => junit::write(outcome, out),
    }
}

/// Text on one line, with nothing in it that a terminal would obey.
pub(crate) fn inline(text: &str) -> String {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        text.to_owned()
    } else {
        text.chars().map(printable).collect()
    }
}

/// The same, but for its line breaks.
pub(crate) fn multiline(text: &str) -> String {
    text.split('\n').map(inline).collect::<Vec<_>>().join("\n")
}

/// The message with the template that it came from, for formats that have no field for that.
fn full_message(diagnostic: &Diagnostic) -> String {
    let finding = &diagnostic.finding;
    match finding.template.as_ref().filter(|template| !diagnostic.path.ends_with(&***template)) {
        Some(template) => format!("{} (template {template})", finding.message),
        None => finding.message.clone(),
    }
}

/// The message, then the help.
pub(crate) fn message_and_help(diagnostic: &Diagnostic) -> String {
    let help = diagnostic.finding.help.as_ref().map(|help| format!("\nhelp: {}", multiline(help)));
    inline(&full_message(diagnostic)) + &help.unwrap_or_default()
}

/// The path from the working folder, which is how a CI system finds the file in its checkout.
fn repository_path(diagnostic: &Diagnostic) -> String {
    source::slashed(&source::relative(
        &source::absolute(Path::new(&*diagnostic.path)),
        &source::absolute(Path::new("")),
    ))
}

/// `Kind/name`, after its namespace if it names one.
fn workload_name(resource: &Resource) -> String {
    inline(
        &resource
            .namespace
            .as_ref()
            .map_or_else(|| resource.to_string(), |namespace| format!("{namespace}/{resource}")),
    )
}

/// The JSON of `place` and `evict`.
#[derive(serde::Serialize)]
struct Workloads<W> {
    version: u32,
    workloads: W,
}

fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// A JSON array whose items are made as they are written.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: serde::Serialize>> serde::Serialize for Streamed<F> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}
