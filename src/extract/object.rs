//! One Kubernetes object, patch or values document.

use std::sync::Arc;

use foldhash::HashSet;

use super::list::Repeat;
use super::{Datum, Declared, Entry, Hint, IgnoredTaints, List, Stray, Suppression, Target, Workload};
use crate::config::kinds::Deploys;
use crate::config::{Settings, Trial};
use crate::kube::{Resource, Str, Toleration};
use crate::source::{Location, Source, Span};
use crate::syntax::yaml::Yaml;

/// Every span in it is one of [`Self::source`].
#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub source: Source,
    /// `None` for a document that is no Kubernetes object, such as Helm values.
    pub resource: Option<Resource>,
    /// The version in its `apiVersion`.
    pub version: Str,
    /// Helm's `# Source:` path.
    pub template: Option<Arc<str>>,
    pub span: Span,
    /// Its `kind: X`.
    pub kind: Span,
    /// The annotation that switches rules off for it.
    pub ignores: Option<Box<Suppression>>,
    pub lists: Vec<List>,
    pub strays: Vec<Stray>,
    /// Set if another object stands before it in its document, with no `---` between them.
    pub swallowed: Option<Box<Repeat>>,
    pub dead_ends: Vec<IgnoredTaints>,
    pub hints: Vec<Hint>,
    pub workloads: Vec<Workload>,
    /// The parts of values, or of an operator's resource, that become pods.
    pub components: Vec<Workload>,
    /// For values with components, the keys at their top. They may show which chart the values are for.
    pub top_keys: Box<[Str]>,
    /// It stands in a program or a script, which fills in its placeholders.
    pub is_in_code: bool,
    /// It is past the limit, so it has been given none.
    pub has_too_many_components: bool,
    pub declares: Vec<Declared>,
    /// The tolerations that it adds to pods, as an admission policy.
    pub grants: Vec<Toleration>,
    /// Set if it has something installed or applied, with all that it says.
    pub deploys: Option<Box<(Deploys, Yaml)>>,
    /// The keys of the `scheduler.alpha.kubernetes.io` annotations of its pods, or of a Node.
    pub alpha_annotations: Vec<Datum>,
    /// Set if it is a patch that stands in a kustomization.
    pub target: Option<Box<Target>>,
    /// The kustomization of the overlay that has built it.
    pub overlay: Option<Source>,
}

impl Object {
    /// One with nothing in it.
    pub(crate) fn new(source: &Source) -> Self {
        Self {
            source: source.clone(),
            resource: None,
            version: Str::default(),
            template: None,
            span: Span::default(),
            kind: Span::default(),
            ignores: None,
            lists: Vec::new(),
            strays: Vec::new(),
            swallowed: None,
            dead_ends: Vec::new(),
            hints: Vec::new(),
            workloads: Vec::new(),
            components: Vec::new(),
            top_keys: Box::default(),
            is_in_code: false,
            has_too_many_components: false,
            declares: Vec::new(),
            grants: Vec::new(),
            deploys: None,
            alpha_annotations: Vec::new(),
            target: None,
            overlay: None,
        }
    }

    /// All of it, which also tells it from every other object.
    pub(crate) fn place(&self) -> Location {
        self.source.at(self.span)
    }

    /// Every entry, with its list.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&List, &Entry)> {
        self.lists.iter().flat_map(|list| list.entries.iter().map(move |entry| (list, entry)))
    }

    /// Whether `span` is in a constant of a program or a variable of a script. That may have other uses, for which it is
    /// right as it is.
    pub(crate) fn is_in_variable(&self, span: Span) -> bool {
        let is_in_place = |list: &List| {
            let between = self.source.text().get(list.key.end as usize..list.whole.span.start as usize);
            let is_sign = |letter: char| letter.is_whitespace() || ":=+-".contains(letter);
            list.whole.span.contains(span) && between.is_some_and(|between| between.chars().all(is_sign))
        };
        let holds = |(list, entry): (&List, &Entry)| {
            entry.whole.span.contains(span) && (!self.source.file().is_program() || is_in_place(list))
        };
        self.is_in_code && !self.entries().any(holds)
    }

    /// The lists of tolerations of node taints.
    pub(crate) fn pod_lists(&self) -> impl Iterator<Item = &List> {
        self.lists.iter().filter(|list| list.dialect.is_for_pods())
    }

    /// The own list of tolerations of one of its workloads.
    pub(crate) fn list_of(&self, workload: &Workload) -> Option<&List> {
        workload.list.map(|at| &self.lists[at])
    }

    /// The workload whose own tolerations `list` holds.
    pub(crate) fn workload_of(&self, list: &List) -> Option<&Workload> {
        self.workloads
            .iter()
            .chain(&self.components)
            .find(|workload| self.list_of(workload).is_some_and(|own| std::ptr::eq(own, list)))
    }

    /// What a selection by labels looks at: its own, and those of its pods.
    pub(crate) fn labels(&self) -> &[Box<[(Str, Str)]>] {
        self.workloads.first().map_or(&[], |workload| &workload.labels)
    }

    /// What a selection is tried on.
    pub(crate) fn trial<'a>(&'a self, settings: &Settings) -> Trial<'a> {
        let overlay = self.overlay.as_ref().map(|kustomization| settings.relative(kustomization.path()));
        Trial {
            overlay,
            path: settings.relative(self.source.path()),
            resource: self.resource.as_ref(),
            labels: self.labels(),
        }
    }

    /// The keys of its lists and dead ends, which a later search must not take again.
    pub(super) fn keys_read(&self) -> HashSet<Span> {
        self.lists.iter().map(|list| list.key).chain(self.dead_ends.iter().map(|found| found.name.span)).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lists.is_empty()
            && self.strays.is_empty()
            && self.workloads.is_empty()
            && self.components.is_empty()
            && !self.has_too_many_components
            && self.declares.is_empty()
            && self.grants.is_empty()
            && self.deploys.is_none()
            && self.swallowed.is_none()
            && self.dead_ends.is_empty()
            && self.hints.is_empty()
    }

    /// The chart or subchart in Helm's `# Source:` path, as in `shop/charts/db`. Empty without that comment.
    pub(crate) fn template_chart(&self) -> &str {
        self.template.as_deref().and_then(|path| path.split("/templates/").next()).unwrap_or_default()
    }
}
