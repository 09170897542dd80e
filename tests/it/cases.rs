//! The small repositories of `fixtures/cases`, each with a fault in `bad/` and without it in `good/`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{Project, finish, items, read, repo, text};

/// How many lines a finding may be from the one that a case names.
const SLACK: u64 = 4;

fn is_at(finding: &Value, place: &Value) -> bool {
    let is_near = |line: u64| finding["line"].as_u64().unwrap().abs_diff(line) <= SLACK;
    finding["path"] == place["path"] && place["line"].as_u64().is_none_or(is_near)
}

/// What is wrong with the result of one side, which runs in a git repository of its own.
fn fault(side: &Path, case: &Value) -> Option<String> {
    let project = Project::copy_of(side);
    for clone in case["clones"].as_array().map_or(vec!["."], |clones| clones.iter().map(text).collect()) {
        project.git(&format!("init --quiet {clone}"));
    }
    let output = finish(project.command("").args(items(&case["args"]).iter().map(text)).args(["--format", "json"]));
    let report: Value = serde_json::from_str(&output.stdout).unwrap_or_default();
    let findings: Vec<_> =
        report["findings"].as_array().into_iter().flatten().filter(|finding| finding["severity"] != "info").collect();
    let is_right = if side.ends_with("good") {
        output.code == 0 && findings.is_empty()
    } else {
        output.code == 1 && findings.iter().any(|finding| items(&case["at"]).iter().any(|place| is_at(finding, place)))
    };
    let recorded = &case["findings"][side.file_name().unwrap().to_str().unwrap()];
    if is_right && json!(output.places()) != *recorded {
        return Some(format!("{}: found {:?}, not {recorded}", side.display(), output.places()));
    }
    (!is_right).then(|| format!("{}: {}\n{output:?}", side.display(), case["why"]))
}

fn run_cases(that_render: bool) {
    let entries = WalkDir::new(repo("fixtures/cases")).max_depth(3).into_iter().map(Result::unwrap);
    let files: Vec<PathBuf> =
        entries.map(walkdir::DirEntry::into_path).filter(|path| path.ends_with("case.json")).collect();
    let (mut count, mut faults) = (0, Vec::new());
    for file in files {
        let case: Value = serde_json::from_str(&read(&file)).unwrap();
        if items(&case["args"]).iter().any(|arg| ["--render", "--probe", "-f"].contains(&text(arg))) == that_render {
            let sides = ["good", "bad"].map(|side| file.with_file_name(side));
            faults.extend(sides.iter().filter(|side| side.is_dir()).filter_map(|side| fault(side, &case)));
            count += 1;
        }
    }
    assert!(count > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_case_gives_its_result() {
    run_cases(false);
}

#[test]
#[ignore = "needs helm and kustomize"]
fn each_case_for_helm_or_kustomize_gives_its_result() {
    run_cases(true);
}
