//! The settings of the open files, read again when a file that they rest on changes.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use crate::analysis::{Setup, Workspace};
use crate::config::Flags;
use crate::source::{Failure, Sources};

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub(super) struct Project {
    workspace: Workspace,
    /// One for each of [`Workspace::depends_on`].
    stamps: Vec<Stamp>,
    shown: HashSet<String>,
}

impl Project {
    pub(super) fn new(flags: Flags) -> Self {
        Self { workspace: Workspace::new(flags, Sources::default()), stamps: Vec::new(), shown: HashSet::new() }
    }

    /// Forgets the settings if any of their files has changed, and says whether it did.
    pub(super) fn refresh(&mut self) -> bool {
        let is_stale = self.workspace.depends_on.iter().zip(&self.stamps).any(|(path, old)| stamp(path) != *old);
        if is_stale {
            *self = Self::new(self.workspace.flags.clone());
        }
        is_stale
    }

    /// The setup for `file`. Where that cannot be read, the defaults, and the first time, why.
    pub(super) fn setup(&mut self, file: &Path) -> (Arc<Setup>, Option<Failure>) {
        let resolved = self.workspace.of_file(file);
        let unstamped = &self.workspace.depends_on[self.stamps.len()..];
        self.stamps.extend(unstamped.iter().map(|path| stamp(path)));
        match resolved {
            Ok(setup) => (setup, None),
            Err(failure) => (Arc::default(), self.shown.insert(failure.0.clone()).then_some(failure)),
        }
    }
}
