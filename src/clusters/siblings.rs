//! The folders and files beside those that are called after clusters. Such a one is often for a cluster too, whose pools
//! are not known.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::Roots;
use super::naming::Words;
use crate::source::below;

const ENVIRONMENTS: &str = "demo dev development kind local minikube nonprod preprod prod production qa sandbox stage staging stg test testing uat";

pub(super) fn holds_one_for_each_cluster(folder: &Path) -> bool {
    ["clusters", "environments", "envs", "env", "overlays", "sites", "stages"].iter().any(|name| folder.ends_with(name))
}

/// Whether what has this name is for all its siblings.
pub(super) fn is_for_all(name: &str) -> bool {
    let words = "addons all apps base bases common components default defaults global infrastructure kustomization modules platform shared";
    words.split(' ').any(|word| word == name)
}

#[derive(Debug, Default)]
pub(super) struct Siblings {
    /// By the folder that holds them.
    children: HashMap<OsString, BTreeMap<OsString, Child>>,
    /// The folders with a child that is called after a cluster. Most have none.
    with_named_child: Vec<PathBuf>,
}

#[derive(Debug)]
struct Child {
    is_folder: bool,
    /// It is called after a known cluster.
    is_named: bool,
}

impl Siblings {
    /// Each of `paths` comes with whether it is a folder.
    pub(super) fn new<'p>(
        paths: impl Iterator<Item = (&'p Path, bool)>,
        roots: &Roots,
        is_named: impl Fn(&str) -> bool,
    ) -> Self {
        let mut children = HashMap::<OsString, BTreeMap<_, _>>::default();
        for (path, is_folder) in paths {
            for (depth, above) in path.ancestors().take_while(|above| !roots.0.contains_key(*above)).enumerate() {
                let Some((parent, name)) = above.parent().zip(above.file_name()) else { break };
                let known = children.entry(parent.into()).or_default();
                if known.contains_key(name) {
                    break;
                }
                known.insert(
                    name.to_owned(),
                    Child { is_folder: is_folder || depth > 0, is_named: is_named(&name.to_string_lossy()) },
                );
            }
        }
        let with_named_child = children.iter().filter(|(_, all)| all.values().any(|child| child.is_named));
        Self { with_named_child: with_named_child.map(|(folder, _)| folder.into()).collect(), children }
    }

    pub(super) fn of(&self, path: &Path) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
        let all = path.parent().and_then(|parent| self.children.get(parent.as_os_str()));
        all.into_iter().flat_map(BTreeMap::keys).map(|name| name.to_string_lossy())
    }

    /// Whether `path`, or a folder above it, stands where others are called after clusters, and is like them.
    pub(super) fn is_for_another_cluster(&self, path: &Path) -> bool {
        let child_of = |folder: &PathBuf| Some(folder.join(below(path, folder)?.iter().next()?));
        self.with_named_child.iter().filter_map(child_of).any(|above| self.is_like_the_named(&above).unwrap_or(false))
    }

    fn is_like_the_named(&self, path: &Path) -> Option<bool> {
        let (parent, name) = path.parent().zip(path.file_name())?;
        let all = self.children.get(parent.as_os_str())?;
        let own = all.get(name).filter(|own| !own.is_named)?;
        let stem = Words::of(path.file_prefix()?.to_str()?).plain().replace("values", "");
        let named = all.iter().filter(|(_, other)| other.is_named && other.is_folder == own.is_folder);
        if stem.is_empty() || is_for_all(&stem) {
            return None;
        } else if ENVIRONMENTS.split(' ').any(|word| word == stem) || holds_one_for_each_cluster(parent) {
            return Some(named.take(1).count() > 0);
        }
        let inside = self.children.get(path.as_os_str())?;
        let is_telling = |inner: &OsStr| !inner.to_string_lossy().starts_with("kustomization.");
        let has_same_entry = |(other, _): &(&OsString, _)| {
            self.children
                .get(parent.join(other).as_os_str())
                .is_some_and(|its| inside.keys().any(|inner| is_telling(inner) && its.contains_key(inner)))
        };
        Some(named.filter(has_same_entry).take(2).count() == 2)
    }
}
