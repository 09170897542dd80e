//! Strategic-merge and JSON 6902 patches, applied as Kustomize applies them.

use super::manifest::{Manifest, ManifestRole};
use super::placing::{has_placing, mentions_placing};
use super::target::Selector;
use crate::build::issue::UnappliedPatch;
use crate::source::Location;
use crate::syntax::yaml::{Member, Type, Yaml};

/// The lists of a pod that are merged by name. Any other list is replaced.
const MERGED_BY_NAME: [&str; 3] = ["containers", "initContainers", "volumes"];

#[derive(Clone, Debug)]
pub(crate) struct Patch {
    /// An object, or a list of operations.
    pub body: Yaml,
    pub target: Option<Yaml>,
    pub selector: Selector,
}

impl Patch {
    /// One that may do anything to any object, as a program does.
    pub(crate) fn unknown() -> Self {
        Self { body: Yaml::unknown("the patch is not read"), target: None, selector: Selector::default() }
    }

    /// Those of an item with `target`, and with `patch` as a string or in place.
    pub(crate) fn inline(item: &Yaml) -> Vec<Self> {
        let written = item.get("patch").unwrap_or(item);
        Self::all(if written.ty() == Type::String { written.documents() } else { vec![written.clone()] }, item)
    }

    pub(crate) fn all(bodies: Vec<Yaml>, item: &Yaml) -> Vec<Self> {
        let target = item.get("target");
        let selector = |body: &Yaml| target.map_or_else(|| Selector::of_object(body), Selector::of_target);
        bodies.into_iter().map(|body| Self { selector: selector(&body), body, target: target.cloned() }).collect()
    }

    /// Whether it may change where pods run.
    pub(crate) fn moves_pods(&self) -> bool {
        let paths = self.body.items().iter().filter_map(|operation| operation.text_at("path"));
        self.body.is_unknown() || has_placing(&self.body) || paths.into_iter().any(mentions_placing)
    }

    /// What it asks of an object's `kind`, `name` or the like, as it is written.
    pub(crate) fn wanted(&self, key: &str) -> Option<&Yaml> {
        let of_body = || self.body.get(key).or_else(|| self.body.get("metadata")?.get(key));
        self.target.as_ref().map_or_else(of_body, |target| target.get(key))
    }

    pub(crate) fn deletes(&self) -> bool {
        self.body.text_at("$patch") == Some("delete")
    }

    /// What to report at its target's name if it selects nothing. `None` unless it has tolerations.
    pub(crate) fn as_unapplied(&self) -> Option<UnappliedPatch> {
        let has_list =
            self.body.any(&|value| value.get("tolerations").is_some() || value.text().contains("/tolerations"));
        let asked: Vec<_> =
            ["group", "kind", "name"].into_iter().filter_map(|key| Some((key, self.wanted(key)?))).collect();
        if !has_list || asked.iter().any(|(_, value)| value.is_unknown()) {
            return None;
        }
        let target = asked.iter().map(|(key, value)| format!("{key}: {}", value.text())).collect::<Vec<_>>().join(", ");
        let place = asked.last()?.1.place.as_ref()?.origin();
        Some(UnappliedPatch { place, field: None, target, fails_the_build: self.target.is_none() })
    }

    /// Returns where the path of an operation stands that surely leads nowhere.
    pub(crate) fn apply(&self, manifest: &mut Manifest) -> Option<Location> {
        let mut missing = None;
        manifest.load();
        manifest.layers.extend(self.body.place.as_ref().map(|place| place.origin().source));
        let identity = manifest.name_and_namespace();
        let is_applied = match self.body.ty() {
            Type::List => {
                let mut is_applied = true;
                for operation in self.body.items() {
                    if manifest.has_unknown_base {
                        make_way(&mut manifest.body, operation);
                    }
                    if operate(&mut manifest.body, operation).is_none()
                        && operation.any(&|part| mentions_placing(part.text()))
                    {
                        let is_sure = is_applied
                            && manifest.doubt.is_none()
                            && !manifest.has_unknown_base
                            && !operation.any(&Yaml::is_open);
                        let path = operation.get("path").filter(|path| {
                            is_sure && manifest.role == ManifestRole::Workload && path.text().contains("/tolerations")
                        });
                        missing = missing.or(path.and_then(|path| path.place.clone()));
                        is_applied = false;
                    }
                }
                is_applied
            }
            Type::Map => {
                let mut changes = self.body.clone();
                changes.members_mut().retain(|member| !matches!(member.name.as_str(), "apiVersion" | "kind"));
                changes
                    .at_mut("metadata")
                    .members_mut()
                    .retain(|member| !matches!(member.name.as_str(), "name" | "namespace"));
                merge(&mut manifest.body, &changes, manifest.role == ManifestRole::Workload);
                true
            }
            _ => false,
        };
        if !is_applied && self.moves_pods() {
            let place = self.body.place.as_ref().map(|place| format!(" at {}", place.origin())).unwrap_or_default();
            manifest.doubt = Some(format!("the patch{place} cannot be followed"));
        }
        if manifest.name_and_namespace() != identity {
            manifest.former.push(identity);
        }
        missing
    }
}

/// Adds the maps and the list that an operation takes for granted in a base that is not known.
fn make_way(root: &mut Yaml, operation: &Yaml) {
    let steps: Vec<_> = operation.text_at("path").unwrap_or_default().split('/').skip(1).collect();
    let Some((last, above)) = steps.split_last() else { return };
    let is_position = |step: &str| step == "-" || step.parse::<usize>().is_ok();
    if operation.get("value").is_some() && !above.iter().any(|step| is_position(step)) {
        let holder = above.iter().fold(root, |map, step| &mut map.member_mut(step).value);
        if is_position(last) { _ = holder.items_mut() } else { _ = holder.members_mut() }
    }
}

fn merge(base: &mut Yaml, patch: &Yaml, has_pods: bool) {
    let is_directive = |item: &Yaml| item.get("$patch").is_some();
    if patch.ty() != Type::Map {
        base.clone_from(patch);
        if patch.items().iter().any(is_directive) {
            base.items_mut().retain(|item| !is_directive(item));
        }
        return;
    }
    if base.ty() != Type::Map || patch.text_at("$patch") == Some("replace") {
        *base = Yaml::fields([]).placed(patch.place.as_ref());
    }
    for Member { name, key, value } in patch.members().iter().filter(|member| member.name != "$patch") {
        if value.ty() == Type::Null || value.text_at("$patch") == Some("delete") {
            base.members_mut().retain(|member| member.name != *name);
            continue;
        }
        let own = base.member_mut(name);
        own.key = key.clone().or(own.key.take());
        if has_pods && MERGED_BY_NAME.contains(&name.as_str()) {
            merge_by_name(own.value.items_mut(), value.items());
        } else {
            merge(&mut own.value, value, has_pods);
        }
    }
}

fn merge_by_name(items: &mut Vec<Yaml>, patches: &[Yaml]) {
    for patch in patches {
        match items.iter().position(|item| item.text_at("name") == patch.text_at("name")) {
            Some(at) if patch.text_at("$patch") == Some("delete") => _ = items.remove(at),
            Some(at) => merge(&mut items[at], patch, false),
            None => items.push(patch.clone()),
        }
    }
}

/// `None` if it cannot be done.
fn operate(root: &mut Yaml, operation: &Yaml) -> Option<()> {
    let (path, value) = (operation.get("path")?, operation.get("value").cloned().unwrap_or_default());
    let (pointer, key) = (path.text(), path.place.as_ref());
    match operation.text_at("op")? {
        "add" => add(root, pointer, key, value),
        "remove" => remove(root, pointer).map(drop),
        "replace" => {
            // Kustomize lets it add a key that is missing.
            remove(root, pointer);
            add(root, pointer, key, value)
        }
        "move" => remove(root, operation.text_at("from")?).and_then(|value| add(root, pointer, key, value)),
        "copy" => {
            remove(&mut root.clone(), operation.text_at("from")?).and_then(|value| add(root, pointer, key, value))
        }
        "test" => Some(()),
        _ => None,
    }
}

/// What holds the value that `pointer` leads to, and the last step.
fn holder<'y>(root: &'y mut Yaml, pointer: &str) -> Option<(&'y mut Yaml, String)> {
    let mut steps: Vec<_> = pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect();
    let (last, mut node) = (steps.pop()?, root);
    for step in steps {
        node = match node.ty() {
            Type::List => node.items_mut().get_mut(step.parse::<usize>().ok()?)?,
            _ if node.get(&step).is_some() => &mut node.member_mut(&step).value,
            _ => return None,
        };
    }
    Some((node, last))
}

fn add(root: &mut Yaml, pointer: &str, key: Option<&Location>, value: Yaml) -> Option<()> {
    let (node, step) = holder(root, pointer)?;
    if node.ty() == Type::List {
        let length = node.items().len();
        let at = if step == "-" { length } else { step.parse().ok().filter(|at| *at <= length)? };
        node.items_mut().insert(at, value);
    } else {
        let member = node.member_mut(&step);
        (member.key, member.value) = (key.cloned(), value);
    }
    Some(())
}

fn remove(root: &mut Yaml, pointer: &str) -> Option<Yaml> {
    let (node, step) = holder(root, pointer)?;
    if node.ty() == Type::List {
        let at = step.parse().ok().filter(|at| *at < node.items().len())?;
        return Some(node.items_mut().remove(at));
    }
    let at = node.members().iter().position(|member| member.name == step)?;
    Some(node.members_mut().remove(at).value)
}
