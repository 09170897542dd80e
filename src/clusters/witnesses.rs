//! What the files of a scope say of taints besides their pools: the keys in use, and what like workloads tolerate.

use std::collections::BTreeMap;
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use super::WorkloadRef;
use crate::extract::{Declared, Duty, Facts, Role, Slot};
use crate::kube::{Relation, Str, Taint, Toleration, keys};
use crate::source::Location;

#[derive(Debug, Default)]
pub(crate) struct Witnesses {
    keys: BTreeMap<Str, KeyUse>,
    /// The keys of taints, and those that several lists tolerate.
    vocabulary: Vec<Str>,
    /// By the sample or scope that they lie in.
    peers: HashMap<(PathBuf, Likeness), Vec<Peer>>,
    /// What admission policies add to any pod.
    pub granted: Vec<Toleration>,
    /// What the controller of Argo Workflows adds to the pods of any workflow, by its `workflowDefaults`.
    pub workflow_defaults: Vec<Toleration>,
    /// What Namespaces add to their pods.
    pub namespace_defaults: HashMap<Str, Vec<Toleration>>,
}

#[derive(Debug, Default)]
pub(crate) struct KeyUse {
    pub is_taint: bool,
    /// The taints that lists have with it, each with its place. `None` stands for one that is not fully known.
    pub taints: Vec<Option<(Taint, Location)>>,
    /// One of the places that have it.
    pub example: Option<Location>,
    /// Where each list that tolerates it starts.
    lists: HashSet<Location>,
    /// Those lists are not all in one file.
    is_in_several_files: bool,
}

/// What makes workloads comparable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Likeness {
    /// They select this label.
    Label(Str, Str),
    /// They are meant for every node.
    Agent,
}

#[derive(Debug)]
pub(crate) struct Peer {
    pub head: Location,
    pub tolerations: Vec<Toleration>,
}

impl Likeness {
    pub(crate) fn all_of(one: WorkloadRef) -> Vec<Self> {
        let pod = &one.workload.spec;
        if pod.is_daemon() && !pod.selector.is_aimed() {
            return Vec::from_iter((one.workload.duty != Some(Duty::DevicePlugin)).then_some(Self::Agent));
        }
        let only_term = pod.selector.terms.iter().filter(|terms| terms.len() == 1).flat_map(|terms| &terms[0].labels);
        let asked = pod
            .selector
            .labels
            .iter()
            .chain(only_term)
            .filter(|label| label.relation == Relation::In && label.values.len() == 1);
        let telling = asked.filter(|label| !keys::is_platform_label(&label.key) && !label.key.starts_with("topology."));
        telling.map(|label| Self::Label(label.key.clone(), label.values[0].clone())).collect()
    }
}

impl Witnesses {
    pub(crate) fn add_taint(&mut self, key: &Str, place: Option<Location>) {
        let known = self.keys.entry(key.clone()).or_default();
        known.example = place.filter(|_| !known.is_taint).or(known.example.take());
        known.is_taint = true;
    }

    /// Notes the keys of a file, or of the output of Terraform.
    pub(crate) fn add_keys(&mut self, facts: &Facts) {
        for object in &facts.objects {
            self.granted.extend_from_slice(&object.grants);
            for list in &object.lists {
                if list.path.ends_with("workflowDefaults.spec.tolerations") {
                    self.workflow_defaults.extend(list.widest());
                }
                let Some(start) = list.entries.first().map(|first| object.source.at(first.head()).origin()) else {
                    continue;
                };
                for (key, entry) in list.entries.iter().filter_map(|entry| Some((entry.draft.key.as_ref()?, entry))) {
                    let place =
                        || entry.field(Slot::Key).and_then(|field| object.source.at(field.value.span).written());
                    if list.dialect.role != Role::Tolerations {
                        self.add_taint(key, place());
                        let taints = &mut self.keys.entry(key.clone()).or_default().taints;
                        let own = entry.draft.taint().zip(object.source.at(entry.head()).written());
                        if !taints
                            .iter()
                            .any(|known| known.as_ref().map(|known| &known.0) == own.as_ref().map(|own| &own.0))
                            && taints.len() < 100
                        {
                            taints.push(own);
                        }
                    } else {
                        let known = self.keys.entry(key.clone()).or_default();
                        known.example = known.example.take().or_else(place);
                        known.lists.insert(start.clone());
                    }
                }
            }
        }
    }

    /// Notes the workloads and Namespaces of an output. `region` is the sample or scope that it lies in.
    pub(crate) fn add_output(&mut self, facts: &Facts, region: impl Fn() -> PathBuf) {
        for declared in facts.declared() {
            match declared {
                Declared::Namespace(name, namespace) if !namespace.defaults.is_empty() => {
                    self.namespace_defaults.entry(name.clone()).or_default().extend_from_slice(&namespace.defaults);
                }
                Declared::Node(pool) => pool.node.taints.iter().for_each(|taint| self.add_taint(&taint.key, None)),
                _ => {}
            }
        }
        for one in
            WorkloadRef::whole_in(facts).filter(|one| one.object.deploys.is_none() && !one.workload.has_open_selector)
        {
            for likeness in Likeness::all_of(one) {
                let peer = Peer { head: one.head(), tolerations: one.workload.widest_spec().tolerations.clone() };
                self.peers.entry((region(), likeness)).or_default().push(peer);
            }
        }
    }

    pub(crate) fn finished(mut self) -> Self {
        for known in self.keys.values_mut() {
            let mut files = known.lists.iter().map(|list| list.source.path().as_os_str());
            known.is_in_several_files = files.next().is_some_and(|first| files.any(|other| other != first));
        }
        let in_use = self.keys.iter().filter(|(_, known)| known.is_taint || known.lists.len() > 1);
        self.vocabulary = in_use.map(|(key, _)| key.clone()).collect();
        self
    }

    pub(crate) fn vocabulary(&self) -> impl Iterator<Item = (&Str, &KeyUse)> {
        self.vocabulary.iter().map(|key| (key, &self.keys[key]))
    }

    /// The taints with this key that are fully known, and where each is written.
    pub(crate) fn taints_with(&self, key: &str) -> impl Iterator<Item = &(Taint, Location)> + use<'_> {
        self.keys.get(key).into_iter().flat_map(|known| known.taints.iter().flatten())
    }

    /// The only taint with this key, and where it is written.
    pub(crate) fn only_taint(&self, key: &str) -> Option<&(Taint, Location)> {
        if let [only] = &self.keys.get(key)?.taints[..] { only.as_ref() } else { None }
    }

    /// Whether a taint has it, or lists in several files tolerate it.
    pub(crate) fn is_established(&self, key: &str) -> bool {
        self.keys.get(key).is_some_and(|known| known.is_taint || known.is_in_several_files)
    }

    /// Whether two like keys are both meant: each is that of a taint, or some list tolerates both.
    pub(crate) fn are_both_in_use(&self, one: &str, other: &str) -> bool {
        let both = self.keys.get(one).zip(self.keys.get(other));
        both.is_some_and(|(one, other)| one.is_taint && other.is_taint || !one.lists.is_disjoint(&other.lists))
    }

    pub(crate) fn peers(&self, region: PathBuf, likeness: Likeness) -> &[Peer] {
        self.peers.get(&(region, likeness)).map_or(&[], Vec::as_slice)
    }
}
