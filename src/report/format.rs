//! The formats for findings.

use std::io::{self, Write};

use super::{Screen, concise, github, gitlab, html, human, json, junit, markdown, moves, sarif};
use crate::commands::ClusterWorkloads;
use crate::workspace::Outcome;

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
    /// Short enough for a comment on a pull request
    Markdown,
    /// One page that works offline
    Html,
}

/// Only the page shows the `stages`.
pub(crate) fn write(
    format: Format,
    outcome: &Outcome,
    stages: &[ClusterWorkloads],
    screen: Screen,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Human => human::write(outcome, screen, out).and_then(|()| moves::write(outcome, screen, out)),
        Format::Concise => concise::write(outcome, screen, out),
        Format::Json => json::write(outcome, out),
        Format::Sarif => sarif::write(outcome, out),
        Format::Github => github::write(outcome, out),
        Format::Gitlab => gitlab::write(outcome, out),
        Format::Junit => junit::write(outcome, out),
        Format::Markdown => markdown::findings(outcome, out),
        Format::Html => html::write(stages, outcome, None, out),
    }
}

impl Format {
    /// What the user should know about `outcome` in this format.
    pub(crate) fn caveat(self, outcome: &Outcome) -> Option<String> {
        if self == Self::Sarif { sarif::overflow(outcome) } else { None }
    }
}
