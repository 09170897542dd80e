//! The old side of `diff --base`: the same request, on the files of the merge base.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::side::Side;
use crate::build::Progress;
use crate::config::Flags;
use crate::source::{self, Failure, Files};
use crate::workspace::{Request, Workspace};

pub(super) struct Past {
    name: String,
    /// The folder that holds all its work trees.
    top: PathBuf,
    files: Files,
}

impl Past {
    pub(super) fn open(
        (top, work_trees): (&Path, &BTreeSet<&Path>),
        name: &str,
        request: &Request,
        workspace: &Workspace,
    ) -> Result<Self, Failure> {
        let flags = workspace.flags();
        let given = [&flags.cluster, &flags.var_files, &flags.chart_dirs, &request.render.values].into_iter().flatten();
        let with = request.with.iter().flatten().map(|with| &with.path);
        let given: Vec<_> = given.chain(&flags.config).chain(with).map(|path| source::absolute(path)).collect();
        let files = workspace.files.at_merge_base(work_trees, name, &given)?;
        Ok(Self { name: name.into(), top: top.to_owned(), files })
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        self.files.exists(&source::absolute(path))
    }

    pub(super) fn load(&self, request: &Request, flags: &Flags, progress: &dyn Progress) -> Result<Side, Failure> {
        let mut old = request.clone();
        old.paths.retain(|path| self.has(path));
        old.scopes.retain(|scope| self.has(scope));
        let workspace = Workspace::new(Flags { no_baseline: true, ..flags.clone() }, self.files.clone());
        Side::load(&old, self.top.clone(), &workspace, progress).map_err(|failure| {
            Failure(self.reworded(&failure) + "; --config names another configuration for both sides")
        })
    }

    pub(super) fn reworded(&self, failure: &Failure) -> String {
        format!("at {}: {failure}", self.name)
    }
}
