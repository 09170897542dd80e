//! What `--with` and `with:` add to a workspace: other clones, and folders of generated files.

use std::path::{Path, PathBuf};

use super::configurations::Configurations;
use crate::config::Settings;
use crate::source::{self, Files, Location, Span};

/// A path that is read too, though its own findings are not wanted. All its paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WithPath {
    pub path: PathBuf,
    /// The configuration that names it; `None` for `--with`.
    pub named_in: Option<PathBuf>,
    /// The top of its work tree or its folder with `root: true`, if it lies in one.
    pub root: Option<PathBuf>,
}

impl WithPath {
    pub(super) fn of_flags(configurations: &Configurations) -> Vec<Self> {
        configurations.flags.with.iter().map(|path| Self::new(source::absolute(path), None, configurations)).collect()
    }

    pub(super) fn of_settings(settings: &Settings, configurations: &Configurations) -> Vec<Self> {
        let with = settings.with.iter().filter(|_| settings.discovers);
        with.map(|path| Self::new(path.clone(), settings.file.clone(), configurations)).collect()
    }

    fn new(path: PathBuf, named_in: Option<PathBuf>, configurations: &Configurations) -> Self {
        Self { root: configurations.scope_of(&path), path, named_in }
    }

    /// All that is read for it.
    pub(super) fn extent(&self) -> &Path {
        self.root.as_ref().unwrap_or(&self.path)
    }

    /// Whether it is a part of a work tree, which is then read though git ignores it.
    pub(super) fn is_generated(&self) -> bool {
        self.root.as_ref().is_some_and(|root| *root != self.path)
    }

    /// Where its configuration names it.
    pub(super) fn place(&self, files: &Files) -> Option<Location> {
        let configuration = files.open(self.named_in.as_ref()?).ok()?;
        let (text, name) = (configuration.text(), self.path.file_name().unwrap_or_default().to_string_lossy());
        let list =
            text.match_indices("with").map(|(at, _)| at).find(|at| source::line_start(text, *at) == *at).unwrap_or(0);
        let start = text[list..].find(&*name).map(|at| list + at);
        Some(
            start.map_or_else(|| configuration.start(), |start| configuration.at(Span::new(start, start + name.len()))),
        )
    }
}
