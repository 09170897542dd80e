//! An ignore comment or annotation that is faulty or hides nothing. A rule that had nothing to judge in this run proves
//! nothing by its silence.

use super::Finding;
use crate::config::{Needs, RenderMode, Rule};
use crate::extract::{Facts, Suppression};

/// What the rules had to go by in one file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Evidence {
    /// Kubernetes objects that reach a cluster.
    pub has_objects: bool,
    pub has_nodes: bool,
}

/// `is_used` says whether a suppression has hidden a finding of a rule.
pub(crate) fn check(facts: &Facts, evidence: Evidence, is_used: impl Fn(&Suppression, Rule) -> bool) -> Vec<Finding> {
    let settings = &facts.settings;
    let could_speak = |rule: Rule| {
        let had_input = match rule.page().needs {
            Needs::Nothing => true,
            Needs::Objects => evidence.has_objects,
            Needs::Cluster => evidence.has_objects && evidence.has_nodes,
            Needs::Render => settings.render_mode >= RenderMode::Plain,
            Needs::Probe => settings.render_mode == RenderMode::Probed,
            Needs::Diff => false,
        };
        had_input && settings.is_enabled(rule) && rule != Rule::UnusedSuppression
    };
    let judge = |suppression: &Suppression| {
        let named = suppression.rules.iter().flatten().copied();
        let idle: Vec<_> =
            named.filter(|rule| could_speak(*rule) && !is_used(suppression, *rule)).map(Rule::name).collect();
        let message = match &suppression.fault {
            Some(fault) => format!("this suppression hides nothing: {fault}"),
            None if idle.is_empty() || suppression.in_block => return None,
            None => format!("this suppression hides no finding of {}", idle.join(" or ")),
        };
        let finding = Finding::new(Rule::UnusedSuppression, facts.source.at(suppression.span), message);
        Some(
            finding
                .culprit(idle.join(","))
                .label("unused")
                .help("remove it, or put it on the line of the finding or the one above"),
        )
    };
    facts.suppressions().filter_map(judge).collect()
}
