//! A taint that the platform refuses on that pool. Real nodes are left alone, since they exist.

use super::Finding;
use super::subject::Subject;
use crate::config::Rule;
use crate::extract::Declared;
use crate::kube::{Taint, restrictions};

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    for pool in subject
        .object
        .declares
        .iter()
        .filter_map(Declared::node)
        .filter(|pool| pool.node.launch.is_some() && !pool.is_autoprovisioned)
    {
        let Some(platform) = pool.home.platform else { continue };
        for (list, entry) in subject.object.entries() {
            let place = subject.object.source.at(entry.head()).origin();
            let is_its = |taint: &Taint| pool.taint_places.iter().any(|(own, there)| own == taint && *there == place);
            let Some(taint) = entry.draft.taint().filter(is_its) else { continue };
            if let Some((refusal, help)) = restrictions::refusal(platform, &pool.node, &taint) {
                let finding = subject.on_entry(
                    Rule::RefusedTaint,
                    (list, entry),
                    &format!("has the taint {taint}, which {refusal}"),
                );
                out.push(finding.label("refused").help(help));
            }
        }
    }
}
