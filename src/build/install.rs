//! The builds that one object declares: a release, or a folder that Argo CD applies.

use std::sync::Arc;

use rayon::prelude::*;

use super::argo::{Application, applications};
use super::definition::Build;
use super::environment::Environment;
use super::flux::{self, Variables};
use super::helm::{Release, predict};
use super::kustomize::{DataIndex, Manifest, ManifestRole};
use super::scope::BuildScope;
use super::source_map::SourceMap;
use super::{installers, k3s, terraform};
use crate::config::kinds::Deploys;
use crate::syntax::yaml::Yaml;

/// With fewer declarations than this, sharing them between threads costs more than it saves.
const DECLARATIONS_PER_TASK: usize = 8;

/// Where some objects are applied together.
#[derive(Clone, Copy)]
pub(super) struct Installer<'a> {
    pub scope: &'a BuildScope<'a>,
    pub manifests: &'a [Manifest],
    pub environment: &'a Environment,
    pub map: &'a SourceMap,
    /// The ConfigMaps and Secrets that they see.
    pub data: &'a DataIndex,
    /// Those of each Flux Kustomization that `data` comes from, and the position of their own.
    pub variables: (&'a [Variables], usize),
}

impl Installer<'_> {
    pub(super) fn builds(self) -> Vec<Arc<Build>> {
        let declarations: Vec<_> =
            self.manifests.iter().filter(|one| matches!(one.role, ManifestRole::Deploys(_))).collect();
        let of_one = |manifest: &&Manifest| self.builds_of(manifest).into_iter().map(Arc::new);
        if declarations.len() < DECLARATIONS_PER_TASK {
            return declarations.iter().flat_map(of_one).collect();
        }
        declarations.par_iter().with_min_len(DECLARATIONS_PER_TASK).flat_map_iter(of_one).collect()
    }

    fn builds_of(self, manifest: &Manifest) -> Vec<Build> {
        let (ManifestRole::Deploys(how), body, file) = (manifest.role, &manifest.body, &manifest.written.source) else {
            return Vec::new();
        };
        let is_in_overlay = self.environment.folder.is_some() && file.file().is_written();
        let environment = if is_in_overlay { self.environment.of_file(file) } else { self.environment.clone() };
        let (mut releases, mut builds) = (Vec::<Release>::new(), Vec::new());
        let mut add_application = |body: &Yaml| {
            let application = Application { body, environment: environment.clone(), scope: self.scope };
            application.read(&mut releases, &mut builds);
        };
        let (spec, folder) = (body.get("spec").unwrap_or(body), file.path().parent().unwrap_or(file.path()));
        match how {
            Deploys::ArgoApplication => add_application(body),
            Deploys::ArgoSet => applications(body, file.path(), self.scope).iter().for_each(add_application),
            Deploys::FluxRelease => {
                releases.push(flux::release(manifest, environment, self.data, self.variables, self.scope))
            }
            Deploys::K3sChart => {
                releases.extend(k3s::release(Some(body), self.namesake(manifest, "HelmChartConfig"), environment))
            }
            Deploys::K3sConfig if self.namesake(manifest, "HelmChart").is_none() => {
                releases.extend(k3s::release(None, Some(body), environment));
            }
            Deploys::HelmChartProxy => releases.extend(installers::HELM_CHART_PROXY.release(
                (Some(body), spec),
                folder,
                environment,
                self.scope,
            )),
            Deploys::KustomizeChart => {
                let mut release = installers::KUSTOMIZE.release((None, spec), folder, environment, self.scope);
                release.iter_mut().for_each(|release| release.move_to(body.text_at("metadata.namespace")));
                releases.extend(release);
            }
            Deploys::Fleet => releases.extend(installers::fleet_releases((Some(body), spec), &environment, self.scope)),
            Deploys::Command => releases.extend(super::helm::script::release(body, environment, self.scope)),
            Deploys::Program => {
                let mut body = body.clone();
                let address = ["repository", "repositoryOpts.repo", "fetchOpts.repo"]
                    .iter()
                    .find_map(|key| body.at(key))
                    .cloned();
                address.into_iter().for_each(|address| *body.at_mut("repo") = address);
                releases.extend(installers::PROGRAM.release((Some(&body), &body), folder, environment, self.scope));
            }
            Deploys::Terraform => releases.push(terraform::release(body, environment, self.scope)),
            Deploys::K3sConfig | Deploys::FluxKustomization | Deploys::FluxSource => {}
        }
        for mut release in releases {
            manifest.doubt.iter().for_each(|doubt| release.values.add_gap(doubt.clone()));
            release.values.files.extend_from_slice(&manifest.layers);
            let mut build = predict::build(release, self.scope);
            build.consumes.push(manifest.written.clone());
            if how == Deploys::KustomizeChart {
                // Without its `kind`, a kustomization looks like values.
                build.consumes.extend(self.scope.facts_of(file).values().map(|object| object.place()));
            }
            builds.push(build);
        }
        builds.iter_mut().for_each(|build| build.map = self.map.clone());
        builds
    }

    /// The object of another kind that has the name of `manifest`.
    fn namesake(&self, manifest: &Manifest, kind: &str) -> Option<&Yaml> {
        let name = manifest.text("metadata.name");
        let (_, first) = self.scope.named(kind, name, manifest.written.source.path()).into_iter().next()?;
        let mut near =
            self.manifests.iter().filter(|other| other.text("kind") == kind && other.text("metadata.name") == name);
        Some(near.next().map_or(first, |other| &other.body))
    }
}
