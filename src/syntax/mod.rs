//! Text to trees with spans, and which known name a written one was meant to be.

pub(crate) mod hcl;
mod offset;
pub(crate) mod secrets;
pub(crate) mod spelling;
pub(crate) mod yaml;
