//! No output shows a secret or obeys a file's name, and an interrupted run leaves nothing behind.

use crate::support::{NONE, Project, faulty, gpu_pool, indent, node_group, terraform_release};

const SECRET: &str = "hunter2";

#[track_caller]
fn assert_keeps_secret(project: &Project) {
    let checks = ["human", "json", "sarif", "markdown", "github", "gitlab", "junit"]
        .map(|format| format!("check --format {format}"));
    let others = [
        "inventory",
        "inventory --format json",
        "place",
        "place --format html",
        "check --diff --unsafe-fixes",
        "check --render",
    ];
    for command in checks.iter().map(String::as_str).chain(others) {
        let output = project.run(command);
        assert!(!format!("{output:?}").contains(SECRET), "{command}: {output:?}");
    }
}

#[test]
fn a_sensitive_value_is_unknown() {
    let variable = format!("variable \"token\" {{\n  default = \"{SECRET}\"\n  sensitive = true\n}}\n");
    for attribute in [
        "repository = \"https://example.com/${var.token}\"".to_owned(),
        "values = [yamlencode({ tolerations = [{ key = var.token }] })]".to_owned(),
        format!("version = sensitive(\"{SECRET}\")\n  repository = \"https://example.com/fluent\""),
        format!("set_sensitive {{\n name = \"tolerations[0].key\"\n value = \"{SECRET}\"\n}}"),
    ] {
        let project =
            Project::new().with("main.tf", terraform_release(&attribute)).with("variables.tf", &variable).in_git();
        assert_eq!(project.inventory("")["releases"][0]["name"], "logs");
        assert_keeps_secret(&project);
    }
}

#[test]
fn the_user_part_of_a_url_is_left_out() {
    let address = format!("https://me:{SECRET}@example.com/fluent");
    let project = Project::new()
        .with("main.tf", terraform_release(&format!("repository = \"{address}\"")))
        .with("pool.yaml", gpu_pool())
        .with("kustomization.yaml", format!("resources: [{address}]"))
        .in_git();
    assert!(project.run("inventory").stdout.contains("helm pull fluent-bit --repo=https://example.com/fluent"));
    assert_keeps_secret(&project);
}

#[test]
fn a_reference_reads_only_what_git_would_track() {
    let outside = Project::new().with("token", SECRET);
    for file in [".env", ".git/token", "x.json", "linked/token", "to-ignored.txt"] {
        let project = Project::new()
            .in_git()
            .with("main.tf", node_group(&format!("file(\"{file}\")")))
            .with(".gitignore", ".env")
            .with(".env", SECRET)
            .with(".git/token", SECRET)
            .with_link("x.json", outside.path("token"))
            .with_link("linked", outside.path(""))
            .with_link("to-ignored.txt", ".env");
        assert_eq!(project.check("").places(), NONE, "{file}");
        assert_keeps_secret(&project);
    }
    let project = Project::new().in_git().with("main.tf", node_group("file(\"effect\")")).with("effect", "NEVER");
    assert_eq!(project.check("").rules(), ["invalid-effect"]);
}

#[test]
fn an_excerpt_shows_no_neighbouring_secret() {
    let module = format!("variable \"e\" {{}}\n{}", node_group("var.e"));
    let values = format!("a: {SECRET}\ntolerations: [{{key: a, effect: noschedule}}]\nb: {SECRET}\n");
    let secret = format!(
        "apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\nstringData:\n  values.yaml: |\n{}",
        indent(&values, 4)
    );
    for (name, text) in [
        ("terraform.tfvars", format!("a = \"{SECRET}\"\ne = \"NoSchedule\"\nb = \"{SECRET}\"\n")),
        ("terraform.tfvars.json", format!("{{\"a\": \"{SECRET}\", \"e\": \"NEVER\", \"b\": \"{SECRET}\"}}")),
        ("a.yaml", secret),
        ("values.yaml", values.replace("a: h", "password: h").replace("b: h", "apiToken: h")),
    ] {
        let project = Project::new().with("main.tf", &module).with(name, text).in_git();
        let output = project.run("check");
        assert!(output.code == 1 && output.stdout.contains("╭─["), "{output:?}");
        assert_keeps_secret(&project);
    }
}

#[test]
fn no_line_starts_with_a_workflow_command() {
    let project = Project::new().with("::error::a.yaml", faulty()).with(" ::add-mask::##[error]b.yaml", "a: [");
    assert!(project.run("check --format concise").stdout.starts_with("./::error::a.yaml:7:"));
    for command in ["check --format concise --verbose", "check", "inventory"] {
        let output = project.run(command);
        let mut lines = output.stdout.lines().chain(output.stderr.lines());
        assert!(lines.all(|line| !line.trim_start().starts_with("::") && !line.contains("##[")), "{output:?}");
    }
}

#[test]
fn an_interrupted_render_leaves_no_process_and_no_file() {
    let project = Project::new()
        .with("chart/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0, dependencies: [{name: absent}]}")
        .with("bin/helm", "#!/bin/sh\nsleep 100 &\necho $! >sleeper\nwait\n")
        .with("tmp/.keep", "");
    let output = project.shell(
        "chmod +x bin/helm; TMPDIR=$PWD/tmp PATH=$PWD/bin:$PATH \"$0\" check --render chart & \
         until [ -s sleeper ]; do sleep 0.05; done; ls -ld tmp/* | cut -c1-10 | sort -u; kill -TERM $!; wait $!; echo $?; ls tmp; \
         while grep -qs '(sleep) [RS]' /proc/$(cat sleeper)/stat; do sleep 0.05; done",
    );
    assert_eq!((output.code, output.stdout.as_str()), (0, "drwx------\n143\n"), "{output:?}");
}
