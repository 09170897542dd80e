//! Loads the two sides, and says what is to be reported.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::errors::drop_old_errors;
use super::pairing;
use super::past::Past;
use super::side::Side;
use super::updates::{self, Judged};
use crate::build::Progress;
use crate::commands::inventory::Inventory;
use crate::config::FILE_NAME;
use crate::extract::Declared;
use crate::rules::{Move, listing};
use crate::source::{self, Arrival, Failure, Source};
use crate::workspace::{Moved, Outcome, PathSelection, Request, Snapshot, Workspace, leads_to, reading};

pub(crate) struct Comparison {
    pub outcome: Outcome,
    pub new: Snapshot,
    pub selection: PathSelection,
}

/// Two files or folders. `request` says how they are read.
pub(crate) fn of_paths(
    [old, new]: [&Path; 2],
    request: &Request,
    workspace: &Workspace,
    progress: &dyn Progress,
) -> Result<Comparison, Failure> {
    let of_new = Request { paths: vec![new.to_owned()], is_own_scope: true, ..request.clone() };
    let request = &Request { with: Some(workspace.with_paths(&of_new)), ..request.clone() };
    let has_own_configuration = workspace.files.is_file(&source::absolute(&old.join(FILE_NAME)));
    let load = |path: &Path, configured_by: &Path| {
        let request = Request {
            paths: vec![path.to_owned()],
            configured_by: Some(configured_by.to_owned()),
            is_own_scope: true,
            ..request.clone()
        };
        Side::load(&request, source::absolute(path), &workspace.sibling(), progress)
    };
    let new_side = load(new, new)?;
    let (old_side, new_side, kept) =
        keep_old_nodes(load(old, if has_own_configuration { old } else { new })?, new_side);
    let mut comparison = compare(&old_side, new_side, &[PathBuf::new()]);
    comparison.outcome.notes.extend(
        (!kept.is_empty()).then(|| format!("taken to be still there, though only the old side has them: {kept}")),
    );
    comparison.outcome.failures.extend(old_side.problems());
    Ok(Comparison { outcome: comparison.outcome.sorted(), ..comparison })
}

/// The work tree against its merge base with `revision`.
pub(crate) fn with_base(
    revision: &str,
    request: &Request,
    workspace: &Workspace,
    progress: &dyn Progress,
) -> Result<Comparison, Failure> {
    let paths: Vec<PathBuf> = request.paths.iter().map(|path| source::absolute(path)).collect();
    let outside_git = || {
        Failure(
            "--base needs paths within a git work tree; give others as --with, or use `taintlint diff OLD NEW`".into(),
        )
    };
    let work_trees = paths
        .iter()
        .map(|path| workspace.files.work_tree(path))
        .collect::<Option<BTreeSet<_>>>()
        .ok_or_else(outside_git)?;
    let mut above = work_trees.first().into_iter().flat_map(|first| first.ancestors());
    let top = above.find(|above| work_trees.iter().all(|tree| tree.starts_with(above))).ok_or_else(outside_git)?;
    // A change may leave the paths with nothing that calls for their scope.
    let discovers =
        |path: &&PathBuf| workspace.configurations.of_path(path).is_ok_and(|setup| setup.settings.discovers);
    let scopes = paths.iter().filter(discovers).filter_map(|path| workspace.configurations.scope_of(path)).collect();
    let request = Request { scopes, ..request.clone() };
    let request = Request { with: Some(workspace.with_paths(&request)), ..request };
    let past = Past::open((top, &work_trees), revision, &request, workspace)?;
    // A path may have been removed.
    let mut present = request.clone();
    present.paths.retain(|path| workspace.files.exists(&source::absolute(path)) || !past.has(path));
    let sharing = |side: Side| {
        let declared = side.declared();
        side.assuming(&declared, false)
    };
    let new = sharing(Side::load(&present, top.to_owned(), workspace, progress)?);
    let old = sharing(past.load(&request, workspace.flags(), progress)?);
    let lasting: HashSet<_> = new.problems().iter().map(|problem| past.reworded(problem)).collect();
    let asked: Vec<_> = paths.iter().map(|path| source::relative(path, top)).collect();
    let mut comparison = compare(&old, new, &asked);
    // They are no failures, since the change may well be the one that fixes them.
    let earlier = old.problems().into_iter().map(|problem| past.reworded(&problem));
    comparison.outcome.notes.extend(earlier.filter(|problem| !lasting.contains(problem)));
    Ok(Comparison { outcome: comparison.outcome.sorted(), ..comparison })
}

/// The old side may be a listing of the live cluster. What that has is still there, though the new side does not say
/// so. Returns the names of what is kept in this way.
fn keep_old_nodes(old: Side, new: Side) -> (Side, Side, String) {
    let (before, after) = (old.declared(), new.declared());
    let names: HashSet<_> = after.iter().filter_map(Declared::node).map(|pool| &pool.node.name).collect();
    let mut real_nodes = before.iter().filter_map(Declared::node).filter(|pool| pool.node.launch.is_none());
    let is_one_cluster = names.is_empty()
        || real_nodes.any(|one| !names.contains(&one.node.name))
        || !new.setup.settings.discovers
        || !new.setup.givens.general.clusters.is_empty();
    let only_old =
        before.iter().filter_map(Declared::node).map(|pool| &pool.node.name).filter(|name| !names.contains(name));
    let kept = listing(only_old.filter(|_| is_one_cluster));
    let after = Declared::overlaid(&before, &after);
    (old.assuming(&before, is_one_cluster), new.assuming(&after, is_one_cluster), kept)
}

/// `asked` are the paths to report on, below the top of either side.
fn compare(old: &Side, new: Side, asked: &[PathBuf]) -> Comparison {
    let Judged { mut findings, of_layers, of_removals, mut moved } =
        updates::judge(old, &new, &pairing::pair(&old.objects(), &new.objects()));
    findings.extend(updates::emptied_values(old, &new));
    findings.extend(updates::emptied_programs(old, &new));
    let is_asked = |file: &Path| asked.iter().any(|path| file.starts_with(path));
    // A pool is not gone for standing in a file, or a module, that cannot be read just now.
    let broken = new.snapshot.all_facts().filter(|facts| reading::is_broken(facts));
    let (upgraded, upgrade_notes): (Vec<_>, Vec<_>) = super::limits::upgraded_modules(old, &new).into_iter().unzip();
    let broken: HashSet<_> = broken.map(|facts| unit_of(&new, &facts.source)).collect();
    let is_in_doubt = |file: &Source| {
        let unit = unit_of(old, file);
        broken.contains(&unit) || upgraded.iter().any(|folder| unit.starts_with(folder.join(".terraform")))
    };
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

    findings.retain(|finding| new.selection.has(finding.place.source.path()) || leads_to(finding, &new.selection));
    let findings = [new.errors(&new.setup.settings), findings, anyway, of_layers].concat();
    let mut triaged = new.snapshot.triage(findings, &new.selection, None);
    drop_old_errors(&mut triaged, old, &new);
    let mut outcome = new.snapshot.outcome(triaged, &new.selection);
    outcome.moved = Some(distinct(moved));
    outcome.notes.extend(upgrade_notes.into_iter().chain(super::limits::unassigned_workloads(old, &new)));
    outcome.coverage.unjudged = new.snapshot.absent_paths().collect();
    outcome.counts = Inventory::of_scope(&new.snapshot, &new.selection).description().counts;
    if new
        .snapshot
        .applied()
        .any(|one| one.facts().source.file().arrival == Arrival::Rendered && one.facts().has_pools())
    {
        outcome.notes.push("pools are compared as their files have them, not as Helm renders them".into());
    }
    Comparison { outcome, new: new.snapshot, selection: new.selection }
}

/// What is read together with `file`: its module, or else itself.
fn unit_of(side: &Side, file: &Source) -> PathBuf {
    let path = side.path_of(file);
    path.parent()
        .filter(|_| file.file().is_terraform() || file.file().arrival == Arrival::Evaluated)
        .unwrap_or(path)
        .to_owned()
}

/// The environments of a release may make the same move in one cluster.
fn distinct(mut moved: Vec<Moved>) -> Vec<Moved> {
    let mut seen = HashSet::default();
    moved.retain(|one| {
        let pools: Vec<_> = one.moves.iter().map(|own| (own.pool.clone(), own.way.to_string())).collect();
        seen.insert((one.head.clone(), one.resource.clone(), one.component.clone(), one.cluster.clone(), pools))
    });
    moved
}
