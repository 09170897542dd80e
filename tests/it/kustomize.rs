//! `--render` with the real Kustomize.

use crate::rules::page;
use crate::support::{NONE, Project, finish, text, workload};

/// The tolerations are on line 4.
fn patch(kind: &str, name: &str, tolerations: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: {kind}\nmetadata: {{name: {name}}}\nspec: {{template: {{spec: {{tolerations: {tolerations}}}}}}}\n"
    )
}

fn overlay(kustomization: &str) -> Project {
    Project::new()
        .with("base/kustomization.yaml", "namePrefix: base-\nresources: [api.yaml]\n")
        .with("base/api.yaml", workload("Deployment", "api", "tolerations:\n  - {key: a, operator: Exists}"))
        .with("prod/kustomization.yaml", format!("namePrefix: prod-\nresources: [../base]\n{kustomization}"))
}

#[test]
#[ignore = "needs kustomize"]
fn a_fault_is_reported_once_in_the_patch_or_the_base() {
    let project = overlay("patches: [{path: patch.yaml}]").with("dev/kustomization.yaml", "resources: [../base]");
    project.write(
        "prod/patch.yaml",
        patch("Deployment", "api", "[{key: a, operator: Exists}, {key: b, effect: noexecute}]"),
    );
    let output = project.check("--render");
    assert_eq!(output.places(), ["prod/patch.yaml:4 invalid-effect"]);
    assert_eq!(output.json()["findings"][0]["resource"]["name"], "api");
    assert_eq!(project.check("--render --fix").rules(), NONE);

    project.write(
        "base/api.yaml",
        workload("Deployment", "api", "tolerations:\n  - {key: a, operator: Exists, value: b}"),
    );
    for paths in ["dev", "."] {
        assert_eq!(project.check(&format!("--render {paths}")).places(), ["base/api.yaml:11 exists-with-value"]);
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_patch_that_replaces_a_list() {
    let project = overlay(
        "patchesStrategicMerge: [one.yaml]\npatches:\n- {path: two.yaml, target: {kind: Deployment, name: 'a.*'}}",
    );
    project.write("prod/one.yaml", patch("Deployment", "api", "[{key: b}]"));
    project.write("prod/two.yaml", patch("Deployment", "any", "[{key: c}]"));
    assert_eq!(
        project.check("--render").places(),
        ["prod/one.yaml:4 replaced-tolerations", "prod/two.yaml:4 replaced-tolerations"]
    );
    project.write("prod/one.yaml", patch("Deployment", "api", "[{key: a, operator: Exists}, {key: b}]"));
    project.write("prod/two.yaml", "- {op: add, path: /spec/template/spec/tolerations/-, value: {key: c}}");
    assert_eq!(project.check("--render").rules(), NONE);
    // Only the rendered entry shows that this is wrong.
    project
        .write("prod/two.yaml", "\n- {op: add, path: /spec/template/spec/tolerations/1/tolerationSeconds, value: 5}");
    assert_eq!(project.check("--render").places(), ["prod/two.yaml:2 seconds-without-noexecute"]);
}

#[test]
#[ignore = "needs kustomize"]
fn a_base_is_judged_as_its_overlay_leaves_it() {
    let project = overlay("components: [../critical]").with("base/api.yaml", workload("DaemonSet", "api", ""));
    let component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n";
    project.write("critical/kustomization.yaml", format!("{component}patches: [{{path: patch.yaml}}]"));
    project.write("critical/patch.yaml", patch("DaemonSet", "api", "[{operator: Exists}]"));
    assert_eq!(project.check("--render").rules(), NONE);
    project.write("critical/patch.yaml", patch("DaemonSet", "api", "[{key: a}]"));
    assert_eq!(project.check("--render").places(), ["critical/patch.yaml:4 daemonset-missing-tolerations"]);
    project.write("prod/kustomization.yaml", "resources: [../base]");
    assert_eq!(project.check("--render prod").places(), ["base/api.yaml:2 daemonset-missing-tolerations"]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs kubectl"]
fn kubectl_stands_in_for_kustomize() {
    let path = std::env::var_os("PATH").unwrap();
    let kubectl = std::env::split_paths(&path).map(|folder| folder.join("kubectl")).find(|it| it.exists()).unwrap();
    let project = overlay("patches: [{path: patch.yaml}]").with("prod/patch.yaml", patch("Deployment", "api", "[]"));
    std::os::unix::fs::symlink(kubectl, project.path("kubectl")).unwrap();
    let output = finish(project.command("check --render --format json").env("PATH", project.path("")));
    assert_eq!(output.rules(), ["replaced-tolerations"]);
}

/// These are refused before Kustomize is looked for.
#[test]
fn what_would_be_fetched_is_refused() {
    for (base, cause) in [
        ("resources: ['https://example.invalid/a//b?ref=v1']", "is remote"),
        ("patches: [{path: 'https://example.invalid/a.yaml'}]", "is remote"),
        ("helmCharts: [{name: a}]", "--enable-helm"),
        ("configMapGenerator: [{name: a, files: ['key=https://example.invalid/a']}]", "is remote"),
        ("transformers: [plugin.yaml]", "is remote"),
        ("transformers: ['{kind: PatchTransformer, path: \"https://example.invalid/a\"}']", "is remote"),
        ("resources: [github.com/a/b]", "is remote"),
        ("resources: [../prod]", "`kustomize` is not on PATH"),
        ("", "`kustomize` is not on PATH"),
    ] {
        let project = overlay("").with("base/kustomization.yaml", format!("kind: Kustomization\n{base}"));
        project.write("base/plugin.yaml", "kind: PatchTransformer\npath: https://example.invalid/a");
        finish(project.command("check --render prod").env("PATH", "")).assert_failed(cause);
    }
}

#[test]
#[ignore = "needs kustomize"]
fn what_an_overlay_mends_or_spoils_counts_and_one_baseline_serves_both_ways() {
    let project = overlay("patches: [{path: patch.yaml}]");
    project
        .write("base/api.yaml", workload("Deployment", "api", "tolerations: [{key: node-role.kubernetes.io/master}]"));
    let both = "{key: node-role.kubernetes.io/master}, {key: node-role.kubernetes.io/control-plane}";
    project.write("prod/patch.yaml", patch("Deployment", "api", &format!("[{both}]")));
    assert_eq!(project.check("--render").rules(), NONE);
    // Kustomize does not obey this directive in a list of tolerations, but passes it on.
    project.write("prod/patch.yaml", patch("Deployment", "api", "[{$patch: replace}]"));
    assert_eq!(project.check("--render").rules(), ["unknown-field"]);

    let project = overlay("").with("base/api.yaml", workload("DaemonSet", "api", ""));
    project.run("check --render --write-baseline baseline.json");
    assert_eq!(project.check("--baseline baseline.json").json()["summary"]["baselined"], 1);
}

#[test]
#[ignore = "needs kustomize"]
fn an_excluded_base_is_rendered_but_not_reported() {
    let project = overlay("").with("base/api.yaml", workload("DaemonSet", "api", ""));
    assert_eq!(project.check("--render prod").rules().len(), 1);
    for paths in ["prod", "."] {
        assert_eq!(project.check(&format!("--render {paths} --exclude base/")).rules(), NONE);
    }
    let unsaved = project
        .pipe("check --render prod - --stdin-filename base/api.yaml --format json", workload("Deployment", "api", ""));
    assert_eq!((unsaved.code, unsaved.rules()), (0, Vec::new()));
}

#[cfg(unix)]
#[test]
#[ignore = "needs kustomize"]
fn a_base_behind_a_link_is_one_file() {
    let project = overlay("").with("prod/kustomization.yaml", "resources: [linked]");
    project.write("base/api.yaml", workload("Deployment", "api", "tolerations: [{key: a, effect: noschedule}]"));
    std::os::unix::fs::symlink("../base", project.path("prod/linked")).unwrap();
    assert_eq!(project.check("--render").places(), ["base/api.yaml:10 invalid-effect"]);
    assert_eq!(project.run("check --render --fix").code, 0);
}

#[test]
#[ignore = "needs kustomize"]
fn kustomize_says_what_is_missing_and_may_load_from_the_repository() {
    let project =
        overlay("patches: [{path: ../shared.yaml}]").with("shared.yaml", patch("Deployment", "api", "[]")).in_git();
    project.check("--render prod").assert_failed("--load-restrictor repository");
    assert_eq!(
        project.check("--render prod --load-restrictor repository").places(),
        ["shared.yaml:4 replaced-tolerations"]
    );

    let elsewhere = Project::new().with("a.yaml", patch("Deployment", "api", "[]"));
    std::fs::remove_file(project.path("shared.yaml")).unwrap();
    project.write(".taintlint.yaml", "load-restrictor: repository");
    let failed = project.run("check --render prod");
    failed.assert_failed("`kustomize` failed");
    assert!(failed.stdout.starts_with("The run failed"), "{failed:?}");
    project.write("prod/kustomization.yaml", format!("resources: [{}]", elsewhere.path("a.yaml").display()));
    project.check("--render prod").assert_failed("outside the repository");
}

#[test]
fn inline_patches_meet_where_one_target_includes_the_other() {
    let losses = |targets: &[&str]| {
        let inline = |(at, target)| {
            format!(
                "- target: {{{target}}}\n  patch: |\n    - {{op: add, path: /spec/tolerations, value: [{{key: k{at}}}]}}\n"
            )
        };
        crate::support::lint(&format!("patches:\n{}", targets.iter().enumerate().map(inline).collect::<String>())).len()
    };
    assert_eq!(losses(&["kind: Pod", "kind: Pod, name: a"]), 1);
    assert_eq!(losses(&["kind: Pod, name: a", "kind: Pod, name: b", "kind: Pod"]), 1);
    assert_eq!(losses(&["name: a", "name: b", "name: a", "name: a"]), 2);
    assert_eq!(losses(&["name: a", "namespace: b", "kind: Job, version: v1", "kind: Job, version: v2"]), 0);
}

#[test]
#[ignore = "needs kustomize"]
fn a_patch_whose_target_matches_nothing() {
    let rule = page("unapplied-patch");
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: api}\nspec: {containers: [{name: a, image: a}]}";
    let project = Project::new().with("api.yaml", pod).with("kustomization.yaml", text(&rule["bad"]));
    assert_eq!(project.check("--render").places(), ["kustomization.yaml:6 unapplied-patch"]);
    project.write("kustomization.yaml", text(&rule["good"]));
    assert_eq!(project.check("--render").rules(), NONE);

    for (target, is_applied) in [
        ("{name: api}", true),
        ("{name: base-a.*}", true),
        ("{kind: Deployment, annotationSelector: '!a'}", true),
        ("{name: prod-base-api}", false),
        ("{kind: StatefulSet, name: api}", false),
        ("{group: extensions, kind: Deployment}", false),
    ] {
        let project = overlay(&format!("patches: [{{path: patch.yaml, target: {target}}}]"))
            .with("prod/patch.yaml", patch("Deployment", "any", "[{key: a, operator: Exists}, {key: b}]"));
        let expected = Vec::from_iter((!is_applied).then_some("prod/patch.yaml:4 unapplied-patch"));
        assert_eq!(project.check("--render").places(), expected, "{target}");
    }

    // An object of a kind that is not followed is patched all the same.
    project.write("api.yaml", "apiVersion: example.com/v1\nkind: Runner\nmetadata: {name: api}\nspec: {size: 1}");
    project.write("kustomization.yaml", text(&rule["good"]).replace("Pod", "Runner"));
    assert_eq!(project.check("--render").rules(), NONE);
}

#[test]
fn an_inline_patch_that_only_selects_is_read() {
    let kustomization = "patches:\n  - patch: |\n      kind: Deployment\n      spec: {nodeSelector: [}\n";
    assert_eq!(
        Project::new().with("kustomization.yaml", kustomization).check("kustomization.yaml").rules(),
        ["invalid-yaml"]
    );
}
