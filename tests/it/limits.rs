//! Large input gives the right result, and a run that meets a limit says so.

use crate::support::{NONE, Project, flux_kustomization, helm_release, node_group};

#[track_caller]
fn assert_notes(project: Project, limit: &str) {
    let output = project.in_git().check("");
    assert!(output.code == 0 && output.stderr.contains(&format!("the limit of {limit}")), "{}", output.stderr);
}

#[test]
fn substitution_stops_at_its_limit() {
    let variables = format!("postBuild: {{substitute: {{A: {}}}}}", "a".repeat(100_000));
    let release = helm_release("app", &format!("values: {{a: \"{}\"}}", "${A}".repeat(50_000)));
    let project = Project::new().with("clusters/prod/apps.yaml", flux_kustomization("./apps", &variables));
    assert_notes(project.with("apps/a.yaml", release), "16 MiB of substituted text");
}

#[test]
fn an_application_set_stops_at_its_limit() {
    let list = |key: &str| {
        format!("{{list: {{elements: [{}]}}}}", (0..71).map(|at| format!("{{{key}: x{at}}},")).collect::<String>())
    };
    let set = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: a}}\nspec:\n  \
         generators: [{{matrix: {{generators: [{}, {}]}}}}]\n  template: {{spec: {{}}}}\n",
        list("a"),
        list("b")
    );
    assert_notes(Project::new().with("set.yaml", set), "5000 Applications");
}

#[test]
fn deep_hcl_is_unknown() {
    let deep = format!("locals {{\n  e = {}1{}\n}}\n", "(".repeat(70), ")".repeat(70));
    assert_notes(Project::new().with("main.tf", deep + &node_group("local.e")), "nesting in HCL");
}

#[test]
fn a_large_hcl_object_keeps_its_members_and_their_places() {
    let members = |end: &str| (0..1000).map(|at| format!("p{at} = \"é{at}\"{end}")).collect::<String>();
    for end in [" # a, b\n", ", ", ",\n\n"] {
        let locals = format!("locals {{\n  m = {{\n{}inner = {{\n{}\n}}\n}}\n}}\n", members(end), members(end));
        let project = Project::new().with("locals.tf", &locals).with("main.tf", node_group("local.m.inner.p777"));
        let line = locals[..locals.rfind("p777").unwrap()].matches('\n').count() + 1;
        assert_eq!(project.check("").places(), [format!("locals.tf:{line} invalid-effect")]);
    }
}

#[test]
fn each_of_many_releases_finds_its_own_config_map() {
    let pair = |at: usize| {
        let release = helm_release("fluent-bit", &format!("valuesFrom: [{{kind: ConfigMap, name: c{at}}}]"));
        let data = "data: {values.yaml: 'tolerations: [{operator: Exists}]'}";
        format!("---\n{release}---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c{at}}}\n{data}\n")
    };
    let project = Project::new().with("a.yaml", (0..300).map(pair).collect::<String>()).in_git();
    assert_eq!(project.check("").rules(), NONE);
    assert_eq!(project.workloads(""), vec!["logs *"; 300]);
}
