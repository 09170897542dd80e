//! Taints and tolerations outside manifests: in the literals of programs, in the templates of clouds, and in commands.
//! Each is turned into a document, and read as any other is.

mod cloud_template;
mod command;
mod constructor;
mod program;
mod script;

pub(super) use cloud_template::{is_cloud_template, read_cloud_template, without_comments};
pub(crate) use program::may_have_literals;
pub(super) use program::read_program;
pub(crate) use script::may_have_commands;
pub(super) use script::{has_scripts, read_script, read_scripts_in};
