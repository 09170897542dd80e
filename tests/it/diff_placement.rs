//! What `diff` says of a change to pools and workloads, and `diff --base`.

use serde_json::{Value, json};

use crate::support::{NONE, Project, SELECTS_GPU, gpu_pool, helm_release, items, list, pool, stranded, text, workload};

impl Project {
    fn changes(&self, arguments: &str) -> Value {
        self.run(&format!("diff --base main --format json {arguments}")).json()
    }
}

/// Two untainted pools, a workload for `gpu` and one for any.
fn base() -> Project {
    Project::new()
        .with("nodes/gpu.yaml", pool("gpu", None))
        .with("nodes/main.yaml", pool("main", None))
        .with("apps/train.yaml", stranded())
        .with("apps/web.yaml", workload("Deployment", "web", ""))
}

/// `severity rule path:line message` for each finding.
fn said(report: &Value) -> Vec<String> {
    let line = |one: &Value| {
        format!(
            "{} {} {}:{} {}",
            text(&one["severity"]),
            text(&one["rule"]),
            text(&one["path"]),
            one["line"],
            text(&one["message"])
        )
    };
    items(&report["findings"]).iter().map(line).collect()
}

#[track_caller]
fn assert_says(report: &Value, starts: &[&str]) {
    let said = said(report);
    assert!(
        said.len() == starts.len() && said.iter().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{said:#?}"
    );
}

#[test]
fn a_new_taint_strands_one_workload_and_moves_another() {
    let project = base().committed().with("nodes/gpu.yaml", gpu_pool());
    let report = project.changes("");
    assert_says(
        &report,
        &["warning lost-placement nodes/gpu.yaml:9 Deployment/train can no longer run on any known pool"],
    );
    assert_eq!(report["findings"][0]["related"][0]["path"], "apps/train.yaml");
    let moves: Vec<_> =
        items(&report["moves"]).iter().map(|one| json!([one["name"], one["lost"], one["harmless"]])).collect();
    assert_eq!(moves, [json!(["train", ["gpu"], false]), json!(["web", ["gpu"], true])]);
    assert!(project.run("diff --base main").stdout.contains("NoSchedule\n  - Deployment/web  apps/web.yaml:2"));
    for path in ["nodes/gpu.yaml", "apps"] {
        assert_eq!(said(&project.changes(path)), said(&report));
    }
    assert_says(&project.changes("apps/web.yaml"), &[]);
    project.commit();
    assert_says(&project.changes(""), &[]);
}

#[test]
fn an_eviction_says_when() {
    let timed = "tolerations: [{key: dedicated, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]";
    let project = base().with("apps/timed.yaml", workload("Deployment", "timed", timed)).committed();
    project.write("nodes/gpu.yaml", gpu_pool().replace("NoSchedule", "NoExecute"));
    assert_says(
        &project.changes(""),
        &[
            "warning lost-placement nodes/gpu.yaml:9 Deployment/timed is evicted from pool gpu after 60 s",
            "warning lost-placement nodes/gpu.yaml:9 Deployment/train is evicted from pool gpu at once",
            "info lost-placement nodes/gpu.yaml:9 Deployment/web is evicted from pool gpu at once if it runs there",
        ],
    );
}

#[test]
fn a_pool_may_lose_its_label_or_go() {
    let project = base().committed().with("nodes/gpu.yaml", pool("gpu", None).replace("pool: gpu", "pool: other"));
    assert_says(&project.changes(""), &["warning lost-placement nodes/gpu.yaml:6 Deployment/train"]);
    project.git("rm --quiet --force nodes/gpu.yaml");
    for path in ["", "nodes", "nodes/gpu.yaml"] {
        assert_says(&project.changes(path), &["warning lost-placement apps/train.yaml:10 Deployment/train"]);
    }
    project.write("nodes/gpu.yaml", pool("gpu", None) + "      taints: [");
    assert_says(&project.changes(""), &["error invalid-yaml"]);
    project.write("nodes/gpu.yaml", "");
    project.write("nodes/renamed.yaml", pool("gpu", None).replace("name: gpu", "name: renamed"));
    assert_says(&project.changes(""), &[]);
}

#[test]
fn an_agent_is_missed_only_where_it_was_not_before() {
    let project =
        base().with("nodes/gpu.yaml", gpu_pool()).with("logs.yaml", helm_release("fluent-bit", "")).committed();
    project.write("nodes/gpu.yaml", gpu_pool().replace("name: gpu", "name: renamed"));
    assert_says(&project.changes(""), &[]);
    project.write("nodes/new.yaml", pool("new", Some("new")));
    assert_says(
        &project.changes(""),
        &["warning lost-placement nodes/new.yaml:9 DaemonSet/logs is absent from the new pool new"],
    );
}

#[test]
fn a_dropped_toleration_is_one_finding_and_none_once_its_taint_is_gone() {
    let tolerant = workload("Deployment", "train", &format!("{SELECTS_GPU}\ntolerations: {}", list("dedicated")));
    let project = base().with("nodes/gpu.yaml", gpu_pool()).with("apps/train.yaml", &tolerant).committed();
    project.write("apps/train.yaml", stranded());
    assert_says(&project.changes(""), &["warning lost-toleration apps/train.yaml:2"]);
    assert_says(&project.changes("--ignore lost-toleration"), &["warning lost-placement apps/train.yaml:2"]);
    project.write("nodes/gpu.yaml", pool("gpu", None));
    assert_says(&project.changes(""), &[]);
    project.write("apps/train.yaml", tolerant);
    project.commit();
    assert_says(&project.with("apps/train.yaml", stranded()).changes(""), &["info lost-toleration"]);
}

#[test]
fn a_toleration_may_move_into_a_patch_or_go_with_its_selector() {
    let tolerations = format!("tolerations: {}", list("dedicated"));
    let tolerant = workload("Deployment", "train", &format!("{SELECTS_GPU}\n{tolerations}"));
    let project = base().with("nodes/gpu.yaml", gpu_pool()).with("apps/train.yaml", tolerant).committed();
    project.write("apps/train.yaml", workload("Deployment", "train", "nodeSelector: {pool: main}"));
    assert_says(&project.changes(""), &["info lost-toleration"]);
    let patch = format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: train}}, spec: {{template: {{spec: {{{tolerations}}}}}}}}}"
    );
    let project = project.with("apps/train.yaml", stranded()).with("apps/patch.yaml", patch);
    project.write("apps/kustomization.yaml", "resources: [train.yaml]\npatches: [{path: patch.yaml}]");
    assert_says(&project.changes(""), &[]);
}

#[test]
fn each_cluster_is_compared_with_itself() {
    let project = Project::new();
    for (side, tainted) in [("old", "dev"), ("new", "prod")] {
        for name in ["dev", "prod"] {
            let taints = if name == tainted { "taints: [{key: a, effect: NoSchedule}]" } else { "" };
            let head = format!("apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: {name}}}");
            project.write(
                &format!("{side}/eks/{name}.yaml"),
                format!("{head}\nmanagedNodeGroups: [{{name: a, {taints}}}]"),
            );
            project.write(&format!("{side}/apps/{name}/web.yaml"), workload("Deployment", "web", ""));
        }
    }
    let report = project.run("diff old new --format json").json();
    assert_says(&report, &["warning lost-placement new/eks/prod.yaml:4 Deployment/web can no longer run anywhere"]);
    assert_eq!((&report["moves"][0]["cluster"], &report["moves"][0]["gained"]), (&json!("dev"), &json!(["a"])));
}

#[test]
fn no_pool_is_lost_because_a_nearer_cluster_appears() {
    let project = base().committed();
    project.write("apps/ml/pool.yaml", pool("other", None));
    assert_says(&project.changes(""), &[]);
}

#[test]
fn terraform_is_evaluated_on_both_sides() {
    let group = "resource \"aws_eks_node_group\" \"gpu\" {\n  cluster_name = \"a\"\n  labels = { pool = \"gpu\" }\n  \
                 dynamic \"taint\" {\n    for_each = fileset(path.module, \"*.txt\")\n    content {\n      key = taint.value\n      effect = \"NO_SCHEDULE\"\n    }\n  }\n}\n";
    let project = Project::new().with("main.tf", group).with("train.yaml", stranded()).committed();
    assert_says(&project.changes(""), &[]);
    assert_says(&project.with("a.txt", "").changes(""), &["warning lost-placement main.tf:"]);
}

#[test]
fn the_old_side_is_the_merge_base_and_git_is_left_alone() {
    let project = base().with("broken.yaml", "tolerations: [").with(".gitattributes", "*.yaml filter=spy").committed();
    project.git("switch --quiet --create topic");
    project.git("switch --quiet main");
    project.write("nodes/gpu.yaml", gpu_pool());
    project.commit();
    project.git("switch --quiet topic");
    project.write("nodes/gpu.yaml", gpu_pool());
    project.write("broken.yaml", "tolerations: []");
    project.write("apps/web.yaml", project.read("apps/web.yaml"));
    assert_eq!(project.shell("git config filter.spy.clean 'touch ran; cat' && git config filter.spy.required true && touch -t 200001010000 .git/index").code, 0);
    let index = std::fs::read(project.path(".git/index")).unwrap();
    let output = project.run("diff --base main --format json");
    assert_eq!((output.code, output.rules()), (1, vec!["lost-placement".to_owned()]), "{output:?}");
    assert!(output.stderr.contains("at main: broken.yaml:1"), "{output:?}");
    assert!(index == std::fs::read(project.path(".git/index")).unwrap() && !project.path("ran").exists());
}

/// The first two are compared in place. The file of values calls for a copy of the old side.
#[test]
fn an_added_file_was_not_there_however_the_old_side_is_read() {
    let project = base().with("logs.yaml", helm_release("fluent-bit", "")).committed();
    let absent = ["warning lost-placement nodes/new.yaml:9 DaemonSet/logs is absent from the new pool new"];
    project.git("switch --quiet --create topic");
    project.write("nodes/new.yaml", pool("new", Some("new")));
    assert_says(&project.changes(""), &absent);
    project.commit();
    assert_says(&project.changes(""), &absent);
    project.write("values.yaml", "replicas: 1");
    assert_says(&project.changes(""), &absent);
}

#[test]
fn a_base_that_cannot_be_read_gets_the_remedy() {
    base().run("diff --base main").assert_failed("git work tree");
    base().in_git().run("diff --base main").assert_failed("no commit yet");
    let project = base().committed().with("a.yaml", "");
    project.commit();
    project.run("diff --base absent").assert_failed("git fetch");
    project.run("diff --base=--output=a").assert_failed("no revision");
    project.run("diff nodes").assert_failed("two paths");
    let shallow =
        project.shell("git clone --quiet --depth 1 \"file://$PWD\" clone && cd clone && \"$0\" diff --base HEAD~1");
    shallow.assert_failed("git fetch --unshallow");
}

#[test]
#[ignore = "needs helm"]
fn helm_renders_both_sides() {
    let template =
        workload("Deployment", "train", &format!("{SELECTS_GPU}\ntolerations: {{{{ toJson .Values.own }}}}"));
    let project = Project::new()
        .with("gpu.yaml", gpu_pool())
        .with("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}")
        .with("c/values.yaml", "own: [{key: dedicated, value: gpu}]")
        .with("c/templates/a.yaml", template)
        .committed();
    assert_eq!(project.run("diff --base main --render --format json").rules(), NONE);
    project.write("gpu.yaml", pool("gpu", Some("other")));
    let report = project.changes("--render --select lost-placement");
    assert_says(&report, &["warning lost-placement gpu.yaml:9 Deployment/train"]);
    assert_eq!(report["findings"][0]["related"][0]["path"], "c/templates/a.yaml");
    let project = project.with("gpu.yaml", gpu_pool()).with("c/values.yaml", "own: []");
    assert_says(&project.changes("--render"), &["warning lost-toleration c/templates/a.yaml:11"]);
}

#[test]
fn a_zone_or_a_preference_that_is_not_known_hides_no_taint_of_the_named_pool() {
    let zone = "topology.kubernetes.io/zone";
    let required = |expressions: &str| {
        let terms = format!("{{nodeSelectorTerms: [{{matchExpressions: [{expressions}]}}]}}");
        format!("affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {terms}}}}}")
    };
    let (gpu, in_zone) =
        ("{key: pool, operator: In, values: [gpu]}", format!("{{key: {zone}, operator: In, values: ['${{ZONE}}a']}}"));
    let preference = "preferredDuringSchedulingIgnoredDuringExecution: '${PREFERRED}'";
    for (spec, is_found) in [
        (format!("nodeSelector: {{pool: gpu, {zone}: west-1a}}"), true),
        (format!("nodeSelector: {{pool: gpu, {zone}: '${{ZONE}}'}}"), true),
        (required(&format!("{gpu}, {in_zone}")), true),
        (format!("{SELECTS_GPU}\naffinity: {{nodeAffinity: {{{preference}}}}}"), true),
        (required(&in_zone), false),
        (format!("nodeSelector: {{pool: '${{POOL}}', {zone}: west-1a}}"), false),
    ] {
        let project = base().with("apps/train.yaml", workload("Deployment", "train", &spec)).committed();
        let has =
            |report: Value, rule: &str| said(&report).iter().any(|line| line.starts_with(&format!("warning {rule}")));
        assert!(!has(project.check("").json(), ""), "{spec}");
        project.write("nodes/gpu.yaml", gpu_pool());
        assert_eq!(has(project.check("").json(), "selects-untolerated"), is_found, "{spec}");
        assert_eq!(has(project.changes(""), "lost-placement"), is_found, "{spec}");
    }
}
