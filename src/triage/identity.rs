//! How a finding is known again after its lines have moved or its wording has changed.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::rules::Finding;

/// What a finding is recognised by within its file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Identity {
    rule: String,
    /// `Kind/namespace/name`.
    #[serde(skip_serializing_if = "String::is_empty")]
    object: String,
    /// Without positions in lists.
    #[serde(skip_serializing_if = "String::is_empty")]
    field: String,
    #[serde(rename = "subject", skip_serializing_if = "String::is_empty")]
    culprit: String,
}

impl Identity {
    pub(crate) fn of(finding: &Finding) -> Self {
        let resource = finding.object.as_ref().and_then(|object| object.resource.as_ref());
        let object = resource.map(|resource| {
            let (namespace, name) = (resource.namespace.as_deref(), resource.name.as_deref());
            [resource.kind.as_str(), namespace.unwrap_or_default(), name.unwrap_or_default()].join("/")
        });
        let parts = finding.field.as_deref().unwrap_or_default().split('[');
        Self {
            rule: finding.rule.name().into(),
            object: object.unwrap_or_default(),
            field: parts.map(|part| part.split_once(']').map_or(part, |(_, rest)| rest)).collect(),
            culprit: finding.culprit.to_string(),
        }
    }

    /// Among the findings of one object, whatever that is called.
    pub(crate) fn within_object(finding: &Finding) -> Self {
        Self::of(finding).without_object()
    }

    pub(super) fn without_object(self) -> Self {
        Self { object: String::new(), ..self }
    }

    /// Without the way to its list.
    pub(super) fn within_list(self) -> Self {
        let end = ["olerations", "aints"].iter().find_map(|name| self.field.rfind(name));
        Self { field: self.field[end.unwrap_or(0)..].to_owned(), ..self }
    }

    pub(crate) fn parts(&self) -> [&str; 4] {
        [&self.rule, &self.object, &self.field, &self.culprit]
    }
}

/// So many findings of each identity.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally(HashMap<Identity, usize>);

impl Tally {
    pub(crate) fn add(&mut self, identity: Identity, count: usize) {
        let total = self.0.entry(identity).or_default();
        *total = total.saturating_add(count);
    }

    pub(super) fn map(self, change: impl Fn(Identity) -> Identity) -> Self {
        let mut changed = Self::default();
        self.0.into_iter().for_each(|(identity, count)| changed.add(change(identity), count));
        changed
    }

    /// Uses one up, and says whether there was one left.
    pub(crate) fn take(&mut self, identity: &Identity) -> bool {
        match self.0.get_mut(identity) {
            Some(left) if *left > 0 => {
                *left -= 1;
                true
            }
            _ => false,
        }
    }
}
