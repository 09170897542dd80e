//! Files that are not evaluated, though they may declare taints or tolerations.

use super::outcome::Passed;
use crate::extract::mentions_lists;
use crate::source::{File, Language, Sources, language};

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

/// `None` if it is other people's code, or says nothing of ours.
pub(super) fn passed(file: &File, sources: &Sources) -> Option<Passed> {
    if file.shown.iter().any(|folder| folder == "node_modules" || folder == "vendor") {
        return None;
    }
    let source = sources.read(file).ok().filter(|source| mentions_lists(source.text()))?;
    let name = match language(&file.path)? {
        Language::Declarative(name) => name,
        Language::General => LIBRARIES.iter().find(|(import, _)| source.text().contains(import))?.1,
    };
    Some(Passed {
        path: file.name(),
        reason: format!("{name} is not evaluated, and it mentions taints or tolerations"),
    })
}
