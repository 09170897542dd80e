//! A workspace with buffers over the disk. There is one way to update it: a file gets another text, and the next
//! snapshot reuses each build that has not read that file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use crate::build::RenderOptions;
use crate::commands::fix::{self, FixedFile};
use crate::config::{self, Flags, RenderMode};
use crate::rules::{Finding, Safety};
use crate::source::{Files, Source, Version};
use crate::workspace::{Outcome, PathSelection, Request, Setup, Silent, Snapshot, Workspace, reading};

pub(crate) struct LiveWorkspace {
    workspace: Workspace,
    /// By the path that each was loaded for. They hold while no file changes.
    snapshots: HashMap<PathBuf, LiveSnapshot>,
    version: Version,
}

#[derive(Clone)]
pub(crate) struct LiveSnapshot {
    pub snapshot: Arc<Snapshot>,
    /// `None` for one of a text by itself.
    request: Option<Arc<Request>>,
}

impl LiveWorkspace {
    pub(crate) fn new(flags: Flags) -> Self {
        Self {
            workspace: Workspace::new(flags, Files::watched()),
            snapshots: HashMap::default(),
            version: Version::default(),
        }
    }

    pub(crate) fn flags(&self) -> &Flags {
        self.workspace.flags()
    }

    pub(crate) fn files(&self) -> &Files {
        &self.workspace.files
    }

    /// The workspace as it is now.
    pub(crate) fn current(&mut self) -> &Workspace {
        if self.version != self.files().version() {
            self.version = self.files().version();
            self.snapshots.clear();
            if self.workspace.configurations.is_outdated() {
                self.workspace = Workspace::new(self.flags().clone(), self.files().clone());
            }
        }
        &self.workspace
    }

    /// Lets a buffer stand for its file, unless that would unsettle all others while it is typed: a configuration counts
    /// once it is saved, and the nodes that one names count while they can be read.
    pub(crate) fn edit(&mut self, source: &Source) {
        let is_of_configuration = self.current().configurations.depends_on(source.path());
        let is_configuration = source.path().ends_with(config::FILE_NAME)
            || self.flags().config.as_deref().map(crate::source::absolute).as_deref() == Some(source.path());
        if !is_configuration && (!is_of_configuration || reading::is_readable(source)) {
            self.files().hold(source.clone());
        }
    }

    /// Looks on the disk at what the settings of one file depend on. That costs the same however many are open.
    pub(crate) fn refresh_around(&mut self, file: &Path) {
        for path in self.current().configurations.nearest_dependencies(file) {
            self.files().refresh_file(&path);
        }
    }

    /// The snapshot of the scope at `root`, which has the file of `buffer`, and the text of that file in it.
    pub(crate) fn snapshot(
        &mut self,
        buffer: &Source,
        root: Option<&Path>,
        setup: Arc<Setup>,
    ) -> (LiveSnapshot, Source) {
        let held = || self.files().open(buffer.path()).ok().filter(|held| held.text() == buffer.text());
        let Some((root, _)) = root.zip(held()) else {
            return (
                LiveSnapshot { snapshot: Arc::new(Snapshot::of_text(buffer, setup)), request: None },
                buffer.clone(),
            );
        };
        let mut live = self.load(root, root);
        // Git may ignore it, or it may have an unusual name.
        if !live.snapshot.has_read(buffer.path()) {
            live = self.load(buffer.path(), root);
        }
        (live, self.files().open(buffer.path()).unwrap_or_else(|_| buffer.clone()))
    }

    pub(crate) fn load(&mut self, path: &Path, root: &Path) -> LiveSnapshot {
        self.current();
        let load = || {
            let request = Request {
                paths: vec![path.to_owned()],
                scopes: vec![root.to_owned()],
                is_lenient: true,
                ..Request::default()
            };
            LiveSnapshot {
                snapshot: Arc::new(self.workspace.load(&request, &Silent).0),
                request: Some(Arc::new(request)),
            }
        };
        self.snapshots.entry(path.to_owned()).or_insert_with(load).clone()
    }

    /// What the safe fixes of `findings`, which are those of `source` in `live`, make of it.
    pub(crate) fn fix(&self, live: &LiveSnapshot, source: &Source, findings: &[Finding]) -> Option<FixedFile> {
        let (selection, snapshot) = (PathSelection::within(source.path()), &live.snapshot);
        let Some(request) = &live.request else {
            let setup = snapshot.setup_of(&snapshot.settings_of(source));
            return fix::fix(snapshot, findings, Safety::Safe, &|texts| {
                Snapshot::of_text(texts[0], setup.clone()).findings(&selection)
            })
            .pop();
        };
        fix::fix_in(&self.workspace, request, &selection, snapshot, findings, Safety::Safe).pop()
    }
}

/// What `check --render` says of the saved files below `root`.
pub(crate) fn rendered_findings(root: &Path, flags: Flags) -> Outcome {
    let workspace = Workspace::new(Flags { render_mode: RenderMode::Plain, ..flags }, Files::default());
    let request = Request { paths: vec![root.to_owned()], render: RenderOptions::usual(), ..Request::default() };
    let (snapshot, selection) = workspace.load(&request, &Silent);
    snapshot.check(&selection)
}
