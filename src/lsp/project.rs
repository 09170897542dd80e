//! The settings of the open files, read again when a file that they rest on changes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use crate::analysis::{Setup, Workspace};
use crate::config::Flags;
use crate::source::{self, Failure, Sources};

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// How often all those files are looked at. Not every client watches files.
pub(super) const POLL: Duration = Duration::from_secs(1);

pub(super) struct Project {
    workspace: Workspace,
    /// By absolute path.
    stamps: HashMap<PathBuf, Stamp>,
    /// When all of them were last looked at.
    polled: Instant,
    shown: HashSet<String>,
}

impl Project {
    pub(super) fn new(flags: Flags) -> Self {
        Self {
            workspace: Workspace::new(flags, Sources::default()),
            stamps: HashMap::new(),
            polled: Instant::now(),
            shown: HashSet::new(),
        }
    }

    /// Forgets the settings if any of their files has changed, and says whether it did. Between polls it looks only at
    /// those of the file that a message is `about`, so that a message costs the same however many are open.
    pub(super) fn refresh(&mut self, about: Option<&Path>) -> bool {
        let suspects = if self.polled.elapsed() >= POLL {
            self.polled = Instant::now();
            self.stamps.keys().cloned().collect()
        } else {
            about.map(|file| self.workspace.nearest_dependencies(file)).unwrap_or_default()
        };
        let is_stale = suspects.iter().any(|path| self.stamps.get(path).is_some_and(|old| *old != stamp(path)));
        if is_stale {
            *self = Self::new(self.workspace.flags.clone());
        }
        is_stale
    }

    /// The setup for `file`. Where that cannot be read, the defaults, and the first time, why.
    pub(super) fn setup(&mut self, file: &Path) -> (Arc<Setup>, Option<Failure>) {
        let resolved = self.workspace.of_file(file);
        for path in self.workspace.depends_on.drain(..) {
            self.stamps.entry(source::absolute(&path)).or_insert_with(|| stamp(&path));
        }
        match resolved {
            Ok(setup) => (setup, None),
            Err(failure) => (Arc::default(), self.shown.insert(failure.0.clone()).then_some(failure)),
        }
    }
}
