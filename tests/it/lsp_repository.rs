//! The language server, on a repository.

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::lsp_client::{Client, all, uri};
use crate::support::{
    NONE, Project, SELECTS_GPU, gpu_pool, helm_release, items, list, pool, read, repo, stranded, text, workload,
};

const STRANDED: [&str; 1] = ["selects-untolerated"];

fn opened(project: &Project, client: &mut Client, path: &str) -> String {
    let file = uri(&project.path(path));
    client.open(&file, &project.read(path));
    file
}

/// `file:line` for each place of a reply.
fn places(reply: &Value) -> Vec<String> {
    let place = |one: &Value| {
        format!(
            "{}:{}",
            text(&one["uri"]).rsplit('/').next().unwrap(),
            one["range"]["start"]["line"].as_u64().unwrap() + 1
        )
    };
    items(reply).iter().map(place).collect()
}

#[test]
fn an_unsaved_pool_changes_the_findings_of_its_workloads() {
    let project = Project::new()
        .in_git()
        .with("nodes/gpu.yaml", pool("gpu", None))
        .with("a.yaml", stranded())
        .with("b.yaml", stranded());
    let mut client = Client::start(json!({}));
    let (open, closed) = (opened(&project, &mut client, "a.yaml"), uri(&project.path("b.yaml")));
    let nodes = opened(&project, &mut client, "nodes/gpu.yaml");
    client.change(&nodes, &gpu_pool());
    assert_eq!([client.rules_of(&open), client.rules_of(&closed)], [STRANDED; 2]);
    client.notify("textDocument/didClose", json!({"textDocument": {"uri": nodes}}));
    assert_eq!([client.rules_of(&open), client.rules_of(&closed)], [NONE; 2]);
}

#[test]
fn files_that_come_move_and_go_are_noticed_at_any_depth() {
    for (config, is_in_git) in [("", true), ("", false), ("cluster: nodes\ndiscover: false", false)] {
        let project = Project::new().with(".taintlint.yaml", config).with("a.yaml", workload("DaemonSet", "logs", ""));
        let project = project
            .with("nodes/main.yaml", pool("main", None))
            .with("nodes/main/.keep", "")
            .with("gpu.txt", gpu_pool());
        let project = if is_in_git { project.in_git() } else { project };
        let mut client =
            Client::with(json!({"capabilities": {}, "rootUri": (!is_in_git).then(|| uri(&project.path("")))}));
        let file = opened(&project, &mut client, "a.yaml");
        project.shell("mkdir nodes/gpu && sleep 1.5 && mv gpu.txt nodes/gpu/pool.yaml");
        assert_eq!(client.rules_of(&file), ["daemonset-misses-node"], "{config}");
        project.shell("mv nodes/gpu/pool.yaml gpu.txt");
        assert_eq!(client.rules_of(&file), NONE, "{config}");
    }
}

#[test]
fn terraform_and_a_template_of_values_are_served() {
    let module = "resource \"aws_eks_node_group\" \"gpu\" {\n  cluster_name = \"a\"\n  taint {\n    key = \"dedicated\"\n    effect = \"NO_SCHEDULE\"\n  }\n}\n\
                  resource \"helm_release\" \"logs\" {\n  name = \"logs\"\n  chart = \"fluent-bit\"\n  \
                  values = [templatefile(\"values.tftpl\", { key = \"dedicated\" })]\n}\n";
    let project = Project::new()
        .with("main.tf", module)
        .with("values.tftpl", "tolerations:\n  - key: ${key}\n    operator: Exists\n")
        .in_git();
    let mut client = Client::start(json!({}));
    let (values, main) = (opened(&project, &mut client, "values.tftpl"), opened(&project, &mut client, "main.tf"));
    assert_eq!(places(&client.ask("definition", &values, 2, 6)), ["main.tf:4"]);
    assert_eq!(places(&client.ask("references", &main, 3, 12)), ["values.tftpl:3"]);
    client.change(&main, &module.replace("key = \"dedicated\"\n", "key = \"other\"\n"));
    assert_eq!(client.rules_of(&values), ["daemonset-misses-node"]);
    client.change(&main, &module.replace("NO_SCHEDULE", "NoSchedule"));
    assert_eq!(client.rules_of(&main), ["invalid-effect"]);
    client.change(&main, &format!("{module}locals {{\n  tolerations = [{{ key = \"\" }}]\n}}\n"));
    assert!(all(items(&client.ask("completion", &main, 13, 26)), "label").contains(&"dedicated"));
}

#[test]
fn a_toleration_and_its_taint_lead_to_each_other() {
    let tolerations = format!("tolerations: {}", list("dedicated"));
    let project = Project::new()
        .in_git()
        .with("nodes/gpu.yaml", gpu_pool())
        .with("nodes/main.yaml", pool("main", None))
        .with("a.yaml", workload("Deployment", "train", &format!("{tolerations}\n{SELECTS_GPU}")))
        .with("b.yaml", workload("Deployment", "web", &format!("tolerations: {}", list("other"))))
        .with("logs.yaml", helm_release("fluent-bit", &format!("values: {{{tolerations}}}")));
    let mut client = Client::start(json!({}));
    let [train, web, logs, nodes] =
        ["a.yaml", "b.yaml", "logs.yaml", "nodes/gpu.yaml"].map(|path| opened(&project, &mut client, path));
    for (file, line, column) in [(&train, 9, 25), (&logs, 4, 30)] {
        assert_eq!(places(&client.ask("definition", file, line, column)), ["gpu.yaml:9"]);
    }
    assert_eq!(places(&client.ask("definition", &web, 9, 25)), NONE);
    assert_eq!(places(&client.ask("references", &nodes, 8, 20)), ["a.yaml:10", "logs.yaml:5"]);
    for (file, line, column, said) in [
        (&train, 9, 25, "`Deployment/train` runs on `gpu`."),
        (&web, 1, 0, "`Deployment/web` runs on `main`; a taint keeps it off `gpu`."),
        (&logs, 4, 30, "`DaemonSet/logs` runs on `gpu` and `main`."),
    ] {
        let hover = client.ask("hover", file, line, column);
        assert!(text(&hover["contents"]["value"]).ends_with(said), "{hover}");
    }
    client.change(&web, &workload("Deployment", "web", "tolerations: [{key: "));
    assert!(all(items(&client.ask("completion", &web, 9, 99)), "label").contains(&"dedicated"));
}

/// Each file is typed into an empty buffer, so that the server has to take it in as a change.
#[test]
fn the_server_and_check_agree_on_every_case() {
    let sides = WalkDir::new(repo("fixtures/cases")).max_depth(3).into_iter().map(Result::unwrap);
    let mut count = 0;
    for side in sides.filter(|side| side.path().ends_with("bad")) {
        let (project, mut client) = (Project::copy_of(side.path()).in_git(), Client::start(json!({})));
        let report = project.check("").json();
        let mut paths = all(items(&report["findings"]), "path");
        paths.dedup();
        for path in paths {
            let of_check = items(&report["findings"]).iter().filter(|one| one["path"] == path);
            let of_check: Vec<_> =
                of_check.map(|one| json!([one["rule"], one["line"].as_u64().unwrap() - 1])).collect();
            let file = uri(&project.path(path));
            client.open(&file, "");
            client.ask("hover", &file, 0, 0);
            client.change(&file, &read(project.path(path)));
            let published = client.next(|message| message["params"]["uri"] == file);
            let of_server = items(&published["params"]["diagnostics"])
                .iter()
                .map(|one| json!([one["code"], one["range"]["start"]["line"]]));
            assert_eq!(Vec::from_iter(of_server), of_check, "{}", side.path().join(path).display());
            count += of_check.len();
        }
    }
    assert!(count > 50, "{count}");
}

#[cfg(unix)]
#[test]
#[ignore = "needs helm"]
fn helm_renders_on_save_if_the_configuration_asks_for_it() {
    // Only Helm follows a value through an encoding.
    let template =
        workload("Deployment", "a", "tolerations: [{key: a, effect: {{ .Values.effect | b64enc | b64dec }}}]");
    let project = Project::new()
        .in_git()
        .with(".taintlint.yaml", "render-on-save: true")
        .with("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}")
        .with("c/values.yaml", "effect: NoSchedule")
        .with("c/templates/a.yaml", template);
    let mut client = Client::start(json!({}));
    let values = opened(&project, &mut client, "c/values.yaml");
    client.change(&values, "effect: Never");
    assert_eq!(client.rules_of(&values), NONE);
    project.write("c/values.yaml", "effect: Never");
    client.notify("textDocument/didSave", json!({"textDocument": {"uri": values}}));
    client.next(|message| {
        message["params"]["uri"] == values && message["params"]["diagnostics"][0]["code"] == "invalid-effect"
    });
    client.change(&values, "effect: NoExecute");
    assert_eq!(client.rules_of(&values), NONE);
}

#[test]
fn a_faulty_configuration_is_told_and_hides_nothing() {
    for (config, said, rules) in
        [("rulez: 1", "default settings", &STRANDED[..]), ("cluster-name: a", "unknown cluster", &[])]
    {
        let project = Project::new()
            .in_git()
            .with(".taintlint.yaml", config)
            .with("n/gpu.yaml", gpu_pool())
            .with("a.yaml", stranded());
        let (mut client, file) = (Client::start(json!({})), uri(&project.path("a.yaml")));
        client.notify("textDocument/didOpen", json!({"textDocument": {"uri": file, "text": stranded()}}));
        let complaint = client.next(|message| message["method"] == "window/showMessage");
        assert!(text(&complaint["params"]["message"]).contains(said), "{complaint}");
        assert_eq!(client.rules_of(&file), rules);
    }
}

/// While the user types, only the releases of that file are put together again.
#[test]
fn the_first_answer_to_a_change_of_a_release_has_its_layers_and_its_cluster() {
    let release = |key: &str| helm_release("fluent-bit", &format!("values: {{tolerations: {}}}", list(key)));
    let flux = |name: &str, more: &str| {
        format!(
            "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}}}\nspec: {{path: ./{name}{more}}}\n"
        )
    };
    let patch = json!([{"op": "add", "path": "/spec/values/tolerations/-", "value": {"operator": "Exists"}}]);
    let patched = format!(", patches: {}", json!([{"target": {"kind": "HelmRelease"}, "patch": patch.to_string()}]));
    for (more, without) in [("", &["daemonset-misses-node"][..]), (&patched, &[])] {
        let project = Project::new()
            .in_git()
            .with("clusters/a/logs.yaml", flux("logs", more))
            .with("clusters/a/gpu.yaml", gpu_pool())
            .with("clusters/b/main.yaml", pool("main", None))
            .with("logs/kustomization.yaml", "resources: [release.yaml]")
            .with("logs/release.yaml", release("dedicated"));
        let mut client = Client::start(json!({}));
        let file = opened(&project, &mut client, "logs/release.yaml");
        for (key, expected) in [("other", without), ("dedicated", &[]), ("other", without)] {
            client.ask("hover", &file, 0, 0);
            client.change(&file, &release(key));
            let published = client.next(|message| message["params"]["uri"] == file);
            let mut rules = all(items(&published["params"]["diagnostics"]), "code");
            rules.retain(|rule| rule.starts_with("daemonset"));
            assert_eq!(rules, expected, "{key}{more}");
        }
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs helm"]
fn helm_findings_show_in_closed_files_and_follow_the_disk() {
    let project = Project::new()
        .in_git()
        .with(".taintlint.yaml", "render-on-save: true")
        .with("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}")
        .with("c/templates/a.yaml", stranded())
        .with("gpu.yaml", gpu_pool());
    let (mut client, template) = (Client::start(json!({})), uri(&project.path("c/templates/a.yaml")));
    opened(&project, &mut client, "c/Chart.yaml");
    for expected in [&STRANDED[..], &[]] {
        let published = client.next(|message| message["params"]["uri"] == template);
        assert_eq!(all(items(&published["params"]["diagnostics"]), "code"), expected);
        project.write("gpu.yaml", pool("gpu", None));
    }
}

#[test]
fn with_many_open_buffers_the_others_hear_of_a_change_at_the_next_pause() {
    let project = (0..30).fold(Project::new(), |project, number| project.with(&format!("{number}.yaml"), stranded()));
    let (project, mut client) = (project.with("gpu.yaml", gpu_pool()).in_git(), Client::start(json!({})));
    let files: Vec<_> = (0..30).map(|number| opened(&project, &mut client, &format!("{number}.yaml"))).collect();
    let pool_file = opened(&project, &mut client, "gpu.yaml");
    client.change(&pool_file, &pool("gpu", None));
    assert_eq!(client.rules_of(&files[9]), NONE);
}
