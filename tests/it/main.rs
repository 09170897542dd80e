//! Tests through the real binary. Those that need other programs are ignored; `.ci/run` installs them and runs those.

mod generate;
mod support;

mod cluster;
mod config;
mod control_plane;
mod custom_resources;
mod docs;
mod fixes;
mod formats;
mod helm;
mod input;
mod kustomize;
mod lsp;
mod oracle;
mod robustness;
mod rules;
mod suppression;
