//! Applies fixes to the texts of a snapshot. Nothing is written here.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Snapshot;
use crate::extract::{self, Manifest, Obstacle};
use crate::rules::{Finding, Safety};
use crate::source::Source;
use crate::syntax::yaml::edit;

/// Edits that meet are made one in each pass, so a list that lacks many tolerations takes many.
const MAX_PASSES: usize = 200;

/// Why a file is left as it is.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Hindrance {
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
    pub new: Result<Source, Hindrance>,
    /// How many fixes that took.
    pub count: usize,
}

/// Fixes until nothing is left to fix that is at least as safe as `least`. `findings` are those of `snapshot`.
pub(crate) fn fix(snapshot: &Snapshot, findings: &[Finding], least: Safety) -> Vec<FixedFile> {
    let originals: BTreeMap<_, _> = snapshot.manifests().map(|manifest| (manifest.source.path(), manifest)).collect();
    let mut revisions: BTreeMap<PathBuf, FixedFile> = BTreeMap::new();
    let mut edited = pass(findings, least);
    for passes in 0.. {
        edited.retain(|(source, _)| revisions.get(source.path()).is_none_or(|revision| revision.new.is_ok()));
        if edited.is_empty() {
            break;
        }
        for (source, count) in edited {
            let (path, original) = (source.path().to_owned(), originals[source.path()]);
            let count = count + revisions.get(&path).map_or(0, |revision| revision.count);
            let new = if original.source.is_lossy() {
                Err(Hindrance::Lossy)
            } else if passes >= MAX_PASSES {
                Err(Hindrance::Endless)
            } else if reads_alike(original, &source) {
                Ok(source)
            } else {
                Err(Hindrance::Breaks)
            };
            revisions.insert(path, FixedFile { old: original.source.clone(), new, count });
        }
        let next = snapshot.with_texts(revisions.values().flat_map(|revision| &revision.new));
        edited = pass(&next.check().findings, least);
    }
    revisions.into_values().collect()
}

/// Whether an edited text still has as many documents that can be read, and no more that cannot.
pub(crate) fn reads_alike(old: &Manifest, new: &Source) -> bool {
    let shape = |manifest: &Manifest| {
        let templates = manifest.unread.iter().map(|unread| matches!(unread.obstacle, Obstacle::Template));
        let blocks = manifest.hcl.iter().flat_map(|file| file.items.iter().map(|item| file.body(item).is_ok()));
        (manifest.documents, templates.chain(blocks).collect::<Vec<_>>())
    };
    // Of a chart's template, `old` holds only the comments.
    let before = if old.documents == 0 { shape(&extract::read(&old.source, &old.settings)) } else { shape(old) };
    before == shape(&extract::read(new, &old.settings))
}

/// Each text after those of its edits that do not meet, and their number. `findings` are sorted by file.
fn pass(findings: &[Finding], least: Safety) -> Vec<(Source, usize)> {
    let fix_file = |findings: &[Finding]| {
        let allowed = findings.iter().filter_map(Finding::edit).filter(|(fix, _)| fix.safety >= least);
        let mut edits: Vec<_> = allowed.map(|(_, edit)| edit).collect();
        edits.sort_by_key(|edit| edit.span);
        edits.dedup_by(|later, earlier| later.span.start <= earlier.span.end);
        let source = &findings[0].place.source;
        (!edits.is_empty()).then(|| (source.edited(edit::apply(source.text(), &edits)), edits.len()))
    };
    findings.chunk_by(|one, other| one.place.source == other.place.source).filter_map(fix_file).collect()
}
