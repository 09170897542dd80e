//! `.taintlint.yaml`.

use crate::support::{NONE, Project, faulty, pod, workload};

#[test]
fn the_nearest_configuration_holds_however_a_file_is_reached() {
    let project = Project::new()
        .with(".taintlint.yaml", "rules: {invalid-effect: off}\n")
        .with("team/.taintlint.yaml", "rules: {invalid-effect: info}\nexclude: [vendor/, /top.yaml]\n")
        .with("strict.yml", "");
    ["a.yaml", "team/top.yaml", "team/app/top.yaml", "team/app/vendor/c.yaml"]
        .iter()
        .for_each(|name| project.write(name, faulty()));
    for arguments in ["", "a.yaml team/top.yaml team/app/top.yaml team/app/vendor/c.yaml"] {
        let output = project.check(arguments);
        assert_eq!((output.places(), output.code), (vec!["team/app/top.yaml:7 invalid-effect".into()], 0));
    }
    assert_eq!(project.check("--config strict.yml").rules().len(), 4);
    assert_eq!(project.check("a.yaml --select invalid-effect").code, 1);
    assert_eq!(project.pipe("check - --format json --stdin-filename team/vendor/x.yaml", faulty()).rules(), NONE);
}

#[test]
fn a_fault_has_its_position_and_the_nearest_name() {
    for (config, message) in [
        ("\nexclud: []", ".taintlint.yaml:2:1: unknown key `exclud`; did you mean `exclude`?"),
        (
            "rules:\n  wrong-type: off\n  invalid-efect: off",
            ":3:3: rules: unknown rule `invalid-efect`; did you mean `invalid-effect`?",
        ),
        ("rules: {wrong-type: warnin}", ":1:21: rules.wrong-type: unknown value `warnin`; did you mean `warning`?"),
        ("ignore:\n- name: [a]", ":2:3: ignore[0]: unknown key `name`; did you mean `names`?"),
        ("critical-taints: [a]", ":1:19: critical-taints[0]: invalid taint spec"),
        ("cluster:\n- {name: a, taint: []}", ":2:13: cluster[0]: unknown key `taint`"),
        ("exclude: ['[a']", "unclosed character class"),
        ("baseline: absent.json", "absent.json: cannot read it"),
    ] {
        Project::new().with(".taintlint.yaml", config).run("check").assert_failed(message);
    }
}

#[test]
fn ignores_choose_by_path_kind_name_and_namespace() {
    let config = "ignore:\n- {rules: [invalid-effect], paths: [vendor], reason: theirs}\n- {kinds: [Pod], names: [old-*], namespaces: [legacy]}";
    let named = |metadata| faulty().replace("name: api", metadata);
    let project = Project::new()
        .with(".taintlint.yaml", config)
        .with("vendor/a.yaml", pod("- {key: a, effect: Never, value: 1}"))
        .with("b.yaml", named("name: old-1, namespace: legacy"))
        .with("c.yaml", named("name: old-1"));
    assert_eq!(project.check("").places(), ["c.yaml:7 invalid-effect", "vendor/a.yaml:7 wrong-type"]);
}

#[test]
fn critical_taints_replace_the_default() {
    let project = Project::new().with(".taintlint.yaml", "critical-taints: [pool=batch:NoSchedule]");
    project.write("a.yaml", workload("DaemonSet", "a", "tolerations: [{key: pool, value: batch}]"));
    project.write("b.yaml", workload("DaemonSet", "b", "tolerations: [{key: pool, value: web}]"));
    assert_eq!(project.check("").places(), ["b.yaml:10 daemonset-missing-tolerations"]);
}

#[test]
fn policies_use_real_matching() {
    let config = "
rules: {blanket-toleration: off}
policies:
  - except: {namespaces: [kube-system]}
    must-not-tolerate: [node-role.kubernetes.io/control-plane:NoSchedule]
    message: ask the platform team
  - match: {labels: {app: batch}}
    must-tolerate: [spot=true:NoSchedule]
    severity: info";
    let blanket = pod("- operator: Exists");
    let project = Project::new()
        .with(".taintlint.yaml", config)
        .with("a.yaml", &blanket)
        .with("b.yaml", blanket.replace("name: api", "name: api, namespace: kube-system"))
        .with("c.yaml", workload("Deployment", "batch", "tolerations: [{key: spot}]"))
        .with("d.yaml", workload("Deployment", "web", ""));
    insta::assert_snapshot!(project.run("check --format concise").stdout);
}

#[test]
fn users_add_rows_to_the_kind_table() {
    let rows = "kinds:\n- {group: example.com, kinds: [Pool], taints: ['spec.groups[].marks'], form: strings}\n- {group: example.com, kinds: [Fleet], ignore: true}";
    let project = Project::new()
        .with("a.yaml", "apiVersion: example.com/v1\nkind: Pool\nspec: {groups: [{marks: ['a=b:Never']}]}")
        .with("b.yaml", "apiVersion: example.com/v1\nkind: Fleet\nspec: {tolerations: [{key: a, effect: NoSelect}]}");
    assert_eq!(project.check("").places(), ["b.yaml:3 invalid-effect"]);
    assert_eq!(project.with(".taintlint.yaml", rows).check("").places(), ["a.yaml:3 invalid-effect"]);
}

#[test]
fn no_rule_asks_for_what_a_policy_forbids() {
    let policy = "policies: [{must-not-tolerate: [node-role.kubernetes.io/control-plane:NoSchedule]}]";
    let project = Project::new().with(".taintlint.yaml", policy).with("a.yaml", workload("DaemonSet", "a", ""));
    project.write("b.yaml", workload("DaemonSet", "b", "priorityClassName: system-node-critical"));
    assert_eq!(project.check("--fix --unsafe-fixes").places(), ["b.yaml:2 daemonset-missing-tolerations"]);
}

#[test]
fn a_configuration_past_the_limits_is_refused() {
    let deep = format!("cluster: {}", "[".repeat(100_000));
    Project::new().with(".taintlint.yaml", deep).run("check").assert_failed("nested more than 250 levels");
}

#[test]
fn an_excluded_folder_stays_excluded_whatever_configurations_it_holds() {
    let project = Project::new()
        .with("vendor/a/bad.yaml", crate::support::workload("Deployment", "a", "tolerations: [{effect: a}]"))
        .with("vendor/a/.taintlint.yaml", "root: true")
        .with("vendor/b/.taintlint.yaml", "no such key: 1")
        .with(".taintlint.yaml", "exclude: [vendor/]");
    assert_eq!([project.check("").code, project.check("vendor/a/bad.yaml").code], [0, 0]);
    project.write(".taintlint.yaml", "exclude: [vendor/b/]");
    assert_eq!(project.check("").code, 1);
}
