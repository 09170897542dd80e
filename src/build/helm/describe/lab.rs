//! Renders one chart again and again, and tells which pods come of it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use serde_json::{Value, json};

use crate::build::helm::Chart;
use crate::build::helm::probe::{MARKER, put};
use crate::build::helm::values::{SetStep, steps};
use crate::extract::{REQUIRED_AFFINITY, Shape, Workload};
use crate::source::lock;
use crate::syntax::yaml::{self, Yaml};

/// A value that no chart reads. An object that has it is a mere record of all the values.
const CANARY: &str = "taintlint-canary";

/// Values, by their paths.
pub(super) type Assignment = BTreeMap<String, Value>;

/// A workload of one rendering.
#[derive(Clone, Debug)]
pub(super) struct Pod {
    pub kind: String,
    pub name: String,
    pub is_operated: bool,
    /// The parts of its spec that say where it runs.
    pub placement: BTreeMap<String, Value>,
    /// Those that say what it is for.
    pub nature: BTreeMap<String, Value>,
}

impl Pod {
    pub(super) fn is_namesake(&self, other: &Self) -> bool {
        (&self.kind, &self.name) == (&other.kind, &other.name)
    }

    pub(super) fn tolerations(&self) -> &[Value] {
        self.placement.get("tolerations").and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }
}

impl PartialEq for Pod {
    fn eq(&self, other: &Self) -> bool {
        self.is_namesake(other) && self.placement == other.placement
    }
}

pub(super) struct Sample {
    pub pods: Vec<Pod>,
    /// The lines of the output that have a marker.
    pub marked: String,
}

pub(super) struct Lab<'a> {
    chart: &'a Chart,
    /// What the user gives so that the chart renders.
    base: Value,
    done: Mutex<HashMap<String, Option<Arc<Sample>>>>,
}

impl<'a> Lab<'a> {
    pub(super) fn new(chart: &'a Chart, base: Value) -> Self {
        Self { chart, base, done: Mutex::default() }
    }

    /// `None` if Helm fails.
    pub(super) fn render(&self, assignment: &Assignment) -> Option<Arc<Sample>> {
        let mut values = self.base.clone();
        put(&mut values, [CANARY].into_iter(), json!({}));
        for (path, value) in assignment {
            put(&mut values, path.split('.'), value.clone());
        }
        let (key, done) = (values.to_string(), || lock(&self.done));
        if let Some(known) = done().get(&key) {
            return known.clone();
        }
        let sample = self.chart.command.run(Some(&values)).ok().map(|text| Arc::new(self.read(text)));
        done().insert(key, sample.clone());
        sample
    }

    pub(super) fn read(&self, text: String) -> Sample {
        let is_record = |document: &&str| document.contains(CANARY) && !document.contains(" containers:");
        let lines = text.split("\n---").filter(|document| !is_record(document)).flat_map(str::lines);
        let marked = lines.filter(|line| line.contains(MARKER)).collect();
        let (output, mut pods) = (self.chart.read(text), Vec::new());
        let documents = yaml::split(output.source.text());
        for object in &output.objects {
            let workloads: Vec<_> = object
                .workloads
                .iter()
                .chain(&object.components)
                .filter(|own| !own.is_test && own.shape != Shape::Values)
                .collect();
            let start = output.source.text()[object.span.range()].as_ptr();
            let document = documents.iter().find(|document| document.text.as_bytes().as_ptr_range().contains(&start));
            let (Some(resource), Some(document), [workload]) = (&object.resource, document, &workloads[..]) else {
                continue;
            };
            let body = Yaml::of_document(document, &output.source).unwrap_or_default();
            if let Some((name, spec)) = resource.name.as_ref().zip(spec_of(workload, &body)) {
                let (placement, nature) = facts(workload, spec);
                pods.push(Pod {
                    kind: resource.kind.to_string(),
                    name: name.to_string(),
                    is_operated: workload.shape != Shape::Pod,
                    placement,
                    nature,
                });
            }
        }
        Sample { pods, marked }
    }
}

fn spec_of<'y>(workload: &Workload, body: &'y Yaml) -> Option<&'y Yaml> {
    steps(&workload.path)?.into_iter().try_fold(body, |node, step| match step {
        SetStep::Key(key) => node.get(&key),
        SetStep::Index(at) => node.items().get(at),
    })
}

fn facts(workload: &Workload, spec: &Yaml) -> (Assignment, Assignment) {
    let mut placement = Value::Null;
    for path in ["tolerations", "nodeSelector", REQUIRED_AFFINITY] {
        if let Some(value) = spec.at(path).filter(|value| value.children().next().is_some()) {
            put(&mut placement, path.split('.'), value.into());
        }
    }
    let mut nature = Assignment::new();
    nature.extend(workload.spec.host_network.then(|| ("hostNetwork".into(), true.into())));
    if workload.spec.is_daemon() {
        nature.extend(workload.duty.map(|duty| ("volumes".into(), json!([{"hostPath": {"path": duty.folder()}}]))));
        nature.extend(spec.text_at("priorityClassName").map(|class| ("priorityClassName".into(), class.into())));
    }
    (serde_json::from_value(placement).unwrap_or_default(), nature)
}

/// Those of `items` that fail a `test` by themselves. It takes few tests where most pass together.
pub(super) fn sift<T: Clone + Send + Sync>(items: &[T], test: &(impl Fn(&[T]) -> bool + Sync)) -> Vec<T> {
    if items.is_empty() || test(items) {
        return Vec::new();
    } else if items.len() == 1 {
        return items.to_vec();
    }
    let (first, second) = items.split_at(items.len() / 2);
    let (first, second) = rayon::join(|| sift(first, test), || sift(second, test));
    [first, second].concat()
}
