//! Several repositories as one workspace: `--with`, `with:`, and sources that lead to another clone.

use serde_json::json;

use crate::lsp_client::{Client, uri};
use crate::support::{
    NONE, Project, SELECTS_GPU, application, faulty, flux_kustomization, gpu_pool, items, node_group, pool, stranded,
    text, workload,
};

const STRANDED: &str = "selects-untolerated";

/// The pool in `infra` keeps the workload in `apps` out, and each clone has a fault of its own.
fn two_clones() -> Project {
    Project::new()
        .with("infra/gpu.yaml", gpu_pool())
        .with("infra/own.yaml", faulty())
        .with("apps/train.yaml", stranded())
        .with("apps/own.yaml", faulty())
        .with_clones(&["infra", "apps"])
}

#[test]
fn of_another_clone_only_the_findings_that_lead_to_the_paths_are_reported() {
    let project = two_clones();
    let places = |folder, arguments| project.run_in(folder, &format!("check --format json {arguments}")).places();
    assert_eq!(places("apps", ""), ["own.yaml:7 invalid-effect"]);
    assert_eq!(places("apps", "--with ../infra"), ["own.yaml:7 invalid-effect", "train.yaml:10 selects-untolerated"]);
    assert_eq!(places("infra", "gpu.yaml --with ../apps"), ["../apps/train.yaml:10 selects-untolerated"]);
    assert_eq!(places("", "apps/train.yaml infra/gpu.yaml"), ["apps/train.yaml:10 selects-untolerated"]);
    project.run_in("infra", "check --fix --unsafe-fixes --with ../apps");
    assert_eq!([project.read("apps/train.yaml"), project.read("apps/own.yaml")], [stranded(), faulty()]);
}

#[test]
fn standard_input_is_judged_against_the_pools_of_with() {
    assert_eq!(two_clones().pipe("check - --with infra --format json", stranded()).rules(), [STRANDED]);
}

#[test]
fn a_folder_with_root_true_sees_only_what_it_is_given() {
    let project = two_clones().with("apps/.taintlint.yaml", "root: true");
    assert_eq!(project.check("apps/train.yaml infra/gpu.yaml").rules(), NONE);
    assert_eq!(project.check("apps/train.yaml --with infra").rules(), [STRANDED]);
    project.write("apps/.taintlint.yaml", "root: true\nwith: [../infra]");
    assert_eq!(project.check("apps/train.yaml").rules(), [STRANDED]);
}

#[test]
fn the_with_of_a_folder_that_is_kept_apart_adds_nothing_to_the_rest() {
    let project = Project::new()
        .with("own/train.yaml", stranded())
        .with("apart/apps/.taintlint.yaml", "root: true\nwith: [../infra]")
        .with("apart/infra/.taintlint.yaml", "root: true")
        .with("apart/infra/gpu.yaml", gpu_pool())
        .in_git();
    assert_eq!(project.pools("own"), NONE);
    assert_eq!(project.pools("apart/apps").len(), 1);
}

#[test]
fn any_configuration_of_the_workspace_may_add_to_it() {
    let project = two_clones()
        .with("apps/deep/.taintlint.yaml", "with: [../../between]")
        .with("between/.taintlint.yaml", "with: [../infra]");
    assert_eq!(project.check("apps/train.yaml").rules(), [STRANDED]);
}

#[test]
fn an_absent_path_is_an_error_as_a_flag_and_unjudged_in_the_configuration() {
    let project = Project::new().with("a.yaml", stranded()).committed();
    project.run("check --with ../none").assert_failed("no such file or folder");
    project.write(".taintlint.yaml", "# clones\nwith:\n  - ../none\n");
    for command in ["check", "diff --base main"] {
        let output = project.run(&format!("{command} --format json"));
        assert!(
            output.code == 0 && output.stderr.contains(".taintlint.yaml:3: ../none of `with:` is absent"),
            "{output:?}"
        );
    }
    assert_eq!(project.check("").json()["summary"]["unjudged"], 1);
    assert_eq!(project.check("--select unjudged").places(), [".taintlint.yaml:3 unjudged"]);
}

#[test]
fn what_cannot_be_read_in_another_clone_is_no_pass() {
    let project = two_clones().with("apps/train.yaml", "tolerations: [");
    assert_eq!(project.inventory("infra --with apps")["unread"][0]["path"], "apps/train.yaml");
    project.write("apps/.taintlint.yaml", "unknown: 1");
    project.run("check infra --with apps").assert_failed("apps/.taintlint.yaml:1");
}

#[test]
fn generated_files_are_read_though_git_ignores_them() {
    for pattern in ["dist/", "dist/*", "*.k8s.yaml"] {
        let project = Project::new()
            .with(".gitignore", pattern)
            .with("dist/all.k8s.yaml", [gpu_pool(), faulty()].join("\n---\n"))
            .with("a.yaml", stranded())
            .committed();
        assert_eq!(project.check("").rules(), NONE, "{pattern}");
        assert_eq!(project.check("--with dist").places(), ["a.yaml:10 selects-untolerated"], "{pattern}");
    }
}

#[test]
fn a_configuration_cannot_open_a_folder_outside_git_to_references() {
    let group = node_group("\"NO_SCHEDULE\"").replace("value = \"gpu\"", "value = file(\"../home/token\")");
    let project = Project::new()
        .with("home/token", "hunter2")
        .with("home/a.yaml", stranded())
        .with("repo/main.tf", group)
        .with_clones(&["repo"]);
    assert!(project.run("inventory repo --with home").stdout.contains("hunter2"));
    project.write("repo/.taintlint.yaml", "with: [../home]");
    assert!(!project.run("inventory repo").stdout.contains("hunter2"));
}

#[test]
fn the_gate_of_the_pools_names_whom_a_change_evicts_in_another_clone() {
    // Beside it, or checked out within it.
    for (apps, with) in [("apps", "../apps"), ("infra/apps", "apps")] {
        let project = Project::new().with("infra/gpu.yaml", pool("gpu", None)).with_clones(&["infra"]);
        let project = project.with(&format!("{apps}/train.yaml"), stranded()).with_clones(&[apps]);
        let diff = |more: &str| project.run_in("infra", &format!("diff --base main --format json {more}"));
        assert_eq!(diff(&format!("--with {with}")).code, 0);
        project.write("infra/gpu.yaml", gpu_pool().replace("NoSchedule", "NoExecute"));
        let by_flag = diff(&format!("--with {with}"));
        // The configuration is new, and holds for the old side too.
        project.write("infra/.taintlint.yaml", format!("with: [{with}]"));
        for output in [by_flag, diff("")] {
            assert_eq!((output.code, output.places()), (1, vec!["gpu.yaml:9 lost-placement".into()]));
            assert!(output.stdout.contains("Deployment/train is evicted"), "{output:?}");
        }
    }
}

#[test]
fn each_work_tree_among_the_paths_is_compared_with_its_own_base() {
    let project = Project::new()
        .with("infra/gpu.yaml", pool("gpu", None))
        .with("apps/train.yaml", stranded())
        .with_clones(&["infra", "apps"]);
    project.write("infra/gpu.yaml", gpu_pool());
    assert_eq!(project.run("diff --base main infra apps --format json").rules(), ["lost-placement"]);
    project.write(
        "apps/train.yaml",
        workload("Deployment", "train", &format!("{SELECTS_GPU}\ntolerations: [{{key: dedicated, operator: Exists}}]")),
    );
    assert_eq!(project.run("diff --base main infra apps --format json").rules(), NONE);
}

#[test]
fn a_change_to_one_of_the_clusters_that_share_a_workload_fails_the_gate() {
    let project = Project::new()
        .with("infra/east/gpu.yaml", pool("gpu", None))
        .with("infra/west/gpu.yaml", pool("gpu", None))
        .with("apps/train.yaml", stranded())
        .with_clones(&["infra", "apps"]);
    for change in [gpu_pool(), pool("cpu", None)] {
        project.write("infra/west/gpu.yaml", change);
        let report = project.run("diff --base main infra --with apps --format json").json();
        assert_eq!(report["findings"][0]["assumes"], json!(["It goes to cluster west/gpu.yaml."]), "{report}");
    }
}

#[test]
fn place_evict_and_inventory_show_the_other_end() {
    let project = two_clones();
    for command in ["place", "evict --taint new:NoExecute", "inventory"] {
        let output = project.run_in("infra", &format!("{command} --with ../apps"));
        assert!(output.stdout.contains("train"), "{command}: {output:?}");
    }
    assert_eq!(project.pools("apps --with infra"), ["gpu.yaml/gpu dedicated=gpu:NoSchedule"]);
}

#[test]
fn the_editor_follows_a_pool_in_another_clone() {
    let project = two_clones().with("apps/.taintlint.yaml", "with: [../infra]");
    let (mut client, [train, nodes]) =
        (Client::start(json!({})), ["apps/train.yaml", "infra/gpu.yaml"].map(|path| uri(&project.path(path))));
    client.open(&nodes, &gpu_pool());
    client.notify(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": train, "languageId": "yaml", "version": 1, "text": stranded()}}),
    );
    assert_eq!(client.rules_of(&train), [STRANDED]);
    client.change(&nodes, &pool("gpu", None));
    assert_eq!(client.rules_of(&train), NONE);
}

#[test]
fn clones_that_each_declare_a_cluster_of_one_name_keep_their_own() {
    let cluster = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: shop}\nmanagedNodeGroups: [{name: main}]";
    let project = Project::new()
        .with("a/eks.yaml", cluster)
        .with("b/eks.yaml", cluster)
        .with("b/train.yaml", stranded())
        .with_clones(&["a", "b"]);
    assert_eq!(project.workloads("a b"), ["shop (b)/train"]);
    assert_eq!(project.check("a b").rules(), ["unschedulable"]);
}

/// The names of the workloads of `inventory`.
fn applied(project: &Project, arguments: &str) -> Vec<String> {
    items(&project.inventory(arguments)["workloads"]).iter().map(|one| text(&one["name"]).to_owned()).collect()
}

#[test]
fn an_application_takes_its_folder_from_the_repository_that_it_names() {
    let source =
        |url: &str| application(&format!("source: {{repoURL: '{url}', path: web, kustomize: {{namePrefix: argo-}}}}"));
    let project = Project::new()
        .with("fleet/web/a.yaml", workload("Deployment", "local", SELECTS_GPU))
        .with("copy/web/a.yaml", workload("Deployment", "remote", SELECTS_GPU))
        .with_clones(&["fleet", "copy"]);
    project.git("-C fleet remote add origin https://example.com/acme/fleet.git");
    project.git("-C copy remote add origin git@example.com:acme/apps.git");
    project.write("fleet/app.yaml", source("https://example.com/acme/apps"));
    assert_eq!(applied(&project, "fleet"), ["local"]);
    assert_eq!(applied(&project, "fleet --with copy"), ["argo-remote", "local"]);
    // A mirror, which most references use.
    project.write(
        "fleet/app.yaml",
        [source("https://mirror.example/x/y"), source("https://mirror.example/x/y")].join("---\n"),
    );
    assert_eq!(applied(&project, "fleet"), ["argo-local"]);
}

#[test]
fn flux_follows_a_git_repository_into_its_clone() {
    let source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: team}\nspec: {url: 'https://example.com/acme/apps'}\n---\n";
    let applying = flux_kustomization("./", "sourceRef: {kind: GitRepository, name: team}, namePrefix: flux-");
    let project = Project::new()
        .with("fleet/clusters/prod/team.yaml", [source, &applying].concat())
        .with("apps/train.yaml", stranded());
    assert_eq!(applied(&project.with_clones(&["fleet", "apps"]), "fleet --with apps"), ["flux-train"]);
}

const CALL: &str = "module \"gpu\" {\n  source = \"SOURCE\"\n  effect = \"NO_SCHEDULE\"\n}\n";

#[test]
fn a_module_is_read_from_its_clone_by_any_form_of_address() {
    let module = node_group("var.effect") + "variable \"effect\" {}";
    let project = Project::new()
        .with("terraform-aws-pool/main.tf", &module)
        .with("live/a.yaml", stranded())
        .with_clones(&["terraform-aws-pool", "live"]);
    for source in ["git@example.com:acme/terraform-aws-pool.git?ref=v1", "registry.example.com/acme/pool/aws"] {
        project.write("live/main.tf", CALL.replace("SOURCE", source));
        assert_eq!(project.check("live --with terraform-aws-pool").rules(), [STRANDED], "{source}");
        assert_eq!(project.check("live").rules(), NONE);
    }
}

#[test]
fn a_fetched_module_is_read_and_its_faults_stand_on_the_call() {
    let source = "git::https://example.com/acme/pools.git//gpu?ref=v1";
    let manifest = json!({"Modules": [{"Key": "gpu", "Source": source, "Dir": ".terraform/modules/gpu/gpu"}]});
    let project = Project::new()
        .with(".gitignore", ".terraform")
        .with("main.tf", CALL.replace("SOURCE", source))
        .with(".terraform/modules/modules.json", manifest.to_string())
        .with(".terraform/modules/gpu/gpu/main.tf", node_group("var.effect") + "variable \"effect\" {}")
        .with("a.yaml", stranded())
        .committed();
    assert_eq!(project.check("").rules(), [STRANDED]);
    project.write(".terraform/modules/gpu/gpu/main.tf", node_group("\"NoSchedule\""));
    assert_eq!(project.check("--fix --select invalid-effect").places(), ["main.tf:1 invalid-effect"]);
    assert_eq!(project.read(".terraform/modules/gpu/gpu/main.tf"), node_group("\"NoSchedule\""));
    // What was fetched for another revision says nothing.
    project.write("main.tf", CALL.replace("SOURCE", &source.replace("v1", "v2")));
    assert_eq!(project.pools(""), NONE);
}

#[test]
fn a_list_of_fetched_modules_cannot_lead_out_of_the_workspace() {
    let manifest =
        json!({"Modules": [{"Key": "gpu", "Source": "acme/pool/aws", "Dir": "../other/.terraform/modules/gpu"}]});
    let project = Project::new()
        .with("live/main.tf", CALL.replace("SOURCE", "acme/pool/aws"))
        .with("live/.terraform/modules/modules.json", manifest.to_string())
        .with("other/.terraform/modules/gpu/main.tf", node_group("\"NO_SCHEDULE\""));
    assert_eq!(project.with_clones(&["live"]).pools("live"), NONE);
}

#[test]
fn diff_says_that_two_versions_of_a_module_are_not_compared() {
    let source = "git::https://example.com/acme/pools.git?ref=v1";
    let manifest = json!({"Modules": [{"Key": "gpu", "Source": source, "Dir": ".terraform/modules/gpu"}]});
    let project = Project::new()
        .with(".gitignore", ".terraform")
        .with("main.tf", CALL.replace("SOURCE", source))
        .with(".terraform/modules/modules.json", manifest.to_string())
        .with(".terraform/modules/gpu/main.tf", node_group("\"NO_SCHEDULE\""))
        .with("a.yaml", workload("Deployment", "a", &format!("{SELECTS_GPU}\ntolerations: [{{operator: Exists}}]")))
        .committed();
    project.write("main.tf", CALL.replace("SOURCE", &source.replace("v1", "v2")));
    let output = project.run("diff --base main");
    assert_eq!(output.code, 0, "{output:?}");
    assert!(output.stderr.contains("module.gpu goes from v1 to v2"), "{output:?}");
    assert!(output.stderr.contains("the cluster of 1 of the workloads is not known"), "{output:?}");
}

#[test]
fn a_pool_with_unknown_labels_does_not_hide_the_loss_of_a_named_one() {
    let other =
        "resource \"aws_eks_node_group\" \"other\" {\n  cluster_name = \"shop\"\n  labels = data.a.b.labels\n}\n";
    let pools = node_group("\"NO_SCHEDULE\"") + other;
    let tolerant = format!("{SELECTS_GPU}\ntolerations: [{{key: dedicated, value: gpu}}]");
    let project =
        Project::new().with("main.tf", &pools).with("a.yaml", workload("Deployment", "a", &tolerant)).committed();
    project.write("main.tf", pools.replace("value = \"gpu\"", "value = \"ml\""));
    let output = project.run("diff --base main --format concise");
    assert_eq!(output.code, 1, "{output:?}");
    assert!(output.stdout.contains("assumes: No pool with unknown labels"), "{output:?}");
}

#[test]
fn a_file_whose_taint_takes_a_value_from_another_is_judged() {
    let pool =
        node_group("\"NO_SCHEDULE\"").replace("value = \"gpu\"", "value = var.v").replace("\"dedicated\"", "var.v");
    let project = Project::new().with("main.tf", pool + "variable \"v\" {}").with("terraform.tfvars", "v = \"gpu\"");
    assert_eq!(project.with("a.yaml", stranded()).check("--select unjudged").rules(), NONE);
}
