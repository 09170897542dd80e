//! Which objects a patch or a replacement is for.

use regex_lite::Regex;

use super::manifest::Manifest;
use crate::extract::group_of;
use crate::kube::Str;
use crate::syntax::yaml::Yaml;

/// Kustomize takes each part of a target for a regular expression.
#[derive(Clone, Debug, Default)]
pub(crate) enum Pattern {
    #[default]
    Any,
    /// Most are names, in which only a dot has a meaning, and compiling takes long.
    Name(Str),
    Expression(Option<Regex>),
}

impl Pattern {
    fn new(text: Option<&str>) -> Self {
        match text {
            None => Self::Any,
            Some(name) if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte)) => {
                Self::Name(name.into())
            }
            Some(pattern) => Self::Expression(Regex::new(&format!("^(?:{pattern})$")).ok()),
        }
    }

    pub(crate) fn fits(&self, text: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Name(name) => {
                name.len() == text.len()
                    && name.bytes().zip(text.bytes()).all(|(wanted, byte)| wanted == byte || wanted == b'.')
            }
            Self::Expression(regex) => regex.as_ref().is_some_and(|regex| regex.is_match(text)),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Selector {
    group: Pattern,
    version: Pattern,
    pub kind: Pattern,
    pub name: Pattern,
    namespace: Pattern,
    labels: Option<Str>,
    annotations: Option<Str>,
}

impl Selector {
    /// That of a `target`, or of the `select` or `source` of a replacement.
    pub(crate) fn of_target(target: &Yaml) -> Self {
        let [group, version, kind, name, namespace] =
            ["group", "version", "kind", "name", "namespace"].map(|key| Pattern::new(target.text_at(key)));
        let [labels, annotations] =
            ["labelSelector", "annotationSelector"].map(|key| target.text_at(key).map(Str::from));
        Self { group, version, kind, name, namespace, labels, annotations }
    }

    /// That of a patch with no `target`, which names its object itself.
    pub(crate) fn of_object(body: &Yaml) -> Self {
        let name = |path| body.text_at(path).map_or(Pattern::Any, |name| Pattern::Name(name.into()));
        Self {
            kind: name("kind"),
            name: name("metadata.name"),
            namespace: name("metadata.namespace"),
            ..Self::default()
        }
    }

    /// Whether it is for every object of its kind.
    pub(crate) fn is_for_all(&self) -> bool {
        matches!(self.name, Pattern::Any) && self.labels.is_none() && self.annotations.is_none()
    }

    pub(crate) fn is_for_kind_of(&self, manifest: &Manifest) -> bool {
        self.kind.fits(manifest.text("kind")) && self.group.fits(group_of(manifest.text("apiVersion")))
    }

    /// Whether it fits an object, leaving the version, the namespace, the labels and the annotations aside.
    pub(crate) fn names(&self, manifest: &Manifest) -> bool {
        self.is_for_kind_of(manifest) && manifest.identities().any(|[name, _]| self.name.fits(&name))
    }

    pub(crate) fn selects(&self, manifest: &Manifest) -> bool {
        let is_named = |[name, namespace]: [Str; 2]| {
            self.name.fits(&name) && (namespace.is_empty() || self.namespace.fits(&namespace))
        };
        let is_candidate = self.is_for_kind_of(manifest)
            && self.version.fits(manifest.text("apiVersion").rsplit('/').next().unwrap_or_default())
            && manifest.identities().any(is_named);
        if !is_candidate || self.labels.is_none() && self.annotations.is_none() {
            return is_candidate;
        }
        let mut whole = manifest.clone();
        whole.load();
        let has = |selector: &Option<Str>, path| {
            selector.as_ref().is_none_or(|selector| is_selected(selector, whole.body.at(path)))
        };
        has(&self.labels, "metadata.labels") && has(&self.annotations, "metadata.annotations")
    }
}

/// `selector` is written as for `kubectl --selector`.
fn is_selected(selector: &str, labels: Option<&Yaml>) -> bool {
    let label = |key: &str| labels.and_then(|labels| labels.get(key.trim())).map(Yaml::text);
    let is_among =
        |key, set: &str| set.trim_matches([' ', '(', ')']).split(',').any(|one| label(key) == Some(one.trim()));
    let mut is_in_set = false;
    let mut terms = selector.split(|next| {
        is_in_set = (is_in_set || next == '(') && next != ')';
        next == ',' && !is_in_set
    });
    terms.all(|term| {
        if let Some((key, set)) = [" notin ", " notin(", "!="].iter().find_map(|sign| term.split_once(sign)) {
            !is_among(key, set)
        } else if let Some((key, set)) = [" in ", " in(", "==", "="].iter().find_map(|sign| term.split_once(sign)) {
            is_among(key, set)
        } else {
            term.trim().strip_prefix('!').map_or_else(|| label(term).is_some(), |key| label(key).is_none())
        }
    })
}
