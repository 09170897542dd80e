//! A patch with tolerations that Kustomize applies to nothing.

use super::Finding;
use super::wording::quote;
use crate::build::UnappliedPatch;
use crate::config::Rule;
use crate::source::Location;

pub(super) fn check(UnappliedPatch { place, field, target, fails_the_build }: &UnappliedPatch) -> Finding {
    let harm = if *fails_the_build { "Kustomize refuses the overlay" } else { "these tolerations reach no pod" };
    let message = format!("no object matches the target {{{target}}}, so {harm}");
    Finding { field: field.clone(), ..Finding::new(Rule::UnappliedPatch, place.clone(), message) }
        .label("never applied")
        .help("correct the target, or remove the patch")
}

pub(super) fn check_path(path: &Location, object: &str) -> Finding {
    let message = format!(
        "{object} has nothing at {}, so Kustomize refuses the overlay",
        quote(path.text().trim_matches(['"', '\'']))
    );
    Finding::new(Rule::UnappliedPatch, path.clone(), message)
        .label("leads nowhere")
        .help("to start a list, add the whole list, without the final `/-`")
}
