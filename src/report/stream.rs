//! Writes JSON without holding all of it.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::kube::Resource;
use crate::model::Resident;

/// The JSON of `place` and `evict`.
#[derive(serde::Serialize)]
pub(super) struct Workloads<W> {
    pub version: u32,
    pub workloads: W,
}

pub(super) fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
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
    resource: Cow<'a, Resource>,
    component: Option<&'a str>,
    path: String,
    line: u32,
}

impl<'a> From<Resident<'a>> for Naming<'a> {
    fn from(resident: Resident<'a>) -> Self {
        let head = resident.head();
        let (path, line) = (head.source.file().name(), head.region().start.line);
        Self { resource: resident.identity(), component: resident.component(), path, line }
    }
}
