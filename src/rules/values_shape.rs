//! A map for tolerations in Helm values. It cannot know that the chart does not want one, so it is advice.

use super::{Finding, Fix, Subject};
use crate::config::Rule;
use crate::extract::Trust;
use crate::syntax::yaml::Type;
use crate::syntax::yaml::edit::Change;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for list in &subject.object.lists {
        let in_values = subject.object.resource.is_none() || list.path.contains(".values");
        if in_values && list.dialect.trust == Trust::Lenient && !list.has_right_type && list.whole.ty == Type::Map {
            let is_empty = list.is_empty_map();
            let change = if is_empty { list.site.map(|site| Change::replace(site.value, "[]")) } else { None };
            out.push(
                subject
                    .on_list(Rule::ValuesShape, list, "gives a map for tolerations, but a pod takes a list")
                    .label("a map")
                    .help(if is_empty { "write `[]`" } else { "start each entry with `- `" })
                    .fix(Fix::unsafe_edit("Write []", change)),
            );
        }
    }
}
