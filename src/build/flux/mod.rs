//! Flux: its entry folders, the Kustomizations that they lead to, and HelmReleases.

mod budget;
mod entries;
mod helm_release;
mod kustomization;
mod sources;
mod variables;

pub(crate) use helm_release::release;
pub(crate) use kustomization::builds;
pub(crate) use variables::Variables;
