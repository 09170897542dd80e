//! Completion inside tolerations and taints. The text is half typed, so the place is told from the lines above.

use std::collections::BTreeMap;

use lsp_types::{self as lsp, CompletionItemKind as Kind};

use super::view::View;
use crate::clusters::Cluster;
use crate::extract::{Dialect, Role, Trust, is_list_name};
use crate::kube::well_known;
use crate::source::{Span, line_start};
use crate::syntax::yaml::edit::{self, Edit};

pub(super) fn at(view: &View, position: lsp::Position) -> Vec<lsp::CompletionItem> {
    let (text, offset) = (view.text(), view.offset(position));
    let line = &text[line_start(text, offset)..offset];
    // A program has its own completion.
    if line.contains('#') || view.facts.source.file().is_code() {
        return Vec::new();
    }
    let is_terraform = view.facts.source.file().is_terraform();
    // Terraform may hold YAML too.
    let is_hcl = is_terraform && line.contains('=');
    let list = if is_hcl { enclosing_block(&text[..offset]) } else { enclosing_list(&text[..offset], line) };
    let Some((role, list_key)) = list else { return Vec::new() };
    let field = line.rsplit(['{', ',']).next().unwrap_or(line).trim_start_matches([' ', '-']);
    let (name, typed) = field
        .split_once(if is_hcl { '=' } else { ':' })
        .map_or((None, field), |(name, typed)| (Some(name.trim_matches(['"', ' '])), typed));
    let word = typed.trim_start_matches([' ', '"', '\'']);
    let is_quoted = typed.contains(['"', '\'']);
    let rest = text[offset..]
        .find(|next: char| !next.is_alphanumeric() && !"-_./".contains(next))
        .unwrap_or(text.len() - offset);
    let item = |label: &str, kind, detail: Option<&str>| {
        let written = match name {
            None if is_quoted || text[offset + rest..].starts_with(':') => label.to_owned(),
            None => format!("{label}: "),
            Some(_) if is_quoted => label.to_owned(),
            Some(_) if is_hcl => format!("{}\"{label}\"", if typed.is_empty() { " " } else { "" }),
            Some(_) => format!("{}{}", if typed.is_empty() { " " } else { "" }, edit::scalar(label)),
        };
        let edit = view.edit(&Edit::replace(Span::new(offset - word.len(), offset + rest), written));
        lsp::CompletionItem {
            label: label.into(),
            kind: Some(kind),
            detail: detail.map(Into::into),
            text_edit: Some(edit.into()),
            ..Default::default()
        }
    };

    let mut lists = view.facts.objects.iter().flat_map(|object| &object.lists);
    let written = lists.find(|list| list_key.contains(list.key));
    let dialect = written.map_or(Dialect::new(role, Trust::Exact, &view.facts.settings), |list| list.dialect);
    let clusters = view.snapshot.clusters_of_file(&view.facts.source);
    let known = clusters.iter().flat_map(Cluster::taints);
    let described = |choices: BTreeMap<&str, &str>| -> Vec<_> {
        choices.into_iter().map(|(label, about)| item(label, Kind::VALUE, Some(about))).collect()
    };
    match name {
        // Each provider has its own names for these.
        Some("effect") if is_hcl && role != Role::Tolerations => Vec::new(),
        None => role.fields().iter().map(|(name, _)| item(name, Kind::FIELD, None)).collect(),
        Some("operator") => dialect.operators().iter().map(|(name, _)| item(name, Kind::ENUM_MEMBER, None)).collect(),
        Some("effect") => dialect.effects.names().iter().map(|(name, _)| item(name, Kind::ENUM_MEMBER, None)).collect(),
        Some("key") => {
            let current = well_known::ALL
                .iter()
                .filter(|known| !known.gone)
                .map(|known| (known.key.as_str(), known.about.as_str()));
            let own: BTreeMap<_, _> = known.map(|taint| (taint.key.as_str(), "On a known node.")).collect();
            let mut items: Vec<_> = described(own.clone().into_iter().chain(current).collect());
            for item in &mut items {
                let rank = if own.contains_key(item.label.as_str()) { 0 } else { 1 };
                item.sort_text = Some(format!("{rank}{}", item.label));
            }
            items
        }
        Some("value") => described(
            known
                .filter(|taint| !taint.value.is_empty())
                .map(|taint| (taint.value.as_str(), taint.key.as_str()))
                .collect(),
        ),
        Some(_) => Vec::new(),
    }
}

/// The list whose entry the end of `before` is in, and the line of its key. `line` is the last line of `before`.
fn enclosing_list(before: &str, line: &str) -> Option<(Role, Span)> {
    let role = |key: &str| match key.trim_matches([' ', '-', '"', '{', '[']) {
        "taints" | "taint" | "startupTaints" | "nodeTaints" | "registerWithTaints" => Some(Role::Taints),
        key => is_list_name(key).then_some(Role::Tolerations),
    };
    if let Some((key, inside)) = line.rsplit_once('[').filter(|(key, _)| key.trim_end().ends_with(':')) {
        let key = key.trim_end().trim_end_matches(':').rsplit([' ', ',']).next()?;
        return if inside.contains(']') { None } else { Some((role(key)?, Span::of(line, before))) };
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_item = |line: &str| line.trim_start().starts_with(['-', '{']);
    let (mut level, mut in_item) = (indent(line), is_item(line));
    let above = before[..before.len() - line.len()].rsplit(['\n', '\r']);
    for line in above.filter(|line| line.trim_start().starts_with(|first| first != '#')) {
        let is_parent = indent(line) < level || in_item && indent(line) == level && !is_item(line);
        if is_parent && is_item(line) && !in_item {
            (level, in_item) = (indent(line), true);
        } else if is_parent {
            return if in_item { Some((role(line.split(':').next()?)?, Span::of(line, before))) } else { None };
        }
    }
    None
}

/// The same in HCL: the nearest bracket that is still open, or the one around that, follows the name of a list.
fn enclosing_block(before: &str) -> Option<(Role, Span)> {
    let mut depth = 0;
    let open = before.rmatch_indices(['{', '[', '}', ']']).filter(|(_, bracket)| {
        let is_open = depth == 0 && matches!(*bracket, "{" | "[");
        depth = if matches!(*bracket, "}" | "]") { depth + 1 } else { usize::saturating_sub(depth, 1) };
        is_open
    });
    open.take(2).find_map(|(at, _)| {
        let line = &before[line_start(before, at)..at];
        let role = if line.contains("oleration") { Role::Tolerations } else { Role::Taints };
        (line.contains("oleration") || line.contains("taint")).then(|| (role, Span::of(line, before)))
    })
}
