//! The `postBuild` substitution of a Flux Kustomization.

use std::sync::Arc;

use foldhash::HashMap;

use super::budget::Budget;
use crate::build::kustomize::DataIndex;
use crate::kube::Str;
use crate::source::Location;
use crate::syntax::yaml::{Member, Yaml};

const OPT_OUT: &str = "kustomize.toolkit.fluxcd.io/substitute";

#[derive(Default)]
pub(crate) struct Variables {
    values: HashMap<Str, Yaml>,
    /// There are no others, so a default holds for what is not among them.
    is_complete: bool,
    budget: Arc<Budget>,
}

impl Variables {
    /// Those of a Kustomization. `data` are the ConfigMaps and Secrets that are known.
    pub(crate) fn of(kustomization: &Yaml, data: &DataIndex, budget: &Arc<Budget>) -> Self {
        let (mut values, mut is_complete) = (HashMap::default(), true);
        let namespace = kustomization.text_at("metadata.namespace").unwrap_or_default();
        for reference in kustomization.items_at("spec.postBuild.substituteFrom") {
            let Some((manifest, _)) = data.find(reference, namespace, 0) else {
                is_complete = false;
                // It may set any variable so far, unless it is one of secrets.
                if reference.text_at("kind") != Some("Secret") {
                    values.values_mut().for_each(|value: &mut Yaml| {
                        *value = Yaml::unknown("a later ConfigMap is not in the repository")
                    });
                }
                continue;
            };
            let members =
                ["data", "stringData"].iter().filter_map(|key| manifest.body.get(key)).flat_map(Yaml::members);
            // A secret is never filled in, so no output can show it.
            let value = |member: &Member| {
                if manifest.text("kind") == "Secret" {
                    Yaml::unknown("it comes from a Secret")
                } else {
                    member.value.clone()
                }
            };
            values.extend(members.map(|member| (member.name.clone(), value(member))));
        }
        let inline = kustomization.at("spec.postBuild.substitute").map_or(&[][..], Yaml::members);
        values.extend(inline.iter().map(|member| (member.name.clone(), member.value.clone())));
        let is_on = !values.is_empty() || kustomization.text_at("spec.postBuild.substituteStrategy") == Some("Always");
        Self { values, is_complete: is_complete && is_on, budget: budget.clone() }
    }

    pub(crate) fn may_fill(&self) -> bool {
        !self.values.is_empty() || self.is_complete
    }

    /// Fills in an object, unless it is exempt. Returns the places of the scalars that have no variable left.
    pub(crate) fn fill_object(&self, body: &mut Yaml) -> Vec<Location> {
        if is_exempt(body) { Vec::new() } else { self.fill(body) }
    }

    /// The same for any value. A variable that is not known stays.
    pub(crate) fn fill(&self, value: &mut Yaml) -> Vec<Location> {
        let mut filled = Vec::new();
        // To visit a value for a change is to copy all that it shares with others.
        if !self.may_fill() || !value.any(&|own| own.text().contains("${")) {
            return filled;
        }
        value.visit_mut(&mut |scalar| {
            // Lines are filled in once they are read as values, where each keeps its place.
            if scalar.text().contains("${") && !scalar.text().contains('\n') {
                let new = self.filled(scalar);
                filled.extend(scalar.place.clone().filter(|_| !new.is_unknown()));
                *scalar = new;
            }
        });
        filled
    }

    /// Flux works on the text that Kustomize has written, without quotes. So the result may be of any type.
    fn filled(&self, scalar: &Yaml) -> Yaml {
        let (mut text, mut rest, mut place) = (String::new(), scalar.text(), scalar.place.as_ref());
        while let Some((before, (inside, after))) =
            rest.split_once("${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        {
            let (name, default) = [":=", ":-", "="]
                .iter()
                .find_map(|sign| inside.split_once(sign))
                .map_or((inside, None), |(name, default)| (name, Some(default)));
            let value = self.values.get(name).filter(|value| default.is_none() || !value.text().is_empty());
            text += before;
            match (value, default) {
                _ if before.ends_with('$') => text.extend(["{", inside, "}"]),
                (Some(value), _) if !self.budget.allows(value.text().len()) => {
                    return Yaml::unknown("it is past a limit").placed(place);
                }
                (Some(value), _) => text += &value.text().replace('\n', ""),
                (None, Some(default)) if self.is_complete => text += default,
                _ => text.extend(["${", inside, "}"]),
            }
            if scalar.text().len() == inside.len() + "${}".len() {
                place = value.and_then(|value| value.place.as_ref()).or(place);
            }
            rest = after;
        }
        text += rest;
        if scalar.text().starts_with("${") { Yaml::of_printed(&text, place) } else { Yaml::plain(&text).placed(place) }
    }
}

pub(crate) fn is_exempt(body: &Yaml) -> bool {
    let mut marks =
        ["metadata.labels", "metadata.annotations"].into_iter().filter_map(|path| body.at(path)?.get(OPT_OUT));
    marks.any(|mark| mark.text() == "disabled")
}
