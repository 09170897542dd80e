//! What is asked of one label of a node.

use std::collections::BTreeMap;

use super::Str;

pub(crate) type Labels = BTreeMap<Str, Str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
    /// Only a Karpenter pool has this and the next.
    Gte,
    Lte,
}

impl Relation {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "In" => Self::In,
            "NotIn" => Self::NotIn,
            "Exists" => Self::Exists,
            "DoesNotExist" => Self::DoesNotExist,
            "Gt" => Self::Gt,
            "Lt" => Self::Lt,
            _ => return None,
        })
    }

    pub(crate) fn named_in_pool(name: &str) -> Option<Self> {
        match name {
            "Gte" => Some(Self::Gte),
            "Lte" => Some(Self::Lte),
            _ => Self::named(name),
        }
    }
}

/// A `NodeSelectorRequirement`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Requirement {
    pub key: Str,
    pub relation: Relation,
    pub values: Vec<Str>,
}

impl Requirement {
    pub(crate) fn equal(key: &str, value: &str) -> Self {
        Self { key: key.into(), relation: Relation::In, values: vec![value.into()] }
    }

    /// Whether a label with this value, or its absence, passes.
    pub(crate) fn allows(&self, value: Option<&str>) -> bool {
        let listed = || value.is_some_and(|value| self.values.iter().any(|listed| listed == value));
        let numbers = || Some((value?.parse::<i64>().ok()?, self.values.first()?.parse::<i64>().ok()?));
        match self.relation {
            Relation::In => listed(),
            Relation::NotIn => !listed(),
            Relation::Exists => value.is_some(),
            Relation::DoesNotExist => value.is_none(),
            Relation::Gt => numbers().is_some_and(|(label, bound)| label > bound),
            Relation::Lt => numbers().is_some_and(|(label, bound)| label < bound),
            Relation::Gte => numbers().is_some_and(|(label, bound)| label >= bound),
            Relation::Lte => numbers().is_some_and(|(label, bound)| label <= bound),
        }
    }

    /// Whether only a node that has the label passes.
    pub(crate) fn needs_label(&self) -> bool {
        !self.allows(None)
    }
}
