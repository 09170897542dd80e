//! Kustomize overlays.

mod builder;
mod command;
mod file;
mod guard;
mod item;
mod overlay;
mod survey;
mod trace;

pub(super) use file::{FILE_NAMES, Kustomization};
pub(crate) use overlay::Overlay;
pub(crate) use survey::Overlays;
