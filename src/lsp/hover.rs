//! What a toleration or a taint does, in plain words.

use lsp_types as lsp;

use super::view::View;
use crate::extract::{Entry, List, Object, Role, Slot};
use crate::kube::eviction::{Decider, Timers};
use crate::kube::{Effect, Operator, Taint, Toleration, well_known};
use crate::model::Cluster;
use crate::rules::{duration, listing};
use crate::source::{Span, line_start};

pub(super) fn at(view: &View, position: lsp::Position) -> Option<lsp::Hover> {
    let (text, offset) = (view.text(), view.offset(position));
    // On the indentation or the dash, the entry that starts on the line is meant.
    let offset = offset.max(text.len() - text[line_start(text, offset)..].trim_start_matches([' ', '-']).len());
    let mut entries = view
        .manifest
        .objects
        .iter()
        .flat_map(|object| object.entries().map(move |(list, entry)| (object, list, entry)));
    let (object, list, entry) = entries.find(|(.., entry)| entry.whole.span.contains(Span::new(offset, offset)))?;

    let own = match list.dialect.role {
        Role::Tolerations => entry.draft.toleration().map(|own| toleration(&own, (object, list, entry), &view.cluster)),
        Role::Taints | Role::StartupTaints => entry.draft.taint().map(|own| vec![taint(&own)]),
    };
    let mut paragraphs =
        own.unwrap_or_else(|| vec![format!("This {} is invalid or not filled in.", list.dialect.role.noun())]);
    paragraphs.extend(well_known::find(entry.text(Slot::Key)).map(|known| format!("`{}`: {}", known.key, known.about)));
    let kind = if view.client.takes_markdown { lsp::MarkupKind::Markdown } else { lsp::MarkupKind::PlainText };
    let contents = lsp::MarkupContent { kind, value: paragraphs.join("\n\n") };
    Some(lsp::Hover { contents: lsp::HoverContents::Markup(contents), range: Some(view.range(entry.whole.span)) })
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

fn toleration(own: &Toleration, at: (&Object, &List, &Entry), cluster: &Cluster) -> Vec<String> {
    let key = if own.key.is_empty() { "any key".into() } else { format!("the key `{}`", own.key) };
    let value = match own.operator {
        Operator::Exists => "any value".into(),
        Operator::Gt => format!("a value greater than {}", own.value),
        Operator::Lt => format!("a value less than {}", own.value),
        _ if own.value.is_empty() => "no value".into(),
        _ => format!("the value `{}`", own.value),
    };
    let effect = own.effect.map_or("any effect".into(), |effect| format!("the effect `{effect}`"));
    let mut paragraphs = vec![format!("Tolerates every taint with {key}, {value} and {effect}."), fate(own, at)];
    if at.1.dialect.is_for_pods() && cluster.has_nodes() {
        let pools = cluster.nodes().pools.iter();
        let opened = pools
            .filter(|pool| pool.taints.iter().any(|taint| taint.effect.blocks_scheduling() && own.tolerates(taint)));
        let opened = listing(opened.map(|pool| format!("`{}`", pool.to_string().replace(['`', '\n'], "'"))));
        paragraphs.push(if opened.is_empty() {
            "It opens no known pool.".into()
        } else {
            format!("It opens {opened}.")
        });
    }
    paragraphs
}

fn fate(own: &Toleration, (object, list, entry): (&Object, &List, &Entry)) -> String {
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
