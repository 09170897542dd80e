//! The errors that the new side has, and the old one had not.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::pairing;
use super::side::Side;
use crate::config::{Needs, Settings, Severity};
use crate::extract::Object;
use crate::rules::Finding;
use crate::triage::{Identity, Tally, Triaged};

impl Side {
    /// What Kubernetes refuses, what cannot be read, and what its own configuration or `other` calls an error.
    pub(super) fn errors(&self, other: &Settings) -> Vec<Finding> {
        let is_error = |finding: &Finding, own: &Settings| {
            let is_raised =
                [own, other].iter().any(|settings| settings.severity(finding.rule) == Some(Severity::Error));
            finding.severity == Severity::Error || !finding.has_own_severity && is_raised
        };
        let mut findings = self.snapshot.judge(&self.selection).findings;
        findings.retain(|finding| is_error(finding, &self.snapshot.settings_of(&finding.place.source)));
        findings
    }
}

/// What an error of the old side is looked up by.
#[derive(PartialEq, Eq, Hash)]
enum Holder {
    /// An object of the new side, which the old one has become.
    Object(*const Object),
    /// A file that both sides have, for what is in no object with a name.
    File(PathBuf),
    /// Any file that only one side has: it may have moved.
    Moved,
}

/// Drops from the findings of `new` the errors that `old` had too.
pub(super) fn drop_old_errors(triaged: &mut Triaged, old: &Side, new: &Side) {
    if triaged.findings.iter().chain(&triaged.accepted).all(|finding| finding.rule.page().needs == Needs::Diff) {
        return;
    }
    let paths = |side: &Side| {
        side.snapshot.all_facts().map(|facts| side.path_of(&facts.source).to_owned()).collect::<HashSet<_>>()
    };
    let in_both = &paths(old) & &paths(new);
    let mut successors = HashMap::default();
    let pairs =
        [pairing::pair(&old.objects(), &new.objects()), pairing::pair(&old.written_objects(), &new.written_objects())];
    for (before, after) in pairs.into_iter().flatten() {
        successors.extend([before, after].map(|one| (Arc::as_ptr(one.object), Arc::as_ptr(after.object))));
    }
    let holder = |side: &Side, error: &Finding| {
        let path = side.path_of(&error.place.source);
        match error.object.as_ref().and_then(|object| successors.get(&Arc::as_ptr(object))) {
            Some(successor) => Holder::Object(*successor),
            None if in_both.contains(path) || error.resource().is_some_and(|resource| resource.name.is_some()) => {
                Holder::File(path.to_owned())
            }
            None => Holder::Moved,
        }
    };
    let identity = |holder: &Holder, error: &Finding| match holder {
        Holder::Object(_) => Identity::within_object(error),
        Holder::File(_) | Holder::Moved => Identity::of(error),
    };
    let mut had: HashMap<Holder, Tally> = HashMap::default();
    let before = old.snapshot.triage(old.errors(&new.setup.settings), &old.selection, None);
    for error in before.findings.iter().chain(&before.accepted) {
        let holder = holder(old, error);
        let identity = identity(&holder, error);
        had.entry(holder).or_default().add(identity, 1);
    }
    // An old error that the baseline accepts must not excuse a second one.
    for findings in [&mut triaged.accepted, &mut triaged.findings] {
        findings.retain(|finding| {
            let holder = holder(new, finding);
            !had.get_mut(&holder).is_some_and(|had| had.take(&identity(&holder, finding)))
        });
    }
}
