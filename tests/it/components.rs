//! Components of values, and the pods of operators, as workloads.

use serde_json::json;

use crate::support::{NONE, Project, SELECTS_GPU, gpu_pool, items, pool};

const TOLERATES_GPU: &str = "tolerations: [{key: dedicated, operator: Exists}]";

fn resource(version: &str, kind: &str, spec: &str) -> String {
    format!("apiVersion: {version}\nkind: {kind}\nmetadata: {{name: a}}\nspec: {{{spec}}}\n")
}

fn with_pools(text: &str) -> Project {
    Project::new().with("nodes/pools.yaml", [gpu_pool(), pool("general", None)].join("---\n")).with("a.yaml", text)
}

#[test]
fn an_operators_pod_takes_what_it_lacks_from_the_shared_part() {
    let kinds = [
        ("sparkoperator.k8s.io/v1beta2", "SparkApplication", "SELECTOR, driver: {template: {spec: {LIST}}}"),
        (
            "flink.apache.org/v1beta1",
            "FlinkDeployment",
            "podTemplate: {spec: {LIST}}, taskManager: {podTemplate: {spec: {SELECTOR}}}",
        ),
        ("argoproj.io/v1alpha1", "Workflow", "SELECTOR, templates: [{dag: {}}, {container: {image: a}, LIST}]"),
        ("ray.io/v1", "RayCluster", "workerGroupSpecs: [{template: {spec: {SELECTOR, LIST}}}]"),
        ("argoproj.io/v1alpha1", "Application", "source: {helm: {values: '{SELECTOR, LIST}'}}"),
    ];
    for (version, kind, spec) in kinds {
        let rules = |list| {
            let text = resource(version, kind, &spec.replace("SELECTOR", SELECTS_GPU).replace("LIST", list));
            with_pools(&text).check("").rules()
        };
        assert_eq!(rules("priority: 1"), ["selects-untolerated"], "{kind}");
        assert_eq!(rules(TOLERATES_GPU), NONE, "{kind}");
    }
}

#[test]
fn only_a_pod_of_a_known_kind_can_hang_a_drain() {
    let blanket = "tolerations: [{operator: Exists}]";
    let prometheus = resource("monitoring.coreos.com/v1", "Prometheus", blanket);
    assert_eq!(with_pools(&prometheus).check("").rules(), ["blanket-toleration"]);
    assert_eq!(with_pools(blanket).check("").rules(), NONE);
}

#[test]
fn agents_are_held_to_the_rules_of_daemonsets() {
    let project = with_pools("collector: {image: a}\nweb: {image: b}");
    assert_eq!(project.check("").rules(), NONE);
    project.write(".taintlint.yaml", "agents: [{paths: [a.yaml], values: collector}]");
    assert_eq!(project.check("").places(), ["a.yaml:1 daemonset-misses-node"]);
    project.write("a.yaml", "web: {image: b}");
    assert!(project.check("").stderr.contains("entry 1 of `agents:` matches no block of values"));
    project.write("a.yaml", format!("collector: {{{TOLERATES_GPU}}}"));
    assert_eq!(project.check("").rules(), NONE);
}

#[test]
fn another_layer_or_a_base_may_hold_the_tolerations() {
    let release = |rest: &str| {
        resource(
            "helm.toolkit.fluxcd.io/v2",
            "HelmRelease",
            &format!("chart: {{spec: {{chart: a}}}}, values: {{{SELECTS_GPU}}}{rest}"),
        )
    };
    assert_eq!(with_pools(&release(", valuesFrom: [{kind: ConfigMap, name: a}]")).check("").rules(), NONE);
    let project = with_pools(&release(""));
    assert_eq!(project.check("").rules(), ["selects-untolerated"]);
    project.write("kustomization.yaml", "patches: [{path: a.yaml}]");
    assert_eq!(project.check("").rules(), NONE);
}

#[test]
fn every_command_takes_components() {
    let project = with_pools(&format!("global: {{{TOLERATES_GPU}}}\nweb:\n  {SELECTS_GPU}\n"));
    let placed = &project.run("place --format json").json()["workloads"][1];
    let fields = ["kind", "name", "component", "line", "nodes"].map(|field| placed[field].clone());
    assert_eq!(json!(fields), json!(["Values", "a", "web", 3, ["gpu"]]));
    assert_eq!(items(&project.run("evict --taint a:NoExecute --format json").json()["workloads"]).len(), 2);

    project.write("new.yaml", "global: {tolerations: [{key: other, operator: Exists}]}");
    assert_eq!(project.run("diff a.yaml new.yaml --format json").rules(), ["lost-toleration"]);
}

#[test]
fn a_policy_judges_components_and_says_if_it_matches_nothing() {
    let project = with_pools("web: {nodeSelector: {pool: general}}").with(
        ".taintlint.yaml",
        "policies: [{must-tolerate: ['spot:NoSchedule']}, {name: jobs, match: {kinds: [Job]}, must-tolerate: ['a:NoSchedule']}]",
    );
    let output = project.check("");
    assert_eq!(
        (output.places(), output.stderr.as_str()),
        (vec!["a.yaml:1 policy".to_owned()], "note: policy jobs matches no workload\n")
    );
    assert_eq!(project.check("a.yaml").stderr, "");
}

#[test]
fn a_policy_goes_by_the_namespace_that_a_release_installs_into() {
    let rules = |namespace: &str| {
        let spec = format!("targetNamespace: {namespace}, values: {{{TOLERATES_GPU}}}");
        let policy = "policies: [{except: {namespaces: [ml]}, must-not-tolerate: ['dedicated=gpu:NoSchedule']}]";
        with_pools(&resource("helm.toolkit.fluxcd.io/v2", "HelmRelease", &spec))
            .with(".taintlint.yaml", policy)
            .check("")
            .rules()
    };
    assert_eq!(rules("apps"), ["policy"]);
    assert_eq!([rules("ml"), rules("'${NAMESPACE}'")], [NONE, NONE]);
}

#[test]
fn what_has_a_shape_of_its_own_is_not_judged() {
    let whole = |text: &str| with_pools(text).check("a.yaml --cluster nodes").rules();
    assert_eq!(whole("nodeSelector: {pool: db}"), ["unschedulable"]);
    assert_eq!(whole("nodeSelector: {matchLabels: {pool: general}}"), NONE);
    let spec = format!("{SELECTS_GPU}, podSpecPatch: '{{{TOLERATES_GPU}}}', templates: [{{container: {{image: a}}}}]");
    assert_eq!(whole(&resource("argoproj.io/v1alpha1", "Workflow", &spec)), NONE);
}

#[test]
fn a_field_that_a_local_chart_reads_is_not_unknown() {
    let values = "tolerations: [{Key: a, Effect: NoSchedule}]\n";
    for (template, rules) in
        [("key: {{ .Key }}\neffect: {{ $one.Effect }}", 0), ("{{ toYaml .Values.tolerations }}", 2)]
    {
        let project = Project::new()
            .with("chart/Chart.yaml", "name: a")
            .with("chart/values.yaml", values)
            .with("chart/templates/a.yaml", template)
            .with("helmfile.yaml", "releases:\n- {name: a, chart: ./chart, values: [prod.yaml]}")
            .with("prod.yaml", values)
            .in_git();
        assert_eq!(project.check("").rules(), vec!["unknown-field"; 2 * rules]);
    }
}
