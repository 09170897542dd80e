//! An entry of `charts:`.

use std::path::PathBuf;

/// One way to render a chart.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Installation {
    /// The folder of the chart.
    pub path: PathBuf,
    /// Values files, as for `helm -f`. One may be a pattern, which makes a release of each file that fits it.
    #[serde(default)]
    pub values: Vec<PathBuf>,
    /// Values, as for `helm --set`.
    #[serde(default)]
    pub set: Vec<String>,
    /// The name of the release.
    pub name: Option<String>,
    /// Its namespace.
    pub namespace: Option<String>,
}
