//! Loads the two sides, and says what is to be reported.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::errors::drop_old_errors;
use super::pairing;
use super::past::Past;
use super::side::Side;
use super::updates::{self, Judged};
use crate::analysis::input::Input;
use crate::analysis::inventory::Inventory;
use crate::analysis::{Moved, Outcome, Outlook, Progress, Request, Snapshot, Workspace, reading};
use crate::config::FILE_NAME;
use crate::extract::{self, Declared, Object};
use crate::model::Resident;
use crate::rules::{Finding, Move, listing};
use crate::source::{self, Failure, Source};

pub(crate) struct Comparison {
    pub outcome: Outcome,
    pub new: Snapshot,
}

/// Two files or folders. `request` says how they are read.
pub(crate) fn of_paths(
    [old, new]: [&Path; 2],
    request: &Request,
    workspace: &mut Workspace,
    progress: &dyn Progress,
) -> Result<Comparison, Failure> {
    let has_own_configuration = workspace.files.is_file(&source::absolute(&old.join(FILE_NAME)));
    let mut load = |path: &Path, configured_by: &Path| {
        let request = Request {
            paths: vec![path.to_owned()],
            outlook: Outlook::Side(configured_by.to_owned()),
            ..request.clone()
        };
        Side::load(&request, source::absolute(path), workspace, progress)
    };
    let mut new_side = load(new, new)?;
    let mut old_side = load(old, if has_own_configuration { old } else { new })?;
    let kept = keep_old_nodes(&mut old_side, &mut new_side);
    let mut comparison = compare(&old_side, new_side, &[PathBuf::new()]);
    comparison.outcome.notes.extend(
        (!kept.is_empty()).then(|| format!("taken to be still there, though only the old side has them: {kept}")),
    );
    comparison.outcome.failures.extend(problems(&old_side));
    Ok(Comparison { outcome: comparison.outcome.sorted(), ..comparison })
}

/// The work tree against its merge base with `revision`.
pub(crate) fn with_base(
    revision: &str,
    request: &Request,
    workspace: &mut Workspace,
    progress: &dyn Progress,
) -> Result<Comparison, Failure> {
    let paths: Vec<PathBuf> = request.paths.iter().map(|path| source::absolute(path)).collect();
    let top = paths
        .first()
        .and_then(|path| workspace.files.work_tree(path))
        .filter(|top| paths.iter().all(|path| path.starts_with(top)));
    let top = top.ok_or(Failure(
        "--base needs paths within one git work tree; without git, use `taintlint diff OLD NEW`".into(),
    ))?;
    // A change may leave the paths with nothing that calls for their scope.
    let scopes = paths.iter().filter_map(|path| workspace.discovered_scope_of(path)).collect();
    let request = Request { scopes, ..request.clone() };
    let past = Past::open(top, revision, &request, workspace)?;
    // A path may have been removed.
    let mut present = request.clone();
    present.paths.retain(|path| workspace.files.exists(&source::absolute(path)) || !past.has(path));
    let mut new = Side::load(&present, top.to_owned(), workspace, progress)?;
    let mut old = past.load(&request, &workspace.flags, progress)?;
    for side in [&mut old, &mut new] {
        let declared = side.declared();
        side.snapshot.repository.share_registry(&side.setup.givens.general, declared.iter());
    }
    let lasting: HashSet<_> = problems(&new).map(|problem| past.reworded(&problem)).collect();
    let asked: Vec<_> = paths.iter().map(|path| source::relative(path, top)).collect();
    let mut comparison = compare(&old, new, &asked);
    // They are no failures, since the change may well be the one that mends them.
    let earlier = problems(&old).map(|problem| past.reworded(&problem));
    comparison.outcome.notes.extend(earlier.filter(|problem| !lasting.contains(problem)));
    Ok(Comparison { outcome: comparison.outcome.sorted(), ..comparison })
}

/// What could not be read of it, so that the comparison is not complete.
fn problems(side: &Side) -> impl Iterator<Item = Failure> {
    side.snapshot.loaded.failures.iter().cloned().chain(side.snapshot.manifests().flat_map(reading::broken))
}

/// The old side may be a listing of the live cluster. What that has is still there, though the new side does not say
/// so. Returns the names of what is kept in this way.
fn keep_old_nodes(old: &mut Side, new: &mut Side) -> String {
    let (before, after) = (old.declared(), new.declared());
    let names: HashSet<_> = after.iter().filter_map(Declared::node).map(|pool| &pool.node.name).collect();
    let mut real_nodes = before.iter().filter_map(Declared::node).filter(|pool| pool.node.launch.is_none());
    let is_one_cluster = names.is_empty()
        || real_nodes.any(|one| !names.contains(&one.node.name))
        || !new.setup.settings.discovers
        || !new.setup.givens.general.atlas.is_empty();
    let only_old =
        before.iter().filter_map(Declared::node).map(|pool| &pool.node.name).filter(|name| !names.contains(name));
    let kept = listing(only_old.filter(|_| is_one_cluster));
    let after = Declared::overlaid(&before, &after);
    for (side, declared) in [(old, before), (new, after)] {
        let (repository, given) = (&mut side.snapshot.repository, &side.setup.givens.general);
        repository.share_registry(given, declared.iter());
        if is_one_cluster {
            repository.impose(given, &declared);
        }
    }
    kept
}

/// `asked` are the paths to report on, below the top of either side.
fn compare(old: &Side, mut new: Side, asked: &[PathBuf]) -> Comparison {
    let Judged { mut findings, of_removals, mut moved } =
        updates::judge(old, &new, &pairing::pair(&old.objects(), &new.objects()));
    let is_asked = |file: &Path| asked.iter().any(|path| file.starts_with(path));
    // A pool is not gone for standing in a file, or a module, that cannot be read just now.
    let broken = new.inputs().filter(|input| reading::is_broken(&input.manifest));
    let broken: HashSet<_> = broken.map(|input| unit_of(&new, &input.manifest.source)).collect();
    let is_in_doubt = |file: &Source| broken.contains(&unit_of(old, file));
    let mut anyway = Vec::new();
    for (finding, file) in of_removals.into_iter().filter(|(_, file)| !is_in_doubt(file)) {
        if is_asked(old.path_of(&file)) { &mut anyway } else { &mut findings }.push(finding);
    }
    for one in &mut moved {
        one.moves.retain(|own| !own.removed_from().is_some_and(is_in_doubt));
    }
    moved.retain(|one| {
        let places = one.moves.iter().map(|own| &own.place).chain([&one.head]).map(|place| new.path_of(&place.source));
        !one.moves.is_empty()
            && places.chain(one.moves.iter().filter_map(Move::removed_from).map(|file| old.path_of(file))).any(is_asked)
    });

    let findings = [new.errors(&new.setup.settings), written(findings, &mut new)].concat();
    let findings = [new.snapshot.concerning_inputs(findings.into_iter()), written(anyway, &mut new)].concat();
    let mut triaged = new.snapshot.triage(findings, &[]);
    drop_old_errors(&mut triaged, old, &new);
    let mut outcome = new.snapshot.outcome(triaged);
    outcome.moved = Some(distinct(moved));
    outcome.census = Inventory::of_scope(&new.snapshot).outcome().census;
    outcome.notes.extend(blind_spot(&new.snapshot));
    Comparison { outcome, new: new.snapshot }
}

/// What is read together with `file`: its module, or else itself.
fn unit_of(side: &Side, file: &Source) -> PathBuf {
    let path = side.path_of(file);
    path.parent().filter(|_| file.file().is_terraform() || file.file().is_computed()).unwrap_or(path).to_owned()
}

fn blind_spot(new: &Snapshot) -> Option<String> {
    let is_patch =
        |object: &Arc<Object>| object.target.is_some() || Resident::all_of(object).any(|one| one.workload.is_patch);
    let has_overlays =
        !new.evaluating.kustomizations.is_empty() && new.manifests().flat_map(|own| &own.objects).any(is_patch);
    if new.rendered.iter().any(|input| input.manifest.has_pools()) {
        Some("pools are compared as their files have them, not as Helm or Kustomize renders them".into())
    } else {
        (has_overlays && new.rendered.is_empty())
            .then(|| "the patches of overlays are applied only with --render".into())
    }
}

/// Moves each finding to a file. One that only Helm or Kustomize has read becomes an input.
fn written(findings: Vec<Finding>, new: &mut Side) -> Vec<Finding> {
    let mut findings = new.snapshot.retraced(findings);
    let mut known: HashSet<_> = new.snapshot.files().into_keys().cloned().collect();
    for finding in &mut findings {
        finding.place = finding.place.origin();
        let source = &finding.place.source;
        if source.file().is_written()
            && !new.setup.settings.excludes(source.path(), false)
            && known.insert(source.clone())
        {
            new.snapshot
                .inputs
                .push(Input::new(extract::read_comments(source, &new.setup.settings), new.setup.clone()));
        }
    }
    findings
}

/// The environments of a release may make the same move in one cluster.
fn distinct(mut moved: Vec<Moved>) -> Vec<Moved> {
    let mut seen = HashSet::new();
    moved.retain(|one| {
        let pools: Vec<_> = one.moves.iter().map(|own| (own.pool.clone(), own.way.to_string())).collect();
        seen.insert((one.head.clone(), one.resource.clone(), one.component.clone(), one.cluster.clone(), pools))
    });
    moved
}
