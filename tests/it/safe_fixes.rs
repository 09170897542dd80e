//! `--fix` changes a literal only where that is what reaches Kubernetes, and nothing else reads it.

use crate::support::{NONE, Project, node_group, pod};

fn helmfile(value: &str, field: &str) -> Project {
    let state = format!(
        "environments:\n  prod:\n    values:\n      - x: {value}\n---\nreleases:\n  - {{name: app, chart: x/mine, values: [v.yaml.gotmpl]}}\n"
    );
    let values = format!("tolerations:\n  - key: spot\n    effect: NoExecute\n    {field}\n");
    Project::new().with("helmfile.yaml.gotmpl", state).with("v.yaml.gotmpl", values).in_git()
}

fn errors(project: &Project, arguments: &str) -> Vec<String> {
    let mut places = project.check(arguments).places();
    places.retain(|place| !place.ends_with("unresolved-placeholder"));
    places
}

#[test]
fn a_template_prints_text_which_is_then_read_as_yaml() {
    for value in ["false", "\"true\""] {
        let project = helmfile(value, "value: {{ .Values.x }}");
        let before = project.read("helmfile.yaml.gotmpl");
        assert_eq!(errors(&project, "--fix --unsafe-fixes"), ["v.yaml.gotmpl:4 wrong-type"]);
        assert_eq!(project.read("helmfile.yaml.gotmpl"), before);
        assert!(project.run("check").stdout.contains("add `| quote`"));
    }
    assert_eq!(errors(&helmfile("false", "value: {{ .Values.x | quote }}"), ""), NONE);
    assert_eq!(errors(&helmfile("\"30\"", "tolerationSeconds: {{ .Values.x }}"), ""), NONE);
}

#[test]
fn an_element_of_an_application_set_keeps_its_quotes() {
    let set = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: app}\nspec:\n  \
               generators: [{list: {elements: [{seconds: \"300\"}]}}]\n  template:\n    spec:\n      source:\n        \
               chart: app\n        helm:\n          values: |\n            tolerations:\n              - key: a\n                \
               effect: NoExecute\n                tolerationSeconds: {{seconds}}\n";
    let project = Project::new().with("set.yaml", set).in_git();
    assert_eq!(errors(&project, "--fix"), NONE);
    assert_eq!(project.read("set.yaml"), set);
}

#[test]
fn a_value_that_a_template_may_also_test_needs_unsafe_fixes() {
    let project = helmfile("exists", "operator: {{ .Values.x }}");
    assert_eq!(errors(&project, "--fix"), ["helmfile.yaml.gotmpl:4 invalid-operator"]);
    assert_eq!(errors(&project, "--fix --unsafe-fixes"), NONE);
}

#[test]
fn a_terraform_literal_is_fixed_only_if_it_has_one_reader() {
    let is_fixed = |inside: &str, more: &str| {
        let variable =
            format!("variable \"e\" {{\n  default = \"NoSchedule\"\n  {inside}\n}}\nlocals {{\n  e = var.e\n}}\n");
        let project = Project::new().with("main.tf", variable + &node_group("local.e") + more);
        project.run("check --fix").code == 0
    };
    assert!(is_fixed("", ""));
    assert!(!is_fixed("validation {\n condition = var.e == \"NoSchedule\"\n}", ""));
    assert!(!is_fixed("", "output \"e\" { value = local.e }\n"));
    assert!(!is_fixed("", "resource \"aws_ssm_parameter\" \"p\" { value = var.e }\n"));
}

#[test]
fn no_fix_goes_through_a_link_out_of_the_work_tree_unless_it_is_named() {
    let text = pod("- {key: a, effect: noschedule}");
    let outside = Project::new().with("a.yaml", &text).with("other/b.yaml", &text);
    outside.git("init --quiet other");
    let project =
        Project::new().with_link("a.yaml", outside.path("a.yaml")).with_link("b", outside.path("other")).in_git();
    let output = project.run("check --fix");
    assert!(output.code == 1 && output.stderr.contains("a.yaml: not fixed: a link leads out"), "{output:?}");
    assert_eq!([outside.read("a.yaml"), outside.read("other/b.yaml")], [text.clone(), text]);
    assert_eq!(project.run("check --fix a.yaml").code, 0);
}
