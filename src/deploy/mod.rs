//! Helm and Kustomize.

pub(crate) mod helm;
pub(crate) mod kustomize;
pub(crate) mod process;
