//! The node pools in templates of CloudFormation and of Azure Resource Manager.

use super::constructor;
use crate::extract::document::Reader;
use crate::extract::{Facts, mentions_lists};
use crate::syntax::yaml::{Document, Type, Yaml};

pub(in crate::extract) fn is_cloud_template(text: &str) -> bool {
    mentions_lists(text) && (text.contains("AWS::EKS::Nodegroup") || text.contains("deploymentTemplate.json"))
}

pub(in crate::extract) fn read_cloud_template(document: &Document, facts: &mut Facts) {
    let is_of_aws = document.text.contains("AWS::EKS::Nodegroup");
    let mut template = Yaml::of_document(document, &facts.source).unwrap_or_default();
    template.visit_mut(&mut |value| {
        if is_computed(value) {
            *value = Yaml::string("${an expression}").placed(value.place.as_ref());
        } else if is_of_aws && !value.text().is_empty() {
            // CloudFormation makes a string of any scalar.
            *value = Yaml::string(value.text()).placed(value.place.as_ref());
        }
    });
    read_resources(&template, facts);
}

/// The JSON of Azure Resource Manager may have comments. This is `text` with blanks in their place.
pub(in crate::extract) fn without_comments(text: &str) -> String {
    let (mut result, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find(['"', '/']) {
        let (before, from) = rest.split_at(start);
        let mut is_escaped = false;
        let closes = |letter| {
            let is_end = !is_escaped && letter == '"';
            is_escaped = !is_escaped && letter == '\\';
            is_end
        };
        let (length, is_comment) = match from.as_bytes() {
            [b'"', ..] => (from[1..].find(closes).map(|end| end + 2), false),
            [_, b'/', ..] => (from.find('\n'), true),
            [_, b'*', ..] => (from.find("*/").map(|end| end + 2), true),
            _ => (Some(1), false),
        };
        let (part, after) = from.split_at(length.unwrap_or(from.len()));
        result.extend([before, &if is_comment { " ".repeat(part.len()) } else { part.into() }]);
        rest = after;
    }
    result + rest
}

fn read_resources(holder: &Yaml, facts: &mut Facts) {
    let Some(resources) = holder.get("Resources").or(holder.get("resources")) else { return };
    let named =
        resources.members().iter().map(|one| (Some(Yaml::string(&one.name).placed(one.key.as_ref())), &one.value));
    for (id, resource) in named.chain(resources.items().iter().map(|item| (item.get("name").cloned(), item))) {
        let kind = resource.text_at("Type").or(resource.text_at("type")).unwrap_or_default();
        if let Some(object) = constructor::object(kind, id.as_ref(), resource) {
            Reader::new(facts, None).read_value(&object, false);
        }
        read_resources(resource, facts);
    }
}

/// `[parameters('x')]`, `{Ref: x}`, `{Fn::If: …}`, or any of them as a tag, as in `!Ref x`.
fn is_computed(value: &Yaml) -> bool {
    let has_tag = value.place.as_ref().is_some_and(|place| {
        let before = place.source.text()[..place.span.start as usize].trim_end();
        let name = before.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric());
        name.ends_with('!') && name.len() < before.len() || place.text().starts_with('!')
    });
    match value.members() {
        [only] if only.name == "Ref" || only.name.starts_with("Fn::") => true,
        _ => has_tag || value.ty() == Type::String && value.text().starts_with('[') && value.text().ends_with(']'),
    }
}
