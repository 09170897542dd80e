//! `place` and `evict` for people: many pools, filters, drains and Markdown.

use serde_json::json;

use crate::support::{Project, SELECTS_GPU, finish, gpu_pool, items, list, pool, stranded, text, workload};

/// Thirty pools, of which the first three have no taint, and so many workloads. The last two have problems.
fn crowd(count: usize) -> Project {
    let pools = (0..30).map(|at| pool(&format!("pool-{at}"), (at > 2).then_some("a")));
    let selecting = |at: usize| format!("nodeSelector: {{pool: pool-{}}}\n", at % 30);
    let fine = (2..count).map(|at| {
        workload("Deployment", &format!("app-{at}"), &format!("{}tolerations: {}", selecting(at), list("dedicated")))
    });
    let all = fine.chain([workload("DaemonSet", "logs", ""), workload("StatefulSet", "lost", &selecting(9))]);
    Project::new()
        .with("pools.yaml", Vec::from_iter(pools).join("---\n"))
        .with("a/very/long/path/that/leads/to/the/file/with/all/the/workloads.yaml", Vec::from_iter(all).join("---\n"))
}

#[test]
fn place_keeps_within_the_width_and_has_the_problems_first() {
    let project = crowd(300);
    for columns in [60, 120] {
        let output = finish(project.command("place").env("COLUMNS", columns.to_string())).stdout;
        assert!(output.lines().all(|line| line.chars().count() <= columns), "{output}");
        assert_eq!(output.matches("workloads.yaml:").count(), 300);
        let named: Vec<_> = output.lines().filter_map(|line| line.strip_prefix("  - ")?.split(' ').next()).collect();
        assert_eq!(named[..2], ["StatefulSet/lost", "DaemonSet/logs"]);
    }
}

#[test]
fn filters_choose_by_kind_name_and_namespace() {
    let project = crowd(12).with("b.yaml", stranded().replace("name: train", "name: train, namespace: ml"));
    let names = |flags: &str| {
        let report = project.run(&format!("place --format json {flags}")).json();
        Vec::from_iter(items(&report["workloads"]).iter().map(|one| text(&one["name"]))).join(" ")
    };
    assert_eq!(names("--kind daemonset,StatefulSet"), "logs lost");
    assert_eq!(names("--name app-1* --namespace default"), "app-10 app-11");
    assert_eq!(names("-n ml"), "train");
    assert!(project.run("place --name none").stderr.contains("no workload has that"));
}

#[test]
fn a_drain_says_where_each_can_go() {
    let tolerant = format!("tolerations: {}\n", list("dedicated"));
    let apps = [
        workload("DaemonSet", "logs", &tolerant),
        workload("Deployment", "web", &tolerant),
        workload("Deployment", "elsewhere", ""),
        workload("Deployment", "train", &(tolerant.clone() + SELECTS_GPU)),
    ];
    let project = Project::new()
        .with("gpu.yaml", gpu_pool())
        .with("main.yaml", pool("main", None))
        .with("a.yaml", apps.join("---\n"));
    let report = project.run("evict --node gpu --format json").json();
    let plan =
        items(&report["workloads"]).iter().map(|one| json!([one["name"], one["evicted_after"], one["moves_to"]]));
    assert_eq!(Vec::from_iter(plan), [json!(["train", 0, []]), json!(["logs", null, []]), json!(["web", 0, ["main"]])]);
    insta::assert_snapshot!(project.run("evict --node gpu").stdout);
    project.run("evict").assert_failed("--taint");
}

#[test]
fn markdown_keeps_a_name_as_text() {
    let named = stranded().replace("name: train", "name: '<img src=x>|a [b](http://c) @d'");
    let project = Project::new()
        .with("gpu.yaml", pool("gpu", None))
        .with("a.yaml", named)
        .committed()
        .with("gpu.yaml", gpu_pool());
    for command in ["check", "place", "diff --base main"] {
        let output = project.run(&format!("{command} --format markdown")).stdout;
        assert!(
            output.contains(r"&lt;img src=x&gt;\|a \[b\](http\://c) @&#8288;d") && !output.contains("<img"),
            "{output}"
        );
    }
    project.run("check --format html").assert_failed("invalid value");
}

#[test]
fn markdown_fits_in_a_comment_and_counts_the_rest() {
    let project = crowd(1500).committed();
    project.write("pools.yaml", project.read("pools.yaml").replace("key: dedicated", "key: other"));
    for command in ["check", "place", "diff --base main"] {
        let output = project.run(&format!("{command} --format markdown")).stdout;
        assert!((60_000..=65_536).contains(&output.len()) && output.contains("Left out for length"), "{command}");
    }
}
