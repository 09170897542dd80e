//! Which cluster a workload goes to, what a finding assumes, the witnesses, and what was not judged.

use serde_json::{Value, json};

use crate::support::{
    NONE, Project, SELECTS_GPU, application, flux_kustomization, gpu_pool, helm_release, items, list, node_group, pool,
    stranded, text, workload,
};

fn eksctl(name: &str, taints: &str) -> String {
    format!(
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: {name}}}\nmanagedNodeGroups: [{{name: a}}, {{name: gpu, labels: {{pool: gpu}}, taints: [{taints}]}}]\n"
    )
}

fn two_clusters() -> Project {
    Project::new()
        .with("infra/one/eks.yaml", eksctl("east", "{key: team, effect: NoSchedule}"))
        .with("infra/two/eks.yaml", eksctl("west", ""))
}

fn tolerating(name: &str, key: &str) -> String {
    workload("Deployment", name, &format!("{SELECTS_GPU}\ntolerations: {}", list(key)))
}

fn assumptions(project: &Project) -> Vec<Value> {
    items(&project.check("").json()["findings"]).iter().map(|finding| finding["assumes"].clone()).collect()
}

#[test]
fn the_first_step_that_has_an_answer_says_where_a_workload_goes() {
    let (plain, other) = (workload("Deployment", "it", ""), workload("Deployment", "other", ""));
    let for_gke = workload("Deployment", "it", "nodeSelector: {cloud.google.com/gke-nodepool: a}");
    let sent = |path: &str, to: &str| application(&format!("source: {{path: {path}}}, destination: {{name: {to}}}"));
    let listing = "clusters: [{name: west, paths: [apps/]}]".to_owned();
    let table = [
        (vec![("apps/a.yaml", plain.clone()), (".taintlint.yaml", listing)], "certain listed west"),
        (vec![("east/testdata/a.yaml", plain.clone())], "elsewhere test-data"),
        (vec![("east/tests/data/a.yaml", plain.clone())], "elsewhere test-data"),
        (vec![("apps/east/a.yaml", plain.clone()), ("app.yaml", sent("apps/east", "west"))], "certain reference west"),
        (
            vec![
                ("a/a.yaml", plain.clone()),
                ("b/b.yaml", other.clone()),
                ("1.yaml", sent("a", "north")),
                ("2.yaml", sent("b", "east")),
            ],
            "elsewhere other-destination",
        ),
        (
            vec![
                ("flux/edge/all.yaml", flux_kustomization("./apps", "")),
                ("apps/a.yaml", plain.clone()),
                ("apps/pool.yaml", gpu_pool()),
            ],
            "certain flux-entry edge",
        ),
        (vec![("infra/two/eks.yaml", format!("{}---\n{plain}", eksctl("west", "")))], "certain same-stream west"),
        (
            vec![("flux/east/all.yaml", flux_kustomization("./apps", "")), ("apps/west.yaml", plain.clone())],
            "certain name east",
        ),
        (vec![("west/east.yaml", plain.clone())], "certain name west"),
        (vec![("apps/east.yaml", plain.clone())], "certain name east"),
        (vec![("envs/north/a.yaml", plain.clone()), ("envs/east/b.yaml", other.clone())], "elsewhere sibling"),
        (vec![("envs/base/a.yaml", plain.clone()), ("envs/east/b.yaml", other.clone())], "shared nearness east west"),
        (vec![("apps/a.yaml", for_gke)], "elsewhere other-platform"),
        (vec![("infra/two/apps/a.yaml", plain.clone())], "certain nearness west"),
        (vec![("infra/three/a.yaml", plain.clone())], "shared beside east west"),
        (vec![("apps/a.yaml", plain.clone())], "shared nearness east west"),
    ];
    for (files, expected) in table {
        let inventory =
            files.iter().fold(two_clusters(), |project, (path, text)| project.with(path, text)).inventory("");
        let it = items(&inventory["workloads"])
            .iter()
            .find(|one| one["name"] == "it")
            .unwrap_or_else(|| panic!("{files:?}"));
        let words: Vec<_> =
            [&it["certainty"], &it["reason"]].into_iter().chain(items(&it["clusters"])).map(text).collect();
        assert_eq!(words.join(" "), expected, "{files:?}");
    }
}

#[test]
fn what_a_shared_workload_selects_and_tolerates_is_evidence() {
    let project = two_clusters().with("apps/a.yaml", workload("Deployment", "a", "nodeSelector: {colour: green}"));
    assert_eq!(project.check("").rules(), NONE);
    project.write("infra/two/eks.yaml", eksctl("west", "{key: other, effect: NoSchedule}"));
    project.write("apps/a.yaml", tolerating("a", "team"));
    assert_eq!(project.check("").rules(), NONE);
}

#[test]
fn absent_secrets_are_taken_to_set_no_placement_unless_they_are_all() {
    let release =
        |values: &str| helm_release("fluent-bit", &format!("valuesFrom: [{{kind: Secret, name: keys}}]{values}"));
    let project = Project::new().with("gpu.yaml", gpu_pool()).with("a.yaml", release(", values: {replicas: 1}"));
    assert_eq!(assumptions(&project), [json!(["The secrets in Secret keys set no placement."])]);
    for format in ["human", "concise", "github", "gitlab", "sarif", "junit", "markdown"] {
        let printed = project.run(&format!("check --format {format}")).stdout.replace('│', "");
        assert!(printed.split_whitespace().collect::<Vec<_>>().join(" ").contains("set no placement"), "{format}");
    }
    assert_eq!(project.with("a.yaml", release("")).check("").rules(), NONE);
}

#[test]
fn an_unread_module_adds_no_pool_unless_it_speaks_of_them() {
    let terraform = |argument: &str| {
        format!(
            "resource \"aws_eks_cluster\" \"a\" {{\n  name = \"shop\"\n}}\n{}module \"more\" {{\n  source = \"./absent\"\n  {argument} = 1\n}}\n",
            node_group("\"NO_SCHEDULE\"")
        )
    };
    let project = Project::new().with("a.yaml", workload("Deployment", "a", "nodeSelector: {colour: green}"));
    let project = project.with("main.tf", terraform("size"));
    assert_eq!(assumptions(&project), [json!(["No pool comes from module.more, whose source is not read."])]);
    assert!(text(&project.check("").json()["findings"][0]["message"]).contains("selects colour=green, which no node"));
    assert_eq!(project.with("main.tf", terraform("node_pools")).check("").rules(), NONE);
}

#[test]
fn admission_is_taken_to_add_what_it_names() {
    let added = list("dedicated");
    for admission in [
        format!("{{apiVersion: kyverno.io/v1, kind: ClusterPolicy, spec: {{rules: [{{mutate: {{patchStrategicMerge: {{spec: {{tolerations: {added}}}}}}}}}]}}}}"),
        format!("{{apiVersion: mutations.gatekeeper.sh/v1, kind: Assign, spec: {{location: spec.tolerations, parameters: {{assign: {{value: {added}}}}}}}}}"),
        r#"{apiVersion: v1, kind: Namespace, metadata: {name: default, annotations: {scheduler.alpha.kubernetes.io/defaultTolerations: '[{"key": "dedicated", "operator": "Exists"}]'}}}"#.into(),
    ] {
        let project = Project::new().with("gpu.yaml", gpu_pool()).with("a.yaml", stranded());
        assert_eq!(project.with("policy.yaml", &admission).check("").rules(), NONE, "{admission}");
        let project = Project::new().with("gpu.yaml", gpu_pool()).with("a.yaml", stranded());
        assert_eq!(project.with("policy.yaml", admission.replace("dedicated", "other")).check("").rules(), ["selects-untolerated"]);
    }
}

#[test]
fn a_later_layer_that_is_not_read_may_override_a_variable() {
    let project = Project::new().in_git().with("a.yaml", workload("DaemonSet", "logs", ""));
    let project =
        project.with("main.tf", node_group("var.effect") + "variable \"effect\" {\n  default = \"NO_SCHEDULE\"\n}\n");
    assert_eq!(project.check("").rules(), ["daemonset-misses-node"]);
    assert_eq!(project.with(".gitignore", "*.tfvars").with("terraform.tfvars", "").check("").rules(), NONE);

    let sources = |names: [&str; 2]| {
        format!(
            "postBuild: {{substituteFrom: {}}}",
            json!(names.map(|name| json!({"kind": "ConfigMap", "name": name})))
        )
    };
    for (names, count) in [(["absent", "here"], 1), (["here", "absent"], 0)] {
        let project = Project::new()
            .with("cluster/apps.yaml", flux_kustomization("./apps", &sources(names)))
            .with(
                "cluster/here.yaml",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: here}, data: {EFFECT: Never}}",
            )
            .with("apps/a.yaml", workload("Deployment", "a", "tolerations: [{key: a, effect: \"${EFFECT}\"}]"));
        assert_eq!(project.check("--select invalid-effect").rules().len(), count);
    }
}

#[test]
fn a_slip_from_the_vocabulary_needs_no_pool() {
    let slipping = |more: &[(&str, String)]| {
        let project = Project::new().with("a.yaml", tolerating("a", "example.com/bacth"));
        more.iter().fold(project, |project, (path, text)| project.with(path, text)).check("a.yaml .").places()
    };
    let (found, right) = (["a.yaml:11 unmatched-toleration"], |name| tolerating(name, "example.com/batch"));
    assert_eq!(slipping(&[("b.yaml", right("b")), ("c.yaml", right("c"))]), found);
    assert_eq!(slipping(&[("up.sh", "kubectl taint node a example.com/batch=1:NoSchedule".into())]), found);
    assert_eq!(slipping(&[("b.yaml", right("b"))]), NONE);
    let both = "tolerations: [{key: example.com/batch, operator: Exists}, {key: example.com/bacth, operator: Exists}]";
    assert_eq!(slipping(&[("b.yaml", right("b")), ("c.yaml", workload("Deployment", "c", both))]), NONE);
}

#[test]
fn a_key_in_two_files_is_no_slip_however_many_lists_one_has() {
    let many: String =
        (0..2000).map(|at| format!("---\n{}", tolerating(&format!("a{at}"), "example.com/bacth"))).collect();
    let project = Project::new().with("a.yaml", many).with("b.yaml", tolerating("b", "example.com/bacth"));
    project.write("up.sh", "create-pool example.com/batch=1:NoSchedule");
    assert_eq!(project.check("").rules(), NONE);
}

#[test]
fn the_odd_agent_out_takes_three_others() {
    let agent = |name: &str, more: &str| {
        workload(
            "DaemonSet",
            name,
            &format!("tolerations: [{{key: node-role.kubernetes.io/control-plane, operator: Exists}}{more}]"),
        )
    };
    let mut project = Project::new().with("odd.yaml", agent("odd", ""));
    for name in ["a", "b", "c"] {
        assert_eq!(project.check("").rules(), NONE);
        project = project.with(&format!("{name}.yaml"), agent(name, ", {key: team, operator: Exists}"));
    }
    assert_eq!(project.check("").places(), ["odd.yaml:10 inconsistent-tolerations"]);
}

#[test]
fn an_agent_that_misses_several_pools_has_one_finding_and_one_baseline_hides_it() {
    let project = ["a", "b", "c"]
        .iter()
        .fold(Project::new(), |project, name| project.with(&format!("{name}.yaml"), pool(name, Some(name))));
    let project = project.with("logs.yaml", workload("DaemonSet", "logs", ""));
    assert_eq!(project.check("").rules(), ["daemonset-misses-node"]);
    project.run("check --write-baseline baseline.json");
    assert_eq!(project.check("--baseline baseline.json").rules(), NONE);
    assert_eq!(project.check("--fix --unsafe-fixes").rules(), NONE);
}

#[test]
fn each_list_is_judged_or_listed_with_its_remedy() {
    let project = Project::new()
        .with("a.yaml", tolerating("a", "dedicated"))
        .with("up.sh", "gcloud x --node-taints=a=b:NoSchedule");
    let coverage =
        |project: &Project| ["judged", "unjudged"].map(|key| project.check("").json()["summary"][key].clone());
    assert_eq!((coverage(&project), project.check("").rules()), ([json!(0), json!(2)], Vec::new()));
    assert_eq!(project.check("--select unjudged").places(), ["a.yaml:11 unjudged", "up.sh:1 unjudged"]);
    assert!(items(&project.inventory("")["unjudged"]).iter().all(|list| text(&list["remedy"]).contains("--cluster")));
    assert_eq!(coverage(&project.with("gpu.yaml", gpu_pool())), [2, 1]);
}

#[test]
fn a_release_that_loses_its_only_tolerations_is_warned_of() {
    let project = Project::new().with("gpu.yaml", gpu_pool());
    let project = project
        .with("a.yaml", helm_release("own", &format!("values: {{tolerations: {}}}", list("dedicated"))))
        .committed();
    project.write("a.yaml", helm_release("own", "values: {replicas: 2}"));
    assert_eq!(project.run("diff --base main --format json").places(), ["a.yaml:1 lost-toleration"]);
    project.write("a.yaml", "");
    assert_eq!(project.run("diff --base main --format json").rules(), NONE);
}

#[test]
fn a_baseline_of_what_is_not_judged_holds_at_once() {
    let project = Project::new().with("a.yaml", workload("DaemonSet", "logs", &format!("tolerations: {}", list("a"))));
    project.write(".taintlint.yaml", "rules: {unjudged: warning}\ncritical-taints: [b:NoSchedule]");
    project.run("check --write-baseline baseline.json");
    assert_eq!(project.check("--baseline baseline.json").rules(), NONE);
}

#[test]
fn a_stage_in_the_name_of_a_cluster_is_a_name_too() {
    let project = Project::new().with("infra/eks.yaml", eksctl("acme-prod", "{key: team, effect: NoSchedule}"));
    let project = project.with("k8s/prod/a.yaml", stranded()).with("k8s/local/a.yaml", stranded());
    assert_eq!(project.check("").places(), ["k8s/prod/a.yaml:10 selects-untolerated"]);
}

#[test]
fn a_fault_in_two_clusters_names_both() {
    let project = two_clusters()
        .with("infra/two/eks.yaml", eksctl("west", "{key: team, effect: NoSchedule}"))
        .with("apps/a.yaml", stranded());
    let project =
        project.with(".taintlint.yaml", "clusters: [{name: east, paths: [apps/]}, {name: west, paths: [apps/]}]");
    assert!(text(&project.check("").json()["findings"][0]["message"]).ends_with("(in clusters east and west)"));
}

#[test]
fn the_last_cluster_without_a_name_is_assumed_for_the_sibling_on_its_platform() {
    let helmfile = |more: &str| format!("releases: [{{name: logs, chart: fluent/fluent-bit}}{more}]");
    let project = Project::new()
        .with(
            "infra/a.tf",
            node_group("\"NO_SCHEDULE\"").replace("\"shop\"", "aws_eks_cluster.a.name")
                + "resource \"aws_eks_cluster\" \"a\" {\n  name = data.a.b.name\n}\n",
        )
        .with("eks/west.yaml", eksctl("west", ""))
        .with("clusters/west.yaml", helmfile(""))
        .with("clusters/ocean.yaml", helmfile(""))
        .with("clusters/ci.yaml", helmfile(", {name: a, chart: eks/aws-thing}"));
    assert_eq!(project.check("").places(), ["clusters/ci.yaml:1 unschedulable"]);
    assert!(assumptions(&project)[0].to_string().contains("It goes to cluster"));
}

#[test]
fn the_literal_taints_of_an_unread_module_are_checked_and_known() {
    let module = |taint: &str| {
        format!("module \"a\" {{\n  source = \"./absent\"\n  pools = {{ a = {{ node_taints = [{taint}] }} }}\n}}\n")
    };
    for taint in ["\"example.com/batch=1:NoSchedule\"", "{ key = \"example.com/batch\", effect = \"NO_SCHEDULE\" }"] {
        let project =
            Project::new().with("main.tf", module(taint)).with("a.yaml", tolerating("a", "example.com/bacth"));
        assert_eq!(project.check("").places(), ["a.yaml:11 unmatched-toleration"], "{taint}");
        project
            .write("main.tf", module(&taint.replace("NoSchedule", "NoSchedul").replace("NO_SCHEDULE", "NO_SCHEDUL")));
        assert_eq!(project.check("main.tf").places(), ["main.tf:3 invalid-effect"], "{taint}");
    }
}

#[test]
fn an_encoded_secret_beside_other_values_sets_no_placement() {
    let release = helm_release("own", "valuesFrom: [{kind: Secret, name: more}], values: {nodeSelector: {pool: gpu}}");
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: more}\ndata: {values.yaml: 'ENC[AES256_GCM,data:AA==,type:str]'}";
    let project = Project::new().with("a.yaml", release).with("b.yaml", secret).with("gpu.yaml", gpu_pool());
    assert_eq!(project.check("").rules(), ["selects-untolerated"]);
}

#[test]
fn a_toleration_lacks_the_value_of_the_only_taint_with_its_key_though_no_pool_is_known() {
    let call =
        |taints: &str| format!("module \"aks\" {{\n  source = \"acme/aks/azurerm\"\n  node_taints = [{taints}]\n}}");
    let pod = workload("Deployment", "web", "tolerations: [{key: team, effect: NoSchedule}]");
    let project = Project::new().with("main.tf", call("\"team=a:NoSchedule\"")).with("web.yaml", pod);
    assert_eq!(project.check("").places(), ["web.yaml:10 unmatched-toleration"]);
    project.write("main.tf", call("\"team=a:NoSchedule\", \"team:NoSchedule\""));
    assert_eq!(project.check("").rules(), NONE);
}

#[test]
fn a_guess_leaves_out_a_reserved_cluster_only_if_it_is_the_exception() {
    let reserved = eksctl("arm", "{key: arm, effect: NoSchedule}").replace("{name: a}, ", "");
    let aliased = "a: &pod {affinity: {podAntiAffinity: {a: b}}}\nb: *pod\nc: *pod\n";
    let project = two_clusters().with("infra/three/eks.yaml", reserved).with("apps/values.yaml", aliased);
    let report = project.check("").json();
    assert_eq!(items(&report["findings"]).len(), 1, "{report}");
    assert_eq!(report["findings"][0]["assumes"][1], "It goes to cluster arm.", "{report}");
    assert_eq!(project.with("infra/four/eks.yaml", eksctl("north", "")).check("").rules(), NONE);
}

#[test]
fn a_job_goes_to_the_cluster_that_stands_beside_its_spec() {
    let job = |cluster: &str| format!("- cluster: {cluster}\n  spec: {{containers: [{{image: a}}], {SELECTS_GPU}}}\n");
    let jobs = format!("periodics:\n{}", ["west", "east", "east", "north"].map(job).concat());
    assert_eq!(
        two_clusters().with("west/jobs.yaml", jobs).check("").places(),
        ["west/jobs.yaml:5 selects-untolerated", "west/jobs.yaml:7 selects-untolerated"]
    );
}

#[test]
fn a_named_cluster_answers_to_its_folder_among_the_environments() {
    let project = Project::new()
        .with("deploy/infra/environments/blue/main.tf", node_group("\"NO_SCHEDULE\""))
        .with("deploy/infra/environments/green/main.tf", node_group("\"PREFER_NO_SCHEDULE\""))
        .with("deploy/k8s/blue/a.yaml", stranded())
        .with("deploy/k8s/green/a.yaml", stranded());
    assert_eq!(project.check("").places(), ["deploy/k8s/blue/a.yaml:10 selects-untolerated"]);
}
