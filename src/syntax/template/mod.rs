//! The reader of templates, for charts, Helmfile, Argo CD and templated manifests. It decides what the values decide,
//! and leaves a hole for the rest. Its output knows where each piece was written. It executes nothing.

mod collections;
mod encode;
mod eval;
mod fill;
mod functions;
mod holes;
mod parse;
mod strings;
mod value;

pub(crate) use eval::{ListRead, Reader, Surroundings};
pub(crate) use fill::Syntax;
pub(crate) use holes::{Printed, is_placing};
pub(crate) use parse::Template;
pub(crate) use value::Value;
