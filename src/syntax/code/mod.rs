//! The literals of a program in TypeScript, JavaScript, Python, Jsonnet or Bicep, as values. Nothing is executed. The
//! only user of tree-sitter.

mod constants;
mod functions;
mod literals;
mod parse;

pub(crate) use literals::{INHERITED, Literal, camel_case, literals};
pub(crate) use parse::{Program, parse};
