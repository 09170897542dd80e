//! Paths as they are compared, and as they are shown.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;

static WORKING_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());

/// `path` from the root, without `.` and `..`. Links are not resolved.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let is_name = |part: &[u8]| !matches!(part, b"" | b"." | b"..");
    let below_root = path.as_os_str().as_encoded_bytes().strip_prefix(b"/");
    let is_clean = cfg!(unix) && below_root.is_some_and(|rest| rest.split(|byte| *byte == b'/').all(is_name));
    if is_clean { path.to_owned() } else { path_clean::clean(WORKING_FOLDER.join(path)) }
}

/// An absolute path as seen from `folder`.
pub(crate) fn relative(path: &Path, folder: &Path) -> PathBuf {
    pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.to_owned())
}

/// An absolute path as the user would write it: relative if it is below the working folder.
pub(crate) fn shown(path: &Path) -> &Path {
    below(path, &WORKING_FOLDER).map_or(path, |rest| if rest.as_os_str().is_empty() { Path::new(".") } else { rest })
}

/// An absolute path from the working folder, with `..` if need be.
pub(crate) fn from_here(path: &Path) -> PathBuf {
    Some(relative(path, &WORKING_FOLDER)).filter(|rest| !rest.as_os_str().is_empty()).unwrap_or_else(|| ".".into())
}

/// A path as text, with `/` on every system.
pub(crate) fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// What is left of `path` below `folder`, both of them [`absolute`]. Far quicker than `strip_prefix`, which takes both
/// apart.
pub(crate) fn below<'p>(path: &'p Path, folder: &Path) -> Option<&'p Path> {
    if !path.as_os_str().as_encoded_bytes().starts_with(folder.as_os_str().as_encoded_bytes()) {
        return None;
    }
    let rest = path.to_str().and_then(|path| path.get(folder.as_os_str().len()..)?.strip_prefix(MAIN_SEPARATOR));
    rest.map(Path::new).or_else(|| path.strip_prefix(folder).ok())
}

/// How many folders from the root two [`absolute`] paths have in common.
pub(crate) fn common_depth(one: &Path, other: &Path) -> usize {
    let [one, other] = [one, other].map(|path| path.as_os_str().as_encoded_bytes());
    let is_separator = |byte: &u8| char::from(*byte) == MAIN_SEPARATOR;
    // Paths of one workspace start alike, so that part is compared in larger steps.
    let whole_steps =
        one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0).take_while(|(one, other)| one == other);
    let start = 8 * whole_steps.count();
    let shared = start + one[start..].iter().zip(&other[start..]).take_while(|(one, other)| one == other).count();
    let ends_name = [one, other].iter().all(|path| path.get(shared).is_none_or(is_separator));
    memchr::memchr_iter(MAIN_SEPARATOR as u8, &one[..shared]).count() + usize::from(ends_name)
}

/// `Path::join` allocates twice.
pub(super) fn joined(folder: &Path, name: &Path) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.as_os_str().len());
    path.extend([folder, name]);
    path
}

pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
