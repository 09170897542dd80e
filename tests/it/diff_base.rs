//! The old side of `diff --base` is the whole work tree as it was, however a file is reached.

use crate::support::{NONE, Project, application, faulty, gpu_pool, node_group, terraform_release, workload};

fn diff(project: &Project) -> Vec<String> {
    let output = project.run("diff --base HEAD --format json");
    assert_ne!(output.code, 2, "{output:?}");
    output.rules()
}

#[test]
fn a_file_of_any_ending_has_its_old_text() {
    let release = terraform_release("values = [file(\"values.template\")]");
    let project =
        Project::new().with("main.tf", release).with("values.template", "a: 1").with("b.yaml", "b: 1").committed();
    project.write("values.template", "tolerations: [{operator: Exist}]");
    assert_eq!(diff(&project), ["invalid-operator"]);
    project.commit();
    project.git("rm --quiet b.yaml");
    assert_eq!(diff(&project), NONE);
}

#[test]
fn a_change_behind_a_link_is_seen() {
    let project = Project::new()
        .with("shared/eks.tf", node_group("\"PREFER_NO_SCHEDULE\""))
        .with_link("prod/eks.tf", "../shared/eks.tf")
        .with("prod/web.yaml", workload("Deployment", "web", "nodeSelector: {pool: gpu}"))
        .committed();
    project.write("shared/eks.tf", node_group("\"NO_EXECUTE\""));
    assert_eq!(diff(&project), ["lost-placement"]);

    for (link, target) in [("prod/logs.yaml", "../common/logs.yaml"), ("prod", "common")] {
        let project = Project::new()
            .with("pool.yaml", gpu_pool())
            .with(
                "app.yaml",
                application("sources: [{chart: fluent-bit, helm: {valueFiles: [$values/prod/logs.yaml]}}]"),
            )
            .with("common/logs.yaml", "tolerations: [{operator: Exists}]")
            .with_link(link, target)
            .committed();
        project.write("common/logs.yaml", "tolerations: []");
        assert_eq!(diff(&project), ["lost-toleration"], "{link}");
    }
}

#[test]
fn what_git_does_not_hold_is_on_both_sides() {
    let outside = Project::new().with("a.yaml", faulty());
    let project = Project::new()
        .with(".gitignore", "nodes.yaml")
        .with("nodes.yaml", gpu_pool())
        .with(".taintlint.yaml", "cluster: nodes.yaml")
        .with_link("outside", std::path::Path::new("..").join(outside.path("").file_name().unwrap()))
        .with("old/b.yaml", "b: 1")
        .committed();
    project.git("rm --quiet -r old");
    assert_eq!(diff(&project), NONE);
}

#[test]
fn the_advice_for_a_shallow_clone_works() {
    let project = Project::new().with("a.yaml", "a: 1").committed();
    project.git("checkout --quiet -b feature");
    project.commit();
    let output = project.shell(
        "git clone -q --depth 1 file://$PWD clone && cd clone && advice=$(\"$0\" diff --base origin/main 2>&1 | cut -d'`' -f2) \
         && $advice -q && \"$0\" diff --base origin/main",
    );
    assert_eq!(output.code, 0, "{output:?}");
}

#[test]
fn the_callers_git_configuration_is_kept() {
    let project = Project::new().with("a.yaml", "a: 1").committed();
    project.git("config filter.a.clean cat");
    let output = project.shell(
        "GIT_TEST_ASSUME_DIFFERENT_OWNER=1 GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0='*' \
         \"$0\" diff --base HEAD",
    );
    assert_eq!(output.code, 0, "{output:?}");
}
