//! The clusters that the user gives.

use std::sync::Arc;

use foldhash::HashMap;

use super::Clusters;
use crate::extract::Declared;
use crate::kube::Str;
use crate::kube::admission::Registry;

/// What `--cluster`, `cluster:` or the `nodes` of an entry of `clusters:` declare.
#[derive(Debug, Default)]
pub(crate) struct Given {
    pub declared: Vec<Declared>,
    pub clusters: Clusters,
    pub registry: Arc<Registry>,
}

impl Given {
    pub(crate) fn new(declared: Vec<Declared>) -> Self {
        let registry = registered(&Arc::default(), declared.iter());
        Self { clusters: Clusters::given(declared.clone(), true), declared, registry }
    }
}

/// All that the user says of the clusters of some files.
#[derive(Clone, Debug, Default)]
pub(crate) struct Givens {
    pub general: Arc<Given>,
    /// For each entry of `clusters:` that has `nodes`, by its name.
    pub listed: HashMap<Str, Arc<Given>>,
}

/// `registry` with the RuntimeClasses and Namespaces among `declared`.
pub(super) fn registered<'d>(registry: &Arc<Registry>, declared: impl Iterator<Item = &'d Declared>) -> Arc<Registry> {
    let mut registry = registry.clone();
    for one in declared {
        match one {
            Declared::RuntimeClass(name, class) => {
                Arc::make_mut(&mut registry).runtime_classes.insert(name.clone(), class.clone());
            }
            Declared::Namespace(name, namespace) => {
                Arc::make_mut(&mut registry).namespaces.insert(name.clone(), namespace.clone());
            }
            Declared::Node(_) | Declared::Cluster(_) => {}
        }
    }
    registry
}
