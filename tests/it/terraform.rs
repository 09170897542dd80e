//! Terraform: what is evaluated, where findings stand, and what stays unknown.

use serde_json::json;

use crate::support::{
    NONE, Project, SELECTS_GPU, gpu_pool, items, node_group, stranded, terraform_release, text, workload,
};

/// A pool `gpu` of the cluster `shop`, whose taints are the list `taints`, on line 7.
fn group(meta: &str, taints: &str) -> String {
    format!(
        "resource \"aws_eks_node_group\" \"gpu\" {{\n  {meta}\n  cluster_name = \"shop\"\n  node_group_name = \"gpu\"\n  \
         labels = {{ pool = \"gpu\" }}\n  dynamic \"taint\" {{\n    for_each = {taints}\n    content {{\n      \
         key = taint.value.key\n      effect = taint.value.effect\n    }}\n  }}\n}}\n"
    )
}

const TAINTS: &str = r#"[{ key = "gpu", effect = "NO_SCHEDULE" }]"#;
const FAULTY: &str = r#"[{ key = "gpu", effect = "NoSchedule" }]"#;

#[test]
fn what_is_unknown_gives_no_finding_and_has_a_reason() {
    let agent = workload("DaemonSet", "logs", "");
    let project = Project::new().with("logs.yaml", agent).with("main.tf", group("", TAINTS));
    assert_eq!(project.check("").rules(), ["daemonset-misses-node"]);
    for (meta, taints, reason) in [
        ("", "data.a.b.taints", "data source"),
        ("", &format!("var.flag ? {TAINTS} : []"), "var.flag: it has no value"),
        ("", "cidrsubnets(1)", "not evaluated"),
        ("", "local.taints", "depends on itself"),
        ("", "jsondecode(file(\"/etc/hostname\"))", "no file of the workspace"),
        ("count = terraform.workspace == \"a\" ? 1 : 0", TAINTS, "existence"),
    ] {
        project
            .write("main.tf", group(meta, taints) + "variable \"flag\" {}\nlocals { taints = concat(local.taints) }");
        let assumed: Vec<_> =
            items(&project.check("").json()["findings"]).iter().map(|one| one["assumes"].to_string()).collect();
        assert_eq!(
            assumed,
            Vec::from_iter((reason == "existence").then_some(r#"["Some environment has pool gpu."]"#)),
            "{taints}"
        );
        let unknown = project.inventory("")["clusters"][0]["pools"][0]["unknown"].to_string();
        assert!(unknown.contains(reason), "{unknown}");
    }
}

#[test]
fn a_fault_is_found_even_where_it_may_not_be_applied() {
    for (meta, taints) in [("count = 0", FAULTY), ("count = var.n", FAULTY), ("", &format!("var.flag ? {FAULTY} : []"))]
    {
        assert_eq!(
            Project::new().with("main.tf", group(meta, taints)).check("").places(),
            ["main.tf:7 invalid-effect"],
            "{meta}"
        );
    }
}

#[test]
fn a_pool_that_is_switched_off_is_checked_and_may_be_switched_on_from_elsewhere() {
    let module = |taints: &str| {
        format!(
            "variable \"has_gpus\" {{ default = false }}\n\
             locals {{ gpu = {{ labels = {{ pool = \"gpu\" }}, {taints} }} }}\n\
             module \"eks\" {{\n  source = \"terraform-aws-modules/eks/aws\"\n  cluster_name = \"shop\"\n  \
             eks_managed_node_groups = merge({{ general = {{}} }}, var.has_gpus ? {{ gpu = local.gpu }} : {{}})\n}}\n"
        )
    };
    let project = Project::new().with("logs.yaml", workload("DaemonSet", "logs", ""));
    for (taints, found) in
        [(format!("taints = {FAULTY}"), "invalid-effect"), (format!("taint = {TAINTS}"), "ignored-taints")]
    {
        project.write("main.tf", module(&taints));
        assert_eq!(project.check("").places(), [format!("main.tf:2 {found}")]);
    }

    project.write("main.tf", module(&format!("taints = {TAINTS}")));
    project.write("train.yaml", stranded());
    assert_eq!(project.pools(""), ["shop/general"]);
    assert_eq!(project.check("").rules(), ["unschedulable"]);
    project.write("variables.tf", "variable \"environment\" {}");
    assert_eq!(project.check("").rules(), ["daemonset-misses-node", "selects-untolerated"]);
    assert_eq!(project.check("").json()["findings"][0]["assumes"][0], "Some environment has pool gpu.");
    project.write("terraform.tfvars", "environment = \"prod\"");
    assert_eq!(project.check("").rules(), ["unschedulable"]);
}

#[test]
fn cycles_and_huge_expansions_meet_a_limit() {
    let chain = |form: &str, length| {
        (0..length)
            .map(|at| format!("a{} = {}\n", at + 1, form.replace('@', &format!("local.a{at}"))))
            .collect::<String>()
    };
    let nested = "[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : 1 if c < 0]]]";
    for (locals, last) in [
        (chain("concat(@, @)", 60), "local.a60"),
        (chain("[@, @]", 60), "flatten(local.a60)"),
        (chain("[\"${@[0]}${@[0]}\"]", 60).replace("local.a0[0]", "\"x\""), "[{ key = local.a60[0] }]"),
        (chain("@", 5000), "local.a5000"),
        (String::new(), nested),
    ] {
        let project =
            Project::new().with("main.tf", format!("locals {{\na0 = {TAINTS}\n{locals}}}\n{}", group("", last)));
        let inventory = project.inventory("").to_string();
        assert!(
            inventory.contains("past the limit") || inventory.contains("an expression"),
            "{last}: {inventory:.600}"
        );
    }
    let calls = "module \"a\" { source = \"./m\" }\nmodule \"b\" { source = \"./m\" }\n";
    let project =
        Project::new().with("main.tf", calls).with("m/main.tf", calls.replace("./m", "./") + &group("", TAINTS));
    assert!(project.inventory("")["unread"].to_string().contains("past the limit"));
}

#[test]
fn each_file_of_values_is_an_instance_unless_one_is_chosen() {
    let project = Project::new()
        .with(
            "infra/main.tf",
            group("", "var.taints").replace("\"shop\"", "var.name") + "variable \"taints\" {}\nvariable \"name\" {}",
        )
        .with("infra/envs/a.tfvars", format!("name = \"east\"\ntaints = {TAINTS}"))
        .with("infra/envs/west.tfvars.json", r#"{"name": "b", "taints": []}"#)
        .with("infra/backend.tfvars", "bucket = \"state\"");
    for name in ["east", "west"] {
        project.write(&format!("apps/{name}.yaml"), stranded());
    }
    assert_eq!(project.pools(""), ["b/gpu", "east/gpu gpu:NoSchedule"]);
    assert_eq!(project.check("").places(), ["apps/east.yaml:10 selects-untolerated"]);
    assert_eq!(project.check("--var-file infra/envs/a.tfvars").places(), ["apps/east.yaml:10 selects-untolerated"]);
    project.run("check --var-file none.tfvars").assert_failed("none.tfvars");

    let project = project.in_git();
    for named in ["infra/envs/a.tfvars", "infra/main.tf", "apps/east.yaml"] {
        assert_eq!(project.check(named).places(), ["apps/east.yaml:10 selects-untolerated"], "{named}");
    }
}

#[test]
fn a_file_of_common_values_lies_under_each_environment() {
    let module = "variable \"region\" {}\nvariable \"pools\" { default = {} }\nmodule \"eks\" {\n  \
        source = \"terraform-aws-modules/eks/aws\"\n  cluster_name = var.region\n  eks_managed_node_groups = var.pools\n}";
    let project = Project::new()
        .with("main.tf", module)
        .with("env/common.tfvars", "region = \"north\"\npools = { general = {} }")
        .with("env/prod.tfvars", "pools = { batch = {} }");
    let clusters = &project.run("inventory --format json").json()["clusters"];
    assert_eq!(clusters[0]["name"], "north");
    let pools: Vec<_> = clusters.as_array().unwrap().iter().map(|cluster| &cluster["pools"][0]["name"]).collect();
    assert_eq!(pools, ["batch"]);
}

#[test]
fn a_module_whose_variables_are_declared_for_it_takes_the_files_that_give_them() {
    let module = group("count = var.has_gpus ? 1 : 0", TAINTS).replace("\"shop\"", "\"shop-${var.env}\"");
    let others: String = (0..10).map(|at| format!("of_another_module_{at} = 1\n")).collect();
    let project = Project::new()
        .with("infra/eks/main.tf", module + "# var.gone, var.long_gone and var.never_used\n")
        .with("infra/env/dev.tfvars", format!("env = \"dev\"\nhas_gpus = true\n{others}"))
        .with("infra/env/backend.tfvars", "bucket = \"state\"")
        .with("elsewhere/test.tfvars", "env = \"test\"\nhas_gpus = true")
        .with("logs.yaml", workload("DaemonSet", "logs", ""));
    assert_eq!(project.pools(""), ["shop-dev/gpu gpu:NoSchedule"]);
    assert_eq!(project.check("").rules(), ["daemonset-misses-node"]);
    assert_eq!(project.pools("--var-file elsewhere/test.tfvars"), ["shop-test/gpu gpu:NoSchedule"]);
}

#[test]
fn a_named_file_is_read_with_its_module_even_outside_git() {
    let project = Project::new()
        .with("main.tf", group("", "local.taints"))
        .with("locals.tf", format!("locals {{\n  taints = {FAULTY}\n}}"));
    for arguments in ["locals.tf", "locals.tf --isolated", "main.tf", "."] {
        assert_eq!(project.check(arguments).places(), ["locals.tf:2 invalid-effect"], "{arguments}");
    }
}

#[test]
fn the_json_form_and_other_ways_to_save_a_file_read_the_same() {
    let plain = group("", FAULTY);
    let utf16: Vec<u8> =
        ["\u{feff}", &plain.replace('\n', "\r\n")].concat().encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Project::new().with("main.tofu", utf16).check("").places(), ["main.tofu:7 invalid-effect"]);

    let taint = json!({"for_each": "${var.effects}", "content": {"key": "a", "effect": "${taint.value}"}});
    let resource = json!({"google_container_node_pool": {"a": {"name": "a", "cluster": "projects/p/locations/l/clusters/lab",
        "node_config": {"dynamic": {"taint": taint}, "taint": {"key": "b", "value": 1, "effect": "NO_EXECUTE"}}}}});
    let variable = json!({"effects": {"type": "set(string)", "default": []}});
    let project = Project::new().with("main.tf.json", json!({"resource": resource, "variable": variable}).to_string());
    assert_eq!(project.pools(""), ["lab/a b=1:NoExecute"]);
    project.write("a.auto.tfvars.json", r#"{"effects": ["NoSchedule"]}"#);
    assert!(project.check("").places().contains(&"a.auto.tfvars.json:1 invalid-effect".to_owned()));
}

#[test]
fn a_broken_block_hides_no_other() {
    let broken =
        "resource \"aws_eks_node_group\" \"a\" {\n  taint { key = = }\n}\nresource \"aws_s3_bucket\" \"b\" { = }\n";
    let output = Project::new().with("main.tf", format!("{broken}{}", group("", FAULTY))).check("");
    assert_eq!(output.places(), ["main.tf:2 invalid-yaml", "main.tf:11 invalid-effect"]);
    assert!(output.stdout.contains("not valid HCL"));
}

#[test]
fn comments_baselines_and_fixes_work_in_hcl() {
    let project = Project::new().with("main.tf", group("", FAULTY));
    project.run("check --write-baseline baseline.json");
    project.write("main.tf", format!("\n\n{}", group("", FAULTY)));
    assert_eq!(project.check("--baseline baseline.json").rules(), NONE);
    for comment in ["#", "//"] {
        project.write("main.tf", group("", &format!("{FAULTY} {comment} taintlint: ignore[invalid-effect]")));
        assert_eq!(project.check("").json()["summary"]["suppressed"], 1);
    }
    project.write("main.tf", group("", FAULTY));
    assert_eq!(project.check("--fix").rules(), NONE);
    assert_eq!(project.read("main.tf"), group("", TAINTS));
}

#[test]
fn a_value_that_is_right_somewhere_else_is_not_fixed() {
    let release = "resource \"helm_release\" \"a\" {\n  values = [yamlencode({ tolerations = local.taints })]\n}\n";
    let text = format!("locals {{\n  taints = {TAINTS}\n}}\n{release}{}", group("", "local.taints"));
    let project = Project::new().with("main.tf", &text);
    assert_eq!(project.check("--fix --unsafe-fixes").places(), ["main.tf:2 invalid-effect"]);
    assert_eq!(project.read("main.tf"), text);
}

#[test]
fn the_layers_of_a_release_are_merged_and_each_file_is_judged_once() {
    let project = Project::new().with("pool.yaml", gpu_pool()).with("values/a.yaml", SELECTS_GPU);
    let places = |layers: &str, set: &str| {
        let values = format!("values = [file(\"${{path.module}}/values/a.yaml\"), {layers}]");
        project.write("main.tf", format!("resource \"helm_release\" \"a\" {{\n  chart = \"a\"\n  {values}\n{set}\n}}"));
        project.check("").places()
    };
    assert_eq!(places("", ""), ["values/a.yaml:1 selects-untolerated"]);
    assert_eq!(places("<<-EOT\n  tolerations:\n  - {key: dedicated, operator: Exists}\n  EOT\n", ""), NONE);
    assert_eq!(
        places("<<-EOT\n  tolerations:\n  - key: dedicated\n    operator: exists\n  EOT\n", ""),
        ["main.tf:6 invalid-operator"]
    );
    let set = |name, value| format!("set {{\n name = \"tolerations[0].{name}\"\n value = \"{value}\"\n}}\n");
    assert_eq!(places("", &(set("key", "dedicated") + &set("value", "gpu"))), NONE);
    for unknown in [
        "var.more",
        "yamlencode(var.more)",
        "\"a: 1\\n${var.more}\\n\"",
        "yamlencode({ tolerations = concat([], var.more) })",
    ] {
        assert_eq!(places(unknown, ""), NONE, "{unknown}");
    }
}

#[test]
fn templates_of_manifests_are_filled_in_and_declared_once() {
    let manifests = "resource \"kubectl_manifest\" \"all\" {\n  for_each = fileset(path.module, \"k8s/*.yaml\")\n  \
                     yaml_body = templatefile(each.value, { name = \"gpu\" })\n}";
    let project = Project::new()
        .with("main.tf", manifests)
        .with("k8s/pool.yaml", gpu_pool().replace("pool: gpu", "pool: '${name}'"))
        .with("k8s/app.yaml", stranded());
    assert_eq!(project.pools(""), ["./gpu dedicated=gpu:NoSchedule"]);
    let report = project.check("").json();
    let findings: Vec<_> =
        items(&report["findings"]).iter().map(|one| [text(&one["path"]), text(&one["related"][0]["path"])]).collect();
    assert_eq!((findings, &report["summary"]["workloads"]), (vec![["k8s/app.yaml", "k8s/pool.yaml"]], &json!(1)));
}

#[test]
fn the_blocks_of_the_kubernetes_provider_are_a_pod() {
    let pod = |rest: &str| {
        let affinity = "affinity {\nnode_affinity {\nrequired_during_scheduling_ignored_during_execution {\nnode_selector_term {\n\
                        match_expressions {\nkey = \"pool\"\noperator = \"In\"\nvalues = [\"gpu\"]\n}\n}\n}\n}\n}";
        let text = format!(
            "resource \"kubernetes_pod_v1\" \"a\" {{\nspec {{\ncontainer {{ name = \"a\" }}\n{affinity}\n{rest}\n}}\n}}"
        );
        Project::new().with("pool.yaml", gpu_pool()).with("main.tf", text).check("").rules()
    };
    let toleration = |more: &str| format!("toleration {{\nkey = \"dedicated\"\noperator = \"Exists\"\n{more}\n}}");
    assert_eq!(pod(""), ["selects-untolerated"]);
    assert_eq!(pod(&toleration("toleration_seconds = \"\"")), NONE);
    assert_eq!(pod(&toleration("toleration_seconds = \"30\"\neffect = \"NoSchedule\"")), ["seconds-without-noexecute"]);
    assert_eq!(pod("dynamic \"toleration\" {\nfor_each = var.all\ncontent { key = toleration.value }\n}"), NONE);
}

#[test]
fn a_type_drops_the_taints_that_it_does_not_declare() {
    let module = group("for_each = var.groups", "each.value.taints")
        + "variable \"groups\" { type = map(object({ taints = optional(any, []) })) }";
    let call = format!("module \"a\" {{\n  source = \"./m\"\n  groups = {{ a = {{\n    taint = {TAINTS}\n  }} }}\n}}");
    assert_eq!(
        Project::new().with("m/main.tf", module).with("main.tf", call).check("").places(),
        ["main.tf:4 ignored-taints"]
    );
}

#[cfg(unix)]
#[test]
fn modules_may_share_a_file_by_links() {
    let project = Project::new()
        .with("shared/taints.tf", format!("locals {{ taints = {TAINTS} }}"))
        .with("a/main.tf", group("", "local.taints"));
    std::os::unix::fs::symlink("../shared/taints.tf", project.path("a/taints.tf")).unwrap();
    assert_eq!(project.pools(""), ["shop/gpu gpu:NoSchedule"]);
}

#[test]
fn a_fix_leaves_alone_what_only_goes_into_a_text() {
    let release = "variable \"v\" { default = \"true\" }\nresource \"helm_release\" \"a\" {\n  values = [<<-EOT\n    \
                   tolerations:\n    - key: a\n      value: ${var.v}\n  EOT\n  ]\n}\n";
    let tag = "tags = { \"k8s.io/cluster-autoscaler/node-template/taint/gpu\" = \":${local.taints[0].effect}\" }";
    let tagged = format!("locals {{ taints = {FAULTY} }}\n{}", group(tag, "local.taints"));
    for (text, expected) in [(release, "main.tf:6 wrong-type"), (&tagged, "main.tf:1 invalid-effect")] {
        let project = Project::new().with("main.tf", text);
        assert_eq!(project.check("--fix").places(), [expected]);
        assert_eq!(project.read("main.tf"), text);
    }
}

#[test]
fn a_hook_on_either_end_of_a_template_hears_of_its_faults() {
    let release = "resource \"helm_release\" \"a\" {\n  values = [templatefile(\"v.tftpl\", { keys = [\"a\"] })]\n}";
    let template = "tolerations:\n%{ for key in keys ~}\n- key: ${key}\n  effect: NoExecut\n%{ endfor ~}\n";
    let project = Project::new().with("main.tf", release).with("v.tftpl", template).in_git();
    for path in [".", "main.tf", "v.tftpl"] {
        let output = project.check(path);
        assert_eq!(
            (output.places(), &output.json()["summary"]["unread"]),
            (vec!["v.tftpl:4 invalid-effect".to_owned()], &json!(0))
        );
    }
}

#[test]
fn broken_yaml_in_a_heredoc_is_an_error() {
    let text = "resource \"helm_release\" \"a\" {\n  values = [<<-EOT\n    tolerations:\n      - key: a\n     effect: NoSchedule\n  EOT\n  ]\n}\n";
    assert_eq!(Project::new().with("main.tf", text).check("").places(), ["main.tf:5 invalid-yaml"]);
}

#[test]
fn a_given_root_module_may_call_one_beside_it_and_goes_by_its_folder() {
    let call = |taints| format!("module \"a\" {{\n  source = \"../../modules/a\"\n  taints = {taints}\n}}");
    let infra = Project::new()
        .with("modules/a/main.tf", group("", "var.taints").replace("\"shop\"", "var.name") + "variable \"taints\" {}")
        .with("envs/prod/main.tf", call(TAINTS))
        .with("envs/dev/main.tf", call("[]"))
        .in_git();
    let apps = Project::new().with("prod/a.yaml", stranded()).with("dev/a.yaml", stranded());
    let places = |path: &str| apps.check(&format!("--cluster {}", infra.path(path).display())).places();
    assert_eq!(places(""), ["prod/a.yaml:10 selects-untolerated"]);
    assert_eq!(places("envs/prod").len(), 2);
}

#[test]
fn a_local_chart_brings_its_defaults() {
    let release = "resource \"helm_release\" \"a\" {\n  chart = \"./chart\"\n  values = [yamlencode({ nodeSelector = { pool = \"gpu\" } })]\n}";
    let project = Project::new()
        .with("pool.yaml", gpu_pool())
        .with("main.tf", release)
        .with("chart/Chart.yaml", "name: a")
        .with("chart/values.yaml", "tolerations: []");
    assert_eq!(project.check("").rules(), ["selects-untolerated"]);
    project.write("chart/values.yaml", "tolerations: [{operator: Exists}]");
    assert_eq!(project.check("").rules(), NONE);
}

#[test]
fn a_comment_in_a_head_or_an_empty_heredoc_hides_nothing() {
    let faulty = node_group("\"NoSchedule\"");
    let heredocs = "locals {\n  a = <<EOT\n  EOT\n  e = \"NoSchedule\"\n  b = <<EOT\nb\n  EOT\n}\n";
    for (text, line) in
        [(faulty.replace("resource", "resource /* x */"), 8), (heredocs.to_owned() + &node_group("local.e"), 4)]
    {
        assert_eq!(Project::new().with("main.tf", text).check("").places(), [format!("main.tf:{line} invalid-effect")]);
    }
}

#[test]
fn encoded_values_with_an_item_that_may_be_absent_are_still_judged() {
    let application = r#"
variable "secret" {}
resource "kubernetes_manifest" "a" {
  manifest = {
    apiVersion = "argoproj.io/v1alpha1"
    kind       = "Application"
    metadata   = { name = "a" }
    spec = { source = { chart = "a", helm = { values = yamlencode({
      server = {
        env          = [for name, value in { a = var.secret } : { name = name } if value != null]
        nodeSelector = { pool = "gpu" }
      }
    }) } } }
  }
}"#;
    let project = Project::new().with("pool.yaml", crate::support::gpu_pool()).with("main.tf", application);
    assert_eq!(project.check("").rules(), ["selects-untolerated"]);
}

#[test]
fn instances_with_the_same_manifest_are_each_blamed_at_their_own_value() {
    let main = "variable \"effect\" {}\nresource \"kubectl_manifest\" \"a\" {\n  \
        yaml_body = templatefile(\"a.tftpl\", { effect = var.effect })\n}";
    let manifest = crate::support::workload("Deployment", "a", "tolerations:\n  - key: a\n    effect: ${effect}");
    let project = Project::new().with("main.tf", main).with("a.tftpl", manifest);
    for (name, effect) in [("a", "NoSchedul"), ("b", "NoSchedule"), ("c", "NoSchedul")] {
        project.write(&format!("{name}.tfvars"), format!("effect = \"{effect}\""));
    }
    assert_eq!(project.check("").places(), ["a.tfvars:1 invalid-effect", "c.tfvars:1 invalid-effect"]);
}

#[test]
fn the_tolerations_that_an_unknown_module_is_given_are_validated() {
    let check = |entry: &str| {
        let call =
            format!("module \"a\" {{\n  source = \"example/a/aws\"\n  agent = {{ pod_tolerations = [{entry}] }}\n}}\n");
        Project::new().with("pool.tf", node_group("\"NO_SCHEDULE\"")).with("main.tf", call).check("").places()
    };
    assert_eq!(check("{ key = \"a\", effect = \"NoSchedul\" }"), ["main.tf:3 invalid-effect"]);
    assert_eq!(
        check("{ key = \"dedicatd\", value = \"gpu\", effect = \"NoSchedule\" }"),
        ["main.tf:3 unmatched-toleration"]
    );
    for entry in
        ["{ key = \"a\", value = true, effect = \"NoExecute\", toleration_seconds = 1 }", "\"a\"", "var.absent"]
    {
        assert_eq!(check(entry), NONE, "{entry}");
    }
}

#[test]
fn a_misspelt_key_is_found_where_no_build_applies_it() {
    let entries = "[{key: dedicatd, operator: Exists}]";
    let project = || Project::new().with("pool.yaml", gpu_pool());
    let release = terraform_release(&format!("count = 0\n  values = [\"tolerations: {entries}\"]"));
    assert_eq!(project().with("main.tf", release).check("").places(), ["main.tf:5 unmatched-toleration"]);
    let patched = project()
        .with("a/kustomization.yaml", "resources: [https://example.com/a.yaml]\npatches: [{path: patch.yaml}]")
        .with("a/patch.yaml", workload("Deployment", "a", &format!("tolerations: {entries}")));
    assert_eq!(patched.check("").places(), ["a/patch.yaml:10 unmatched-toleration"]);
    let data =
        format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  a: |\n    tolerations: {entries}");
    assert_eq!(patched.with("a/patch.yaml", data).check("").places(), ["a/patch.yaml:6 unmatched-toleration"]);
}
