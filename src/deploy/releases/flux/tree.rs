//! Follows the Kustomizations of one entry folder, parents first, since they may change their children.

use std::collections::{HashSet, VecDeque};
use std::path::Path;
use std::sync::Arc;

use super::sources::FluxSources;
use super::variables::Variables;
use crate::config::kinds::Deploys;
use crate::deploy::releases::assembly::Assembler;
use crate::deploy::releases::build::Build;
use crate::deploy::releases::limits::Budget;
use crate::deploy::releases::unit::{DataIndex, Unit, UnitRole};
use crate::source::shown;
use crate::syntax::yaml::Yaml;

/// How many Kustomizations one entry folder may lead to. One that renames its children can make new ones for ever.
const MAX_BUILDS: usize = 5000;

/// What each Kustomization builds, with its variables, which are yet to be filled in.
pub(in crate::deploy::releases) fn follow(
    entry: &Path,
    sources: &FluxSources,
    budget: &Arc<Budget>,
    assembler: &mut Assembler,
) -> Vec<(Build, Variables)> {
    let is_kustomization = |unit: &&Unit| unit.role == UnitRole::Deploys(Deploys::FluxKustomization);
    let folder_of = |unit: &Unit| sources.folder_of(&unit.body, unit.written.source.path());
    let first = assembler.peek(entry);
    let mut waiting: VecDeque<_> = first.iter().filter(is_kustomization).cloned().collect();
    // After `flux bootstrap`, one applies the entry folder itself, and all others come through that.
    if waiting.iter().any(|unit| folder_of(unit).as_deref() == Some(entry)) {
        waiting.retain(|unit| folder_of(unit).as_deref() == Some(entry));
    }
    let mut data = DataIndex::new();
    data.add(&first, ());
    let (mut seen, mut builds) = (HashSet::new(), Vec::new());
    while let Some(unit) = waiting.pop_front() {
        if builds.len() == MAX_BUILDS {
            assembler.ground.note_limit(shown(entry).display(), &format!("{MAX_BUILDS} Flux Kustomizations"));
            break;
        }
        let Some(folder) = folder_of(&unit) else { continue };
        if !seen.insert((unit.name_and_namespace(), folder.clone())) {
            continue;
        }
        let mut build = Build::new(&folder, unit.body.get("spec").unwrap_or(&Yaml::default()), assembler);
        build.paths.push(unit.written.source.path().to_owned());
        build.entry = Some(entry.to_owned());
        data.add(&build.units, ());
        let variables = Variables::of(&unit.body, &data, budget);
        for mut child in build.units.iter().filter(is_kustomization).cloned() {
            variables.fill_object(&mut child.body);
            waiting.push_back(child);
        }
        builds.push((build, unit.body));
    }
    // A ConfigMap may come from a Kustomization that was followed later.
    builds.into_iter().map(|(build, kustomization)| (build, Variables::of(&kustomization, &data, budget))).collect()
}
