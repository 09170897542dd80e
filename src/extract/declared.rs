//! What an object adds to a cluster.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use crate::kube::admission::{Namespace, RuntimeClass};
use crate::kube::{ANY_LABEL, Node, Platform, Str, Taint};
use crate::source::{Location, Source, Span};

#[derive(Clone, Debug)]
pub(crate) enum Declared {
    Node(Arc<DeclaredNode>),
    Cluster(Arc<DeclaredCluster>),
    RuntimeClass(Str, RuntimeClass),
    Namespace(Str, Namespace),
}

/// A node or a pool, and where it is written.
#[derive(Clone, Debug)]
pub(crate) struct DeclaredNode {
    pub node: Node,
    /// Its name.
    pub place: Location,
    /// Where each of its taints stands.
    pub taint_places: Vec<(Taint, Location)>,
    /// A taint that its cloud adds and that it should list too, with the setting in its object that brings it.
    pub omitted_taint: Option<(Str, Span)>,
    pub home: Home,
    /// An autoprovisioner makes it, so its cluster has other nodes too.
    pub is_autoprovisioned: bool,
    /// It is some nodes of a cluster that is declared elsewhere, if at all.
    pub joins_cluster: bool,
    /// It may have taints besides those of `node`.
    pub has_unknown_taints: bool,
    /// Whether it exists depends on something unknown.
    pub may_be_absent: bool,
    /// What is not known of it, for the user.
    pub unknown: Vec<String>,
    /// What was taken for granted to know it, as a sentence.
    pub assumes: Option<String>,
    /// How another pool would refer to it.
    pub link: Option<Link>,
    /// The objects that hold the rest of it.
    pub parts: Vec<Link>,
}

/// The kind and the name of an object.
pub(crate) type Link = (Str, Str);

/// A cluster as such. The pools that name it are all that it has, unless there is a doubt.
#[derive(Clone, Debug)]
pub(crate) struct DeclaredCluster {
    pub home: Home,
    /// Another name, such as its label in Terraform.
    pub alias: Option<Str>,
    /// Why it may have nodes that are not declared, after "since".
    pub doubt: Option<String>,
    /// The modules beside it that are not read, and are taken to add no pool.
    pub unread_modules: Option<String>,
}

/// What a declaration says about its cluster.
#[derive(Clone, Debug)]
pub(crate) struct Home {
    /// The file or stream that declares it.
    pub stream: Source,
    pub name: Option<Str>,
    pub platform: Option<Platform>,
}

impl Home {
    /// The instances of a Terraform module have one path, and differ in what they are shown as or in their workspace.
    pub(crate) fn file_and_instance(&self) -> (&Path, (&Path, Option<&str>)) {
        let file = self.stream.file();
        (&file.path, (&file.shown, file.environment.as_deref()))
    }
}

impl Declared {
    /// The same, as if `stream` declared it.
    pub(crate) fn declared_by(&self, stream: &Source) -> Self {
        let moved = |home: &Home| Home { stream: stream.clone(), ..home.clone() };
        match self {
            Self::Node(node) if node.home.stream != *stream => {
                Self::Node(Arc::new(DeclaredNode { home: moved(&node.home), ..DeclaredNode::clone(node) }))
            }
            Self::Cluster(cluster) => Self::Cluster(Arc::new(DeclaredCluster {
                home: moved(&cluster.home),
                ..DeclaredCluster::clone(cluster)
            })),
            other => other.clone(),
        }
    }

    /// `None` for what is no node, pool or cluster.
    pub(crate) fn home(&self) -> Option<&Home> {
        match self {
            Self::Node(node) => Some(&node.home),
            Self::Cluster(cluster) => Some(&cluster.home),
            Self::RuntimeClass(..) | Self::Namespace(..) => None,
        }
    }

    /// `earlier` and then `later`, whose nodes and pools take the place of their namesakes.
    pub(crate) fn overlaid(earlier: &[Self], later: &[Self]) -> Vec<Self> {
        let names: HashSet<_> = later.iter().filter_map(Self::node).map(|pool| &pool.node.name).collect();
        let kept = earlier.iter().filter(|one| one.node().is_none_or(|pool| !names.contains(&pool.node.name)));
        kept.chain(later).cloned().collect()
    }

    pub(crate) fn cluster(&self) -> Option<&DeclaredCluster> {
        if let Self::Cluster(cluster) = self { Some(cluster) } else { None }
    }

    pub(crate) fn node(&self) -> Option<&Arc<DeclaredNode>> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }
}

impl DeclaredNode {
    /// One of which all is known, and which says nothing of its cluster.
    pub(crate) fn new(node: Node, stream: &Source, place: Location) -> Self {
        Self {
            node,
            place,
            taint_places: Vec::new(),
            omitted_taint: None,
            home: Home { stream: stream.clone(), name: None, platform: None },
            is_autoprovisioned: false,
            joins_cluster: false,
            has_unknown_taints: false,
            may_be_absent: false,
            unknown: Vec::new(),
            assumes: None,
            link: None,
            parts: Vec::new(),
        }
    }

    /// Where it gets `taint`: the entry, or else the node itself.
    pub(crate) fn place_of(&self, taint: &Taint) -> Location {
        let written = self.taint_places.iter().find(|(own, _)| own == taint);
        written.map_or(&self.place, |(_, place)| place).clone()
    }

    pub(crate) fn doubt_taints(&mut self, why: &str) {
        self.has_unknown_taints = true;
        self.note(format!("taints: {why}"));
    }

    /// `key` may be [`ANY_LABEL`].
    pub(super) fn doubt_label(&mut self, key: &str, why: &str) {
        self.node.labels.remove(key);
        self.node.open_labels.insert(key.into(), Str::default());
        self.note(if key == ANY_LABEL { format!("labels: {why}") } else { format!("label {key}: {why}") });
    }

    /// It may have any other labels and taints.
    pub(crate) fn doubt_all(&mut self, why: &str) {
        self.has_unknown_taints = true;
        self.node.open_labels.insert(ANY_LABEL.into(), Str::default());
        self.note(format!("labels and taints: {why}"));
    }

    pub(super) fn doubt_existence(&mut self, why: &str) {
        self.may_be_absent = true;
        self.note(format!("existence: {why}"));
    }

    fn note(&mut self, unknown: String) {
        if !self.unknown.contains(&unknown) {
            self.unknown.push(unknown);
        }
    }
}
