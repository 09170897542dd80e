//! Text to trees with spans, and which known name a written one was meant to be.

pub(crate) mod bytes;
pub(crate) mod code;
pub(crate) mod hcl;
mod offset;
pub(crate) mod secrets;
pub(crate) mod semver;
pub(crate) mod shell;
pub(crate) mod spelling;
pub(crate) mod template;
pub(crate) mod text;
pub(crate) mod yaml;
