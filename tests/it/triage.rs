//! Which of several findings is reported.

use crate::support::{Project, workload};

const CLUSTER: &str = "cluster: [{name: a}, {name: b, taints: ['node-role.kubernetes.io/control-plane:NoSchedule']}]\n";

#[test]
fn of_rules_that_ask_for_the_same_the_most_severe_speaks() {
    for (first, second, speaker) in [
        ("warning", "warning", "daemonset-missing-tolerations"),
        ("error", "info", "daemonset-missing-tolerations"),
        ("info", "warning", "daemonset-misses-node"),
        ("warning", "error", "daemonset-misses-node"),
        ("off", "info", "daemonset-misses-node"),
    ] {
        let rules = format!("rules: {{daemonset-missing-tolerations: {first}, daemonset-misses-node: {second}}}");
        let project = Project::new().with(".taintlint.yaml", CLUSTER.to_owned() + &rules);
        assert_eq!(project.with("a.yaml", workload("DaemonSet", "a", "")).check("").rules(), [speaker], "{rules}");
    }
}

#[test]
fn what_is_suppressed_silences_nothing_but_what_is_accepted_does() {
    let slip = "tolerations: [{key: node-role.kubernetes.io/control-plain, operator: Exists}]";
    let set = workload("DaemonSet", "a", slip);
    let annotated = set.replace("{name: a}", "{name: a, annotations: {taintlint/ignore: misspelt-key}}");
    for (text, config) in [
        (format!("# taintlint: ignore-file[misspelt-key]\n{set}"), ""),
        (annotated, ""),
        (set.clone(), "ignore: [{rules: [misspelt-key]}]"),
    ] {
        let project = Project::new().with(".taintlint.yaml", config).with("a.yaml", &text);
        assert_eq!(project.check("").rules(), ["daemonset-missing-tolerations"], "{text}");
    }
    let project = Project::new().with("a.yaml", set);
    project.run("check --write-baseline baseline.json");
    assert_eq!(project.check("--baseline baseline.json").code, 0);
}

#[test]
fn a_slip_in_one_list_hides_nothing_in_another() {
    let values = "a: {tolerations: [{key: node-role.kubernetes.io/control-plain}]}\nb: {tolerations: [{key: node-role.kubernetes.io/master}]}";
    assert_eq!(crate::support::lint(values), ["1 misspelt-key", "2 legacy-taint"]);
}
