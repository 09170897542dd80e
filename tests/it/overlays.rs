//! Overlays are judged as they are built, with no program.

use crate::support::{NONE, Project, flux_kustomization, gpu_pool, list, pool, stranded, text, workload};

fn tolerating_patch() -> String {
    format!(
        "patches: [{{target: {{name: train}}, patch: '[{{op: add, path: /spec/template/spec/tolerations, value: {}}}]'}}]",
        list("dedicated")
    )
}

fn overlays(dev: &str, prod: &str) -> Project {
    Project::new()
        .with("gpu.yaml", gpu_pool())
        .with("base/kustomization.yaml", "resources: [train.yaml]")
        .with("base/train.yaml", stranded())
        .with("dev/kustomization.yaml", format!("resources: [../base]\nnamePrefix: dev-\n{dev}"))
        .with("prod/kustomization.yaml", format!("resources: [../base]\nnamePrefix: prod-\n{prod}"))
        .in_git()
}

fn only_message(project: &Project, paths: &str) -> String {
    let output = project.check(paths);
    assert_eq!(output.places(), ["base/train.yaml:10 selects-untolerated"], "{paths}");
    text(&output.json()["findings"][0]["message"]).to_owned()
}

#[test]
fn a_fault_that_all_overlays_share_is_that_of_the_base() {
    let message = only_message(&overlays("", ""), "");
    assert!(message.starts_with("Deployment/train ") && !message.contains("overlay"), "{message}");
}

#[test]
fn any_other_names_its_overlay_whichever_file_is_asked_about() {
    let project = overlays(&tolerating_patch(), "");
    for paths in ["", "base/train.yaml", "prod", "gpu.yaml"] {
        let message = only_message(&project, paths);
        assert!(message.starts_with("Deployment/prod-train ") && message.ends_with("(in overlay prod)"), "{message}");
    }
    assert_eq!(project.check("dev").rules(), NONE);
}

#[test]
fn a_base_is_not_judged_as_it_is_written() {
    assert_eq!(overlays(&tolerating_patch(), &tolerating_patch()).check("").rules(), NONE);
}

#[test]
fn each_overlay_has_the_pools_that_it_patches() {
    let taint =
        "{op: add, path: /spec/template/spec/taints, value: [{key: dedicated, value: gpu, effect: NoSchedule}]}";
    let project = overlays("", &format!("patches: [{{target: {{kind: NodePool}}, patch: '[{taint}]'}}]"))
        .with("gpu.yaml", "")
        .with("base/gpu.yaml", pool("gpu", None))
        .with("base/kustomization.yaml", "resources: [train.yaml, gpu.yaml]");
    assert_eq!(project.pools(""), ["dev/dev-gpu", "prod/prod-gpu dedicated=gpu:NoSchedule"]);
    assert!(only_message(&project, "").ends_with("(in overlay prod)"));
}

#[test]
fn a_fault_in_a_variable_shows_when_only_its_file_is_named() {
    let substitution = "postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}";
    let project = Project::new()
        .with("cluster/apps.yaml", flux_kustomization("./apps", substitution))
        .with(
            "cluster/settings.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {EFFECT: NoSchedul}",
        )
        .with("apps/a.yaml", workload("Deployment", "a", "tolerations: [{key: a, effect: \"${EFFECT}\"}]"))
        .in_git();
    for paths in ["", "cluster/settings.yaml"] {
        assert_eq!(project.check(paths).places(), ["cluster/settings.yaml:4 invalid-effect"]);
    }
}

#[test]
fn the_fault_of_one_overlay_is_not_fixed_in_the_base() {
    let project = overlays(&tolerating_patch(), "");
    project.run("check --fix --unsafe-fixes");
    assert_eq!(project.read("base/train.yaml"), stranded());
}

#[test]
fn a_patch_cannot_append_to_a_list_that_is_not_there() {
    let append = "patches: [{target: {name: train}, patch: '[{op: add, path: /spec/template/spec/tolerations/-, value: {key: a}}]'}]";
    assert_eq!(overlays(&tolerating_patch(), append).check("").places(), ["prod/kustomization.yaml:3 unapplied-patch"]);
}

#[test]
fn what_a_replacement_writes_over_is_a_placeholder() {
    let replacement = "replacements: [{sourceValue: NoSchedule, targets: [{select: {name: train}, fieldPaths: [spec.template.spec.tolerations.0.effect]}]}]";
    let base = workload("Deployment", "train", "tolerations: [{key: a, effect: REPLACE_ME}]");
    assert_eq!(overlays(replacement, replacement).with("base/train.yaml", &base).check("").rules(), NONE);
    assert_eq!(overlays(replacement, "").with("base/train.yaml", &base).check("").rules(), ["invalid-effect"]);
}

#[test]
fn an_overlay_past_the_limit_of_patches_is_not_judged_and_says_so() {
    let patches = vec!["{target: {name: train}, patch: '[]'}"; 1001].join(", ");
    let output = overlays(&tolerating_patch(), &format!("patches: [{patches}]")).check("");
    assert!(output.rules().is_empty() && output.stderr.contains("the limit of 1000 patches"), "{output:?}");
}
