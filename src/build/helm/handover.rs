//! What a release gives to Helm, and what it does to the output.

use std::sync::Arc;

use super::release::Release;
use crate::build::definition::{Fidelity, Output};
use crate::build::issue::UnappliedPatch;
use crate::build::kustomize::{Manifest, ManifestRole, Patch, is_placing};
use crate::config::catalogue::EKS_ADD_ONS;
use crate::extract::{self, Facts};
use crate::kube::Resource;
use crate::source::{Source, Span};
use crate::syntax::yaml::template::has_placeholder;
use crate::syntax::yaml::{self, Type, Yaml};

/// How long Helm lets the name of a release be.
const MAX_NAME: usize = 53;

impl Release {
    /// Its merged values, without the entries that stand for unknown ones.
    pub(crate) fn values_for_helm(&self) -> Source {
        let mut values = self.values.merged.clone();
        values.visit_mut(&mut |value| match value.ty() {
            Type::Map => {
                value.members_mut().retain(|member| !member.name.starts_with("${") && !member.name.starts_with("$("))
            }
            Type::List => value.items_mut().retain(|item| item.place.is_some() || !item.is_unknown()),
            // The reason in a placeholder would break a template that does not quote it.
            Type::String
                if (value.text().starts_with("${") && value.text().contains(": ")
                    || value.text().contains("${unknown: "))
                    && !value.text().contains('\n') =>
            {
                *value = Yaml::string("${value}").placed(value.place.as_ref());
            }
            _ => {}
        });
        yaml::print_for([&values], &self.environment.home)
    }

    /// `None` if Helm would refuse it, as it does a placeholder.
    pub(crate) fn name_for_helm(&self) -> Option<String> {
        let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-.".contains(&byte);
        ((1..=MAX_NAME).contains(&self.helm_name.len()) && self.helm_name.bytes().all(is_allowed))
            .then(|| self.helm_name.to_string())
    }

    pub(crate) fn namespace_for_helm(&self) -> Option<String> {
        self.namespace.as_deref().filter(|name| !has_placeholder(name)).map(String::from)
    }

    /// An add-on of EKS is no chart, even where one has its name.
    pub(crate) fn is_add_on(&self) -> bool {
        self.chart.repository.as_deref() == Some(EKS_ADD_ONS)
    }

    /// Whether Helm gets the very values that it would in the cluster.
    pub(crate) fn is_fully_known(&self) -> bool {
        self.values.gaps.is_empty()
            && self.values.secrets.is_empty()
            && !self.values.merged.any(&|value| {
                value.text().contains("${") || value.is_only_placeholder() || value.is_open() && value.ty() == Type::Map
            })
    }

    /// Whether what is not known may change where its pods run.
    pub(crate) fn may_be_placed_otherwise(&self) -> bool {
        let is_in_doubt = |map: &Yaml| {
            let is_open = |value: &Yaml| value.any(&|inner| inner.is_open() && !inner.text().contains("{{"));
            let may_place = |name: &str, value: &Yaml| {
                is_placing(name) && is_open(value) || name == "enabled" && value.is_unknown()
            };
            map.members().iter().any(|member| {
                has_placeholder(&member.name) && member.value.is_unknown() || may_place(&member.name, &member.value)
            })
        };
        !self.values.gaps.is_empty() || self.values.merged.any(&is_in_doubt)
    }

    /// Those of its patches that name no workload of its chart's `output`.
    pub(crate) fn unapplied_patches(&self, output: &Facts) -> Vec<UnappliedPatch> {
        let is_unapplied = |patch: &&Patch| {
            let mut resources = output.objects.iter().filter_map(|object| object.resource.as_ref());
            let is_for_workloads =
                ["Deployment", "DaemonSet", "StatefulSet", "CronJob"].iter().any(|kind| patch.selector.kind.fits(kind));
            let is_named = |resource: &Resource| {
                patch.selector.kind.fits(&resource.kind)
                    && patch.selector.name.fits(resource.name.as_deref().unwrap_or_default())
            };
            is_for_workloads && patch.target.is_some() && !resources.any(is_named)
        };
        self.patches.iter().filter(is_unapplied).filter_map(Patch::as_unapplied).collect()
    }

    /// Its chart's `output` once its patches are applied.
    pub(super) fn post_rendered(&self, output: &Arc<Facts>, fidelity: Fidelity) -> Vec<Output> {
        let (moved, patched) = self.post_render(output);
        let unmoved = output.objects.iter().filter(|object| !moved.contains(&object.span)).cloned().collect();
        let unmoved = if moved.is_empty() { output.clone() } else { Arc::new(output.with_objects(unmoved)) };
        let patched = patched.map(|patched| Arc::new(extract::read(&patched, &output.settings)));
        [unmoved].into_iter().chain(patched).map(|facts| Output::new(facts, fidelity)).collect()
    }

    /// The workloads in its chart's `output` that its patches move, and those of them that are known afterwards.
    fn post_render(&self, output: &Facts) -> (Vec<Span>, Option<Source>) {
        let patches: Vec<_> = self.patches.iter().filter(|patch| patch.moves_pods()).collect();
        let (mut moved, mut known) = (Vec::new(), Vec::new());
        for document in if patches.is_empty() { Vec::new() } else { yaml::split(output.source.text()) } {
            let Some((Some(place), body)) =
                Yaml::of_document(&document, &output.source).map(|body| (body.place.clone(), body))
            else {
                continue;
            };
            let mut manifest = Manifest::new(body, ManifestRole::Workload, place.clone());
            let chosen: Vec<_> = patches.iter().filter(|patch| patch.selector.selects(&manifest)).collect();
            chosen.iter().for_each(|patch| _ = patch.apply(&mut manifest));
            if !chosen.is_empty() {
                moved.push(place.span);
                known.extend(manifest.doubt.is_none().then_some(manifest.body));
            }
        }
        (moved, (!known.is_empty()).then(|| yaml::print_for(&known, &self.environment.home)))
    }
}
