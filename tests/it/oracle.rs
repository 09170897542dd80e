//! The verdicts that were recorded from a real control plane.

use serde_json::{Value, json};

use crate::support::{Project, cases, items, text};

#[test]
fn an_error_exactly_where_the_api_server_refuses() {
    let (cases, mut placeholders) = (cases("admission"), 0);
    assert_eq!(cases.len(), 620);
    for case in &cases {
        let yaml = text(&case["yaml"]);
        let findings = taintlint::check(yaml);
        let accepted = findings.iter().all(|finding| finding.severity != "error");
        if ["{{", "${", "$("].iter().any(|opener| yaml.contains(opener)) {
            placeholders += 1;
            assert!(accepted && findings.iter().any(|it| it.rule == "unresolved-placeholder"), "{yaml}{findings:#?}");
        } else {
            assert!(
                case["accepted"] == accepted || case["accepted_create"] == accepted,
                "{case:#}\n{yaml}{findings:#?}"
            );
        }
    }
    assert_eq!(placeholders, 4);
}

#[test]
fn pods_run_where_the_scheduler_put_them() {
    let (cases, project) = (cases("placement"), Project::new());
    assert_eq!(cases.len(), 160);
    for case in &cases {
        let placed = project.pipe("place - --format json", text(&case["yaml"])).json();
        assert_eq!(placed["workloads"][0]["nodes"], case["nodes"], "{}{placed:#}", text(&case["yaml"]));
    }
}

#[test]
fn pods_are_evicted_when_the_controller_evicted_them() {
    /// How long the recording waited.
    const WATCHED: i64 = 16;
    let (cases, project) = (cases("eviction"), Project::new());
    assert_eq!(cases.len(), 90);
    for case in &cases {
        let spec = json!({"containers": [{"name": "app", "image": "app"}], "tolerations": case["tolerations"]});
        let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "api"}, "spec": spec});
        let flag = |it: &Value| {
            format!(" --taint {}={}:{}", text(&it["key"]), it["value"].as_str().unwrap_or(""), text(&it["effect"]))
        };
        let taints: String = items(&case["taints"]).iter().map(flag).collect();
        let fate = project.pipe(&format!("evict - --format json{taints}"), pod.to_string()).json();
        let after = fate["workloads"][0]["evicted_after"].as_i64().filter(|after| *after <= WATCHED);
        assert_eq!(after, case["evicted_after"].as_i64(), "{case}\n{fate:#}");
    }
}

#[test]
fn an_update_is_an_error_exactly_where_it_was_refused() {
    let (cases, project) = (cases("updates"), Project::new());
    assert_eq!(cases.len(), 60);
    for case in &cases {
        project.write("old.yaml", text(&case["old_yaml"]));
        project.write("new.yaml", text(&case["new_yaml"]));
        let report = project.run("diff old.yaml new.yaml --format json").json();
        assert_eq!(report["summary"]["errors"], u8::from(case["accepted"] == false), "{}: {report:#}", case["topic"]);
    }
}
