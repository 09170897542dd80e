//! What chooses an environment of Terraform: `--var`, `--var-file` and the workspace.

use serde_json::json;

use crate::support::{NONE, Project, stranded};

/// The pool `gpu` of the cluster `cluster`, with a taint for each of `keys`. Both are expressions.
pub fn group(cluster: &str, keys: &str) -> String {
    format!(
        "resource \"aws_eks_node_group\" \"gpu\" {{\n  cluster_name = {cluster}\n  node_group_name = \"gpu\"\n  labels = {{ pool = \"gpu\" }}\n  \
         dynamic \"taint\" {{\n    for_each = {keys}\n    content {{\n      key = taint.value\n      effect = \"NO_SCHEDULE\"\n    }}\n  }}\n}}\n"
    )
}

fn with_workloads(project: Project) -> Project {
    ["apps/dev/a.yaml", "apps/prod/a.yaml"]
        .into_iter()
        .fold(project, |project, path| project.with(path, stranded()))
        .in_git()
}

#[test]
fn a_var_is_a_string_or_hcl_by_its_type_and_counts_for_more_than_a_file() {
    let module = group("var.name", "var.keys") + "variable \"name\" {}\nvariable \"keys\" { type = list(string) }";
    let project = Project::new().with("main.tf", module).with("terraform.tfvars", "name = \"old\"\nkeys = []");
    assert_eq!(project.pools(r#"--var name=[new] --var keys=["a"]"#), ["[new]/gpu a:NoSchedule"]);
    project.write(".taintlint.yaml", "vars: {name: listed, keys: [b]}");
    assert_eq!(project.pools(""), ["listed/gpu b:NoSchedule"]);
    assert_eq!(project.pools("--var name=flag"), ["flag/gpu b:NoSchedule"]);
    assert!(project.run("check --var nmae=a").stderr.contains("no Terraform module has the variable `nmae`"));
    project.run("check --var name").assert_failed("NAME=VALUE");
}

#[test]
fn the_workspace_takes_each_key_of_the_map_that_it_indexes() {
    for keys in ["local.keys[terraform.workspace]", "lookup(local.keys, local.env, [])"] {
        let locals = "locals {\n  env = terraform.workspace\n  keys = { dev = [], prod = [\"a\"] }\n}";
        let project = with_workloads(Project::new().with("infra/main.tf", group("\"shop\"", keys) + locals));
        assert_eq!(project.pools(""), ["shop (dev)/gpu", "shop (prod)/gpu a:NoSchedule"]);
        assert_eq!(project.check("").places(), ["apps/prod/a.yaml:10 selects-untolerated"]);
        assert_eq!(project.pools("--var terraform.workspace=dev"), ["shop/gpu"]);
    }
}

#[test]
fn a_chosen_environment_judges_its_own_and_the_shared_workloads() {
    let module = group("\"shop\"", "var.keys") + "variable \"keys\" {}\nvariable \"env\" {}";
    let project = Project::new().with("infra/main.tf", module).with("base/a.yaml", stranded());
    let project =
        with_workloads(project.with("infra/dev.tfvars", "keys = [\"a\"]").with("infra/prod.tfvars", "keys = [\"b\"]"));
    for choice in ["--var-file infra/prod.tfvars", "--var env=prod"] {
        assert_eq!(
            project.check(choice).places(),
            ["apps/prod/a.yaml:10 selects-untolerated", "base/a.yaml:10 selects-untolerated"]
        );
        assert_eq!(project.pools(choice), ["shop/gpu b:NoSchedule"]);
        assert_eq!(project.inventory(choice)["workloads"][0]["reason"], "other-environment");
    }
}

#[test]
fn an_environment_variable_without_a_value_is_assumed_to_be_the_name_of_the_file() {
    let module = group("var.name", "var.env == \"prod\" ? [\"a\"] : []") + "variable \"name\" {}\nvariable \"env\" {}";
    let project = Project::new()
        .with("infra/main.tf", module)
        .with("infra/dev.tfvars", "name = \"x\"")
        .with("infra/prod.tfvars", "name = \"y\"");
    let project = with_workloads(project);
    assert_eq!(project.pools(""), ["x/gpu", "y/gpu a:NoSchedule"]);
    assert_eq!(
        project.check("").json()["findings"][0]["assumes"],
        json!(["The variable env is the name of the .tfvars file."])
    );
}

#[test]
fn a_declared_type_converts_what_stands_beside_its_values() {
    let variables = "variable \"map\" {\n  type = map(string)\n  default = {}\n}\nvariable \"text\" {\n  type = string\n  default = null\n}\n\
                     variable \"list\" {\n  type = list(string)\n  default = []\n}\n";
    let rules = |value: &str| {
        let values = format!("values = [yamlencode({{ tolerations = [{{ key = \"a\", value = {value} }}] }})]");
        Project::new()
            .with("main.tf", crate::support::terraform_release(&values) + variables)
            .check("--select wrong-type")
            .rules()
    };
    for value in [
        "lookup(var.map, \"a\", true)",
        "coalesce(var.text, true)",
        "true ? true : var.text",
        "(true ? [true] : var.list)[0]",
        "concat(var.list, tolist([true]))[0]",
    ] {
        assert_eq!(rules(value), NONE, "{value}");
    }
    for value in ["lookup({ b = \"c\" }, \"a\", true)", "concat(var.list, [true])[0]"] {
        assert_eq!(rules(value), ["wrong-type"], "{value}");
    }
}
