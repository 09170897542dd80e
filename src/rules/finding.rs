//! What a rule reports.

use std::borrow::Cow;
use std::sync::Arc;

use crate::config::{Judges, Needs, Rule, Severity};
use crate::extract::{Facts, Object};
use crate::kube::{Resource, Str, Toleration};
use crate::source::{Location, Source, Span};
use crate::syntax::yaml::edit::{Change, Edit};

/// The remedy for an assumption that no setting is about.
pub(crate) const IGNORE_IT: &str = "add an ignore comment";

/// How far a fix can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Safety {
    /// It guesses, or changes where pods run.
    Unsafe,
    /// It only corrects how something is written.
    Safe,
}

/// A fix is data: the rule says what is to change, and [`Finding::edit`] how.
#[derive(Clone, Debug)]
pub(crate) struct Fix {
    pub title: String,
    pub safety: Safety,
    pub change: Change,
}

impl Fix {
    /// There is no fix where there is no `change` that is sure to be right.
    pub(super) fn new(safety: Safety, title: impl Into<String>, change: Option<Change>) -> Option<Self> {
        change.map(|change| Self { title: title.into(), safety, change })
    }

    pub(super) fn safe_edit(title: impl Into<String>, change: Option<Change>) -> Option<Self> {
        Self::new(Safety::Safe, title, change)
    }

    pub(super) fn unsafe_edit(title: impl Into<String>, change: Option<Change>) -> Option<Self> {
        Self::new(Safety::Unsafe, title, change)
    }
}

/// Another place that is part of a fault, in any file.
#[derive(Clone, Debug)]
pub(crate) struct Related {
    pub place: Location,
    pub label: &'static str,
}

/// The tolerations that would end a finding.
#[derive(Clone, Debug)]
pub(crate) struct Remedy {
    /// The path of the list that they would go in.
    pub list: String,
    pub tolerations: Vec<Toleration>,
}

/// Where in the output of a build a fault was found.
#[derive(Clone, Debug)]
pub(crate) struct Sighting {
    pub output: Arc<Facts>,
    pub object: Option<Arc<Object>>,
    /// What its fix would replace there, if that is a copy of what the fix replaces in the file.
    pub copy: Option<Location>,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    /// The user chose `severity` for this very finding, so the level of its rule does not change it.
    pub has_own_severity: bool,
    pub judges: Judges,
    pub place: Location,
    /// The object, the fault and its consequence.
    pub message: String,
    /// A few words to put under `place`.
    pub label: Cow<'static, str>,
    pub help: Option<String>,
    /// What it takes for granted, as sentences.
    pub assumes: Vec<String>,
    /// What it adds to the message of a finding that speaks for it.
    pub brief: String,
    /// The findings that it speaks for, which a baseline lists each by itself.
    pub joined: Vec<Finding>,
    pub related: Vec<Related>,
    /// The discovered cluster whose pool it concerns, where that is sure.
    pub cluster: Option<Str>,
    pub field: Option<String>,
    /// What tells it from the object's other findings of the rule. Baselines store it, so it must not change.
    pub culprit: Str,
    pub fix: Option<Box<Fix>>,
    pub remedy: Option<Box<Remedy>>,
    /// The object that is written at `place`.
    pub object: Option<Arc<Object>>,
    /// Set if it was moved to `place` from the output of a build.
    pub sighting: Option<Sighting>,
    /// The kustomizations of the overlays that have it.
    pub overlays: Vec<Source>,
    /// Helm's `# Source:` path.
    pub template: Option<Arc<str>>,
}

impl Finding {
    pub(super) fn new(rule: Rule, place: Location, message: String) -> Self {
        Self {
            rule,
            severity: rule.page().severity,
            has_own_severity: false,
            judges: rule.page().judges,
            place,
            message,
            label: "".into(),
            help: None,
            assumes: Vec::new(),
            brief: String::new(),
            joined: Vec::new(),
            related: Vec::new(),
            cluster: None,
            field: None,
            culprit: Str::default(),
            fix: None,
            remedy: None,
            object: None,
            sighting: None,
            overlays: Vec::new(),
            template: None,
        }
    }

    /// The object that reaches the cluster: the rendered one, or else the one that is written.
    pub(crate) fn final_object(&self) -> Option<&Arc<Object>> {
        self.sighting.as_ref().and_then(|sighting| sighting.object.as_ref()).or(self.object.as_ref())
    }

    pub(crate) fn resource(&self) -> Option<&Resource> {
        self.final_object()?.resource.as_ref()
    }

    /// Whether another selector or more tolerations could end it.
    pub(crate) fn is_about_placement(&self) -> bool {
        self.judges == Judges::Outcome || self.remedy.is_some() || self.rule.page().needs == Needs::Cluster
    }

    /// Its fix as an edit of its file; `None` if it has none, or the layout of the text allows none that is sure.
    pub(crate) fn edit(&self) -> Option<(&Fix, Edit)> {
        let fix = self.fix.as_deref()?;
        Some((fix, fix.change.edit(self.place.source.text())?))
    }

    /// `remedy` is for the user who knows better.
    pub(crate) fn assuming(mut self, sentence: String, remedy: &str) -> Self {
        if !self.assumes.contains(&sentence) {
            self.assumes.push(sentence);
            let (help, line) = (self.help.get_or_insert_default(), format!("if the assumption is wrong, {remedy}"));
            if !help.contains(&line) {
                *help = [help.as_str(), &line].join("\n").trim_start().to_owned();
            }
        }
        self
    }

    /// Its message, with what it assumes.
    pub(crate) fn statement(&self) -> String {
        let clauses: Vec<_> = self.assumes.iter().map(|sentence| sentence.trim_end_matches('.')).collect();
        if clauses.is_empty() {
            self.message.clone()
        } else {
            format!("{} [assumes: {}]", self.message, clauses.join("; "))
        }
    }

    /// Moves it within its file.
    pub(super) fn at(mut self, span: Span) -> Self {
        self.place.span = span;
        self
    }

    pub(crate) fn label(self, label: impl Into<Cow<'static, str>>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds a place in its own file, if there is one.
    pub(super) fn related(self, span: Option<Span>, label: &'static str) -> Self {
        match span.map(|span| self.place.source.at(span)) {
            Some(place) => self.related_at(place, label),
            None => self,
        }
    }

    pub(super) fn related_at(mut self, place: Location, label: &'static str) -> Self {
        self.related.push(Related { place, label });
        self
    }

    pub(super) fn field(self, path: impl Into<String>) -> Self {
        Self { field: Some(path.into()), ..self }
    }

    pub(super) fn culprit(self, culprit: impl Into<Str>) -> Self {
        Self { culprit: culprit.into(), ..self }
    }

    pub(super) fn at_most(self, severity: Severity) -> Self {
        Self { severity: self.severity.min(severity), ..self }
    }

    pub(super) fn remedy(self, list: impl Into<String>, tolerations: Vec<Toleration>) -> Self {
        Self { remedy: Some(Box::new(Remedy { list: list.into(), tolerations })), ..self }
    }

    pub(super) fn fix(self, fix: Option<Fix>) -> Self {
        Self { fix: fix.map(Box::new), ..self }
    }
}
