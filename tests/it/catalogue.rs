//! What is known of charts that are not at hand.

use crate::support::{NONE, Project, SELECTS_GPU, gpu_pool, helm_release, list, read, repo, text};

fn with_values(chart: &str, values: &str) -> Project {
    Project::new().with("pool.yaml", gpu_pool()).with("a.yaml", helm_release(chart, &format!("values: {{{values}}}")))
}

#[test]
fn each_listed_chart_has_a_row_with_workloads() {
    let sources: Vec<serde_json::Value> = serde_json::from_str(&read(repo("tools/chart-sources.json"))).unwrap();
    let rows: Vec<serde_json::Value> = serde_yaml::from_str(&read(repo("rules/data/charts.yaml"))).unwrap();
    let names = |all: &[serde_json::Value]| all.iter().map(|one| text(&one["name"]).to_owned()).collect::<Vec<_>>();
    assert_eq!(names(&rows), names(&sources));
    assert!(rows.len() >= 50 && rows.iter().all(|row| row["workloads"][0].is_object()));
}

#[test]
fn a_list_replaces_or_extends_the_default_as_its_chart_has_it() {
    let tolerations = format!("tolerations: {}", list("a"));
    assert_eq!(with_values("prometheus-node-exporter", "").workloads(""), ["pool.yaml/logs *:NoSchedule"]);
    assert_eq!(with_values("prometheus-node-exporter", &tolerations).workloads(""), ["pool.yaml/logs a"]);
    assert_eq!(with_values("prometheus-node-exporter", "tolerations: []").workloads(""), ["pool.yaml/logs"]);
    for values in [tolerations.clone(), format!("pilot: {{{tolerations}}}")] {
        assert_eq!(with_values("istiod", &values).workloads(""), ["pool.yaml/logs cni.istio.io/not-ready a"]);
    }
}

#[test]
fn a_switch_decides_the_kind() {
    assert_eq!(with_values("fluent-bit", "").check("").rules(), ["daemonset-misses-node"]);
    assert_eq!(with_values("fluent-bit", "kind: Deployment").check("").rules(), NONE);
    assert_eq!(with_values("vector", "").check("").rules(), NONE);
    assert_eq!(with_values("vector", "role: Agent").check("").rules(), ["daemonset-misses-node"]);
}

#[test]
fn a_default_counts_and_is_not_blamed() {
    let pool = gpu_pool().replace("key: dedicated", "key: CriticalAddonsOnly");
    let values = format!("controller: {{{SELECTS_GPU}}}");
    assert_eq!(with_values("aws-ebs-csi-driver", &values).with("pool.yaml", pool).check("").rules(), NONE);
    assert_eq!(with_values("aws-ebs-csi-driver", &values).check("").places(), ["a.yaml:2 selects-untolerated"]);
}

#[test]
fn the_advice_names_no_map_of_extras() {
    let output =
        with_values("aws-vpc-cni", "tolerations: []").check("").stdout + &with_values("filebeat", "").check("").stdout;
    assert!(output.contains("the chart filebeat reads `tolerations`") && !output.contains("extraVolumes"), "{output}");
}

#[test]
fn a_job_may_share_the_blanket_of_its_agent() {
    assert_eq!(
        with_values("secrets-store-csi-driver", "linux: {tolerations: [{operator: Exists}]}").check("").rules(),
        NONE
    );
    assert_eq!(with_values("keda", "tolerations: [{operator: Exists}]").check("").rules()[0], "blanket-toleration");
}

#[test]
fn a_path_that_the_chart_lacks_is_reported_with_the_right_one() {
    let check = |chart: &str, values: &str| {
        let report =
            Project::new().with("a.yaml", helm_release(chart, &format!("values: {{{values}}}"))).check("").json();
        let findings = report["findings"].as_array().unwrap().iter();
        findings
            .map(|finding| format!("{} {}", text(&finding["severity"]), text(&finding["message"])))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let top = format!("tolerations: {}", list("a"));
    assert!(
        check("ingress-nginx", &top)
            .starts_with("warning `tolerations` reaches no pod; the chart ingress-nginx reads `controller.")
    );
    assert!(
        check("kube-prometheus-stack", &format!("nodeExporter: {{{top}}}"))
            .ends_with("reads `prometheus-node-exporter.tolerations`")
    );
    assert!(check("ingress-nginx, version: 1.0.0", &top).starts_with("info "));
    assert_eq!(
        check("ingress-nginx", &format!("tolerations: &own {}, controller: {{tolerations: *own}}", list("a"))),
        ""
    );
    assert_eq!(check("ingress-nginx, sourceRef: {kind: HelmRepository, name: bitnami}", &top), "");
}

#[test]
fn a_row_holds_for_a_dependency() {
    let definition = "name: ours\ndependencies:\n  - {name: fluent-bit, alias: logs, condition: logs.enabled, repository: 'https://fluent.github.io/helm-charts'}";
    let project = Project::new().with("pool.yaml", gpu_pool()).with("ours/Chart.yaml", definition);
    let check = |values: &str| {
        project.write("ours/values.yaml", values);
        project.check("").places()
    };
    assert_eq!(check("a: b"), ["ours/Chart.yaml:1 daemonset-misses-node"]);
    assert_eq!(check("logs: {enabled: false}"), NONE);
    assert_eq!(check(&format!("logs: {{tolerations: {}}}", list("dedicated"))), NONE);
    project.write("ours/values-prod.yaml", format!("logs: {{tolerations: {}}}", list("dedicated")));
    assert_eq!(check("a: b"), NONE);
    project.write("ours/values-prod.yaml", "a: b");
    assert_eq!(check("a: b"), ["ours/Chart.yaml:1 daemonset-misses-node"]);
    project.write("ours/values-common.yaml", "a: b");
    assert_eq!(check("a: b"), NONE);
    assert_eq!(
        check(&format!("logs: {{pod: {{tolerations: {}}}}}", list("dedicated"))),
        ["ours/values.yaml:1 dropped-tolerations"]
    );
}

#[test]
fn a_module_of_add_ons_installs_known_charts() {
    let module = |more: &str| {
        format!(
            "module \"a\" {{\n  source = \"aws-ia/eks-blueprints-addons/aws\"\n  enable_aws_for_fluentbit = true\n{more}}}"
        )
    };
    let project = Project::new().with("pool.yaml", gpu_pool()).with("main.tf", module(""));
    assert_eq!(project.check("").places(), ["main.tf:3 daemonset-misses-node"]);
    project.write(
        "main.tf",
        module("  aws_for_fluentbit = { set = [{ name = \"tolerations[0].operator\", value = \"Exists\" }] }\n"),
    );
    assert_eq!(project.check("").rules(), NONE);
}

#[test]
#[ignore = "needs helm"]
fn describe_chart_asks_helm_and_its_row_is_used() {
    let template = "{{ if .Values.agent.enabled }}\napiVersion: apps/v1\nkind: {{ .Values.agent.kind }}\nmetadata: {name: {{ .Release.Name }}-agent}\n\
                    spec:\n  selector: {}\n  template:\n    spec:\n      containers: [{image: a}]\n      tolerations:\n        - {key: fixed, operator: Exists}\n        \
                    {{- range .Values.agent.tolerations | default .Values.global.tolerations }}\n        - {{ toJson . }}\n        {{- end }}\n{{ end }}";
    let project = Project::new()
        .with("c/Chart.yaml", "{apiVersion: v2, name: ours, version: 1.2.3}")
        .with("c/values.yaml", "global: {tolerations: []}\nagent: {enabled: true, kind: DaemonSet, tolerations: []}")
        .with("c/templates/a.yaml", template);
    let row = project.run("describe-chart c").stdout;
    let first = "- name: ours\n  version: \"1.2.3\"\n  workloads:\n    - kind: DaemonSet\n      name: \"*-agent\"\n      \
                 while: {agent.enabled: true, agent.kind: DaemonSet}\n      defaults: {tolerations: [{key: fixed, operator: Exists}]}\n      \
                 tolerations: [{path: agent.tolerations, keeps: [0]}, {path: global.tolerations, fallback: true, keeps: [0]}]\n";
    assert!(row.starts_with(first) && row.contains("if: {agent.kind: StatefulSet}"), "{row}");

    let user = with_values("ours", &format!("global: {{tolerations: {}}}", list("a")))
        .with(".taintlint.yaml", format!("known-charts:\n{row}"));
    assert_eq!(user.workloads(""), ["pool.yaml/logs-agent fixed a"]);
    project.run("describe-chart nowhere").assert_failed("nowhere");
}

#[test]
fn a_bare_node_affinity_selects_and_the_global_list_of_its_chart_tolerates() {
    let affinity = "admissionController: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
        {nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [gpu]}]}]}}}";
    let global = "global: {tolerations: [{key: dedicated, operator: Exists}]}";
    let rules = |chart: &str, values: String| {
        let helmfile = format!("releases: [{{name: a, chart: {chart}, values: [{{{values}}}]}}]");
        Project::new().with("pool.yaml", crate::support::gpu_pool()).with("helmfile.yaml", helmfile).check("").rules()
    };
    assert_eq!(rules("kyverno/kyverno", affinity.into()), ["selects-untolerated"]);
    assert_eq!(rules("kyverno/kyverno", format!("{affinity}, {global}")), NONE);
    assert_eq!(rules("acme/wrapper", format!("inner: {{{affinity}}}")), ["selects-untolerated"]);
    assert_eq!(rules("acme/wrapper", format!("inner: {{{affinity}, {global}}}")), NONE);
}

#[test]
fn a_list_that_a_chart_has_dropped_is_lost_only_from_that_version_on() {
    let rules = |version: &str| {
        let values = format!("values: {{csi: {{pluginTolerations: {}}}}}", list("a"));
        Project::new().with("a.yaml", helm_release(&format!("rook-ceph{version}"), &values)).check("").rules()
    };
    assert_eq!([rules(", version: v1.19.4"), rules("")], [NONE, NONE]);
    assert_eq!(rules(", version: v1.20.0"), ["dropped-tolerations"]);
}
