//! Known nodes, `place`, `evict` and `diff`.

use serde_json::json;

use crate::support::{NONE, Project, lint, pod, workload};

fn node(name: &str, labels: &str, spec: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Node\nmetadata: {{name: {name}, labels: {{kubernetes.io/hostname: {name}, {labels}}}}}\nspec: {{{spec}}}\n---\n"
    )
}

const GPU: &str = "taints: [{key: dedicated, value: gpu, effect: NoSchedule}]";
const TOLERATES_GPU: &str = "tolerations: [{key: dedicated, value: gpu}]\n";

/// Twenty general nodes, one cordoned and one under pressure, and twenty with GPUs.
fn cluster() -> Project {
    let passing = ["unschedulable: true", "taints: [{key: node.kubernetes.io/disk-pressure, effect: NoSchedule}]"];
    let zone = |at: usize| format!("topology.kubernetes.io/zone: z{}", at % 2);
    let general = (0..20).map(|at| {
        node(&format!("general-{at}"), &format!("pool: general, {}", zone(at)), passing.get(at).unwrap_or(&""))
    });
    let gpu = (0..20).map(|at| node(&format!("gpu-{at}"), &format!("pool: gpu, {}", zone(at)), GPU));
    Project::new().with("nodes.yaml", general.chain(gpu).collect::<String>())
}

#[test]
fn like_nodes_give_one_finding_and_only_a_whole_cluster_says_nowhere() {
    let project = cluster()
        .with(
            "app/a.yaml",
            workload("DaemonSet", "logs", "tolerations: [{key: node-role.kubernetes.io/control-plane}]"),
        )
        .with("app/b.yaml", workload("Deployment", "lost", "nodeSelector: {pool: absent}"))
        .with("app/c.yaml", workload("Deployment", "waits", "nodeSelector: {kubernetes.io/hostname: general-0}"));
    assert_eq!(project.check("").places(), ["app/a.yaml:10 daemonset-misses-node"]);
    assert_eq!(project.check("--isolated").rules(), NONE);
    assert_eq!(
        project.check("app --cluster nodes.yaml").places(),
        ["app/a.yaml:10 daemonset-misses-node", "app/b.yaml:10 unschedulable"]
    );
    assert_eq!(lint(&(project.read("nodes.yaml") + &project.read("app/b.yaml"))), NONE);
    project.check("app --cluster app").assert_failed("no nodes here");
}

#[test]
fn overlapping_rules_speak_once() {
    let control = node("control", "", "taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]");
    let set = |spec| control.clone() + &workload("DaemonSet", "logs", spec);
    assert_eq!(
        lint(&set("tolerations: [{key: node-role.kubernetes.io/master}]")),
        ["15 daemonset-missing-tolerations"]
    );
    assert_eq!(lint(&set("tolerations: [{key: noderole.kubernetes.io/control-plane}]")), ["15 misspelt-key"]);
    let without = Project::new().with("a.yaml", set("")).check("--ignore daemonset-missing-tolerations");
    assert_eq!(without.rules(), ["daemonset-misses-node"]);
}

#[test]
fn timers_that_do_not_count() {
    let timed = "tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]\nnodeSelector: {a: b}";
    assert_eq!(lint(&workload("DaemonSet", "a", timed)), ["10 ineffective-seconds"]);
    assert_eq!(lint(&workload("DaemonSet", "a", &timed.replace("operator: Exists, ", ""))), NONE);
    assert_eq!(lint(&workload("Deployment", "a", timed)), NONE);
    assert_eq!(lint(&pod("- {key: a, effect: NoExecute, tolerationSeconds: 18446744074}")), ["7 ineffective-seconds"]);
}

#[test]
fn place_has_a_column_for_each_pool() {
    let apps = [
        workload("Deployment", "web", ""),
        workload(
            "Deployment",
            "train",
            &format!("{TOLERATES_GPU}nodeSelector: {{pool: gpu, topology.kubernetes.io/zone: z1}}"),
        ),
        workload("DaemonSet", "logs", ""),
        workload("Deployment", "pinned", "nodeName: gpu-3"),
        workload("Deployment", "broken", "tolerations: [{effect: Never}]"),
    ];
    let project = cluster().with("apps.yaml", apps.join("---\n"));
    insta::assert_snapshot!(project.run("place").stdout);
    project.write(
        "more.yaml",
        node("a", "", "taints: [{key: a, effect: PreferNoSchedule}]")
            + &node("b", "", "taints: [{key: b, effect: NoExecute}]"),
    );
    insta::assert_snapshot!(project.run("place --taint dedicated- --taint new:NoSchedule --node gpu").stdout);
    project.run("place --taint absent-").assert_failed("not found");
    project.run("place apps.yaml").assert_failed("no nodes are known");
}

#[test]
fn scores_gates_and_static_pods() {
    let prefer = |keys: &[&str]| {
        format!(
            "taints: [{}]",
            keys.iter().map(|key| format!("{{key: {key}, effect: PreferNoSchedule}},")).collect::<String>()
        )
    };
    let nodes = [
        node("a", "", ""),
        node("b", "", &prefer(&["x1"])),
        node("c", "", &prefer(&["x1", "x2", "x3"])),
        node("d", "", "taints: [{key: sla, value: '950', effect: NoExecute}]"),
    ]
    .concat();
    let place = |flags: &str, pod: &str| {
        Project::new().pipe(&format!("place - --format json {flags}"), nodes.clone() + pod).json()["workloads"][0]
            .clone()
    };
    assert_eq!(place("", &pod(""))["scores"], json!({"a": 100, "b": 67, "c": 0}));
    let greater = pod("- {key: sla, operator: Gt, value: '900'}");
    assert_eq!(
        place("--feature-gate TaintTolerationComparisonOperators", &greater)["nodes"],
        json!(["a", "b", "c", "d"])
    );
    assert_eq!(place("", &greater)["nodes"], json!([]));
    let bound = pod("") + "  nodeName: d\n";
    assert_eq!(place("", &bound)["nodes"], json!([]));
    assert_eq!(
        place("", &bound.replace("name: api", "annotations: {kubernetes.io/config.mirror: x}"))["nodes"],
        json!(["d"])
    );
}

#[test]
fn evict_is_a_timeline_with_reasons() {
    let volume = "volumes: [{name: a, persistentVolumeClaim: {claimName: a}}]\n";
    let apps = [
        workload("DaemonSet", "logs", ""),
        workload("Deployment", "web", ""),
        workload(
            "StatefulSet",
            "db",
            &format!("{volume}tolerations: [{{operator: Exists}}]\nnodeSelector: {{pool: gpu}}"),
        ),
    ];
    let project = cluster().with("apps.yaml", apps.join("---\n"));
    insta::assert_snapshot!(project.run("evict --taint node.kubernetes.io/unreachable:NoExecute").stdout);
    insta::assert_snapshot!(
        project.run("evict --taint node.kubernetes.io/out-of-service=nodeshutdown:NoExecute --node gpu-1").stdout
    );
    project.run("evict --taint a=b").assert_failed("needs an effect");
    project.run("evict --taint a:NoExecute --taint a=b:NoExecute").assert_failed("duplicated");
    project.run("evict --taint a:NoExecute --node generall").assert_failed("did you mean `general`");
}

#[test]
fn diff_reports_what_is_new_and_what_is_lost() {
    let project = cluster()
        .with(
            "old/a.yaml",
            workload("Deployment", "train", TOLERATES_GPU)
                + "---\n"
                + &workload("Deployment", "known", "tolerations: [{key: a, value: 1}]"),
        )
        .with("new/moved.yaml", workload("Deployment", "train", ""))
        .with(
            "new/b.yaml",
            workload("Deployment", "known", "tolerations: [{key: a, value: 1}, {key: b, effect: Never}]"),
        );
    let output = project.run("diff old new --cluster nodes.yaml --format json");
    assert_eq!(output.places(), ["new/b.yaml:10 invalid-effect", "new/moved.yaml:2 lost-toleration"]);
    assert!(output.stdout.contains("no longer run on gpu-0, gpu-1, gpu-2, gpu-3 and 16 more"));
    assert_eq!(project.run("diff old old").code, 0);
    project.run("diff absent new").assert_failed("absent");
}

#[test]
fn a_job_that_ran_needs_the_gate_to_change() {
    let job = |key: &str| {
        format!(
            "apiVersion: batch/v1\nkind: Job\nmetadata: {{name: a}}\nstatus: {{startTime: x}}\nspec: {{suspend: true, template: {{spec: {{containers: [{{image: a}}], tolerations: [{{key: a}}, {key}]}}}}}}"
        )
    };
    let project = Project::new().with("old.yaml", job("")).with("new.yaml", job("{key: b}"));
    assert_eq!(project.run("diff old.yaml new.yaml --format json").rules(), ["forbidden-update"]);
    assert_eq!(
        project.run("diff old.yaml new.yaml --feature-gate MutableSchedulingDirectivesForSuspendedJobs").code,
        0
    );
}

#[test]
fn eksctl_groups_are_pools() {
    let groups =
        "managedNodeGroups: [{name: a, instanceTypes: [m5.large, m6i.large]}, {name: b, instanceType: m6g.large}]";
    let project = Project::new()
        .with("eks.yaml", format!("apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\n{groups}"))
        .with("app.yaml", workload("Deployment", "a", "nodeSelector: {node.kubernetes.io/instance-type: m6g.large}"));
    let output = project.run("place --format json");
    assert_eq!(output.json()["workloads"][0]["nodes"], json!(["b"]));
}

#[test]
fn a_piped_cluster_serves_every_configuration() {
    let lost = workload("Deployment", "lost", "nodeSelector: {pool: absent}");
    let project = Project::new().with("a/app.yaml", &lost).with("b/app.yaml", &lost);
    project.write("a/.taintlint.yaml", "feature-gates: [TaintTolerationComparisonOperators]");
    project.write("b/.taintlint.yaml", "");
    let output = project.pipe("check --cluster - --format json", node("n", "", ""));
    assert_eq!(output.rules(), ["unschedulable"; 2], "{output:?}");
}

/// A pipe gives its text once, so a second reading would find no nodes and no baseline.
#[cfg(unix)]
#[test]
fn what_configurations_share_is_read_once() {
    let project = Project::new().with("nodes", node("n", "", "")).with("accepted", r#"{"version": 1, "findings": []}"#);
    for team in ["a", "b", "c"] {
        project.write(&format!("{team}/.taintlint.yaml"), "cluster: /dev/fd/3\nbaseline: /dev/fd/4");
        project.write(&format!("{team}/app.yaml"), workload("Deployment", "lost", "nodeSelector: {pool: absent}"));
    }
    let output = project.shell("cat nodes | (exec 3<&0; cat accepted | \"$0\" check --format json 4<&0)");
    assert_eq!(output.rules(), ["unschedulable"; 3], "{output:?}");
}
