//! How `diff` pairs the objects of its two sides.

use crate::support::{NONE, Project, pod, workload};

const GPU: &str = "tolerations: [{key: gpu, operator: Exists}]";

fn diff(old: &[(&str, &str)], new: &[(&str, &str)]) -> Vec<String> {
    let project = Project::new();
    for (side, files) in [("old", old), ("new", new)] {
        for (path, spec) in files {
            project.write(&format!("{side}/{path}"), workload("Deployment", "web", spec));
        }
    }
    project.run("diff old new --format json").places()
}

#[test]
fn namesakes_are_paired_by_where_they_stand() {
    let old = [("envs/dev/web.yaml", ""), ("envs/prod/web.yaml", GPU)];
    assert_eq!(diff(&old, &[("envs/prod/web.yaml", "")]), ["new/envs/prod/web.yaml:2 lost-toleration"]);
    assert_eq!(diff(&old, &[("a/prod.yaml", ""), ("b/dev.yaml", "")]), ["new/a/prod.yaml:2 lost-toleration"]);
    // One environment goes and another comes: that is no move.
    assert_eq!(diff(&old, &[("envs/dev/web.yaml", ""), ("envs/test/web.yaml", "")]), NONE);
    assert_eq!(diff(&old, &[("envs/a/web.yaml", ""), old[0], old[1]]), NONE);
}

#[test]
fn an_error_is_old_only_in_the_object_that_had_it() {
    let bad = "tolerations: [{key: a, effect: Never}]";
    let old = [("dev.yaml", bad), ("prod.yaml", "")];
    assert_eq!(diff(&old, &[("prod.yaml", bad)]), ["new/prod.yaml:10 invalid-effect"]);
    assert_eq!(diff(&old, &[("apps/dev.yaml", bad), ("prod.yaml", "")]), NONE);
    let moved = Project::new().with("old/a.yaml", bad).with("new/b.yaml", bad);
    assert_eq!(moved.run("diff old new").code, 0);
}

#[test]
fn a_patch_is_no_workload() {
    let patch = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {template: {spec: {containers: [{name: app, resources: {}}]}}}";
    let project = Project::new()
        .with("old/web.yaml", workload("Deployment", "web", GPU))
        .with("new/a-patch.yaml", patch)
        .with("new/moved.yaml", workload("Deployment", "web", GPU))
        .with("nodes.yaml", "apiVersion: v1\nkind: Node\nmetadata: {name: a}");
    assert_eq!(project.run("diff old new --format json").rules(), NONE);
    assert_eq!(project.run("diff old/web.yaml new/a-patch.yaml --format json").rules(), NONE);
    for command in ["place", "evict --taint a:NoExecute"] {
        let output = project.run(&format!("{command} nodes.yaml new --format json"));
        assert_eq!(output.json()["workloads"].as_array().unwrap().len(), 1);
        assert!(output.stderr.contains("left out as patches"), "{output:?}");
    }
    project.write("new/moved.yaml", workload("Deployment", "web", ""));
    assert_eq!(project.run("diff old new --format json").places(), ["new/moved.yaml:2 lost-toleration"]);
}

#[test]
fn an_old_error_excuses_only_itself() {
    let (bad, hidden) = ("- {key: a, effect: Never}\n", "- {key: a, effect: Never} # taintlint: ignore[all]\n");
    let project = Project::new().with("old/a.yaml", pod(bad)).with("new/a.yaml", pod(bad));
    project.run("check new --write-baseline baseline.json");
    project.write("new/a.yaml", pod(&bad.repeat(2)));
    assert_eq!(project.run("diff old new --baseline baseline.json --format json").rules(), ["invalid-effect"]);
    project.write("new/a.yaml", pod(bad).replace("name: api", "name: api, namespace: default"));
    assert_eq!(project.run("diff old new").code, 0);
    let project = project.with("old/a.yaml", pod(hidden)).with("new/a.yaml", pod(&[bad, hidden].concat()));
    assert_eq!(project.run("diff old new --format json").places(), ["new/a.yaml:7 invalid-effect"]);
}

#[test]
fn what_the_configuration_calls_an_error_is_one() {
    let project =
        Project::new().with("old/a.yaml", pod("")).with("new/a.yaml", pod("- key: node-role.kubernetes.io/master"));
    assert_eq!(project.run("diff old new").code, 0);
    let project = project.with(".taintlint.yaml", "rules: {legacy-taint: error}");
    assert_eq!(project.run("diff old new --format json").rules(), ["legacy-taint"]);
}
