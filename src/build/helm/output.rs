//! Reads what Helm printed.

use std::path::Path;
use std::sync::Arc;

use crate::config::Settings;
use crate::extract::{self, Facts};
use crate::source::{Arrival, File, Source, shown};

/// `origin` is the `Chart.yaml`, and `namespace` is where the workloads go that name none.
pub(crate) fn read(text: String, origin: &Path, namespace: Option<&str>, settings: &Arc<Settings>) -> Arc<Facts> {
    let mut facts = extract::read(&Source::new(File::new(shown(origin), Arrival::Rendered), text), settings);
    put_in_namespace(&mut facts, namespace);
    Arc::new(facts)
}

pub(super) fn put_in_namespace(facts: &mut Facts, namespace: Option<&str>) {
    let Some(namespace) = namespace else { return };
    for object in facts.objects.iter_mut().filter_map(Arc::get_mut) {
        for workload in &mut object.workloads {
            workload.spec.namespace.get_or_insert_with(|| namespace.into());
            if let Some(resource) = &mut object.resource {
                resource.namespace.get_or_insert_with(|| namespace.into());
            }
        }
    }
}
