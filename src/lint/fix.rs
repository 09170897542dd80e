//! Applies fixes to a text.

use super::{Settings, Source};
use crate::rules::Finding;
use crate::syntax::yaml::edit::Edit;

/// Edits that meet are made one in each pass, so a list that lacks many tolerations takes many.
const MAX_PASSES: usize = 200;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Doubt {
    #[error("the fixed text would not parse as the original does")]
    Breaks,
    #[error("its fixes do not come to an end")]
    Endless,
}

pub(crate) struct Fixed {
    pub text: String,
    pub count: usize,
}

/// Fixes until nothing is left to fix. `findings` are those of `source`; `None` if none of them has a fix.
pub(crate) fn fix(
    settings: &Settings,
    source: Source,
    findings: &[Finding],
    allow_unsafe: bool,
) -> Result<Option<Fixed>, Doubt> {
    let Some(mut fixed) = pass(source.text, findings, allow_unsafe) else { return Ok(None) };
    for _ in 0..MAX_PASSES {
        if !reads_alike(settings, source.text, &fixed.text) {
            return Err(Doubt::Breaks);
        }
        let (findings, _) = settings.check(Source { text: &fixed.text, ..source }, &[]);
        match pass(&fixed.text, &findings, allow_unsafe) {
            Some(next) => fixed = Fixed { count: fixed.count + next.count, ..next },
            None => return Ok(Some(fixed)),
        }
    }
    Err(Doubt::Endless)
}

/// Whether an edited text still has as many documents that can be read, and no more that cannot.
pub(crate) fn reads_alike(settings: &Settings, old: &str, new: &str) -> bool {
    let shape = |text| {
        let manifest = settings.reader().read(text);
        (manifest.documents, manifest.unread.iter().map(|unread| unread.cause.is_some()).collect::<Vec<_>>())
    };
    shape(old) == shape(new)
}

fn pass(text: &str, findings: &[Finding], allow_unsafe: bool) -> Option<Fixed> {
    let fixes = findings.iter().filter_map(|finding| finding.fix.as_ref()).filter(|fix| fix.is_safe || allow_unsafe);
    let mut edits: Vec<_> = fixes.map(|fix| &fix.edit).collect();
    edits.sort_by_key(|edit| edit.span);
    edits.dedup_by(|later, earlier| later.span.start <= earlier.span.end);
    (!edits.is_empty()).then(|| Fixed { text: apply(text, &edits), count: edits.len() })
}

/// `edits` are in order and do not overlap.
pub(crate) fn apply(text: &str, edits: &[&Edit]) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        result.extend([&text[copied..edit.span.start as usize], &edit.text]);
        copied = edit.span.end as usize;
    }
    result + &text[copied..]
}
