//! What chooses an environment besides a file of values: `--var`, and the workspace.

use std::collections::BTreeSet;
use std::path::Path;

use memchr::memmem;

use super::eval::{Given, Inputs};
use super::library::Library;
use super::roots::Root;
use super::stream::Written;
use crate::build::issue::Note;
use crate::build::scope::BuildScope;
use crate::kube::Str;

/// The name under which `--var` takes the workspace.
const WORKSPACE: &str = "terraform.workspace";

/// The variables that pipelines give beside the file of values, as in `-var env=prod -var-file prod.tfvars`.
const ENVIRONMENT_VARIABLES: [&str; 4] = ["env", "environment", "stage", "env_name"];

impl Root<'_> {
    /// `prod` for `prod.tfvars`, and for `prod/terraform.tfvars` or `prod/terragrunt.hcl`.
    fn file_name(&self) -> Option<&str> {
        let path = self.variant?.source.path();
        let is_telling = |name: &&str| !matches!(*name, "terraform" | "terragrunt");
        path.file_prefix()?.to_str().filter(is_telling).or_else(|| path.parent().and_then(Path::file_name)?.to_str())
    }

    /// The same instance where the name of its file is that of its environment, if a pool depends on that.
    pub(super) fn assuming_environment(&self, written: &Written) -> Option<Self> {
        let value = self.file_name().filter(|_| self.given.unit.is_none())?;
        let stream = written.active.raw().as_bytes();
        let is_missed =
            |name: &&str| memmem::find(stream, format!("${{var.{name}: it has no value}}").as_bytes()).is_some();
        let name = ENVIRONMENT_VARIABLES.into_iter().find(is_missed)?;
        let vars = self.given.vars.iter().cloned().chain([(name.into(), value.into())]).collect();
        Some(Self { given: Given { vars, assumed: Some(name), ..self.given.clone() }, ..self.clone() })
    }

    /// One instance for each of the workspaces that it has values for. A file of values that is called after one is for
    /// just that, and `--var terraform.workspace=NAME` leaves the others out.
    pub(super) fn in_workspaces(&self, mut names: BTreeSet<Str>) -> Vec<Self> {
        let chosen = self.given.vars.iter().find(|(name, _)| name == WORKSPACE).map(|(_, value)| Str::from(value));
        let own = self.file_name().filter(|name| names.contains(*name));
        names.extend(chosen.clone());
        names.retain(|name| own.is_none_or(|own| own == name));
        let instance = |name: Str| Self {
            is_left_out: self.is_left_out || chosen.as_ref().is_some_and(|chosen| *chosen != name),
            environment: Some(
                self.environment.iter().map(String::as_str).chain([&*name]).collect::<Vec<_>>().join("/"),
            ),
            given: Given { workspace: Some(name), ..self.given.clone() },
            ..self.clone()
        };
        names.into_iter().map(instance).collect()
    }
}

/// Hands `--var` and `vars:` to each root module. As `--var-file` does, `--var env=prod` chooses a `prod.tfvars`.
pub(super) fn give_vars(roots: &mut [Root], library: &Library, scope: &BuildScope) {
    for root in roots.iter_mut() {
        let vars = &scope.settings(root.home().path()).vars;
        let is_known = |name: &str| {
            name == WORKSPACE
                || root.row.is_some()
                || library
                    .modules
                    .values()
                    .any(|module| module.variable(name).is_some() || module.undeclared_variables().contains(name))
        };
        for name in vars.keys().filter(|name| !is_known(name)) {
            scope.note(Note::Remark(format!("no Terraform module has the variable `{name}` of --var or `vars:`")));
        }
        if matches!(root.inputs, Inputs::Unknown) && vars.keys().any(|name| root.module.variable(name).is_some()) {
            root.inputs = Inputs::Files(Vec::new());
        }
        root.given.vars = vars.clone().into_iter().collect();
    }
    let is_chosen = |root: &Root| {
        root.given
            .vars
            .iter()
            .any(|(name, value)| root.module.variable(name).is_some() && root.file_name() == Some(value))
    };
    let with_choice: BTreeSet<_> = roots.iter().filter(|root| is_chosen(root)).map(|root| root.module.folder).collect();
    for root in roots.iter_mut().filter(|root| with_choice.contains(root.module.folder) && !is_chosen(root)) {
        // They keep their own values, by which their workloads are known.
        (root.is_left_out, root.given.vars) = (true, Vec::new());
    }
}
