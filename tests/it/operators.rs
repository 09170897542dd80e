//! The pods of any custom resource and of configuration in strings, and lists that stand in the wrong place.

use crate::support::{NONE, Project, indent, workload};

const POOLS: &str = "\
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: main}
managedNodeGroups:
  - {name: general}
  - {name: ci, instanceType: g5.xlarge, labels: {pool: ci}, taints: [{key: lane, value: ci, effect: NoSchedule}]}
";
const LIST: &str = "tolerations: [{key: lane, operator: Exists}]";

fn resource(kind: &str, spec: &str) -> String {
    let (version, kind) = kind.rsplit_once(' ').unwrap();
    format!("apiVersion: {version}\nkind: {kind}\nmetadata: {{name: a}}\nspec: {{{spec}}}\n")
}

fn rules(text: &str) -> Vec<String> {
    Project::new().with("pools.yaml", POOLS).with("a.yaml", text).check("").rules()
}

#[test]
fn a_selector_is_read_in_each_of_its_shapes() {
    let expression = "matchExpressions: [{key: pool, operator: In, values: [ci]}]";
    for selector in [
        "nodeSelector: {pool: ci}".to_owned(),
        "nodeSelector: 'pool=ci,kubernetes.io/os=linux'".to_owned(),
        "nodeSelector: {matchLabels: {pool: ci}}".to_owned(),
        format!("nodeSelector: {{{expression}}}"),
        format!(
            "nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: [{{{expression}}}]}}}}"
        ),
    ] {
        let database = |more| resource("example.com/v1 Database", &format!("placement: {{{selector}, {more}}}"));
        assert_eq!(rules(&database("a: b")), ["selects-untolerated"], "{selector}");
        assert_eq!(rules(&database(LIST)), NONE, "{selector}");
    }
}

#[test]
fn a_selector_of_nodes_to_configure_places_no_pod() {
    for (kind, selector) in [
        ("machineconfiguration.openshift.io/v1 MachineConfigPool", "{matchLabels: {pool: ci}}"),
        ("nmstate.io/v1 NodeNetworkConfigurationPolicy", "{pool: ci}"),
        ("example.com/v1 Anything", "{matchLabels: {pool: ci}}"),
        ("example.com/v1 Anything", "\"pool == 'ci'\""),
    ] {
        assert_eq!(rules(&resource(kind, &format!("nodeSelector: {selector}"))), NONE, "{kind}");
    }
}

#[test]
fn an_operators_agent_is_missed_on_a_tainted_pool() {
    for (kind, spec) in [
        ("datadoghq.com/v2alpha1 DatadogAgent", "global: {site: a}, override: {nodeAgent: {LIST}}"),
        ("dynatrace.com/v1beta3 DynaKube", "oneAgent: {hostMonitoring: {LIST}}"),
        ("nvidia.com/v1 ClusterPolicy", "devicePlugin: {enabled: true}, daemonsets: {LIST}"),
        ("csi.ceph.io/v1 Driver", "nodePlugin: {LIST}"),
    ] {
        assert_eq!(rules(&resource(kind, &spec.replace("LIST", "a: b"))), ["daemonset-misses-node"], "{kind}");
        assert_eq!(rules(&resource(kind, &spec.replace("LIST", LIST))), NONE, "{kind}");
    }
    assert_eq!(rules(&resource("datadoghq.com/v2alpha1 DatadogAgent", "global: {site: a}")), ["daemonset-misses-node"]);
    let rook = |key| {
        format!(
            "apiVersion: v1\nkind: ConfigMap\ndata:\n  CSI_PLUGIN_TOLERATIONS: |\n    - {{key: {key}, operator: Exists}}\n"
        )
    };
    assert_eq!(rules(&rook("CriticalAddonsOnly")), ["daemonset-misses-node"]);
    assert_eq!(rules(&rook("lane")), NONE);
}

#[test]
fn runners_agents_and_profiles_are_named_and_found_at_their_lines() {
    let configurations = [
        (
            "GitLab runner a",
            6,
            "runners:\n  config: |\n    [[runners]]\n    name = \"a\"\n    [runners.kubernetes.node_selector]\n    pool = \"ci\"\n",
            "    [runners.kubernetes.node_tolerations]\n    \"lane=ci\" = \"NoSchedule\"\n",
        ),
        (
            "Jenkins agent a",
            5,
            "agent:\n  podTemplates:\n    all: |\n      - name: a\n        nodeSelector: pool=ci\n",
            "        yaml: |\n          spec:\n            tolerations: [{key: lane, operator: Exists}]\n",
        ),
        (
            "JupyterHub profile a",
            5,
            "singleuser:\n  profileList:\n    - display_name: a\n      kubespawner_override:\n        node_selector: {pool: ci}\n",
            "  extraTolerations: [{key: lane, operator: Exists}]\n",
        ),
    ];
    let head =
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  chart: {spec: {chart: a}}\n  values:\n";
    for (name, line, values, toleration) in configurations {
        for (text, line) in [(values.to_owned(), line), (format!("{head}{}", indent(values, 4)), line + 5)] {
            let output = Project::new().with("pools.yaml", POOLS).with("a.yaml", text).check("");
            assert_eq!(output.places(), [format!("a.yaml:{line} selects-untolerated")], "{name}");
            assert!(output.stdout.contains(name), "{}", output.stdout);
        }
        assert_eq!(rules(&format!("{values}{toleration}")), NONE, "{name}");
        assert_eq!(rules(&format!("{head}{}", indent(&format!("{values}{toleration}"), 4))), NONE, "{name}");
    }
}

#[test]
fn an_agent_for_another_server_is_not_judged_in_the_cluster_of_its_controller() {
    let cloud = |server| {
        format!("clouds:\n  - kubernetes: {{serverUrl: '{server}', templates: [{{name: a, nodeSelector: pool=ci}}]}}\n")
    };
    assert_eq!(rules(&cloud("https://kubernetes.default")), ["selects-untolerated"]);
    assert_eq!(rules(&cloud("https://other.example")), NONE);
}

#[test]
fn a_list_in_the_wrong_place_is_reported_anywhere() {
    for (kind, spec) in [
        ("example.com/v1 Runner", "template: {spec: {containers: [{name: a, LIST}]}}"),
        ("example.com/v1 Runner", "template: {LIST, spec: {containers: []}}"),
        ("example.com/v1 Runner", "spec: {LIST}"),
        ("helm.toolkit.fluxcd.io/v2 HelmRelease", "values: {}, LIST"),
        ("helm.toolkit.fluxcd.io/v2 HelmRelease", "values: {}, controller: {LIST}"),
        ("argoproj.io/v1alpha1 Application", "source: {helm: {LIST}}"),
    ] {
        assert_eq!(rules(&resource(kind, &spec.replace("LIST", LIST))), ["misplaced-tolerations"], "{spec}");
    }
    assert_eq!(rules(&resource("example.com/v1 RunnerTemplate", &format!("spec: {{{LIST}}}"))), NONE);
}

#[test]
fn a_definition_in_the_repository_says_where_a_list_belongs() {
    let definition = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names:
    kind: Cache
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          properties:
            spec:
              properties:
                pod: {properties: {tolerations: {type: array}}}
                extra: {x-kubernetes-preserve-unknown-fields: true}
";
    let check = |kind, spec: &str| {
        Project::new()
            .with("crd.yaml", definition)
            .with("a.yaml", resource(kind, &spec.replace("LIST", LIST)))
            .check("")
    };
    let output = check("example.com/v1 Cache", "LIST");
    assert_eq!(output.places(), ["a.yaml:4 misplaced-tolerations"]);
    assert!(output.stdout.contains("move the list to spec.pod.tolerations"));
    for (kind, spec) in [
        ("example.com/v1 Cache", "pod: {LIST}"),
        ("example.com/v1 Cache", "extra: {a: {LIST}}"),
        ("example.com/v2 Cache", "LIST"),
    ] {
        assert_eq!(check(kind, spec).rules(), NONE, "{kind} {spec}");
    }
}

#[test]
fn a_label_stands_for_the_taint_of_the_workspace_that_has_its_key_and_value() {
    let rules = |value| {
        let app = workload("Deployment", "a", &format!("nodeSelector: {{lane: {value}}}"));
        Project::new().with("values.yaml", "taints: ['lane=ci:NoSchedule']").with("a.yaml", app).check("").rules()
    };
    assert_eq!(rules("ci"), ["selects-untolerated"]);
    assert_eq!(rules("web"), NONE);
}

#[test]
fn a_hint_of_cluster_api_is_held_to_the_bootstrap_template() {
    let rules = |registration: &str| {
        let text = format!(
            "\
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: gpu
  annotations: {{capacity.cluster-autoscaler.kubernetes.io/taints: 'a=b:NoSchedule'}}
spec:
  template: {{spec: {{bootstrap: {{configRef: {{kind: KubeadmConfigTemplate, name: gpu}}}}}}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata: {{name: gpu}}
spec:
  template: {{spec: {{{registration}}}}}
"
        );
        Project::new().with("a.yaml", text).check("").rules()
    };
    assert_eq!(rules("joinConfiguration: {}"), ["autoscaler-hint"]);
    assert_eq!(
        rules("joinConfiguration: {nodeRegistration: {taints: [{key: a, value: b, effect: NoSchedule}]}}"),
        NONE
    );
    assert_eq!(rules("preKubeadmCommands: ['echo --register-with-taints=$T >>/etc/default/kubelet']"), NONE);
}

#[test]
fn place_assumes_the_device_of_a_pool_only_for_a_pod_that_needs_it() {
    let cluster = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: a}\nmanagedNodeGroups:\n\
        - {name: general, labels: {users: 'yes'}}\n\
        - {name: gpu, labels: {users: 'yes', pool: gpu}, taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}";
    let project = Project::new().with("cluster.yaml", cluster);
    for (selector, pool) in [("pool: gpu", "gpu"), ("users: 'yes'", "general")] {
        project.write("values.yaml", format!("singleuser: {{nodeSelector: {{{selector}}}}}"));
        assert_eq!(project.check("").rules(), NONE);
        assert_eq!(project.run("place --format json").json()["workloads"][0]["nodes"], serde_json::json!([pool]));
    }
}
