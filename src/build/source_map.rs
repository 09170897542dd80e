//! The way from the output of a build back to the line to edit.

use std::sync::Arc;

use super::helm::{Chart, Locus};
use super::terraform::ModuleCode;
use crate::config::Blame;
use crate::source::Location;

/// A text that taintlint prints knows the [origin](Location::origin) of each piece by itself. This holds what else it
/// takes.
#[derive(Clone, Default)]
pub(crate) struct SourceMap {
    /// Set if Helm has rendered the build. Its output has to be traced.
    pub chart: Option<Arc<Chart>>,
    /// The charts whose output declares the build, as in an app of apps.
    pub outer_charts: Vec<Arc<Chart>>,
    /// Set if Terraform declares the build.
    pub terraform: Option<ModuleCode>,
}

impl SourceMap {
    /// Where something in a printed text, or in the output of an outer chart, was written.
    pub(crate) fn origin(&self, place: &Location) -> Location {
        let place = place.origin();
        let place = self.terraform.as_ref().and_then(|code| code.editable(&place)).cloned().unwrap_or(place);
        let Some(chart) = self.outer_charts.iter().find(|chart| chart.output.source == place.source) else {
            return place;
        };
        let object = chart.output.object_at(place.span).map(|object| &**object);
        let template = object.and_then(|object| object.template.as_deref());
        self.origin(&chart.trace_copy(&Locus::new(&place, Blame::default(), object, Some("."), template)))
    }
}
