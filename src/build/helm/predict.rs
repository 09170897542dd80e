//! What a release comes to without Helm: what the templates of its chart make, the workloads of its known charts, and
//! the components of its other values.

use std::sync::Arc;

use foldhash::HashSet;

use super::catalogue::{Mount, mounts, unread};
use super::chart::makes_pods;
use super::evaluate::{Evaluation, evaluate};
use super::fields::fields_read_by_chart;
use super::local_chart::LocalChart;
use super::release::Release;
use super::values::merge_maps;
use crate::build::definition::{Build, Fidelity, Output, Tool};
use crate::build::issue::{Issue, UnreadList};
use crate::build::kustomize::{has_placing, is_kustomization, is_placing};
use crate::build::scope::BuildScope;
use crate::extract::{self, Facts, is_selecting, may_hold_placement};
use crate::source::{Location, Source};
use crate::syntax::yaml::{self, Member, Type, Yaml};

/// The build of a release, as far as it can be told without Helm.
pub(crate) fn build(mut release: Release, scope: &BuildScope) -> Build {
    release.values.doubt_lone_secrets();
    let settings = scope.settings(release.environment.home.path());
    let mut build = Build::new(Tool::Helm, release.head.clone(), release.environment.clone());
    let mut values = Yaml::fields([]);
    merge_maps(&mut values, [&release.values.merged]);
    let (mut evaluation, local) =
        (Evaluation::default(), release.chart.folder.as_ref().map(|folder| LocalChart::at(folder, scope)));
    if let Some(chart) = &local {
        evaluation = evaluate(chart, &chart.values(&values, !release.replaces_defaults), &release, scope);
        let given = std::mem::replace(&mut values, Yaml::fields([]));
        merge_maps(&mut values, (!release.replaces_defaults).then(|| chart.defaults()).into_iter().chain([&given]));
    }
    if release.is_plain && !release.values.gaps.is_empty() {
        values.open();
    }

    let (mounts, mut rest, mut unread_lists) =
        (mounts(&release, &values, scope, &settings), values.clone(), Vec::new());
    for mount in &mounts {
        build.outputs.push(mount.output(&release, &settings));
        unread_lists.extend(mount.unread());
        mount.remove_from(&mut rest);
    }
    unread_lists.extend(outside_dependencies(&release, &values, &mounts, scope));
    unread_lists.extend(unread::dotted(&release.values.merged, &release.chart.name));
    let read =
        unread::lists(&values, "").into_iter().filter(|(path, _)| unread_lists.iter().all(|list| list.path != *path));
    build.uses = read.filter_map(|(_, list)| unread::first_entry(&list.value)).collect();

    match local.filter(|_| evaluation.is_complete) {
        Some(chart) => keep_for_absent_charts(&mut rest, &chart),
        None => remove_evaluated(&mut rest, "", &evaluation),
    }
    if release.patches.iter().any(|patch| patch.moves_pods()) {
        rest.open();
    }
    let is_known = mounts.iter().any(|mount| mount.key.is_none());
    if mounts.is_empty() && release.chart.folder.is_none() {
        mark_agents(&mut rest, "");
    }
    let components = release.components(if settings.agents.is_empty() { pruned(&rest) } else { rest }, is_known);
    let facts = extract::read(&yaml::print_for([&components], &release.environment.home), &settings);
    build.outputs.push(Output::new(facts, Fidelity::Values));

    build.outputs.append(&mut evaluation.outputs);
    build.declarations = evaluation.declarations;
    build.environment.pools = evaluation.pools.or(build.environment.pools);

    let mut layers: Vec<_> = release.values.files.iter().chain(&release.environment.kustomization).cloned().collect();
    layers.extend(release.chart.folder.as_ref().and_then(|folder| scope.read(&folder.join("values.yaml"))));
    layers.dedup();
    if let Some(folder) = &release.chart.folder {
        let written = layers.iter().chain([&release.head.source]).filter_map(|file| scope.walked(file.path())?.facts);
        let all = written.chain(
            build.outputs.iter().filter(|output| output.fidelity == Fidelity::Values).map(|output| &output.facts),
        );
        build.chart_fields = all.flat_map(|facts| fields_read_by_chart(facts, || Some(folder), &scope.files)).collect();
        // The defaults of a subchart are for its own templates.
        for folder in LocalChart::at(folder, scope).subcharts().map(|chart| chart.folder.as_path()) {
            let defaults = scope.walked(&folder.join("values.yaml")).and_then(|walked| walked.facts);
            build.chart_fields.extend(
                defaults.into_iter().flat_map(|facts| fields_read_by_chart(facts, || Some(folder), &scope.files)),
            );
        }
    }
    build.outputs.iter_mut().for_each(|output| output.layers.clone_from(&layers));
    let texts = build.outputs.iter().flat_map(Output::texts).chain(unread_lists.iter().map(|list| &list.key.source));
    build.consumes = values_in(texts.chain(&layers), scope);
    let literal = evaluation.templates.iter().filter_map(|template| scope.walked(template.path())?.facts);
    build.consumes.extend(literal.flat_map(|facts| &facts.objects).map(|object| object.place()));
    build.issues = unread_lists.into_iter().map(Issue::UnreadList).chain(evaluation.issues).collect();
    build.release = Some(Arc::new(release));
    build
}

/// In the values of an unknown chart, `kind: DaemonSet` or `daemonset: {enabled: true}` makes a map an agent.
fn mark_agents(values: &mut Yaml, key: &str) {
    if values.ty() != Type::Map || values.is_false_at("enabled") {
        return;
    }
    let says_so = |member: &Member| {
        let name = member.name.to_lowercase();
        ["kind", "type", "mode"].iter().any(|word| name.ends_with(word))
            && member.value.text().eq_ignore_ascii_case("daemonset")
    };
    let switch =
        values.member("enabled").filter(|_| key.eq_ignore_ascii_case("daemonset") && values.is_true_at("enabled"));
    // An autoscaler names the kind that it scales.
    let found = values
        .members()
        .iter()
        .find(|member| says_so(member) && !key.ends_with("Ref") && values.get("apiVersion").is_none());
    match found.or(switch).cloned() {
        Some(member) => values.members_mut().push(Member { name: extract::AGENT_MARK.into(), ..member }),
        None => values.members_mut().iter_mut().for_each(|member| mark_agents(&mut member.value, &member.name)),
    }
}

/// Leaves in `values` only what is for the dependencies of `chart` whose templates are not at hand.
fn keep_for_absent_charts(values: &mut Yaml, chart: &LocalChart) {
    let has_absent = chart.dependencies.iter().any(|dependency| dependency.chart.is_none());
    values.members_mut().retain_mut(|member| {
        match chart.dependencies.iter().find(|dependency| dependency.key == member.name) {
            Some(dependency) => {
                dependency.chart.iter().for_each(|inner| keep_for_absent_charts(&mut member.value, inner));
                true
            }
            None => has_absent && (member.name == "global" || member.name.starts_with('$')),
        }
    });
}

/// Takes from `values` the components that the templates have made workloads or releases of.
fn remove_evaluated(values: &mut Yaml, above: &str, evaluation: &Evaluation) {
    if evaluation.outputs.is_empty() && evaluation.declarations.is_none() || !has_placing(values) {
        return;
    }
    let is_printed = |value: &Yaml| {
        let Some(place) = value.place.as_ref().filter(|_| !value.text().is_empty()).map(Location::origin) else {
            return false;
        };
        let is_in_workload = |facts: &Arc<Facts>| {
            facts
                .source
                .copies_of(&place)
                .any(|copy| facts.object_at(copy).is_some_and(|object| makes_pods(object) || object.deploys.is_some()))
        };
        evaluation.outputs.iter().map(|output| &output.facts).chain(&evaluation.declarations).any(is_in_workload)
    };
    let mut placing = values.members().iter().filter(|member| is_placing(&member.name));
    if evaluation.paths_read.contains(&format!("{above}tolerations"))
        || placing.any(|member| member.value.any(&is_printed))
    {
        values.members_mut().retain(|member| !is_placing(&member.name));
    }
    match values.ty() {
        Type::List => values.items_mut().iter_mut().for_each(|item| remove_evaluated(item, "[].", evaluation)),
        _ => {
            for member in values.members_mut() {
                remove_evaluated(&mut member.value, &format!("{above}{}.", member.name), evaluation);
            }
        }
    }
}

/// The documents of values in some files. They are judged once they are merged.
pub(super) fn values_in<'s>(files: impl Iterator<Item = &'s Source>, scope: &BuildScope) -> Vec<Location> {
    let (mut seen, mut places) = (HashSet::default(), Vec::new());
    for file in files.filter(|file| file.file().is_written() && !is_kustomization(file.file()) && seen.insert(*file)) {
        let objects =
            scope.walked(file.path()).and_then(|walked| walked.facts).into_iter().flat_map(|facts| facts.values());
        places.extend(objects.map(|object| object.place()));
    }
    places
}

/// A chart with no templates of its own reads only what stands under the key of a dependency.
fn outside_dependencies(release: &Release, values: &Yaml, mounts: &[Mount], scope: &BuildScope) -> Vec<UnreadList> {
    let Some(folder) = release.chart.folder.as_ref().filter(|_| !mounts.is_empty()) else { return Vec::new() };
    let names_in = |inner: &str| scope.names_in(&folder.join(inner));
    if !names_in("templates").is_empty() {
        return Vec::new();
    }
    let (definition, vendored) = (scope.documents(&folder.join("Chart.yaml")).unwrap_or_default(), names_in("charts"));
    let listed = || definition.iter().flat_map(|own| own.items_at("dependencies"));
    let is_read = |key: &str| {
        let is_unlisted = || listed().all(|own| own.text_at("name") != Some(key));
        key == "global"
            || listed().any(|own| own.text_at("alias").or(own.text_at("name")) == Some(key))
            || is_unlisted() && vendored.iter().any(|name| name.starts_with(key))
    };
    let lists = unread::lists(values, "");
    let unread = |(path, list): &(String, &Member)| {
        let meant: Vec<_> = mounts.iter().flat_map(|mount| mount.meant(path)).collect();
        Some(UnreadList {
            key: list.key.as_ref()?.origin(),
            entry: unread::first_entry(&list.value)?,
            path: path.clone(),
            chart: release.chart.name.clone(),
            // Who has set one of the dependency's lists knows where they go.
            is_harmless: meant.is_empty() || meant.iter().any(|meant| lists.iter().any(|(path, _)| path == meant)),
            meant,
            is_of_absent_chart: false,
            is_dotted: false,
            other_version: None,
        })
    };
    lists.iter().filter(|(path, _)| !path.split('.').next().is_some_and(is_read)).filter_map(unread).collect()
}

fn places_pods(member: &Member) -> bool {
    is_placing(&member.name) || is_selecting(&member.name) || member.name == extract::AGENT_MARK
}

/// Without the maps and lists that have nothing to do with placement, which are nearly all.
fn pruned(value: &Yaml) -> Yaml {
    match value.ty() {
        Type::List => value.items().iter().map(pruned).collect::<Yaml>().placed(value.place.as_ref()),
        Type::Map => {
            let mut kept = value.clone();
            kept.members_mut().retain_mut(|member| {
                let text = member.value.text();
                let is_short = member.value.children().next().is_none() && !text.contains('\n');
                let is_whole =
                    is_short || places_pods(member) || matches!(member.name.as_str(), "resources" | "global");
                let holds_some =
                    |value: &Yaml| may_hold_placement(value.text()) || value.members().iter().any(places_pods);
                let is_on_the_way = !is_whole && member.value.any(&holds_some);
                if is_on_the_way {
                    member.value = pruned(&member.value);
                }
                is_whole || is_on_the_way
            });
            kept
        }
        _ => value.clone(),
    }
}

impl Release {
    /// An object that has `values` where components are looked for. With `has_defaults`, the chart may add to them.
    fn components(&self, values: Yaml, has_defaults: bool) -> Yaml {
        let mut object = self.identity.clone();
        *object.at_mut("spec.targetNamespace") = self.namespace.as_deref().map(Yaml::string).unwrap_or_default();
        *object.at_mut("spec.values") = values;
        if has_defaults {
            *object.at_mut("spec.hasDefaults") = Yaml::plain("true");
        }
        if !self.values.gaps.is_empty() {
            *object.at_mut("spec.valuesFrom") = Yaml::unknown("a layer may give more");
        }
        object
    }
}
