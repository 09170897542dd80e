//! What a tool notices while it builds: data for the rules, and notes for the user.

use std::path::PathBuf;
use std::sync::Arc;

use crate::extract::{Facts, Object};
use crate::kube::{Str, Toleration};
use crate::source::{Failure, Location, Span};

#[derive(Clone)]
pub(crate) enum Issue {
    UnreadList(UnreadList),
    UnappliedPatch(UnappliedPatch),
    /// The path of a JSON patch that leads nowhere in this object, so that Kustomize refuses the overlay.
    MissingPath(Location, String),
    /// No fault: a replacement writes over this scalar, so what stands there is a placeholder.
    Overwritten(Location),
    ReplacedList(ReplacedList),
    /// A list at a path that the CustomResourceDefinition of its object does not have, and the likest path that it has.
    UndefinedList {
        object: Arc<Object>,
        key: Span,
        path: String,
        home: Option<String>,
    },
    /// Where a manifest or a layer of values that Terraform has put together stops being YAML, and why.
    BrokenYaml(Location, String),
}

impl Issue {
    /// What another build would list among its [uses](super::Build::uses). A list or a patch that several builds share,
    /// or that an alias repeats, is unused only if it is so in each.
    pub(crate) fn key(&self) -> Option<&Location> {
        match self {
            Self::UnreadList(list) => Some(&list.entry),
            Self::UnappliedPatch(patch) => Some(&patch.place),
            Self::ReplacedList(_)
            | Self::UndefinedList { .. }
            | Self::BrokenYaml(..)
            | Self::MissingPath(..)
            | Self::Overwritten(_) => None,
        }
    }
}

/// A list in the values of a release, at a path that its known chart does not read.
#[derive(Clone, Debug)]
pub(crate) struct UnreadList {
    pub key: Location,
    /// Its first entry, which it shares with its aliases.
    pub entry: Location,
    pub path: String,
    pub chart: Str,
    /// The paths that the chart reads, and that it was most likely meant for.
    pub meant: Vec<String>,
    /// The values set those too, so nothing is missed.
    pub is_harmless: bool,
    /// It is for a dependency that the chart does not hold, so rendering shows nothing of it.
    pub is_of_absent_chart: bool,
    /// Its key has dots in it, which only `--set` takes for a path.
    pub is_dotted: bool,
    /// The version that the row has seen, if the release has another major one.
    pub other_version: Option<Str>,
}

/// A patch with tolerations whose target matches nothing.
#[derive(Clone, Debug)]
pub(crate) struct UnappliedPatch {
    pub place: Location,
    /// The path of its list, if `place` is that.
    pub field: Option<String>,
    /// What it asks for, in words.
    pub target: String,
    /// It has no `target`, so Kustomize does not pass over it.
    pub fails_the_build: bool,
}

/// A list of tolerations that takes the place of another.
#[derive(Clone)]
pub(crate) struct ReplacedList {
    /// Those whose configuration holds for it.
    pub facts: Arc<Facts>,
    /// The patch or the values that hold the new list.
    pub object: Arc<Object>,
    /// Its position in that object's lists.
    pub list: usize,
    pub old: Vec<Toleration>,
    /// Whose list the old one was, in words.
    pub whose: String,
    /// An object that gets the new list.
    pub rendered: Option<Arc<Object>>,
}

/// What the user should know of how far the builds go.
#[derive(Clone)]
pub(crate) enum Note {
    /// Something here may hold a pool or a workload that is not known, for this reason.
    Unknown(Location, String),
    /// A limit has cut off what this file or folder declares. It comes with the words of the limit.
    Limit(PathBuf, String),
    /// Helm or Kustomize has rendered this file or folder, for the release that starts there if it is one.
    Rendered(String),
    Remark(String),
    Failed(Failure),
}
