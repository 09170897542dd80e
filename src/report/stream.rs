//! Writes JSON without holding all of it.

use std::io::{self, Write};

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
