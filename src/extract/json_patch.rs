//! The operations of a JSON 6902 patch that write tolerations.

use super::{Datum, Dialect, Entry, Field, List, Role, Slot, Trust, Write};
use crate::config::Settings;
use crate::config::kinds::Form;
use crate::syntax::spelling::Spelling;
use crate::syntax::yaml::Node;

pub(super) fn is_json_patch(root: Node) -> bool {
    root.items().any(|item| item.get("op").and(item.get("path")).is_some())
}

/// What one operation does to a list of tolerations; `None` if it touches none.
pub(super) fn read_operation(operation: Node, settings: &Settings) -> Option<List> {
    let (op, pointer) = (operation.text_at("op")?, operation.get("path")?);
    let steps: Vec<_> = pointer.text().split('/').skip(1).collect();
    let at = steps.iter().rposition(|step| *step == "tolerations")?;
    let path = steps[..=at].join(".");
    let trust = if path.ends_with("template.spec.tolerations") { Trust::Exact } else { Trust::Lenient };
    let dialect = Dialect::new(Role::Tolerations, trust, settings);
    let read = |node, form, write| List {
        write,
        ..List::of(node, pointer.span(), path.clone(), Dialect { form, ..dialect }, &[])
    };
    let edit = |entries| List { has_right_type: true, entries, ..read(pointer, Form::List, Write::Edits) };
    let value = operation.pair("value").map(|pair| pair.value);
    Some(match (op, value, &steps[at + 1..]) {
        ("test", ..) => return None,
        ("add", Some(value), []) => read(value, Form::List, Write::Sets),
        ("replace", Some(value), []) => read(value, Form::List, Write::Replaces),
        ("add", Some(value), [_]) => read(value, Form::One, Write::Adds),
        ("replace", Some(value), [_]) => read(value, Form::One, Write::Edits),
        ("add" | "replace", Some(value), [_, name]) => {
            let mut field = Field::implied(name, Slot::Extra, Datum::of(value));
            field.slot = Spelling::of(name, dialect.role.fields());
            field.name.span = pointer.span();
            edit(vec![Entry::new(0, Datum::of(operation), vec![field], &dialect, false)])
        }
        _ => edit(Vec::new()),
    })
}
