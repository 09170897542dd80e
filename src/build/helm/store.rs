//! The charts under `--chart-dir`, as folders or archives.

use std::path::{Path, PathBuf};

use super::release::ChartName;
use crate::source::{Failure, FileKind, Files, Scratch, shown};
use crate::syntax::yaml::Yaml;

/// How far below a folder charts are looked for.
const MAX_DEPTH: usize = 4;

#[derive(Default)]
pub(crate) struct Store(Vec<Stored>);

struct Stored {
    name: String,
    version: String,
    path: PathBuf,
}

/// A chart as a folder. One that an archive was unpacked into is removed with this.
pub(crate) struct ChartFolder {
    pub path: PathBuf,
    _unpacked: Option<Scratch>,
}

impl Store {
    pub(crate) fn new(folders: &[PathBuf], files: &Files) -> Result<Self, Failure> {
        let mut all = Vec::new();
        for folder in folders {
            let Some(kind) = files.kind(folder) else {
                return Err(Failure::at(shown(folder), "cannot read the folder of charts: it is not there"));
            };
            let depth = if files.is_chart(folder) { 0 } else { MAX_DEPTH };
            let below = files.descendants(folder, depth, |inner| !files.is_chart(inner));
            for (path, kind) in [(folder.clone(), kind)].into_iter().chain(below) {
                all.extend(if kind == FileKind::Folder {
                    Stored::folder(&path, files)
                } else {
                    Stored::archive(&path)
                });
            }
        }
        Ok(Self(all))
    }

    /// The one of that name whose version is nearest, unless it is another major one.
    pub(crate) fn find(&self, chart: &ChartName) -> Option<&Path> {
        let namesakes = self.0.iter().filter(|own| own.name == chart.name && !chart.rules_out(&own.version));
        namesakes
            .max_by_key(|own| agreement(&own.version, chart.version.as_deref().unwrap_or_default()))
            .map(|own| &*own.path)
    }
}

impl Stored {
    fn folder(path: &Path, files: &Files) -> Option<Self> {
        let definition = Yaml::read(&files.open(&path.join("Chart.yaml")).ok()?)?;
        let version = definition.text_at("version").unwrap_or_default().into();
        Some(Self { name: definition.text_at("name")?.into(), version, path: path.to_owned() })
    }

    /// `helm pull` calls it `NAME-VERSION.tgz`.
    fn archive(path: &Path) -> Option<Self> {
        let stem = path.file_name()?.to_str()?.strip_suffix(".tgz")?;
        let is_version = |text: &str| {
            text.trim_start_matches('v').split_once('.').is_some_and(|(major, _)| major.parse::<u64>().is_ok())
        };
        let end =
            stem.match_indices('-').map(|(at, _)| at).find(|at| is_version(&stem[at + 1..])).unwrap_or(stem.len());
        Some(Self {
            name: stem[..end].into(),
            version: stem[end..].trim_start_matches('-').into(),
            path: path.to_owned(),
        })
    }
}

impl ChartFolder {
    /// `path` is a folder or an archive.
    pub(crate) fn open(path: &Path, files: &Files) -> Result<Self, Failure> {
        if files.is_folder(path) {
            return Ok(Self { path: path.to_owned(), _unpacked: None });
        }
        let unpack = || -> std::io::Result<_> {
            let folder = crate::source::unpack(path, files)?;
            let chart =
                files.children(folder.path()).into_iter().map(|(inner, _)| inner).find(|inner| files.is_chart(inner));
            Ok(Self { path: chart.ok_or_else(|| std::io::Error::other("it holds no chart"))?, _unpacked: Some(folder) })
        };
        unpack().map_err(|error| Failure::at(shown(path), format!("cannot unpack it: {error}")))
    }
}

/// How many leading numbers a version shares with the first that a range names, which tells namesakes apart.
pub(super) fn agreement(version: &str, range: &str) -> usize {
    let [version, range] = [version, range].map(|text| text.trim_start_matches(|first: char| !first.is_ascii_digit()));
    version.split('.').zip(range.split(['.', ' ', ','])).take_while(|(own, wanted)| own == wanted).count()
}
