//! Runs Helm or Kustomize, with a time limit.

use std::io::{self, Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::source::{ChildProcess, MAX_BYTES};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("`{0}` is not on PATH; install it, or run without --render")]
    Missing(String),
    #[error("`{0}` timed out after {1} s and was stopped; --render-timeout raises the limit")]
    TimedOut(String, u64),
    #[error("`{0}` failed: {1}")]
    Failed(String, String),
    #[error("cannot run the renderer: {0}")]
    Io(#[from] io::Error),
}

/// Its standard output. That goes through a file, since a pipe stays open as long as any child of the child lives.
pub(crate) fn output(command: &mut Command, limit: Duration) -> Result<String, Error> {
    let name = command.get_program().to_string_lossy().into_owned();
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = match ChildProcess::spawn(command) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(Error::Missing(name)),
        child => child?,
    };
    let Some(status) = child.0.wait_timeout(limit)? else {
        return Err(Error::TimedOut(name, limit.as_secs()));
    };
    let (mut file, mut bytes) = (if status.success() { stdout } else { stderr }, Vec::new());
    file.rewind()?;
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes).into_owned();
    if status.success() {
        return Ok(text);
    }
    let said: Vec<_> =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("Use --debug")).collect();
    Err(Error::Failed(name, if said.is_empty() { status.to_string() } else { said.join(" ") }))
}
