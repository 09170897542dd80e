//! Files that are not evaluated, though they may declare taints or tolerations.

use super::outcome::Passed;
use crate::extract::mentions_lists;
use crate::source::{File, Language, Source, language};

/// What a program imports if it declares infrastructure, and what that is called.
const LIBRARIES: [(&str, &str); 8] = [
    ("pulumi", "Pulumi"),
    ("Pulumi", "Pulumi"),
    ("aws-cdk", "CDK"),
    ("aws_cdk", "CDK"),
    ("awscdk", "CDK"),
    ("Amazon.CDK", "CDK"),
    ("cdk8s", "cdk8s"),
    ("cdktf", "CDKTF"),
];

pub(super) fn is_vendored(file: &File) -> bool {
    file.shown.iter().any(|folder| folder == "node_modules" || folder == "vendor")
}

/// `None` if it says nothing of ours.
pub(super) fn passed(source: &Source) -> Option<Passed> {
    let file = source.file();
    if !mentions_lists(source.text()) {
        return None;
    }
    let name = match language(&file.path)? {
        Language::Declarative(name) => name,
        Language::Script => return None,
        Language::General => LIBRARIES.iter().find(|(import, _)| source.text().contains(import))?.1,
    };
    Some(Passed {
        path: file.name(),
        reason: format!("{name} is not evaluated, and it mentions taints or tolerations"),
    })
}
