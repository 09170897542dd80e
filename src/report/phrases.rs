//! What several formats say in the same way.

use super::{inline, multiline};
use crate::clusters::WorkloadRef;
use crate::kube::Resource;
use crate::rules::Finding;
use crate::source::{self, Source};

/// The message with the template that it came from, for formats that have no field for that.
pub(super) fn full_message(finding: &Finding) -> String {
    match finding.template.as_deref().filter(|template| !finding.place.source.file().name().ends_with(template)) {
        Some(template) => format!("{} (template {template})", finding.statement()),
        None => finding.statement(),
    }
}

/// The message, then the help.
pub(super) fn message_and_help(finding: &Finding) -> String {
    let help = finding.help.as_ref().map(|help| format!("\nhelp: {}", multiline(help)));
    inline(&full_message(finding)) + &help.unwrap_or_default()
}

/// The path from the working folder, which is how a CI system finds the file in its checkout.
pub(super) fn repository_path(source: &Source) -> String {
    source::slashed(&source::from_here(source.path()))
}

/// `Kind/name`, after its namespace if it names one, and before its component if it is one.
pub(super) fn workload_name(workload_ref: WorkloadRef) -> String {
    name_of(&workload_ref.identity(), workload_ref.component())
}

pub(super) fn name_of(resource: &Resource, component: Option<&str>) -> String {
    let namespace = resource.namespace.as_ref().map(|namespace| format!("{namespace}/")).unwrap_or_default();
    let component = component.map(|path| format!(" ({path})")).unwrap_or_default();
    inline(&format!("{namespace}{resource}{component}"))
}
