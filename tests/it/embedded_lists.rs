//! Lists in strings, in templates and as the taints of values.

use crate::support::{Project, indent};

const FAULT: &str = "tolerations:\n  - {key: spot, operator: Exists, effect: NoSchedul}\n";

/// `line severity rule` of each finding in a folder with this one file.
fn findings(name: &str, text: &str) -> Vec<String> {
    let report = Project::new().with(name, text).run("check --format json").json();
    let describe = |finding: &serde_json::Value| {
        format!("{} {} {}", finding["line"], finding["severity"].as_str().unwrap(), finding["rule"].as_str().unwrap())
    };
    report["findings"].as_array().unwrap().iter().map(describe).collect()
}

fn config_map(text: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  values.yaml: |\n{}", indent(text, 4))
}

#[test]
fn yaml_in_any_string_is_checked_at_its_own_line() {
    assert_eq!(findings("a.yaml", &config_map(FAULT)), ["7 error invalid-effect"]);
    let templated = format!("{{{{ if .debug }}}}\nlevel: debug\n{{{{ end }}}}\n{FAULT}");
    assert_eq!(findings("a.yaml", &config_map(&templated)), ["10 error invalid-effect"]);
    let aliased = format!("a: &text |\n{}\nb: *text\n", indent(FAULT, 2));
    assert_eq!(findings("values.yaml", &aliased), ["3 error invalid-effect"]);
}

#[test]
fn a_string_that_is_no_list_of_pod_tolerations_is_left_alone() {
    let placement = "apiVersion: cluster.open-cluster-management.io/v1beta1\nkind: Placement\nspec:\n  \
        tolerations:\n    - {key: a, operator: Exists, effect: NoSelect}\n";
    for text in ["kubectl get pods | grep tolerations: [\n", "Set the tolerations here.\n", placement] {
        assert_eq!(findings("a.yaml", &config_map(text)), [""; 0], "{text}");
    }
}

#[test]
fn the_literal_entries_of_a_template_are_checked_and_fixed() {
    let actions = [("a.yaml.gotmpl", "{{ if .a }}", "{{ end }}"), ("a.tftpl", "%{ if a }", "%{ endif }")];
    for (name, start, end) in actions {
        let text = |effect| format!("{start}\nlevel: debug\n{end}\ntolerations:\n  - key: a\n    effect: {effect}\n");
        assert_eq!(findings(name, &text("noschedule")), ["1 info unresolved-placeholder", "6 error invalid-effect"]);
        let project = Project::new().with(name, text("noschedule"));
        assert_eq!(project.run("check --fix").code, 0);
        assert_eq!(project.read(name), text("NoSchedule"));
    }
}

#[test]
fn what_a_template_may_write_in_several_ways_is_not_judged() {
    let text = "tolerations:
{{ if .a }}
  - {key: a, operator: Exists}
{{ else }}
  - {key: a, operator: Exists}
{{ end }}
  - key: b
    effect: {{ .effect }}
  - key: c
{{ if .c }}
    operator: Exists
{{ else }}
    value: c
{{ end }}
";
    assert_eq!(findings("a.gotmpl", text), ["2 info unresolved-placeholder"]);
    let open = "tolerations:\n  - {key: node-role.kubernetes.io/master, operator: Exists}\n{{ toYaml .more }}\na: b\n";
    assert_eq!(findings("a.gotmpl", open), ["3 info unresolved-placeholder"]);
}

#[test]
fn the_template_of_a_script_fails_no_run_even_if_it_is_named() {
    let project = Project::new().with("boot.sh.tpl", "#!/bin/sh\nkubelet --register-with-taints=${taints} b: [\n");
    assert_eq!([project.run("check").code, project.run("check boot.sh.tpl").code], [0, 0]);
}

#[test]
fn taints_in_values_may_have_the_spelling_of_any_provider_or_no_effect() {
    let values = |entry| format!("pools:\n  gpu:\n    taints:\n      - {entry}\n");
    for right in ["{key: a, effect: NO_SCHEDULE}", "a=b:NoExecute", "{key: a}", "{key: a, effect: NoSelect}", "a"] {
        assert_eq!(findings("values.yaml", &values(right)), [""; 0], "{right}");
    }
    for wrong in ["{key: a, effect: NoSchedul}", "a=b:NoSchedul"] {
        assert_eq!(findings("values.yaml", &values(wrong)), ["4 warning invalid-effect"], "{wrong}");
        let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  values:\n";
        let release = format!("{release}{}", indent(&values(wrong), 4));
        assert_eq!(findings("release.yaml", &release), ["8 warning invalid-effect"], "{wrong}");
    }
}

#[test]
fn a_toleration_is_repeated_only_where_somebody_wrote_it_twice() {
    let twice = "tolerations:\n  - {key: a, value: b}\n  - {key: a, operator: Equal, value: b}\n";
    assert_eq!(findings("values.yaml", twice), ["3 warning repeated-toleration"]);
    assert_eq!(findings("out.yaml", &format!("---\n# Source: a/templates/a.yaml\n{twice}")), [""; 0]);
}
