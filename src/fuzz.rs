//! Seeded mutation fuzzing of what reads or edits the user's text.
//!
//! `cargo test` makes a short run of each target. `TAINTLINT_FUZZ_SECONDS` and `TAINTLINT_SEED` make a long one.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::build::terraform::generate;
use crate::commands::check::check_text;
use crate::commands::fix;
use crate::commands::inventory::Inventory;
use crate::kube::taint_spec::TaintChange;
use crate::report::{self, Format, Screen};
use crate::rules::{Finding, Safety};
use crate::source::{Arrival, File, Source, line_end, line_start};
use crate::syntax::yaml;
use crate::workspace::{Outcome, PathSelection, Snapshot};

// Text to put in, with `¦` between the pieces.
const SYNTAX: &str = "\n¦\n  ¦\r\n¦\r¦\t¦ ¦: ¦:¦- ¦-¦, ¦[¦]¦{¦}¦[]¦{}¦\"¦'¦\\¦ #¦#¦ |\n¦ >-\n¦ |+\n¦\n\n¦\n      ¦\n---\n¦\n...\n\
    ¦? ¦&a ¦*a¦<<: ¦!!str ¦{{ a }}¦${A}¦é¦😀¦\u{feff}¦\u{85}¦\u{2028}¦\0¦%¦@¦~¦yes";
const FAULTS: &str = "noschedule¦NO_EXECUTE¦Key: a¦value: 1¦tolerationSeconds: '5'¦operator: exists\
    ¦tolerations:¦Tolerations:¦DaemonSet¦value: a";
const PARTS: &str = "env:¦ports:¦securityContext:¦args: [a]¦items:¦kind: List¦kind: Pod¦kind: Service¦nodeSelector:";
const HCL: &str = "\n¦\r\n¦ ¦,¦ = ¦[¦]¦{¦}¦(¦)¦\"¦\\¦${¦%{ if a }¦%{ endif ~}¦<<-EOT\n¦\nEOT\n¦ # ¦/*¦é¦\u{F0041}¦\u{F0001}¦.¦[*]¦[0]¦...¦ ? [] : ¦null¦-1¦1e99\
    ¦var.x¦local.base¦each.value¦true¦NoSchedule¦count = 3\n¦for_each = var.x\n¦taint¦: ¦\\n¦\\u0000";
const COMMENTS: &str = " # taintlint: ignore[invalid-effect]¦\n# taintlint: ignore-file[all]\n\
    ¦taintlint:¦#taintlint: ignore[¦ignore-file¦wrong-type,";

/// The fixtures, and the recorded cases.
fn seeds() -> Vec<String> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let mut seeds = Vec::new();
    for file in walkdir::WalkDir::new(fixtures).sort_by_file_name().into_iter().flatten() {
        let text = || std::fs::read_to_string(file.path()).unwrap();
        if file.file_name() == "admission.jsonl" {
            let yaml = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["yaml"].as_str().unwrap().into();
            seeds.extend(text().lines().step_by(4).map(yaml));
        } else if file.path().extension().is_some_and(|ending| ending == "yaml") {
            seeds.extend(text().split("\n---\n").map(String::from).chain([text()]));
        }
    }
    seeds
}

fn mutate(rng: &mut Rng, seeds: &[String], tokens: &[&str]) -> String {
    let mut text = rng.choice(seeds).unwrap().clone();
    for _ in 0..rng.usize(1..5) {
        let at = text.floor_char_boundary(rng.usize(..=text.len()));
        let (start, end) = (line_start(&text, at), line_end(&text, at));
        let token = *rng.choice(tokens).unwrap();
        let (range, new) = match rng.u8(..8) {
            0 => (at..text.ceil_char_boundary(at + rng.usize(1..12)), ""),
            1 => (start..end, rng.choice(rng.clone().choice(seeds).unwrap().split('\n').collect::<Vec<_>>()).unwrap()),
            2 => (start..start, &"    "[..rng.usize(1..5)]),
            3 => (end..end, token),
            4 => (text[start..end].rfind(' ').map_or(start, |space| start + space + 1)..end, token),
            5 => (text[start..end].rfind("  ").map_or(start, |space| start + space + 2)..end, token),
            _ => (at..at, token),
        };
        text.replace_range(range, new);
    }
    text
}

/// `target` returns whether the input got far enough to show anything.
fn fuzz(seeds: &[String], tokens: &[&str], target: impl Fn(&str) -> bool) {
    const RUNS: usize = 1500;
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let mut rng = Rng::with_seed(setting("TAINTLINT_SEED", 1));
    let end = Instant::now() + Duration::from_secs(setting("TAINTLINT_FUZZ_SECONDS", 0));
    let tokens: Vec<_> = tokens.iter().flat_map(|list| list.split('¦')).collect();
    let (mut runs, mut telling) = (0, 0);
    while runs < RUNS || Instant::now() < end {
        let input = mutate(&mut rng, seeds, &tokens);
        let result = catch_unwind(AssertUnwindSafe(|| target(&input)));
        telling += usize::from(result.unwrap_or_else(|_| panic!("the input was {input:?}")));
        runs += 1;
    }
    println!("{runs} inputs, {telling} of them telling");
    assert!(telling > runs / 100);
}

const NAME: &str = "/none/fuzzed";

fn snapshot(text: &str) -> Snapshot {
    Snapshot::of_text(&Source::new(File::new(Path::new(NAME), Arrival::Named), text.to_owned()), Default::default())
}

fn check(snapshot: &Snapshot) -> Outcome {
    snapshot.check(&selection(snapshot))
}

fn selection(snapshot: &Snapshot) -> PathSelection {
    PathSelection::of_files(snapshot.all_facts().map(|facts| facts.source.path()))
}

/// The text after its fixes, if it has any.
fn fixed(snapshot: &Snapshot, least: Safety) -> Option<String> {
    let recheck = |texts: &[&Source]| check(&Snapshot::of_text(texts[0], Default::default())).findings;
    Some(fix::fix(snapshot, &check(snapshot).findings, least, &recheck).pop()?.new.ok()?.text().to_owned())
}

fn check_and_draw(text: &str) -> Outcome {
    let outcome = check(&snapshot(text));
    report::write(Format::Human, &outcome, &[], Screen::default(), &mut Vec::new()).unwrap();
    outcome
}

fn read_and_draw(text: &str) -> bool {
    check_and_draw(text);
    yaml::split(text).iter().filter(|document| yaml::compare_readers(document)).count() > 0
}

#[test]
fn yaml_layer() {
    fuzz(&seeds(), &[SYNTAX], read_and_draw);
}

/// The fixtures have few of the forms that the quick reader knows.
#[test]
fn quick_reader() {
    let seeds = [
        "a: |\n  one\n\n   two\nb: >-\n  three\n  four\nc: |+ # kept\n\n  five\n\n",
        "- a: &x b c\n    d\n  e: *x\n- - 'f ''g''\n    h'\n  - \"i\\n\\\n    j\"\n",
        "a: &x\n  b: [c, {d: e, 'f': [g]},\n    h:i]\n\"j\":\n- <<: *x # k\n  l:\nm:\n  -n\n",
        "a: &x\n  b: !!binary |\n    Yw==\nc:\n  !!merge <<: *x\n  d:\n    - !!merge <<: [*x]\n      e: f\n",
    ];
    let tags = "!!merge <<: ¦!!binary |\n¦!!binary ";
    fuzz(&seeds.map(String::from), &[SYNTAX, tags], |text| yaml::split(text).iter().any(yaml::compare_readers));
}

#[test]
fn terraform_templates_by_lines() {
    let seeds = [
        "a: ${b}\r\n\n  c: ${~ f(\"${d}\") ~}  \n  e: $${f} %%{ g } $$ {h}\n",
        "a \n%{~ if b ~} c %{ else }${d}%{ endif ~}\n\n e\n%{ for f in g }${f}%{ endfor }",
    ];
    fuzz(&seeds.map(String::from), &[HCL], crate::syntax::hcl::compare_template_readers);
}

/// Only the parser reads carriage returns, so with those nothing is skimmed, pruned or read quickly.
#[test]
fn shortcuts() {
    let findings = |text: &str| {
        let told = |finding: &Finding| (finding.rule, finding.severity, finding.place.region().start.line);
        let snapshot = snapshot(text);
        // An object with no finding of its own may bear on those of other files.
        let objects: usize = snapshot.all_facts().map(|facts| facts.objects.len()).sum();
        (check(&snapshot).findings.iter().map(told).collect::<Vec<_>>(), objects)
    };
    fuzz(&seeds(), &[FAULTS, SYNTAX, PARTS], |text| {
        let text = text.replace('\r', "");
        let found = findings(&text);
        assert_eq!(found, findings(&text.replace('\n', "\r\n")));
        !found.0.is_empty()
    });
}

#[test]
fn terraform() {
    let mut rng = Rng::with_seed(1);
    let pool = |expr| {
        format!(
            "{}resource \"aws_eks_node_group\" \"a\" {{\n  labels = {{ a = jsonencode({expr}) }}\n}}\n",
            generate::VARIABLES
        )
    };
    let mut seeds: Vec<_> = (0..40).map(|_| pool(generate::expression(&mut rng))).collect();
    let files = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures"))
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let files = files.filter(|file| file.path().extension().is_some_and(|ending| ending == "tf"));
    seeds.extend(files.map(|file| std::fs::read_to_string(file.path()).unwrap()));
    fuzz(&seeds, &[HCL], |text| {
        let snapshot = Snapshot::of_text(
            &Source::new(File::new(Path::new("/none/main.tf"), Arrival::Named), text.to_owned()),
            Default::default(),
        );
        report::write(Format::Human, &check(&snapshot), &[], Screen::default(), &mut Vec::new()).unwrap();
        fixed(&snapshot, Safety::Unsafe);
        // All that the evaluator has written is valid YAML.
        assert!(snapshot.outputs().flat_map(|one| &one.facts().unread).all(|unread| unread.is_template()));
        !Inventory::of(&snapshot, &selection(&snapshot)).clusters.is_empty()
    });
}

#[test]
fn taint_specs() {
    let seeds = ["a=b:NoSchedule", "example.com/a:NoExecute-", "a-", "a=:PreferNoSchedule"].map(String::from);
    fuzz(&seeds, &["=¦:¦-¦/¦.¦a¦1¦é¦ ¦NoExecute"], |spec| {
        check_text(&format!("node-taint: {}", serde_json::json!([spec])));
        let Ok(TaintChange::Add(taint)) = spec.parse() else { return false };
        assert_eq!(taint.to_string().parse(), Ok(taint));
        true
    });
}

#[test]
fn suppressions() {
    fuzz(&seeds(), &[COMMENTS, COMMENTS, COMMENTS, SYNTAX], |text| check_and_draw(text).summary.suppressed > 0);
}

#[test]
fn fixer() {
    let fix = |text: &str, least| fixed(&snapshot(text), least);
    fuzz(&seeds(), &[FAULTS, FAULTS, SYNTAX], |text| {
        if let Some(safe) = fix(text, Safety::Safe) {
            assert!(check_text(&safe).len() < check_text(text).len(), "{safe:?}");
        }
        fix(text, Safety::Unsafe).inspect(|fixed| assert_eq!(fix(fixed, Safety::Unsafe), None)).is_some()
    });
}
