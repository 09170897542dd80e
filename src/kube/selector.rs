//! How a pod chooses nodes: `nodeSelector` and required node affinity.

use super::{Answer, Node, Relation, Requirement, Str, keys};

/// A `NodeSelectorTerm`: all of it must hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Term {
    pub labels: Vec<Requirement>,
    /// `matchFields`, which only knows `metadata.name`.
    pub names: Vec<Requirement>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Selector {
    /// `nodeSelector`: all must hold.
    pub labels: Vec<Requirement>,
    /// Required node affinity: one term must hold.
    pub terms: Option<Vec<Term>>,
}

impl Selector {
    /// Whether one node passes all of it, and `more` too. An empty term, like an empty list of terms, matches no node.
    pub(crate) fn matches(&self, node: &Node, more: &[Requirement]) -> Answer {
        let plain = self.labels.iter().chain(more);
        let Some(terms) = &self.terms else { return node.meets(plain) };
        let has_name = |term: &&Term| term.names.iter().all(|requirement| requirement.allows(Some(&node.name)));
        let open = terms.iter().filter(|term| **term != Term::default()).filter(has_name);
        open.map(|term| node.meets(plain.clone().chain(&term.labels))).max().unwrap_or(Answer::No)
    }

    /// Whether every way to be selected goes through a label requirement that passes `test`.
    pub(crate) fn always(&self, test: impl Fn(&Requirement) -> bool) -> bool {
        self.labels.iter().any(&test) || self.every_term(|term| term.labels.iter().any(&test))
    }

    fn every_term(&self, test: impl Fn(&Term) -> bool) -> bool {
        self.terms.as_ref().is_some_and(|terms| !terms.is_empty() && terms.iter().all(test))
    }

    /// Whether it aims at some nodes: by name, or by a label other than the operating system or the architecture.
    pub(crate) fn is_aimed(&self) -> bool {
        let aims = |requirement: &Requirement| requirement.needs_label() && !keys::is_platform_label(&requirement.key);
        self.labels.iter().any(aims) || self.every_term(|term| term.labels.iter().chain(&term.names).any(aims))
    }

    /// Whether it asks for a label that the pool of `node` was given. A pod with `team: ml` is meant for the pool with that
    /// label, even if it also asks for a zone that the pool may not be in.
    pub(crate) fn names_pool_of(&self, node: &Node) -> bool {
        self.always(|wanted| {
            let value = node.labels.get(&wanted.key).filter(|_| !wanted.key.contains("kubernetes.io/"));
            wanted.needs_label() && wanted.allows(value.map(Str::as_str))
        })
    }

    /// The node names or host names that it is limited to, if it lists any.
    pub(crate) fn pinned_names(&self) -> Option<Vec<&str>> {
        let pins = |requirement: &&Requirement| {
            requirement.relation == Relation::In && matches!(requirement.key.as_str(), keys::HOSTNAME | "metadata.name")
        };
        let pinning: Vec<_> = match self.labels.iter().find(pins) {
            Some(requirement) => vec![requirement],
            None => {
                let terms = self.terms.as_ref()?.iter();
                terms.map(|term| term.labels.iter().chain(&term.names).find(pins)).collect::<Option<_>>()?
            }
        };
        Some(pinning.iter().flat_map(|requirement| &requirement.values).map(Str::as_str).collect())
    }

    /// Every requirement, on labels and on names.
    pub(crate) fn requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.labels.iter().chain(self.terms.iter().flatten().flat_map(|term| term.labels.iter().chain(&term.names)))
    }
}
