//! A map for tolerations in Helm values. It cannot know that the chart does not want one, so it is advice.

use super::{Finding, Subject};
use crate::config::Rule;
use crate::extract::Trust;
use crate::syntax::yaml::Type;
use crate::syntax::yaml::edit::Edit;

pub(super) fn check(it: &Subject, out: &mut Vec<Finding>) {
    for list in &it.object.lists {
        let in_values = it.object.resource.is_none() || list.path.contains(".values");
        if in_values && list.dialect.trust == Trust::Lenient && !list.has_right_type && list.whole.ty == Type::Map {
            let is_empty = &it.cx.text[list.whole.span.range()] == "{}";
            let edit = list.site.filter(|_| is_empty).map(|site| Edit::replace(site.value, "[]"));
            out.push(
                it.on_list(Rule::ValuesShape, list, list.key, "gives a map for tolerations, but a pod takes a list")
                    .label("a map")
                    .help(if is_empty { "write `[]`" } else { "start each entry with `- `" })
                    .fix(false, "Write []", edit),
            );
        }
    }
}
