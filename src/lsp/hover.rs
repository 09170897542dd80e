//! What a toleration or a taint does, and where a workload runs, in plain words.

use std::collections::BTreeSet;

use lsp_types as lsp;

use super::view::View;
use crate::clusters::Cluster;
use crate::commands::ClusterWorkloads;
use crate::commands::place::Fit;
use crate::commands::place::rows;
use crate::extract::{Entry, List, Object, Role, Slot};
use crate::ide::Mention;
use crate::kube::eviction::{Decider, Timers};
use crate::kube::placement::Refusal;
use crate::kube::{Effect, Operator, Taint, Toleration, well_known};
use crate::report::inline;
use crate::rules::{duration, listing};

/// A release may have many workloads.
const MAX_PLACEMENTS: usize = 12;

pub(super) fn at(view: &View, position: lsp::Position) -> Option<lsp::Hover> {
    let (source, offset) = (&view.facts.source, view.offset_in_content(position));
    let mentions = view.snapshot.mentions_at(source, offset);
    let mut paragraphs =
        mentions.first().map(|first| entry(first, &view.snapshot.clusters_at(&mentions))).unwrap_or_default();
    paragraphs.extend(placements(&view.snapshot.workloads_at(source, offset)));
    let kind = if view.client.takes_markdown { lsp::MarkupKind::Markdown } else { lsp::MarkupKind::PlainText };
    let contents = lsp::HoverContents::Markup(lsp::MarkupContent { kind, value: paragraphs.join("\n\n") });
    let range = mentions.first().and_then(|first| first.span_in(source)).map(|span| view.range(span));
    (!paragraphs.is_empty()).then_some(lsp::Hover { contents, range })
}

/// Users' text, where it cannot be taken for Markdown.
fn code(text: impl ToString) -> String {
    format!("`{}`", inline(&text.to_string()).replace('`', "'"))
}

fn entry(&Mention { object, list, entry, .. }: &Mention, clusters: &[Cluster]) -> Vec<String> {
    let own = match list.dialect.role {
        Role::Tolerations => entry.draft.toleration().map(|own| toleration(&own, (object, list, entry), clusters)),
        Role::Taints | Role::StartupTaints => entry.draft.taint().map(|own| vec![taint(&own)]),
    };
    let mut paragraphs =
        own.unwrap_or_else(|| vec![format!("This {} is invalid or not filled in.", list.dialect.role.noun())]);
    paragraphs.extend(well_known::find(entry.text(Slot::Key)).map(|known| format!("`{}`: {}", known.key, known.about)));
    paragraphs
}

/// One paragraph for each workload, and for each cluster where it fares differently.
fn placements(stages: &[ClusterWorkloads]) -> Vec<String> {
    let mut clusters_by_account: Vec<(String, Vec<String>)> = Vec::new();
    for stage in stages {
        for row in rows(stage) {
            let (workload_ref, pools) =
                (row.placement.workload_ref(), row.fits.iter().zip(&stage.cluster.nodes().pools));
            let named = |is_meant: fn(&Fit) -> bool| {
                listing(pools.clone().filter(|(fit, _)| is_meant(fit)).map(|(_, pool)| code(&pool.name)))
            };
            let (open, closed) = (
                named(|fit| fit.fitting > 0),
                named(|fit| fit.fitting == 0 && matches!(fit.refusal, Some(Refusal::Taint(_)))),
            );
            let name = code(workload_ref.component().map_or_else(|| workload_ref.identity().to_string(), String::from));
            let mut account = format!("{name} runs on {}", if open.is_empty() { "no known pool" } else { &open });
            if !closed.is_empty() {
                account += &format!("; a taint keeps it off {closed}");
            }
            let title = stage.cluster.title().map(code);
            match clusters_by_account.iter_mut().find(|(other, _)| *other == account) {
                Some((_, clusters)) => clusters.extend(title.filter(|title| !clusters.contains(title))),
                None => clusters_by_account.push((account, Vec::from_iter(title))),
            }
        }
    }
    let has_several = stages.iter().any(|stage| stage.cluster.identity() != stages[0].cluster.identity());
    let paragraph = |(account, clusters): (String, Vec<_>)| {
        if has_several { format!("{account} (in {}).", listing(clusters)) } else { account + "." }
    };
    clusters_by_account.into_iter().take(MAX_PLACEMENTS).map(paragraph).collect()
}

fn taint(taint: &Taint) -> String {
    let meaning = match taint.effect {
        Effect::NoSchedule => "keeps new pods off unless they tolerate it; running pods stay",
        Effect::PreferNoSchedule => "makes the scheduler prefer other nodes for pods that do not tolerate it",
        Effect::NoExecute => "keeps new pods off and evicts running ones, unless they tolerate it",
        Effect::Informational => "has no effect",
    };
    format!("`{taint}` {meaning}.")
}

fn toleration(own: &Toleration, at: (&Object, &List, &Entry), clusters: &[Cluster]) -> Vec<String> {
    let key = if own.key.is_empty() { "any key".into() } else { format!("the key `{}`", own.key) };
    let value = match own.operator {
        Operator::Exists => "any value".into(),
        Operator::Gt => format!("a value greater than {}", own.value),
        Operator::Lt => format!("a value less than {}", own.value),
        _ if own.value.is_empty() => "no value".into(),
        _ => format!("the value `{}`", own.value),
    };
    let effect = own.effect.map_or("any effect".into(), |effect| format!("the effect `{effect}`"));
    let mut paragraphs =
        vec![format!("Tolerates every taint with {key}, {value} and {effect}."), eviction_sentence(own, at)];
    if at.1.dialect.is_for_pods() && !clusters.is_empty() {
        let pools = clusters.iter().flat_map(|cluster| &cluster.nodes().pools);
        let opened = pools
            .filter(|pool| pool.taints.iter().any(|taint| taint.effect.blocks_scheduling() && own.tolerates(taint)));
        let opened = listing(opened.map(code).collect::<BTreeSet<_>>());
        paragraphs.push(if opened.is_empty() {
            "It opens no known pool.".into()
        } else {
            format!("It opens {opened}.")
        });
    }
    paragraphs
}

fn eviction_sentence(own: &Toleration, (object, list, entry): (&Object, &List, &Entry)) -> String {
    if own.effect.is_some_and(|effect| effect != Effect::NoExecute) {
        return "Such a taint never evicts a running pod.".into();
    }
    let (entries, tolerations): (Vec<_>, Vec<_>) = list.tolerations().unzip();
    let at = entries.partition_point(|other| other.index < entry.index);
    let is_daemon = object.workload_of(list).is_some_and(|workload| workload.spec.is_daemon());
    let (decider, after) = Timers::new(&tolerations, is_daemon).decide(at);
    let why = match decider {
        Decider::Itself => "",
        Decider::Earlier(_) => ", by an earlier entry that matches first",
        Decider::Controller => ", as the DaemonSet controller sets it",
    };
    let when = after.map_or("never evicted".into(), |after| format!("evicted {}", duration(after)));
    format!("When its node gets such a `NoExecute` taint, the pod is {when}{why}.")
}
