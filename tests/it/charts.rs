//! Charts and templates that are read without Helm, and the installers that only name a chart and its values.

use crate::support::{NONE, Project, SELECTS_GPU, gpu_pool, helm_release, indent, list, workload};

const MISSES: &str = "daemonset-misses-node";
const PASSES_ON: &str = "{{- with .Values.agent.tolerations }}\ntolerations: {{- toYaml . | nindent 8 }}\n{{- end }}";

/// A chart with an agent, beside a tainted pool.
fn chart(spec: &str) -> Project {
    Project::new()
        .with("pool.yaml", gpu_pool())
        .with("chart/Chart.yaml", "apiVersion: v2\nname: logs\nversion: 1.0.0")
        .with("chart/values.yaml", "agent:\n  tolerations: []\n")
        .with("chart/templates/agent.yaml", workload("DaemonSet", "\"{{ .Release.Name }}\"", spec))
        .in_git()
}

fn helmfile(values: &str) -> String {
    format!("releases:\n  - name: logs\n    chart: ./chart\n    values: [{values}]\n")
}

#[test]
fn a_missing_toleration_stands_where_the_release_would_set_it() {
    let project = chart(PASSES_ON);
    assert_eq!(project.check("").rules(), NONE, "nothing installs it yet");
    project.write("helmfile.yaml", helmfile(""));
    assert_eq!(project.check("").places(), [format!("helmfile.yaml:2 {MISSES}")]);
    assert!(project.run("check --format concise").stdout.contains("reads `agent.tolerations`"));
    project.write("helmfile.yaml", helmfile("prod.yaml"));
    project.write("prod.yaml", "agent:\n  tolerations:\n    - {key: other, operator: Exists}\n");
    assert_eq!(project.check("").places(), [format!("prod.yaml:2 {MISSES}")]);
    assert_eq!(project.check("--fix --unsafe-fixes").rules(), NONE);
    assert!(project.read("prod.yaml").contains("key: dedicated"));
}

#[test]
fn a_chart_that_takes_no_tolerations_is_blamed_in_its_template() {
    assert_eq!(chart("").check("").places(), [format!("chart/templates/agent.yaml:2 {MISSES}")]);
}

#[test]
fn what_is_not_known_leaves_the_list_open() {
    for hole in [
        "{{- include \"absent.pod\" . | nindent 6 }}",
        "tolerations: {{ (lookup \"v1\" \"ConfigMap\" \"a\" \"b\").data.list }}",
    ] {
        assert_eq!(chart(hole).with("helmfile.yaml", helmfile("")).check("").rules(), NONE, "{hole}");
    }
    assert_eq!(chart(PASSES_ON).with("helmfile.yaml", helmfile("absent.yaml")).check("").rules(), NONE);
}

#[test]
fn values_that_make_no_workload_are_not_judged_as_one() {
    let project = chart("").with("helmfile.yaml", helmfile("{worker: {nodeSelector: {pool: gpu}}}"));
    project.write(
        "chart/templates/agent.yaml",
        format!("{{{{ if .Values.on }}}}\n{}{{{{ end }}}}", workload("Deployment", "a", "")),
    );
    assert_eq!(project.check("").rules(), NONE);
    project.write("chart/templates/agent.yaml", "{{ include \"absent.deployment\" . }}");
    assert_eq!(project.check("").rules(), ["selects-untolerated"]);
}

#[test]
fn a_list_that_breaks_the_output_is_an_error() {
    let project = chart("tolerations:\n{{- toYaml .Values.agent.tolerations | indent 8 }}")
        .with("helmfile.yaml", helmfile("prod.yaml"));
    project.write("prod.yaml", format!("agent:\n  tolerations: {}", list("dedicated")));
    assert_eq!(project.check("").rules(), ["invalid-yaml"]);
}

#[test]
fn a_template_that_never_ends_is_cut_off_with_a_note() {
    for endless in [
        "{{ define \"a\" }}{{ include \"a\" . }}{{ include \"a\" . }}{{ end }}{{ include \"a\" . }}",
        "{{ range until 99999 }}{{ range until 99999 }}x{{ end }}{{ end }}",
    ] {
        let output = chart(endless).check("");
        assert_eq!(output.code, 0, "{output:?}");
        assert!(output.stderr.contains("past the limit"), "{output:?}");
    }
}

#[test]
fn no_depth_of_blocks_or_values_overflows_the_stack() {
    for deep in [
        format!("{{{{ if 0 }}}}{}{{{{ end }}}}", "{{ else if 0 }}".repeat(200)),
        format!("{{{{ if 0 }}}}{}{{{{ end }}}}", "{{ else if 0 }}".repeat(20_000)),
        "{{ if 1 }}".repeat(20_000) + &"{{ end }}".repeat(20_000),
        "{{ $a := list }}{{ range until 99999 }}{{ $a = list (dict \"a\" $a) }}{{ end }}{{ toJson $a }}".into(),
    ] {
        assert!(chart(&deep).check("").code < 2);
    }
}

#[test]
fn a_template_reads_no_file_outside_its_chart() {
    let project = chart("tolerations: [{key: a, effect: {{ .Files.Get \"../token\" }} }]").with("token", "hunter2");
    assert!(!project.run("check").stdout.contains("hunter2"));
    let project = chart("tolerations: [{key: a, effect: {{ .Files.Get \"effect\" }} }]").with("chart/effect", "Never");
    assert!(project.check("").rules().contains(&"invalid-effect".to_owned()));
}

#[test]
fn an_app_of_apps_installs_its_charts() {
    let application = "{{- range .Values.apps }}\n---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: {{ .name }} }\n\
                       spec:\n  source:\n    path: chart\n    helm:\n      values: |\n        {{- toYaml .values | nindent 8 }}\n{{- end }}";
    let apps =
        |key: &str| format!("apps:\n  - name: logs\n    values:\n      agent:\n        tolerations: {}\n", list(key));
    let project = chart(PASSES_ON).with("apps/Chart.yaml", "name: apps").with("apps/templates/all.yaml", application);
    project.write("apps/values.yaml", apps("other"));
    assert_eq!(project.check("").places(), [format!("apps/values.yaml:5 {MISSES}")]);
    project.write("apps/values.yaml", apps("dedicated"));
    assert_eq!(project.check("").rules(), NONE);
}

#[test]
fn one_entry_of_charts_takes_a_pattern() {
    let project = chart(PASSES_ON)
        .with(".taintlint.yaml", "charts: [{path: chart, values: ['sites/*/logs.yaml']}]")
        .with("sites/a/logs.yaml", format!("agent:\n  tolerations: {}", list("dedicated")))
        .with("sites/b/logs.yaml", format!("agent:\n  tolerations: {}", list("other")));
    assert_eq!(project.check("").places(), [format!("sites/b/logs.yaml:2 {MISSES}")]);
    project.write("sites/b/logs.yaml", "replicas: 2");
    assert_eq!(project.check("--fix --unsafe-fixes").places(), [format!("sites/b/logs.yaml:1 {MISSES}")]);
}

#[test]
fn a_list_under_a_dotted_key_reaches_no_pod() {
    let project = chart(PASSES_ON).with("helmfile.yaml", helmfile("prod.yaml"));
    project.write("prod.yaml", format!("agent.tolerations: {}", list("dedicated")));
    assert!(project.check("").places().contains(&"prod.yaml:1 dropped-tolerations".to_owned()));
}

#[test]
fn a_jinja_manifest_with_literal_placement_is_a_workload() {
    let holes = "{% if debug %}\nhostPID: {{ host_pid }}\n{% endif %}\npriorityClassName: {{ class | default('low') }}";
    let check = |more: &str| {
        let manifest = workload("Deployment", "train", &format!("{holes}\n{SELECTS_GPU}\n{more}"));
        Project::new()
            .with("pool.yaml", gpu_pool())
            .with("train.yml.j2", manifest)
            .check("")
            .rules()
            .contains(&"selects-untolerated".to_owned())
    };
    let entry = |key: &str| format!("tolerations:\n{{% if a %}}\n  - key: {key}\n    operator: Exists\n{{% endif %}}");
    assert!(check(&format!("tolerations: {}", list("other"))));
    assert!(check(&entry("other")));
    assert!(!check(&entry("dedicated")));
    assert!(!check("tolerations:\n  {{ one | to_yaml }}\n  {{ two | to_yaml }}"));
}

#[test]
fn each_installer_gives_its_values_to_the_chart() {
    const REPOSITORY: &str = "https://fluent.github.io/helm-charts";
    let fleet =
        |values: &str| format!("helm:\n  chart: fluent-bit\n  repo: {REPOSITORY}\n  values:\n{}", indent(values, 4));
    let proxy = |values: &str| {
        format!(
            "apiVersion: addons.cluster.x-k8s.io/v1alpha1\nkind: HelmChartProxy\nmetadata: {{name: logs}}\nspec:\n  chartName: fluent-bit\n  \
             repoURL: {REPOSITORY}\n  valuesTemplate: |\n    cluster: {{{{ .Cluster.metadata.name }}}}\n{}",
            indent(values, 4)
        )
    };
    let kustomization = |values: &str| {
        format!("helmCharts:\n- name: fluent-bit\n  repo: {REPOSITORY}\n  valuesInline:\n{}", indent(values, 4))
    };
    let installers: [(_, fn(&str) -> _); 3] =
        [("fleet.yaml", fleet), ("proxy.yaml", proxy), ("kustomization.yaml", kustomization)];
    for (file, installer) in installers {
        let check = |key: &str| {
            let values = format!("tolerations: {}", list(key));
            Project::new()
                .with("pool.yaml", gpu_pool())
                .with(&format!("logs/{file}"), installer(&values))
                .check("")
                .rules()
        };
        assert_eq!(check("other"), [MISSES], "{file}");
        assert_eq!(check("dedicated"), NONE, "{file}");
    }
}

#[test]
fn a_helmfile_takes_a_published_chart_from_its_clone() {
    let state = "repositories: [{name: acme, url: 'https://acme.github.io/helm-charts'}]\nreleases: [{name: logs, chart: acme/logs}]";
    let project = Project::new()
        .with("live/pool.yaml", gpu_pool())
        .with("live/helmfile.yaml", state)
        .with("helm-charts/logs/Chart.yaml", "name: logs")
        .with("helm-charts/logs/values.yaml", "agent: {}")
        .with("helm-charts/logs/templates/a.yaml", workload("DaemonSet", "logs", PASSES_ON))
        .with_clones(&["live", "helm-charts"]);
    assert_eq!(
        project.run_in("live", "check --format json --with ../helm-charts").places(),
        [format!("helmfile.yaml:2 {MISSES}")]
    );
}

#[test]
fn a_parent_helmfile_hands_its_values_down() {
    let project = chart(PASSES_ON)
        .with("inner.yaml.gotmpl", helmfile("{agent: {tolerations: [{key: {{ .Values.key }}, operator: Exists}]}}"))
        .with("helmfile.yaml", "helmfiles:\n  - {path: inner.yaml.gotmpl, values: [{key: other}]}\n");
    assert!(project.check("").rules().contains(&MISSES.to_owned()));
    project.write("helmfile.yaml", project.read("helmfile.yaml").replace("other", "dedicated"));
    assert!(!project.check("").rules().contains(&MISSES.to_owned()));
}

#[test]
fn no_branch_of_an_unknown_condition_is_taken_for_a_fact() {
    let values = format!(
        "agent:\n{{{{ if env \"GPU\" }}}}\n  tolerations: {}\n{{{{ else }}}}\n  tolerations: []\n{{{{ end }}}}\n",
        list("dedicated")
    );
    let project =
        chart(PASSES_ON).with("helmfile.yaml.gotmpl", helmfile("a.yaml.gotmpl")).with("a.yaml.gotmpl", &values);
    assert!(!project.check("").rules().contains(&MISSES.to_owned()));
    project.write("a.yaml.gotmpl", values.replace("env \"GPU\"", "false"));
    assert_eq!(project.check("").rules(), [MISSES]);
}

#[test]
fn a_set_takes_the_backslash_out_of_its_value() {
    let set = r#"set = [{ name = "tolerations[0].key", value = "nvidia\\.com/gpu" }, { name = "tolerations[0].operator", value = "Exists" }]"#;
    let project = Project::new().with("main.tf", crate::support::terraform_release(set));
    assert_eq!(project.workloads(""), ["logs nvidia.com/gpu"]);
}

#[test]
#[ignore = "needs helm and kustomize"]
fn helm_and_kustomize_fail_the_run_only_for_what_is_broken_or_named() {
    let project = chart("priorityClassName: {{ required \"give a class\" .Values.class }}")
        .with(".gitignore", "made.yaml")
        .with("overlay/kustomization.yaml", "resources: [made.yaml]");
    let output = project.check("--render");
    assert_eq!(output.rules(), [MISSES]);
    assert!(
        output.code == 1
            && output.stderr.contains("read without Helm")
            && output.stderr.contains("read without Kustomize"),
        "{output:?}"
    );
    project.check("--render chart").assert_failed("give a class");
    project.check("--render overlay").assert_failed("made.yaml");
    project.write("overlay/kustomization.yaml", "resources: [absent.yaml]");
    project.check("--render").assert_failed("absent.yaml");
    assert_eq!(chart("{{ if }}").check("--render").code, 2);
}

#[test]
#[ignore = "needs helm"]
fn helm_shows_a_list_that_reaches_only_a_test_pod() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: t, annotations: {helm.sh/hook: test}}\nspec:\n  containers: [{name: a, image: a}]\n  \
               tolerations: {{ toJson .Values.agent.tolerations }}\n";
    let project = chart("")
        .with("chart/templates/test.yaml", pod)
        .with("prod.yaml", format!("agent:\n  tolerations: {}", list("dedicated")));
    assert!(project.check("chart -f prod.yaml").places().contains(&"prod.yaml:2 dropped-tolerations".to_owned()));
}

#[test]
fn the_values_say_which_workloads_are_agents() {
    let check = |chart: &str, values: &str| {
        Project::new()
            .with("pool.yaml", gpu_pool())
            .with("a.yaml", helm_release(chart, &format!("values: {values}")))
            .check("")
            .rules()
    };
    let everywhere = format!("defaultPodOptions: {{tolerations: {}}}", list("dedicated"));
    assert_eq!(check("app-template", "{controllers: {web: {}}}"), NONE);
    assert_eq!(check("app-template", "{controllers: {logs: {type: daemonset}}}"), [MISSES]);
    assert_eq!(check("app-template", &format!("{{controllers: {{logs: {{type: daemonset}}}}, {everywhere}}}")), NONE);
    assert_eq!(check("unheard-of", "{controller: {kind: Deployment}}"), NONE);
    assert_eq!(check("unheard-of", "{controller: {kind: DaemonSet}}"), [MISSES]);
    assert_eq!(
        check("unheard-of", &format!("{{controller: {{kind: DaemonSet}}, tolerations: {}}}", list("dedicated"))),
        NONE
    );
}

#[test]
fn a_loose_values_file_is_known_by_its_keys() {
    let values = format!(
        "prometheusOperator:\n  tolerations: {}\nkubeStateMetrics: {{enabled: true}}\nnodeExporter: {{enabled: true}}\n",
        list("dedicated")
    );
    let output = Project::new()
        .with("pool.yaml", gpu_pool())
        .with("kube-prometheus-stack.yaml", values + "prometheus-node-exporter: {tolerations: [{key: a}]}")
        .check("");
    assert_eq!(output.places(), [format!("kube-prometheus-stack.yaml:5 {MISSES}")]);
    assert!(output.stdout.contains("These are all the values"), "{output:?}");
}

/// A template with carriage returns is rendered whole, and any other without its `env:` and the like.
#[test]
fn an_abridged_template_says_what_the_whole_one_does() {
    const CONTAINER: [&str; 14] = [
        "env:\n  - name: A\n    value: {{ .Values.arch | quote }}",
        "env:\n- name: A\n{{- if .Values.on }}\n  value: b\n{{- end }}",
        "env:\n  {{- toYaml .Values.env | nindent 12 }}",
        "env:\n  {{- with .Values.env }}\n  {{- tpl (toYaml .) $ | nindent 12 }}\n  {{- end }}",
        "args:\n  - {{ $arch = \"arm\" }}a",
        "args:\n  - {{ $_ := set .Values \"on\" true }}a",
        "args:\n  - a\n{{- include \"lost\" . | nindent 6 }}",
        "ports:\n  {{- range .Values.env }}\n  - name: {{ .name }}\n  {{- end }}",
        "{{- if .Values.on }}\ncommand:\n  - a\n{{- else }}\ncommand:\n  - b\n{{- end }}",
        "{{- if lookup \"\" \"\" \"\" \"\" }}\nenvFrom:\n  - a: b\n{{- end }}",
        "securityContext:\n  {{- toYaml .Values.security | nindent 12 }}",
        "livenessProbe:\n  httpGet: {port: 1}\n{{- if .Values.on }}\n  period: 1\ntolerations: []\n{{- end }}",
        "lifecycle:\n  a: b\n{{- toYaml .Values.pod | nindent 6 }}",
        "resources:\n  limits: {nvidia.com/gpu: 1}",
    ];
    const POD: [&str; 4] = [
        "nodeSelector: {pool: {{ $arch }}}",
        "{{- if .Values.on }}\ntolerations:\n  - {key: dedicated, operator: Exists}\n{{- end }}",
        PASSES_ON,
        "priorityClassName: system-node-critical",
    ];
    const VALUES: [&str; 5] = [
        "",
        "on: true",
        "agent: {tolerations: [{key: dedicated, operator: Exists}]}",
        "security: {tolerations: [{key: a, operator: exists}]}",
        "pod: {nodeSelector: {pool: gpu}}",
    ];
    let (mut rng, mut findings) = (crate::generate::rng(), 0);
    for _ in 0..40 {
        let mut some = |parts: &[&str], margin: usize| -> String {
            let chosen = rng.choose_multiple(parts, 3).into_iter().map(|part| indent(part, margin));
            chosen.map(|part| format!("{}\n", part.trim_end())).collect()
        };
        let (container, pod) = (some(&CONTAINER, 10), some(&POD, 6));
        let template = format!(
            "{{{{ $arch := .Values.arch }}}}\napiVersion: apps/v1\nkind: {}\nmetadata:\n  name: a\nspec:\n  template:\n    \
             spec:\n      containers:\n        - name: a\n{container}          image: b\n{pod}",
            rng.choice(["DaemonSet", "Deployment"]).unwrap(),
        );
        let project = chart("").with("helmfile.yaml", helmfile("prod.yaml"));
        project.write("chart/values.yaml", "arch: gpu\nagent: {}\nsecurity: {a: b}\npod: {a: b}\nenv: [{name: a}]");
        project.write("prod.yaml", rng.choice(VALUES).unwrap().replace("on:", "'on':"));
        let [abridged, whole] = [template.clone(), template.replace('\n', "\r\n")].map(|template| {
            project.write("chart/templates/agent.yaml", template);
            (project.check("").places(), project.run("place --format json").json())
        });
        assert_eq!(abridged, whole, "{template}");
        findings += whole.0.len();
    }
    assert!(findings > 10, "{findings}");
}

#[test]
fn a_values_file_in_a_chart_is_judged_on_top_of_its_defaults() {
    let spec = "nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}\ntolerations: {{- toYaml .Values.tolerations | nindent 8 }}";
    // The chart is installed with other files, or it has a layer whose use is not known.
    for (path, text) in [("helmfile.yaml", helmfile("")), ("chart/values-common.yaml", "replicas: 2".into())] {
        let project = chart("")
            .with("chart/templates/agent.yaml", workload("Deployment", "train", spec))
            .with("chart/values.yaml", format!("tolerations: {}", list("dedicated")))
            .with("chart/values-ml.yaml", SELECTS_GPU)
            .with(path, text);
        assert_eq!(project.check("").rules(), NONE, "{path}");
        project.write("chart/values-ml.yaml", format!("{SELECTS_GPU}\ntolerations: {}", list("other")));
        assert!(project.check("").rules().contains(&"selects-untolerated".into()), "{path}");
    }
}

#[test]
fn a_map_that_only_holds_an_anchor_is_no_workload() {
    let values =
        |key: &str| format!("{key}: &gpu {{{SELECTS_GPU}}}\ntrain: {{<<: *gpu, tolerations: {}}}", list("dedicated"));
    let rules = |key| Project::new().with("pool.yaml", gpu_pool()).with("values.yaml", values(key)).check("").rules();
    assert_eq!([rules("x-gpu"), rules("serve")], [&NONE[..], &["selects-untolerated"]]);
}

#[test]
fn a_recursion_over_what_is_not_known_ends_before_the_limit() {
    let walk = "{{- define \"walk\" }}{{ range . }}{{ include \"walk\" . }}{{ include \"walk\" . }}{{ end }}{{- end }}";
    let project = chart("hostname: a{{ include \"walk\" (lookup \"v1\" \"Pod\" \"a\" \"b\") }}")
        .with("chart/templates/_helpers.tpl", walk);
    let output = project.check("");
    assert_eq!((output.rules(), output.stderr.as_str()), (vec![MISSES.to_owned()], ""));
}

#[test]
fn a_misspelt_key_is_found_once_in_whichever_branch() {
    for condition in ["true", "false"] {
        let spec =
            format!("{{{{- if {condition} }}}}\ntolerations:\n  - {{key: dedicatd, operator: Exists}}\n{{{{- end }}}}");
        let project = chart("").with("chart/templates/agent.yaml", workload("Deployment", "a", &spec));
        assert_eq!(project.check("").places(), ["chart/templates/agent.yaml:12 unmatched-toleration"], "{condition}");
    }
}
