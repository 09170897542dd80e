//! Pools in one file, and workloads in another.

use std::collections::BTreeSet;

use serde_json::json;

use crate::generate::{pick, rng};
use crate::support::{NONE, Output, Project, SELECTS_GPU, gpu_pool, items, pool, stranded, text, workload};

#[test]
fn the_scope_is_the_work_tree_unless_the_user_ends_it() {
    let project = Project::new().with("nodes/gpu.yaml", gpu_pool()).with("apps/a.yaml", stranded());
    assert_eq!(project.check("apps").rules(), NONE);

    let project = project.in_git();
    let output = project.check("apps/a.yaml");
    assert_eq!(output.places(), ["apps/a.yaml:10 selects-untolerated"]);
    let (report, related) = (output.json(), |field: &str| output.json()["findings"][0]["related"][0][field].clone());
    assert_eq!([related("path"), related("line")], [json!("nodes/gpu.yaml"), json!(9)]);
    assert_eq!([&report["findings"][0]["cluster"], &report["summary"]["files"]], [&json!("nodes/gpu.yaml"), &json!(1)]);
    assert!(project.run("check apps").stdout.contains("taints: [{key: dedicated, value: gpu"));

    assert_eq!(project.pipe("check - --stdin-filename apps/a.yaml", stranded()).code, 1);
    assert_eq!(project.pipe("check -", stranded()).code, 0);
    assert_eq!(project.check("apps --isolated").rules(), NONE);
    for config in ["root: true", "discover: false"] {
        project.write("apps/.taintlint.yaml", config);
        assert_eq!([project.check("apps").rules(), project.check(".").rules()], [NONE, NONE], "{config}");
    }
}

#[test]
fn a_named_pool_hears_of_what_it_strands_but_fixes_no_other_file() {
    let faulty = workload("Deployment", "b", "tolerations: [{key: a, effect: noschedule}]");
    let project =
        Project::new().with("nodes/gpu.yaml", gpu_pool()).with("a.yaml", stranded()).with("b.yaml", faulty).in_git();
    assert_eq!(project.check("nodes/gpu.yaml --fix --unsafe-fixes").places(), ["a.yaml:10 selects-untolerated"]);
    assert_eq!(project.read("a.yaml"), stranded());
    project.write("a.yaml", format!("# taintlint: ignore-file[selects-untolerated]\n{}", stranded()));
    assert_eq!(project.check("nodes/gpu.yaml").rules(), NONE);
}

#[test]
fn a_finding_assumes_its_cluster_unless_it_holds_in_all() {
    let project = Project::new().with("apps/a.yaml", stranded()).with("nodes/east.yaml", gpu_pool());
    project.write("nodes/west.yaml", pool("gpu", None));
    assert_eq!(project.check("").json()["findings"][0]["assumes"], json!(["It goes to cluster nodes/east.yaml."]));
    project.write("nodes/west.yaml", gpu_pool());
    assert_eq!(project.check("").json()["findings"][0]["assumes"], json!([]));
}

#[test]
fn samples_that_lie_beside_each_other_do_not_cross() {
    let project = Project::new().with("examples/gpu/nodes/pool.yaml", gpu_pool());
    for path in ["examples/gpu/a.yaml", "examples/web/a.yaml", "apps/a.yaml"] {
        project.write(path, stranded());
    }
    assert_eq!(project.check("").places(), ["examples/gpu/a.yaml:10 selects-untolerated"]);

    project.write("examples/gpu/nodes/pool.yaml", pool("gpu", None));
    project.write("nodes/pool.yaml", gpu_pool());
    let expected = ["apps/a.yaml:10 selects-untolerated", "examples/web/a.yaml:10 selects-untolerated"];
    assert_eq!(project.check("").places(), expected);
}

#[test]
fn a_component_is_not_blamed_for_what_another_list_may_give_it() {
    let rules =
        |values: &str| Project::new().with("pool.yaml", gpu_pool()).with("values.yaml", values).check("").rules();
    let web = format!("web:\n  {SELECTS_GPU}\n");
    assert_eq!(rules(&web), ["selects-untolerated"]);
    let list = "[{key: dedicated, operator: Exists}]";
    assert_eq!(rules(&format!("{web}db: {{tolerations: {list}}}")), ["selects-untolerated"]);
    let excuses = [
        format!("tolerations: {list}"),
        format!("global: {{tolerations: {list}}}"),
        format!("  extraTolerations: {list}"),
        "  tolerations: ${tolerations}".into(),
        "  enabled: false".into(),
        "webEnabled: false".into(),
    ];
    for excuse in excuses {
        assert_eq!(rules(&format!("{web}{excuse}")), NONE, "{excuse}");
    }
}

#[test]
fn a_managed_cluster_lets_a_pod_tolerate_the_device_that_it_requests() {
    let project = Project::new().with("pool.yaml", gpu_pool().replace("key: dedicated", "key: nvidia.com/gpu"));
    project.write("values.yaml", SELECTS_GPU);
    project.write("a.yaml", stranded());
    project.write("b.yaml", stranded().replace("image: app", "image: app, resources: {limits: {nvidia.com/gpu: 1}}"));
    assert_eq!(project.check("").places(), ["a.yaml:10 selects-untolerated"]);
}

#[test]
fn a_toleration_for_another_pool_is_no_slip() {
    let rules = |entry: &str| {
        let project = Project::new().with("pool.yaml", pool("a", Some("batch-1")));
        project.with("values.yaml", format!("tolerations: [{entry}]")).check("").rules()
    };
    for slip in [
        "dedicatd, value: batch-1",
        "dedicatd, value: web",
        "dedicated, value: bacth-1",
        "dedicated",
        "dedicated, value: batch-1, effect: NoExecute",
    ] {
        assert_eq!(rules(&format!("{{key: {slip}}}")), ["unmatched-toleration"], "{slip}");
    }
    for other in ["dedicated, value: batch-2", "dedicated, value: web", "team, value: batch-1"] {
        assert_eq!(rules(&format!("{{key: {other}}}")), NONE, "{other}");
    }
}

#[test]
fn a_base_is_not_blamed_for_what_kustomize_mends() {
    let agents = [workload("DaemonSet", "patched", ""), workload("DaemonSet", "plain", "")].join("---\n");
    let patch = "[{op: add, path: /spec/template/spec/tolerations, value: [{operator: Exists}]}]";
    let web = workload("Deployment", "web", "tolerations: [{key: a, value: yes}]");
    let project = Project::new()
        .with("base/agents.yaml", agents)
        .with("base/web.yaml", &web)
        .with("base/unused.yaml", &web)
        .with("base/kustomization.yaml", "resources: [agents.yaml, web.yaml]")
        .with(
            "prod/kustomization.yaml",
            format!("resources: [../base]\npatches: [{{target: {{name: patched}}, patch: '{patch}'}}]"),
        )
        .in_git();
    for paths in [".", "base/agents.yaml base/web.yaml base/unused.yaml"] {
        let expected = ["base/agents.yaml:12 daemonset-missing-tolerations", "base/unused.yaml:10 wrong-type"];
        assert_eq!(project.check(paths).places(), expected, "{paths}");
    }
}

/// The rule and the object of each finding whose file passes `is_wanted`.
fn verdicts(output: &Output, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let report = output.json();
    let findings = items(&report["findings"]).iter().filter(|finding| is_wanted(text(&finding["path"])));
    findings.map(|finding| format!("{} {}", finding["rule"], finding["resource"]["name"])).collect()
}

#[test]
fn moving_documents_changes_no_verdict_and_a_named_file_gets_those_of_the_whole_run() {
    const FILES: [&str; 3] = ["a.yaml", "b.yaml", "c.yaml"];
    let (mut rng, mut count) = (rng(), 0);
    for _ in 0..12 {
        let taints = [None, Some("alpha"), Some("omega")];
        let mut documents = Vec::from(["one", "two"].map(|name| pool(name, pick(&mut rng, &taints))));
        for number in 0..5 {
            let selector = pick(&mut rng, &["", "nodeSelector: {pool: one}\n", "nodeSelector: {pool: two}\n"]);
            let entry = pick(&mut rng, &["", "{key: dedicated, value: alpha}", "{key: dedicated, value: omeag}"]);
            let kind = pick(&mut rng, &["Deployment", "DaemonSet"]);
            documents.push(workload(kind, &format!("app-{number}"), &format!("{selector}tolerations: [{entry}]")));
        }
        // That rule compares the workloads of one file.
        let check = |project: &Project, path: &str| project.check(&format!("--ignore inconsistent-tolerations {path}"));
        let together = verdicts(&check(&Project::new().with("all.yaml", documents.join("---\n")), "."), |_| true);

        let mut texts = FILES.map(|_| String::from("---\n"));
        for document in &documents {
            texts[pick(&mut rng, &[0, 1, 2])] += &format!("{document}---\n");
        }
        let project = FILES.iter().zip(texts).fold(Project::new(), |project, (name, text)| project.with(name, text));
        let project = project.in_git();
        let whole = check(&project, ".");
        assert_eq!(verdicts(&whole, |_| true), together, "{documents:#?}");
        for file in FILES {
            let is_it = |path: &str| path == file;
            assert_eq!(verdicts(&check(&project, file), is_it), verdicts(&whole, is_it), "{file}: {documents:#?}");
        }
        count += together.len();
    }
    assert!(count > 12);
}
