//! What was read, skipped and not understood among the selected files.

use std::sync::Arc;

use foldhash::HashSet;

use super::file::{LoadedFile, Status};
use super::{Outcome, PathSelection, Skipped, Snapshot, reading};
use crate::build::Note;
use crate::clusters::{Clusters, WorkloadRef};
use crate::extract::{MAX_COMPONENTS, mentions_lists};
use crate::kube::Str;
use crate::source::{Arrival, Failure, Span, from_here, shown, slashed};
use crate::syntax::spelling;

impl Snapshot {
    /// An outcome with no findings.
    pub(crate) fn summary(&self, selection: &PathSelection) -> Outcome {
        let mut outcome = Outcome::default();
        for loaded in self.files().filter(|loaded| selection.has(&loaded.file.path)) {
            self.count(loaded, selection, &mut outcome);
        }
        // What cannot be read there would make the paths pass.
        for loaded in self.files().filter(|loaded| selection.is_other(&loaded.file.path)) {
            match (&loaded.status, &loaded.facts) {
                (Status::Failed(failure), _) => outcome.failures.push(failure.clone()),
                (_, Some(facts)) if reading::failures(facts, false).next().is_some() => {
                    outcome.unread.extend(reading::unread(facts, false))
                }
                _ => {}
            }
        }
        for (path, place) in self.absent() {
            let path = slashed(&from_here(path));
            outcome.notes.push(format!("{place}: {path} of `with:` is absent, so nothing was judged against it"));
        }
        let mut renderings = HashSet::default();
        for note in self.notes() {
            match note {
                Note::Unknown(place, reason)
                    if selection.has(place.source.path()) || selection.is_other(place.source.path()) =>
                {
                    let list =
                        if mentions_lists(place.source.text()) { &mut outcome.unread } else { &mut outcome.passed };
                    list.push(Skipped { path: place.source.file().name(), reason: reason.clone() });
                }
                Note::Unknown(..) => {}
                Note::Limit(path, limit) => {
                    outcome
                        .notes
                        .push(format!("{}: what is past the limit of {limit} was not checked", slashed(shown(path))));
                }
                Note::Rendered(what) => outcome.summary.rendered += usize::from(renderings.insert(what)),
                Note::Remark(remark) => outcome.notes.push(remark.clone()),
                Note::Failed(failure) => outcome.failures.push(failure.clone()),
            }
        }
        outcome.failures.extend(self.unknown_cluster_name(selection));
        if outcome.summary.files + outcome.summary.skipped() + outcome.summary.excluded == 0
            && outcome.failures.is_empty()
        {
            outcome.notes.push("found no manifests, taints or tolerations to check".into());
        }
        outcome.sorted()
    }

    fn count(
        &self,
        LoadedFile { file, status, facts, .. }: &LoadedFile,
        selection: &PathSelection,
        outcome: &mut Outcome,
    ) {
        let (documents, definitions) = match status {
            Status::Read { documents, definitions } => (*documents, *definitions),
            Status::Unevaluated(language) => {
                let reason = format!("{language} is not evaluated, and it mentions taints or tolerations");
                return outcome.unread.push(Skipped { path: file.name(), reason });
            }
            Status::Unparsed(reason) => {
                return outcome.unread.push(Skipped { path: file.name(), reason: reason.clone() });
            }
            Status::Foreign => return,
            Status::Excluded => return outcome.summary.excluded += 1,
            Status::Dangling => {
                outcome.summary.dangling += 1;
                return outcome.notes.push(format!("{}: skipped, since the link leads nowhere", file.name()));
            }
            Status::Failed(failure) => return outcome.failures.push(failure.clone()),
        };
        if let Some(facts) = facts {
            let is_named = selection.names(&file.path);
            if let Some(skipped) = reading::skipped(facts, is_named) {
                outcome.summary.foreign += 1;
                outcome.log.extend(selection.verbose.then(|| format!("{}: skipped, {}", skipped.path, skipped.reason)));
                outcome.passed.push(skipped);
                let has_more = documents > facts.unread.len() || facts.relevant_unread(is_named).next().is_some();
                if !has_more && facts.objects.is_empty() && facts.plan.is_none() {
                    return;
                }
            }
            let is_filled_in = || self.is_filled_in(&facts.source.at(Span::new(0, facts.source.text().len())));
            outcome.unread.extend(reading::unread(facts, is_named).filter(|_| !is_filled_in()));
            if facts.objects.iter().any(|object| object.has_too_many_components) {
                let limit = format!("it is past the limit of {MAX_COMPONENTS} blocks that place pods in a document");
                outcome.notes.push(format!("{}: not placed, since {limit}", file.name()));
            }
        }
        outcome.summary.files += 1;
        outcome.summary.documents += documents;
        outcome.summary.definitions += definitions;
        outcome.log.extend(selection.verbose.then(|| format!("{}: checked, documents: {documents}", file.name())));
        if documents + definitions == 0 && facts.as_ref().is_none_or(|facts| facts.unread.is_empty()) {
            match file.arrival {
                Arrival::Piped => outcome.failures.push(Failure(reading::EMPTY_PIPE.into())),
                Arrival::Named => outcome.notes.push(format!("{}: holds no documents", file.name())),
                _ => {}
            }
        }
    }

    /// A failure for each broken document that matters, for the commands that have no findings to say so with.
    pub(crate) fn broken(&self, selection: &PathSelection) -> Vec<Failure> {
        let selected = self.all_facts().filter(|facts| selection.has(facts.source.path()));
        selected.flat_map(|facts| reading::failures(facts, selection.names(facts.source.path()))).collect()
    }

    /// Set if `--cluster-name` names no cluster that a workload could go to.
    pub(crate) fn unknown_cluster_name(&self, selection: &PathSelection) -> Option<Failure> {
        let mut asked = HashSet::default();
        let with_name =
            self.applied().filter(|one| one.facts().settings.cluster_name.is_some() && one.is_selected(selection));
        let with_workloads =
            with_name.map(|one| one.facts()).filter(|facts| WorkloadRef::all_in(facts).next().is_some());
        with_workloads.filter(|facts| asked.insert(Arc::as_ptr(&facts.settings))).find_map(|facts| {
            let (name, setup) = (facts.settings.cluster_name.as_ref()?, self.setup_of(&facts.settings));
            let found = self
                .assigner()
                .clusters(&setup.givens)
                .into_iter()
                .flat_map(Clusters::clusters)
                .flat_map(|cluster| &cluster.name);
            let names: Vec<_> =
                setup.settings.clusters.iter().map(|entry| &entry.name).chain(found).map(Str::as_str).collect();
            if names.contains(&name.as_str()) || !self.assigner().called(name, &setup.givens).is_empty() {
                None
            } else if names.is_empty() {
                Some(Failure(format!("unknown cluster `{name}`: no cluster with a name is known here")))
            } else {
                Some(Failure(format!(
                    "{}; `taintlint inventory` lists the clusters",
                    spelling::unknown("cluster", name, &names)
                )))
            }
        })
    }
}
