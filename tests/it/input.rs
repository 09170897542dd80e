//! What is read, in whatever form it was saved.

use serde_json::json;

use crate::support::{NONE, Project, faulty, indent, lint, pod, workload};

#[test]
fn a_finding_has_every_field_of_the_json_format() {
    let input =
        format!("---\n# Source: shop/templates/api.yaml\n{}", pod("- key: é\n  effect: noschedule").replace('é', "a"));
    let output = Project::new().pipe("check - --format json --stdin-filename deploy/api.yaml", input);
    assert_eq!(output.code, 1);
    insta::assert_snapshot!(output.stdout);
}

#[test]
fn every_encoding_and_line_end_gives_the_same_places() {
    let clean = format!("# naïve 😀\n{}---\n{}", faulty().replace("{key", "{value: '', key"), faulty());
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).encode_utf16().flat_map(to_bytes).collect()
    };
    let variants: [Vec<u8>; 7] = [
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace('\n', "  \n").into(),
        format!("\u{feff}{}", clean.replace("---\n", "--- # next\n\u{feff}")).into(),
        [b"# \xe9", clean.as_bytes()].concat(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for variant in variants {
        assert_eq!(
            Project::new().with("a.yaml", &variant).check("").places(),
            ["a.yaml:8 invalid-effect", "a.yaml:16 invalid-effect"]
        );
    }
}

#[test]
fn columns_count_characters() {
    let findings = taintlint::check("tolerations: [{😀: x, key: a, effect: Never}]");
    assert_eq!(
        findings.iter().map(|it| (it.rule, it.column)).collect::<Vec<_>>(),
        [("unknown-field", 16), ("invalid-effect", 38)]
    );
}

#[test]
fn json_and_lists_are_read() {
    let spec = json!({"spec": {"tolerations": [{"key": "a", "effect": "Never"}]}});
    let object = json!({"apiVersion": "v1", "kind": "Pod", "spec": spec["spec"]});
    assert_eq!(lint(&format!("{object}\n{object}")), ["1 invalid-effect", "2 invalid-effect"]);
    assert_eq!(lint(&format!("{object:#}").replace("  ", "\t")), ["7 invalid-effect"]);
    let misplaced = json!({"apiVersion": "v1", "kind": "PodList", "items": [{"tolerations": []}]});
    assert_eq!(lint(&misplaced.to_string()), ["1 misplaced-tolerations"]);
}

#[test]
fn a_kind_counts_only_in_its_group() {
    let set = workload("DaemonSet", "logs", "");
    assert_eq!(lint(&set), ["2 daemonset-missing-tolerations"]);
    assert_eq!(lint(&set.replace("apps/v1", "example.com/v1")), NONE);
    assert_eq!(lint(&set.replace("apiVersion: apps/v1\n", "")), NONE);
}

#[test]
fn daemonsets_are_judged_by_their_class() {
    let judge = |spec: &str| lint(&workload("DaemonSet", "agent", spec)).len();
    let control_plane = "tolerations: [{key: node-role.kubernetes.io/control-plane}]\n";
    let everything = "tolerations: [{operator: Exists, effect: NoSchedule}, {operator: Exists, effect: NoExecute}]\n";
    let mounts = |path: &str| format!("volumes: [{{name: a, hostPath: {{path: {path}}}}}]\n");
    assert_eq!(
        [judge(control_plane), judge("nodeSelector: {kubernetes.io/os: linux}"), judge("nodeSelector: {pool: gpu}")],
        [0, 1, 0]
    );
    for class in
        ["priorityClassName: system-node-critical\n".into(), mounts("/etc/cni/net.d"), mounts("/k/plugins_registry/")]
    {
        assert_eq!(
            [judge(&format!("{class}{control_plane}")), judge(&format!("{class}{everything}"))],
            [1, 0],
            "{class}"
        );
    }
    assert_eq!(judge(&mounts("/var/lib/kubelet/device-plugins")), 0);
    let affinity = |expression: &str| {
        format!(
            "affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: [{{matchExpressions: [{expression}]}}]}}}}}}"
        )
    };
    assert_eq!(judge(&affinity("{key: type, operator: NotIn, values: [fargate]}")), 1);
    assert_eq!(judge(&affinity("{key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}")), 0);
    // A patch, and a faulty entry that will do once it is mended.
    assert_eq!(lint(&workload("DaemonSet", "agent", "").replace("selector", "x")), NONE);
    assert_eq!(judge("tolerations: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedul}]"), 1);
}

#[test]
fn the_walk_takes_what_the_design_says() {
    let project =
        Project::new().with(".gitignore", "ignored/\n*.gen.yaml\n").with("sub/.gitignore", "!kept.gen.yaml\n");
    let names = [
        "a.YML",
        ".hidden/b.yaml",
        "sub/kept.gen.yaml",
        "x.gen.yaml",
        "ignored/c.yaml",
        ".git/d.yaml",
        "e.txt",
        "app/templates/f.yaml",
    ];
    names.iter().for_each(|name| project.write(name, faulty()));
    project.write("package.json", "{ not json");
    let paths = |arguments| {
        project.check(arguments).places().iter().map(|it| it.split(':').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(paths(""), [".hidden/b.yaml", "a.YML", "app/templates/f.yaml", "sub/kept.gen.yaml"]);
    assert_eq!(paths("e.txt x.gen.yaml ignored ./e.txt"), ["e.txt", "ignored/c.yaml", "x.gen.yaml"]);
    assert_eq!(
        paths("--no-ignore --exclude sub --exclude .* --exclude app/** --exclude *.YML"),
        ["ignored/c.yaml", "x.gen.yaml"]
    );
    let (sub, elsewhere) = (project.path("sub"), Project::new());
    assert_eq!(elsewhere.check(&format!("{0} --exclude {0}/kept.gen.yaml", sub.display())).rules(), NONE);
    assert_eq!(paths("sub sub/kept.gen.yaml --exclude kept.*"), NONE);
}

#[test]
fn crds_are_skipped_and_counted_and_a_template_need_not_be_yaml() {
    let project = Project::new()
        .with("chart/Chart.yaml", "name: a")
        .with("chart/templates/a.yaml", "{{ if .Values.a }}\nkind: [")
        .with("chart/templates/b/c.yaml", "{{ end }}")
        .with("crd.yaml", format!("kind: \"CustomResourceDefinition\"\nspec: [\n---\n{}", faulty()));
    let output = project.check("");
    assert_eq!(output.places(), ["crd.yaml:10 invalid-effect"]);
    assert_eq!(output.json()["summary"]["skipped"], 1);
    assert_eq!(project.check("chart/templates/a.yaml").rules(), NONE);
    assert_eq!(lint(&format!("kind: CustomResourceDefinition\n{}", faulty())), ["8 invalid-effect"]);
}

#[test]
fn a_broken_document_hides_no_other() {
    let project = Project::new().with("k8s.yaml", format!("apiVersion: v1\nkind: [\n---\n{}", faulty()));
    assert_eq!(project.check("").rules(), ["invalid-effect"]);
    assert_eq!(project.check("k8s.yaml").rules(), ["invalid-yaml", "invalid-effect"]);
}

#[test]
fn templates_are_unknown_but_excuse_no_other_fault() {
    for entry in [
        "- key: {{ key }}",
        "- {key: ${KEY}}",
        "- key: $KEY",
        "{{- toYaml .Values.x | nindent 4 }}",
        "- key: {{ a }}-b",
        "{% if a %}\n- key: a\n{% endif %}",
    ] {
        assert_eq!(lint(&pod(entry)), ["7 unresolved-placeholder"], "{entry}");
    }
    let alert = format!(
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  a: |\n{}  b: \"{{{{ x }}}}\"\n  c: d: e\n",
        indent("{{ range . }}", 4)
    );
    assert_eq!(lint(&alert), ["7 invalid-yaml"]);
}

#[test]
fn exit_codes_and_rule_selection() {
    let project = Project::new()
        .with("error.yaml", faulty())
        .with("warning.yaml", workload("DaemonSet", "a", ""))
        .with("info.yaml", "tolerations: {}");
    for (arguments, code) in [
        ("info.yaml", 0),
        ("info.yaml --fail-on info", 1),
        ("warning.yaml", 1),
        ("warning.yaml --fail-on error", 0),
        ("--fail-on never", 0),
        ("--select values-shape,wrong-type", 0),
        ("--ignore invalid-effect --fail-on error", 0),
        ("--jobs 1", 1),
    ] {
        assert_eq!(project.check(arguments).code, code, "{arguments}");
    }
    project.check("--select invalid-efect").assert_failed("did you mean `invalid-effect`");
    let output = project.check("absent.yaml error.yaml");
    output.assert_failed("absent.yaml: cannot read it");
    assert_eq!(output.rules(), ["invalid-effect"]);
    project.pipe("check -", "---\n# nothing\n").assert_failed("no documents");
}

#[test]
fn comparison_operators_need_their_gate() {
    let project = Project::new()
        .with("a.yaml", pod("- {key: a, operator: Gt, value: '5'}\n- {key: a, operator: Lt, value: '05'}"));
    assert_eq!(project.check("").rules(), ["invalid-operator"; 2]);
    assert_eq!(project.check("--feature-gate TaintTolerationComparisonOperators").places(), ["a.yaml:8 invalid-value"]);
}

#[test]
fn what_git_tracks_is_checked_though_it_is_ignored() {
    let project = Project::new().with(".gitignore", "build/\n*.gen.yaml\n").in_git();
    let names = ["a.gen.yaml", "b.gen.yaml", "build/deep/c.yaml", "build/deep/d.yaml", "build/other/e.yaml", "f.yaml"];
    for name in names {
        project.write(name, faulty());
    }
    project.git("add --force a.gen.yaml build/deep/c.yaml");
    // Git must not run what the repository names.
    project.git("config core.fsmonitor >ran");
    assert_eq!(project.check("").places(), [0, 2, 5].map(|at| format!("{}:7 invalid-effect", names[at])));
    assert!(!project.path("ran").exists());
    let without_git = crate::support::finish(project.command("check").env("PATH", ""));
    assert!(without_git.stderr.contains("tracked though ignored were not checked"), "{without_git:?}");
}

#[test]
fn a_placeholder_excuses_only_what_it_breaks() {
    let with = |lines: &str| lint(&pod("- key: a").replace("spec:\n", &format!("spec:\n{}", indent(lines, 2))));
    for broken in [
        "a: b\n c: \"${HOME}\"",
        "a: ${HOME}\n c: d",
        "a: [\"echo \\'${HOME}\\'\"]",
        "a: \"x: {{ y }}\" z",
        "a: echo {{ y }}\n c: d",
        "a: |\n  {{ range . }}\nb: c: d",
        "a: |\n  ${HOME}\nb: c: d",
        "a: 'one\n  {{ two }} three'\nb: c: d",
        "a: \"{{\"\nb: c: d\ne: \"}}\"",
        "a: b: c # {{ d }}",
        "a: b: c\n{{ end }}",
    ] {
        assert!(with(broken).iter().any(|found| found.ends_with("invalid-yaml")), "{broken}: {:?}", with(broken));
    }
    for template in [
        "%{ if a ~}\nb: c\n%{ endif ~}",
        "a: {b: ${C}}",
        "a: \"{{ b | default \"c\" }}\"",
        "a: {{ include \"b\" . }}\n  c: d",
        "a: ${indent(2, b)}\n  c: d",
        "${more}\n  c: d",
        "{{- /* a\n  b: c: d */}}\ne: f",
        "{{ if a }}{{ if b }}\nc: d\n{{ end }}{{ end }}",
        "<% if a %>\nb: c\n<% end %>",
    ] {
        assert!(
            matches!(&with(template)[..], [found] if found.ends_with("unresolved-placeholder")),
            "{template}: {:?}",
            with(template)
        );
    }
}

#[test]
fn json_is_read_as_json() {
    for odd in [
        "\"\u{7f}\u{92}\u{2028}\u{fffe}\": 1",
        r#""\ud83d\ude00\ud83d\/": 1"#,
        "\"a\"\n:\t1",
        &format!("\"{}\": 1", "k".repeat(2000)),
    ] {
        let text = format!(r#"{{{odd}, "tolerations": [{{"key": "\u0061", "effect": "Never"}}]}}"#);
        assert_eq!(
            taintlint::check(&text).iter().map(|finding| finding.rule).collect::<Vec<_>>(),
            ["invalid-effect"],
            "{odd}"
        );
    }
    let project = Project::new()
        .with("settings.json", "{ // for taintlint\n\"a\": [1,, }")
        .with("pod.json", "{\"apiVersion\": \"v1\", \"ki");
    assert_eq!([project.check("settings.json").code, project.check("pod.json").code], [0, 1]);
}

#[test]
fn the_line_breaks_and_directives_of_yaml_1_1_count() {
    for odd in ['\u{85}', '\u{2028}', '\u{2029}'] {
        assert_eq!(lint(&pod(&format!("- key: a\n  # note{odd}      effect: Never"))), ["8 invalid-effect"]);
        assert_eq!(lint(&format!("# note{odd}tolerations: [{{key: a, effect: Never}}]")), ["1 invalid-effect"]);
        assert_eq!(lint(&format!("a:\n  b: \"one{odd}two\"\ntolerations: []")), NONE);
    }
    for directives in ["...\n%YAML 1.1\n", "%YAML 1.1\n# why\n%TAG ! tag:example.com,2000:\n"] {
        assert_eq!(lint(&format!("%YAML 1.1\n---\n{}{directives}---\na: b", pod("[]"))), NONE);
    }
}

#[test]
fn a_definition_hides_no_other_object() {
    let definition =
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\nspec: {}\n";
    assert_eq!(Project::new().with("a.yaml", definition).check("").json()["summary"]["skipped"], 1);
    for separator in ["", "--\n", "----\n", " ---\n", "...\n", "—\n"] {
        let found = taintlint::check(&[&faulty(), separator, definition].concat());
        assert!(found.iter().any(|finding| finding.severity != "info"), "{separator:?}");
    }
    let indented = format!("{}\nkind: CustomResourceDefinition\n \"", indent(&(faulty() + "a: \""), 1));
    assert_ne!(lint(&indented), NONE);
}

#[test]
fn a_broken_document_that_is_walked_is_an_error_only_if_it_could_bear_on_placement() {
    let head = |kind: &str| format!("apiVersion: apps/v1\nkind: {kind}\n");
    for (text, walked, named) in [
        (head("Service") + "a: [", false, true),
        (head("DaemonSet") + "a: [", true, true),
        ("tolerations: [".into(), true, true),
        (head("DaemonSet") + "a:\n  b: 1\n  <MORE>\nc: 1", false, false),
        ("tolerations:\n- key: %KEY%\n  value: <VALUE>".into(), false, false),
        ("tolerations: []\na: [ ${{ values.a }} ]".into(), false, false),
    ] {
        let project = Project::new().with("a.yaml", &text);
        assert_eq!(["", "a.yaml"].map(|paths| project.check(paths).code == 1), [walked, named], "{text}");
    }
    let project = Project::new().with("a.yaml", head("Service") + "a: [");
    assert_eq!(project.check("").json()["summary"]["skipped"], 1);
    assert_eq!(project.inventory("")["unread"][0]["path"], "a.yaml");
}

#[test]
fn a_saved_rendering_may_have_been_made_a_template_but_a_piped_one_is_final() {
    let text = format!("---\n# Source: a/templates/a.yaml\n{}  {{{{end}}}}\n", pod("- {key: a, operator: Exists}"));
    let project = Project::new().with("a.yaml", &text);
    assert_eq!(project.check("").rules(), ["unresolved-placeholder"]);
    assert_eq!(project.pipe("check --format json -", text).rules(), ["invalid-yaml"]);
}

#[test]
fn the_vendor_folder_of_go_is_passed_over_unless_it_is_asked_for() {
    let project = Project::new().with("vendor/a/pod.yaml", faulty()).with("b.yaml", "a: b");
    assert_eq!(project.check("").rules(), ["invalid-effect"]);
    project.write("vendor/modules.txt", "");
    assert!(project.check("").rules().is_empty());
    for arguments in ["vendor", "vendor/a/pod.yaml", "--no-ignore"] {
        assert_eq!(project.check(arguments).rules(), ["invalid-effect"], "{arguments}");
    }
}
