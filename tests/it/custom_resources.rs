//! Values files, custom resources and their look-alikes. In `fixtures/kinds`, `# expect:` marks each finding.

use crate::support::{NONE, files_in, lint, read};

#[test]
fn exactly_the_marked_lines_have_findings() {
    for file in files_in("fixtures/kinds") {
        let text = read(&file);
        let marks = text
            .lines()
            .zip(1..)
            .filter_map(|(line, number)| Some(format!("{number} {}", line.split_once("# expect: ")?.1)));
        let found: Vec<_> =
            taintlint::check(&text).iter().map(|it| format!("{} {} {}", it.line, it.severity, it.rule)).collect();
        assert_eq!(found, marks.collect::<Vec<_>>(), "{}", file.display());
    }
}

#[test]
fn what_a_policy_adds_is_validated_and_what_it_matches_is_not() {
    let kyverno = |rule: &str| format!("apiVersion: kyverno.io/v1\nkind: Policy\nspec: {{rules: [{rule}]}}");
    let assign = |location: &str| {
        let spec = format!("location: {location}, parameters: {{assign: {{value: [{{key: a, effect: NoSchedul}}]}}}}");
        format!("apiVersion: mutations.gatekeeper.sh/v1\nkind: Assign\nspec: {{{spec}}}")
    };
    let adding = |list: &str| kyverno(&format!("{{mutate: {{patchStrategicMerge: {{spec: {{{list}}}}}}}}}"));
    for text in [
        adding("tolerations: [{key: a, effect: NoSchedul}]"),
        adding("+(tolerations): [{key: a, effect: NoSchedul}]"),
        assign("spec.tolerations"),
    ] {
        assert_eq!(lint(&text), ["3 invalid-effect"], "{text}");
    }
    for text in [
        adding("tolerations: [{(key): \"a*\", effect: NoSchedule}]"),
        kyverno("{validate: {pattern: {spec: {tolerations: [{key: \"!a\", effect: \"?*\"}]}}}}"),
        assign("spec.other"),
    ] {
        assert_eq!(lint(&text), NONE, "{text}");
    }
}
