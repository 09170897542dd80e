//! Which object of one snapshot is which of another.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::extract::Object;
use crate::kube::Resource;
use crate::source::slashed;
use crate::workspace::BuildOutput;

/// An object, and the path of its file below the top of its side.
#[derive(Clone, Copy)]
pub(super) struct ObjectAt<'a> {
    pub object: &'a Arc<Object>,
    /// `None` for one as it is written.
    pub from: Option<BuildOutput<'a>>,
    pub path: &'a Path,
    /// What tells its build from others: the Flux entry folder, the overlay or file, and the name of the cluster.
    pub variant: (Option<&'a Path>, Option<&'a Path>, Option<&'a str>),
}

impl<'a> ObjectAt<'a> {
    /// What tells the instances of a module of Terraform apart.
    fn values_file(self) -> Option<Vec<&'a OsStr>> {
        let file = self.object.source.file();
        let names = file.shown.iter().rev().take(if file.holds_variables() { 3 } else { 0 });
        file.is_computed().then(|| names.chain(file.environment.as_deref().map(OsStr::new)).collect())
    }

    fn identity(self) -> Option<Resource> {
        if self.object.resource.is_none() && !self.object.components.is_empty() {
            // Values are known only by their file.
            return Some(Resource { name: Some(slashed(self.path).into()), ..Resource::default() });
        }
        let resource = self.object.resource.as_ref().filter(|resource| resource.name.is_some())?;
        Some(Resource { namespace: Some(resource.namespace_or_default().into()), ..resource.clone() })
    }

    fn is_patch(self) -> bool {
        self.object.workloads.iter().any(|workload| workload.is_patch)
    }

    fn is_inline_patch(self) -> bool {
        self.object.target.is_some()
    }
}

/// The objects that share an identity, as for several clusters or in a base and its patches, and are not yet paired.
#[derive(Default)]
struct Namesakes<'a> {
    old: Vec<ObjectAt<'a>>,
    new: Vec<ObjectAt<'a>>,
}

/// Pairs objects by group, kind, namespace and name, and namesakes by where they stand. The old one comes first.
pub(super) fn pair<'a>(old: &[ObjectAt<'a>], new: &[ObjectAt<'a>]) -> Vec<(ObjectAt<'a>, ObjectAt<'a>)> {
    let mut by_identity: HashMap<_, Namesakes> = HashMap::default();
    for (side, is_old) in [(old, true), (new, false)] {
        for one in side {
            let Some(identity) = one.identity() else { continue };
            let namesakes = by_identity.entry((identity, one.is_inline_patch())).or_default();
            if is_old { &mut namesakes.old } else { &mut namesakes.new }.push(*one);
        }
    }
    let mut pairs = Vec::new();
    for mut namesakes in by_identity.into_values() {
        if let ([old], [new]) = (&namesakes.old[..], &namesakes.new[..]) {
            pairs.push((*old, *new));
            continue;
        }
        // Where there is a choice, a patch is not taken for the object that it is applied to.
        let is_patch = |one: &mut ObjectAt| one.is_patch();
        let patches = Namesakes {
            old: namesakes.old.extract_if(.., is_patch).collect(),
            new: namesakes.new.extract_if(.., is_patch).collect(),
        };
        for mut group in [namesakes, patches] {
            let common = group.common_words();
            if group.old.len() == 1 && group.new.len() == 1 {
                group.pair_by(|_| (), &mut pairs);
            }
            group.pair_by(|one| (one.path, one.object.template.clone(), one.variant, one.values_file()), &mut pairs);
            // An overlay may take it from another file than before.
            group.pair_by(|one| (one.variant, one.object.template.clone(), one.values_file()), &mut pairs);
            group.pair_by(|one| (one.path, one.object.template.clone()), &mut pairs);
            group.pair_by(|one| one.path, &mut pairs);
            group.pair_moved(&common, &mut pairs);
        }
    }
    pairs
}

impl<'a> Namesakes<'a> {
    /// Pairs those with the same key, in their order.
    fn pair_by<K: Eq + Hash>(
        &mut self,
        key: impl Fn(ObjectAt<'a>) -> K,
        pairs: &mut Vec<(ObjectAt<'a>, ObjectAt<'a>)>,
    ) {
        let mut waiting: HashMap<K, Vec<ObjectAt>> = HashMap::default();
        for old in self.old.iter().rev() {
            waiting.entry(key(*old)).or_default().push(*old);
        }
        let mut taken = HashSet::default();
        for new in std::mem::take(&mut self.new) {
            match waiting.get_mut(&key(new)).and_then(Vec::pop) {
                Some(old) => {
                    taken.insert(Arc::as_ptr(old.object));
                    pairs.push((old, new));
                }
                None => self.new.push(new),
            }
        }
        self.old.retain(|old| !taken.contains(&Arc::as_ptr(old.object)));
    }

    /// Pairs those whose file has moved, by the words that their paths share. The `common` ones, such as
    /// `clusters` or `web`, say nothing.
    fn pair_moved(&mut self, common: &HashSet<&str>, pairs: &mut Vec<(ObjectAt<'a>, ObjectAt<'a>)>) {
        let mut candidates = Vec::new();
        for (old_at, old) in self.old.iter().enumerate() {
            let own = words(old.path);
            for (new_at, new) in self.new.iter().enumerate() {
                let shared = words(new.path).intersection(&own).filter(|word| !common.contains(*word)).count();
                if shared > 0 {
                    candidates.push((Reverse(shared), old_at, new_at));
                }
            }
        }
        candidates.sort();
        let (mut old_taken, mut new_taken) = (HashSet::default(), HashSet::default());
        for (_, old_at, new_at) in candidates {
            if !old_taken.contains(&old_at) && new_taken.insert(new_at) {
                old_taken.insert(old_at);
                pairs.push((self.old[old_at], self.new[new_at]));
            }
        }
    }

    /// The words that all the paths of one side have, where that side has several.
    fn common_words(&self) -> HashSet<&'a str> {
        let of_side = |side: &[ObjectAt<'a>]| {
            let all = side.iter().map(|one| words(one.path));
            if side.len() > 1 { all.reduce(|common, own| &common & &own) } else { None }
        };
        [of_side(&self.old), of_side(&self.new)].into_iter().flatten().flatten().collect()
    }
}

fn words(path: &Path) -> HashSet<&str> {
    let parts = path.iter().filter_map(|part| part.to_str());
    let words = parts.flat_map(|part| part.split(['.', '-', '_']));
    words.filter(|word| !matches!(*word, "" | "yaml" | "yml" | "json")).collect()
}
