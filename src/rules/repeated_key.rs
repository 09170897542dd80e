//! A key written twice. kubectl keeps the last and says nothing.

use super::{Finding, Subject, quote};
use crate::config::Rule;

pub(super) fn check(subject: Subject, out: &mut Vec<Finding>) {
    if let Some(repeat) = &subject.object.swallowed {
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
        for repeat in &list.repeats {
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
