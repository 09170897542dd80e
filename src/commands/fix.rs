//! Applies fixes to the texts of a snapshot. Nothing is written here.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::extract::{self, Facts, Obstacle};
use crate::rules::{Finding, Safety};
use crate::source::Source;
use crate::syntax::yaml::edit;
use crate::workspace::{PathSelection, Request, Silent, Snapshot, Workspace};

/// Edits that meet are made one in each pass, so a list that lacks many tolerations takes many.
const MAX_PASSES: usize = 200;

/// Why a file is left as it is.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum FixError {
    #[error("the fixed text would not parse as the original does")]
    Breaks,
    #[error("its fixes do not come to an end")]
    Endless,
    #[error("it is not valid UTF-8, so other bytes would change")]
    Lossy,
    #[error("a link leads out of the work tree; name the file itself to fix it")]
    LinksOutside,
}

/// What fixing makes of one file.
pub(crate) struct FixedFile {
    pub old: Source,
    pub new: Result<Source, FixError>,
    /// How many fixes that took.
    pub count: usize,
}

/// [`fix`] for a snapshot that `workspace` has loaded for `request`. Its files must be watched, and are left as they were.
pub(crate) fn fix_in(
    workspace: &Workspace,
    request: &Request,
    selection: &PathSelection,
    snapshot: &Snapshot,
    findings: &[Finding],
    least: Safety,
) -> Vec<FixedFile> {
    let request = Request { skips_rendering: true, ..request.clone() };
    let recheck = |texts: &[&Source]| {
        texts.iter().for_each(|&text| workspace.files.hold(text.clone()));
        workspace.load(&request, &Silent).0.findings(selection)
    };
    let fixed = fix(snapshot, findings, least, &recheck);
    fixed.iter().for_each(|file| workspace.files.hold(file.old.clone()));
    fixed
}

/// Fixes until nothing is left to fix that is at least as safe as `least`. `findings` are those of `snapshot`, and
/// `recheck` gives them once some of its files have other texts.
pub(crate) fn fix(
    snapshot: &Snapshot,
    findings: &[Finding],
    least: Safety,
    recheck: &dyn Fn(&[&Source]) -> Vec<Finding>,
) -> Vec<FixedFile> {
    let mut revisions: BTreeMap<PathBuf, FixedFile> = BTreeMap::new();
    let mut edited = pass(findings, least);
    for passes in 0.. {
        edited.retain(|(source, ..)| revisions.get(source.path()).is_none_or(|revision| revision.new.is_ok()));
        if edited.is_empty() {
            break;
        }
        for (before, source, count) in edited {
            let path = source.path().to_owned();
            let original = &snapshot.facts_of(revisions.get(&path).map_or(&before, |revision| &revision.old));
            let count = count + revisions.get(&path).map_or(0, |revision| revision.count);
            let new = if original.source.is_lossy() {
                Err(FixError::Lossy)
            } else if passes >= MAX_PASSES {
                Err(FixError::Endless)
            } else if reads_alike(original, &source) {
                Ok(source)
            } else {
                Err(FixError::Breaks)
            };
            revisions.insert(path, FixedFile { old: original.source.clone(), new, count });
        }
        let texts: Vec<_> = revisions.values().map(|revision| revision.new.as_ref().unwrap_or(&revision.old)).collect();
        edited = pass(&recheck(&texts), least);
    }
    revisions.into_values().collect()
}

/// Whether an edited text still has as many documents that can be read, and no more that cannot.
pub(crate) fn reads_alike(old: &Facts, new: &Source) -> bool {
    let shape = |facts: &Facts| {
        let templates = facts.unread.iter().map(|unread| matches!(unread.obstacle, Obstacle::Template));
        let blocks = facts.hcl.iter().flat_map(|file| file.items.iter().map(|item| file.body(item).is_ok()));
        (facts.documents, templates.chain(blocks).collect::<Vec<_>>())
    };
    // Of a chart's template, `old` holds only the comments.
    let before = if old.documents == 0 { shape(&extract::read(&old.source, &old.settings)) } else { shape(old) };
    before == shape(&extract::read(new, &old.settings))
}

/// Each text before and after those of its edits that do not meet, and their number. `findings` are sorted by file.
fn pass(findings: &[Finding], least: Safety) -> Vec<(Source, Source, usize)> {
    let fix_file = |findings: &[Finding]| {
        let allowed = findings.iter().filter_map(Finding::edit).filter(|(fix, _)| fix.safety >= least);
        let mut edits: Vec<_> = allowed.map(|(_, edit)| edit).collect();
        edits.sort_by_key(|edit| edit.span);
        edits.dedup_by(|later, earlier| later.span.start <= earlier.span.end);
        let source = &findings[0].place.source;
        (!edits.is_empty()).then(|| (source.clone(), source.edited(edit::apply(source.text(), &edits)), edits.len()))
    };
    findings.chunk_by(|one, other| one.place.source == other.place.source).filter_map(fix_file).collect()
}
