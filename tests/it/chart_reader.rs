//! Holds the reader of templates to `helm template`. `TAINTLINT_CHARTS` names another folder of charts to try.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, items, read, repo, text};

const KUBE_VERSION: &str = "1.33.0";

/// Values that give each list and selector of `defaults` a content of its own, and perhaps turn each switch on.
fn marked(defaults: &Value, path: &str, turns_on: bool) -> Option<Value> {
    let member = |(key, value): (&String, &Value)| {
        let path: String = format!("{path}{key}").chars().filter(char::is_ascii_alphanumeric).take(50).collect();
        let new = match (key.as_str(), value) {
            ("tolerations", Value::Array(_)) => {
                json!([{"key": path, "operator": "Equal", "value": "yes", "effect": "NoSchedule"}])
            }
            ("nodeSelector", Value::Object(_)) => json!({path: "true"}),
            ("enabled", Value::Bool(false)) if turns_on && defaults.get("tolerations").is_some() => json!(true),
            _ => marked(value, &path, turns_on)?,
        };
        Some((key.clone(), new))
    };
    Some(defaults.as_object()?.iter().filter_map(member).collect::<serde_json::Map<_, _>>())
        .filter(|map| !map.is_empty())
        .map(Value::Object)
}

/// The placement of each workload that is a pod, or `None` if that is not fully known.
fn placements(inventory: &Value) -> BTreeMap<String, Option<Value>> {
    let pods =
        items(&inventory["workloads"]).iter().filter(|one| one["component"].is_null() && one["kind"] != "Values");
    let placement = |one: &Value| {
        let name = format!("{}/{}", text(&one["kind"]), one["name"].as_str().unwrap_or_default());
        (name, (one["fully_known"] == true).then(|| json!([one["tolerations"], one["selects"]])))
    };
    pods.map(placement).collect()
}

#[derive(Debug, Default)]
struct Tally {
    renderings: usize,
    agreeing: usize,
    unknown: Vec<String>,
    differing: Vec<String>,
}

fn compare(chart: &Path, values: &Value, tally: &mut Tally) {
    let project = Project::new().with("values.json", values.to_string());
    let mut helm = Command::new("helm");
    helm.args(["template", "r", "--skip-schema-validation", "--kube-version", KUBE_VERSION, "--values"]);
    let rendered = helm.arg(project.path("values.json")).arg(chart).output().unwrap();
    if !rendered.status.success() {
        return;
    }
    for file in
        walkdir::WalkDir::new(chart).follow_links(true).into_iter().flatten().filter(|entry| entry.path().is_file())
    {
        let path = file.path().strip_prefix(chart).unwrap();
        let is_sample = |name: &std::ffi::OsStr| ["test", "tests", "ci", "examples"].iter().any(|own| name == *own);
        if !path.iter().take_while(|name| *name != "templates").any(is_sample) {
            project.write(&format!("chart/{}", path.display()), std::fs::read(file.path()).unwrap());
        }
    }
    project.write(
        ".taintlint.yaml",
        format!("kube-version: '{KUBE_VERSION}'\ncharts: [{{path: chart, name: r, values: [values.json]}}]"),
    );
    let real = placements(&Project::new().pipe("inventory - --format json", rendered.stdout).json());
    let mut ours = placements(&project.inventory(""));
    let refused = project.check("--select invalid-yaml").places();
    tally.differing.extend(refused.iter().map(|place| format!("{}: {place}", chart.display())));
    // A name may hold a checksum or a random word.
    let (unnamed, name) = (
        ours.keys().filter(|name| name.contains("$(")).cloned().collect::<Vec<_>>(),
        chart.file_name().unwrap().display(),
    );
    tally.renderings += 1;
    for (workload, placement) in real {
        let is_alike = |own: &&String| workload.starts_with(own.split("$(").next().unwrap()) && ours.contains_key(*own);
        let key =
            if ours.contains_key(&workload) { &workload } else { unnamed.iter().find(is_alike).unwrap_or(&workload) };
        match ours.remove(key) {
            Some(own) if own == placement => tally.agreeing += 1,
            Some(Some(own)) => tally.differing.push(format!("{name} {workload}: {own}, not {}", json!(placement))),
            _ => tally.unknown.push(format!("{name} {workload}")),
        }
    }
    let extra = ours.into_iter().filter(|(_, placement)| placement.is_some());
    tally.differing.extend(extra.map(|(workload, _)| format!("{name} {workload}: Helm does not make it")));
}

#[test]
#[ignore = "needs helm"]
fn the_reader_places_each_workload_as_helm_does() {
    let folder = std::env::var_os("TAINTLINT_CHARTS").map_or_else(|| repo("fixtures/chart"), PathBuf::from);
    let charts = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.join("values.yaml").is_file());
    let (mut tally, mut count) = (Tally::default(), 0);
    for chart in charts {
        let defaults: Value = serde_yaml::from_str(&read(chart.join("values.yaml"))).unwrap_or_default();
        let mut variants = [None, marked(&defaults, "", false), marked(&defaults, "", true)]
            .map(|values| values.unwrap_or(json!({})))
            .to_vec();
        variants.dedup();
        let before = tally.renderings;
        variants.iter().for_each(|values| compare(&chart, values, &mut tally));
        count += usize::from(tally.renderings > before);
    }
    println!("{count} charts: {tally:#?}");
    assert!(tally.differing.is_empty());
    assert!(tally.agreeing > 9 * tally.unknown.len());
}
