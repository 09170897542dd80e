//! Temporary folders and child processes, which must not outlive an interrupted run, and writes, which an interrupt
//! must wait for.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Mutex;

use tempfile::TempDir;

use super::files::Files;
use super::locks::lock;
use super::paths::slashed;

/// What an interrupt has to remove or stop.
struct Leftovers {
    folders: BTreeSet<PathBuf>,
    children: BTreeSet<u32>,
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { folders: BTreeSet::new(), children: BTreeSet::new() });

impl Leftovers {
    fn remove(&self) {
        self.children.iter().for_each(|child| stop_group(*child));
        for folder in &self.folders {
            // The process is ending, so there is nobody to tell of a failure.
            let _ = fs::remove_dir_all(folder);
        }
    }
}

/// For a process that ends while another of its threads may still be rendering. That thread gets no further.
pub(crate) fn before_exit() {
    let leftovers = lock(&LEFTOVERS);
    leftovers.remove();
    std::mem::forget(leftovers);
}

/// Runs `work`. A signal that would end the process meanwhile does so afterwards.
pub(super) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    with_leftovers(|_| work())
}

#[cfg(unix)]
fn with_leftovers<T>(work: impl FnOnce(&mut Leftovers) -> T) -> T {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::sync::{Arc, LazyLock};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::{flag, iterator::Signals, low_level};

    fn end(leftovers: &Leftovers, signal: i32) {
        leftovers.remove();
        let _ = low_level::emulate_default_handler(signal);
    }
    /// The last signal that came.
    static PENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| {
        let (pending, ending) = (Arc::new(AtomicUsize::new(0)), [SIGHUP, SIGINT, SIGQUIT, SIGTERM]);
        // Where no handler can be set, a signal acts as it would have.
        if let Ok(mut signals) = Signals::new(ending) {
            ending.into_iter().for_each(|signal| _ = flag::register_usize(signal, pending.clone(), signal as usize));
            std::thread::spawn(move || signals.forever().for_each(|signal| end(&lock(&LEFTOVERS), signal)));
        }
        pending
    });

    let (pending, mut leftovers) = (&*PENDING, lock(&LEFTOVERS));
    let result = work(&mut leftovers);
    if let signal @ 1.. = pending.load(SeqCst) {
        end(&leftovers, signal as i32);
    }
    result
}

#[cfg(not(unix))]
fn with_leftovers<T>(work: impl FnOnce(&mut Leftovers) -> T) -> T {
    work(&mut lock(&LEFTOVERS))
}

/// A temporary folder that only the user can enter.
pub(crate) struct Scratch(Option<TempDir>);

impl Scratch {
    pub(crate) fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        with_leftovers(|leftovers| {
            let folder = builder.prefix("taintlint").tempdir()?;
            leftovers.folders.insert(folder.path().to_owned());
            Ok(Self(Some(folder)))
        })
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.as_ref().expect("it is there until it is dropped").path()
    }

    /// Writes a file at a relative path in it, and returns the whole path.
    pub(crate) fn write(&self, name: &Path, content: &[u8]) -> io::Result<PathBuf> {
        let path = self.path().join(name);
        uninterrupted(|| {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            fs::write(&path, content)
        })?;
        Ok(path)
    }

    /// Where it keeps the copy of an absolute `path`, so that relative references between copies hold.
    pub(crate) fn path_of_copy(&self, path: &Path) -> PathBuf {
        self.path().join(slashed(path).replacen(':', "", usize::from(cfg!(windows))).trim_start_matches('/'))
    }

    /// Copies a file as `files` has it, for a program that reads the disk.
    pub(crate) fn copy(&self, path: &Path, files: &Files) -> io::Result<PathBuf> {
        let source = files.open(path).map_err(io::Error::other)?;
        self.write(&self.path_of_copy(path), &source.to_bytes())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        with_leftovers(|leftovers| self.0.take().map(|folder| leftovers.folders.remove(folder.path())));
    }
}

/// A child process. It is stopped, with all that it has started, when this is dropped.
pub(crate) struct ChildProcess(pub Child);

impl ChildProcess {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        with_leftovers(|leftovers| {
            let child = command.spawn()?;
            leftovers.children.insert(child.id());
            Ok(Self(child))
        })
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            stop_group(self.0.id());
            // It may have ended meanwhile.
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
        with_leftovers(|leftovers| leftovers.children.remove(&self.0.id()));
    }
}

#[cfg(unix)]
fn stop_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};

    // It fails only if the group has ended.
    let _ = Pid::from_raw(leader as i32).map(|leader| kill_process_group(leader, Signal::KILL));
}

/// The console ends its processes together.
#[cfg(not(unix))]
fn stop_group(_: u32) {}
