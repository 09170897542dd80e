//! What a rule reports.

use std::borrow::Cow;
use std::sync::Arc;

use crate::config::{Rule, Severity};
use crate::kube::{Resource, Str, Toleration, TolerationSet};
use crate::source::Span;
use crate::syntax::yaml::edit::Edit;

/// A fix is data: one place applies it, for `--fix`, `--diff`, SARIF and the editor.
#[derive(Clone, Debug)]
pub(crate) struct Fix {
    pub title: String,
    /// A safe fix only corrects how something is written; an unsafe one guesses, or changes where pods run.
    pub is_safe: bool,
    pub edit: Edit,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub span: Span,
    /// The object, the fault and its consequence.
    pub message: String,
    /// A few words to put under `span`.
    pub label: Cow<'static, str>,
    pub help: Option<String>,
    /// Another place in the same file that is part of the fault.
    pub related: Option<(Span, &'static str)>,
    pub field: Option<String>,
    /// What tells it from the object's other findings of the rule. Baselines store it, so it must not change.
    pub subject: Str,
    pub fix: Option<Box<Fix>>,
    /// The tolerations that would end it.
    pub remedy: Vec<Toleration>,
    /// Its object's position in the manifest.
    pub object: Option<usize>,
    pub resource: Option<Arc<Resource>>,
    /// The object that Helm or Kustomize made of the text at `span`, if the fault was found there.
    pub rendered: Option<Arc<Resource>>,
    pub template: Option<Arc<str>>,
}

impl Finding {
    pub(crate) fn new(rule: Rule, span: Span, message: String) -> Self {
        Self {
            rule,
            severity: rule.page().severity,
            span,
            message,
            label: "".into(),
            help: None,
            related: None,
            field: None,
            subject: Str::default(),
            fix: None,
            remedy: Vec::new(),
            object: None,
            resource: None,
            rendered: None,
            template: None,
        }
    }

    /// Whether it would be gone if the workload had `tolerations`.
    pub(crate) fn is_ended_by(&self, tolerations: &TolerationSet) -> bool {
        !self.remedy.is_empty() && self.remedy.iter().all(|wanted| tolerations.includes(wanted))
    }

    pub(crate) fn label(self, label: impl Into<Cow<'static, str>>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn related(self, span: Option<Span>, label: &'static str) -> Self {
        Self { related: span.map(|span| (span, label)), ..self }
    }

    pub(crate) fn field(self, path: impl Into<String>) -> Self {
        Self { field: Some(path.into()), ..self }
    }

    pub(crate) fn subject(self, subject: impl Into<Str>) -> Self {
        Self { subject: subject.into(), ..self }
    }

    pub(crate) fn at_most(self, severity: Severity) -> Self {
        Self { severity: self.severity.min(severity), ..self }
    }

    pub(crate) fn remedy(self, remedy: Vec<Toleration>) -> Self {
        Self { remedy, ..self }
    }

    pub(crate) fn fix(self, is_safe: bool, title: impl Into<String>, edit: Option<Edit>) -> Self {
        Self { fix: edit.map(|edit| Box::new(Fix { title: title.into(), is_safe, edit })), ..self }
    }
}
