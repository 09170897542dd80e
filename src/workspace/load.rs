//! Walks the scopes of some paths and reads their files. What has not changed since the last time is reused.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::configurations::{Configurations, Setups};
use super::file::{LoadedFile, Status};
use super::scopes::Scopes;
use super::snapshot::Surroundings;
use super::with::WithPath;
use super::{PathSelection, Request, Setup, Snapshot};
use crate::build::{Caches, Progress, RenderRequest};
use crate::config::{FILE_NAME, Flags, RenderMode};
use crate::source::{self, Arrival, Cache, Failure, File, Files, Found, Walk, below};

/// Files are handed to the threads this many at a time.
const FILES_PER_TASK: usize = 16;

/// The files, their configurations, and the results that still hold. It serves one kind of request.
pub(crate) struct Workspace {
    pub files: Files,
    pub configurations: Arc<Configurations>,
    /// By the paths, and the scopes around them.
    walks: Cache<[Vec<PathBuf>; 3], Arc<[Found]>>,
    loaded: Cache<OsString, Arc<LoadedFile>, Arrival>,
    builds: Caches,
}

/// What a request reads. All its paths are absolute.
struct Extent {
    paths: Vec<PathBuf>,
    /// The folders of the Terraform files among them.
    modules: BTreeSet<PathBuf>,
    /// Some may be absent.
    with: Vec<WithPath>,
    found: Arc<[Found]>,
}

impl Workspace {
    pub(crate) fn new(flags: Flags, files: Files) -> Self {
        Self::with(Arc::new(Configurations::new(flags, &files)), files)
    }

    fn with(configurations: Arc<Configurations>, files: Files) -> Self {
        Self { files, configurations, walks: Cache::default(), loaded: Cache::default(), builds: Caches::default() }
    }

    /// One for another kind of request, on the same files and configurations.
    pub(crate) fn sibling(&self) -> Self {
        Self::with(self.configurations.clone(), self.files.clone())
    }

    pub(crate) fn flags(&self) -> &Flags {
        &self.configurations.flags
    }

    /// All that the scopes of the paths hold, whichever of their files the paths name; and which those are.
    pub(crate) fn load(&self, request: &Request, progress: &dyn Progress) -> (Snapshot, PathSelection) {
        let Extent { paths, modules, with, found } = self.extent(request);
        let (with, absent): (Vec<_>, Vec<_>) = with.into_iter().partition(|with| self.files.exists(&with.path));
        let selection = PathSelection::of(request, &self.files).beside(&with);
        let for_all = request.configured_by.as_ref().map(|path| self.configurations.of_path(path));
        progress.found(found.len());
        let read = |found: &Found| {
            let file =
                self.read(found, for_all.as_ref().filter(|_| !selection.is_other(found.path())), request.is_lenient);
            progress.done(1);
            file
        };
        // One file, as from a pipe, need not wait for threads to start.
        let files = if found.len() <= 1 {
            found.iter().filter_map(read).collect()
        } else {
            found.par_iter().with_max_len(FILES_PER_TASK).filter_map(read).collect()
        };
        let is_outside_git = |path: &&PathBuf| request.is_own_scope || self.configurations.scope_of(path).is_none();
        let outside_git: Vec<_> = paths.iter().chain(&request.scopes).filter(is_outside_git).cloned().collect();
        let renders = self.flags().render_mode != RenderMode::Off && !request.skips_rendering;
        let is_named = &|folder: &Path| paths.iter().any(|path| path.starts_with(folder));
        let render =
            RenderRequest { options: &request.render, is_asked_for: &|path| selection.has(path), is_named, progress };
        let surroundings = Surroundings {
            files: &self.files,
            setups: Setups {
                for_all: for_all.and_then(Result::ok),
                except: selection.others.clone(),
                nearest: Some(self.configurations.clone()),
            },
            caches: &self.builds,
            scopes: Scopes {
                configurations: Some(&self.configurations),
                common_root: common_folder(&outside_git, &self.files),
                is_one_root: request.is_own_scope,
                paths: paths.iter().cloned().chain(modules).collect(),
                with: &with,
                takes_ignored: request.walk.no_ignore,
                renders,
            },
            absent: absent.into_iter().filter_map(|with| Some((with.path.clone(), with.place(&self.files)?))).collect(),
            render: renders.then_some(&render),
        };
        (Snapshot::new(files, surroundings), selection)
    }

    /// What `--with` and `with:` add to a request.
    pub(crate) fn with_paths(&self, request: &Request) -> Vec<WithPath> {
        self.extent(request).with
    }

    fn extent(&self, request: &Request) -> Extent {
        let piped = request.walk.piped_file(&self.files);
        let paths = request.paths.iter().filter(|path| !source::is_stdin(path) || !piped.is_nameless());
        let paths: Vec<_> = paths
            .map(|path| if source::is_stdin(path) { piped.path.clone() } else { source::absolute(path) })
            .collect();
        let setup_of = |path: &PathBuf| self.configurations.of_path(request.configured_by.as_ref().unwrap_or(path));
        let discovers = |path: &&PathBuf| {
            !request.is_own_scope && setup_of(path).map_or(request.is_lenient, |setup| setup.settings.discovers)
        };
        let scopes = paths.iter().filter(discovers).filter_map(|path| self.configurations.scope_of(path));
        let scopes: BTreeSet<_> = scopes.chain(request.scopes.iter().cloned()).collect();
        // A file of Terraform means nothing without the rest of its module.
        let terraform = paths.iter().filter(|path| File::new(path, Arrival::Named).is_terraform());
        let modules: BTreeSet<_> = terraform.filter_map(|path| path.parent().map(Path::to_owned)).collect();

        if let Some(with) = &request.with {
            return Extent { found: self.walk(request, &scopes, &modules, with), with: with.clone(), paths, modules };
        }
        let mut with = WithPath::of_flags(&self.configurations);
        let mut setups: Vec<_> = paths.iter().map(setup_of).collect();
        let mut walked = None;
        // Any configuration that the walk meets may name more.
        let found = loop {
            let known = with.len();
            for named in
                setups.iter().flatten().flat_map(|setup| WithPath::of_settings(&setup.settings, &self.configurations))
            {
                if !with.contains(&named) {
                    with.push(named);
                }
            }
            if let Some(found) = walked.filter(|_| with.len() == known) {
                break found;
            }
            let found = self.walk(request, &scopes, &modules, &with);
            let is_configuration = |path: &&Path| path.as_os_str().as_encoded_bytes().ends_with(FILE_NAME.as_bytes());
            // A folder with `root: true` that nobody asks for adds nothing.
            let is_asked_for = |path: &&Path| {
                self.configurations.boundary_of(path).is_none_or(|folder| {
                    let mut asked = paths.iter().chain(with.iter().map(|with| &with.path));
                    asked.any(|asked| asked.starts_with(&folder) || folder.starts_with(asked))
                })
            };
            setups = found
                .iter()
                .map(Found::path)
                .filter(is_configuration)
                .filter(is_asked_for)
                .map(|path| self.configurations.of_file(path))
                .collect();
            walked = Some(found);
        };
        Extent { paths, modules, with, found }
    }

    /// In the order of their paths.
    fn walk(
        &self,
        request: &Request,
        scopes: &BTreeSet<PathBuf>,
        modules: &BTreeSet<PathBuf>,
        with: &[WithPath],
    ) -> Arc<[Found]> {
        let with: Vec<_> = with.iter().filter(|with| self.files.exists(&with.path)).collect();
        let values = request.render.values.iter().filter(|path| self.files.exists(&source::absolute(path)));
        let beside: Vec<_> = with.iter().map(|with| with.extent().to_owned()).collect();
        let generated: Vec<_> = with.iter().filter(|with| with.is_generated()).map(|with| with.path.clone()).collect();
        let around =
            scopes.iter().chain(modules).filter(|folder| self.files.is_folder(folder)).chain(&generated).chain(&beside);
        let key = [request.paths.iter().chain(values).cloned().collect(), around.cloned().collect(), generated];
        self.walks.get(&key, (), &self.files, |files| {
            let walk = Walk { generated: key[2].clone(), beside, ..request.walk.clone() };
            let mut found = walk.run(&key[0], &key[1], files);
            if !modules.is_empty() {
                let selection = PathSelection::of(request, files);
                let is_wanted = |path: &Path| {
                    selection.has(path) || scopes.iter().chain(&walk.beside).any(|scope| below(path, scope).is_some())
                };
                found.retain(|one| is_wanted(one.path()) || matches!(one, Found::File(file) if file.is_terraform()));
            }
            found.sort_by(|one, other| one.path().as_os_str().cmp(other.path().as_os_str()));
            found.into()
        })
    }

    /// `None` for an excluded folder.
    fn read(
        &self,
        found: &Found,
        for_all: Option<&Result<Arc<Setup>, Failure>>,
        is_lenient: bool,
    ) -> Option<Arc<LoadedFile>> {
        let folder = || {
            let mut folder = self.configurations.of_folder(found.path().parent());
            folder.setup = for_all.cloned().unwrap_or(folder.setup);
            folder.setup = folder
                .setup
                .or_else(|failure| if is_lenient { Ok(self.configurations.defaults()) } else { Err(failure) });
            folder
        };
        let unread = |file: File, status| Some(Arc::new(LoadedFile::unread(file, status)));
        match found {
            Found::Dangling(file) => unread(file.clone(), Status::Dangling),
            Found::Unreadable(path, _) if folder().setup.is_ok_and(|setup| setup.settings.excludes(path, true)) => None,
            Found::Unreadable(path, failure) => {
                unread(File::new(path, Arrival::Walked), Status::Failed(failure.clone()))
            }
            Found::File(file) => {
                Some(self.loaded.get::<OsStr>(file.path.as_os_str(), file.arrival, &self.files, |files| {
                    let folder = folder();
                    Arc::new(match folder.setup {
                        Ok(setup) => {
                            let discovers = setup.settings.discovers && !file.is_nameless();
                            let loaded = LoadedFile::read(file, folder.root.as_deref(), &setup.settings, files);
                            LoadedFile { root: folder.root, discovers, ..loaded }
                        }
                        Err(_) if file.is_code() => LoadedFile::unread(file.clone(), Status::Foreign),
                        Err(failure) => LoadedFile::unread(file.clone(), Status::Failed(failure)),
                    })
                }))
            }
        }
    }
}

fn common_folder(paths: &[PathBuf], files: &Files) -> Option<PathBuf> {
    let mut folders = paths.first()?.ancestors().filter(|above| files.is_folder(above));
    folders.find(|above| paths.iter().all(|path| path.starts_with(above))).map(Path::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;
    use crate::workspace::Silent;

    #[test]
    fn a_build_is_reused_until_a_file_that_it_has_read_changes() {
        let (folder, files) = (tempfile::tempdir().unwrap(), Files::watched());
        let top = files.real(folder.path()).unwrap();
        let hold =
            |path: &str, text: &str| files.hold(Source::new(File::new(&top.join(path), Arrival::Walked), text.into()));
        let pod = |name: &str| {
            format!("{{apiVersion: v1, kind: Pod, metadata: {{name: {name}}}, spec: {{containers: [{{image: a}}]}}}}")
        };
        for overlay in ["one", "two"] {
            hold(&format!("{overlay}/kustomization.yaml"), "resources: [pod.yaml]");
            hold(&format!("{overlay}/pod.yaml"), &pod("old"));
        }
        let (workspace, request) = (
            Workspace::new(Flags::default(), files.clone()),
            Request { paths: vec![top.clone()], ..Request::default() },
        );
        let before = workspace.load(&request, &Silent).0;
        hold("two/pod.yaml", &pod("new"));
        let after = workspace.load(&request, &Silent).0;
        let reused: Vec<_> =
            before.builds().iter().zip(after.builds()).map(|(old, new)| Arc::ptr_eq(old, new)).collect();
        assert_eq!(reused, [true, false]);
    }
}
