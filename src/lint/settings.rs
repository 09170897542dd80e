//! Which configuration holds for a file, and what it means together with the flags.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::baseline::Baseline;
use super::load;
use crate::config::{self, Config, Flags};
use crate::extract::Reader;
use crate::rules::Known;
use crate::source::{self, Failure};

/// Everything that decides the findings of a file.
#[derive(Debug, Default)]
pub(crate) struct Settings {
    pub options: config::Settings,
    pub cluster: Option<Arc<Known>>,
    pub(super) baseline: Option<Baseline>,
}

impl Settings {
    fn new(options: config::Settings, read: &mut Vec<PathBuf>) -> Result<Self, Failure> {
        read.extend(options.baseline.clone());
        let reader = Reader { kinds: &options.kinds, features: &options.features };
        let cluster =
            options.cluster.as_ref().map(|given| load::cluster(&given.paths, given.pools.clone(), reader, read));
        Ok(Self {
            cluster: cluster.transpose()?.map(Arc::new),
            baseline: options.baseline.as_deref().map(Baseline::load).transpose()?,
            options,
        })
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader { kinds: &self.options.kinds, features: &self.options.features }
    }
}

type Resolved = Result<Arc<Settings>, Failure>;

/// Finds the settings for each file: those of `--config`, or of the nearest configuration above it.
pub(crate) struct Workspace {
    flags: Flags,
    by_folder: HashMap<OsString, Resolved>,
    /// Every file that any settings rest on, or would if it existed.
    pub read: Vec<PathBuf>,
}

impl Workspace {
    pub(crate) fn new(flags: Flags) -> Self {
        Self { flags, by_folder: HashMap::new(), read: Vec::new() }
    }

    /// For a file, by its absolute path.
    pub(crate) fn of_file(&mut self, path: &Path) -> Resolved {
        self.of_folder(path.parent().filter(|_| self.flags.config.is_none()))
    }

    /// For the first of `paths`: what a command that reads its input as one whole goes by.
    pub(crate) fn of_run(&mut self, paths: &[PathBuf]) -> Resolved {
        let first = source::absolute(paths.first().map_or(Path::new("."), PathBuf::as_path));
        self.of_file(&if first.is_dir() { first.join(config::FILE_NAME) } else { first })
    }

    /// `None` stands for what is above every folder: `--config`, or no configuration.
    fn of_folder(&mut self, folder: Option<&Path>) -> Resolved {
        let key = folder.unwrap_or(Path::new("")).as_os_str();
        if let Some(known) = self.by_folder.get(key) {
            return known.clone();
        }
        let file = folder.map(|folder| folder.join(config::FILE_NAME)).or_else(|| self.flags.config.clone());
        self.read.extend(file.clone());
        let resolved = match folder {
            Some(folder) if !file.as_ref().is_some_and(|file| file.is_file()) => self.of_folder(folder.parent()),
            _ => self.load(file.as_deref()),
        };
        self.by_folder.insert(key.to_owned(), resolved.clone());
        resolved
    }

    fn load(&mut self, file: Option<&Path>) -> Resolved {
        let config = file
            .map(|file| {
                let file = source::shown(file);
                Config::parse(&source::text::read(file)?)
                    .map_err(|error| Failure(format!("{}:{error}", file.display())))
            })
            .transpose()?
            .unwrap_or_default();
        let root = source::absolute(file.and_then(Path::parent).unwrap_or(Path::new("")));
        Settings::new(config::Settings::new(config, &root, &self.flags), &mut self.read).map(Arc::new)
    }
}
