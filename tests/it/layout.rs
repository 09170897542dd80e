//! The shape that `docs/architecture.md` promises: data flows one way, and no two files import each other.

use std::collections::{BTreeMap, BTreeSet};

use regex_lite::Regex;
use walkdir::WalkDir;

use crate::support::{read, repo};

/// Each may use only those before it.
const LAYERS: [&str; 15] = [
    "kube",
    "source",
    "syntax",
    "config",
    "extract",
    "build",
    "clusters",
    "rules",
    "triage",
    "workspace",
    "commands",
    "ide",
    "report",
    "lsp",
    "cli",
];

/// The code of each file of a layer, without comments and tests, by its module path such as `kube::taint`.
fn modules() -> BTreeMap<String, String> {
    let mut modules = BTreeMap::new();
    for entry in WalkDir::new(repo("src"))
        .min_depth(2)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let path = entry.path().strip_prefix(repo("src")).unwrap().with_extension("");
        let steps: Vec<_> = path.iter().map(|step| step.to_str().unwrap()).filter(|step| *step != "mod").collect();
        let text = read(entry.path());
        let code = text.split("#[cfg(test)]").next().unwrap().lines().filter(|line| !line.trim().starts_with("//"));
        modules.insert(steps.join("::"), code.collect::<Vec<_>>().join("\n"));
    }
    modules
}

/// The paths in `code` that start with `start`, with the lists in braces spread out.
fn paths(code: &str, start: &str) -> Vec<String> {
    let mut found = Vec::new();
    for path in Regex::new(&format!(r"{start}((?:\w+::)*)(?:\{{([^}}]*)\}}|(\w+))")).unwrap().captures_iter(code) {
        let names =
            path.get(2).or(path.get(3)).unwrap().as_str().split(',').filter_map(|name| name.split_whitespace().next());
        found.extend(names.map(|name| format!("{}{name}", &path[1])));
    }
    found
}

/// The file that defines what `path` names, through the re-exports of a `mod.rs`.
fn home(path: &str, modules: &BTreeMap<String, String>) -> Option<String> {
    let holds = |module: &&String| path == *module || path.starts_with(&format!("{module}::"));
    let module = modules.keys().filter(holds).max_by_key(|module| module.len())?;
    let name = path[module.len()..].split("::").nth(1).unwrap_or_default();
    let exports =
        paths(&modules[module], r"\buse ").into_iter().filter(|export| export.ends_with(&format!("::{name}")));
    let mut inner = exports.map(|export| format!("{module}::{}", export.split("::").next().unwrap()));
    Some(inner.find(|inner| modules.contains_key(inner)).unwrap_or(module.clone()))
}

fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let modules = modules();
    let of = |module: &String, code: &str| {
        let parent = module.rsplit_once("::").map_or("", |(parent, _)| parent);
        let near = paths(code, r"\bsuper::").into_iter().map(|path| format!("{parent}::{path}"));
        let homes = near.chain(paths(code, r"\bcrate::")).filter_map(|path| home(&path, &modules));
        homes.filter(|home| home != module).collect()
    };
    modules.iter().map(|(module, code)| (module.clone(), of(module, code))).collect()
}

#[test]
fn each_layer_uses_only_those_before_it() {
    let rank = |module: &str| LAYERS.iter().position(|layer| module.split("::").next() == Some(layer)).unwrap();
    let imports = imports();
    assert!(imports["rules::finding"].contains("source::text"));
    for (module, used) in &imports {
        for other in used {
            assert!(rank(other) <= rank(module), "{module} uses {other}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_ring() {
    let mut left = imports();
    while let Some(free) = left.keys().find(|module| left[*module].iter().all(|used| !left.contains_key(used))).cloned()
    {
        left.remove(&free);
    }
    while let Some(unused) = left.keys().find(|module| left.values().all(|used| !used.contains(*module))).cloned() {
        left.remove(&unused);
    }
    assert!(left.is_empty(), "these are knotted: {:?}", left.keys());
}

/// The files whose code has one of `words`.
fn having(words: &[&str]) -> Vec<String> {
    let is_test_only = |module: &str| ["::differential", "::generate"].iter().any(|name| module.ends_with(name));
    let found = modules()
        .into_iter()
        .filter(|(module, code)| !is_test_only(module) && words.iter().any(|word| code.contains(word)));
    found.map(|(module, _)| module).collect()
}

#[test]
fn placement_is_judged_only_on_the_output_of_a_build() {
    assert_eq!(having(&["rules::check_in("]), ["workspace::check"]);
    let code = &modules()["workspace::check"];
    let (before, _) = code.split_once("rules::check_in(").unwrap();
    assert!(before.rsplit_once("    fn ").unwrap().1.starts_with("judge_output(&self, one: BuildOutput)"));
}

#[test]
fn a_snapshot_has_one_constructor_does_not_change_and_runs_no_rule() {
    let (modules, imports) = (modules(), imports());
    assert_eq!(modules["workspace::snapshot"].replace(char::is_whitespace, "").matches("Self{files").count(), 1);
    assert!(
        having(&["mut Snapshot", "mut snapshot"]).is_empty() && !modules["workspace::snapshot"].contains("&mut self")
    );
    for loading in
        ["workspace::load", "workspace::snapshot", "workspace::file", "workspace::given", "workspace::reading"]
    {
        assert!(imports[loading].iter().all(|used| !used.starts_with("rules")), "{loading}");
    }
}

#[test]
fn no_build_and_no_cluster_knows_the_selected_paths() {
    let users = having(&["PathSelection"]);
    assert!(users.contains(&"workspace::check".into()));
    assert!(
        users
            .iter()
            .all(|module| !["build", "clusters", "rules", "extract"].iter().any(|layer| module.starts_with(layer)))
    );
}

#[test]
fn one_function_moves_a_finding_back() {
    assert_eq!(having(&["Finding { place"]), ["workspace::relocate"]);
    assert_eq!(modules()["workspace::relocate"].matches("pub(crate) fn ").count(), 1);
}

/// The front end writes the files that the user names for its results, and a child process writes into unnamed ones.
#[test]
fn only_source_touches_the_disk() {
    let calls =
        ["fs::", "tempfile::", ".is_file()", ".is_dir()", ".exists()", ".canonicalize(", ".metadata(", ".read_dir("];
    let mut touching = having(&calls);
    touching.retain(|module| !module.starts_with("source::"));
    assert_eq!(touching, ["build::process", "cli::console", "cli::overwrite"]);
}

#[test]
fn tools_are_listed_once_and_know_nothing_of_clusters() {
    for tool in ["flux", "kustomize", "loose", "helmfile", "local"] {
        assert_eq!(having(&[&format!("{tool}::builds")]), ["build::tools"]);
    }
    assert_eq!(having(&["Clusters::discovered("]), ["workspace::snapshot"]);
}

#[test]
fn what_is_unknown_has_a_reason() {
    assert!(having(&["\"${unknown}\"", "unknown(\"\")"]).is_empty());
    assert!(!having(&["Yaml::unknown(\""]).is_empty());
}

#[test]
fn there_is_one_engine_one_merge_and_one_reader_of_templates() {
    for function in ["fn apply_kustomization(", "fn merge_maps", "fn set_all(", "fn choose(&mut self, branch"] {
        assert_eq!(having(&[function]).len(), 1, "{function}");
    }
}
