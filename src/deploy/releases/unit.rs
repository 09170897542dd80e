//! An object on its way through Kustomize, with all that it says.

use std::collections::{BTreeSet, HashMap};

use crate::config::kinds::Deploys;
use crate::extract::Object;
use crate::kube::Str;
use crate::source::Location;
use crate::syntax::yaml::Yaml;

#[derive(Clone, Debug)]
pub(super) struct Unit {
    pub body: Yaml,
    pub role: UnitRole,
    /// The object that it started as.
    pub written: Location,
    /// The names and namespaces that it has had before. A patch may use any.
    pub former: Vec<[Str; 2]>,
    /// Set if something that is not followed here may have changed where its pods run.
    pub doubt: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum UnitRole {
    Deploys(Deploys),
    /// It makes pods.
    Workload,
    /// A ConfigMap or a Secret.
    Data,
}

impl Unit {
    pub(super) fn new(body: Yaml, role: UnitRole, written: Location) -> Self {
        Self { body, role, written, former: Vec::new(), doubt: None }
    }

    pub(super) fn declared(object: &Object) -> Option<Self> {
        let (how, body) = object.deploys.as_deref()?;
        Some(Self::new(body.clone(), UnitRole::Deploys(*how), object.source.at(object.span)))
    }

    pub(super) fn text(&self, path: &str) -> &str {
        self.body.text_at(path).unwrap_or_default()
    }

    pub(super) fn name_and_namespace(&self) -> [Str; 2] {
        ["metadata.name", "metadata.namespace"].map(|path| self.text(path).into())
    }

    /// Its present name and namespace, then the former ones.
    pub(super) fn identities(&self) -> impl Iterator<Item = [Str; 2]> {
        [self.name_and_namespace()].into_iter().chain(self.former.iter().cloned())
    }

    /// What a ConfigMap or a Secret holds under `key`. What is in base64 is not read.
    pub(super) fn datum(&self, key: &str) -> Option<Yaml> {
        let is_encoded = self.text("kind") == "Secret";
        let data = self.body.get("data").and_then(|data| data.get(key));
        let plain = self.body.get("stringData").and_then(|data| data.get(key)).cloned();
        plain.or_else(|| {
            data.map(|data| if is_encoded { Yaml::unknown().placed(data.place.as_ref()) } else { data.clone() })
        })
    }
}

/// ConfigMaps and Secrets by their kind and each name that they have had. Each comes with a `T`.
pub(super) struct DataIndex<T>(HashMap<(Str, Str), Vec<(Unit, T)>>);

impl<T: Copy> DataIndex<T> {
    pub(super) fn new() -> Self {
        Self(HashMap::new())
    }

    /// Takes those of `units` that are ConfigMaps or Secrets.
    pub(super) fn add(&mut self, units: &[Unit], with: T) {
        for unit in units.iter().filter(|unit| unit.role == UnitRole::Data) {
            for name in BTreeSet::from_iter(unit.identities().map(|[name, _]| name)) {
                self.0.entry((unit.text("kind").into(), name)).or_default().push((unit.clone(), with));
            }
        }
    }

    /// The one that a `reference` with `kind` and `name` means, from `namespace`. Of equals, it is one that `is_near`.
    pub(super) fn find(&self, reference: &Yaml, namespace: &str, is_near: impl Fn(T) -> bool) -> Option<(&Unit, T)> {
        let (kind, name) = (reference.text_at("kind")?, reference.text_at("name")?);
        let named = self.0.get(&(kind.into(), name.into()))?.iter().map(|(unit, with)| (unit, *with));
        let visible = named
            .filter(|(unit, _)| namespace.is_empty() || [namespace, ""].contains(&unit.text("metadata.namespace")));
        visible.min_by_key(|(unit, with)| {
            (unit.text("metadata.name") != name, unit.text("metadata.namespace") != namespace, !is_near(*with))
        })
    }
}
