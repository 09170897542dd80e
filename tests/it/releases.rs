//! Releases: their layers, and the clusters that they go to.

use serde_json::json;

use crate::support::{NONE, Project, SELECTS_GPU, application, gpu_pool, helm_release, items, list, pool, workload};

fn values(key: &str) -> String {
    format!("tolerations: {}\n", list(key))
}

fn kustomization(more: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: apps}}\nspec: {{{more}}}\n"
    )
}

/// Two clusters, of which only `shop` has a tainted pool.
fn two_clusters() -> Project {
    let cluster = |name: &str, taints: &str| {
        format!(
            "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {{name: {name}}}\nmanagedNodeGroups: [{{name: a}}, {{name: b, taints: [{taints}]}}]"
        )
    };
    Project::new()
        .with("eks/a.yaml", cluster("shop", "{key: dedicated, effect: NoSchedule}"))
        .with("eks/b.yaml", cluster("lab", ""))
}

#[test]
fn each_flux_cluster_has_its_own_overlay() {
    let project = Project::new()
        .with("apps/base/kustomization.yaml", "resources: [release.yaml]")
        .with("apps/base/release.yaml", helm_release("fluent-bit", ""))
        .with("apps/a/kustomization.yaml", "resources: [../base]")
        .with("apps/b/kustomization.yaml", "resources: [../base]\npatches: [{path: patch.yaml}]")
        .with(
            "apps/b/patch.yaml",
            helm_release("fluent-bit", &format!("values: {{tolerations: {}}}", list("dedicated"))),
        );
    for (cluster, overlay) in [("prod", "a"), ("staging", "b")] {
        project.write(&format!("clusters/{cluster}/apps.yaml"), kustomization(&format!("path: ./apps/{overlay}")));
        project.write(&format!("clusters/{cluster}/pool.yaml"), gpu_pool());
    }
    assert_eq!(project.workloads(""), ["prod/logs", "staging/logs dedicated"]);
    let output = project.check("");
    assert_eq!(output.places(), ["apps/base/release.yaml:2 daemonset-misses-node"]);
    assert_eq!(output.json()["findings"][0]["cluster"], "prod");
    assert_eq!(project.inventory("")["releases"][0]["clusters"], json!(["prod", "staging"]));
    let project = project.in_git();
    assert_eq!(project.check("apps/a/kustomization.yaml").places(), output.places());
    assert_eq!(project.check("apps/b/kustomization.yaml").rules(), NONE);
}

#[test]
fn many_flux_clusters_each_get_their_own_values() {
    let release = helm_release("fluent-bit", "values: {tolerations: [{key: '${KEY}', operator: Exists}]}");
    let project = Project::new().with("apps/kustomization.yaml", "resources: [a.yaml]").with("apps/a.yaml", release);
    for name in ["a", "b", "c", "d", "e"] {
        let spec = format!("path: ./apps, postBuild: {{substitute: {{KEY: key-{name}}}}}");
        project.write(&format!("clusters/{name}/apps.yaml"), kustomization(&spec));
        project.write(&format!("clusters/{name}/pool.yaml"), pool("main", None));
    }
    assert_eq!(project.workloads(""), ["a/logs key-a", "b/logs key-b", "c/logs key-c", "d/logs key-d", "e/logs key-e"]);
    assert_eq!(project.check("").rules(), NONE);
}

#[test]
fn an_artifact_leads_to_the_folder_that_it_copies() {
    let generator = "apiVersion: source.extensions.fluxcd.io/v1beta1\nkind: ArtifactGenerator\nmetadata: {name: a}\n\
                     spec: {artifacts: [{name: apps, copy: [{from: '@repo/apps/live/**', to: '@artifact/here/'}]}]}";
    let project = Project::new()
        .with("clusters/a/generator.yaml", generator)
        .with(
            "clusters/a/apps.yaml",
            kustomization(
                "path: ./here, sourceRef: {kind: ExternalArtifact, name: apps}, postBuild: {substitute: {KEY: filled}}",
            ),
        )
        .with(
            "apps/live/release.yaml",
            helm_release("fluent-bit", &format!("values: {{tolerations: {}}}", list("'${KEY}'"))),
        );
    assert_eq!(project.workloads(""), ["logs filled"]);
}

#[test]
fn a_variable_is_blamed_where_it_is_set() {
    let settings =
        |value| format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: settings}}\ndata:\n  VALUE: {value}\n");
    let project = Project::new()
        .with(
            "clusters/a/apps.yaml",
            kustomization("path: apps, postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}"),
        )
        .with("apps/a.yaml", workload("Deployment", "a", "tolerations: [{key: a, value: '${VALUE}'}]"));
    assert_eq!(project.check("").rules(), ["unresolved-placeholder"]);
    project.write("clusters/a/settings.yaml", settings("b"));
    assert_eq!(project.check("").rules(), NONE);
    // Flux drops the quotes.
    project.write("clusters/a/settings.yaml", settings("'true'"));
    assert_eq!(project.check("").places(), ["clusters/a/settings.yaml:5 wrong-type"]);
}

#[test]
fn what_is_not_in_the_repository_is_unknown() {
    let project = Project::new().with("pool.yaml", gpu_pool());
    let check = |more: &str| {
        project.write("a.yaml", helm_release("fluent-bit", more));
        project.check("").rules()
    };
    assert_eq!(check("valuesFrom: [{kind: Secret, name: more}]"), NONE);
    assert_eq!(
        project.inventory("")["releases"][0]["unknown"],
        json!(["Secret more is not read, and is its only layer"])
    );
    // It cannot replace a list above it, nor anything but its target.
    let below = format!("valuesFrom: [{{kind: Secret, name: more}}], values: {{tolerations: {}}}", list("other"));
    assert_eq!(check(&below), ["daemonset-misses-node"]);
    assert_eq!(check("valuesFrom: [{kind: Secret, name: more, targetPath: auth.token}]"), ["daemonset-misses-node"]);
    assert_eq!(check("values: {kind: '${KIND}'}"), NONE);
}

#[test]
fn argo_cd_takes_values_from_another_source_to_its_destination() {
    let sources = "sources: [{repoURL: 'https://fluent.github.io/helm-charts', chart: fluent-bit, helm: {valueFiles: [$own/values/a.yaml]}}, {ref: own}]";
    let project = two_clusters().with("values/a.yaml", values("other"));
    for (cluster, places) in [("shop", &["values/a.yaml:1 daemonset-misses-node"][..]), ("lab", &[])] {
        project.write("a.yaml", application(&format!("{sources}, destination: {{name: {cluster}}}")));
        assert_eq!(project.check("--ignore unmatched-toleration").places(), places);
    }
    project.write("a.yaml", application(&format!("{sources}, destination: {{name: shop}}")));
    project.run("check --fix --unsafe-fixes");
    assert!(project.read("values/a.yaml").contains("dedicated"));
}

#[test]
fn argo_cd_patches_the_workloads_of_a_folder() {
    let patch = json!([{"op": "add", "path": "/spec/template/spec/tolerations", "value": [{"operator": "Exists"}]}]);
    let project = Project::new()
        .with("pool.yaml", gpu_pool())
        .with("web/kustomization.yaml", "resources: [a.yaml]")
        .with("web/a.yaml", workload("Deployment", "a", SELECTS_GPU));
    for (kind, rules) in [("Deployment", &NONE[..]), ("Job", &["unapplied-patch", "selects-untolerated"])] {
        let patches = json!([{"target": {"kind": kind}, "patch": patch.to_string()}]);
        project.write("app.yaml", application(&format!("source: {{path: web, kustomize: {{patches: {patches}}}}}")));
        assert_eq!(project.check("--ignore blanket-toleration").rules(), rules);
    }
}

#[test]
fn an_application_set_makes_one_for_each_element_or_path() {
    let project = two_clusters().with("envs/shop/values.yaml", values("a")).with("envs/lab/values.yaml", values("b"));
    project.write("envs/shop/about.json", r#"{"to": "shop"}"#);
    project.write("envs/lab/about.json", r#"{"to": "lab"}"#);
    for (generator, name, is_go) in [
        ("list: {elements: [{to: shop}, {to: lab}]}", "{{to}}", false),
        ("git: {directories: [{path: 'envs/*'}]}", "{{path.basename}}", false),
        ("git: {directories: [{path: 'envs/*'}]}", "{{ index .path.segments 1 }}", true),
        ("git: {files: [{path: '**/about.json'}]}", "{{ .to }}", true),
        (
            "matrix: {generators: [{list: {elements: [{top: envs}]}}, {git: {directories: [{path: '{{top}}/*'}]}}]}",
            "{{path[1]}}",
            false,
        ),
    ] {
        let set = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: all}}\nspec:\n  goTemplate: {is_go}\n  \
             generators: [{{{generator}}}]\n  template:\n    metadata: {{name: logs}}\n    spec:\n      destination: {{name: '{name}'}}\n      \
             sources: [{{chart: fluent-bit, helm: {{valueFiles: ['$own/envs/{name}/values.yaml']}}}}]"
        );
        project.write("set.yaml", set);
        assert_eq!(project.workloads(""), ["lab/logs b", "shop/logs a"], "{generator}");
    }
}

#[test]
fn helmfile_may_have_any_line_ends() {
    let state = "environments: {shop: {}}\n---\nreleases:\n  - name: logs\n    chart: fluent/fluent-bit\n";
    for ending in ["\n", "\r\n", "\r"] {
        let project = two_clusters().with("any.yaml.gotmpl", state.replace('\n', ending));
        assert_eq!(
            project.check("--select daemonset-misses-node").places(),
            ["any.yaml.gotmpl:4 daemonset-misses-node"]
        );
    }
}

#[test]
fn helmfile_is_read_once_for_each_environment() {
    let state = "environments: {shop: {}, lab: {}, other: {}}\n---\nreleases:\n  - name: logs\n    chart: fluent/fluent-bit\n    \
                 values:\n      - values/{{ .Environment.Name }}.yaml.gotmpl\n";
    let project = two_clusters()
        .with("any.yaml.gotmpl", state)
        .with("values/lab.yaml.gotmpl", "a: b")
        .with("values/other.yaml.gotmpl", "a: b");
    let rules = |values: &str| {
        project.write("values/shop.yaml.gotmpl", values);
        project.check("--select daemonset-misses-node").places()
    };
    for literal in [
        "a: {{ exec \"touch\" (list \"ran\") }}",
        "a:\n  {{ toYaml .Values.a | nindent 2 }}\nb: c",
        "{{ if .Values.a }}\na: b\n{{ end }}",
    ] {
        assert_eq!(rules(literal), ["any.yaml.gotmpl:4 daemonset-misses-node"], "{literal}");
    }
    for unknown in [
        "tolerations: {{ .Values.a | toJson }}",
        "tolerations:\n{{ toYaml .Values.a | indent 2 }}",
        "{{ if .Values.a }}\ntolerations: [{key: a, operator: Exists}]\n{{ end }}",
        "a: b\n{{ readFile \"more.yaml\" }}",
    ] {
        assert_eq!(rules(unknown), NONE, "{unknown}");
    }
    assert!(!project.path("ran").exists());
}

#[test]
fn k3s_adds_its_config_to_the_chart() {
    let object = |kind: &str, spec: &str| {
        format!("apiVersion: helm.cattle.io/v1\nkind: {kind}\nmetadata: {{name: logs}}\nspec:\n  {spec}\n")
    };
    let project = Project::new()
        .with("a.yaml", object("HelmChart", &format!("chart: fluent-bit\n  valuesContent: |\n    {}", values("a"))));
    assert_eq!(project.workloads(""), ["logs a"]);
    project.write("b.yaml", object("HelmChartConfig", &format!("valuesContent: |\n    {}", values("b"))));
    assert_eq!(project.workloads(""), ["logs b"]);
}

#[test]
fn a_hook_that_names_one_layer_or_the_pool_hears_of_the_release() {
    let project = Project::new()
        .in_git()
        .with("pool.yaml", pool("gpu", Some("gpu")))
        .with("helmfile.yaml", "releases: [{name: logs, chart: fluent/fluent-bit, values: [a.yaml]}]")
        .with("a.yaml", values("other"));
    for path in ["a.yaml", "pool.yaml", "helmfile.yaml"] {
        assert_eq!(project.check(path).places(), ["a.yaml:1 daemonset-misses-node"], "{path}");
    }
    assert_eq!(project.check("--isolated").rules(), NONE);
}

#[test]
fn a_hook_hears_of_what_was_taken_out_of_a_layer() {
    let project = Project::new()
        .with("pool.yaml", gpu_pool())
        .with("helmfile.yaml", "releases: [{name: logs, chart: fluent/fluent-bit, values: [values/a.yaml]}]")
        .with("values/a.yaml", values("dedicated"))
        .with("values/unused.yaml", "config: {level: info}")
        .committed();
    project.write("values/a.yaml", "config: {level: info}");
    assert_eq!(project.check("values/a.yaml").places(), ["helmfile.yaml:1 daemonset-misses-node"]);
    assert_eq!(project.run("diff --base main values --format json").rules(), ["lost-toleration"]);
    assert_eq!(project.check("values/unused.yaml").rules(), NONE);
}

#[test]
fn a_destination_may_be_a_part_of_the_name_or_the_path_of_its_cluster() {
    let in_folders = Project::new()
        .with("clusters/shop/karpenter/a.yaml", gpu_pool())
        .with("clusters/lab/karpenter/a.yaml", pool("main", None));
    let renamed = two_clusters();
    renamed.write("eks/a.yaml", renamed.read("eks/a.yaml").replace("shop", "acme-shop"));
    let source = "source: {repoURL: 'https://fluent.github.io/helm-charts', chart: fluent-bit}";
    for project in [in_folders, renamed] {
        for (name, rules) in [("shop", &["daemonset-misses-node"][..]), ("lab", &[]), ("sho", &[])] {
            project.write("a.yaml", application(&format!("{source}, destination: {{name: {name}}}")));
            assert_eq!(project.check("").rules(), rules, "{name}");
        }
    }
}

#[test]
fn nothing_outside_the_scope_is_read_and_loops_end() {
    let outside = Project::new().with("a.yaml", values("secret"));
    let project = Project::new()
        .with(
            "helmfile.yaml",
            format!("releases: [{{name: logs, chart: a/fluent-bit, values: [{}]}}]", outside.path("a.yaml").display()),
        )
        .with("a/kustomization.yaml", "resources: [../b, ../b]\ncomponents: [.]")
        .with("b/kustomization.yaml", "resources: [../a, ks.yaml]\nnamePrefix: b-")
        .with("b/ks.yaml", kustomization("path: a"));
    assert_eq!(project.workloads(""), ["logs"]);
    assert_eq!(items(&project.inventory("")["releases"][0]["unknown"]).len(), 1);
}

#[test]
fn inventory_says_how_to_fetch_a_chart() {
    let state = "repositories: [{name: a, url: 'https://charts.example'}]\n\
                 releases: [{name: a, chart: a/web, version: '>1; b'}, {name: b, chart: 'oci://registry.example/db'}]";
    let text = Project::new().with("helmfile.yaml", state).run("inventory").stdout;
    assert!(text.contains("helm pull web --repo=https://charts.example '--version=>1; b'\n"), "{text}");
    assert!(text.contains("helm pull oci://registry.example/db\n"), "{text}");
}

#[test]
fn helmfile_takes_the_branch_of_each_environment() {
    let state = |more: &str| {
        format!(
            "environments: {{shop: {{}}, lab: {{}}}}\n---\nreleases:\n  - name: logs\n    chart: fluent/fluent-bit\n{more}"
        )
    };
    let branches = |condition: &str| {
        format!(
            "    values:\n{{{{- if {condition} }}}}\n      - a.yaml\n{{{{- else }}}}\n      - b.yaml\n{{{{- end }}}}\n"
        )
    };
    let project = two_clusters().with("a.yaml", values("dedicated")).with("b.yaml", values("other"));
    for (more, is_missed) in [
        (branches(r#"eq .Environment.Name "shop""#), false),
        (branches(r#"or (eq .Environment.Name "x" "lab") (not true)"#), true),
        (branches(r#"env "A""#), false),
        (r#"    installed: {{ eq .Environment.Name "lab" }}"#.into(), false),
        (r#"    installed: {{ ne .Environment.Name "lab" }}"#.into(), true),
        (r#"    installed: {{ env "A" }}"#.into(), false),
    ] {
        project.write("helmfile.yaml.gotmpl", state(&more));
        assert_eq!(project.check("--select daemonset-misses-node").code, i32::from(is_missed), "{more}");
    }
}

#[test]
fn a_patch_of_flux_must_select_something() {
    let project = Project::new().with("apps/a.yaml", helm_release("any", ""));
    for (name, resources, rules) in [
        ("logs", "a.yaml", &NONE[..]),
        ("log", "a.yaml", &["unapplied-patch"]),
        ("log", "a.yaml, 'https://a/b'", &NONE),
    ] {
        let patch = format!("{{spec: {{values: {{tolerations: {}}}}}}}", list("a"));
        let more = format!("path: apps, patches: [{{target: {{kind: HelmRelease, name: {name}}}, patch: '{patch}'}}]");
        project.write("cluster/apps.yaml", kustomization(&more));
        project.write("apps/kustomization.yaml", format!("resources: [{resources}]"));
        assert_eq!(project.check("").rules(), rules);
    }
}

#[test]
fn a_release_that_its_kustomization_leaves_out_is_not_judged() {
    let project = Project::new().with("pool.yaml", gpu_pool()).with("apps/old/a.yaml", helm_release("fluent-bit", ""));
    assert_eq!(project.check("").rules(), ["daemonset-misses-node"]);
    assert_eq!(project.with("apps/kustomization.yaml", "resources: []").check("").rules(), NONE);
}

#[test]
fn a_wrapper_without_templates_reads_only_the_keys_of_its_dependencies() {
    let definition =
        "apiVersion: v2\nname: logs\ndependencies: [{name: fluent-bit, repository: 'https://fluent.example'}]";
    let project =
        Project::new().with("Chart.yaml", definition).with("values.yaml", format!("fluentbit:\n  {}", values("a")));
    let output = project.check("--select dropped-tolerations");
    assert_eq!(output.places(), ["values.yaml:2 dropped-tolerations"]);
    assert!(output.stdout.contains("reads `fluent-bit.tolerations`"), "{output:?}");
    assert_eq!(project.with("templates/a.yaml", "").check("--select dropped-tolerations").rules(), NONE);
}

#[test]
fn taints_that_a_patch_removes_are_not_known() {
    let project = Project::new().with("pool.yaml", gpu_pool()).with("a.yaml", helm_release("fluent-bit", ""));
    for (operation, code) in [
        ("remove, path: /spec/template/spec/taints", 0),
        ("add, path: /spec/template/spec/taints/-, value: {key: a, effect: NoSchedule}", 1),
    ] {
        let patch = format!("{{target: {{kind: NodePool}}, patch: '[{{op: {operation}}}]'}}");
        project.write("kustomization.yaml", format!("resources: [pool.yaml, a.yaml]\npatches: [{patch}]"));
        assert_eq!(project.check("").code, code, "{operation}");
    }
}

#[test]
fn helmfile_fills_in_a_list_on_a_line_of_its_own() {
    let state = format!(
        "values: [{{all: {}}}]\nreleases: [{{name: logs, chart: a/fluent-bit, values: [a.yaml.gotmpl]}}]",
        list("a")
    );
    let project = Project::new().with("helmfile.yaml", state);
    let project = project.with("a.yaml.gotmpl", "tolerations:\n{{ .Values.all | toYaml | indent 2 }}\n");
    assert_eq!(project.workloads(""), ["logs a"]);
}

#[test]
fn a_helmfile_may_be_json_or_in_flow_style() {
    for (name, state) in [
        ("helmfile.yaml", "{releases: [{name: logs, chart: fluent/fluent-bit}]}"),
        ("helmfile.yaml", "\"releases\":\n- {name: logs, \"chart\": fluent/fluent-bit}"),
        ("helmfile.json", "{\n  \"releases\": [{\"name\": \"logs\", \"chart\": \"fluent/fluent-bit\"}]\n}"),
    ] {
        let project = Project::new().with(name, state).with("pool.yaml", gpu_pool()).in_git();
        assert_eq!(project.check("").rules(), ["daemonset-misses-node"], "{state}");
    }
}
