//! `--render` and `--probe` with releases.

use crate::support::{NONE, Project, SELECTS_GPU, application, gpu_pool, helm_release, list, workload};

const AGENT: &str = "apiVersion: apps/v1\nkind: DaemonSet\nmetadata: {name: agent}\nspec:\n  selector: {}\n  template:\n    spec:\n      \
                     containers: [{image: a}]\n      tolerations: {{ toJson .Values.agent.tolerations }}\n";

fn chart(project: Project, folder: &str) -> Project {
    project
        .with(&format!("{folder}/Chart.yaml"), "{apiVersion: v2, name: agent, version: 1.2.3}")
        .with(&format!("{folder}/values.yaml"), "agent:\n  tolerations: []\n")
        .with(&format!("{folder}/templates/a.yaml"), AGENT)
}

/// How often a run calls `helm`.
fn helm_runs(project: &Project, arguments: &str) -> usize {
    let script = format!(
        "mkdir -p .bin; : >.bin/runs; printf '#!/bin/sh\\necho >>%s/.bin/runs\\nexec %s \"$@\"' \"$PWD\" \"$(command -v helm)\" >.bin/helm\n\
         chmod +x .bin/helm; PATH=$PWD/.bin:$PATH \"$0\" {arguments}"
    );
    project.shell(&script);
    project.read(".bin/runs").len()
}

#[test]
#[ignore = "needs helm"]
fn helm_renders_a_chart_from_a_folder_or_an_archive() {
    let store = chart(Project::new(), "folders/any");
    assert_eq!(store.shell("helm package folders/any --destination archives").code, 0);
    let project = Project::new().with("pool.yaml", gpu_pool());
    for folder in ["folders", "archives"] {
        let flag = format!("--chart-dir {}", store.path(folder).display());
        project.write("a.yaml", helm_release("agent", ""));
        let output = project.check(&flag);
        assert_eq!(output.places(), ["a.yaml:2 daemonset-misses-node"]);
        assert!(output.stdout.contains("the chart agent reads `agent.tolerations`"), "{output:?}");
        assert_eq!(project.inventory(&flag)["releases"][0]["seen"], "rendered");

        project
            .write("a.yaml", helm_release("agent", &format!("values: {{agent: {{tolerations: {}}}}}", list("other"))));
        assert_eq!(project.check(&flag).places(), ["a.yaml:5 daemonset-misses-node"]);
        for silent in
            [helm_release("agent, version: 2.x", ""), helm_release("agent", "valuesFrom: [{kind: Secret, name: a}]")]
        {
            project.write("a.yaml", silent);
            assert_eq!(project.check(&flag).rules(), NONE);
        }
    }
    project.write("a.yaml", helm_release("agent", ""));
    store.write("broken/agent-1.0.0.tgz", "no archive");
    project.check(&format!("--chart-dir {}", store.path("broken").display())).assert_failed("cannot unpack it");
    project.check("--chart-dir nowhere").assert_failed("cannot read the folder of charts");
}

#[test]
#[ignore = "needs helm"]
fn a_post_renderer_changes_what_helm_has_rendered() {
    let project = chart(Project::new(), "c").with("pool.yaml", gpu_pool());
    for (name, rules) in [("agent", &NONE[..]), ("other", &["daemonset-misses-node", "unapplied-patch"])] {
        let patch = format!(
            "{{target: {{name: {name}}}, patch: '[{{op: add, path: /spec/template/spec/tolerations, value: [{{operator: Exists}}]}}]'}}"
        );
        project.write(
            "a.yaml",
            helm_release(
                "c, sourceRef: {kind: GitRepository}",
                &format!("postRenderers: [{{kustomize: {{patches: [{patch}]}}}}]"),
            ),
        );
        assert_eq!(project.check("--render").rules(), rules);
    }
}

#[test]
#[ignore = "needs helm"]
fn helm_follows_an_app_of_apps_to_the_outermost_values() {
    let inner = application("source: {path: charts/agent, helm: {valuesObject: {{ toJson .Values.inner }} }}");
    let project = chart(Project::new(), "charts/agent")
        .with("charts/apps/Chart.yaml", "{apiVersion: v2, name: apps, version: 1.0.0}")
        .with("charts/apps/templates/a.yaml", inner)
        .with("root.yaml", application("source: {path: charts/apps, helm: {valueFiles: [/prod.yaml]}}"))
        .with("prod.yaml", format!("inner:\n  tolerations: {}\n", list("a")));
    assert_eq!(project.check("--render --select dropped-tolerations").places(), ["prod.yaml:2 dropped-tolerations"]);
    project.write("prod.yaml", format!("inner:\n  agent:\n    tolerations: {}\n", list("a")));
    assert_eq!(project.check("--render --select dropped-tolerations").rules(), NONE);
    assert_eq!(project.workloads("--render"), ["agent a"]);
}

#[test]
#[ignore = "needs helm"]
fn helm_runs_once_for_a_sound_release_and_few_times_for_a_finding() {
    let others: String = (0..10).map(|number| format!("other{number}: {{tolerations: []}}\n")).collect();
    let project = chart(Project::new(), "c")
        .with("pool.yaml", gpu_pool())
        .with("c/values.yaml", others + "agent: {tolerations: []}");
    for (key, runs) in [("dedicated", 1), ("other", 2)] {
        project.write(
            "a.yaml",
            application(&format!(
                "source: {{path: c, helm: {{valuesObject: {{agent: {{tolerations: {}}}}}}}}}",
                list(key)
            )),
        );
        assert_eq!(helm_runs(&project, "check --render"), runs, "{key}");
    }
}

#[test]
#[ignore = "needs helm"]
fn a_helm_probe_lists_what_it_left_and_spares_a_test() {
    let pod = |name: &str, more: &str| {
        format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: {name}{more}}}\nspec:\n  containers: [{{image: a}}]\n")
    };
    let project = chart(Project::new(), "c")
        .with("c/values.yaml", "agent: {tolerations: []}\npools: [{tolerations: []}]")
        .with("c/templates/test.yaml", pod("test", ", annotations: {helm.sh/hook: test}"))
        .with("c/templates/left.yaml", pod("left", ""))
        .with("c/templates/own.yaml", pod("own", "") + "  tolerations: {{ toJson .Values.undocumentedTolerations }}");
    let output = project.check("--probe --select inconsistent-tolerations");
    assert_eq!(
        output.places(),
        ["c/templates/left.yaml:2 inconsistent-tolerations", "c/templates/test.yaml:2 inconsistent-tolerations"]
    );
    assert_eq!(output.json()["findings"][1]["severity"], "info");
    assert!(output.stderr.contains("not probed: `pools.[].tolerations` (it stands in a list)"), "{output:?}");
}

#[test]
#[ignore = "needs helm"]
fn helm_shows_what_runs_on_from_a_list_under_a_switch() {
    let template = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers: [{image: a}]\n  volumes:\n    - name: a\n\
                    {{- with .Values.agent.tolerations }}\n  tolerations: {{ toYaml . | nindent 4 }}\n{{- end }}\n\
                    {{- if not .Values.lasting }}\n    - {name: b, emptyDir: {}}\n{{- end }}\n";
    let project = chart(Project::new(), "c").with("c/values.yaml", "lasting: true\nagent: {tolerations: []}");
    let output = project.with("c/templates/a.yaml", template).check("--probe");
    assert!(output.code == 1 && output.stdout.contains("is set, with `lasting: false`"), "{output:?}");
}

#[test]
#[ignore = "needs kustomize"]
fn kustomize_sorts_the_fields_of_an_entry_and_its_finding_stays_on_the_first() {
    let entry = "tolerations:\n  - key: dedicated\n    value: other\n    effect: NoSchedule";
    let project = Project::new()
        .with("gpu.yaml", gpu_pool())
        .with("a/kustomization.yaml", "resources: [a.yaml]")
        .with("a/a.yaml", workload("Deployment", "a", &format!("{entry}\n{SELECTS_GPU}")));
    for flag in ["", "--render"] {
        assert_eq!(project.check(flag).places(), ["a/a.yaml:11 selects-untolerated"], "{flag}");
    }
}

#[test]
fn a_release_that_cannot_be_rendered_fails_the_run() {
    let project = chart(Project::new(), "c").with("helmfile.yaml", "releases:\n- {name: a, chart: ./c}").in_git();
    project.shell("PATH= exec \"$0\" check --render").assert_failed("release a: ");
}

#[test]
#[ignore = "needs helm"]
fn helm_may_refuse_the_chart_of_a_release() {
    let project = chart(Project::new(), "c").with("helmfile.yaml", "releases:\n- {name: a, chart: ./c}").in_git();
    project.write("c/templates/b.yaml", "{{ fail \"refused\" }}");
    project.check("--render").assert_failed("refused");
}
