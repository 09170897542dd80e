//! What holds for any repository, tried on generated ones with a base, overlays, pools and a release.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Project, helm_release, items, pool, text, tolerating};

const REPOSITORIES: u64 = 25;
const OVERLAYS: [&str; 2] = ["overlays/dev", "overlays/prod"];
const NAMES: [&str; 3] = ["api", "agent", "web"];

type Repository = BTreeMap<String, String>;

fn repositories() -> impl Iterator<Item = Repository> {
    let seed: u64 = std::env::var("TAINTLINT_SEED").map_or(1, |seed| seed.parse().unwrap());
    (0..REPOSITORIES).map(move |number| repository(&mut Rng::with_seed(seed * 1000 + number)))
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn toleration(rng: &mut Rng) -> Value {
    let key = pick(rng, &["dedicated", "dedicated", "dedicatde", "spot"]);
    json!({"key": key, "value": pick(rng, &["gpu", "db"]), "effect": pick(rng, &["NoSchedule", "NoSchedule", "NoSchedule", "NoSchedul"])})
}

fn tolerations(rng: &mut Rng) -> Value {
    (0..rng.usize(1..3)).map(|_| toleration(rng)).collect()
}

fn kind_of(name: &str) -> &str {
    if name == "agent" { "DaemonSet" } else { "Deployment" }
}

fn object(name: &str, pod: &Value) -> Value {
    json!({"apiVersion": "apps/v1", "kind": kind_of(name), "metadata": {"name": name}, "spec": {"template": {"spec": pod}}})
}

fn yaml(value: &Value) -> String {
    serde_yaml::to_string(value).unwrap()
}

fn patch(rng: &mut Rng, folder: &str, files: &mut Repository) -> Value {
    let (name, list) = (pick(rng, &NAMES), "/spec/template/spec/tolerations");
    let targets = [
        json!({"name": name}),
        json!({"kind": kind_of(name), "name": "a.*|web"}),
        json!({"labelSelector": format!("app={name}")}),
        json!({"labelSelector": format!("app in ({name}, other)")}),
        json!({"labelSelector": format!("app!={name},tier")}),
        json!({"kind": "Deployment", "labelSelector": "team=a"}),
    ];
    let (target, operations) = (pick(rng, &targets), |operation: Value| json!([operation]).to_string());
    match rng.usize(..5) {
        0 => {
            json!({"target": target, "patch": operations(json!({"op": "add", "path": format!("{list}/-"), "value": toleration(rng)}))})
        }
        1 => {
            json!({"target": target, "patch": operations(json!({"op": "replace", "path": format!("{list}/0/key"), "value": "other"}))})
        }
        2 => json!({"target": target, "patch": yaml(&object("any", &json!({"tolerations": tolerations(rng)})))}),
        3 => json!({"patch": yaml(&object(name, &json!({"nodeSelector": {"pool": pick(rng, &["gpu", "db"])}})))}),
        _ => {
            let file = format!("patch-{}.yaml", files.len());
            files.insert(format!("{folder}/{file}"), yaml(&object(name, &json!({"tolerations": tolerations(rng)}))));
            json!({"path": file})
        }
    }
}

fn repository(rng: &mut Rng) -> Repository {
    let mut files = Repository::new();
    for name in ["gpu", "db"] {
        files.insert(format!("pools/{name}.yaml"), pool(name, rng.bool().then_some(name)));
    }
    for name in NAMES {
        let selector = pick(rng, &[json!({}), json!({"pool": "gpu"})]);
        let pod = json!({"containers": [{"name": "a", "image": "a"}], "nodeSelector": selector, "tolerations": tolerations(rng)});
        let mut workload = object(name, &pod);
        workload["metadata"]["labels"] = json!({"app": name, "tier": "one"});
        workload["spec"]["selector"] = json!({"matchLabels": {"app": name}});
        files.insert(format!("base/{name}.yaml"), yaml(&workload));
    }
    let labels = pick(rng, &[json!([]), json!([{"pairs": {"team": "a"}}])]);
    files.insert(
        "base/kustomization.yaml".into(),
        yaml(&json!({"resources": NAMES.map(|name| format!("{name}.yaml")), "labels": labels})),
    );
    let component = json!({"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component", "patches": [patch(rng, "component", &mut files)]});
    files.insert("component/kustomization.yaml".into(), yaml(&component));
    for folder in OVERLAYS {
        let patches: Vec<_> = (0..rng.usize(..4)).map(|_| patch(rng, folder, &mut files)).collect();
        let (components, prefix) =
            (Vec::from_iter(rng.bool().then_some("../../component")), folder.replace("overlays/", "") + "-");
        let overlay =
            json!({"resources": ["../../base"], "namePrefix": prefix, "components": components, "patches": patches});
        files.insert(format!("{folder}/kustomization.yaml"), yaml(&overlay));
    }
    files.insert("logs/release.yaml".into(), helm_release("fluent-bit", "valuesFrom: [{kind: ConfigMap, name: more}]"));
    let data = json!({"values.yaml": yaml(&json!({"tolerations": tolerations(rng)}))});
    files.insert(
        "logs/settings.yaml".into(),
        yaml(&json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "more"}, "data": data})),
    );
    files
}

fn project(files: &Repository) -> Project {
    files.iter().fold(Project::new(), |project, (path, text)| project.with(path, text)).in_git()
}

fn findings(project: &Project, arguments: &str) -> Vec<Value> {
    items(&project.check(arguments).json()["findings"]).to_vec()
}

#[test]
fn an_unrelated_file_changes_nothing() {
    let unrelated = [
        (
            "flux/source.yaml",
            "{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: a}, spec: {url: 'https://example.invalid'}}",
        ),
        ("base/service.yaml", "{apiVersion: v1, kind: Service, metadata: {name: api}}"),
        ("other/kustomization.yaml", "resources: [map.yaml]"),
        ("other/map.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: more}, data: {a: b}}"),
        ("infra/main.tf", "resource \"aws_s3_bucket\" \"a\" {}"),
        ("ci/values.yaml", "replicas: 2"),
    ];
    for files in repositories() {
        let project = project(&files);
        let before = findings(&project, "");
        assert!(!before.is_empty());
        unrelated.iter().for_each(|(path, text)| project.write(path, text));
        assert_eq!(findings(&project, ""), before, "{files:#?}");
    }
}

#[test]
fn a_named_file_has_the_findings_that_the_whole_run_gives_it() {
    for files in repositories().take(10) {
        let project = project(&files);
        let all = findings(&project, "");
        for path in files.keys() {
            let in_file = |findings: &[Value]| -> Vec<_> {
                findings.iter().filter(|one| text(&one["path"]) == path).cloned().collect()
            };
            assert_eq!(in_file(&findings(&project, path)), in_file(&all), "{path} in {files:#?}");
        }
    }
}

#[test]
#[ignore = "needs kustomize"]
fn the_default_agrees_with_kustomize() {
    for files in repositories() {
        let project = project(&files);
        for overlay in OVERLAYS {
            let script = format!(
                "kustomize build {overlay} > .git/built && $0 inventory --format json --cluster pools - < .git/built"
            );
            let mut real = tolerating(&project.shell(&script).json());
            let mut ours = project.workloads(&format!("--cluster pools {overlay}/kustomization.yaml"));
            [&mut real, &mut ours].into_iter().for_each(|workloads| workloads.sort());
            assert_eq!((real.len(), &ours), (NAMES.len(), &real), "{overlay} in {files:#?}");
        }
        assert_eq!(findings(&project, ""), findings(&project, "--render"), "{files:#?}");
    }
}
