//! The units of Terragrunt.

use crate::support::{NONE, Project, stranded};
use crate::terraform_environments::group;

const UNIT: &str = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n  expose = true\n}\n";

fn project() -> Project {
    let root = "locals {\n  env = read_terragrunt_config(find_in_parent_folders(\"env.hcl\")).locals\n}\n\
                terraform {\n  source = \"${get_repo_root()}/modules//eks\"\n}\n\
                inputs = {\n  name = \"${local.env.team}-${dirname(path_relative_to_include())}\"\n  keys = [\"root\"]\n}\n";
    let module = group("var.name", "var.keys") + "variable \"name\" {}\nvariable \"keys\" {}";
    Project::new()
        .in_git()
        .with("modules/eks/main.tf", module)
        .with("live/root.hcl", root)
        .with("live/env.hcl", "locals {\n  team = \"shop\"\n}")
}

#[test]
fn each_unit_is_an_instance_with_the_inputs_of_what_it_includes() {
    let project = project()
        .with("live/dev/eks/terragrunt.hcl", format!("{UNIT}inputs = {{ keys = [] }}"))
        .with("live/prod/eks/terragrunt.hcl", UNIT)
        .with(
            "live/qa/eks/terragrunt.hcl",
            UNIT.replace("expose = true", "merge_strategy = \"deep\"") + "inputs = { keys = [\"own\"] }",
        )
        .with("live/old/eks/terragrunt.hcl", format!("{UNIT}skip = true"))
        .with("apps/dev/a.yaml", stranded())
        .with("apps/prod/a.yaml", stranded());
    assert_eq!(
        project.pools(""),
        ["shop-dev/gpu", "shop-prod/gpu root:NoSchedule", "shop-qa/gpu root:NoSchedule own:NoSchedule"]
    );
    assert_eq!(project.check("").places(), ["apps/prod/a.yaml:10 selects-untolerated"]);
}

#[test]
fn what_only_a_run_could_tell_is_unknown_and_nothing_is_run() {
    for keys in ["dependency.other.outputs.keys", "[run_cmd(\"touch\", \"ran\")]", "[get_env(\"HOME\")]"] {
        let dependency =
            "dependency \"other\" {\n  config_path = \"../other\"\n  mock_outputs = { keys = [\"mock\"] }\n}\n";
        let project =
            project().with("live/prod/eks/terragrunt.hcl", format!("{UNIT}{dependency}inputs = {{ keys = {keys} }}"));
        assert_eq!(project.pools(""), ["shop-prod/gpu ?"], "{keys}");
        assert!(!project.path("ran").exists());
    }
}

#[test]
fn files_that_include_each_other_come_to_an_end() {
    let project = project()
        .with("live/prod/eks/terragrunt.hcl", UNIT)
        .with("live/env.hcl", "locals {\n  team = read_terragrunt_config(\"root.hcl\").inputs.name\n}");
    assert_eq!(project.check("").rules(), NONE);
}

#[test]
fn a_unit_may_run_a_module_that_the_table_knows_and_its_faults_stand_on_its_inputs() {
    let unit = "terraform {\n  source = \"tfr:///terraform-aws-modules/eks/aws?version=20.1.0\"\n}\ninputs = {\n  cluster_name = \"shop\"\n  \
                eks_managed_node_groups = { gpu = { taints = [{ key = \"a\", effect = \"NoSchedule\" }] } }\n}\n";
    let project = Project::new().in_git().with("eks/terragrunt.hcl", unit);
    assert_eq!(project.check("").places(), ["eks/terragrunt.hcl:6 invalid-effect"]);
    project.write("eks/terragrunt.hcl", unit.replace("NoSchedule", "NO_SCHEDULE"));
    assert_eq!(project.pools(""), ["shop/gpu a:NoSchedule"]);
}

#[test]
fn the_files_of_values_of_a_unit_count_for_more_than_its_inputs() {
    let arguments = "terraform {\n  extra_arguments \"values\" {\n    optional_var_files = [\"${get_terragrunt_dir()}/../own.tfvars\"]\n  }\n}\n";
    let project = project()
        .with("live/prod/eks/terragrunt.hcl", [UNIT, arguments].concat())
        .with("live/prod/own.tfvars", "keys = [\"file\"]");
    assert_eq!(project.pools(""), ["shop-prod/gpu file:NoSchedule"]);
}
