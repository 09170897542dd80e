//! What a computation has read, and what has changed since. Together they tell whether its result still holds.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use foldhash::{HashMap, HashSet};

/// One thing that a result may depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Dependency(u64);

impl Dependency {
    /// The text of the file at a real path.
    pub(super) fn text(real: &Path) -> Self {
        Self::of(real, true)
    }

    /// Whether anything is at a real path, and for a folder the names in it.
    pub(super) fn entry(real: &Path) -> Self {
        Self::of(real, false)
    }

    fn of(real: &Path, is_text: bool) -> Self {
        let mut hasher = DefaultHasher::new();
        (real.as_os_str(), is_text).hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// Each read, listing and miss of one computation.
#[derive(Debug, Default)]
pub(crate) struct ReadSet(pub(super) HashSet<Dependency>);

/// How many changes there had been at some moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version(u64);

#[derive(Default)]
pub(super) struct ChangeLog {
    pub now: Version,
    /// When each thing last changed.
    changed: HashMap<Dependency, Version>,
    /// The last change that may bear on anything.
    last_reset: Version,
}

impl ChangeLog {
    pub(super) fn note(&mut self, changed: Dependency) {
        self.now.0 += 1;
        self.changed.insert(changed, self.now);
    }

    pub(super) fn reset(&mut self) {
        self.now.0 += 1;
        self.last_reset = self.now;
        self.changed.clear();
    }

    pub(super) fn touches(&self, reads: &ReadSet, since: Version) -> bool {
        if self.now == since || self.last_reset > since {
            return self.now != since;
        }
        if reads.0.len() < self.changed.len() {
            reads.0.iter().any(|read| self.changed.get(read).is_some_and(|when| *when > since))
        } else {
            self.changed.iter().any(|(changed, when)| *when > since && reads.0.contains(changed))
        }
    }
}
