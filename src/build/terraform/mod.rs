//! Terraform and OpenTofu: evaluates what leads to a pool or a workload, and writes it as YAML whose every value can be
//! followed back to where it was written. It runs no program.

mod address;
mod compare;
mod convert;
mod decode;
mod encode;
mod environments;
mod eval;
mod evaluation;
mod functions;
mod library;
mod manifests;
mod module;
mod readers;
mod release;
mod remote;
mod roots;
mod scope;
mod stream;
mod table;
mod units;
mod value;

pub(crate) use evaluation::builds;
pub(crate) use readers::ModuleCode;
pub(crate) use release::release;
pub(crate) use remote::module_versions;

#[cfg(test)]
mod differential;
#[cfg(test)]
pub(crate) mod generate;
