//! One of the two snapshots.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::pairing::ObjectAt;
use crate::build::Progress;
use crate::clusters::Assigner;
use crate::extract::Declared;
use crate::source::{Failure, Files, Source};
use crate::workspace::{PathSelection, Request, Setup, Snapshot, Workspace};

pub(super) struct Side {
    pub snapshot: Snapshot,
    pub selection: PathSelection,
    pub files: Files,
    /// What its paths are told from, from the root.
    pub top: PathBuf,
    /// That of its first path.
    pub setup: Arc<Setup>,
}

impl Side {
    pub(super) fn load(
        request: &Request,
        top: PathBuf,
        workspace: &Workspace,
        progress: &dyn Progress,
    ) -> Result<Self, Failure> {
        let setup = workspace
            .configurations
            .of_path(request.configured_by.as_ref().or(request.paths.first()).unwrap_or(&top))?;
        let (snapshot, selection) = workspace.load(request, progress);
        Ok(Self { snapshot, selection, files: workspace.files.clone(), top, setup })
    }

    /// Lets all its workloads see the RuntimeClasses and Namespaces among `declared`. With `is_one_cluster` they all go to
    /// the nodes there.
    pub(super) fn assuming(self, declared: &[Declared], is_one_cluster: bool) -> Self {
        let (mut assigner, given): (Assigner, _) = (self.snapshot.assigner().clone(), &self.setup.givens.general);
        assigner.share_registry(given, declared.iter());
        if is_one_cluster {
            assigner.impose(given, declared);
        }
        Self { snapshot: self.snapshot.with_assigner(assigner), ..self }
    }

    pub(super) fn path_of<'s>(&self, source: &'s Source) -> &'s Path {
        self.below_top(source.path())
    }

    fn below_top<'p>(&self, path: &'p Path) -> &'p Path {
        // What `--with` adds is in the same place for both sides.
        if self.selection.is_other(path) { path } else { path.strip_prefix(&self.top).unwrap_or(Path::new("")) }
    }

    /// Those of its builds.
    pub(super) fn objects(&self) -> Vec<ObjectAt<'_>> {
        let mut objects = Vec::new();
        for from in self.snapshot.outputs() {
            let (path, environment) = (self.path_of(&from.facts().source), &from.build.environment);
            let through = environment.paths.first().map(|path| self.below_top(path));
            let variant = (
                environment.entry.as_deref().map(|entry| self.below_top(entry)),
                through,
                environment.cluster.as_deref(),
            );
            objects.extend(from.facts().objects.iter().map(|object| ObjectAt {
                object,
                from: Some(from),
                path,
                variant,
            }));
        }
        objects
    }

    /// Those of its files, as they are written.
    pub(super) fn written_objects(&self) -> Vec<ObjectAt<'_>> {
        let objects = self.snapshot.all_facts().flat_map(|facts| &facts.objects);
        objects
            .map(|object| ObjectAt {
                object,
                from: None,
                path: self.path_of(&object.source),
                variant: Default::default(),
            })
            .collect()
    }

    /// The nodes, RuntimeClasses and Namespaces of its scope.
    pub(super) fn declared(&self) -> Vec<Declared> {
        self.snapshot.applied().flat_map(|one| one.facts().declared()).cloned().collect()
    }

    /// What could not be read of it, so that the comparison is not complete.
    pub(super) fn problems(&self) -> Vec<Failure> {
        [self.snapshot.summary(&self.selection).failures, self.snapshot.broken(&self.selection)].concat()
    }
}
