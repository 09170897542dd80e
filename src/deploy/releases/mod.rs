//! Releases: which charts are installed with which values, and what Flux and Argo CD do to other objects. It needs no
//! program.

mod account;
mod actions;
mod argo;
mod argo_set;
mod assembly;
mod build;
mod cache;
mod conditions;
mod find;
mod flux;
mod generator;
mod ground;
mod helmfile;
mod k3s;
mod known;
mod layers;
mod limits;
mod local;
mod lost;
mod mount;
mod patch;
mod placing;
mod record;
mod release;
mod rendered;
mod stream;
mod targets;
mod terraform;
mod unit;

pub(crate) use account::Account;
pub(crate) use find::{Deployments, find};
pub(crate) use flux::FluxEntry;
pub(crate) use ground::Ground;
pub(super) use layers::{Layers, SetStep, merge, steps};
pub(super) use lost::KNOWN_DEPTH;
pub(crate) use lost::LostList;
pub(super) use release::ChartName;
pub(crate) use release::{Release, Route};
pub(crate) use stream::{Advice, Seen, Stream};
pub(crate) use targets::{IdlePatch, PatchedPools};
