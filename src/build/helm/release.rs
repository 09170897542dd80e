//! A chart with layers of values, and the way that it takes to a cluster.

use std::path::{Path, PathBuf};

use super::values::Layers;
use crate::build::environment::Environment;
use crate::build::kustomize::Patch;
use crate::kube::Str;
use crate::source::Location;
use crate::syntax::secrets::without_credentials;
use crate::syntax::semver::VersionRange;
use crate::syntax::yaml::Yaml;
use crate::syntax::yaml::template::has_placeholder;

#[derive(Clone, Debug)]
pub(crate) struct Release {
    /// The `apiVersion`, `kind` and `metadata` of what declares it.
    pub(crate) identity: Yaml,
    /// Where that starts.
    pub head: Location,
    /// What Helm calls it.
    pub helm_name: Str,
    pub namespace: Option<Str>,
    pub chart: ChartName,
    pub values: Layers,
    /// They are applied to what the chart renders.
    pub(crate) patches: Vec<Patch>,
    /// It is what `--render` makes of a chart by itself, or of an entry of `charts:`.
    pub is_plain: bool,
    /// Nothing is known to install the chart, and whoever does will give it more values.
    pub is_hypothetical: bool,
    /// It is only a values file, whose keys tell the chart.
    pub is_recognised: bool,
    /// Its values take the place of the chart's `values.yaml`.
    pub replaces_defaults: bool,
    pub environment: Environment,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ChartName {
    pub name: Str,
    /// A version, or a range of them.
    pub version: Option<Str>,
    /// The address of its repository, without its own name.
    pub repository: Option<Str>,
    /// Set if it lies in the scope.
    pub folder: Option<PathBuf>,
}

impl Release {
    /// One with no values, for the object `body`.
    pub(crate) fn of_object(body: &Yaml, chart: ChartName, environment: Environment) -> Self {
        let (kind, name) = (body.member("kind"), body.text_at("metadata.name").unwrap_or_default());
        let head = kind.and_then(|kind| kind.key.clone().zip(kind.value.place.clone()));
        let head = head.map(|(key, value)| Location { span: key.span.to(value.span).max(key.span), ..key });
        // Terraform may have put the kind together.
        let name_place = body.at("metadata.name").and_then(|name| name.place.clone());
        let head = head
            .iter()
            .chain(&name_place)
            .chain(&body.place)
            .map(Location::origin)
            .min_by_key(|own| own.source.file().is_computed());
        let identity =
            body.members().iter().filter(|own| matches!(own.name.as_str(), "apiVersion" | "kind" | "metadata"));
        Self {
            identity: identity.cloned().collect(),
            head: head.unwrap_or_else(|| environment.home.start()),
            helm_name: name.into(),
            namespace: body.text_at("metadata.namespace").map(Str::from),
            chart,
            values: Layers::default(),
            patches: Vec::new(),
            is_plain: false,
            is_hypothetical: false,
            is_recognised: false,
            replaces_defaults: false,
            environment,
        }
    }

    /// The same for what is no Kubernetes object. It starts at its `name`.
    pub(crate) fn of_entry(kind: &str, name: &Yaml, chart: ChartName, environment: Environment) -> Self {
        let mut body = Yaml::fields([
            ("apiVersion", Yaml::string("helm.sh/v3")),
            ("kind", Yaml::string(kind).placed(name.place.as_ref())),
            ("metadata", Yaml::fields([("name", name.clone())])),
        ]);
        body.member_mut("kind").key.clone_from(&name.place);
        Self::of_object(&body, chart, environment)
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.identity.text_at("metadata.name")
    }

    /// Takes another namespace, if there is one.
    pub(crate) fn move_to(&mut self, namespace: Option<&str>) {
        self.namespace = namespace.map(Str::from).or(self.namespace.take());
    }
}

impl ChartName {
    /// `chart` is a name, or an address that ends in one.
    pub(crate) fn remote(chart: &str, repository: Option<&str>, version: Option<&str>) -> Self {
        let (repository, name) = match chart.trim_end_matches('/').rsplit_once('/') {
            Some((above, name)) => (repository.or(Some(above)), name),
            None => (repository, chart),
        };
        let known = |text: Option<&str>| {
            text.filter(|text| !has_placeholder(text)).map(|text| Str::from(without_credentials(text)))
        };
        Self { name: name.into(), version: known(version), repository: known(repository), folder: None }
    }

    pub(crate) fn local(folder: &Path) -> Self {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into();
        Self { name, folder: Some(folder.to_owned()), ..Self::default() }
    }

    /// Whether no version that is asked for is compatible with `version`.
    pub(crate) fn rules_out(&self, version: &str) -> bool {
        let wanted = self.version.as_deref().and_then(VersionRange::parse);
        wanted.zip(VersionRange::series_of(version)).is_some_and(|(wanted, series)| !wanted.overlaps(&series))
    }

    /// The command that fetches it, if it is remote and enough is known.
    pub(crate) fn pull(&self) -> Option<Vec<String>> {
        let repository = self.repository.as_ref().filter(|_| self.folder.is_none() && !has_placeholder(&self.name))?;
        let mut words = match repository.split_once("://")?.0 {
            "oci" => vec![format!("{}/{}", repository.trim_end_matches('/'), self.name)],
            "http" | "https" if !repository.ends_with(".git") => {
                vec![self.name.to_string(), format!("--repo={repository}")]
            }
            _ => return None,
        };
        words.extend(self.version.iter().map(|version| format!("--version={version}")));
        Some([vec!["helm".into(), "pull".into()], words].concat())
    }
}

/// Stands for a repository of which only a local name is known. That says nothing, unless it is the name of the maker
/// whose charts have the names of many others.
pub(crate) fn by_alias(alias: &str) -> Option<&str> {
    alias.contains("bitnami").then_some(alias)
}
