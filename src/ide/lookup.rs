//! What is written at a place in a file, as the builds of that file have it.

use foldhash::HashSet;

use crate::build::{Build, Environment, Fidelity, Output, Tool};
use crate::clusters::{Cluster, WorkloadRef};
use crate::commands::ClusterWorkloads;
use crate::extract::{Entry, Facts, List, Object, Role};
use crate::kube::{Taint, Toleration};
use crate::source::{Location, Source, Span};
use crate::workspace::{BuildOutput, PathSelection, Snapshot};

/// A toleration or a taint.
#[derive(Clone, Copy)]
pub(crate) struct Mention<'s> {
    /// The output that has it, or one that its file has a part in.
    from: Option<BuildOutput<'s>>,
    pub object: &'s Object,
    pub list: &'s List,
    pub entry: &'s Entry,
}

impl Mention<'_> {
    /// All of it in `source`, if any of it is written there.
    pub(crate) fn span_in(&self, source: &Source) -> Option<Span> {
        if self.object.source == *source {
            return Some(self.entry.whole.span);
        }
        let parts = self.entry.fields.iter().flat_map(|field| [field.name.span, field.value.span]);
        let places = parts.chain([self.entry.head()]).map(|span| self.object.source.at(span).origin());
        let spans: Vec<_> = places.filter(|place| place.source == *source).map(|place| place.span).collect();
        // A value may come from a variable far away.
        let (first, lines) = (spans.first()?, source.lines());
        let is_near = |span: &&Span| {
            lines.line_of(span.start).abs_diff(lines.line_of(first.start)) <= self.entry.fields.len() as u32
        };
        let near = spans.iter().filter(is_near);
        Some(Span { start: near.clone().map(|span| span.start).min()?, end: near.map(|span| span.end).max()? })
    }

    fn place(&self) -> Option<Location> {
        self.object.source.at(self.entry.head()).written()
    }

    fn toleration(&self) -> Option<Toleration> {
        self.entry.draft.toleration().filter(|_| self.list.dialect.role == Role::Tolerations)
    }

    fn taint(&self) -> Option<Taint> {
        self.entry.draft.taint().filter(|_| self.list.dialect.role != Role::Tolerations)
    }
}

fn mentions<'s>(facts: &'s Facts, from: Option<BuildOutput<'s>>) -> impl Iterator<Item = Mention<'s>> {
    facts
        .objects
        .iter()
        .flat_map(move |object| object.entries().map(move |(list, entry)| Mention { from, object, list, entry }))
}

/// Each place once, in order, and only those that can be opened.
fn distinct(places: impl Iterator<Item = Location>) -> Vec<Location> {
    let mut places: Vec<_> = places.filter(|place| place.source.file().is_written()).collect();
    places.sort_by_cached_key(|place| (place.source.path().to_owned(), place.span));
    places.dedup_by(|one, other| one.source.path() == other.source.path() && one.span.start == other.span.start);
    places
}

impl Snapshot {
    fn outputs_of(&self, source: &Source) -> Vec<BuildOutput<'_>> {
        let selection = PathSelection::within(source.path());
        self.outputs().filter(|one| one.is_selected(&selection)).collect()
    }

    /// The entry at `offset`, once for each build that has it; or as it is written, if none does.
    pub(crate) fn mentions_at(&self, source: &Source, offset: usize) -> Vec<Mention<'_>> {
        let is_there =
            |mention: &Mention| mention.span_in(source).is_some_and(|span| span.contains(Span::new(offset, offset)));
        let outputs = self.outputs_of(source);
        let built: Vec<_> = outputs.iter().flat_map(|one| mentions(one.facts(), Some(*one))).filter(is_there).collect();
        let written = self.facts_at(source.path()).filter(|_| built.is_empty()).into_iter();
        written.flat_map(|facts| mentions(facts, outputs.first().copied())).filter(is_there).chain(built).collect()
    }

    /// Those that the builds of a file go to. One that has none yet goes where a manifest in its place would.
    pub(crate) fn clusters_of_file(&self, source: &Source) -> Vec<Cluster> {
        let (outputs, facts) = (self.outputs_of(source), self.facts_of(source));
        let (build, output) = (
            &Build::new(Tool::Plain, source.start(), Environment::of(source)),
            &Output::new(facts, Fidelity::Evaluated),
        );
        self.clusters_of(if outputs.is_empty() { vec![BuildOutput { build, output }] } else { outputs })
    }

    pub(crate) fn clusters_at(&self, mentions: &[Mention]) -> Vec<Cluster> {
        self.clusters_of(mentions.iter().filter_map(|mention| mention.from).collect())
    }

    fn clusters_of(&self, outputs: Vec<BuildOutput>) -> Vec<Cluster> {
        let mut seen = HashSet::default();
        let all = outputs.into_iter().flat_map(|one| self.assign(one)).flat_map(|choice| choice.clusters);
        all.filter(|cluster| cluster.has_nodes() && seen.insert(cluster.identity())).collect()
    }

    /// Where the taints stand that the tolerations among `mentions` match.
    pub(crate) fn matched_taints(&self, mentions: &[Mention]) -> Vec<Location> {
        let tolerations: Vec<_> = mentions.iter().filter_map(Mention::toleration).collect();
        let mut places = Vec::new();
        for pool in self.clusters_at(mentions).iter().flat_map(Cluster::declared) {
            let taints = pool.node.taints.iter().chain(&pool.node.startup_taints);
            let matched = taints.filter(|taint| tolerations.iter().any(|toleration| toleration.tolerates(taint)));
            places.extend(matched.map(|taint| pool.place_of(taint).origin()));
        }
        distinct(places.into_iter())
    }

    /// Where the workloads of its clusters tolerate the taint among `mentions`. A chart's default stands on its
    /// release.
    pub(crate) fn tolerating(&self, mentions: &[Mention]) -> Vec<Location> {
        let taints: Vec<_> = mentions.iter().filter_map(Mention::taint).collect();
        let clusters: HashSet<_> = self.clusters_at(mentions).iter().map(Cluster::identity).collect();
        let mut places = Vec::new();
        for one in self.applied() {
            let tolerates =
                |own: &Mention| own.toleration().is_some_and(|own| taints.iter().any(|taint| own.tolerates(taint)));
            let found: Vec<_> = self::mentions(one.facts(), Some(one)).filter(tolerates).collect();
            if !found.is_empty()
                && self.clusters_of(vec![one]).iter().any(|cluster| clusters.contains(&cluster.identity()))
            {
                let head = |own: &Mention| own.object.source.at(own.object.kind).origin();
                places.extend(found.iter().map(|own| own.place().unwrap_or_else(|| head(own))));
            }
        }
        distinct(places.into_iter())
    }

    /// The workloads that have their start, their list, an entry or a selector on the line of `offset`.
    pub(crate) fn workloads_at(&self, source: &Source, offset: usize) -> Vec<ClusterWorkloads<'_>> {
        let (lines, mentions) = (source.lines(), self.mentions_at(source, offset));
        let is_there = |workload_ref: &WorkloadRef| {
            let is_on_line = |span| {
                let place = workload_ref.object.source.at(span).origin();
                place.source == *source && lines.line_of(place.span.start) == lines.line_of(offset as u32)
            };
            let selectors = workload_ref.workload.selecting.iter().map(|(_, span)| *span);
            selectors.chain([workload_ref.head_span(), workload_ref.place().span]).any(is_on_line)
                || mentions
                    .iter()
                    .any(|mention| workload_ref.list().is_some_and(|list| std::ptr::eq(list, mention.list)))
        };
        let mut found = Vec::new();
        for one in self.outputs_of(source).into_iter().filter(|one| one.output.is_applied) {
            for workload_ref in one.workloads().filter(is_there) {
                let clusters = self.clusters_of(vec![one]).into_iter();
                found.extend(
                    clusters.map(|cluster| ClusterWorkloads::of_one(cluster, workload_ref, &one.facts().settings)),
                );
            }
        }
        found
    }
}
