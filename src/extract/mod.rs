//! Trees to workloads, nodes and lists of tolerations or taints, with spans. Driven by the kind table.

mod declared;
mod entry;
mod list;
mod object;
mod patch;
mod path;
mod sweep;
pub(crate) mod values;
mod workload;

pub(crate) use declared::Declared;
pub(crate) use entry::{Datum, Entry, Field, Slot};
pub(crate) use list::{Dialect, List, Role, Trust, Write};
pub(crate) use object::Object;
pub(crate) use patch::Target;
pub(crate) use sweep::{Stray, StrayKind, is_list_name};
pub(crate) use workload::{Duty, Workload};

use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;
use rayon::prelude::*;

use crate::config::kinds;
use crate::kube::Features;
use crate::source::Span;
use crate::syntax::yaml::{self, Cause, Document, template};

/// What decides how a text is read.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    /// The user's own rows of the kind table.
    pub kinds: &'a [kinds::Row],
    pub features: &'a Features,
}

/// All that one file or stream says about taints and tolerations.
#[derive(Debug, Default)]
pub(crate) struct Manifest {
    /// The objects and values documents that have anything to check.
    pub objects: Vec<Object>,
    pub unread: Vec<Unread>,
    /// The documents that were parsed, or found to be broken.
    pub documents: usize,
    /// CustomResourceDefinitions, which are passed over.
    pub definitions: usize,
}

/// A document that kubectl could not read as it stands.
#[derive(Debug)]
pub(crate) struct Unread {
    pub span: Span,
    /// `None` if it is still a template.
    pub cause: Option<Cause>,
    /// It looks like a Kubernetes object, or mentions tolerations or taints.
    pub is_relevant: bool,
    pub template: Option<Arc<str>>,
}

impl Manifest {
    /// Drops it on all threads, which for a long stream is a good part of the work.
    pub(crate) fn free(self) {
        if self.objects.len() > BATCH {
            self.objects.into_par_iter().with_min_len(BATCH).for_each(drop);
        }
    }

    fn join(mut self, mut other: Self) -> Self {
        self.objects.append(&mut other.objects);
        self.unread.append(&mut other.unread);
        self.documents += other.documents;
        self.definitions += other.definitions;
        self
    }
}

/// With fewer documents or objects than this, sharing them between threads costs more than it saves.
pub(crate) const BATCH: usize = 64;

impl Reader<'_> {
    pub(crate) fn read(self, text: &str) -> Manifest {
        let documents = yaml::split(text);
        let read = |batch: &[Document]| {
            let mut manifest = Manifest::default();
            batch.iter().for_each(|document| self.read_document(document, &mut manifest));
            manifest
        };
        if documents.len() <= BATCH {
            return read(&documents);
        }
        let parts: Vec<_> = documents.par_chunks(BATCH).map(read).collect();
        let objects = Vec::with_capacity(parts.iter().map(|part| part.objects.len()).sum());
        parts.into_iter().fold(Manifest { objects, ..Manifest::default() }, Manifest::join)
    }

    /// Whether a document is valid, and reading it would give nothing. Most are.
    fn is_of_no_interest(self, document: &Document, has_kind: bool) -> bool {
        let mentions = mentions_lists(document.text);
        let is_wanted = |key: &str, value: &str| match key {
            "kind" => kinds::may_count(self.kinds, value, mentions),
            _ if key == "op" || key.starts_with("patches") => mentions,
            // The usual default in a values file.
            _ if value.starts_with("[]") && !has_kind && is_list_name(key) => false,
            _ => sweep::is_of_interest(key) || mentions && mentions_lists(key),
        };
        let could_be_any = self.kinds.iter().any(|row| row.kinds.is_empty() && !row.ignore);
        !could_be_any && (yaml::is_valid_and_unwanted(document.text, is_wanted) || document.is_json_schema())
    }

    fn read_document(self, document: &Document, manifest: &mut Manifest) {
        let kind = document.peek_kind();
        if kind == Some("CustomResourceDefinition") {
            manifest.definitions += 1;
            return;
        }
        if self.is_of_no_interest(document, kind.is_some()) {
            manifest.documents += 1;
            return;
        }
        let parsed = yaml::parse(document);
        if let Some(objects) = parsed.is_err().then(|| document.json_objects()).flatten() {
            return objects.iter().for_each(|object| self.read_document(object, manifest));
        }
        manifest.documents += 1;
        let template = document.helm_source().map(Arc::from);
        let mut scope = object::Scope::new(self, manifest, template);
        scope.read_parsed(document, &parsed, |scope, root| scope.read_root(root));
    }
}

/// Whether a text that could not be parsed looks like a Kubernetes object, or mentions tolerations or taints.
pub(crate) fn is_relevant(text: &str) -> bool {
    text.contains("apiVersion") && text.contains("kind") || mentions_lists(text)
}

/// Whether a text has the word toleration or taint, but for a maintainer or a constraint.
fn mentions_lists(text: &str) -> bool {
    static FINDERS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["oleration", "aint"].map(Finder::new));
    let is_taint = |at: usize| {
        text[..at].ends_with('T')
            || text[..at].strip_suffix('t').is_some_and(|before| !before.ends_with(char::is_lowercase))
    };
    FINDERS[0].find(text.as_bytes()).is_some() || FINDERS[1].find_iter(text.as_bytes()).any(is_taint)
}

impl Unread {
    fn new(document: &Document, error: &yaml::Error, source: Option<Arc<str>>) -> Self {
        // What Helm has rendered is final: nothing will fill it in.
        let could_be_template = source.is_none() && matches!(error.cause, Cause::Syntax(_));
        let action = could_be_template.then(|| template::blame(document, error)).flatten();
        Self {
            span: action.unwrap_or(error.span),
            cause: action.is_none().then(|| error.cause.clone()),
            is_relevant: is_relevant(document.text),
            template: source,
        }
    }
}
