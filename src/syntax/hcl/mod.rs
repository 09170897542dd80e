//! HCL, and its JSON form, to trees with spans. The only user of the parser crate.

mod ast;
mod file;
mod json;
mod outline;
mod parse;
mod prepare;
mod template;

pub(crate) use ast::{Attribute, Block, Body, Expr, For, Form, Literal, Operator, Part, Step};
pub(crate) use file::{File, Item};
#[cfg(test)]
pub(crate) use parse::compare_template_readers;
pub(crate) use parse::{Error, template as parse_template};
