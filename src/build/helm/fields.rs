//! The fields that a chart gives its tolerations and taints besides those of Kubernetes.

use std::cell::LazyCell;
use std::path::Path;

use crate::extract::{Facts, Trust};
use crate::source::{Files, Location, Source};
use crate::syntax::spelling::Spelling;

/// The names of the fields in `values` that Kubernetes does not have, and that a template of their `chart` reads as
/// they are written, as in `key: {{ .Key }}`.
pub(crate) fn fields_read_by_chart<'c>(
    values: &Facts,
    chart: impl FnOnce() -> Option<&'c Path>,
    files: &Files,
) -> Vec<Location> {
    let templates = LazyCell::new(|| -> Vec<Source> {
        let paths = chart().map(|chart| files.descendants(&chart.join("templates"), usize::MAX, |_| true));
        paths.iter().flatten().filter_map(|(path, _)| files.open(path).ok()).collect()
    });
    let mut read = Vec::new();
    for object in &values.objects {
        let entries = object.entries().filter(|(list, _)| list.dialect.trust != Trust::Exact);
        let strange =
            entries.flat_map(|(_, entry)| &entry.fields).filter(|field| !matches!(field.slot, Spelling::Exact(_)));
        let used = strange.filter(|field| templates.iter().any(|template| reads(template.text(), &field.name.text)));
        read.extend(used.map(|field| object.source.at(field.name.span).origin()));
    }
    read
}

/// Whether a template has `.name` or `$entry.name`. `.Release.Name` is no such use of `Name`.
fn reads(template: &str, name: &str) -> bool {
    let words = template.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '.' | '$' | '_'));
    let mut holders = words.filter_map(|word| word.strip_suffix(name)?.strip_suffix('.'));
    holders.any(|holder| holder.is_empty() || holder.starts_with('$') && !holder.contains('.'))
}
