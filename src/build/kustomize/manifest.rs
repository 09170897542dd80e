//! An object on its way through Kustomize, with all that it says.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::build::helm::merge;
use crate::build::issue::Issue;
use crate::config::kinds::Deploys;
use crate::extract::Object;
use crate::kube::Str;
use crate::source::{Location, Source, Span};
use crate::syntax::yaml::{self, Yaml};

#[derive(Clone, Debug)]
pub(crate) struct Manifest {
    pub body: Yaml,
    pub role: ManifestRole,
    /// The object that it started as.
    pub written: Location,
    /// The names and namespaces that it has had before. A patch may use any.
    pub former: Vec<[Str; 2]>,
    /// Set if something that is not followed here may have changed where its pods run.
    pub doubt: Option<String>,
    /// The patches and kustomizations that have had a say in it.
    pub layers: Vec<Source>,
    /// It started as nothing, and a patch for a base that is elsewhere has made it.
    pub has_unknown_base: bool,
    /// Set while nothing but its metadata has changed, and `body` holds only that.
    pub unchanged: Option<Unchanged>,
}

/// Most objects get no patch, and need not be parsed and extracted again.
#[derive(Clone, Debug)]
pub(crate) struct Unchanged {
    pub object: Arc<Object>,
    /// The bodies of all the objects of its file, by their spans, once one is needed.
    pub bodies: Arc<OnceLock<HashMap<Span, Yaml>>>,
}

/// What a kustomization comes to.
#[derive(Clone, Default)]
pub(crate) struct Accumulated {
    pub manifests: Vec<Manifest>,
    /// The files and folders that it lists, at any depth, and its own folder.
    pub listed: Vec<PathBuf>,
    /// It may have objects that are not known: from a base that is remote or absent, or from a generator.
    pub has_gap: bool,
    /// The patches, and the objects that they have deleted.
    pub consumed: Vec<Location>,
    pub issues: Vec<Issue>,
    /// The patches that have selected something, or may have.
    pub applied: Vec<Location>,
    /// The real Kustomize has built it.
    pub is_rendered: bool,
}

impl Accumulated {
    pub(crate) fn append(&mut self, base: &Self) {
        self.manifests.extend_from_slice(&base.manifests);
        self.listed.extend_from_slice(&base.listed);
        self.has_gap |= base.has_gap;
        self.consumed.extend_from_slice(&base.consumed);
        self.issues.extend_from_slice(&base.issues);
        self.applied.extend_from_slice(&base.applied);
    }

    pub(crate) fn doubt_all(&mut self, why: &str) {
        self.manifests.iter_mut().for_each(|manifest| manifest.doubt = Some(why.into()));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ManifestRole {
    Deploys(Deploys),
    /// It makes pods or nodes, or has tolerations or taints for another reason.
    Workload,
    /// A ConfigMap or a Secret.
    Data,
}

impl Manifest {
    pub(crate) fn new(body: Yaml, role: ManifestRole, written: Location) -> Self {
        Self {
            body,
            role,
            written,
            former: Vec::new(),
            doubt: None,
            layers: Vec::new(),
            has_unknown_base: false,
            unchanged: None,
        }
    }

    /// Makes `body` all of the object, so that it can be changed.
    pub(crate) fn load(&mut self) {
        let Some(Unchanged { object, bodies }) = self.unchanged.take() else { return };
        match bodies.get_or_init(|| bodies_in(&object.source)).get(&object.span) {
            Some(whole) => {
                let metadata =
                    std::mem::replace(&mut self.body, whole.clone()).get("metadata").cloned().unwrap_or_default();
                // Where it is the same, the text keeps its place.
                let is_new = |name: &str, value: &Yaml| {
                    whole
                        .at("metadata")
                        .and_then(|old| old.get(name))
                        .is_none_or(|old| value.children().next().is_some() || old.text() != value.text())
                };
                let changes =
                    metadata.members().iter().filter(|member| is_new(&member.name, &member.value)).cloned().collect();
                merge(self.body.at_mut("metadata"), &changes);
            }
            None => self.doubt = Some("it is a template, which a patch cannot be applied to".into()),
        }
    }

    /// Whether `word` stands anywhere in it.
    pub(crate) fn mentions(&self, word: &str) -> bool {
        match &self.unchanged {
            Some(_) => self.written.text().contains(word),
            None => self.body.any(&|value| value.text().contains(word)),
        }
    }

    pub(crate) fn declared(object: &Object) -> Option<Self> {
        let (how, body) = object.deploys.as_deref()?;
        Some(Self::new(body.clone(), ManifestRole::Deploys(*how), object.place()))
    }

    pub(crate) fn text(&self, path: &str) -> &str {
        self.body.text_at(path).unwrap_or_default()
    }

    pub(crate) fn name_and_namespace(&self) -> [Str; 2] {
        ["metadata.name", "metadata.namespace"].map(|path| self.text(path).into())
    }

    /// Its present name and namespace, then the former ones.
    pub(crate) fn identities(&self) -> impl Iterator<Item = [Str; 2]> {
        [self.name_and_namespace()].into_iter().chain(self.former.iter().cloned())
    }

    /// What a ConfigMap or a Secret holds under `key`. What is in base64 is not read.
    pub(crate) fn datum(&self, key: &str) -> Option<Yaml> {
        let is_encoded = self.text("kind") == "Secret";
        let data = self.body.get("data").and_then(|data| data.get(key));
        let plain = self.body.get("stringData").and_then(|data| data.get(key)).cloned();
        plain.or_else(|| {
            data.map(
                |data| {
                    if is_encoded { Yaml::unknown("it is encoded").placed(data.place.as_ref()) } else { data.clone() }
                },
            )
        })
    }
}

/// Each document of a file, and each item of a `List`, by its span.
fn bodies_in(source: &Source) -> HashMap<Span, Yaml> {
    let documents =
        yaml::split(source.text()).into_iter().filter(|document| !document.is_only("CustomResourceDefinition"));
    let roots = documents.filter_map(|document| Yaml::of_document(&document, source));
    let all = roots.flat_map(|root| root.items_at("items").to_vec().into_iter().chain([root]));
    all.filter_map(|body| Some((body.place.as_ref()?.span, body))).collect()
}

/// ConfigMaps and Secrets by their kind and each name that they have had. Each comes with the number of its build.
#[derive(Default)]
pub(crate) struct DataIndex(HashMap<(Str, Str), Vec<(Manifest, usize)>>);

impl DataIndex {
    pub(crate) fn of(manifests: &[Manifest]) -> Self {
        let mut index = Self::default();
        index.add(manifests, 0);
        index
    }

    /// Takes those of `manifests` that are ConfigMaps or Secrets.
    pub(crate) fn add(&mut self, manifests: &[Manifest], with: usize) {
        for manifest in manifests.iter().filter(|manifest| manifest.role == ManifestRole::Data) {
            for name in BTreeSet::from_iter(manifest.identities().map(|[name, _]| name)) {
                self.0.entry((manifest.text("kind").into(), name)).or_default().push((manifest.clone(), with));
            }
        }
    }

    /// The one that a `reference` with `kind` and `name` means, from `namespace`. Of equals, it is that of the build `near`.
    pub(crate) fn find(&self, reference: &Yaml, namespace: &str, near: usize) -> Option<(&Manifest, usize)> {
        let (kind, name) = (reference.text_at("kind")?, reference.text_at("name")?);
        let named = self.0.get(&(kind.into(), name.into()))?.iter().map(|(manifest, with)| (manifest, *with));
        let visible = named.filter(|(manifest, _)| {
            namespace.is_empty() || [namespace, ""].contains(&manifest.text("metadata.namespace"))
        });
        visible.min_by_key(|(manifest, with)| {
            (manifest.text("metadata.name") != name, manifest.text("metadata.namespace") != namespace, *with != near)
        })
    }
}
