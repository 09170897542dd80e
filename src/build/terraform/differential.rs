//! Holds the evaluator to `tofu console`: each value is the same, or unknown. Some variables have a value only for
//! OpenTofu, so that what is claimed in spite of them is tested too.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Arc;

use serde_json::Value as Json;

use super::encode;
use super::eval::{Evaluator, Inputs};
use super::generate::{self, GIVEN, HIDDEN, TEMPLATE, VARIABLES};
use super::library::Library;
use super::scope::Scope;
use super::value::{Kind, Value};
use crate::extract;
use crate::source::Files;
use crate::syntax::text;

const CASES: usize = 1500;

/// Whether `real` is one of the values that `ours` may be.
fn agrees(ours: &Value, real: &Json) -> bool {
    match (&ours.kind, real) {
        (Kind::Unknown(_), _) | (Kind::Null, Json::Null) => true,
        (Kind::Bool(own), Json::Bool(real)) => own == real,
        (Kind::Number(own), Json::Number(real)) => Some(*own) == real.as_f64(),
        (Kind::Text(own), Json::String(real)) => own.doubt().is_some() || own.raw() == real,
        (Kind::List(items) | Kind::Set(items), Json::Array(real)) => agree_in_order(items, real),
        (Kind::Map(members), Json::Object(real)) => {
            let is_open = members.keys().any(|key| text::has_hole(key));
            let mut named = members.iter().filter(|(key, _)| !text::has_hole(key));
            (is_open || real.keys().all(|key| members.contains_key(key.as_str())))
                && named.all(|(key, own)| {
                    real.get(key.as_str()).map_or(own.value.doubt.is_some(), |real| agrees(&own.value, real))
                })
        }
        _ => false,
    }
}

/// Positions are claimed only up to the first item that may be absent.
fn agree_in_order(ours: &[Value], real: &[Json]) -> bool {
    let (placed, rest) = ours.split_at(ours.iter().position(|item| item.doubt.is_some()).unwrap_or(ours.len()));
    let Some((start, others)) = real.split_at_checked(placed.len()) else { return false };
    placed.iter().zip(start).all(|(own, real)| agrees(own, real))
        && others.iter().all(|real| rest.iter().any(|own| agrees(own, real)))
        && rest.iter().all(|own| own.doubt.is_some() || others.iter().any(|real| agrees(own, real)))
}

impl super::eval::References for Files {
    fn read(&self, path: &std::path::Path) -> Option<crate::source::Source> {
        self.open(path).ok()
    }

    fn exists(&self, path: &std::path::Path) -> bool {
        self.exists(path)
    }

    fn top_of(&self, _: &std::path::Path) -> Option<std::path::PathBuf> {
        None
    }

    fn files_below(&self, _: &std::path::Path, _: usize) -> Option<Vec<std::path::PathBuf>> {
        None
    }
}

/// The JSON of each local, or `None` where its expression fails.
fn ask_tofu(folder: &std::path::Path) -> Vec<Option<Json>> {
    let mut tofu = Command::new("tofu");
    tofu.args(["console", "-no-color", "-var-file=hidden.tfvars"]).env("CHECKPOINT_DISABLE", "1").current_dir(folder);
    let mut child =
        tofu.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("tofu is on the PATH");
    let all: Vec<_> = (0..CASES).map(|at| format!("local.json{at}")).collect();
    writeln!(child.stdin.take().unwrap(), "jsonencode([\n{}\n])", all.join(",\n")).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let quoted = String::from_utf8(output.stdout).unwrap();
    let texts: Vec<String> = serde_json::from_str(&serde_json::from_str::<String>(&quoted).unwrap()).unwrap();
    texts.iter().map(|text| serde_json::from_str(text).ok()).collect()
}

#[test]
#[ignore = "needs tofu"]
fn each_value_is_that_of_opentofu_or_unknown() {
    let mut rng = fastrand::Rng::with_seed(std::env::var("TAINTLINT_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let expressions: Vec<_> = (0..CASES).map(|_| generate::expression(&mut rng)).collect();
    let blocks = |form: fn(usize, &str) -> String| {
        expressions.iter().enumerate().map(|(at, own)| form(at, own)).collect::<String>()
    };
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("variables.tf", VARIABLES.to_owned()),
        ("terraform.tfvars", GIVEN.to_owned()),
        ("hidden.tfvars", HIDDEN.to_owned()),
        ("taints.tftpl", TEMPLATE.to_owned()),
        ("main.tf", blocks(|at, own| format!("locals {{\n  json{at} = try(jsonencode({own}), \"failed\")\n}}\n"))),
    ];
    for (name, text) in &files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let real = ask_tofu(folder.path());

    std::fs::write(
        folder.path().join("main.tf"),
        blocks(|at, own| format!("output \"case{at}\" {{\n  value = {own}\n}}\n")),
    )
    .unwrap();
    let files = Files::default();
    let read = |name| extract::read(&files.open(&folder.path().join(name)).unwrap(), &Arc::default());
    let all_facts = ["main.tf", "variables.tf", "terraform.tfvars"].map(read);
    let library = Library::new(&Vec::from_iter(&all_facts));
    let (module, mut known) = (library.modules.values().next().unwrap(), 0);
    let mut faults = Vec::new();
    for (at, real) in real.iter().enumerate() {
        let Some(real) = real else { continue };
        let output = module.find(&format!("output.case{at}"))[0];
        let expr = &output.body().unwrap_or_else(|| panic!("not parsed: {}", expressions[at])).attributes[0].value;
        let mut evaluator =
            Evaluator::new(&library, std::rc::Rc::new(files.clone()), module, Inputs::Files(library.values.clone()));
        let ours = evaluator.part(expr, &Scope::new(0, Some(&output.file.source))).unwrap();
        let shown = encode::json(&ours);
        known += usize::from(shown.doubt().is_none());
        if !agrees(&ours, real) {
            faults.push(format!("{}\n  ours: {}\n  tofu: {real}", expressions[at], text::revealed(shown.raw())));
        }
    }
    faults.sort_by_key(String::len);
    assert!(faults.is_empty(), "{} differ:\n{}", faults.len(), faults[..faults.len().min(10)].join("\n"));
    println!("{} of {CASES} are valid, and {known} of those fully known", real.iter().flatten().count());
    assert!(known > CASES / 3, "only {known} are fully known");
}
