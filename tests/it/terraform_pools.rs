//! The pools that each provider and module declares, with what their clouds add.

use serde_json::json;

use crate::support::{NONE, Project, items, workload};

fn pools(text: &str) -> Vec<String> {
    Project::new().with("main.tf", text).pools("")
}

fn eks(arguments: &str) -> String {
    format!(
        "module \"eks\" {{\n  source = \"terraform-aws-modules/eks/aws\"\n  cluster_name = \"shop\"\n{arguments}\n}}\n"
    )
}

#[test]
fn the_eks_module_takes_lists_maps_and_defaults() {
    let text = eks(r#"
  eks_managed_node_group_defaults = { taints = [{ key = "all", effect = "NO_EXECUTE" }] }
  eks_managed_node_groups = {
    a = {}
    b = { name = "named", taints = { x = { key = "b", value = true, effect = "NO_SCHEDULE", operator = "EXISTS" } } }
    c = { create = false }
    d = { taints = var.elsewhere }
  }"#);
    assert_eq!(pools(&text), ["shop/a all:NoExecute", "shop/named b=true:NoSchedule", "shop/d ?"]);
    assert_eq!(Project::new().with("main.tf", text).check("").rules(), NONE);
}

#[test]
fn a_group_with_a_prefix_does_not_have_its_own_name_as_a_label() {
    let app = workload("Deployment", "a", "nodeSelector: {eks.amazonaws.com/nodegroup: web}");
    let rules = |group: &str| {
        let text = eks(&format!("eks_managed_node_groups = {{ web = {{ {group} }} }}"));
        Project::new().with("main.tf", text).with("a.yaml", &app).check("").rules()
    };
    assert_eq!(rules(""), ["unschedulable"]);
    assert_eq!(rules("use_name_prefix = false"), NONE);
}

#[test]
fn user_data_gives_taints_in_three_ways() {
    let text = eks(r#"
  self_managed_node_groups = {
    al2 = { bootstrap_extra_args = "--kubelet-extra-args '--node-labels=a=b --register-with-taints=a=1:NoSchedule,b:NoExecute'" }
    al2023 = { cloudinit_pre_nodeadm = [{ content = <<-EOT
      apiVersion: node.eks.aws/v1alpha1
      kind: NodeConfig
      spec:
        kubelet:
          config: {registerWithTaints: [{key: c, effect: NoSchedule}]}
          flags: ["--register-with-taints=d=2:NoSchedule"]
    EOT
    }] }
    rocket = { bootstrap_extra_args = <<-EOT
      [settings.kubernetes.node-taints]
      "e.io/f" = ["3:NoSchedule"]
    EOT
    }
    vague = { bootstrap_extra_args = "--kubelet-extra-args '${var.flags}'" }
  }"#);
    let expected = [
        "shop/al2 a=1:NoSchedule b:NoExecute",
        "shop/al2023 d=2:NoSchedule c:NoSchedule",
        "shop/rocket e.io/f=3:NoSchedule",
        "shop/vague ?",
    ];
    assert_eq!(pools(&text), expected);
    let project = Project::new().with("main.tf", text.replace("d=2:NoSchedule", "d=2:NO_SCHEDULE"));
    assert_eq!(project.check("").places(), ["main.tf:13 invalid-effect"]);
    project.run("check --fix");
    assert_eq!(project.read("main.tf"), text);
}

#[test]
fn a_launch_template_and_a_tag_belong_to_their_group() {
    let text = r#"
resource "aws_launch_template" "a" {
  user_data = base64encode("/etc/eks/bootstrap.sh shop --kubelet-extra-args '--register-with-taints=a:NoSchedule'")
}
resource "aws_autoscaling_group" "own" {
  launch_template { id = aws_launch_template.a.id }
}
resource "aws_eks_node_group" "b" {
  cluster_name = "shop"
  taint {
    key    = "b"
    effect = "NO_SCHEDULE"
  }
}
resource "aws_autoscaling_group_tag" "b" {
  autoscaling_group_name = aws_eks_node_group.b.resources[0].autoscaling_groups[0].name
  tag {
    key   = "k8s.io/cluster-autoscaler/node-template/taint/b"
    value = ":NoExecute"
  }
}
"#;
    assert_eq!(pools(text), ["shop/own a:NoSchedule", "shop/b b:NoSchedule"]);
    assert_eq!(Project::new().with("main.tf", text).check("").places(), ["main.tf:18 autoscaler-hint"]);
}

#[test]
fn gke_adds_taints_for_arm_sandboxes_and_gpus() {
    let module = |pools: &str| {
        format!(
            "module \"gke\" {{\n  source = \"terraform-google-modules/kubernetes-engine/google//modules/private-cluster\"\n  \
             name = \"lab\"\n  node_pools = [{pools}]\n  node_pools_taints = {{\n    \
             all = [{{ key = \"all\", value = true, effect = \"PREFER_NO_SCHEDULE\" }}]\n    \
             gpu = [{{ key = \"own\", value = \"\", effect = \"NO_SCHEDULE\" }}]\n  }}\n}}\n"
        )
    };
    let gpu = r#"{ name = "gpu", accelerator_count = 1, accelerator_type = "nvidia-l4" }"#;
    let others = r#"{ name = "arm", machine_type = "t2a-standard-4" }, { name = "box", sandbox_enabled = true }"#;
    let expected = [
        "lab/gpu all=true:PreferNoSchedule own:NoSchedule nvidia.com/gpu=present:NoSchedule",
        "lab/arm all=true:PreferNoSchedule kubernetes.io/arch=arm64:NoSchedule",
        "lab/box sandbox.gke.io/runtime=gvisor:NoSchedule all=true:PreferNoSchedule",
    ];
    assert_eq!(pools(&module(&format!("{gpu}, {others}"))), expected);
    assert_eq!(pools(&module(gpu)), ["lab/gpu all=true:PreferNoSchedule own:NoSchedule ?"]);
    assert_eq!(Project::new().with("main.tf", module(others)).check("").places(), ["main.tf:7 ignored-taints"]);
}

#[test]
fn the_smaller_clouds_have_rows_too() {
    let taint = "{\n key = \"a\"\n value = 1\n effect = \"NoSchedule\"\n}";
    let text = format!(
        "resource \"digitalocean_kubernetes_cluster\" \"a\" {{\n name = \"do\"\n node_pool {{\n name = \"p\"\n taint {taint}\n}}\n}}\n\
         resource \"linode_lke_cluster\" \"b\" {{ label = \"lke\" }}\n\
         resource \"linode_lke_node_pool\" \"p\" {{\n cluster_id = linode_lke_cluster.b.id\n taint {taint}\n}}\n\
         resource \"scaleway_k8s_cluster\" \"c\" {{ name = \"scw\" }}\n\
         resource \"scaleway_k8s_pool\" \"p\" {{\n name = \"p\"\n cluster_id = scaleway_k8s_cluster.c.id\n \
         tags = [\"x\", \"taint=b=2:NoSchedule\", \"taint=noprefix=c=3:NoExecute\"]\n}}\n"
    );
    assert_eq!(
        pools(&text),
        ["do/p a=1:NoSchedule", "lke/p a=1:NoSchedule", "scw/p k8s.scaleway.com/b=2:NoSchedule c=3:NoExecute"]
    );
}

#[test]
fn a_cluster_is_whole_unless_something_may_add_nodes() {
    let is_whole = |more: &str, arguments: &str| {
        let text = eks(&format!("eks_managed_node_groups = {{ a = {{}} }}\n{arguments}")) + more;
        let inventory = Project::new().with("main.tf", text).inventory("");
        items(&inventory["clusters"])[0]["whole"] == json!(true)
    };
    assert!(is_whole("# No Karpenter here.", ""));
    assert!(!is_whole("", "fargate_profiles = { a = {} }"));
    assert!(!is_whole("", "cluster_compute_config = { enabled = true }"));
    for more in [
        r#"module "k" { source = "terraform-aws-modules/eks/aws//modules/karpenter" }"#,
        r#"module "n" { source = "cloudposse/eks-node-group/aws" }"#,
        r#"resource "kubectl_manifest" "a" { yaml_body = data.http.a.body }"#,
    ] {
        assert!(!is_whole(more, ""), "{more}");
    }
}

#[test]
fn version_21_takes_no_list() {
    let text = eks(r#"eks_managed_node_groups = { a = { taints = [{ key = "a", effect = "NO_SCHEDULE" }] } }"#);
    assert_eq!(
        Project::new().with("main.tf", text.replace("cluster_name", "name")).check("").places(),
        ["main.tf:4 ignored-taints"]
    );
}

/// `pool taint…` for each pool of some Terraform.
fn pools_of(code: &str) -> Vec<String> {
    Project::new()
        .with("main.tf", code)
        .pools("")
        .iter()
        .map(|pool| pool.split_once('/').unwrap().1.to_owned())
        .collect()
}

#[test]
fn bottlerocket_takes_its_taints_from_any_toml() {
    let forms = [
        "[settings.kubernetes.node-taints]\ndedicated = [\n  'a:NoSchedule',\n]",
        "[settings.kubernetes]\nnode-taints = { \"dedicated\" = \"a:NoSchedule\" } # ours",
        "settings.kubernetes.node-taints.dedicated = \"a:NoSchedule\"",
    ];
    for toml in forms {
        let group = format!("ami_type = \"BOTTLEROCKET_x86_64\"\nbootstrap_extra_args = <<EOT\n{toml}\nEOT");
        let code = format!(
            "module \"eks\" {{\nsource = \"terraform-aws-modules/eks/aws\"\ncluster_name = \"shop\"\neks_managed_node_groups = {{ a = {{\n{group}\n}} }}\n}}"
        );
        assert_eq!(pools_of(&code), ["a dedicated=a:NoSchedule"], "{toml}");
    }
}

#[test]
fn other_ways_to_declare_a_pool_are_read() {
    let gke = "module \"gke\" {\nsource = \"terraform-google-modules/kubernetes-engine/google\"\nname = \"shop\"\ninitial_node_count = 1\n\
               node_pools = [{ name = \"tpu\", machine_type = \"ct5lp-hightpu-4t\" }]\n}";
    assert_eq!(
        pools_of(gke),
        ["default-pool google.com/tpu=present:NoSchedule", "tpu google.com/tpu=present:NoSchedule"]
    );
    assert_eq!(
        pools_of("resource \"google_container_cluster\" \"a\" {\nname = \"shop\"\nenable_autopilot = true\n}"),
        ["autopilot ?"]
    );
    let azapi = "resource \"azapi_resource\" \"a\" {\ntype = \"Microsoft.ContainerService/managedClusters/agentPools@2025-01-01\"\nname = \"jobs\"\n\
                 parent_id = \"shop\"\nbody = { properties = { nodeTaints = [\"a=b:NoSchedule\"] } }\n}";
    assert_eq!(pools_of(azapi), ["jobs a=b:NoSchedule"]);
    let oke = "resource \"oci_containerengine_node_pool\" \"a\" {\nname = \"jobs\"\ncluster_id = \"shop\"\nnode_shape = \"VM.Standard.E4.Flex\"\n\
               node_metadata = { user_data = base64encode(data.template_file.init.rendered) }\n}\n\
               data \"template_file\" \"init\" {\ntemplate = \"oke-init.sh --register-with-taints=$${key}=b:NoSchedule\"\nvars = { key = \"a\" }\n}";
    assert_eq!(pools_of(oke), ["jobs a=b:NoSchedule"]);
}

#[test]
fn aks_has_rules_of_its_own_for_system_and_spot_pools() {
    let check = |body: &str| {
        let pool = format!("resource \"azurerm_kubernetes_cluster_node_pool\" \"a\" {{\nname = \"a\"\n{body}\n}}");
        Project::new().with("main.tf", pool).check("").places()
    };
    assert_eq!(check("mode = \"System\"\nnode_taints = [\"a=b:NoExecute\"]"), ["main.tf:4 refused-taint"]);
    assert_eq!(check("priority = \"Spot\"\nnode_taints = [\"a=b:NoSchedule\"]"), ["main.tf:3 implicit-taint"]);
    for sound in [
        "node_taints = [\"a=b:NoSchedule\"]",
        "mode = \"System\"\nnode_taints = [\"a=b:PreferNoSchedule\"]",
        "mode = data.a.b.mode\nnode_taints = [\"a=b:NoSchedule\"]",
        "priority = data.a.b.priority",
        "priority = \"Spot\"\nnode_taints = data.a.b.taints",
        "priority = \"Spot\"\nnode_taints = concat([\"a=b:NoSchedule\"], data.a.b.taints)",
        "priority = \"Spot\"\nlifecycle {\nignore_changes = [tags[\"a\"], node_taints]\n}",
        "priority = \"Spot\"\nlifecycle {\nignore_changes = all\n}",
    ] {
        assert!(check(sound).is_empty(), "{sound}");
    }
}
