//! The language server: a thin front end over the same snapshot as `check`.

mod actions;
mod buffer;
mod completion;
mod hover;
mod params;
mod project;
mod server;
mod view;

pub(crate) use server::serve;
