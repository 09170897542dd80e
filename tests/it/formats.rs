//! The output formats.

use std::collections::HashSet;

use crate::support::{Project, faulty, items, pod, workload};

fn sample() -> Project {
    let seconds = pod("- key: a\n  effect: NoSchedule\n  tolerationSeconds: 60");
    Project::new().with("a b.yaml", seconds).with(
        "b.yaml",
        format!("# Source: c/templates/b.yaml\n{}---\ntolerations: {{}}", workload("DaemonSet", "logs", "")),
    )
}

#[test]
fn each_format_of_a_sample() {
    for format in ["human", "concise", "github", "gitlab", "junit"] {
        insta::assert_snapshot!(format, sample().run(&format!("check --format {format}")).stdout);
    }
    let sarif = sample().run("check --format sarif").json();
    let run = &sarif["runs"][0];
    insta::assert_snapshot!("sarif", format!("{:#}", run["results"][0]));
    for result in items(&run["results"]) {
        assert_eq!(
            run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
            result["ruleId"]
        );
    }
}

#[test]
fn a_clean_run_is_a_valid_empty_report() {
    let project = Project::new().with("a.yaml", pod("- key: a"));
    assert_eq!(project.run("check --format sarif").json()["runs"][0]["results"], serde_json::json!([]));
    assert_eq!(project.run("check --format gitlab").stdout, "[]\n");
    assert!(project.run("check --format junit").stdout.contains(r#"tests="1" "#));
    assert_eq!(project.run("check --quiet").stdout, "");
    assert_eq!(project.run("check --format json --output out/x").code, 2);
    assert_eq!(
        (project.run("check --format gitlab --output x").stdout.as_str(), project.read("x").as_str()),
        ("", "[]\n")
    );
}

#[test]
fn fingerprints_are_distinct_and_survive_moved_lines() {
    let twice = pod("- {key: a, effect: Never}\n- {key: a, effect: Never}");
    let prints = |text: &str| {
        let report = Project::new().with("a.yaml", text).run("check --format gitlab").json();
        items(&report).iter().map(|it| it["fingerprint"].to_string()).collect::<HashSet<_>>()
    };
    assert_eq!(prints(&twice).len(), 2);
    assert_eq!(prints(&twice), prints(&format!("\n\n{twice}")));
}

#[cfg(unix)]
#[test]
fn users_text_stays_text() {
    let name = r#"name: "x\n::error::<b>%0A\e[31m]]>""#;
    let project = Project::new()
        .with("a\n::warning::,%<\x1b[2J.yaml", faulty().replace("name: api", name))
        .with("b.yaml", "tolerations: \x1b[2J");
    for format in ["human", "concise", "json", "sarif", "github", "gitlab", "junit"] {
        let output = project.run(&format!("check --format {format} --verbose"));
        assert!(!output.stdout.contains('\x1b') && !output.stderr.contains('\x1b'), "{format}: {output:?}");
        let commands = output.stdout.lines().filter(|line| line.trim_start().starts_with("::")).count();
        assert_eq!(commands, if format == "github" { 2 } else { 0 }, "{format}: {output:?}");
    }
    let github = project.run("check --format github").stdout;
    assert!(
        github.starts_with("::error file=a%0A%3A%3Awarning%3A%3A%2C%25<") && github.contains("<b>%250A"),
        "{github}"
    );
    assert!(!project.run("check --format junit").stdout.contains("<b>"));
    assert!(project.check("").json()["findings"][0]["resource"]["name"].as_str().unwrap().starts_with("x\n::error"));
}

#[test]
fn colour_follows_the_flag_and_completions_name_the_flags() {
    assert!(sample().run("check --color always").stdout.contains("\x1b["));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Project::new().run(&format!("completions {shell}")).stdout.contains("unsafe-fixes"));
    }
}

#[test]
fn sarif_doubles_braces_and_says_when_github_would_refuse_it() {
    let few = Project::new().pipe("check - --format sarif", crate::support::pod("- {key: a, effect: '{0}'}"));
    assert!(few.stdout.contains("invalid effect \\\"{{0}}\\\"") && few.stderr.is_empty(), "{few:?}");
    let many =
        Project::new().pipe("check - --format sarif", format!("tolerations: [{}]", "{effect: a},".repeat(12_501)));
    assert!(many.stderr.contains("25,000 results, and this has 25002"), "{}", many.stderr);
}
