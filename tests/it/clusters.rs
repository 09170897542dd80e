//! Several clusters in one repository, and which a workload goes to.

use serde_json::{Value, json};

use crate::support::{NONE, Project, gpu_pool, items, pool, stranded};

/// Both have a pool `gpu`, which only `east` taints.
fn two_clusters() -> Project {
    Project::new().with("nodes/east/gpu.yaml", gpu_pool()).with("nodes/west/gpu.yaml", pool("gpu", None))
}

fn eksctl(name: &str, taints: &str) -> String {
    format!(
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: {name}}}\n\
         managedNodeGroups: [{{name: gpu, labels: {{pool: gpu}}, taints: [{taints}]}}]\n"
    )
}

fn flux(name: &str, path: &str) -> String {
    format!(
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}}}\nspec: {{path: {path}}}\n"
    )
}

#[test]
fn pools_of_one_name_do_not_overwrite_each_other_in_place() {
    let project = two_clusters().with("a.yaml", stranded());
    let answers = |arguments: &str| -> Vec<Value> {
        let report = project.run(&format!("place --format json {arguments}")).json();
        items(&report["workloads"])
            .iter()
            .map(|one| json!([one["cluster"], one["nodes"], one["path"], one["line"]]))
            .collect()
    };
    let [east, west] =
        [json!(["nodes/east/gpu.yaml", [], "a.yaml", 2]), json!(["nodes/west/gpu.yaml", ["gpu"], "a.yaml", 2])];
    for paths in [".", "nodes/west nodes/east a.yaml", "a.yaml --cluster nodes"] {
        assert_eq!(answers(paths), [east.clone(), west.clone()], "{paths}");
    }
    assert_eq!(answers("--cluster-name west"), [west]);
    assert!(project.run("place").stdout.starts_with("Cluster nodes/east/gpu.yaml\nWORKLOAD"));
    project.run("evict --taint a:NoExecute --node gpu").assert_failed("several clusters have gpu; say which");
    let evicted = project.run("evict --taint a:NoExecute --node gpu --cluster-name west --format json").json();
    assert_eq!(
        items(&evicted["workloads"]).iter().map(|one| &one["cluster"]).collect::<Vec<_>>(),
        ["nodes/west/gpu.yaml"]
    );
}

#[test]
fn a_cluster_name_settles_a_doubt_and_leaves_out_what_goes_elsewhere() {
    let project = two_clusters().with("a.yaml", stranded()).with("nodes/west/b.yaml", stranded());
    assert_eq!(project.check("--cluster-name west").rules(), NONE);
    let output = project.check("--cluster-name east");
    assert_eq!(output.places(), ["a.yaml:10 selects-untolerated"]);
    assert!(output.stderr.contains("other clusters: 1"), "{output:?}");
    project.run("check --cluster-name north").assert_failed("unknown cluster");
}

#[test]
fn the_configuration_says_where_files_go() {
    let project = two_clusters().with("apps/a.yaml", stranded()).with("apps/b.yaml", stranded());
    project.write(
        ".taintlint.yaml",
        "clusters:\n- {name: one, paths: [nodes/east, apps/a.yaml]}\n- {name: two, paths: [nodes/west, apps]}",
    );
    let output = project.check("");
    assert_eq!(output.places(), ["apps/a.yaml:10 selects-untolerated"]);
    assert_eq!(output.json()["findings"][0]["cluster"], "one");
    assert_eq!(project.inventory("")["workloads"][0]["clusters"], json!(["one", "two"]));

    project.write(".taintlint.yaml", "clusters: [{name: one, paths: [apps/b.yaml], nodes: [{name: general}]}]");
    assert_eq!(project.check("apps/b.yaml").places(), ["apps/b.yaml:10 unschedulable"]);
}

#[test]
fn named_clusters_in_a_given_folder_stay_apart() {
    let project = Project::new()
        .with("infra/a.yaml", eksctl("public-1", "{key: a, effect: NoSchedule}"))
        .with("infra/b.yaml", eksctl("private-1", ""));
    for name in ["web_Public1", "web_private-1", "web"] {
        project.write(&format!("apps/{name}.yaml"), stranded());
    }
    assert_eq!(
        project.check("apps --cluster infra").places(),
        ["apps/web.yaml:10 selects-untolerated", "apps/web_Public1.yaml:10 selects-untolerated"]
    );
    assert_eq!(project.check("apps --cluster infra --cluster-name public-1").rules().len(), 2);
}

#[test]
fn a_named_file_of_a_given_cluster_hears_of_what_it_strands() {
    let project = Project::new().with("nodes/gpu.yaml", gpu_pool()).with("a.yaml", stranded());
    let project = project.with(".taintlint.yaml", "cluster: nodes").in_git();
    assert_eq!(project.check("nodes/gpu.yaml").places(), ["a.yaml:10 selects-untolerated"]);
}

#[test]
fn a_flux_entry_folder_leads_to_its_pools_and_its_workloads() {
    let project = two_clusters()
        .with("clusters/prod/all.yaml", flux("nodes", "./nodes/east") + &flux("apps", "./apps/one"))
        .with("clusters/stage/all.yaml", flux("nodes", "./nodes/west") + &flux("apps", "./apps/two"))
        .with("clusters/bare/all.yaml", flux("apps", "./apps/three") + &flux("foreign", "./"))
        .with("apps/base/kustomization.yaml", "resources: [a.yaml]")
        .with("apps/one/kustomization.yaml", "resources: [../base, .]")
        .with("apps/two/kustomization.yaml", "resources: [../base, b.yaml]");
    for path in ["base/a", "two/b", "three/c"] {
        project.write(&format!("apps/{path}.yaml"), stranded());
    }
    assert_eq!(project.check("").places(), ["apps/base/a.yaml:10 selects-untolerated"]);
    let inventory = project.inventory("");
    let clusters: Vec<_> = items(&inventory["workloads"]).iter().map(|one| one["clusters"].clone()).collect();
    assert_eq!(clusters, [json!(["prod", "stage"]), json!([]), json!(["stage"])]);
}

#[test]
fn a_folder_for_each_pool_is_one_cluster_and_non_prod_is_not_prod() {
    let project = Project::new().with("pools/gpu/a.yaml", gpu_pool()).with("pools/web/a.yaml", pool("web", None));
    assert_eq!(project.pools(""), ["pools/gpu dedicated=gpu:NoSchedule", "pools/web"]);

    let project =
        Project::new().with("a.yaml", eksctl("prod", "{key: a, effect: NoSchedule}")).with("b.yaml", eksctl("dev", ""));
    let output = project.with("prod/a.yaml", stranded()).with("non-prod/a.yaml", stranded()).check("");
    assert_eq!(output.places(), ["prod/a.yaml:10 selects-untolerated"]);
    assert!(output.stdout.contains("(in cluster prod)"));
}

#[test]
fn a_listed_cluster_is_none_of_the_same_name_outside_a_root_folder() {
    let project = Project::new()
        .with("other/cluster.yaml", eksctl("shop", "{key: dedicated, value: gpu, effect: NoSchedule}"))
        .with("own/cluster.yaml", eksctl("shop", ""))
        .with("own/apps/a.yaml", stranded())
        .with("own/.taintlint.yaml", "root: true\nclusters: [{name: shop, paths: [apps/]}]");
    assert_eq!(project.check("").rules(), NONE);
    project.write("own/cluster.yaml", project.read("other/cluster.yaml"));
    assert_eq!(project.check("").rules(), ["selects-untolerated"]);
}

#[test]
fn a_folder_of_pools_that_is_named_after_a_stage_takes_the_workloads_of_that_stage() {
    let project = Project::new()
        .with("nodes/acme-prod/gpu.yaml", gpu_pool())
        .with("nodes/acme-dev/gpu.yaml", pool("gpu", None))
        .with("apps/prod/a.yaml", stranded())
        .with("apps/acme-dev/a.yaml", stranded());
    assert_eq!(project.check("").places(), ["apps/prod/a.yaml:10 selects-untolerated"]);
}
