//! The parts of a tree of folders that do not see each other's pools: scopes, and the samples within them.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::source::{below, shown};

/// Folders whose subfolders each stand by themselves.
const SAMPLES: [&str; 8] = ["examples", "example", "samples", "testdata", "tests", "e2e", "fixtures", "docs"];

const TEST_DATA: [&str; 6] = ["testdata", "test_data", "test-data", "tests/data", "fixtures", "__fixtures__"];

/// The innermost folder around `path` whose subfolders are inputs of tests, which no cluster gets.
pub(super) fn test_data_around(path: &Path) -> Option<&Path> {
    let text = path.to_string_lossy();
    let names = TEST_DATA.into_iter().filter(|name| name.rsplit('/').next().is_some_and(|last| text.contains(last)));
    names
        .filter_map(|name| path.ancestors().find(|above| above.ends_with(name)))
        .max_by_key(|above| above.as_os_str().len())
}

/// The root of each repository, with the first root of its scope. With none, all is one region.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roots(pub HashMap<PathBuf, PathBuf>);

impl Roots {
    /// What the repositories of one scope have in common.
    pub(crate) fn scope_of<'p>(&'p self, path: &'p Path) -> &'p Path {
        let root = self.split(path).0;
        self.0.get(root).map_or(root, PathBuf::as_path)
    }

    /// The root of the repository of `path`, and the rest of it. Where there is none, the working folder stands in.
    pub(crate) fn split<'p>(&'p self, path: &'p Path) -> (&'p Path, &'p Path) {
        let around = self.0.keys().filter_map(|root| Some((root.as_path(), below(path, root)?)));
        around.max_by_key(|(root, _)| root.as_os_str().len()).unwrap_or_else(|| (Path::new(""), shown(path)))
    }

    /// The innermost sample that `file` lies in, or else its repository.
    pub(crate) fn region_of(&self, file: &Path) -> PathBuf {
        let mut regions = self.regions_of(file);
        if regions.len() > 1 { regions.swap_remove(0) } else { self.split(file).0.to_owned() }
    }

    /// The samples that `file` lies in, the innermost first, and then its scope. A pool is seen only within the first
    /// of its regions, and a workload looks in the first of its own that has any.
    pub(super) fn regions_of(&self, file: &Path) -> Vec<PathBuf> {
        let (root, rest) = self.split(file);
        if root.as_os_str().is_empty() {
            return vec![PathBuf::new()];
        }
        let folders: Vec<_> = rest.parent().into_iter().flat_map(Path::components).collect();
        // Further down, `test` is as often the name of an environment.
        let holds_samples = |depth: &usize| {
            let name = folders[*depth].as_os_str();
            SAMPLES.iter().any(|sample| name == *sample) || *depth == 0 && name == "test"
        };
        let sample = |depth: usize| root.join(folders.iter().take(depth + 2).collect::<PathBuf>());
        (0..folders.len()).rev().filter(holds_samples).map(sample).chain([self.scope_of(root).to_owned()]).collect()
    }
}
