//! Evaluates as much of a root module as is asked for. The parts of [`Evaluator`] call each other, as the language
//! does.

mod blocks;
mod calls;
mod expr;
mod files;
mod names;
mod state;
mod templates;
mod terragrunt;

pub(super) use state::References;
pub(super) use state::{Evaluator, Given, Inputs};
