//! An offline linter for Kubernetes taints and tolerations.
//!
//! The product is the `taintlint` command, and its JSON output is the interface for most programs. The library
//! offers one function besides: [`check`] lints a text with the default settings.
//!
//! ```
//! let findings = taintlint::check("
//! apiVersion: v1
//! kind: Pod
//! metadata: {name: api}
//! spec:
//!   tolerations:
//!     - {key: dedicated, operator: Exists, effect: NoExecut}
//! ");
//! assert_eq!(findings.len(), 1);
//! assert_eq!((findings[0].rule, findings[0].severity), ("invalid-effect", "error"));
//! assert_eq!((findings[0].line, findings[0].column), (7, 50));
//! ```

/// A file of `rules/`, as the JSON that `build.rs` has made of it.
macro_rules! embedded {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name, ".json"))
    };
}

mod build;
mod cli;
mod clusters;
mod commands;
mod config;
mod extract;
#[cfg(test)]
mod fuzz;
mod ide;
mod kube;
mod lsp;
mod report;
mod rules;
mod source;
mod syntax;
mod triage;
mod workspace;

/// One fault in a text. The fields are those of the same names in the JSON output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The name of the rule, such as `invalid-effect`.
    pub rule: &'static str,
    /// `error`, `warning` or `info`.
    pub severity: &'static str,
    /// The object, the fault and its consequence.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The line where it starts, from 1.
    pub line: u32,
    /// The column where it starts, in characters, from 1.
    pub column: u32,
}

/// Lints YAML or JSON as `taintlint check -` does where there is no configuration. It reads no file.
///
/// The findings are in the order of their positions. Text that cannot be parsed gives a finding too.
pub fn check(text: &str) -> Vec<Finding> {
    let public = |finding: rules::Finding| {
        let start = finding.place.region().start;
        Finding {
            rule: finding.rule.name(),
            severity: finding.severity.name(),
            message: finding.message,
            help: finding.help,
            line: start.line,
            column: start.column,
        }
    };
    commands::check::check_text(text).into_iter().map(public).collect()
}

/// Runs the `taintlint` command with the arguments of this process, and returns its exit code.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
