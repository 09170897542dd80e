//! Writes JSON without holding all of it.

use std::io::{self, Write};

use crate::clusters::WorkloadRef;
use crate::kube::Resource;
use crate::source::Location;
use crate::syntax::secrets::without_credentials;

/// The JSON of `place` and `evict`.
#[derive(serde::Serialize)]
pub(super) struct Workloads<W> {
    pub version: u32,
    pub workloads: W,
}

pub(super) fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(WithoutCredentials(out), value)?;
    writeln!(out)
}

/// serde_json writes the text between two escapes in one piece, so a URL arrives whole.
struct WithoutCredentials<'w>(&'w mut dyn Write);

impl Write for WithoutCredentials<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match bytes.contains(&b'@').then(|| str::from_utf8(bytes)) {
            Some(Ok(text)) => self.0.write_all(without_credentials(text).as_bytes())?,
            _ => self.0.write_all(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A JSON array whose items are made as they are written.
pub(super) struct Streamed<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: serde::Serialize>> serde::Serialize for Streamed<F> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// The fields that say which workload is meant.
#[derive(serde::Serialize)]
pub(super) struct Naming<'a> {
    #[serde(flatten)]
    resource: Resource,
    component: Option<&'a str>,
    path: String,
    line: u32,
}

impl<'a> Naming<'a> {
    pub(super) fn new(resource: &Resource, component: Option<&'a str>, head: &Location) -> Self {
        Self { resource: resource.clone(), component, path: head.source.file().name(), line: head.region().start.line }
    }
}

impl<'a> From<WorkloadRef<'a>> for Naming<'a> {
    fn from(workload_ref: WorkloadRef<'a>) -> Self {
        Self::new(&workload_ref.identity(), workload_ref.component(), &workload_ref.head())
    }
}
