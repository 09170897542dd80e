//! A field that a toleration or a taint does not have, or a near miss of the name of their list.

use super::wording::{choices, safety};
use super::{Finding, Subject, quote};
use crate::config::{Rule, Severity};
use crate::extract::{StrayKind, Trust};
use crate::syntax::spelling::Spelling;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for (list, entry) in subject.object.entries() {
        let is_unknown = |slot| !matches!(slot, Spelling::Exact(_));
        for field in entry.fields.iter().filter(|field| is_unknown(field.slot) && !field.name.is_placeholder()) {
            let role = list.dialect.role;
            let fault = format!("has a {} with the unknown field {}", role.noun(), quote(&field.name.text));
            let finding = subject.on_field(Rule::UnknownField, (list, entry), field, &fault).label("unknown field");
            let finding = finding.at(field.name.span);
            let can_rename = field.counts && list.repeats.is_empty();
            let finding = match field.slot.correction() {
                Some((name, is_certain)) => finding.rename(&field.name, name, can_rename.then_some(safety(is_certain))),
                None if role.fields().iter().any(|(name, _)| *name == field.name.text) => {
                    finding.help("remove it: this kind does not have it")
                }
                None => finding.help(format!("use {}", choices(role.fields()))),
            };
            out.push(finding.at_most(if list.dialect.trust == Trust::Exact {
                Severity::Error
            } else {
                Severity::Warning
            }));
        }
    }
    for stray in &subject.object.strays {
        let finding = || {
            let fault = format!("has the unknown field {}", quote(&stray.name.text));
            subject.finding(Rule::UnknownField, stray.name.span, stray.path.clone(), &fault).label("unknown field")
        };
        out.push(match stray.kind {
            StrayKind::Misnamed(name, is_certain) => {
                finding().rename(&stray.name, name, stray.is_renamable.then_some(safety(is_certain)))
            }
            StrayKind::Swapped(name) => {
                finding().help(format!("nodes have taints and pods tolerations: this kind takes {name}"))
            }
            StrayKind::Outdented => finding().help("it stands beside the list: indent it into an entry"),
            StrayKind::Misplaced(_) | StrayKind::Astray(_) | StrayKind::Misspelt => continue,
        });
    }
}
