//! A file of Terraform by itself: its outline, and those of its blocks that matter and cannot be read.

use std::sync::Arc;

use super::facts::Relevance;
use super::{Facts, Obstacle, Unread, mentions_lists};
use crate::source::{line_end, line_start};
use crate::syntax::hcl;

pub(super) fn read(facts: &mut Facts) {
    let (source, text) = (&facts.source, facts.source.text());
    let file = if source.file().is_json() {
        hcl::File::of_json(source, source.file().holds_variables())
    } else {
        hcl::File::new(source)
    };
    if mentions_lists(text) {
        for item in file.items.iter().filter(|item| mentions_lists(file.text(item))) {
            let Err(error) = file.body(item) else { continue };
            let line = &text[line_start(text, error.span.start as usize)..line_end(text, error.span.start as usize)];
            let is_template = line.contains("{{") || line.contains("{%");
            let obstacle = if is_template { Obstacle::Template } else { Obstacle::Hcl(error.message.clone()) };
            facts.unread.push(Unread { span: error.span, obstacle, relevance: Relevance::Placement, template: None });
        }
    }
    facts.documents = 1;
    facts.hcl = Some(Arc::new(file));
}
