//! Builds: the objects that one tool applies to one environment, with the way back to the files. There is a folder or
//! a file for each tool, and `tools.rs` lists them.

mod argo;
mod definition;
mod definitions;
mod environment;
mod flux;
mod git_source;
pub(crate) mod helm;
mod helmfile;
mod install;
mod installers;
mod issue;
mod k3s;
mod kustomize;
mod loose;
mod process;
pub(crate) mod remote;
mod renderer;
mod scope;
mod source_map;
mod templated;

pub(crate) mod terraform;
mod tools;

pub(crate) use definition::{Advice, Build, Fidelity, Output, Tool};
pub(crate) use environment::Environment;
pub(crate) use issue::{Issue, Note, ReplacedList, UnappliedPatch, UnreadList};
pub(crate) use kustomize::is_kustomization;
pub(crate) use renderer::{Progress, RenderOptions, RenderRequest, Renderer};
pub(crate) use scope::{BuildScope, Caches, ScopeFiles, Walked};
pub(crate) use source_map::SourceMap;
pub(crate) use tools::{Builds, all, plain};
