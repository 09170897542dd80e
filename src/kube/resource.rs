//! The identity of an object in a cluster.

use std::fmt;

use super::Str;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub(crate) struct Resource {
    #[serde(skip)]
    pub group: Str,
    pub kind: Str,
    pub name: Option<Str>,
    pub namespace: Option<Str>,
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.kind)?;
        self.name.as_ref().map_or(Ok(()), |name| write!(f, "/{name}"))
    }
}

impl Resource {
    /// Where it goes if nobody says otherwise.
    pub(crate) fn namespace_or_default(&self) -> &str {
        self.namespace.as_deref().unwrap_or("default")
    }
}
