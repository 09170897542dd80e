//! Kustomize. One engine builds each overlay, also for Flux and Argo CD, and needs no program.

mod command;
mod engine;
mod file;
mod generator;
mod guard;
mod manifest;
mod output;
mod overlays;
mod patch;
mod patching;
mod placing;
mod rendered;
mod replacements;
mod resources;
mod target;

pub(crate) use engine::{accumulate, everything_in};
pub(crate) use file::{Kustomization, is_kustomization, is_yaml};
pub(crate) use manifest::{Accumulated, DataIndex, Manifest, ManifestRole};
pub(crate) use overlays::{builds, has_replacements};
pub(crate) use patch::Patch;
pub(crate) use placing::{has_placing, is_placing};
pub(crate) use rendered::build_folder;
pub(crate) use resources::{kustomization_in, manifests_in, manifests_of};
