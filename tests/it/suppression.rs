//! Ignore comments, the annotation and baselines.

use crate::support::{NONE, Project, faulty, lint, pod, read, repo};

const BAD: &str = "- {key: a, effect: Never}";

#[test]
fn a_comment_hides_its_rule_on_its_line_or_the_next() {
    assert_eq!(lint(&pod(&format!("{BAD} # taintlint: ignore[invalid-effect] why\n{BAD}"))), ["8 invalid-effect"]);
    assert_eq!(
        lint(&pod(&format!("# taintlint: ignore[invalid-effect]\n# why\n\n{BAD}\n{BAD}"))),
        ["11 invalid-effect"]
    );
    assert_eq!(
        lint(&pod(&format!("{BAD} # taintlint: ignore[wrong-type]"))),
        ["7 invalid-effect", "7 unused-suppression"]
    );
    assert_eq!(lint(&pod(&format!("{BAD} #taintlint:ignore[wrong-type, invalid-effect]"))), ["7 unused-suppression"]);
    assert_eq!(lint(&format!("{}---\n{}# taintlint: ignore-file[invalid-effect]", faulty(), faulty())), NONE);
}

#[test]
fn a_faulty_comment_is_reported_and_text_in_a_string_is_no_comment() {
    for comment in ["ignore[invalid-efect]", "ignore", "ignore[]", "disable[invalid-effect]", "ignore[invalid-effect"] {
        assert_eq!(
            lint(&pod(&format!("{BAD} # taintlint: {comment}"))),
            ["7 invalid-effect", "7 unused-suppression"],
            "{comment}"
        );
    }
    for string in
        ["a: \"x # taintlint: ignore-file[invalid-effect]\"", "a: |\n  # taintlint: ignore-file[invalid-effect]"]
    {
        assert_eq!(lint(&(faulty() + string)), ["7 invalid-effect"], "{string}");
    }
}

#[test]
fn a_comment_is_not_unused_while_its_rule_cannot_speak() {
    let project =
        Project::new().with("a.yaml", "tolerations: [] # taintlint: ignore[invalid-effect, dropped-tolerations]");
    assert_eq!(project.check("").rules(), ["unused-suppression"]);
    assert_eq!(project.check("--ignore invalid-effect").rules(), NONE);
}

#[test]
fn the_annotation_holds_for_its_object() {
    let annotated = faulty().replace("name: api", "annotations: {taintlint/ignore: 'invalid-effect'}");
    assert_eq!(lint(&format!("{annotated}---\n{}", faulty())), ["15 invalid-effect"]);
}

#[test]
fn a_baseline_survives_moved_lines_and_hides_nothing_new() {
    let project = Project::new().with("app/a.yaml", pod(BAD));
    assert_eq!(project.run("check --write-baseline baseline.json").code, 0);
    project.write("app/a.yaml", format!("# moved\n{}", pod(&format!("- {{key: fine}}\n{BAD}"))));
    assert_eq!(project.check("--baseline baseline.json").rules(), NONE);
    let from_below =
        project.command("check --baseline ../baseline.json a.yaml").current_dir(project.path("app")).output();
    assert!(from_below.unwrap().status.success());

    project.write(".taintlint.yaml", "baseline: baseline.json");
    project.write("app/a.yaml", pod(&format!("- {{key: b, effect: Never}}\n{BAD}\n{BAD}")));
    assert_eq!(project.check("").places(), ["app/a.yaml:7 invalid-effect", "app/a.yaml:9 invalid-effect"]);

    let before = project.read("baseline.json");
    project.run("check app absent --write-baseline baseline.json").assert_failed("not written");
    assert_eq!(project.read("baseline.json"), before);
    project.with("baseline.json", r#"{"version": 2}"#).run("check").assert_failed("version 2");
}

/// `fixtures/stored` holds what users keep. It is never rewritten: every later version must read it whole.
#[test]
fn stored_files_of_version_1_still_hold() {
    let project = Project::new();
    for name in [".taintlint.yaml", "baseline.json", "app.yaml"] {
        project.write(name, read(repo(&format!("fixtures/stored/{name}"))));
    }
    // That rule is newer than these files, and has advice for their whole cluster.
    let report = project.check("app.yaml --ignore unmatched-toleration").json();
    assert_eq!(report["findings"], serde_json::json!([]));
    assert_eq!((&report["summary"]["baselined"], &report["summary"]["suppressed"]), (&5.into(), &3.into()));
}

#[test]
fn a_baseline_holds_for_piped_input() {
    let project = Project::new();
    project.pipe("check - --write-baseline baseline.json", faulty());
    assert_eq!(project.pipe("check - --baseline baseline.json --format json", faulty()).rules(), NONE);
}

#[test]
fn a_stored_configuration_baseline_and_terraform_comments_still_hold() {
    let project = Project::copy_of(&repo("fixtures/stored/2019c78"));
    let output = project.check("");
    assert_eq!((output.code, output.places()), (0, Vec::new()), "{output:?}");
    let summary = &output.json()["summary"];
    // Two of the baseline's nine entries repeat another's fault, and match nothing.
    assert_eq!([&summary["suppressed"], &summary["baselined"]], [4, 7]);
}

#[test]
fn a_stored_configuration_with_another_clone_and_variables_still_holds() {
    let project = Project::copy_of(&repo("fixtures/stored/db01ca3")).with_clones(&["apps", "infra"]);
    let output = project.run_in("apps", "check --format concise");
    assert!(output.stdout.contains("selects pool batch but does not tolerate team=reports:NoSchedule"), "{output:?}");
}

#[test]
fn an_entry_for_a_release_of_terraform_holds_for_its_workload() {
    let values = r#"values = [yamlencode({ tolerations = [{ key = "idle", operator = "Exists" }] })]"#;
    let project = Project::new().with("main.tf", crate::support::terraform_release(values));
    project.write(".taintlint.yaml", "cluster: [{name: general}]");
    assert_eq!(project.check("").rules(), ["unmatched-toleration"]);
    let entry = r#"{"path": "main.tf", "rule": "unmatched-toleration", "object": "helm_release//logs", "field": "spec.values.tolerations", "subject": "idle", "count": 1}"#;
    project.write("baseline.json", format!(r#"{{"version": 1, "findings": [{entry}]}}"#));
    assert_eq!(project.check("--baseline baseline.json").rules(), NONE);
}
