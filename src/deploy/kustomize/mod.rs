//! Kustomize overlays.

mod command;
mod file;
mod guard;
mod item;
mod overlay;
mod trace;

pub(super) use file::{FILE_NAMES, Kustomization};
pub(crate) use overlay::Overlay;
