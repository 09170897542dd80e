//! `--render` and `--probe` with the real Helm. `.ci/run` runs these once with Helm 3 and once with Helm 4.

use crate::rules::page;
use crate::support::{NONE, Project, finish, indent, repo, text, workload};

/// How a correct chart passes `.Values.KEY` to a pod. It takes lines 10 to 13 of [`deployment`].
fn passing(key: &str) -> String {
    format!("{{{{- with .Values.{key} }}}}\ntolerations:\n  {{{{- toYaml . | nindent 8 }}}}\n{{{{- end }}}}\n")
}

fn deployment(name: &str, spec: &str) -> String {
    workload("Deployment", name, spec)
}

fn chart(values: &str, template: &str) -> Project {
    Project::new()
        .with("chart/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n")
        .with("chart/values.yaml", values)
        .with("chart/templates/api.yaml", template)
}

fn plain() -> Project {
    chart("tolerations: []\n", &deployment("api", &passing("tolerations")))
}

fn hook(spec: &str) -> String {
    let head = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}\n";
    format!("{head}spec:\n  template:\n    spec:\n      containers: [{{name: app, image: app}}]\n{}", indent(spec, 6))
}

#[test]
#[ignore = "needs helm"]
fn a_fault_in_the_users_values_is_reported_once_on_its_line() {
    let project = plain()
        .with("chart/templates/worker.yaml", deployment("worker", &passing("tolerations")))
        .with("prod,1.yaml", "replicas: 2\ntolerations:\n  - key: a\n    effect: NoExecut\n");
    for paths in ["chart", "."] {
        let output = project.check(&format!("--render {paths} -f prod,1.yaml"));
        assert_eq!(output.places(), ["prod,1.yaml:4 invalid-effect"]);
        let report = output.json();
        assert_eq!(report["findings"][0]["resource"]["name"], "api");
        assert_eq!(report["findings"][0]["template"], "shop/templates/api.yaml");
        assert_eq!(report["summary"]["skipped"], 0);
    }
    assert_eq!(project.check("--render chart").rules(), NONE);
    project.write(
        ".taintlint.yaml",
        "charts:\n- {path: chart}\n- {path: chart, values: ['prod,1.yaml'], namespace: shop}",
    );
    assert_eq!(project.check("--render chart").places(), ["prod,1.yaml:4 invalid-effect"]);

    let mut helm = assert_cmd::Command::new("helm");
    let rendered =
        finish(helm.args(["template", "chart", "--set=tolerations[0].effect=x"]).current_dir(project.path("")));
    assert!(
        project
            .pipe("check - --format concise", rendered.stdout)
            .stdout
            .contains("(template shop/templates/worker.yaml)")
    );
}

#[test]
#[ignore = "needs helm"]
fn findings_go_to_the_charts_values_then_its_template() {
    let set = workload("DaemonSet", "logs", &passing("agent.tolerations"));
    let project = chart("web: {tolerations: []}\nagent:\n  tolerations: []\n", &set);
    assert_eq!(project.check("--render").places(), ["chart/values.yaml:3 daemonset-missing-tolerations"]);
    project.write("prod.yaml", "web: {tolerations: [{key: a}]}\nagent:\n  x: 1\n  tolerations: [{key: a}]\n");
    let expected = ["prod.yaml:1 dropped-tolerations", "prod.yaml:4 daemonset-missing-tolerations"];
    assert_eq!(project.check("chart -f prod.yaml").places(), expected);
    project.write("prod.yaml", "agent:\n  tolerations: {key: a}\n");
    assert_eq!(project.check("chart -f prod.yaml").places(), ["prod.yaml:2 wrong-type"]);

    let spec = "tolerations:\n  - key: {{ .Chart.Name }}\n    effect: noschedule\n  - key: b\n    value: {{ .Values.value }}\n    effect: {{ .Values.effect | quote }}";
    let project = chart("value: \"true\"\neffect: Never\n", &deployment("api", spec));
    let expected = [
        "chart/templates/api.yaml:12 invalid-effect",
        "chart/templates/api.yaml:14 wrong-type",
        "chart/values.yaml:2 invalid-effect",
    ];
    assert_eq!(project.check("--render").places(), expected);
    assert_eq!(project.check("--render --fix").places(), expected[1..]);
    assert_eq!(project.read("chart/templates/api.yaml"), deployment("api", &spec.replace("noschedule", "NoSchedule")));
    project.write("chart/values.yaml", "value: a\neffect: Never # taintlint: ignore[invalid-effect]\n");
    assert_eq!(project.check("--render").rules(), NONE);
    assert!(
        project
            .run("check --set effect=Bad --format concise")
            .stdout
            .contains("origin not certain; it renders as `effect: \"Bad\"`")
    );
}

#[test]
#[ignore = "needs helm"]
fn subcharts_are_traced_and_replaced_lists_found() {
    let project = plain()
        .with(
            "chart/Chart.yaml",
            "apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{name: store, version: 1.0.0, alias: db}]\n",
        )
        .with("prod.yaml", "db:\n  tolerations: [{key: mine}]\n");
    project.write("chart/charts/store/Chart.yaml", "apiVersion: v2\nname: store\nversion: 1.0.0\n");
    project.write("chart/charts/store/values.yaml", "tolerations: [{key: theirs}]\n");
    project.write("chart/charts/store/templates/a.yaml", deployment("a", &passing("tolerations")));
    project.write("chart/charts/store/templates/b.yaml", deployment("b", "tolerations: [{key: a, effect: Never}]"));
    let own = "chart/charts/store/templates/b.yaml:10 invalid-effect";
    assert_eq!(project.check("chart -f prod.yaml").places(), [own, "prod.yaml:2 replaced-tolerations"]);
    project.write("prod.yaml", "db:\n  tolerations: [{key: mine}, {key: theirs, operator: Exists}]\n");
    assert_eq!(project.check("chart -f prod.yaml").places(), [own]);

    let mut helm = assert_cmd::Command::new("helm");
    finish(helm.args(["package", "chart/charts/store", "-d", "chart/charts"]).current_dir(project.path("")));
    std::fs::remove_dir_all(project.path("chart/charts/store")).unwrap();
    project.write("prod.yaml", "db:\n  tolerations: []\n");
    assert_eq!(
        project.check("chart -f prod.yaml").places(),
        ["chart/Chart.yaml:1 invalid-effect", "prod.yaml:2 replaced-tolerations"]
    );
}

#[test]
#[ignore = "needs helm"]
fn the_probe_finds_what_empty_defaults_hide() {
    assert_eq!(plain().check("--probe").rules(), NONE);
    let correct = passing("tolerations");
    let each = "tolerations:\n{{- range .Values.tolerations }}\n  - key: {{ .key -}}\n{{- end }}";
    for (template, place) in [
        (
            deployment("api", &correct.replace("tolerations:", "securityContext:\n  tolerations:").replace('8', "10")),
            "12 misplaced-tolerations",
        ),
        (deployment("api", &format!("tolerations: [{{key: own}}]\n{correct}")), "12 repeated-key"),
        (
            deployment("api", &correct.replace("{{- toYaml . | nindent 8 }}", "- {{- toYaml . | nindent 10 }}")),
            "10 wrong-type",
        ),
        (deployment("api", &correct.replace('8', "4")), "10 invalid-yaml"),
        (deployment("api", &each.replace("-}}\n{{- end", "}}: {{ .effect }}\n{{- end")), "11 invalid-yaml"),
    ] {
        let project = chart("tolerations: []\n", &template);
        assert_eq!(project.check("--render").rules(), NONE, "{template}");
        assert_eq!(project.check("--probe").places(), [format!("chart/templates/api.yaml:{place}")], "{template}");
    }
}

#[test]
#[ignore = "needs helm"]
fn a_value_that_reaches_no_pod_unless_its_component_is_off() {
    let rule = page("dropped-tolerations");
    assert_eq!(
        chart("tolerations: []\n", text(&rule["bad"])).check("--probe").places(),
        ["chart/values.yaml:1 dropped-tolerations"]
    );
    assert_eq!(chart("tolerations: []\n", text(&rule["good"])).check("--probe").rules(), NONE);

    let when = |condition: &str, body: &str| format!("{{{{- if {condition} }}}}\n{body}{{{{- end }}}}\n");
    let worker = deployment("worker", &passing("worker.tolerations"));
    for (values, template, expected) in [
        ("worker: {enabled: false, tolerations: []}", when(".Values.worker.enabled", &worker), 0),
        ("mode: single\nworker: {tolerations: []}", when("eq .Values.mode \"split\"", &worker), 0),
        (
            "worker: {all: true, tolerations: []}",
            deployment("worker", &when("not .Values.worker.all", &passing("worker.tolerations"))),
            0,
        ),
        (
            "worker: {tolerations: [{key: a}]}\nshared: {tolerations: []}",
            worker.replace("worker.tolerations", "worker.tolerations | default .Values.shared.tolerations"),
            0,
        ),
        ("worker: {enabled: true, tolerations: []}", deployment("worker", &passing("tolerations")), 1),
        (
            "worker: {selector: {}, tolerations: []}",
            deployment("worker", &when(".Values.worker.selector", &passing("worker.tolerations"))),
            1,
        ),
    ] {
        let project = plain()
            .with("chart/values.yaml", format!("tolerations: []\n{values}"))
            .with("chart/templates/worker.yaml", template);
        assert_eq!(project.check("--probe").rules(), vec!["dropped-tolerations"; expected], "{values}");
    }
}

#[test]
#[ignore = "needs helm"]
fn a_hook_that_is_left_out() {
    let project = plain().with("chart/templates/job.yaml", hook("")).with("prod.yaml", "tolerations: [{key: a}]");
    assert_eq!(project.check("--render").rules(), NONE);
    for flags in ["--probe", "-f prod.yaml", "--probe -f prod.yaml"] {
        assert_eq!(project.check(flags).places(), ["chart/templates/job.yaml:2 inconsistent-tolerations"], "{flags}");
    }
    project.write("chart/values.yaml", "tolerations: []\nhook: {tolerations: []}");
    for key in ["hook.tolerations", "hook.tolerations | default .Values.tolerations"] {
        project.write("chart/templates/job.yaml", hook(&passing(key)));
        assert_eq!(project.check("--probe").rules(), NONE);
    }
}

#[test]
#[ignore = "needs helm"]
fn a_failed_render_says_why_and_nothing_is_fetched_or_written() {
    chart("", "{{ fail \"no cluster name\" }}").check("--render chart").assert_failed("no cluster name");
    plain().check("-f absent.yaml").assert_failed("absent.yaml: cannot read it");

    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let project = plain()
        .with("chart/values.schema.json", format!(r#"{{"$ref": "http://{}/a.json"}}"#, listener.local_addr().unwrap()));
    assert_eq!(project.check("--probe --render-timeout 10").code, 0);
    assert!(listener.accept().is_err());
    assert_eq!(std::fs::read_dir(project.path("chart")).unwrap().count(), 4);
}

#[test]
#[ignore = "needs helm"]
fn values_that_pass_through_tpl_are_reported_once() {
    for (expression, values) in [
        ("tpl . $", "tolerations: |\n  - {key: a, operator: Exist}"),
        ("tpl (toYaml .) $", "tolerations:\n  - {key: '{{ .Release.Name }}', operator: Exist}"),
    ] {
        let project =
            chart("tolerations: ''", &deployment("api", &passing("tolerations").replace("toYaml .", expression)));
        let output = project.with("prod.yaml", values).check("-f prod.yaml --ignore unresolved-placeholder");
        assert_eq!(output.places(), ["prod.yaml:2 invalid-operator"]);
    }
}

#[test]
#[ignore = "needs helm"]
fn the_probe_respects_a_charts_own_ways() {
    let by_name =
        "tolerations:\n{{- range .Values.tolerations }}\n  - {key: {{ . | quote }}, operator: Exists}\n{{- end }}";
    for values in ["tolerations: []", "tolerations: [a]"] {
        assert_eq!(chart(values, &deployment("api", by_name)).check("--probe").rules(), NONE);
    }
    let replica = deployment("replica", "{{- include \"scheduling\" (list . \"replica\") }}");
    let project = plain()
        .with(
            "chart/values.yaml",
            "mode: single\ntolerations: []\nreplica: {tolerations: []}\nagent: {tolerations: []}",
        )
        .with(
            "chart/templates/replica.yaml",
            format!("{{{{- if eq .Values.mode \"many\" }}}}\n{replica}{{{{- end }}}}"),
        )
        .with(
            "chart/templates/secret.yaml",
            "apiVersion: v1\nkind: Secret\ndata: {a: {{ .Values.agent.tolerations | toJson | b64enc }}}",
        );
    assert_eq!(project.check("--probe").rules(), NONE);
}

#[test]
#[ignore = "needs helm"]
fn a_finding_goes_to_its_cause_in_the_release() {
    let selector = "nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}\n";
    let set = workload("DaemonSet", "logs", &(selector.to_owned() + &passing("tolerations")));
    let project =
        chart("nodeSelector: {}\ntolerations: [{operator: Exists}]", &set).with("prod.yaml", "tolerations: [{key: a}]");
    assert_eq!(project.check("-f prod.yaml").places(), ["prod.yaml:1 replaced-tolerations"]);

    let policy = "policies: [{except: {namespaces: [ops]}, must-not-tolerate: [a:NoSchedule]}]";
    project.write(
        ".taintlint.yaml",
        format!("{policy}\ncluster: [{{name: a}}]\ncharts: [{{path: chart, values: [prod.yaml], namespace: ops}}]"),
    );
    project.write("prod.yaml", "nodeSelector:\n  pool: gpuu");
    assert_eq!(project.check("--render").places(), ["prod.yaml:2 unschedulable"]);
}

#[test]
#[ignore = "needs helm"]
fn piped_text_is_rendered_and_fixed_in_place_of_its_file() {
    let on_disk = format!("{}tolerations:\n  - {{key: a, effect: noschedule}}\n", "# padding\n".repeat(40));
    let project = plain().with("chart/values.yaml", &on_disk).with("prod.yaml", &on_disk);
    let piped = "tolerations: [{key: a}, {key: b, effect: NO_EXECUTE}]\n";
    for arguments in ["chart/values.yaml -", "prod.yaml - chart -f prod.yaml --exclude values.yaml"] {
        let seen = project.pipe(&format!("check --render --format json --stdin-filename {arguments}"), piped);
        assert_eq!(seen.json()["findings"][0]["resource"]["name"], "api", "{seen:?}");
        let output = project.pipe(&format!("check --render --fix --stdin-filename {arguments}"), piped);
        assert_eq!((output.stdout, output.code), (piped.replace("NO_EXECUTE", "NoExecute"), 0));
    }
    assert_eq!([project.read("chart/values.yaml"), project.read("prod.yaml")], [on_disk.as_str(); 2]);
}

#[test]
#[ignore = "needs helm"]
fn what_rendering_brings_in_can_be_excluded() {
    let project = chart("", &deployment("api", "tolerations: [{key: a, effect: Never}]"))
        .with("env/prod.yaml", "tolerations: [{key: a, effect: Never}]");
    assert_eq!(project.check("chart -f env/prod.yaml").rules().len(), 3);
    assert_eq!(project.check("chart -f env/prod.yaml --exclude env --exclude /templates/").rules(), NONE);
}

#[test]
#[ignore = "needs helm"]
fn an_empty_default_is_advice_until_the_user_gives_values() {
    let project = chart("tolerations: []", &workload("DaemonSet", "logs", &passing("tolerations")));
    project.write("prod.yaml", "replicas: 1");
    for (arguments, severity) in [("--render", "info"), ("-f prod.yaml", "warning")] {
        let output = project.check(arguments);
        assert_eq!(output.places(), ["chart/values.yaml:1 daemonset-missing-tolerations"]);
        assert_eq!(output.json()["findings"][0]["severity"], severity);
    }
}

#[test]
#[ignore = "needs helm"]
fn a_chart_is_rendered_without_its_absent_dependencies() {
    let definition =
        "apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{name: store, version: ^2, alias: db}]";
    let project = chart("", &deployment("api", "tolerations: [{key: a, effect: Never}]"))
        .with("chart/Chart.yaml", definition)
        .with("prod.yaml", "db: {tolerations: [{key: a}]}\nglobal: {tolerations: [{key: a}]}");
    let output = project.check("chart -f prod.yaml");
    assert_eq!(output.places(), ["chart/templates/api.yaml:10 invalid-effect"]);
    assert!(output.stderr.contains("without its absent dependencies (db)"), "{output:?}");
    assert!(!project.path("chart/charts").exists());

    project.write("chart/templates/api.yaml", "{{ include \"store.name\" . }}");
    project.check("--render chart").assert_failed("run `helm dependency build chart`");
    let output = project.check("--render");
    assert!(output.code == 0 && output.stderr.contains("run `helm dependency build chart`"), "{output:?}");
}

#[test]
#[ignore = "needs helm"]
fn what_a_user_sets_must_arrive() {
    let api = passing("api.tolerations | default .Values.global.tolerations");
    let project =
        chart("global: {tolerations: []}\napi: {tolerations: []}\nworker: {tolerations: []}", &deployment("api", &api))
            .with("chart/templates/worker.yaml", deployment("worker", &passing("worker.tolerations")));
    for (values, expected) in [
        ("tolerations: [{key: a}]", Some("reads `api.tolerations` and `worker.tolerations`")),
        ("work: {tolerations: [{key: a}]}", Some("`work.tolerations` reaches no pod")),
        ("global: {tolerations: [{key: a}]}", Some("`global.tolerations` does not reach Deployment/worker")),
        ("global: {tolerations: [{key: a}]}\nworker: {tolerations: [{key: b}]}", None),
        ("cache: {enabled: false, tolerations: [{key: a}]}", None),
        ("tolerations: []", None),
    ] {
        project.write("prod.yaml", values);
        let output = project.check("chart -f prod.yaml");
        assert_eq!(output.places(), Vec::from_iter(expected.map(|_| "prod.yaml:1 dropped-tolerations")), "{values}");
        assert!(output.stdout.contains(expected.unwrap_or_default()), "{output:?}");
    }

    // A file that two charts share has lists for each.
    project.write("other/Chart.yaml", "apiVersion: v2\nname: other\nversion: 1.0.0\n");
    project.write("other/templates/a.yaml", deployment("a", &passing("tolerations")));
    project.write("prod.yaml", "tolerations: [{key: a}]\nnone: {tolerations: [{key: a}]}");
    assert_eq!(project.check("chart other -f prod.yaml").places(), ["prod.yaml:2 dropped-tolerations"]);
}

#[test]
#[ignore = "needs helm"]
fn the_values_of_a_listed_chart_are_shown_by_their_relative_path() {
    let project = Project::copy_of(&repo("fixtures/chart"))
        .with(".taintlint.yaml", "charts: [{path: shop, values: [envs/a.yaml]}]")
        .with("envs/a.yaml", "tolerations: [{key: a, effect: Never}]")
        .in_git();
    let places = project.check("--probe shop").places();
    assert!(places.contains(&"envs/a.yaml:1 invalid-effect".to_owned()), "{places:?}");
    let from_below = project.shell("cd shop && \"$0\" check --probe --format concise");
    assert!(from_below.stdout.contains("a.yaml:1:"), "{from_below:?}");
}
