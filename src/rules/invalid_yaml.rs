//! A document that cannot be read. It is an error only if it matters: a repository holds many files that are none of
//! our business.

use super::Finding;
use crate::build::helm::Breakage;
use crate::config::Rule;
use crate::extract::{Facts, Obstacle};
use crate::source::Location;
use crate::syntax::yaml::Cause;

pub(super) fn check(facts: &Facts, is_named: bool, out: &mut Vec<Finding>) {
    for unread in facts.relevant_unread(is_named) {
        let label = match unread.obstacle {
            // That is `unresolved-placeholder`.
            Obstacle::Template => continue,
            Obstacle::Yaml(Cause::Syntax(_)) | Obstacle::Hcl(_) => "reading stopped here",
            Obstacle::Yaml(_) => "past the limit",
            Obstacle::File(_) => "",
        };
        let finding =
            unreadable(facts.source.at(unread.span), facts.language(), &unread.obstacle.to_string()).label(label);
        out.push(Finding { template: unread.template.clone(), ..finding });
    }
}

/// A template whose output Helm could not parse.
pub(crate) fn check_template(breakage: Breakage) -> Finding {
    let finding = unreadable(breakage.place, "YAML", &breakage.cause)
        .label("renders broken YAML")
        .help("write the list with `toYaml . | nindent N`; `helm template --debug` shows the output");
    Finding { template: Some(breakage.template), ..finding }
}

/// A manifest or a layer of values that Terraform has put together.
pub(crate) fn check_string(place: Location, cause: &str) -> Finding {
    unreadable(place, "YAML", cause).label("reading stopped here")
}

fn unreadable(place: Location, language: &str, cause: &str) -> Finding {
    Finding::new(Rule::InvalidYaml, place, format!("not valid {language}, so not checked: {cause}"))
}
