//! The findings of one text. The command line, the fixer and the editor all come through here.

use std::path::Path;

use super::suppress::{self, Suppression};
use super::{Diagnostic, Settings, Summary};
use crate::config::{Needs, Rendering, Rule, Trial};
use crate::extract::Manifest;
use crate::rules::{self, Context, Finding, invalid_yaml};
use crate::source::{Span, text};

#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    /// Absolute.
    pub path: &'a Path,
    pub text: &'a str,
    /// The user named or piped it; the walk did not just meet it.
    pub is_named: bool,
    /// It goes into something that is rendered and checked whole, so what it leaves out proves nothing.
    pub is_part: bool,
}

impl<'a> Source<'a> {
    pub(crate) fn named(path: &'a Path, text: &'a str) -> Self {
        Self { path, text, is_named: true, is_part: false }
    }
}

/// The findings of a text under the default settings.
pub(crate) fn check_text(text: &str) -> Vec<Diagnostic> {
    if text.len() as u64 > text::MAX_BYTES {
        let finding = invalid_yaml::unreadable(Span::default(), &text::ReadError::TooLarge.to_string(), true);
        return Diagnostic::all(vec![finding], "", "", false);
    }
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    Diagnostic::all(Settings::default().check(Source::named(Path::new(""), text), &[]).0, "", text, false)
}

impl Settings {
    pub(crate) fn context<'a>(&'a self, source: Source<'a>, manifest: &'a Manifest) -> Context<'a> {
        let mut cx = Context::new(source.text, manifest, &self.options, self.options.relative(source.path));
        (cx.is_named, cx.whole) = (source.is_named, self.cluster.clone());
        cx
    }

    /// What is left to report of a text's own findings and of those `traced` to it from rendered output.
    pub(crate) fn check(&self, source: Source, traced: &[Finding]) -> (Vec<Finding>, Summary) {
        let mut manifest = self.reader().read(source.text);
        let workloads = manifest.objects.iter_mut().filter_map(|object| object.workload.as_mut());
        workloads.for_each(|workload| workload.is_fragment |= source.is_part);
        let cx = self.context(source, &manifest);
        let mut findings = rules::check(&cx);
        super::render::merge(&mut findings, traced, source.is_part);
        let can_judge = |rule: Rule| {
            let has_objects = || !source.is_part && manifest.objects.iter().any(|object| object.resource.is_some());
            self.options.is_enabled(rule)
                && match rule.page().needs {
                    Needs::Nothing => true,
                    Needs::Objects => has_objects(),
                    Needs::Cluster => has_objects() && !cx.known().cluster.nodes.is_empty(),
                    Needs::Render => self.options.rendering > Rendering::Off,
                    Needs::Probe => self.options.rendering == Rendering::Probed,
                    Needs::Diff => false,
                }
        };
        let mut summary =
            Summary { documents: manifest.documents, definitions: manifest.definitions, ..Summary::default() };
        let findings = self.sift(source, &manifest, findings, Some(&can_judge), &mut summary);
        drop(cx);
        manifest.free();
        (findings, summary)
    }

    /// Drops the findings that are repeated, suppressed, ignored or in the baseline, and gives the rest their
    /// severity and order. With `can_judge`, adds one for each suppression of such a rule that hides nothing.
    pub(super) fn sift(
        &self,
        source: Source,
        manifest: &Manifest,
        mut findings: Vec<Finding>,
        can_judge: Option<&dyn Fn(Rule) -> bool>,
        summary: &mut Summary,
    ) -> Vec<Finding> {
        let mut suppressions = suppress::comments(source.text);
        suppressions.extend(suppress::annotations(manifest));
        summary.suppressed += self.silence(source, manifest, &mut suppressions, &mut findings);
        if let Some(can_judge) = can_judge.filter(|_| self.options.is_enabled(Rule::UnusedSuppression)) {
            let mut unused = suppressions.iter().filter_map(|it| it.unused(can_judge)).collect();
            self.silence(source, manifest, &mut suppressions, &mut unused);
            findings.append(&mut unused);
        }
        findings
            .sort_by(|one, other| (one.span, one.rule, &one.subject).cmp(&(other.span, other.rule, &other.subject)));
        findings.dedup_by(|one, other| (one.span, one.rule, &one.subject) == (other.span, other.rule, &other.subject));
        if let Some(baseline) = &self.baseline {
            summary.baselined += baseline.remove_known(source.path, &mut findings);
        }
        for finding in findings.iter_mut().filter(|finding| finding.rule != Rule::Policy) {
            finding.severity = self.options.severity(finding.rule).unwrap_or(finding.severity);
        }
        findings
    }

    /// Drops the findings that are switched off, suppressed or ignored, and counts the last two.
    pub(super) fn silence(
        &self,
        source: Source,
        manifest: &Manifest,
        suppressions: &mut [Suppression],
        findings: &mut Vec<Finding>,
    ) -> usize {
        findings.retain(|finding| self.options.is_enabled(finding.rule));
        let before = findings.len();
        suppress::apply(suppressions, findings);
        findings.retain(|finding| {
            let workload = finding.object.and_then(|at| manifest.objects[at].workload.as_ref());
            let labels = workload.map_or(&[][..], |workload| &workload.labels);
            let resource = finding.rendered.as_deref().or(finding.resource.as_deref());
            !self.options.ignores(finding.rule, Trial { path: self.options.relative(source.path), resource, labels })
        });
        before - findings.len()
    }
}
