//! `place` and `evict`.

use globset::{GlobBuilder, GlobSet};

use super::args::{Evict, Global, Matrix, Place, Question, RuleChoice, Simulate, Table};
use super::present::{self, CLEAN};
use super::requests;
use crate::commands::{Simulation, together};
use crate::kube::Resource;
use crate::report::{html, markdown, placement, placement_json, timeline};
use crate::source::Failure;
use crate::workspace::{Outcome, Request};

pub(super) fn place(Place { format, simulate }: Place, global: &Global) -> Result<u8, Failure> {
    run(simulate, global, |mut simulation, question, caveats| {
        simulation.taint(&question.taint, &question.node)?;
        global.results(|screen, out| match format {
            Matrix::Human => placement::write(&simulation.stages, screen, out),
            Matrix::Json => placement_json::write(&simulation.stages, out),
            Matrix::Markdown => markdown::placements(&simulation.stages, out),
            Matrix::Html => html::write(&simulation.stages, caveats, question.what_if(), out),
        })
    })
}

pub(super) fn evict(Evict { format, simulate }: Evict, global: &Global) -> Result<u8, Failure> {
    run(simulate, global, |simulation, question, _| {
        let results = crate::commands::evict::eviction_results(&simulation, &question.taint, &question.node)?;
        global.results(|screen, out| match format {
            Table::Human if question.node.is_empty() => timeline::table(&results, screen, out),
            Table::Human => timeline::plan(&results, screen, out),
            Table::Json => timeline::json(&results, out),
        })
    })
}

/// What was left out is said even if `answer` fails.
fn run(
    args: Simulate,
    global: &Global,
    answer: impl FnOnce(Simulation, &Question, &Outcome) -> Result<(), Failure>,
) -> Result<u8, Failure> {
    let workspace = &requests::workspace(
        args.rendering.over(requests::flags(args.surroundings, RuleChoice::default())),
        false,
        global,
    );
    let (setup, wanted) = (workspace.configurations.of_path(&args.paths[0])?, args.question.filter()?);
    let configured_by = Some(args.paths[0].clone());
    let request =
        Request { configured_by, ..requests::request(args.paths, args.files, &args.rendering, workspace, global)? };
    let (snapshot, selection) = workspace.load(&request, &global.progress());
    let snapshot = together(snapshot, &selection, &setup, request.paths.len() > 1);
    global.spare_inputs(workspace)?;
    let mut simulation = Simulation::new(&snapshot, &selection);
    let is_emptied = wanted.is_some_and(|wanted| simulation.narrow(wanted) == 0);
    let mut outcome = simulation.caveats(is_emptied);
    let failure = answer(simulation, &args.question, &outcome).err();
    outcome.failures.extend(failure);
    Ok(present::conclude(outcome, CLEAN, global))
}

impl Question {
    /// The changes of `--taint` and their nodes, in words.
    fn what_if(&self) -> Option<String> {
        let nodes = if self.node.is_empty() { "every pool".into() } else { self.node.join(", ") };
        let changes: Vec<_> = self.taint.iter().map(ToString::to_string).collect();
        (!changes.is_empty()).then(|| format!("--taint {} on {nodes}", changes.join(", ")))
    }

    /// `None` if all workloads are asked about.
    fn filter(&self) -> Result<Option<impl Fn(&Resource) -> bool>, Failure> {
        let compile = |patterns: &[String]| {
            let globs = patterns.iter().map(|pattern| GlobBuilder::new(pattern).case_insensitive(true).build());
            globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new).map_err(|error| Failure(error.to_string()))
        };
        let sets = [compile(&self.kind)?, compile(&self.name)?, compile(&self.namespace)?];
        Ok(sets.iter().any(|set| !set.is_empty()).then_some(move |resource: &Resource| {
            let texts = [&resource.kind, resource.name.as_deref().unwrap_or_default(), resource.namespace_or_default()];
            sets.iter().zip(texts).all(|(set, text)| set.is_empty() || set.is_match(text))
        }))
    }
}
