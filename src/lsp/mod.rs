//! The language server: a thin front end over the same snapshot as `check`.

mod actions;
mod buffer;
mod client;
mod completion;
mod hover;
mod params;
mod project;
mod server;
mod transport;
mod view;

pub(crate) use server::serve;
