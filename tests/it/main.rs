//! Tests through the real binary. Those that need other programs are ignored; `.ci/run` installs them and runs those.

mod generate;
mod lsp_client;
mod scripts;
mod support;

mod cases;
mod catalogue;
mod chart_reader;
mod charts;
mod clusters;
mod components;
mod config;
mod control_plane;
mod custom_resources;
mod diff;
#[cfg(unix)]
mod diff_base;
mod diff_placement;
mod docs;
mod embedded_lists;
mod fixes;
mod formats;
mod gitops;
mod given_cluster;
mod helm;
mod input;
mod kind_table;
mod kustomize;
mod layout;
#[cfg(unix)]
mod leaks;
mod limits;
mod lsp;
mod lsp_repository;
mod operators;
mod oracle;
mod overlays;
mod place_and_evict;
mod platforms;
mod pools;
mod programs;
mod properties;
mod releases;
mod rendered_releases;
mod repository;
mod robustness;
mod rules;
#[cfg(unix)]
mod safe_fixes;
mod suppression;
mod terraform;
mod terraform_environments;
mod terraform_pools;
mod terragrunt;
mod triage;
mod verdicts;
mod workspace;
#[cfg(unix)]
mod writing_files;
