//! The examples in `rules/`, and the faults that users have reported.

use serde_json::Value;

use crate::support::{NONE, Project, files_in, items, lint, list, read, repo, text};

pub fn page(rule: &str) -> Value {
    serde_yaml::from_str(&read(repo(&format!("rules/{rule}.yaml")))).unwrap()
}

#[test]
fn each_bad_example_gives_its_one_finding_and_each_good_one_none() {
    let listed = Project::new().run("rules --format json").json();
    assert_eq!(items(&listed["rules"]).len(), files_in("rules").len());
    for rule in items(&listed["rules"]).iter().map(|rule| text(&rule["name"])) {
        let page = page(rule);
        // The tests with a real Helm or Kustomize render these.
        if page["needs"] == "probe" || rule == "unapplied-patch" {
            continue;
        }
        let ending = if text(&page["bad"]).starts_with("resource ") { "tf" } else { "yaml" };
        let project = Project::new()
            .with(&format!("bad/a.{ending}"), text(&page["bad"]))
            .with(&format!("good/a.{ending}"), text(&page["good"]));
        project.write(".taintlint.yaml", page["config"].as_str().unwrap_or_default());
        project.write("old.yaml", page["before"].as_str().unwrap_or_default());
        let command = if page["needs"] == "diff" { "diff old.yaml" } else { "check" };
        let bad = project.run(&format!("{command} bad/a.{ending} --format json"));
        assert_eq!(bad.rules(), [rule]);
        assert_eq!(bad.json()["findings"][0]["severity"], page["severity"], "{rule}");
        assert_eq!(project.run(&format!("{command} good/a.{ending} --format json")).rules(), NONE, "{rule}");
        assert!(project.run(&format!("explain {rule}")).stdout.contains(text(&page["summary"])));
    }
}

#[test]
fn each_field_case_gives_one_finding_at_its_mark() {
    let mut seen = String::new();
    for file in files_in("fixtures/field-cases") {
        let (name, content) = (file.file_name().unwrap().to_str().unwrap(), read(&file));
        let marked: Vec<_> =
            content.lines().zip(1..).filter(|(line, _)| line.contains("# finding:")).map(|it| it.1).collect();
        assert_eq!(marked.is_empty(), name.starts_with("ok-"));
        let findings = taintlint::check(&content);
        assert_eq!(findings.iter().map(|it| it.line).collect::<Vec<u32>>(), marked, "{name}: {findings:#?}");
        seen.extend(findings.iter().map(|it| format!("{name}\n  {} {}: {}\n", it.severity, it.rule, it.message)));
    }
    insta::assert_snapshot!(seen);
}

#[test]
fn a_key_in_each_branch_of_a_template_is_not_repeated() {
    let values = |between: &str| format!("# %{{ if a }}\ntolerations: {0}\n{between}\ntolerations: {0}\n", list("a"));
    assert_eq!(lint(&values("# %{ else }")), NONE);
    assert_eq!(lint(&values("# {{ if b }}{{ else }}{{ end }}")), ["4 repeated-key"]);
}

#[test]
fn the_critical_pod_annotation_is_only_advice_beside_a_priority_class() {
    let code = |spec: &str| {
        let annotated = "annotations: {scheduler.alpha.kubernetes.io/critical-pod: \"\"}, labels:";
        let text = crate::support::workload("Deployment", "a", spec).replace("labels:", annotated);
        let output = Project::new().with("a.yaml", text).check("");
        assert_eq!(output.rules(), ["legacy-taint"]);
        output.code
    };
    assert_eq!([code(""), code("priorityClassName: system-node-critical")], [1, 0]);
}
