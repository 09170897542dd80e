//! The `replacements` of a kustomization, which copy a value from one object into others. Only those that write into
//! placement are followed.

use super::file::Kustomization;
use super::manifest::Accumulated;
use super::placing::mentions_placing;
use super::target::Selector;
use crate::build::BuildScope;
use crate::build::issue::Issue;
use crate::syntax::yaml::{Type, Yaml};

impl Accumulated {
    /// `item` is a replacement, or names a file of them.
    pub(super) fn replace(&mut self, item: &Yaml, kustomization: &Kustomization, scope: &BuildScope) {
        let written = match item.text_at("path") {
            Some(name) => scope.documents(&kustomization.path(name)).unwrap_or_default(),
            None => vec![item.clone()],
        };
        let all =
            written.iter().flat_map(|one| if one.ty() == Type::List { one.items() } else { std::slice::from_ref(one) });
        for replacement in all {
            for target in replacement.items_at("targets") {
                let paths: Vec<_> =
                    target.items_at("fieldPaths").iter().filter(|path| mentions_placing(path.text())).collect();
                if !paths.is_empty() {
                    self.write(self.value_of(replacement), target, &paths);
                }
            }
        }
    }

    /// `None` if it is not known.
    fn value_of(&self, replacement: &Yaml) -> Option<Yaml> {
        let Some(source) = replacement.get("source") else { return replacement.get("sourceValue").cloned() };
        let selector = Selector::of_target(source);
        let mut holder = self.manifests.iter().find(|manifest| selector.selects(manifest))?.clone();
        holder.load();
        let path = source.text_at("fieldPath").unwrap_or("metadata.name");
        let mut value = None;
        visit(&mut holder.body, &steps(path), false, &mut |found| value = Some(found.clone()));
        value.filter(|_| source.get("options").is_none() && holder.doubt.is_none())
    }

    fn write(&mut self, value: Option<Yaml>, target: &Yaml, paths: &[&Yaml]) {
        let selector = target.get("select").map(Selector::of_target).unwrap_or_default();
        let rejected: Vec<_> = target.items_at("reject").iter().map(Selector::of_target).collect();
        let value = value.filter(|_| target.at("options.delimiter").is_none());
        for manifest in &mut self.manifests {
            if !selector.selects(manifest) || rejected.iter().any(|reject| reject.selects(manifest)) {
                continue;
            }
            let Some(value) = &value else {
                manifest.doubt = Some("a replacement writes into it, which only Kustomize follows".into());
                continue;
            };
            manifest.load();
            for path in paths {
                visit(&mut manifest.body, &steps(path.text()), target.is_true_at("options.create"), &mut |slot| {
                    self.issues.extend(slot.place.clone().map(Issue::Overwritten));
                    // A scalar keeps the type that it had.
                    let is_retyped = slot.ty() != Type::String && slot.ty() != Type::Null && value.ty() == Type::String;
                    *slot =
                        if is_retyped { Yaml::plain(value.text()).placed(value.place.as_ref()) } else { value.clone() };
                });
            }
        }
    }
}

/// A path is cut at its dots, but for those in brackets.
fn steps(path: &str) -> Vec<&str> {
    let mut is_in_brackets = false;
    let is_cut = |letter| {
        is_in_brackets = (is_in_brackets || letter == '[') && letter != ']';
        letter == '.' && !is_in_brackets
    };
    path.split(is_cut).collect()
}

/// Calls `found` for each value that `steps` lead to. A step is a key, a position, `*` or `[key=value]`.
fn visit(node: &mut Yaml, steps: &[&str], creates: bool, found: &mut dyn FnMut(&mut Yaml)) {
    let Some((step, rest)) = steps.split_first() else { return found(node) };
    let inside = step.trim_matches(['[', ']']);
    let (position, condition) = (step.parse::<usize>().ok(), inside.split_once('='));
    if position.is_none() && condition.is_none() && *step != "*" {
        if creates || node.get(inside).is_some() {
            visit(&mut node.member_mut(inside).value, rest, creates, found);
        }
    } else if creates || node.ty() == Type::List {
        let items = node.items_mut();
        let is_meant = |at: usize, item: &Yaml| match condition {
            Some((key, wanted)) => item.text_at(key) == Some(wanted),
            None => position.is_none_or(|position| position == at),
        };
        if creates && *step != "*" && !items.iter().enumerate().any(|(at, item)| is_meant(at, item)) {
            items.push(
                condition.map_or_else(Yaml::default, |(key, wanted)| Yaml::fields([(key, Yaml::string(wanted))])),
            );
        }
        for (at, item) in items.iter_mut().enumerate() {
            if is_meant(at, item) {
                visit(item, rest, creates, found);
            }
        }
    }
}
