//! The manual is current, and its examples run.

use std::ffi::OsString;
use std::path::Path;

use crate::support::{BINARY, Project, files_in, read, repo};

/// The fenced blocks of a page that are in `language`.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let fenced = page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.filter(|(tag, _)| *tag == language).map(|(_, body)| format!("{body}\n")).collect()
}

/// `PATH` with the binary under test first.
pub fn path_with_binary() -> OsString {
    let own = Path::new(BINARY).parent().unwrap().to_owned();
    std::env::join_paths([own].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap()))).unwrap()
}

fn pages() -> impl Iterator<Item = String> {
    let pages = files_in("docs").into_iter().filter(|file| file.extension().is_some_and(|ending| ending == "md"));
    pages.chain([repo("README.md")]).map(read)
}

#[test]
fn generated_files_are_current() {
    for (file, command) in [("docs/rules.md", "rules --format markdown"), ("taintlint.schema.json", "schema")] {
        assert!(read(repo(file)) == Project::new().run(command).stdout, "run `taintlint {command} > {file}`");
    }
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| -> String {
        let kept = heading.chars().filter(|letter| letter.is_alphanumeric() || " -".contains(*letter));
        kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
    };
    let pages = files_in("docs").into_iter().filter(|file| file.extension().is_some_and(|ending| ending == "md"));
    for page in pages.chain([repo("README.md"), repo("CHANGELOG.md")]) {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (name, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if name.is_empty() { page.clone() } else { page.with_file_name(name) };
            let has_heading = || read(&target).lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{}: {link}", page.display());
        }
    }
}

/// Runs the `$` lines of the `console` blocks from the repository's root, and compares all that they print.
fn run_examples(need_helm: bool) {
    let blocks: Vec<_> = pages().flat_map(|page| blocks(&page, "console")).collect();
    let examples = blocks.iter().flat_map(|block| block.strip_prefix("$ ").unwrap().split("\n$ "));
    let examples = examples.map(|example| example.split_once('\n').unwrap_or((example, "")));
    let chosen: Vec<_> = examples.filter(|(command, _)| command.contains("fixtures/chart") == need_helm).collect();
    assert!(!chosen.is_empty());
    for (command, expected) in chosen {
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", &format!("{command} 2>&1")]).current_dir(repo("")).env("PATH", path_with_binary());
        assert_eq!(crate::support::finish(&mut shell).stdout.trim_end(), expected.trim_end(), "{command}");
    }
}

#[cfg(unix)]
#[test]
fn console_examples_print_what_they_show() {
    run_examples(false);
}

#[test]
#[ignore = "needs helm"]
fn helm_examples_print_what_they_show() {
    run_examples(true);
}

#[test]
fn configuration_examples_load() {
    let examples: Vec<_> =
        pages().flat_map(|page| blocks(&page, "yaml")).filter(|it| it.starts_with("# .taintlint.yaml")).collect();
    assert!(examples.len() >= 4);
    for example in examples {
        let output = Project::new().with(".taintlint.yaml", &example).run("check");
        assert_eq!(output.code, 0, "{example}{output:?}");
    }
}
