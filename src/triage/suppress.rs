//! Hides the findings that are switched off, ignored by the configuration, or named by a comment or an annotation.

use foldhash::HashSet;

use super::Sheet;
use crate::config::{Rule, Trial};
use crate::extract::{Cover, Facts, Suppression};
use crate::kube::Str;
use crate::rules::{self, Finding};
use crate::source::{Location, Source, command_start};

/// One rule that a suppression names; `None` for all.
type Claim = (Source, Cover, Option<Rule>);

pub(super) struct Suppressor {
    /// Those of the comments.
    claims: HashSet<Claim>,
    used: HashSet<Claim>,
    /// A fault that several renderings share counts once.
    hidden: HashSet<(Location, Rule, Str)>,
}

impl Suppressor {
    pub(super) fn new(sheets: &[Sheet]) -> Self {
        let mut claims = HashSet::default();
        for Sheet { facts, .. } in sheets {
            for comment in &facts.comments {
                claims.extend(comment.rules.iter().map(|rule| (facts.source.clone(), comment.cover, *rule)));
            }
        }
        Self { claims, used: HashSet::default(), hidden: HashSet::default() }
    }

    pub(super) fn hides(&mut self, finding: &Finding, sheet: &Sheet) -> bool {
        let all_facts = || [sheet.facts].into_iter().chain(finding.sighting.iter().map(|sighting| &*sighting.output));
        if !all_facts().all(|facts| facts.settings.is_enabled(finding.rule)) {
            return true;
        }
        let mut claims = self.comments_on(finding, sheet.facts);
        claims.extend(annotations_on(finding));
        let is_hidden = !claims.is_empty() || all_facts().any(|facts| is_ignored(finding, facts));
        self.used.extend(claims);
        if is_hidden {
            self.hidden.insert((finding.place.clone(), finding.rule, finding.culprit.clone()));
        }
        is_hidden
    }

    /// How many findings it has hidden, those of rules that are off aside.
    pub(super) fn count(&self) -> usize {
        self.hidden.len()
    }

    /// The findings about the suppressions of a file that have hidden nothing so far.
    pub(super) fn unused(&self, sheet: &Sheet) -> Vec<Finding> {
        let Some(evidence) = sheet.evidence else { return Vec::new() };
        let source = &sheet.facts.source;
        let is_used =
            |suppression: &Suppression, rule| self.used.contains(&(source.clone(), suppression.cover, Some(rule)));
        rules::check_suppressions(sheet.facts, evidence, is_used)
    }

    fn comments_on(&self, finding: &Finding, facts: &Facts) -> Vec<Claim> {
        if facts.comments.is_empty() {
            return Vec::new();
        }
        let Location { source, span } = &finding.place;
        let line = |at| Cover::Line(source.lines().line_of(at));
        let covers = [Cover::File, line(span.start), line(command_start(source.text(), span.start as usize) as u32)];
        let possible = covers.map(|cover| [Some(finding.rule), None].map(|rule| (source.clone(), cover, rule)));
        possible.into_iter().flatten().filter(|claim| self.claims.contains(claim)).collect()
    }
}

/// Those of the object that is written at the finding's place, and of the one that was rendered from it.
fn annotations_on(finding: &Finding) -> Vec<Claim> {
    let mut claims = Vec::new();
    for object in finding.object.iter().chain(finding.final_object()) {
        let Some(annotation) = &object.ignores else { continue };
        let matching = annotation.rules.iter().filter(|rule| rule.is_none_or(|rule| rule == finding.rule));
        claims.extend(matching.map(|rule| (object.source.clone(), annotation.cover, *rule)));
    }
    claims
}

/// Whether the configuration of `facts` ignores the finding, taken as one of that file.
fn is_ignored(finding: &Finding, facts: &Facts) -> bool {
    let trial = || Trial {
        path: facts.settings.relative(facts.source.path()),
        overlay: finding.final_object().and_then(|object| object.trial(&facts.settings).overlay),
        resource: finding.resource(),
        labels: finding.final_object().map_or(&[], |object| object.labels()),
    };
    // An overlay may have renamed it.
    let as_written =
        || Trial { resource: finding.object.as_ref().and_then(|object| object.resource.as_ref()), ..trial() };
    let is_in_overlay = finding.final_object().is_some_and(|object| object.overlay.is_some());
    facts.settings.ignores(finding.rule, trial) || is_in_overlay && facts.settings.ignores(finding.rule, as_written)
}
