//! A key written twice. kubectl keeps the last and says nothing.

use super::{Finding, Subject, quote};
use crate::config::Rule;
use crate::extract::Repeat;
use crate::syntax::yaml::template;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    // The actions of a template may stand in comments, to keep it YAML.
    let is_in_one_branch = |repeat: &&Repeat| {
        let between = subject.object.source.text().get(repeat.lost.end as usize..repeat.kept.start as usize);
        !between.is_some_and(template::has_else)
    };
    if let Some(repeat) = subject.object.swallowed.iter().map(|repeat| &**repeat).find(is_in_one_branch) {
        let fault = "follows another object with no `---` between them, so the first is lost";
        out.push(
            subject
                .finding(Rule::RepeatedKey, repeat.kept, repeat.path.clone(), fault)
                .label("this one wins")
                .related(Some(repeat.lost), "this one is lost")
                .help("put a line of three dashes, with no indentation, before the second object"),
        );
    }
    for list in &subject.object.lists {
        for repeat in list.repeats.iter().filter(is_in_one_branch) {
            let fault = format!("has the key {} twice, so the first is lost", quote(&repeat.name));
            out.push(
                subject
                    .on_list(Rule::RepeatedKey, list, &fault)
                    .at(repeat.kept)
                    .field(&repeat.path)
                    .label("this one wins")
                    .related(Some(repeat.lost), "this one is lost")
                    .help(if repeat.path == list.path {
                        "join the two lists under one key"
                    } else {
                        "remove one; or, if they are two entries, start the second with `- `"
                    }),
            );
        }
    }
}
