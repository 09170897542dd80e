//! A list of tolerations that met no pool, or of taints that met no workload. It is off by default.

use std::sync::Arc;

use super::Finding;
use crate::config::Rule;
use crate::extract::Object;
use crate::source::Location;

#[derive(Clone, Debug)]
pub(crate) struct UnjudgedList {
    /// Its first entry, or the start of a file that is not understood.
    pub place: Location,
    pub object: Option<Arc<Object>>,
    /// The path of the list.
    pub field: Option<String>,
    pub reason: &'static str,
    pub remedy: &'static str,
}

pub(crate) fn check(UnjudgedList { place, object, field, reason, remedy }: &UnjudgedList) -> Finding {
    let what = field.as_ref().map_or("this file".into(), |path| format!("`{path}`"));
    let finding = Finding::new(Rule::Unjudged, place.clone(), format!("{what} was not judged: {reason}"));
    Finding { object: object.clone(), field: field.clone(), ..finding }.label("not judged").help(*remedy)
}
