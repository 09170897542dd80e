//! Configuration that is held in strings, at any depth, as the values that it stands for.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::names::{ECHOES, may_hold_placement};
use crate::source::{Location, Span};
use crate::syntax::text::Text;
use crate::syntax::yaml::{Member, Type, Yaml};

/// How deep YAML in a string may itself hold YAML in a string.
pub(super) const MAX_EMBEDDING: usize = 4;

/// Replaces each string in `value` that says where pods run by the map or the list that it holds. Helm values are left
/// as they are: a release merges them with others, and they are judged there.
pub(super) fn unfold(value: &mut Yaml, depth: usize) {
    match value.ty() {
        Type::List => value.items_mut().iter_mut().for_each(|item| unfold(item, depth)),
        Type::Map => {
            let holds_values = |member: &Member| member.name.contains("values") && member.value.ty() == Type::String;
            for member in value.members_mut() {
                if !ECHOES.contains(&member.name.as_str()) && !holds_values(member) {
                    unfold(&mut member.value, depth);
                }
            }
        }
        Type::String if depth < MAX_EMBEDDING && may_hold_placement(value.text()) => {
            let documents = gitlab_runner(value).map_or_else(|| value.documents(), |config| vec![config]);
            // Whole objects in a string are on their way to another cluster, as often as not.
            if let [only] = &documents[..]
                && only.children().next().is_some()
                && matches!(only.text_at("kind"), None | Some("Pod"))
            {
                *value = only.clone();
                unfold(value, depth + 1);
            }
        }
        _ => {}
    }
}

pub(super) fn is_gitlab_runner(string: &str) -> bool {
    string.contains("[runners.kubernetes")
}

/// The `config.toml` of a GitLab runner, with its tolerations in the form of Kubernetes.
pub(super) fn gitlab_runner(string: &Yaml) -> Option<Yaml> {
    let text = is_gitlab_runner(string.text()).then(|| Text::of_lines(string, false))?;
    Some(of_table(DeTable::parse(text.raw()).ok()?.get_ref(), &text).placed(string.place.as_ref()))
}

fn place_of<T>(node: &Spanned<T>, text: &Text) -> Option<Location> {
    text.locate(Span::new(node.span().start, node.span().end))
}

fn of_table(table: &DeTable, text: &Text) -> Yaml {
    let members = table.iter().map(|(key, value)| {
        let value = of_toml(value, text);
        let value = match key.get_ref().as_ref() {
            "node_tolerations" => value.members().iter().map(toleration).collect::<Yaml>().placed(value.place.as_ref()),
            _ => value,
        };
        Member { name: key.get_ref().as_ref().into(), key: place_of(key, text), value }
    });
    members.collect()
}

fn of_toml(node: &Spanned<DeValue>, text: &Text) -> Yaml {
    let value = match node.get_ref() {
        DeValue::Table(table) => of_table(table, text),
        DeValue::Array(items) => items.iter().map(|item| of_toml(item, text)).collect(),
        DeValue::String(string) => Yaml::string(string),
        _ => Yaml::default(),
    };
    value.placed(place_of(node, text).as_ref())
}

/// `"key=value" = "Effect"`, or `"key" = "Effect"` for any value. Mirrors the runner's `GetNodeTolerations`.
fn toleration(entry: &Member) -> Yaml {
    let part = |part: &str| {
        let narrowed = entry.key.as_ref().map(|key| match key.text().find(entry.name.as_str()) {
            Some(at) => {
                let start = key.span.start as usize + at + Span::of(part, &entry.name).start as usize;
                key.source.at(Span::new(start, start + part.len()))
            }
            None => key.clone(),
        });
        Yaml::string(part).placed(narrowed.as_ref())
    };
    let (key, value) =
        entry.name.split_once('=').map_or((entry.name.as_str(), None), |(key, value)| (key, Some(value)));
    let fields = Yaml::fields([
        ("key", part(key)),
        ("operator", Yaml::string(if value.is_some() { "Equal" } else { "Exists" })),
        ("value", value.map(part).unwrap_or_default()),
        ("effect", entry.value.clone()),
    ]);
    fields.placed(entry.key.as_ref())
}
